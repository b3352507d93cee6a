#include "model/obstacle.h"

struct obstacle *obstacle_new(struct arena *arena, const char *rule, struct span at, const char *advice,
                              const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    const char *reason = arena_adopt(arena, g_strdup_vprintf(format, arguments), g_free);
    va_end(arguments);
    return obstacle_copy(
        arena,
        (struct obstacle){.rule = rule, .at = at, .reason = reason, .advice = advice, .chain = arena_list(arena)});
}

struct obstacle *obstacle_copy(struct arena *arena, struct obstacle obstacle)
{
    struct obstacle *copy = ARENA_NEW(arena, struct obstacle);
    *copy = obstacle;
    return copy;
}

void chain_add(struct arena *arena, GPtrArray *chain, struct span at, const char *text)
{
    struct step *step = ARENA_NEW(arena, struct step);
    *step = (struct step){at, text};
    g_ptr_array_add(chain, step);
}
