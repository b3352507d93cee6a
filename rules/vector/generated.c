/* The OpenCL C that the rule adds to a program.
 *
 * It may stand inside a stringify macro, so it has no directive and no comma outside parentheses. It moves lanes and
 * never shifts them, so it is right in either byte order. */
#include "vector/writer.h"

#include <string.h>

/* One function being written. */
struct draft {
    struct arena *arena;
    GString *text;
    struct shape shape;
    enum address_space space;
    bool is_load;
    GPtrArray *typedefs; /* the lines that open its body; NULL if it may call vloadN instead */
};

static struct draft begin_draft(const struct writer *writer, GString *text, struct shape shape, bool is_load)
{
    struct arena *arena = writer->pass->arena;
    return (struct draft){
        arena, text, shape, writer->rewrite->type->space, is_load, writer->avoids_vload ? arena_list(arena) : NULL};
}

static const char *finish_draft(const struct writer *writer, const struct draft *draft, const char *stem)
{
    const char *name =
        arena_printf(draft->arena, GENERATED_PREFIX "%s%s", stem, draft->space == SPACE_GLOBAL ? "" : "_generic");
    FOR_EACH (const char *, line, draft->typedefs)
        g_string_insert(draft->text, strstr(draft->text->str, "{\n") + 2 - draft->text->str, line);
    return definition_require(writer, name, arena_printf(draft->arena, "%s}\n", draft->text->str));
}

static const char *pointer_to(const struct draft *draft, struct shape shape)
{
    return pointer_name(draft->arena, draft->space, draft->is_load, shape_name(draft->arena, shape));
}

static const char *scalar_pointer(const struct draft *draft)
{
    return pointer_to(draft, shape_with(draft->shape, 1));
}

/* The vector at an index from `p`, as an lvalue that is only aligned to an element. */
static const char *unaligned_vector(const struct draft *draft, struct shape shape, const char *index)
{
    const char *type = shape_name(draft->arena, shape);
    const char *name = arena_printf(draft->arena, GENERATED_PREFIX "loose_%s", type);
    const char *line =
        arena_printf(draft->arena, TAB "typedef %s __attribute__((aligned(%u))) %s;\n", type, shape.element, name);
    list_add_once(draft->typedefs, g_intern_string(line));
    return arena_printf(draft->arena, "((%s)p)[%s]", pointer_name(draft->arena, draft->space, draft->is_load, name),
                        index);
}

static const char *plain_address(const struct draft *draft, const char *index)
{
    return arena_printf(draft->arena, draft->shape.lanes == 3 ? "0, p + 4 * %s" : "%s, p", index);
}

/* The moves that are right at any element. */
static const char *plain_load(const struct draft *draft, const char *index)
{
    return draft->typedefs ? unaligned_vector(draft, draft->shape, index)
                           : arena_printf(draft->arena, "vload%u(%s)", draft->shape.lanes, plain_address(draft, index));
}

static const char *plain_store(const struct draft *draft, const char *index)
{
    return draft->typedefs
               ? arena_printf(draft->arena, "%s = v", unaligned_vector(draft, draft->shape, index))
               : arena_printf(draft->arena, "vstore%u(v, %s)", draft->shape.lanes, plain_address(draft, index));
}

static const char *swizzle(struct arena *arena, const uint8_t *lanes, unsigned first, unsigned count)
{
    char *text = ARENA_ARRAY(arena, char, count + 2);
    text[0] = 's';
    for (unsigned i = 0; i < count; i++)
        text[i + 1] = "0123456789abcdef"[lanes ? lanes[i] : first + i];
    return text;
}

/* Vectors of many small elements are moved as words: a compiler keeps those in fewer registers. */
static struct shape words_of(struct shape shape)
{
    const uint32_t word = 4, most_plain_lanes = 4, widest_move = 16;
    bool is_packed = shape.element < word && shape.lanes > most_plain_lanes && shape_size(shape) <= widest_move;
    return is_packed ? shape_of_unit(word, shape_size(shape) / word) : shape;
}

/* Three elements are few enough to move singly, and four are unless they are large. */
static bool is_split(struct shape shape)
{
    return shape.lanes > 4 || (shape.lanes == 4 && shape.element > 4);
}

/* The largest piece. A smaller one keeps the number of cases down, and costs small elements nothing. */
static unsigned piece_lanes(struct shape shape)
{
    return (shape.element < 4 ? 8 : 16) / shape.element;
}

