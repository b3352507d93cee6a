#include "rule.h"

#include "facts/suppression/suppression.h"

#include <string.h>

#define RULE(identifier) extern const struct rule identifier;
#include "rules.def"
#undef RULE

const struct rule *const all_rules[] = {
#define RULE(identifier) &(identifier),
#include "rules.def"
#undef RULE
    NULL,
};

const struct rule *rule_named(const char *name)
{
    for (const struct rule *const *rule = all_rules; *rule; rule++)
        if (strcmp((*rule)->name, name) == 0)
            return *rule;
    return NULL;
}

bool selector_is_known(const char *selector)
{
    for (const struct rule *const *rule = all_rules; *rule; rule++)
        if (selector_matches(selector, (*rule)->name))
            return true;
    return false;
}

struct finding *report(struct pass *pass, struct span at, const char *format, ...)
{
    struct finding *finding = ARENA_NEW(pass->arena, struct finding);
    va_list arguments;
    va_start(arguments, format);
    finding->message = arena_adopt(pass->arena, g_strdup_vprintf(format, arguments), g_free);
    va_end(arguments);
    finding->rule = pass->rule;
    finding->level = pass->rule->level;
    finding->at = at;
    finding->chain = arena_list(pass->arena);
    finding->edits = arena_list(pass->arena);
    finding->arena = pass->arena;
    g_ptr_array_add(pass->findings, finding);
    return finding;
}

static bool has_contents(const struct source *source, const char *contents)
{
    for (uint32_t at = source_start(source); at < source->size; at++)
        if (source->bytes[at] != '\r' && (!*contents || source->bytes[at] != *contents++))
            return false;
    return *contents == '\0';
}

void edit_file(struct pass *pass, struct finding *finding, const char *path, const char *contents)
{
    struct source *source = overlay_read(pass->project->overlay, path);
    if (!source)
        source = overlay_absent(pass->project->overlay, path);
    if (!has_contents(source, contents))
        edit_replace(finding, (struct span){source, 0, source->size}, contents);
}
