#include "model/node.h"

#include <string.h>

struct node *node_child(const struct node *node, unsigned index)
{
    return node && index < node->count ? node->children[index] : NULL;
}

unsigned node_position(const struct node *node)
{
    const struct node *parent = node->parent;
    if (!parent || node_child(parent, node->position) == node)
        return node->position;
    /* The first question numbers all the siblings, so a walk stays linear in a long list. */
    for (unsigned i = 0; i < parent->count; i++)
        parent->children[i]->position = i;
    return node->position;
}

struct node *node_after(const struct node *node, const struct node *root)
{
    for (; node && node != root; node = node->parent) {
        struct node *sibling = node_child(node->parent, node_position(node) + 1);
        if (sibling)
            return sibling;
    }
    return NULL;
}

struct node *node_next(const struct node *node, const struct node *root)
{
    return node->count ? node->children[0] : node_after(node, root);
}

struct node *node_unparen(const struct node *node)
{
    while (node_is(node, NODE_PAREN) && node->count)
        node = node->children[0];
    return (struct node *)node;
}

static bool is_transparent(const struct node *node)
{
    return (node_is(node, NODE_PAREN) || node_is(node, NODE_CAST)) && node->count;
}

struct node *node_bare(const struct node *node)
{
    while (is_transparent(node))
        node = node->children[0];
    return (struct node *)node;
}

struct node *node_user(const struct node *node)
{
    struct node *user = node ? node->parent : NULL;
    while (is_transparent(user))
        user = user->parent;
    return user;
}

struct node *node_function(const struct node *node)
{
    while (node && node->kind != NODE_FUNCTION)
        node = node->parent;
    return (struct node *)node;
}

bool node_is_statement(const struct node *node)
{
    if (!node || !node->parent)
        return false;
    unsigned position = node_position(node);
    switch (node->parent->kind) {
    case NODE_BLOCK:
    case NODE_LABEL:
    case NODE_TRY:
        return true;
    case NODE_IF:
        return position >= 2;
    case NODE_DO:
        return position == 0;
    case NODE_FUNCTION:
    case NODE_WHILE:
    case NODE_FOR:
    case NODE_FOR_RANGE:
    case NODE_SWITCH:
    case NODE_CASE:
        return position + 1 == node->parent->count;
    default:
        return false;
    }
}

struct node *node_statement(const struct node *node)
{
    while (node && !node_is_statement(node))
        node = node->parent;
    return (struct node *)node;
}

struct symbol *node_variable(const struct node *node)
{
    node = node_bare(node);
    struct symbol *symbol = node_is(node, NODE_NAME) ? node->symbol : NULL;
    if (!symbol)
        return NULL;
    return symbol->kind == SYMBOL_LOCAL || symbol->kind == SYMBOL_PARAMETER || symbol->kind == SYMBOL_GLOBAL ? symbol
                                                                                                             : NULL;
}

struct node *node_address_of(const struct node *node)
{
    node = node_bare(node);
    return node_is(node, NODE_UNARY) && node->op == OP_ADDRESS ? node_unparen(node_child(node, 0)) : NULL;
}

bool node_is_null(const struct node *node)
{
    node = node_bare(node);
    return node && node->has_value && node->value == 0;
}

bool node_within(const struct node *node, const struct node *ancestor)
{
    while (node && node != ancestor)
        node = node->parent;
    return node != NULL;
}

bool node_is_evaluated(const struct node *node)
{
    for (; node; node = node->parent)
        if (node_is(node->parent, NODE_SIZEOF))
            return false;
    return true;
}

bool node_is_step(const struct node *node)
{
    return node_is(node, NODE_UNARY) && node->op >= OP_PRE_INCREMENT && node->op <= OP_POST_DECREMENT;
}

static bool is_effect(const struct node *node)
{
    switch (node->kind) {
    case NODE_CALL:
        return !node->has_value;
    case NODE_ASSIGN:
    case NODE_UNKNOWN:
    case NODE_UNSEEN:
    case NODE_NEW:
    case NODE_DELETE:
    case NODE_THROW:
    case NODE_VA_ARG:
    case NODE_STATEMENTS:
        return true;
    default:
        return node_is_step(node) || (node->type && node->type->is_volatile);
    }
}

bool node_has_effects(const struct node *node)
{
    for (const struct node *part = node; part;
         part = part->kind == NODE_SIZEOF ? node_after(part, node) : node_next(part, node))
        if (is_effect(part))
            return true;
    return false;
}

struct type *call_parameter_type(const struct node *call, unsigned argument)
{
    const struct node *callee = node_child(call, 0);
    const struct type *type = call->symbol ? call->symbol->type : callee ? type_referent(callee->type) : NULL;
    if (type && type->kind == TYPE_POINTER)
        type = type->element;
    unsigned index = argument - call_has_receiver(call);
    return type && type->kind == TYPE_FUNCTION && type->arguments && index < type->arguments->len
               ? type->arguments->pdata[index]
               : NULL;
}

bool call_has_receiver(const struct node *call)
{
    return call->symbol && call->symbol->is_method && !call->symbol->is_constructor;
}

