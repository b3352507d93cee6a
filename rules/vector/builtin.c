/* The edits for a built-in function that takes a pointer to vectors. */
#include "edit/embedding.h"
#include "model/token.h"
#include "vector/writer.h"

#include <string.h>

struct argument {
    const struct node *node;
    struct span text;
};

static struct argument argument_at(const struct rewrite *rewrite, unsigned index)
{
    g_autoptr(GArray) texts = token_arguments(token_next(token_from(rewrite->target.source, rewrite->target.begin)));
    return (struct argument){call_argument_at(rewrite->access->node, index), g_array_index(texts, struct span, index)};
}

static void prefix_argument(const struct writer *writer, struct argument argument, const char *prefix)
{
    bool is_tight = binds_tightly(argument.node, argument.text);
    edit_wrap(writer->finding, argument.text, arena_printf(writer->pass->arena, "%s%s", prefix, is_tight ? "" : "("),
              is_tight ? "" : ")");
}

/* A copy of n vectors is a copy of their elements. */
static void count_units(const struct writer *writer, unsigned pointers)
{
    const struct rewrite *rewrite = writer->rewrite;
    struct arena *arena = writer->pass->arena;
    struct shape unit = shape_of(rewrite->type);
    if (rewrite->variations || rewrite->unit < unit.element)
        unit = shape_of_unit(rewrite->unit, 1);
    for (unsigned i = 0; i < pointers; i++) {
        struct argument pointer = argument_at(rewrite, i);
        enum address_space space = pointer.node->type->element->space;
        bool is_source = i + 1 == pointers;
        prefix_argument(writer, pointer,
                        arena_printf(arena, "(%s)", pointer_name(arena, space, is_source, unit.scalar)));
    }
    const struct span measured = argument_at(rewrite, node_position(rewrite->access->pointer) - 1).text;
    const char *factor = rewrite->variations
                             ? arena_printf(arena, "sizeof(*(%s)) * ", embedding_copy(measured))
                             : arena_printf(arena, "%u * ", (unsigned)(rewrite->type->size / rewrite->unit));
    prefix_argument(writer, argument_at(rewrite, pointers), factor);
}

/* vload_halfN is vloada_halfN without the alignment, and with a stride of 3 where that has 4. */
static void unalign_halves(const struct writer *writer)
{
    const struct rewrite *rewrite = writer->rewrite;
    const char *name = rewrite->access->node->symbol->name, *suffix = strstr(name, "a_half") + 1;
    edit_replace(writer->finding, rewrite->target,
                 arena_printf(writer->pass->arena, "%.*s%s", (int)(suffix - 1 - name), name, suffix));
    if (!g_str_has_prefix(suffix, "_half3"))
        return;
    unsigned last = call_argument_count(rewrite->access->node) - 1;
    struct argument index = argument_at(rewrite, last - 1), pointer = argument_at(rewrite, last);
    const char *format = binds_tightly(index.node, index.text) ? "%s + 4 * %s" : "%s + 4 * (%s)";
    bool is_tight = binds_tightly(pointer.node, pointer.text);
    edit_replace(writer->finding, index.text, "0");
    edit_wrap(writer->finding, pointer.text, is_tight ? "" : "(",
              arena_printf(writer->pass->arena, format, is_tight ? "" : ")", embedding_copy(index.text)));
}

void write_builtin(const struct writer *writer)
{
    const struct access *access = writer->rewrite->access;
    const struct span callee = writer->rewrite->target;
    if (access->kind == ACCESS_COPY || access->kind == ACCESS_PREFETCH)
        count_units(writer, access->kind == ACCESS_COPY ? 2 : 1);
    else if (access->kind == ACCESS_HALVES)
        unalign_halves(writer);
    else if (access->kind == ACCESS_STRIDED)
        edit_replace(
            writer->finding, callee,
            generated_strided_copy(writer, call_argument_at(access->node, 1)->type->element->space != SPACE_LOCAL));
    else
        edit_replace(writer->finding, callee, generated_result_call(writer, access->node));
}
