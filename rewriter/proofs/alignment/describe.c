#include "proofs/alignment/describe.h"

#include <stdlib.h>
#include <string.h>

const struct type *type_scalar(const struct type *type)
{
    return type->kind == TYPE_VECTOR ? type->element : type;
}

uint32_t lane_size(const struct type *type)
{
    return (uint32_t)MAX(type_scalar(type)->size, 1);
}

bool is_stand_in(const struct type *type)
{
    return type->kind == TYPE_OTHER && type->alias && !type->size;
}

bool is_loose(const struct type *type)
{
    return g_strcmp0(type->alias, LOOSE_TYPE) == 0 ||
           (type->alias && g_str_has_prefix(type->alias, GENERATED_PREFIX "unaligned_"));
}

unsigned type_lanes(const struct type *type)
{
    return type->kind == TYPE_VECTOR ? (unsigned)type->count : 1;
}

bool lanes_are_adjacent(const struct access *access)
{
    for (unsigned i = 1; i < access->lane_count; i++)
        if (access->lanes[i] != access->lanes[0] + i)
            return false;
    return true;
}

bool is_generated(const struct symbol *function)
{
    static const char *const STEMS[] = {"vload", "vstore", "async_", "result_"};
    if (!function || !g_str_has_prefix(function->name, GENERATED_PREFIX))
        return false;
    for (size_t i = 0; i < G_N_ELEMENTS(STEMS); i++)
        if (g_str_has_prefix(function->name + strlen(GENERATED_PREFIX), STEMS[i]))
            return true;
    return false;
}

struct node *lvalue_pointer(const struct node *node)
{
    struct node *operand = node_child(node, 0);
    if (!operand || !operand->type || !operand->type->element)
        return NULL;
    bool is_pointer = operand->type->kind == TYPE_POINTER;
    if (node->kind == NODE_MEMBER || node->kind == NODE_SWIZZLE)
        return is_pointer ? operand : NULL;
    if (node->kind == NODE_INDEX || (node->kind == NODE_UNARY && node->op == OP_DEREFERENCE))
        return is_pointer || operand->type->kind == TYPE_ARRAY ? operand : NULL;
    return NULL;
}

static struct node *with_parentheses(struct node *node)
{
    while (node_is(node->parent, NODE_PAREN))
        node = node->parent;
    return node;
}

/* The position that a swizzle's n-th lane has in its operand; -1 past the last. */
static int swizzled_lane(const char *swizzle, unsigned operand_lanes, unsigned n)
{
    unsigned half = (operand_lanes + 1) / 2;
    if (strcmp(swizzle, "lo") == 0 || strcmp(swizzle, "hi") == 0)
        return n < half ? (int)(n + (swizzle[0] == 'h' ? half : 0)) : -1;
    if (strcmp(swizzle, "even") == 0 || strcmp(swizzle, "odd") == 0)
        return n < half ? (int)(2 * n + (swizzle[0] == 'o')) : -1;
    bool is_numeric = g_ascii_tolower(swizzle[0]) == 's';
    if (n >= strlen(swizzle + is_numeric))
        return -1;
    if (is_numeric)
        return g_ascii_xdigit_value(swizzle[n + 1]);
    const char *letters = "xyzwrgba", *letter = strchr(letters, swizzle[n]);
    return letter ? (int)(letter - letters) % 4 : -1;
}

static void select_lanes(struct access *access, const struct node *swizzle)
{
    uint8_t chosen[MOST_LANES] = {0};
    unsigned count = 0;
    for (int lane; swizzle->text && count < MOST_LANES; count++) {
        if ((lane = swizzled_lane(swizzle->text, access->lane_count, count)) < 0)
            break;
        chosen[count] = access->lanes[lane];
    }
    memcpy(access->lanes, chosen, sizeof chosen);
    access->lane_count = count;
    access->swizzles++;
}

static void find_selection(struct access *access)
{
    for (unsigned lane = 0; lane < MOST_LANES; lane++)
        access->lanes[lane] = (uint8_t)lane;
    access->lane_count = MIN(type_lanes(access->type), MOST_LANES);
    access->selection = access->node;
    if (access->node->kind == NODE_SWIZZLE)
        select_lanes(access, access->node);
    while (access->selection->type->kind == TYPE_VECTOR) {
        struct node *operand = with_parentheses(access->selection), *user = operand->parent;
        if (node_position(operand) != 0 || !(node_is(user, NODE_SWIZZLE) || node_is(user, NODE_INDEX)))
            break;
        if (user->kind == NODE_SWIZZLE)
            select_lanes(access, user);
        access->is_subscripted = user->kind == NODE_INDEX;
        access->selection = user;
    }
}

