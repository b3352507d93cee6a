/* Follows a text, a file or a number that stems from them forward, to each thing that the host does with it. */
#include "facts/calls/calls.h"
#include "facts/calls/chains.h"
#include "facts/link/link.h"
#include "kernels/trail.h"

#include <string.h>

static bool is_number(enum cargo cargo)
{
    return cargo == CARGO_LENGTH || cargo == CARGO_DIGEST;
}

static bool is_writable_through(const struct type *type)
{
    for (; type->kind == TYPE_POINTER || type->kind == TYPE_REFERENCE || type->kind == TYPE_ARRAY; type = type->element)
        if (!type->element->is_const)
            return true;
    return false;
}

static void copy_to_holder(struct trail trail, const struct node *holder)
{
    if (!holder || !holder->symbol)
        return;
    trail.feeds_driver &= is_writable_through(holder->symbol->type);
    trail_to_holder(trail, holder);
}

void follow_target(struct trail trail, const struct node *node)
{
    node = node_bare(node);
    const struct symbol *symbol = node->symbol;
    if (node->kind == NODE_CALL) {
        if (symbol && symbol->is_system)
            trail_follow(follow_target, trail, call_argument_at(node, 0));
        return;
    }
    if (!symbol || symbol->is_system) {
        trail_follow(follow_target, trail, node_child(node, 0));
        return;
    }
    copy_to_holder(trail, node);
    if (symbol->kind == SYMBOL_PARAMETER && symbol->definition && is_writable_through(symbol->type))
        trail_to_callers(follow_target, trail, symbol->definition->parent, symbol->definition);
}

static void use_in_comparison(struct trail trail, const struct node *comparison, const struct node *other)
{
    if (trail.cargo == CARGO_LENGTH) {
        trail_note(trail, BEARING_LENGTH, other);
    } else if (trail.cargo == CARGO_DIGEST && comparison->op <= OP_NOT_EQUAL) {
        trail_note(trail, BEARING_DIGEST, other);
    } else if (trail.cargo == CARGO_CHARACTER && !(other->has_value && other->value <= 0)) {
        trail_break(trail, comparison);
        trail_note(trail, BEARING_NEEDLE, other);
    }
}

/* A pointer past the start is harmless where more is written there. */
static bool is_written_to(const struct node *pointer)
{
    const struct node *call = node_user(pointer);
    return node_is(call, NODE_CALL) && node_within(pointer, text_call_of(call).target);
}

static void use_in_arithmetic(struct trail trail, const struct node *operation, const struct node *other)
{
    if (trail.cargo == CARGO_CHARACTER) {
        trail_follow(follow_use, trail_with(trail, CARGO_DIGEST), operation);
        return;
    }
    if (trail.cargo >= CARGO_PLACE && operation->type->kind == TYPE_POINTER) {
        trail_break(trail, operation);
        return;
    }
    if (trail.cargo == CARGO_TEXT && operation->type->kind != TYPE_INTEGER) {
        if (!is_written_to(operation) && !ends_range(operation))
            trail_break(trail, operation);
        trail_note(trail, type_holds_characters(operation->type) ? BEARING_POSITION : BEARING_ELEMENT, other);
    }
    trail_follow(follow_use, trail, operation);
}

static void use_in_assignment(struct trail trail, const struct node *assignment, const struct node *value)
{
    const struct node *target = assignment->children[0], *given = assignment->children[1];
    if (node_within(value, given)) {
        bool accumulates = assignment->op != OP_NONE;
        if (accumulates && trail.cargo == CARGO_CHARACTER)
            trail.cargo = CARGO_DIGEST;
        bool is_element = type_is_character(target->type) && !node_variable(target) && trail.cargo == CARGO_CHARACTER;
        if (!(accumulates && target->type->kind == TYPE_POINTER))
            trail_follow(follow_target, is_element ? trail_with(trail, CARGO_TEXT) : trail, target);
        if (!accumulates)
            trail_follow(follow_use, trail, assignment);
    } else if (assignment->op != OP_NONE) {
        if (trail.cargo == CARGO_TEXT || trail.feeds_driver)
            trail_break(trail, assignment);
        if (trail.cargo == CARGO_TEXT)
            trail_note(trail, BEARING_POSITION, given);
    } else if (trail.feeds_driver) {
        trail_follow(follow_origin, trail, given);
    }
}

