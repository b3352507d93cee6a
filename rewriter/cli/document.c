#include "cli/document.h"

#include "cli/suggestion.h"
#include "model/file_name.h"
#include "scan/compile_command.h"

#include <string.h>

enum { DEEPEST = 16 };

static void fail_at(struct document *document, yaml_mark_t mark, const char *text)
{
    struct arena *arena = document->arena;
    if (!document->fault)
        document->fault =
            printable(arena, arena_printf(arena, "%s:%zu:%zu: error: %s", path_shown(arena, document->path),
                                          mark.line + 1, mark.column + 1, text));
}

void document_fail(struct document *document, const yaml_node_t *node, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    fail_at(document, node->start_mark, text);
}

static void fail_to_parse(struct document *document, const yaml_parser_t *parser, const char *bytes)
{
    yaml_mark_t mark = parser->problem_mark;
    const char *advice = "";
    if (parser->error == YAML_READER_ERROR) {
        advice = "; save the file as UTF-8";
        for (size_t i = 0; i < parser->problem_offset; i++)
            mark.line += bytes[i] == '\n';
    } else if (parser->error == YAML_COMPOSER_ERROR || strstr(parser->context ? parser->context : "", "alias")) {
        advice = "; a pattern that starts with * needs quotes";
    } else if (strstr(parser->problem ? parser->problem : "", "cannot start any token")) {
        advice = "; indent with spaces and not tabs, and quote values that start with punctuation";
    }
    fail_at(document, mark, arena_printf(document->arena, "this is not valid YAML: %s%s", parser->problem, advice));
}

/* libyaml takes time that is quadratic in the depth, and would pass over a second document in silence. */
static void check_outline(struct document *document, const char *bytes, size_t size)
{
    yaml_parser_t parser;
    yaml_parser_initialize(&parser);
    yaml_parser_set_input_string(&parser, (const unsigned char *)bytes, size);
    int depth = 0, documents = 0;
    for (yaml_event_t event; !document->fault && yaml_parser_parse(&parser, &event) && event.type != YAML_NO_EVENT;) {
        depth += event.type == YAML_SEQUENCE_START_EVENT || event.type == YAML_MAPPING_START_EVENT;
        depth -= event.type == YAML_SEQUENCE_END_EVENT || event.type == YAML_MAPPING_END_EVENT;
        documents += event.type == YAML_DOCUMENT_START_EVENT;
        if (depth > DEEPEST)
            fail_at(document, event.start_mark, "this is nested more deeply than any setting is");
        if (documents > 1)
            fail_at(document, event.start_mark, "a second document starts here, and a configuration has only one");
        yaml_event_delete(&event);
    }
    yaml_parser_delete(&parser);
}

static bool is_null(const yaml_node_t *node)
{
    static const char *const spellings[] = {"", "~", "null", NULL};
    return !node || (node->type == YAML_SCALAR_NODE && node->data.scalar.style == YAML_PLAIN_SCALAR_STYLE &&
                     g_strv_contains(spellings, (const char *)node->data.scalar.value));
}

yaml_node_t *document_load(struct document *document, const char *bytes, size_t size)
{
    check_outline(document, bytes, size);
    if (document->fault)
        return NULL;
    yaml_parser_t parser;
    yaml_parser_initialize(&parser);
    yaml_parser_set_input_string(&parser, (const unsigned char *)bytes, size);
    document->yaml = ARENA_NEW(document->arena, yaml_document_t);
    if (yaml_parser_load(&parser, document->yaml))
        arena_adopt(document->arena, document->yaml, (GDestroyNotify)yaml_document_delete);
    else
        fail_to_parse(document, &parser, bytes);
    yaml_parser_delete(&parser);
    yaml_node_t *top = document->fault ? NULL : yaml_document_get_root_node(document->yaml);
    return is_null(top) ? NULL : top;
}