static bool is_discarded(struct node *expression)
{
    expression = with_parentheses(expression);
    const struct node *user = expression->parent;
    if (user->kind == NODE_BINARY && user->op == OP_COMMA)
        return node_position(expression) == 0 || is_discarded(expression->parent);
    if (user->kind == NODE_FOR)
        return node_position(expression) != 1;
    bool is_result = node_is(user->parent, NODE_STATEMENTS) && node_position(expression) + 1 == user->count;
    return node_is_statement(expression) && !is_result;
}

/* The function that is given an lvalue as it is, unless that is built in. */
static const struct symbol *receiver_of(struct node *lvalue)
{
    const struct node *call = with_parentheses(lvalue)->parent;
    return node_is(call, NODE_CALL) && call->symbol && !call->symbol->is_system ? call->symbol : NULL;
}

/* C++ for OpenCL is parsed as C, where a reference parameter is an error and leaves no trace in the tree. */
static bool may_take_reference(const struct unit *unit, const struct symbol *function)
{
    FOR_EACH (struct source *, source, function && unit_error_count(unit) ? unit->sources : NULL) {
        for (const struct token *name = word_from(source, 0, function->name); name;
             name = word_from(source, name->span.end, function->name)) {
            const struct token *close = token_is(token_next(name), "(") ? token_partner(token_next(name)) : NULL;
            for (const struct token *token = name; close && token < close; token = token_next(token))
                if (token->kind == TOKEN_WORD && token_is_any(token_next(token), "& &&"))
                    return true;
        }
    }
    return false;
}

static void find_use(struct access *access)
{
    struct node *operand = with_parentheses(access->selection), *user = operand->parent;
    /* A function that nothing declares may be a macro, which may assign to its argument. */
    const bool may_be_macro = receiver_of(operand) && !list_has(user->unit->sources, user->symbol->at.source);
    bool is_assigned = user->kind == NODE_ASSIGN && node_position(operand) == 0;
    if (!is_assigned && !node_is_step(user)) {
        access->use = user->kind == NODE_UNKNOWN || may_be_macro ? USE_OTHER : USE_LOAD;
        return;
    }
    access->operation = user;
    access->use = !is_discarded(user) ? USE_OTHER : is_assigned && user->op == OP_NONE ? USE_STORE : USE_UPDATE;
}

static bool fix(struct access *access, int64_t need, const char *obstacle)
{
    access->kind = ACCESS_FIXED;
    access->need = access->least = (uint32_t)need;
    access->obstacle = obstacle;
    return true;
}

/* An offset is held to all that a call may need. An index is not, as nothing shows that it needs more than its type. */
static bool fix_beyond_type(struct access *access, uint32_t least, const char *obstacle)
{
    fix(access, access->need, obstacle);
    access->least = least;
    return true;
}

bool is_number(const struct type *type)
{
    return type_scalar(type)->kind == TYPE_INTEGER || type_scalar(type)->kind == TYPE_FLOAT || is_stand_in(type);
}

/* Why what a pointer points at can only be accessed as it is, or NULL. */
static const char *type_obstacle(const struct type *type)
{
    if (type->kind == TYPE_RECORD)
        return "an access to a struct";
    if (type->is_volatile)
        return "a volatile access";
    if (!is_number(type) || type_lanes(type) > MOST_LANES)
        return "an access to a type that has no unaligned form";
    return type->alignment != type->size || is_loose(type) ? "an access to a type with an alignment of its own" : NULL;
}

static bool begin_access(struct node *node, struct node *pointer, enum access_kind kind, struct access *access)
{
    const struct type *type = pointer->type->element;
    *access = (struct access){.kind = kind, .node = node, .pointer = pointer, .at = node_place(node), .type = type};
    access->need = (uint32_t)type->alignment;
    access->least = 1;
    return type->kind != TYPE_VOID && type->kind != TYPE_FUNCTION && node_is_evaluated(node);
}

/* The alignment of a struct's array is the struct's business. */
static bool is_member_array(const struct node *array)
{
    for (array = node_unparen(array); array && array->type->kind == TYPE_ARRAY;
         array = node_unparen(lvalue_pointer(array)))
        if (array->kind == NODE_MEMBER)
            return true;
    return false;
}

/* The generated macros reach memory through variables of their own. */
static bool is_generated_pointer(const struct node *pointer)
{
    static const char *const NAMES[] = {GENERATED_PREFIX "p", GENERATED_PREFIX "start", NULL};
    const struct symbol *variable = node_variable(pointer_source(pointer));
    return variable && variable->kind == SYMBOL_LOCAL && g_strv_contains(NAMES, variable->name);
}

bool describe_lvalue(struct node *node, struct access *access)
{
    struct node *pointer = lvalue_pointer(node);
    if (!pointer || !begin_access(node, pointer, ACCESS_LVALUE, access) || is_member_array(pointer) ||
        is_generated_pointer(pointer))
        return false;
    const struct node *user = with_parentheses(node)->parent;
    bool is_addressed = node_is(user, NODE_UNARY) && user->op == OP_ADDRESS && node->kind != NODE_MEMBER;
    if (is_addressed || access->type->kind == TYPE_ARRAY)
        return false;
    if (type_obstacle(access->type))
        return fix(access, access->need, type_obstacle(access->type));
    find_selection(access);
    find_use(access);
    if (may_take_reference(node->unit, receiver_of(access->selection)))
        return fix(access, access->need, "an argument that may be passed by reference");
    return access->lane_count ? true : fix(access, access->need, "a swizzle that is not understood");
}

