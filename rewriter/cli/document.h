/* Typed reading of a YAML document. The first fault is kept, with its line; after it, readers return empty values,
 * so callers need no checks of their own. Every reader takes NULL for a node that is absent. */
#ifndef CLI_DOCUMENT_H
#define CLI_DOCUMENT_H

#include "model/settings.h"

#include <yaml.h>

struct document {
    struct arena *arena;
    const char *path;
    const char *fault; /* "file:line:column: error: ..." */
    yaml_document_t *yaml;
};

/* Returns the top node; NULL if the text is empty or has a fault. */
yaml_node_t *document_load(struct document *document, const char *bytes, size_t size);

void document_fail(struct document *document, const yaml_node_t *node, const char *format, ...) G_GNUC_PRINTF(3, 4);

/* Checks that a node is a mapping of these keys (ending with NULL), and that it has the first `required` of them. */
void document_check_keys(struct document *document, const yaml_node_t *node, const char *const *keys,
                         unsigned required);
yaml_node_t *document_value(struct document *document, const yaml_node_t *mapping, const char *key);

/* A list's nodes. A single item needs no list around it. */
GPtrArray *document_items(struct document *document, yaml_node_t *node);

const char *document_text(struct document *document, const yaml_node_t *node);
const char *document_path(struct document *document, const yaml_node_t *node); /* resolved from the file's folder */
unsigned document_number(struct document *document, const yaml_node_t *node, unsigned least, unsigned most);
struct pattern *document_pattern(struct document *document, const yaml_node_t *node); /* absent: any name */
int document_choice(struct document *document, const yaml_node_t *node, const char *const *words); /* absent: 0 */

#endif
