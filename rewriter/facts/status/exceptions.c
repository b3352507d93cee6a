/* The bindings throw if their switch is defined before they are first included. */
#include "facts/status/failed_call.h"
#include "model/directive.h"
#include "model/file_name.h"

#include <string.h>

struct switch_search {
    const struct unit *unit;
    GHashTable *seen;
    bool has_old, has_new; /* cl.hpp knows only the old switch, and its successors know both */
};

static struct source *source_included(const struct unit *unit, const struct directive *directive)
{
    FOR_EACH (const struct inclusion *, inclusion, unit->inclusions)
        if (span_contains(directive->span, span_start(inclusion->directive)))
            return inclusion->source;
    return NULL;
}

static void note_switch(struct switch_search *search, const char *name, bool is_on)
{
    if (strcmp(name, "__CL_ENABLE_EXCEPTIONS") == 0)
        search->has_old = is_on;
    else if (strcmp(name, "CL_HPP_ENABLE_EXCEPTIONS") == 0)
        search->has_new = is_on;
}

/* Reads up to the first #include that may be the bindings', and returns its file's name; NULL if there is none. */
static const char *read_to_bindings(struct switch_search *search, struct source *source, bool is_always_read)
{
    FOR_EACH (const struct directive *, directive,
              g_hash_table_add(search->seen, source) ? source_directives(source) : NULL) {
        bool is_sure = is_always_read && (!directive->within || directive->within->is_guard);
        if (!directive->name)
            continue;
        if (directive->kind == DIRECTIVE_UNDEF || (directive->kind == DIRECTIVE_DEFINE && is_sure))
            note_switch(search, directive->name, directive->kind == DIRECTIVE_DEFINE);
        if (directive->kind != DIRECTIVE_INCLUDE)
            continue;
        struct source *header = source_included(search->unit, directive);
        const char *name = header ? read_to_bindings(search, header, is_sure) : path_base_name(directive->name);
        if (name && strstr(name, "cl") && g_str_has_suffix(name, ".hpp"))
            return name;
    }
    return NULL;
}

bool bindings_throw(const struct unit *unit)
{
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    struct switch_search search = {.unit = unit, .seen = seen};
    const char *bindings = read_to_bindings(&search, unit->source, true);
    return search.has_old || (search.has_new && g_strcmp0(bindings, "cl.hpp") != 0);
}