/* One case of the switch: the vector begins `skew` lanes past a boundary. */
static void append_pieces(const struct draft *draft, unsigned skew)
{
    for (unsigned at = 0, count; at < draft->shape.lanes; at += count) {
        for (count = piece_lanes(draft->shape); (skew + at) % count || at + count > draft->shape.lanes;)
            count /= 2;
        const char *lanes = arena_printf(draft->arena, "v.%s", swizzle(draft->arena, NULL, at, count));
        const char *pointer = pointer_to(draft, shape_with(draft->shape, count));
        const char *memory = count == 1 ? arena_printf(draft->arena, "p[%u]", at)
                             : at       ? arena_printf(draft->arena, "*(%s)(p + %u)", pointer, at)
                                        : arena_printf(draft->arena, "*(%s)p", pointer);
        g_string_append_printf(draft->text, TAB TAB "%s = %s;\n", draft->is_load ? lanes : memory,
                               draft->is_load ? memory : lanes);
    }
    g_string_append(draft->text, TAB TAB "break;\n");
}

/* The remainder is signed so that the optimiser cannot narrow the switch to three bits, which Oclgrind gets wrong.
 * The default is right at any address. */
static void append_switch(const struct draft *draft)
{
    const unsigned cases = piece_lanes(draft->shape), element = draft->shape.element, lanes = draft->shape.lanes;
    g_string_append_printf(draft->text, TAB "const intptr_t skew = (intptr_t)p %% %u;\n", cases * element);
    g_string_append_printf(draft->text, TAB "p += %u * i;\n" TAB "switch (skew) {\n", lanes);
    for (unsigned skew = lanes == cases; skew < cases; skew++) {
        g_string_append_printf(draft->text, TAB "case %u:\n", skew * element);
        append_pieces(draft, skew);
    }
    g_string_append(draft->text, TAB "default:\n" TAB TAB);
    g_string_append_printf(draft->text, draft->is_load ? "v = %s;\n" : "%s;\n",
                           draft->is_load ? plain_load(draft, "0") : plain_store(draft, "0"));
    g_string_append(draft->text, TAB "}\n");
}

static void append_comment(const struct draft *draft)
{
    const char *verb = draft->is_load ? "vload" : "vstore";
    if (draft->shape.lanes == 3)
        g_string_append_printf(draft->text, "/* %s3 with a stride of 4, in one piece if p is aligned. */\n", verb);
    else
        g_string_append_printf(draft->text, "/* %s%u, in %s. */\n", verb, draft->shape.lanes,
                               is_split(draft->shape) ? "pieces as wide as the alignment of p allows"
                                                      : "one piece if p is aligned");
}

static const char *move_stem(const struct draft *draft)
{
    return arena_printf(draft->arena, "%s%u_%s%s", draft->is_load ? "vload" : "vstore", draft->shape.lanes,
                        draft->shape.lanes == 3 ? "padded_" : "", draft->shape.scalar);
}

/* Declares and fills `v`. */
static void append_split_load(const struct draft *draft)
{
    g_string_append_printf(draft->text, TAB "%s v = 0;\n", shape_name(draft->arena, draft->shape));
    append_switch(draft);
}

/* The branches meet as words, so that loads in a row need not wait for each other's unpacking. Bytes gain nothing
 * from pieces, which cost too much to put together. */
static void append_word_load(const struct draft *draft)
{
    const struct shape words = words_of(draft->shape);
    const char *word_name = shape_name(draft->arena, words);
    const bool is_bytes = draft->shape.element == 1;
    g_string_append_printf(draft->text, TAB "%s words;\n" TAB "if (((size_t)p & %u) == 0)%s\n", word_name,
                           shape_size(words) - 1, is_bytes ? "" : " {");
    g_string_append_printf(draft->text, TAB TAB "words = ((%s)p)[i];\n", pointer_to(draft, words));
    if (is_bytes) {
        const char *by_words = draft->typedefs ? unaligned_vector(draft, words, "i")
                                               : arena_printf(draft->arena, "vload%u(i, (%s)p)", words.lanes,
                                                              pointer_to(draft, shape_with(words, 1)));
        g_string_append_printf(draft->text, TAB "else if (((size_t)p & 3) == 0)\n" TAB TAB "words = %s;\n", by_words);
        g_string_append_printf(draft->text, TAB "else\n" TAB TAB "words = as_%s(%s);\n", word_name,
                               plain_load(draft, "i"));
    } else {
        g_autoptr(GString) block = g_string_new("\n");
        append_split_load(&(struct draft){draft->arena, block, draft->shape, draft->space, true, draft->typedefs});
        g_string_replace(block, "\n", "\n" TAB, 0);
        g_string_append_printf(draft->text, TAB "} else {%s" TAB "words = as_%s(v);\n" TAB "}\n", block->str,
                               word_name);
    }
    g_string_append_printf(draft->text, TAB "return as_%s(words);\n", shape_name(draft->arena, draft->shape));
}

