/* Follows a text back from the driver. Whatever holds it on the way has its uses followed too. */
#include "facts/link/link.h"
#include "kernels/trail.h"

void note_read(struct trail trail, const struct node *call, struct text_call read)
{
    const enum cargo result = call->type->kind == TYPE_POINTER ? CARGO_TEXT
                              : read.target                    ? CARGO_LENGTH
                                                               : CARGO_CHARACTER;
    trail_follow(follow_use, trail_with(trail, result), call);
    if (read.effect != TEXT_READ_LINE)
        return;
    const struct node *last = call_argument_at(call, call_argument_count(call) - 1);
    const bool has_delimiter = last != read.target && last->kind != NODE_DEFAULT && type_is_character(last->type);
    if (!has_delimiter || (last->has_value && last->value == '\n'))
        list_add_once(trail.search->custody->line_ends, call);
    else if (!last->has_value || last->value > 0)
        trail_break(trail_with(trail, CARGO_TEXT), call);
}

static void note_pipes(struct trail trail, const struct node *function)
{
    FOR_EACH_NODE (node, function)
        if (calls_any(node, "popen"))
            list_add_once(trail.search->custody->line_ends, node);
}

/* A file that is opened beside its read, or by a caller, may be the output of another program. */
static void follow_openers(struct trail_search *search, const struct node *reader)
{
    const struct trail trail = {.search = search, .cargo = CARGO_FILE};
    trail_follow(note_pipes, trail, reader);
    FOR_EACH (const struct node *, call, reader ? link_callers(search->project, reader) : NULL)
        trail_follow(note_pipes, trail, node_function(call));
}

static void follow_read(struct trail trail, const struct node *call, struct text_call read)
{
    note_read(trail, call, read);
    note_arguments(trail, call, NULL);
    follow_openers(trail.search, node_function(call));
    /* A stream may be one over another text. */
    if (read.file && type_referent(read.file->type)->kind == TYPE_RECORD)
        trail_follow(follow_origin, trail, read.file);
    else
        trail_follow(follow_target, trail_with(trail, CARGO_FILE), read.file);
}

static void follow_results(struct trail trail, const struct node *call)
{
    const GPtrArray *callees = link_callees(trail.search->project, call);
    if (!callees || callees->len == 0)
        trail_break(trail, call);
    FOR_EACH (const struct node *, callee, callees)
        FOR_EACH_NODE (node, callee)
            if (node->kind == NODE_RETURN)
                trail_follow(follow_origin, trail_into(trail, call), node->children[0]);
}

static void follow_call(struct trail trail, const struct node *call)
{
    const struct text_call known = text_call_of(call);
    if (!call->symbol || !call->symbol->is_system) {
        follow_results(trail, call);
        return;
    }
    if (known.effect == TEXT_READ || known.effect == TEXT_READ_LINE) {
        follow_read(trail, call, known);
        trail_follow(follow_origin, trail, call->type->kind == TYPE_POINTER ? known.target : NULL);
        return;
    }
    if (known.effect == TEXT_IGNORED || known.effect == TEXT_MEASURED)
        return;
    if (known.effect == TEXT_UNKNOWN || type_is_character(call->type))
        trail_break(trail, call);
    note_arguments(trail, call, NULL);
    /* A search's pattern is no part of the text. */
    unsigned count = known.effect == TEXT_UNKNOWN ? MIN(1, call_argument_count(call)) : call_argument_count(call);
    for (unsigned i = 0; i < count; i++)
        trail_follow(follow_origin, trail, call_argument_at(call, i));
}

static void follow_declaration(struct trail trail, const struct node *variable)
{
    trail_follow(follow_origin, trail, node_child(variable, 0));
    if (node_is(variable->parent, NODE_FUNCTION))
        trail_to_callers(follow_origin, trail, variable->parent, variable);
    if (node_is(variable->parent, NODE_FOR_RANGE))
        trail_follow(follow_origin, trail, variable->parent->children[1]);
}

/* Of `text[i]`, for an array or a string. */
static const struct node *container_of(const struct node *element)
{
    return node_child(element, element->kind == NODE_CALL);
}

/* As `&text[0]`. */
static bool is_start(const struct node *address)
{
    const struct node *element = node_bare(node_address_of(address));
    return (node_is(element, NODE_INDEX) || (node_is(element, NODE_CALL) && call_argument_count(element) == 2 &&
                                             text_call_of(element).effect == TEXT_PASSED)) &&
           node_is_null(element->children[element->count - 1]);
}

static void follow_children(struct trail trail, const struct node *node, unsigned first)
{
    for (unsigned i = first; i < node->count; i++)
        trail_follow(follow_origin, trail, node->children[i]);
}

void follow_origin(struct trail trail, const struct node *node)
{
    node = node_bare(node);
    if (node->kind == NODE_STRING || node->kind == NODE_EMPTY || node->kind == NODE_DEFAULT || node->has_value)
        return;
    const struct type *type = type_referent(node->type);
    if (type_is_file(type)) {
        trail_follow(follow_target, trail_with(trail, CARGO_FILE), node);
        return;
    }
    /* A number may be printed into the text, but a character may have been picked out of it. */
    const bool is_character = type_is_character(type) || (trail.cargo == CARGO_CHARACTER && type->kind == TYPE_INTEGER);
    if ((type->kind == TYPE_FLOAT || type->kind == TYPE_INTEGER) && !is_character)
        return;
    trail.cargo = is_character ? CARGO_CHARACTER : CARGO_TEXT;
    switch (node->kind) {
    case NODE_VARIABLE:
        follow_declaration(trail, node);
        break;
    case NODE_NAME:
    case NODE_MEMBER:
        /* What the callers give to `...` is not followed back. */
        if (type->alias && g_str_has_suffix(type->alias, "va_list"))
            trail_break(trail, node);
        if (node->symbol && !node->symbol->is_system && node->symbol->kind != SYMBOL_FUNCTION)
            trail_to_holder(trail, node);
        else
            follow_children(trail, node, 0);
        break;
    case NODE_CALL:
        follow_call(trail, node);
        break;
    case NODE_INDEX:
    case NODE_UNARY:
    case NODE_BINARY:
        if (is_character || (node->kind == NODE_BINARY && node->op != OP_COMMA && !ends_range(node)))
            trail_break(trail, node);
        trail.cargo = CARGO_TEXT;
        if (is_start(node))
            trail_follow(follow_origin, trail, container_of(node_bare(node_address_of(node))));
        else
            follow_children(trail, node, 0);
        break;
    case NODE_LIST:
        if (!type_holds_characters(type) || type->kind == TYPE_RECORD)
            follow_children(trail, node, 0);
        break;
    case NODE_ASSIGN:
    case NODE_CHOICE:
    case NODE_ENTRY:
    case NODE_NEW:
        follow_children(trail, node, node->kind == NODE_CHOICE);
        break;
    default:
        trail_break(trail, node);
    }
}
