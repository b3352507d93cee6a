/* The functions that stand in for vloadN and vstoreN where those are slow or missing.
 *
 * They move lanes and never shift them, so they are right in either byte order. In a stringify macro they have no
 * directive, and nowhere a comma outside parentheses or a `%`, which a format string would take for its own.
 * Small changes to their shape change what NVIDIA's compiler makes of them: measure with bench/vectors. */
#include "proofs/alignment/placement.h"
#include "vector/writer.h"

/* Code for NVIDIA's compiler, which moves an unaligned vector lane by lane where others need not. */
#define IF_NVIDIA "#ifdef __NV_CL_C_VERSION\n"

enum { WORD = 4, WIDEST_MOVE = 16, MOST_PLAIN_LANES = 4, PIECES_IN_LINE = 2 };

/* One function being written. Its vector is `v`; in a load, that has the type of the carrier. */
struct move_text {
    struct arena *arena;
    GString *text;
    struct shape shape, carrier;
    enum address_space space;
    bool is_load, has_directives, avoids_vload;
};

static void add_line(const struct move_text *move, unsigned depth, const char *format, ...) G_GNUC_PRINTF(3, 4);

static void add_line(const struct move_text *move, unsigned depth, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    for (unsigned i = 0; i < depth; i++)
        g_string_append(move->text, TAB);
    g_string_append_vprintf(move->text, format, arguments);
    g_string_append_c(move->text, '\n');
    va_end(arguments);
}

static const char *pointer_to(const struct move_text *move, struct shape shape)
{
    return pointer_name(move->arena, move->space, move->is_load, shape_name(move->arena, shape));
}

/* Vectors of small elements are moved as words: a compiler keeps those in fewer registers. */
static struct shape carrier_of(struct shape shape)
{
    const uint32_t size = shape_size(shape);
    bool is_packed = shape.element < WORD && shape.lanes != 3 && size > WORD && size <= WIDEST_MOVE;
    return is_packed ? shape_of_unit(WORD, size / WORD) : shape;
}

static const char *as_carrier(const struct move_text *move, const char *value)
{
    return move->carrier.lanes == move->shape.lanes
               ? value
               : arena_printf(move->arena, "as_%s(%s)", shape_name(move->arena, move->carrier), value);
}

static void add_test(const struct move_text *move, const char *ending)
{
    add_line(move, 1, "if (((size_t)p & %u) == 0)%s", shape_size(move->shape) - 1, *ending ? " {" : "");
    if (move->is_load)
        add_line(move, 2, "v = ((%s)p)[i];", pointer_to(move, move->carrier));
    else
        add_line(move, 2, "((%s)p)[i] = %s;", pointer_to(move, move->carrier), as_carrier(move, "v"));
    add_line(move, 1, "%s", *ending ? ending : "else");
}

static void add_vload(const struct move_text *move, unsigned depth, const char *pointer)
{
    const unsigned lanes = move->shape.lanes;
    const char *address = arena_printf(move->arena, lanes == 3 ? "0, %s + 4 * i" : "i, %s", pointer);
    if (move->is_load)
        add_line(move, depth, "v = %s;", as_carrier(move, arena_printf(move->arena, "vload%u(%s)", lanes, address)));
    else
        add_line(move, depth, "vstore%u(v, %s);", lanes, address);
}

/* The move that is right at any element, on any device. */
static void add_plain(const struct move_text *move, unsigned depth)
{
    if (!move->avoids_vload) {
        add_vload(move, depth, "p");
        return;
    }
    const char *vector =
        arena_printf(move->arena, "((%s)p)[i]", pointer_name(move->arena, move->space, move->is_load, LOOSE_TYPE));
    add_line(move, depth, "%s = %s;", move->is_load ? "v" : vector, move->is_load ? as_carrier(move, vector) : "v");
}

/* Once the compiler knows the low bits of the address, it joins the lanes of a vloadN. A `break` or a default case
 * would have it merge the cases again. */
static void add_skews(const struct move_text *move, unsigned depth)
{
    const uint32_t element = move->shape.element, span = MIN(WORD * element, WIDEST_MOVE);
    add_line(move, depth, "#pragma unroll");
    add_line(move, depth, "for (uint skew = 0; skew < %u; skew++)", span / element);
    add_line(move, depth + 1, "if (((size_t)p & %u) == %u * skew)", span - 1, element);
    add_vload(
        move, depth + 2,
        arena_printf(move->arena, "(%s)((size_t)p & -%u) + skew", pointer_to(move, shape_with(move->shape, 1)), span));
}

/* The widest aligned pieces of a vector of bytes whose first word begins after `head` of them. */
static void add_pieces(const struct move_text *move, unsigned head)
{
    static const char DIGITS[] = "0123456789abcdef";
    const unsigned lanes = move->shape.lanes;
    g_autoptr(GString) pieces = g_string_new("");
    for (unsigned at = 0, number = 0, count; at < lanes; at += count, number++) {
        for (count = WORD; (WORD - head + at) % count || at + count > lanes;)
            count /= 2;
        const char *type = count == WORD ? "clm_word" : "clm_pair";
        g_string_append(pieces, !at ? "" : move->is_load ? ", " : number % PIECES_IN_LINE ? " " : "\n" TAB TAB TAB);
        if (count == 1)
            g_string_append_printf(pieces, "p[%u]", at);
        else
            g_string_append(pieces, at ? arena_printf(move->arena, "*(%s)(p + %u)", type, at)
                                       : arena_printf(move->arena, "*(%s)p", type));
        if (!move->is_load)
            g_string_append_printf(pieces, " = v.s%.*s;", (int)count, DIGITS + at);
    }
    if (move->is_load)
        add_line(
            move, 3, "v = %s;",
            as_carrier(move, arena_printf(move->arena, "(%s)(%s)", shape_name(move->arena, move->shape), pieces->str)));
    else
        add_line(move, 3, "%s", pieces->str);
}

