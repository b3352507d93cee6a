/* The functions that stand in for swizzled stores and for built-in calls.
 *
 * They may stand inside a stringify macro, so they have no directive and no comma outside parentheses. */
#include "vector/writer.h"

const char *function_name(const struct writer *writer, const char *stem)
{
    static const char *const SUFFIXES[] = {[SPACE_PRIVATE] = "_private",
                                           [SPACE_GLOBAL] = "",
                                           [SPACE_LOCAL] = "_local",
                                           [SPACE_CONSTANT] = "_constant",
                                           [SPACE_GENERIC] = "_generic"};
    return arena_printf(writer->pass->arena, GENERATED_PREFIX "%s%s", stem, SUFFIXES[writer->rewrite->type->space]);
}

static const char *require_function(const struct writer *writer, const GString *text, const char *stem)
{
    return definition_require(writer, function_name(writer, stem),
                              arena_printf(writer->pass->arena, "%s}\n", text->str));
}

static const char *swizzle(struct arena *arena, const struct access *access)
{
    char *text = ARENA_ARRAY(arena, char, access->lane_count + 2);
    text[0] = 's';
    for (unsigned i = 0; i < access->lane_count; i++)
        text[i + 1] = "0123456789abcdef"[access->lanes[i]];
    return text;
}

static const char *generated_lanes(const struct writer *writer, const struct access *access, bool is_load)
{
    struct arena *arena = writer->pass->arena;
    g_autoptr(GString) text = g_string_new("");
    const struct shape shape = shape_with(shape_of(access->type), access->lane_count);
    const char *lanes = swizzle(arena, access);
    const char *vector = shape_name(arena, shape);
    const char *pointer = pointer_name(arena, writer->rewrite->type->space, is_load, shape.scalar);
    g_string_append_printf(text, "/* %s the lanes .%s of the vector at p, and touches no other. */\n",
                           is_load ? "Loads" : "Stores", lanes);
    if (is_load)
        g_string_append_printf(text, INLINE "%s " NAME "(%sp)\n{\n" TAB "return (%s)(", vector, pointer, vector);
    else
        g_string_append_printf(text, INLINE "void " NAME "(%s v, %sp)\n{\n", vector, pointer);
    for (unsigned i = 0; i < access->lane_count; i++) {
        if (is_load)
            g_string_append_printf(text, "p[%u]%s", access->lanes[i], i + 1 < access->lane_count ? ", " : ");\n");
        else
            g_string_append_printf(text, TAB "p[%u] = v.s%x;\n", access->lanes[i], i);
    }
    return require_function(writer, text,
                            arena_printf(arena, "%s_%s_%s", is_load ? "vload" : "vstore", lanes, shape.scalar));
}

const char *generated_lane_load(const struct writer *writer, const struct access *access)
{
    return generated_lanes(writer, access, true);
}

const char *generated_lane_store(const struct writer *writer, const struct access *access)
{
    return generated_lanes(writer, access, false);
}

const char *generated_result_call(const struct writer *writer, const struct node *call)
{
    struct arena *arena = writer->pass->arena;
    g_autoptr(GString) text = g_string_new("");
    const struct shape shape = shape_of(writer->rewrite->type);
    const char *builtin = call->symbol->name, *value = shape_name(arena, shape_of(call->type));
    const char *operands = call_argument_count(call) == 2 ? "x" : "x, y";
    g_string_append_printf(text, "/* %s, for a pointer that is only aligned to an element. */\n", builtin);
    g_string_append_printf(text, INLINE "%s " NAME "(%s x, ", value, value);
    if (call_argument_count(call) > 2)
        g_string_append_printf(text, "%s y, ", value);
    g_string_append_printf(text, "%sp)\n{\n" TAB "%s second;\n" TAB "const %s first = %s(%s, &second);\n",
                           pointer_name(arena, writer->rewrite->type->space, false, shape_name(arena, shape)),
                           shape_name(arena, shape), value, builtin, operands);
    const char *pointer = pointer_name(arena, writer->rewrite->type->space, false, shape.scalar);
    if (!writer->avoids_vload)
        g_string_append_printf(text, TAB "vstore%u(second, 0, (%s)p);\n", shape.lanes, pointer);
    for (unsigned lane = 0; writer->avoids_vload && lane < shape.lanes; lane++)
        g_string_append_printf(text, TAB "((%s)p)[%u] = second.s%x;\n", pointer, lane, lane);
    g_string_append(text, TAB "return first;\n");
    return require_function(writer, text, arena_printf(arena, "result_%s_%s", builtin, value));
}

const char *generated_strided_copy(const struct writer *writer, bool is_gather)
{
    struct arena *arena = writer->pass->arena;
    g_autoptr(GString) text = g_string_new("");
    const struct shape shape = shape_of(writer->rewrite->type);
    const enum address_space to = is_gather ? SPACE_LOCAL : SPACE_GLOBAL, from = is_gather ? SPACE_GLOBAL : SPACE_LOCAL;
    const char *vector = shape_name(arena, shape), *scalar = shape.scalar;
    g_string_append_printf(
        text,
        "/* async_work_group_strided_copy, one vector at a time unless they are aligned. */\n" INLINE "event_t " NAME
        "(%sto, %sfrom, size_t count, size_t stride, event_t event)\n{\n" TAB
        "if (count == 0 || (((size_t)to | (size_t)from) & %u) == 0)\n" TAB TAB
        "return async_work_group_strided_copy(to, from, count, stride, event);\n" TAB
        "for (size_t i = 0; i < count; i++)\n" TAB TAB
        "event = async_work_group_copy((%s)(to + i%s), (%s)(from + i%s), %u, event);\n" TAB "return event;\n",
        pointer_name(arena, to, false, vector), pointer_name(arena, from, true, vector), shape_size(shape) - 1,
        pointer_name(arena, to, false, scalar), is_gather ? "" : " * stride", pointer_name(arena, from, true, scalar),
        is_gather ? " * stride" : "", shape_size(shape) / shape.element);
    return require_function(writer, text, arena_printf(arena, "async_%s_%s", is_gather ? "gather" : "scatter", vector));
}
