/* The edits for an access through an lvalue: a call that moves it, a scalar lane, or a less aligned pointer. */
#include "edit/embedding.h"
#include "proofs/alignment/placement.h"
#include "proofs/alignment/varying.h"
#include "vector/writer.h"

#include <string.h>

/* What a load or store moves. */
struct move {
    struct shape value;   /* as the kernel sees it */
    struct shape carrier; /* as it lies in memory: the same, or unsigned units that stand in for its elements */
    unsigned first;       /* the number of units before it in the vector */
    bool is_whole, is_scattered;
};

/* The last two arguments of vloadN. */
struct address {
    const char *index, *pointer;
};

static struct move move_of(const struct writer *writer)
{
    const struct rewrite *rewrite = writer->rewrite;
    const struct access *access = rewrite->access;
    struct move move = {.value = shape_of(rewrite->type), .is_whole = !rewrite->selects_lanes};
    if (rewrite->selects_lanes) {
        move.value.lanes = access->lane_count;
        /* The generated move of three lanes would cover a fourth. */
        move.is_scattered = !lanes_are_adjacent(access) || (writer->avoids_vload && access->lane_count == 3);
        move.first = move.is_scattered ? 0 : access->lanes[0] * move.value.element / rewrite->unit;
    }
    bool is_carried = !rewrite->variations && rewrite->unit < move.value.element;
    move.carrier = is_carried ? shape_of_unit(rewrite->unit, shape_size(move.value) / rewrite->unit) : move.value;
    if (!is_carried && !rewrite->variations && rewrite->lacks_type_above)
        move.carrier = shape_of_unit(move.value.element, move.value.lanes);
    return move;
}

static bool is_in_loop(const struct node *node)
{
    for (; node; node = node->parent)
        if (node->kind == NODE_FOR || node->kind == NODE_WHILE || node->kind == NODE_DO)
            return true;
    return false;
}

/* A kernel that loads again and again, as a stencil does, is bound by the cache and not by memory. */
static bool loads_often(const struct writer *writer)
{
    static const char QUESTION;
    const unsigned often = 3;
    struct project *project = writer->pass->project;
    void **is_counted = project_memo(project, (struct memo_key){.question = &QUESTION});
    FOR_EACH (const struct access *, other, *is_counted ? NULL : alignment_of(project)->accesses) {
        if (!other->rewrite || other->rewrite->method != METHOD_MOVE || other->use != USE_LOAD)
            continue;
        void **loads =
            project_memo(project, (struct memo_key){&QUESTION, node_function(other->node), NULL, other->type->size});
        *loads = GUINT_TO_POINTER(GPOINTER_TO_UINT(*loads) + (is_in_loop(other->node) ? often : 1));
    }
    *is_counted = project;
    const struct memo_key key = {&QUESTION, node_function(writer->rewrite->access->node), NULL,
                                 writer->rewrite->type->size};
    return GPOINTER_TO_UINT(*project_memo(project, key)) >= often;
}

/* A driver may move a plain vloadN element by element. That is as fast as memory for a few small elements only. */
static bool is_generated_move(const struct writer *writer, struct move move, bool is_load)
{
    const unsigned most_plain_lanes = 4, most_plain_bytes = 16;
    if (writer->avoids_vload || writer->rewrite->variations)
        return true;
    if (writer->rewrite->type->space != SPACE_GLOBAL && writer->rewrite->type->space != SPACE_GENERIC)
        return false;
    if (writer->pass->project->settings->vectors == VECTORS_VLOAD ||
        !source_takes_definitions(writer->pass->project, writer->rewrite->target.source) ||
        (!move.is_whole && move.carrier.lanes == 3))
        return false;
    if (move.carrier.lanes > most_plain_lanes || shape_size(move.carrier) > most_plain_bytes)
        return true;
    /* The test costs more than it saves on a store of two or three small elements. */
    bool gains = is_load || move.carrier.lanes == 4 || move.carrier.element >= 4;
    return gains && move.is_whole && loads_often(writer);
}