static bool describe_halves(struct access *access, const char *name)
{
    unsigned long lanes = strtoul(strstr(name, "_half") + strlen("_half"), NULL, 10);
    access->kind = ACCESS_HALVES;
    access->least = 2;
    access->need = 2 * (uint32_t)(lanes == 3 ? 4 : MAX(lanes, 1));
    return true;
}

static enum access_kind builtin_kind(const char *name)
{
    static const char *const RESULTS[] = {"fract", "frexp", "lgamma_r", "modf", "remquo", "sincos", NULL};
    if (g_strv_contains(RESULTS, name))
        return ACCESS_RESULT;
    if (strcmp(name, "async_work_group_strided_copy") == 0)
        return ACCESS_STRIDED;
    if (strcmp(name, "async_work_group_copy") == 0)
        return ACCESS_COPY;
    return strcmp(name, "prefetch") == 0 ? ACCESS_PREFETCH : ACCESS_FIXED;
}

static bool describe_builtin(struct access *access, const char *name)
{
    const uint32_t block_alignment = 16;
    if (g_str_has_prefix(name, "vloada_half") || g_str_has_prefix(name, "vstorea_half"))
        return describe_halves(access, name);
    if (g_str_has_prefix(name, "intel_sub_group_block_"))
        return fix_beyond_type(access, block_alignment, "a sub-group block access");
    if (strcmp(name, "__builtin_assume_aligned") == 0)
        return fix_beyond_type(access, WIDEST_ALIGNMENT, "a promise of alignment");
    if (g_str_has_prefix(name, "atom"))
        return fix(access, access->need, "an atomic operation");
    access->kind = builtin_kind(name);
    if (access->kind == ACCESS_FIXED || type_obstacle(access->type))
        return fix(access, access->need, "a built-in call");
    if (access->kind == ACCESS_RESULT || access->kind == ACCESS_STRIDED)
        access->least = lane_size(access->type);
    return true;
}

bool describe_argument(struct node *call, struct node *argument, struct access *access)
{
    static const char *const HARMLESS[] = {"printf", "to_global", "to_local", "to_private", "get_fence", NULL};
    const struct type *type = argument->type;
    if (!type || !type->element || (type->kind != TYPE_POINTER && type->kind != TYPE_ARRAY))
        return false;
    begin_access(call, argument, ACCESS_FIXED, access);
    if (!node_is_evaluated(call) || (call->symbol && g_strv_contains(HARMLESS, call->symbol->name)))
        return false;
    if (is_generated(call->symbol))
        return fix(access, type_scalar(access->type)->alignment, "a vector move");
    if (call->symbol && call->symbol->is_system)
        return describe_builtin(access, call->symbol->name);
    return fix_beyond_type(access, WIDEST_ALIGNMENT, "a call to a function whose body is not seen");
}

bool describe_operand(struct node *operand, struct access *access)
{
    const struct node *statement = operand->parent;
    if (!node_is(statement, NODE_UNKNOWN) || !node_is_statement(statement) || !operand->type ||
        !operand->type->element || (operand->type->kind != TYPE_POINTER && operand->type->kind != TYPE_ARRAY))
        return false;
    if (statement->spelling.source &&
        !token_is_any(token_from(statement->spelling.source, statement->spelling.begin), ASSEMBLY))
        return false;
    begin_access(operand->parent, operand, ACCESS_FIXED, access);
    return fix_beyond_type(access, WIDEST_ALIGNMENT, "inline assembly");
}

bool has_lanes(const struct access *access)
{
    bool is_call = access->node->kind == NODE_CALL;
    return is_number(access->type) && !is_loose(access->type) &&
           !(is_call && (access->kind == ACCESS_FIXED || access->kind == ACCESS_HALVES));
}

static bool is_arithmetic(const struct node *node)
{
    return node_is_step(node) || (node_is(node, NODE_ASSIGN) && node->op != OP_NONE) ||
           (node_is(node, NODE_BINARY) && node->op != OP_COMMA) || node->op == OP_NEGATE;
}

bool is_computed_with(const struct access *access)
{
    if (access->kind != ACCESS_LVALUE)
        return access->kind != ACCESS_FIXED;
    const struct node *value = access->use == USE_STORE ? node_bare(node_child(access->operation, 1)) : NULL;
    return access->selection != access->node || is_arithmetic(with_parentheses(access->node)->parent) ||
           (value && (is_arithmetic(value) || value->kind == NODE_NUMBER));
}