const char *generated_load(const struct writer *writer, struct shape shape)
{
    g_autoptr(GString) text = g_string_new("");
    const struct draft draft = begin_draft(writer, text, shape, true);
    append_comment(&draft);
    g_string_append_printf(text, INLINE "%s " NAME "(size_t i, %sp)\n{\n", shape_name(draft.arena, shape),
                           scalar_pointer(&draft));
    if (words_of(shape).lanes != shape.lanes) {
        append_word_load(&draft);
        return finish_draft(writer, &draft, move_stem(&draft));
    }
    g_string_append_printf(text, TAB "if (((size_t)p & %u) == 0)\n" TAB TAB "return ((%s)p)[i];\n",
                           shape_size(shape) - 1, pointer_to(&draft, shape));
    if (is_split(shape)) {
        append_split_load(&draft);
        g_string_append(text, TAB "return v;\n");
    } else {
        g_string_append_printf(text, TAB "return %s;\n", plain_load(&draft, "i"));
    }
    return finish_draft(writer, &draft, move_stem(&draft));
}

const char *generated_store(const struct writer *writer, struct shape shape)
{
    g_autoptr(GString) text = g_string_new("");
    const struct draft draft = begin_draft(writer, text, shape, false);
    const struct shape words = words_of(shape);
    const char *whole =
        words.lanes == shape.lanes ? "v" : arena_printf(draft.arena, "as_%s(v)", shape_name(draft.arena, words));
    append_comment(&draft);
    g_string_append_printf(text, INLINE "void " NAME "(%s v, size_t i, %sp)\n{\n", shape_name(draft.arena, shape),
                           scalar_pointer(&draft));
    g_string_append_printf(
        text, TAB "if (((size_t)p & %u) == 0) {\n" TAB TAB "((%s)p)[i] = %s;\n" TAB TAB "return;\n" TAB "}\n",
        shape_size(shape) - 1, pointer_to(&draft, words), whole);
    if (is_split(shape))
        append_switch(&draft);
    else
        g_string_append_printf(text, TAB "%s;\n", plain_store(&draft, "i"));
    return finish_draft(writer, &draft, move_stem(&draft));
}

static const char *generated_lanes(const struct writer *writer, const struct access *access, bool is_load)
{
    g_autoptr(GString) text = g_string_new("");
    const struct draft draft =
        begin_draft(writer, text, shape_with(shape_of(access->type), access->lane_count), is_load);
    const char *lanes = swizzle(draft.arena, access->lanes, 0, access->lane_count);
    const char *vector = shape_name(draft.arena, draft.shape);
    g_string_append_printf(text, "/* %s the lanes .%s of the vector at p, and touches no other. */\n",
                           is_load ? "Loads" : "Stores", lanes);
    if (is_load)
        g_string_append_printf(text, INLINE "%s " NAME "(%sp)\n{\n" TAB "return (%s)(", vector, scalar_pointer(&draft),
                               vector);
    else
        g_string_append_printf(text, INLINE "void " NAME "(%s v, %sp)\n{\n", vector, scalar_pointer(&draft));
    for (unsigned i = 0; i < access->lane_count; i++) {
        if (is_load)
            g_string_append_printf(text, "p[%u]%s", access->lanes[i], i + 1 < access->lane_count ? ", " : ");\n");
        else
            g_string_append_printf(text, TAB "p[%u] = v.s%x;\n", access->lanes[i], i);
    }
    return finish_draft(writer, &draft,
                        arena_printf(draft.arena, "%s_%s_%s", is_load ? "vload" : "vstore", lanes, draft.shape.scalar));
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
    g_autoptr(GString) text = g_string_new("");
    const struct draft draft = begin_draft(writer, text, shape_of(writer->rewrite->type), false);
    const char *builtin = call->symbol->name, *value = shape_name(draft.arena, shape_of(call->type));
    const char *operands = call_argument_count(call) == 2 ? "x" : "x, y";
    g_string_append_printf(text, "/* %s, for a pointer that is only aligned to an element. */\n", builtin);
    g_string_append_printf(text, INLINE "%s " NAME "(%s x, ", value, value);
    if (call_argument_count(call) > 2)
        g_string_append_printf(text, "%s y, ", value);
    g_string_append_printf(text, "%sp)\n{\n" TAB "%s second;\n" TAB "const %s first = %s(%s, &second);\n",
                           pointer_to(&draft, draft.shape), shape_name(draft.arena, draft.shape), value, builtin,
                           operands);
    if (draft.typedefs)
        g_string_append_printf(text, TAB "%s = second;\n", unaligned_vector(&draft, draft.shape, "0"));
    else
        g_string_append_printf(text, TAB "vstore%u(second, 0, (%s)p);\n", draft.shape.lanes, scalar_pointer(&draft));
    g_string_append(text, TAB "return first;\n");
    return finish_draft(writer, &draft, arena_printf(draft.arena, "result_%s_%s", builtin, value));
}

