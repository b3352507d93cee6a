#include "report/json_text.h"

#include <stdlib.h>

json_t *json_text(const char *text)
{
    g_autofree char *valid = text ? g_utf8_make_valid(text, -1) : NULL;
    return valid ? json_string(valid) : json_null();
}

void json_append(GString *out, json_t *document)
{
    char *text = json_dumps(document, JSON_INDENT(2));
    g_string_append_printf(out, "%s\n", text);
    free(text);
    json_decref(document);
}
