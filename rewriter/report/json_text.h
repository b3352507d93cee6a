/* What the JSON formats share. */
#ifndef REPORT_JSON_TEXT_H
#define REPORT_JSON_TEXT_H

#include <glib.h>
#include <jansson.h>

/* A JSON string, with bytes that are not UTF-8 replaced; null for NULL. */
json_t *json_text(const char *text);

/* Appends the document and releases it. Keys stay in the order in which they were set. */
void json_append(GString *out, json_t *document);

#endif