static bool lends_for_writing(const struct type *type, enum type_kind kind)
{
    return type && type->kind == kind && !(type->element && type->element->is_const);
}

/* An address is harmless when it goes straight to a parameter that points at const. */
static bool address_may_be_written(const struct node *address)
{
    const struct node *argument = address;
    while (is_transparent(argument->parent))
        argument = argument->parent;
    if (!node_is(argument->parent, NODE_CALL))
        return true;
    const struct type *parameter = call_parameter_type(argument->parent, node_position(argument) - 1);
    return !parameter || parameter->kind != TYPE_POINTER || lends_for_writing(parameter, TYPE_POINTER);
}

static bool call_may_write(const struct node *call, const struct node *argument)
{
    unsigned position = node_position(argument);
    if (position == 0)
        return false;
    if (position == 1 && call_has_receiver(call))
        return argument->type->kind != TYPE_POINTER && !argument->type->is_const;
    return lends_for_writing(call_parameter_type(call, position - 1), TYPE_REFERENCE);
}

/* Whether the user names a part of the operand, or the operand itself. */
static bool selects_from(const struct node *user, const struct node *operand)
{
    enum type_kind kind = operand->type ? type_referent(operand->type)->kind : TYPE_OTHER;
    switch (user->kind) {
    case NODE_PAREN:
        return true;
    case NODE_CAST:
        return kind == TYPE_RECORD || (user->type && user->type->kind == TYPE_REFERENCE);
    case NODE_MEMBER:
    case NODE_SWIZZLE:
    case NODE_INDEX:
        return node_position(operand) == 0 && kind != TYPE_POINTER;
    case NODE_CHOICE:
        return node_position(operand) > 0;
    default:
        return false;
    }
}

struct node *node_selection(const struct node *node)
{
    while (node && node->parent && selects_from(node->parent, node))
        node = node->parent;
    return (struct node *)node;
}

bool node_may_be_written(const struct node *lvalue)
{
    lvalue = node_selection(lvalue);
    const struct node *user = lvalue ? lvalue->parent : NULL;
    if (!user || user->kind == NODE_SIZEOF)
        return false;
    if (user->kind == NODE_UNSEEN)
        return !lvalue->is_only_read;
    if (lvalue->type && lvalue->type->kind == TYPE_ARRAY)
        return address_may_be_written(lvalue);
    switch (user->kind) {
    case NODE_ASSIGN:
        return node_position(lvalue) == 0;
    case NODE_UNARY:
        return user->op == OP_ADDRESS ? address_may_be_written(user) : node_is_step(user);
    case NODE_CALL:
        return call_may_write(user, lvalue);
    case NODE_VARIABLE:
    case NODE_ENTRY:
        return user->symbol && lends_for_writing(user->symbol->type, TYPE_REFERENCE);
    case NODE_RETURN:
        return node_function(user) && lends_for_writing(node_function(user)->symbol->type->element, TYPE_REFERENCE);
    case NODE_FOR_RANGE:
        return node_position(lvalue) == 1 && lends_for_writing(node_child(user, 0)->type, TYPE_REFERENCE);
    default:
        return user->kind == NODE_UNKNOWN;
    }
}

static bool same_leaf(const struct node *a, const struct node *b)
{
    if (a->kind == NODE_NUMBER && !a->has_value)
        return a->spelling.source && span_is(b->spelling, span_text(a->spelling));
    return a->text_size == b->text_size && (!a->text_size || memcmp(a->text, b->text, a->text_size) == 0);
}

bool nodes_alike(const struct node *a, const struct node *b)
{
    a = node_unparen(a);
    b = node_unparen(b);
    if (!a || !b || (a->has_value && b->has_value))
        return a && b && a->value == b->value;
    if (a->kind != b->kind || a->op != b->op || a->symbol != b->symbol || a->count != b->count || !same_leaf(a, b))
        return false;
    if (a->kind == NODE_UNKNOWN ||
        (a->kind == NODE_CAST && (a->type->name != b->type->name || a->type->size != b->type->size)))
        return false;
    for (unsigned i = 0; i < a->count; i++)
        if (!nodes_alike(a->children[i], b->children[i]))
            return false;
    return true;
}

struct span node_place(const struct node *node)
{
    if (!node)
        return (struct span){0};
    if (node->name.source && span_contains(node->expansion, node->name))
        return node->name;
    return node->place == PLACE_ARGUMENT ? node->spelling : node->expansion;
}

unsigned call_argument_count(const struct node *call)
{
    return node_is(call, NODE_CALL) && call->count ? call->count - 1 : 0;
}

struct node *call_argument_at(const struct node *call, unsigned index)
{
    return index < call_argument_count(call) ? call->children[index + 1] : NULL;
}

unsigned function_parameter_count(const struct node *function)
{
    return function && function->count ? function->count - 1 : 0;
}

struct node *function_body(const struct node *function)
{
    struct node *body = node_child(function, function_parameter_count(function));
    return node_is(body, NODE_EMPTY) ? NULL : body;
}