static void note_search(struct trail trail, const struct node *call)
{
    if (trail.cargo == CARGO_TEXT && !trail.search->custody->search)
        trail.search->custody->search = call;
}

/* Two iterators are compared to end a loop. A string that is compared is only a needle for a part of the text. */
static void use_in_equality(struct trail trail, const struct node *call, const struct node *value)
{
    if (!type_holds_characters(value->type) || strstr(type_referent(value->type)->name, "iterator"))
        return;
    note_search(trail, call);
    if (trail.cargo == CARGO_TEXT && trail.search->custody->break_in)
        note_arguments(trail, call, value);
}

/* A function of the project's that is not parsed, takes the text as mere bytes, and can only give a number back. */
static bool digests_bytes(const struct node *call, const struct node *value)
{
    bool takes_bytes = false;
    for (unsigned i = 0; call->symbol && !call->symbol->is_system && i < call_argument_count(call); i++) {
        const struct type *parameter = call_parameter_type(call, i);
        if (!parameter || is_writable_through(parameter) || type_holds_characters(parameter))
            return false;
        takes_bytes |= node_within(value, call_argument_at(call, i)) && parameter->kind == TYPE_POINTER &&
                       parameter->element->kind == TYPE_VOID;
    }
    return takes_bytes && call->type->kind == TYPE_INTEGER;
}

/* A search whose result is only a truth value says nothing of where the text may be cut. */
static bool tests_for_word(const struct node *call, const struct node *value)
{
    const struct node *user = node_user(call);
    return call->symbol && call->symbol->is_system && strcmp(call->symbol->name, "strstr") == 0 &&
           node_within(value, call_argument_at(call, 0)) && user &&
           (user->kind == NODE_IF || user->op == OP_NOT || user->op == OP_AND || user->op == OP_OR);
}

static void use_in_unknown_call(struct trail trail, const struct node *call, const struct node *value)
{
    if (trail.cargo == CARGO_FILE)
        trail_break(trail_with(trail, CARGO_TEXT), call);
    if (trail.cargo == CARGO_FILE || trail.cargo == CARGO_LENGTH)
        return;
    if (trail.cargo == CARGO_DIGEST) {
        bool compares = call->symbol && name_is_any(call->symbol->name, "strcmp strncmp strcasecmp memcmp compare "
                                                                        "operator== operator!= equal");
        for (unsigned i = 0; compares && i < MIN(2, call_argument_count(call)); i++)
            if (!node_within(value, call_argument_at(call, i)))
                trail_note(trail, BEARING_DIGEST, call_argument_at(call, i));
        return;
    }
    if (calls_any(call, "operator== operator!=")) {
        use_in_equality(trail, call, value);
        return;
    }
    if (trail.cargo == CARGO_TEXT && tests_for_word(call, value)) {
        trail.search->custody->test = trail.search->custody->test ? trail.search->custody->test : call;
        note_search(trail, call);
        note_arguments(trail, call, value);
        return;
    }
    if (trail.cargo == CARGO_TEXT && digests_bytes(call, value)) {
        trail_follow(follow_use, trail_with(trail, CARGO_DIGEST), call);
        return;
    }
    trail_break(trail, call);
    if (trail.cargo != CARGO_NAME)
        note_arguments(trail, call, value);
    /* The standard library finds and cuts; any other may work out a checksum. */
    const bool is_standard =
        call->symbol && call->symbol->is_system &&
        (g_str_has_prefix(call->symbol->qualified, "std::") || g_str_has_prefix(call->symbol->name, "str"));
    const enum cargo kept = trail.cargo == CARGO_CHARACTER ? CARGO_TEXT : trail.cargo;
    const enum cargo results[] = {kept, is_standard || trail.cargo == CARGO_NAME ? kept : CARGO_DIGEST};
    for (size_t result = 0; result < G_N_ELEMENTS(results); result++) {
        trail_follow(follow_use, trail_with(trail, results[result]), call);
        for (unsigned i = 0; i < call_argument_count(call); i++) {
            const struct type *parameter = call_parameter_type(call, i);
            if (parameter && is_writable_through(parameter) && !node_within(value, call_argument_at(call, i)))
                trail_follow(follow_target, trail_with(trail, results[result]), call_argument_at(call, i));
        }
    }
}