static const char *unit_cast(const struct writer *writer, struct move move, bool is_const)
{
    struct arena *arena = writer->pass->arena;
    if (writer->rewrite->variations)
        return "";
    return arena_printf(arena, "(%s)",
                        pointer_name(arena, writer->rewrite->type->space, is_const, move.carrier.scalar));
}

/* Text that becomes a whole argument needs no parentheses of its own. */
static struct span without_parentheses(struct span text)
{
    const struct token *open = token_from(text.source, text.begin), *close = token_before(text.source, text.end);
    if (open->in_directive || !token_is(open, "(") || token_partner(open) != close)
        return text;
    g_autoptr(GArray) parts = token_arguments(open);
    return parts->len == 1 ? g_array_index(parts, struct span, 0) : text;
}

static const struct node *index_node(const struct rewrite *rewrite)
{
    const struct node *lvalue = rewrite->access->node;
    return node_child(lvalue->kind == NODE_INDEX ? lvalue : node_unparen(rewrite->access->pointer), 1);
}

/* The index in units, as "4 * i"; NULL unless that is plainer than the lvalue's address, and cannot overflow. */
static const char *scaled_index(const struct writer *writer)
{
    const struct rewrite *rewrite = writer->rewrite;
    if (!rewrite->pointer_is_scalar || !rewrite->index.source || index_node(rewrite)->type->size != sizeof(uint64_t))
        return NULL;
    const char *format = binds_tightly(index_node(rewrite), rewrite->index) ? "%u * %s" : "%u * (%s)";
    return arena_printf(writer->pass->arena, format, (unsigned)(rewrite->type->size / rewrite->unit),
                        embedding_copy(rewrite->index));
}

/* Has no pointer if the address can only be had by applying `&` to the lvalue. */
static struct address address_from_parts(const struct writer *writer, struct move move, bool is_load)
{
    const struct rewrite *rewrite = writer->rewrite;
    struct arena *arena = writer->pass->arena;
    bool has_same_stride = move.is_whole && (move.carrier.lanes != 3 || is_generated_move(writer, move, is_load));
    if (!rewrite->pointer.source)
        return (struct address){"0", NULL};
    const char *pointer = embedding_copy(rewrite->pointer);
    if (rewrite->index.source && !has_same_stride)
        return (struct address){
            "0", scaled_index(writer) ? arena_printf(arena, "%s + %s", pointer, scaled_index(writer)) : NULL};
    if (!rewrite->pointer_is_scalar && !rewrite->variations)
        pointer = arena_printf(arena, "%s%s", unit_cast(writer, move, is_load), pointer);
    else if (!move.first)
        pointer = embedding_copy(without_parentheses(rewrite->pointer));
    return (struct address){rewrite->index.source ? embedding_copy(without_parentheses(rewrite->index)) : "0", pointer};
}

static const char *address_arguments(const struct writer *writer, struct move move, bool is_load)
{
    struct arena *arena = writer->pass->arena;
    struct address address = address_from_parts(writer, move, is_load);
    if (!address.pointer)
        address.pointer =
            arena_printf(arena, "%s&%s", unit_cast(writer, move, is_load), embedding_copy(writer->rewrite->lvalue));
    if (move.first)
        address.pointer = arena_printf(arena, "%s + %u", address.pointer, move.first);
    return move.is_scattered ? address.pointer : arena_printf(arena, "%s, %s", address.index, address.pointer);
}

static const char *move_function(const struct writer *writer, struct move move, bool is_load)
{
    const struct access *access = writer->rewrite->access;
    if (writer->rewrite->variations)
        return macro_move(writer, is_load);
    if (move.is_scattered)
        return is_load ? generated_lane_load(writer, access) : generated_lane_store(writer, access);
    if (is_generated_move(writer, move, is_load))
        return is_load ? generated_load(writer, move.carrier) : generated_store(writer, move.carrier);
    return arena_printf(writer->pass->arena, "%s%u", is_load ? "vload" : "vstore", move.carrier.lanes);
}

static bool is_carried(struct move move)
{
    return move.carrier.scalar != move.value.scalar;
}