const char *generated_strided_copy(const struct writer *writer, bool is_gather)
{
    g_autoptr(GString) text = g_string_new("");
    const struct draft draft = begin_draft(writer, text, shape_of(writer->rewrite->type), is_gather);
    const enum address_space to = is_gather ? SPACE_LOCAL : SPACE_GLOBAL, from = is_gather ? SPACE_GLOBAL : SPACE_LOCAL;
    const char *vector = shape_name(draft.arena, draft.shape), *scalar = draft.shape.scalar;
    g_string_append_printf(
        text,
        "/* async_work_group_strided_copy, one vector at a time unless they are aligned. */\n" INLINE "event_t " NAME
        "(%sto, %sfrom, size_t count, size_t stride, event_t event)\n{\n" TAB
        "if (count == 0 || ((size_t)%s & %u) == 0)\n" TAB TAB
        "return async_work_group_strided_copy(to, from, count, stride, event);\n" TAB
        "for (size_t i = 0; i < count; i++)\n" TAB TAB
        "event = async_work_group_copy((%s)(to + i%s), (%s)(from + i%s), %u, event);\n" TAB "return event;\n",
        pointer_name(draft.arena, to, false, vector), pointer_name(draft.arena, from, true, vector),
        is_gather ? "from" : "to", shape_size(draft.shape) - 1, pointer_name(draft.arena, to, false, scalar),
        is_gather ? "" : " * stride", pointer_name(draft.arena, from, true, scalar), is_gather ? " * stride" : "",
        shape_size(draft.shape) / draft.shape.element);
    return finish_draft(writer, &draft,
                        arena_printf(draft.arena, "async_%s_%s", is_gather ? "gather" : "scatter", vector));
}

static const char *typedef_name(struct arena *arena, const char *stem, const char *type)
{
    return g_strcanon(arena_printf(arena, GENERATED_PREFIX "%s_%s", stem, type),
                      G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS, '_');
}

const char *generated_lane_typedef(const struct writer *writer)
{
    const char *type = writer->rewrite->varying_type, *name = typedef_name(writer->pass->arena, "lane", type);
    definition_require_inside(writer, name,
                              arena_printf(writer->pass->arena, "typedef __typeof__(((%s)(0)).x) " NAME ";", type));
    return name;
}

const char *generated_typedef(const struct writer *writer)
{
    const struct rewrite *rewrite = writer->rewrite;
    struct arena *arena = writer->pass->arena;
    const char *varying = rewrite->varying_type, *type = varying ? varying : shape_name(arena, shape_of(rewrite->type));
    bool keeps_elements = rewrite->unit == type_scalar(rewrite->type)->size;
    const char *alignment = unit_alignment(arena, rewrite);
    const char *name =
        typedef_name(arena, keeps_elements ? "unaligned" : arena_printf(arena, "aligned%u", rewrite->unit), type);
    const char *text = arena_printf(arena, "typedef %s __attribute__((aligned(%s))) " NAME ";\n", type, alignment);
    if (!varying)
        return definition_require(writer, name,
                                  arena_printf(arena, "/* %s, with an alignment of %s. */\n%s", type, alignment, text));
    definition_require_inside(writer, name, text);
    return name;
}