static void use_in_read(struct trail trail, const struct node *call, const struct node *value, struct text_call read)
{
    if (node_within(value, read.target) && trail.feeds_driver) {
        trail_follow(follow_origin, (struct trail){trail.search, trail.entry, CARGO_CHARACTER, true}, call);
    } else if (node_within(value, read.file) && !is_number(trail.cargo)) {
        note_read(trail, call, read);
        trail_follow(follow_target, trail_with(trail, CARGO_TEXT), read.target);
    }
}

static void use_in_store(struct trail trail, const struct node *call, const struct node *value)
{
    const struct node *target = text_call_of(call).target;
    if (node_within(value, target)) {
        for (unsigned i = 0; trail.feeds_driver && i < call_argument_count(call); i++)
            trail_follow(follow_origin, trail, call_argument_at(call, i) == target ? NULL : call_argument_at(call, i));
        trail_follow(follow_use, trail, call);
    } else if (trail.cargo != CARGO_LENGTH) {
        trail_follow(follow_target, trail_with(trail, trail.cargo == CARGO_CHARACTER ? CARGO_TEXT : trail.cargo),
                     target);
    }
}

/* A place may start a search or a replacement. Anywhere else it may end a part. */
static bool takes_place(const struct node *call, const struct node *place)
{
    const enum text_effect effect = text_call_of(call).effect;
    return effect == TEXT_IGNORED || (effect == TEXT_SEARCHED && node_within(place, call_argument_at(call, 2))) ||
           (effect == TEXT_REPLACED && node_within(place, call_argument_at(call, 1)));
}

/* A length that is left out, or an iterator, may take all the rest. Only a find gives a place that moves with the
 * text, but the start stays where it is. */
static bool replaces_word(const struct node *call)
{
    const struct node *place = call_argument_at(call, 1), *length = call_argument_at(call, 2);
    return length && length->kind != NODE_DEFAULT && place->type->kind == TYPE_INTEGER &&
           (!place->has_value || (place->value == 0 && calls_any(call, "insert")));
}

static void use_in_seek(struct trail trail, const struct node *call)
{
    const struct node *distance = node_bare(call_argument_at(call, 1));
    while (node_is(distance, NODE_CALL) && distance->symbol && distance->symbol->is_constructor)
        distance = node_bare(call_argument_at(distance, 0));
    const bool skips = calls_any(call, "ignore");
    if (skips)
        list_add_once(trail.search->custody->line_ends, call);
    if (distance && (skips || !distance->has_value || distance->value != 0)) {
        trail_break(trail_with(trail, CARGO_TEXT), call);
        trail_note(trail, BEARING_POSITION, distance);
    }
}

static void use_in_project_call(struct trail trail, const struct node *call, const struct node *callee,
                                const struct node *value)
{
    const struct node *parameter = call_parameter_for(call, callee, value);
    trail = trail_into(trail, call);
    copy_to_holder(trail, parameter);
    /* What `...` is given goes to the va_list. */
    FOR_EACH_NODE (node, !parameter && callee->symbol->is_variadic ? callee : NULL)
        if (node->kind == NODE_CALL && node->symbol && strstr(node->symbol->name, "va_start"))
            trail_follow(follow_target, trail, call_argument_at(node, 0));
}