/* A load up to its arguments. It ends with one parenthesis, or two if it is carried. */
static const char *load_opening(const struct writer *writer, struct move move)
{
    struct arena *arena = writer->pass->arena;
    const char *function = move_function(writer, move, true);
    return is_carried(move) ? arena_printf(arena, "as_%s(%s(", shape_name(arena, move.value), function)
                            : arena_printf(arena, "%s(", function);
}

static const char *load_text(const struct writer *writer, struct move move)
{
    return arena_printf(writer->pass->arena, "%s%s)%s", load_opening(writer, move),
                        address_arguments(writer, move, true), is_carried(move) ? ")" : "");
}

/* `return*p` must not become `returnvload4(0, p)`. */
static const char *set_apart(const struct writer *writer, struct span at, const char *text)
{
    char before = at.begin ? at.source->bytes[at.begin - 1] : ' ';
    return g_ascii_isalnum(before) || before == '_' ? arena_printf(writer->pass->arena, " %s", text) : text;
}

static void write_load(const struct writer *writer, struct move move)
{
    const struct rewrite *rewrite = writer->rewrite;
    if (address_from_parts(writer, move, true).pointer) {
        edit_replace(writer->finding, rewrite->target, set_apart(writer, rewrite->target, load_text(writer, move)));
        return;
    }
    const char *opening =
        arena_printf(writer->pass->arena, "%s0, %s&", load_opening(writer, move), unit_cast(writer, move, true));
    edit_wrap(writer->finding, rewrite->lvalue, set_apart(writer, rewrite->lvalue, opening),
              is_carried(move) ? "))" : ")");
}

/* An assignment converts its value to the lvalue's type, and a call does not. as_type is a macro, so the commas of a
 * braced literal need the parentheses too. */
static bool needs_conversion(const struct rewrite *rewrite, struct move move)
{
    if (rewrite->access->use == USE_UPDATE)
        return move.value.lanes == 1 && !rewrite->variations;
    struct span value = rewrite->value;
    bool has_braces = memchr(value.source->bytes + value.begin, '{', value.end - value.begin);
    return rewrite->variations ? has_braces : !rewrite->value_is_vector || (is_carried(move) && has_braces);
}

/* Appends the part of `x op= value` or `x++` that comes before the value. Gives the number of parentheses left open. */
static unsigned append_update(const struct writer *writer, struct move move, GString *text)
{
    const struct rewrite *rewrite = writer->rewrite;
    const char *sign = span_text(rewrite->operator_token);
    g_string_append_printf(text, "%s %.*s ", load_text(writer, move), (int)strlen(sign) - 1, sign);
    if (!rewrite->value.source) {
        if (move.value.lanes == 1)
            g_string_append(text, "1");
        else
            g_string_append_printf(text, "(%s)(1)", shape_name(writer->pass->arena, move.value));
        return 0;
    }
    if (binds_tightly(node_child(rewrite->access->operation, 1), rewrite->value))
        return 0;
    g_string_append_c(text, '(');
    return 1;
}

/* The lvalue and the operator, with the spaces after it. A value on a later line stays there. */
static struct span store_head(const struct rewrite *rewrite)
{
    struct span head = rewrite->selection;
    head.begin = MIN(head.begin, rewrite->operator_token.begin);
    head.end = MAX(head.end, rewrite->operator_token.end);
    uint32_t spaces = (uint32_t)strspn(head.source->bytes + head.end, " \t");
    if (rewrite->value.source && head.end + spaces == rewrite->value.begin)
        head.end += spaces;
    return head;
}