/* No compiler joins single bytes at an odd address by itself. The tests differ in form, or the optimiser would make
 * them a switch on two bits, which Oclgrind gets wrong. */
static void add_bytes(const struct move_text *move)
{
    static const struct {
        const char *test;
        unsigned head;
    } CASES[] = {
        {"if (head == 0)", 0}, {"else if ((head & 1) == 0)", 2}, {"else if ((head & 2) == 0)", 1}, {"else", 3}};
    add_line(move, 2, "typedef %sclm_word;", pointer_to(move, shape_with(move->shape, WORD)));
    add_line(move, 2, "typedef %sclm_pair;", pointer_to(move, shape_with(move->shape, 2)));
    add_line(move, 2, "const size_t head = -(size_t)p & 3;");
    add_line(move, 2, "p += %u * i;", move->shape.lanes);
    for (size_t i = 0; i < G_N_ELEMENTS(CASES); i++) {
        add_line(move, 2, "%s%s%s", i && !move->is_load ? "} " : "", CASES[i].test, move->is_load ? "" : " {");
        add_pieces(move, CASES[i].head);
    }
    if (!move->is_load)
        add_line(move, 2, "}");
}

/* Other compilers move unaligned words at full speed, so there a test would only cost. Elements of 8 bytes have two
 * skews, and the first is as fast as an aligned move. */
static void add_wide(const struct move_text *move)
{
    const bool is_always_tested = move->shape.element < WORD, is_tested = move->shape.element <= WORD;
    if (!is_always_tested)
        g_string_append(move->text, IF_NVIDIA);
    if (is_tested)
        add_test(move, "} else {");
    if (is_always_tested)
        g_string_append(move->text, IF_NVIDIA);
    add_skews(move, 1 + is_tested);
    if (is_tested && !is_always_tested)
        add_line(move, 1, "}");
    add_line(move, 0, "#else");
    add_plain(move, 1 + is_always_tested);
    add_line(move, 0, "#endif");
    if (is_always_tested)
        add_line(move, 1, "}");
}

/* NVIDIA's compiler would merge the two branches if the second were one load too. As above, other compilers need no
 * test for words. */
static void add_narrow(const struct move_text *move)
{
    const bool is_always_tested = move->shape.element < WORD || move->space != SPACE_GLOBAL;
    const bool differs = move->has_directives && (move->avoids_vload || !is_always_tested);
    if (differs && !is_always_tested)
        g_string_append(move->text, IF_NVIDIA);
    add_test(move, "");
    if (differs) {
        g_string_append(move->text, is_always_tested ? IF_NVIDIA : "");
        add_vload(move, 2, "p");
        add_line(move, 0, "#else");
    }
    add_plain(move, differs && !is_always_tested ? 1 : 2);
    if (differs)
        add_line(move, 0, "#endif");
}

static void add_body(const struct move_text *move)
{
    const struct shape shape = move->shape;
    const bool is_wide = shape.lanes > MOST_PLAIN_LANES || shape_size(shape) > WIDEST_MOVE;
    if (is_wide && shape.element == 1) {
        add_test(move, "} else {");
        add_bytes(move);
        add_line(move, 1, "}");
        return;
    }
    if (move->avoids_vload)
        add_line(move, 1, "typedef %s __attribute__((aligned(%u), unused)) " LOOSE_TYPE ";",
                 shape_name(move->arena, shape), shape.element);
    if (is_wide && move->has_directives && move->space == SPACE_GLOBAL)
        add_wide(move);
    else
        add_narrow(move);
}

static const char *generated_move(const struct writer *writer, struct shape shape, bool is_load)
{
    struct arena *arena = writer->pass->arena;
    g_autoptr(GString) text = g_string_new("");
    const struct move_text move = {arena,
                                   text,
                                   shape,
                                   carrier_of(shape),
                                   writer->rewrite->type->space,
                                   is_load,
                                   source_takes_directives(writer->pass->project, writer->rewrite->target.source),
                                   writer->avoids_vload};
    const char *verb = is_load ? "vload" : "vstore", *vector = shape_name(arena, shape);
    const char *pointer = pointer_to(&move, shape_with(shape, 1));
    add_line(&move, 0, "/* %s%u%s, in pieces as wide as the alignment of p allows. */", verb, shape.lanes,
             shape.lanes == 3 ? " with a stride of 4" : "");
    if (is_load) {
        add_line(&move, 0, INLINE "%s " NAME "(size_t i, %sp)\n{", vector, pointer);
        add_line(&move, 1, "%s v = 0;", shape_name(arena, move.carrier));
    } else {
        add_line(&move, 0, INLINE "void " NAME "(%s v, size_t i, %sp)\n{", vector, pointer);
    }
    add_body(&move);
    if (is_load)
        add_line(&move, 1, "return %s;",
                 move.carrier.lanes == shape.lanes ? "v" : arena_printf(arena, "as_%s(v)", vector));
    add_line(&move, 0, "}");
    const char *stem =
        arena_printf(arena, "%s%u_%s%s", verb, shape.lanes, shape.lanes == 3 ? "padded_" : "", shape.scalar);
    return definition_require(writer, function_name(writer, stem), arena_printf(arena, "%s", text->str));
}

const char *generated_load(const struct writer *writer, struct shape shape)
{
    return generated_move(writer, shape, true);
}

const char *generated_store(const struct writer *writer, struct shape shape)
{
    return generated_move(writer, shape, false);
}