/* A blank line may end a section. Its size is 0, or that of a line's end. */
static bool tells_blank_line(const struct node *call)
{
    const struct node *user = node_user(call);
    bool is_tested = user && (user->op == OP_NOT || user->op == OP_AND || user->kind == NODE_IF);
    for (unsigned i = 0; user && user->op >= OP_EQUAL && user->op <= OP_GREATER_EQUAL && i < user->count; i++)
        is_tested |= user->children[i]->has_value && user->children[i]->value <= (int64_t)strlen("\r\n");
    return (calls_any(call, "empty") || (is_tested && calls_any(call, "size length strlen"))) && node_is_in_loop(call);
}

static void use_in_call(struct trail trail, const struct node *call, const struct node *value)
{
    const GPtrArray *callees =
        call->symbol && !call->symbol->is_system ? link_callees(trail.search->project, call) : NULL;
    FOR_EACH (const struct node *, callee, callees)
        use_in_project_call(trail, call, callee, value);
    if ((callees && callees->len > 0) || call_known(call))
        return;
    if (trail.cargo == CARGO_PLACE) {
        if (!takes_place(call, value))
            trail_break(trail, call);
        return;
    }
    const struct text_call known = text_call_of(call);
    const bool is_content = trail.cargo == CARGO_TEXT || trail.cargo == CARGO_FILE;
    if (is_content && known.effect != TEXT_UNKNOWN && known.effect != TEXT_IGNORED)
        note_arguments(trail, call, value);
    switch (known.effect) {
    case TEXT_UNKNOWN:
        use_in_unknown_call(trail, call, value);
        break;
    case TEXT_MEASURED:
        if (tells_blank_line(call))
            note_search(trail, call);
        trail_follow(follow_use, trail_with(trail, CARGO_LENGTH), is_content ? call : NULL);
        break;
    case TEXT_PASSED:
        if (trail.cargo == CARGO_FILE && !type_is_file(call->type))
            trail.cargo = CARGO_TEXT;
        if (trail.cargo != CARGO_LENGTH)
            trail_follow(follow_use, trail, call);
        break;
    case TEXT_HASHED:
        trail_follow(follow_use, trail_with(trail, CARGO_DIGEST), trail.cargo == CARGO_TEXT ? call : NULL);
        break;
    case TEXT_SEARCHED:
        note_search(trail, call);
        trail_follow(follow_use, trail_with(trail, CARGO_PLACE), trail.cargo == CARGO_TEXT ? call : NULL);
        break;
    case TEXT_REPLACED:
        if (!replaces_word(call))
            trail_break(trail, call);
        use_in_store(trail, call, value);
        break;
    case TEXT_STORED:
        use_in_store(trail, call, value);
        break;
    case TEXT_OPENED:
        if (trail.cargo == CARGO_NAME && (call_has_receiver(call) || call_argument_count(call) > 2))
            trail_follow(follow_target, trail_with(trail, CARGO_FILE), call_argument_at(call, 0));
        trail_follow(follow_use, trail_with(trail, CARGO_FILE), trail.cargo == CARGO_NAME ? call : NULL);
        break;
    case TEXT_READ:
    case TEXT_READ_LINE:
        use_in_read(trail, call, value, known);
        break;
    case TEXT_SOUGHT:
        if (is_content)
            use_in_seek(trail, call);
        break;
    case TEXT_IGNORED:
        if (tells_blank_line(call))
            note_search(trail, call);
        break;
    }
}

static void use_in_switch(struct trail trail, const struct node *choice)
{
    FOR_EACH_NODE (node, choice)
        if (node->kind == NODE_CASE && node->children[0]->kind != NODE_EMPTY)
            use_in_comparison(trail, choice, node->children[0]);
}