static void write_store(const struct writer *writer, struct move move)
{
    const struct rewrite *rewrite = writer->rewrite;
    struct arena *arena = writer->pass->arena;
    g_autoptr(GString) text = g_string_new("");
    unsigned open = is_carried(move) + needs_conversion(rewrite, move);
    g_string_append_printf(text, "%s(", move_function(writer, move, false));
    if (is_carried(move))
        g_string_append_printf(text, "as_%s(", shape_name(arena, move.carrier));
    if (needs_conversion(rewrite, move))
        g_string_append(text, rewrite->variations ? "(" : arena_printf(arena, "(%s)(", shape_name(arena, move.value)));
    if (rewrite->access->use == USE_UPDATE)
        open += append_update(writer, move, text);

    struct span head = store_head(rewrite);
    const char *closing = arena_printf(arena, "%.*s, %s)", (int)open, ")))", address_arguments(writer, move, false));
    if (!rewrite->value.source) {
        g_string_append(text, closing);
    } else {
        struct edit *end = edit_after(writer->finding, rewrite->value, closing);
        end->side = EDIT_CLOSING;
        end->rank = (int)(rewrite->value.end - head.begin);
    }
    if (rewrite->value.source && head.end != rewrite->value.begin)
        g_strchomp(text->str);
    edit_replace(writer->finding, head, set_apart(writer, head, arena_printf(arena, "%s", text->str)));
}

void write_move(const struct writer *writer)
{
    if (writer->rewrite->access->use == USE_LOAD)
        write_load(writer, move_of(writer));
    else
        write_store(writer, move_of(writer));
}

static bool is_always_const(const struct rewrite *rewrite)
{
    FOR_EACH (const struct access *, access, rewrite->accesses)
        if (!access->type->is_const && access->use != USE_LOAD)
            return false;
    return rewrite->type->is_const;
}

/* A postfix expression does; an operand that begins with a prefix operator or a cast does not. */
static bool takes_subscript(struct span operand)
{
    const struct token *first = token_from(operand.source, operand.begin);
    return first->kind == TOKEN_WORD || token_partner(first) == token_before(operand.source, operand.end);
}

void write_lane(const struct writer *writer)
{
    const struct rewrite *rewrite = writer->rewrite;
    struct arena *arena = writer->pass->arena;
    const char *cast = rewrite->variations
                           ? NULL
                           : arena_printf(arena, "(%s)",
                                          pointer_name(arena, rewrite->type->space, is_always_const(rewrite),
                                                       shape_of(rewrite->type).scalar));
    const char *opening = cast ? arena_printf(arena, "(%s", cast) : arena_printf(arena, "%s(", macro_lanes(writer));
    const char *text = NULL;
    const char *pointer = rewrite->pointer.source ? embedding_copy(rewrite->pointer) : NULL;
    unsigned lane = rewrite->access->lanes[0];
    if (pointer && !(rewrite->pointer_is_scalar && takes_subscript(rewrite->pointer)))
        pointer = arena_printf(arena, "%s%s)", rewrite->pointer_is_scalar ? "(" : opening, pointer);
    if (rewrite->selects_lanes && scaled_index(writer))
        text = lane ? arena_printf(arena, "%s[%s + %u]", pointer, scaled_index(writer), lane)
                    : arena_printf(arena, "%s[%s]", pointer, scaled_index(writer));
    else if (rewrite->selects_lanes && pointer && !rewrite->index.source)
        text = arena_printf(arena, "%s[%u]", pointer, lane);
    if (text) {
        edit_replace(writer->finding, rewrite->selection, set_apart(writer, rewrite->selection, text));
        return;
    }
    edit_wrap(writer->finding, rewrite->lvalue, set_apart(writer, rewrite->lvalue, arena_printf(arena, "%s&", opening)),
              ")");
    if (rewrite->selects_lanes)
        edit_replace(writer->finding,
                     (struct span){rewrite->target.source, rewrite->target.end, rewrite->selection.end},
                     arena_printf(arena, "[%u]", lane));
}

void write_retype(const struct writer *writer)
{
    const struct rewrite *rewrite = writer->rewrite;
    struct arena *arena = writer->pass->arena;
    struct wrapping around = loosening(writer);
    if (rewrite->method == METHOD_RETYPE_LVALUE)
        around =
            (struct wrapping){arena_printf(arena, "(*%s&", around.opening), arena_printf(arena, "%s)", around.closing)};
    edit_wrap(writer->finding, rewrite->target, set_apart(writer, rewrite->target, around.opening), around.closing);
}