void document_check_keys(struct document *document, const yaml_node_t *node, const char *const *keys, unsigned required)
{
    if (!node)
        return;
    if (node->type != YAML_MAPPING_NODE) {
        document_fail(document, node, "expected keys with values here, such as `%s: ...`", keys[0]);
        return;
    }
    uint32_t seen = 0;
    for (const yaml_node_pair_t *pair = node->data.mapping.pairs.start;
         pair < node->data.mapping.pairs.top && !document->fault; pair++) {
        const yaml_node_t *key = yaml_document_get_node(document->yaml, pair->key);
        const char *word = document_text(document, key);
        int index = spelling_index(word, keys);
        if (index < 0)
            document_fail(document, key, "%s", spelling_complaint(document->arena, "key", word, keys));
        else if (seen & 1u << index)
            document_fail(document, key, "`%s` is given twice", word);
        else
            seen |= 1u << index;
    }
    for (unsigned i = 0; i < required; i++)
        if (!document_value(document, node, keys[i]))
            document_fail(document, node, "this entry lacks `%s`", keys[i]);
}

yaml_node_t *document_value(struct document *document, const yaml_node_t *mapping, const char *key)
{
    if (!mapping || document->fault || mapping->type != YAML_MAPPING_NODE)
        return NULL;
    for (const yaml_node_pair_t *pair = mapping->data.mapping.pairs.start; pair < mapping->data.mapping.pairs.top;
         pair++) {
        yaml_node_t *value = yaml_document_get_node(document->yaml, pair->value);
        if (strcmp(document_text(document, yaml_document_get_node(document->yaml, pair->key)), key) == 0)
            return is_null(value) ? NULL : value;
    }
    return NULL;
}

GPtrArray *document_items(struct document *document, yaml_node_t *node)
{
    GPtrArray *items = arena_list(document->arena);
    if (!node || document->fault)
        return items;
    if (node->type != YAML_SEQUENCE_NODE) {
        g_ptr_array_add(items, node);
        return items;
    }
    for (const yaml_node_item_t *item = node->data.sequence.items.start; item < node->data.sequence.items.top; item++)
        g_ptr_array_add(items, yaml_document_get_node(document->yaml, *item));
    return items;
}

const char *document_text(struct document *document, const yaml_node_t *node)
{
    if (node && node->type != YAML_SCALAR_NODE)
        document_fail(document, node, "expected a single value here, and not a list or keys");
    else if (node && !node->data.scalar.value[0])
        document_fail(document, node, "this value is empty");
    return node && !document->fault ? (const char *)node->data.scalar.value : "";
}

const char *document_path(struct document *document, const yaml_node_t *node)
{
    if (!node)
        return NULL;
    return command_path(document->arena, path_folder(document->arena, document->path), document_text(document, node));
}

unsigned document_number(struct document *document, const yaml_node_t *node, unsigned least, unsigned most)
{
    guint64 number = least;
    const char *text = document_text(document, node);
    if (node && !g_ascii_string_to_unsigned(text, 10, least, most, &number, NULL))
        document_fail(document, node, "expected a whole number from %u to %u, and not `%s`", least, most, text);
    return document->fault ? least : (unsigned)number;
}

struct pattern *document_pattern(struct document *document, const yaml_node_t *node)
{
    const char *error = NULL, *text = node ? document_text(document, node) : ".*";
    struct pattern *pattern = pattern_new(document->arena, text, &error);
    if (!pattern && node)
        document_fail(document, node, "`%s` is not a valid pattern: %s%s", text, error,
                      text[0] == '*' ? "; names match by regular expression, where any text is `.*`" : "");
    return pattern;
}

int document_choice(struct document *document, const yaml_node_t *node, const char *const *words)
{
    const char *word = document_text(document, node);
    int index = spelling_index(word, words);
    if (node && index < 0)
        document_fail(document, node, "%s", spelling_complaint(document->arena, "value", word, words));
    return MAX(index, 0);
}