static void use_in_operation(struct trail trail, const struct node *operation, const struct node *value)
{
    const struct node *other =
        operation->count > 1 ? operation->children[node_within(value, operation->children[0])] : NULL;
    if (other && operation->op >= OP_EQUAL && operation->op <= OP_GREATER_EQUAL)
        use_in_comparison(trail, operation, other);
    else if (operation->op == OP_DEREFERENCE || (operation->op == OP_COMMA && other == operation->children[0]))
        trail_follow(follow_use, trail, operation);
    else if (operation->op == OP_ADDRESS)
        trail_follow(follow_use,
                     trail.cargo == CARGO_CHARACTER
                         ? (struct trail){trail.search, trail.entry, CARGO_TEXT, trail.feeds_driver}
                         : trail,
                     operation);
    else if (operation->op != OP_NOT && operation->op != OP_AND && operation->op != OP_OR && operation->op != OP_COMMA)
        use_in_arithmetic(trail, operation, other);
}

/* A program may be looked up by its text, and does not hold it for the host. */
static bool may_carry(const struct type *type)
{
    return type->kind != TYPE_VOID && !name_is_any(type->name, "bool _Bool cl::Program cl::Kernel") &&
           !type_is_handle(type, "_cl_program") && !type_is_handle(type, "_cl_kernel");
}

void follow_use(struct trail trail, const struct node *value)
{
    const struct node *user = node_user(value);
    const struct type *type = value->type ? type_referent(value->type) : NULL;
    if (!user || !type || !may_carry(type))
        return;
    if (trail.cargo == CARGO_TEXT && type->kind == TYPE_INTEGER && value->kind != NODE_LIST)
        trail.cargo = type_is_character(type) ? CARGO_CHARACTER : CARGO_LENGTH;
    if (trail.cargo == CARGO_TEXT && type_is_file(type))
        trail = trail_with(trail, CARGO_FILE);
    switch (user->kind) {
    case NODE_VARIABLE:
    case NODE_ENTRY:
        if (user->kind == NODE_ENTRY && (!user->symbol || user->symbol->is_system))
            trail_follow(follow_use, trail, user->parent);
        else
            copy_to_holder(trail, user);
        break;
    case NODE_FOR_RANGE:
        copy_to_holder(trail, user->children[0]);
        break;
    case NODE_RETURN:
        trail_to_callers(follow_use, trail, node_function(user), NULL);
        break;
    case NODE_ASSIGN:
        use_in_assignment(trail, user, value);
        break;
    case NODE_CALL:
        use_in_call(trail, user, value);
        break;
    case NODE_UNARY:
    case NODE_BINARY:
        use_in_operation(trail, user, value);
        break;
    case NODE_SWITCH:
        use_in_switch(trail, user);
        break;
    case NODE_INDEX:
        /* A character that is an index is classified, as by isspace. */
        if (trail.cargo == CARGO_PLACE || trail.cargo == CARGO_CHARACTER)
            trail_break(trail, user);
        if (trail.cargo == CARGO_TEXT)
            trail_note(trail, type_is_character(user->type) ? BEARING_POSITION : BEARING_ELEMENT, user->children[1]);
        if (node_within(value, user->children[0]) || trail.cargo == CARGO_DIGEST)
            trail_follow(follow_use, trail, user);
        break;
    case NODE_VA_ARG:
        trail_follow(follow_use, trail, user);
        break;
    case NODE_MEMBER:
        trail_follow(follow_use, trail, user->symbol && user->symbol->is_system ? user : NULL);
        break;
    case NODE_CHOICE:
    case NODE_LIST:
    case NODE_NEW:
        if (trail.cargo != CARGO_LENGTH || user->kind == NODE_CHOICE)
            trail_follow(follow_use, trail,
                         user->kind == NODE_CHOICE && node_within(value, user->children[0]) ? NULL : user);
        break;
    case NODE_UNSEEN:
        /* A constant counts as only read whatever is done with it; a plain pointer only if it is printed or tested. */
        if (!user->is_parsed_elsewhere && !value->is_parsed_elsewhere &&
            !(value->is_only_read && type->kind == TYPE_POINTER && !type->is_const && type_holds_characters(type)))
            trail_break(trail, user);
        break;
    case NODE_UNKNOWN:
        trail_break(trail, user);
        break;
    default:
        break;
    }
}