struct type *type_referent(const struct type *type)
{
    return type && type->kind == TYPE_REFERENCE && type->element ? type->element : (struct type *)type;
}

bool type_is_handle(const struct type *type, const char *record)
{
    type = type_referent(type);
    return type && type->kind == TYPE_POINTER && type->element && g_strcmp0(type->element->name, record) == 0;
}

bool type_is_class(const struct type *type, const char *name)
{
    type = type_referent(type);
    if (!type || type->kind != TYPE_RECORD)
        return false;
    FOR_EACH (const struct type *, base, type->bases)
        if (type_is_class(base, name))
            return true;
    return g_strcmp0(type->name, name) == 0;
}

bool type_is_closure(const struct type *type)
{
    return type && type->kind == TYPE_RECORD && !type->is_system && strchr(type->name, '(');
}

bool type_is_memory(const struct type *type)
{
    static const char *const CLASSES[] = {"cl::Memory",  "cl::Buffer",  "cl::BufferGL",      "cl::Image", "cl::Image1D",
                                          "cl::Image2D", "cl::Image3D", "cl::Image1DBuffer", "clm::View"};
    for (size_t i = 0; i < G_N_ELEMENTS(CLASSES); i++)
        if (type_is_class(type, CLASSES[i]))
            return true;
    return type_is_handle(type, "_cl_mem");
}

static int compare_starts(struct span a, struct span b)
{
    if (a.source != b.source)
        return (uintptr_t)a.source < (uintptr_t)b.source ? -1 : 1;
    return (a.begin > b.begin) - (a.begin < b.begin);
}

static int compare_skipped(const void *a, const void *b)
{
    return compare_starts(**(const struct span *const *)a, **(const struct span *const *)b);
}

/* Sorted, and each ends after the one before. A file that is included twice may have one inside another. */
static GPtrArray *outer_skipped(const struct unit *unit)
{
    GPtrArray *outer = arena_list(unit->source->arena);
    g_autoptr(GPtrArray) all = g_ptr_array_new();
    g_ptr_array_extend(all, unit->skipped, NULL, NULL);
    g_ptr_array_sort(all, compare_skipped);
    FOR_EACH (struct span *, skipped, all)
        if (outer->len == 0 || !span_contains(*(struct span *)outer->pdata[outer->len - 1], *skipped))
            g_ptr_array_add(outer, skipped);
    return outer;
}

bool unit_skips(const struct unit *unit, struct span span)
{
    if (!unit->skipped || unit->skipped->len == 0)
        return false;
    if (!unit->outer_skipped)
        ((struct unit *)unit)->outer_skipped = outer_skipped(unit);
    unsigned low = 0, high = unit->outer_skipped->len;
    while (low < high) {
        unsigned middle = (low + high) / 2;
        if (compare_starts(*(struct span *)unit->outer_skipped->pdata[middle], span) <= 0)
            low = middle + 1;
        else
            high = middle;
    }
    return low > 0 && span_contains(*(struct span *)unit->outer_skipped->pdata[low - 1], span);
}

const struct node *unit_late_declaration(const struct unit *unit)
{
    FOR_EACH (const struct node *, root, unit->roots) {
        FOR_EACH_NODE (node, root) {
            const struct node *before =
                node->kind == NODE_DECLARATION ? node_child(node->parent, node_position(node) - 1) : NULL;
            if (node->kind == NODE_DECLARATION &&
                (node->parent->kind != NODE_BLOCK || (before && before->kind != NODE_DECLARATION &&
                                                      before->kind != NODE_UNSEEN && before->kind != NODE_EMPTY)))
                return node;
        }
    }
    return NULL;
}

bool unit_declares_first(const struct unit *unit)
{
    if (unit->declares_first == VERDICT_UNKNOWN)
        ((struct unit *)unit)->declares_first =
            answer_of(unit->language == LANGUAGE_C && !unit_late_declaration(unit)).verdict;
    return unit->declares_first == VERDICT_YES;
}

unsigned unit_error_count(const struct unit *unit)
{
    unsigned count = 0;
    FOR_EACH (const struct diagnostic *, diagnostic, unit->diagnostics)
        count += diagnostic->is_error;
    return count;
}

const struct diagnostic *unit_main_error(const struct unit *unit, const struct source *preferred)
{
    const struct diagnostic *first = NULL;
    FOR_EACH (const struct diagnostic *, diagnostic, unit->diagnostics) {
        if (!diagnostic->is_error)
            continue;
        if (g_str_has_suffix(diagnostic->message, "file not found"))
            return diagnostic;
        if (!first || (preferred && first->at.source != preferred && diagnostic->at.source == preferred))
            first = diagnostic;
    }
    return first;
}

struct unit *unit_base(const struct unit *unit)
{
    return unit->base ? unit->base : (struct unit *)unit;
}

bool function_is_main(const struct node *function)
{
    static const char *const NAMES[] = {"main", "wmain", "_tmain", "WinMain", "wWinMain", "_tWinMain", NULL};
    return node_is(function, NODE_FUNCTION) && g_strv_contains(NAMES, function->symbol->qualified);
}
