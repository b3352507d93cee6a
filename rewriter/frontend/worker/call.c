/* Calls. libclang has one kind for those of functions, methods, operators and constructors. Its children tell them
 * apart: a constructor has only arguments, and an operator has its callee after the first of them. */
#include "frontend/worker/lowering.h"

#include <string.h>

static CXCursor without_conversions(CXCursor cursor)
{
    while (cursor.kind == CXCursor_UnexposedExpr || cursor.kind == CXCursor_ParenExpr) {
        g_autoptr(GArray) operands = cursor_operands(cursor);
        if (operands->len != 1)
            break;
        cursor = cursor_at(operands, 0);
    }
    return cursor;
}

static struct node *lower_argument(struct lowering *lowering, CXCursor call, CXCursor function, unsigned index)
{
    CXCursor argument = clang_Cursor_getArgument(call, index);
    if (argument.kind != CXCursor_UnexposedExpr || !clang_Range_isNull(clang_getCursorExtent(argument)))
        return lower(lowering, argument);
    struct node *node = node_implicit(lowering, NODE_DEFAULT, lower_type(lowering, clang_getCursorType(argument)));
    find_value(node, argument);
    int from_end = clang_Cursor_getNumArguments(call) - (int)index;
    CXCursor parameter = clang_Cursor_getArgument(function, clang_Cursor_getNumArguments(function) - from_end);
    node->has_value |= is_null_constant(clang_Cursor_getVarDeclInitializer(parameter));
    return node;
}

/* A method's name, placed on its own tokens. */
static struct node *lower_method_name(struct lowering *lowering, CXCursor member, struct symbol *method)
{
    struct node *node = node_open(lowering, NODE_NAME, member);
    struct node_draft *draft = draft_of(node);
    node->type = method->type;
    node_refer(lowering, node, member, method);
    draft->run.first = draft->name;
    if (draft->name == NOWHERE && !node->name.source)
        draft->run.stream = NULL;
    return node_close(lowering, node);
}

static void name_call(struct node *call)
{
    const struct node *callee = call->children[0];
    while (callee->kind == NODE_PAREN ||
           (callee->kind == NODE_UNARY && (callee->op == OP_DEREFERENCE || callee->op == OP_ADDRESS)))
        callee = callee->children[0];
    if (callee->symbol && callee->symbol->kind == SYMBOL_FUNCTION && callee->kind == NODE_NAME)
        call->symbol = callee->symbol;
    if (callee->kind == NODE_NAME || callee->kind == NODE_MEMBER)
        call->name = callee->name;

    /* A loader's header defines the function's name as a macro for a pointer. */
    struct span written = call->children[0]->spelling;
    const struct token *word = !call->name.source && written.source ? token_from(written.source, written.begin) : NULL;
    const struct lexeme *first = stream_at(draft_of(callee)->run.stream, draft_of(callee)->run.first);
    if (word && span_equal(word->span, written) && first && !lexeme_is(first, span_text(written)))
        call->name = written;
}

static void add_callee(struct lowering *lowering, struct node *call, CXCursor callee)
{
    CXCursor member = without_conversions(callee);
    struct symbol *method =
        member.kind == CXCursor_MemberRefExpr ? lower_symbol(lowering, clang_getCursorReferenced(member)) : NULL;
    if (method && method->is_method) {
        struct node *receiver = lower_receiver(lowering, member);
        node_add(lowering, call, lower_method_name(lowering, member, method));
        node_add(lowering, call, receiver);
    } else {
        node_add(lowering, call, lower(lowering, callee));
    }
    name_call(call);
}

static bool is_same_expression(CXCursor a, CXCursor b)
{
    return a.data[1] == b.data[1];
}

/* The operand that is not an argument, or the null cursor. */
static CXCursor callee_of(CXCursor call, CXCursor referenced)
{
    if (referenced.kind == CXCursor_Constructor)
        return clang_getNullCursor();
    g_autoptr(GArray) operands = cursor_operands(call);
    return cursor_at(operands, is_same_expression(cursor_at(operands, 0), clang_Cursor_getArgument(call, 0)));
}

struct node *lower_call(struct lowering *lowering, CXCursor cursor)
{
    CXCursor function = clang_getCursorReferenced(cursor), callee = callee_of(cursor, function);
    int count = clang_Cursor_getNumArguments(cursor);
    bool is_construction = function.kind == CXCursor_Constructor;
    if (!is_construction && clang_Cursor_isNull(callee) && count == 1)
        return lower(lowering, clang_Cursor_getArgument(cursor, 0)); /* a copy that the compiler elides */
    if (count < 0 || (!is_construction && clang_Cursor_isNull(callee)))
        return lower_unknown(lowering, cursor);
    struct node *node = node_open(lowering, NODE_CALL, cursor);
    if (is_construction) {
        node->symbol = lower_symbol(lowering, function);
        node_add(lowering, node, NULL);
        if (clang_CXXMethod_isDefaulted(function))
            lower_later(lowering, function);
    } else {
        add_callee(lowering, node, callee);
    }
    for (int i = 0; i < count; i++)
        node_add(lowering, node, lower_argument(lowering, cursor, function, i));
    find_value(node, cursor);
    return node_close(lowering, node);
}

void recover_call(struct lowering *lowering, struct node *call)
{
    struct node *callee = call->children[0];
    const struct lexeme *word = stream_at(draft_of(callee)->run.stream, draft_of(callee)->run.last);
    bool is_bare = draft_of(callee)->run.first == draft_of(callee)->run.last && word->kind == TOKEN_WORD;
    if (callee->kind == NODE_UNKNOWN && !callee->count && is_bare) {
        callee->kind = NODE_NAME;
        callee->name = word->is_made ? (struct span){0} : callee->spelling;
        callee->symbol = undeclared_function(lowering, lexeme_text(lowering, callee, draft_of(callee)->run.last));
    }
    if (callee->kind == NODE_MEMBER && callee->symbol->is_method) {
        node_add(lowering, call, callee);
        memmove(call->children + 2, call->children + 1, (call->count - 2) * sizeof *call->children);
        call->children[1] = callee->children[0];
        callee->kind = NODE_NAME;
        callee->count = 0;
    }
    call->kind = NODE_CALL;
    name_call(call);
}

/* Operands come in the order they are written: placement, array size, initialiser. */
static bool is_initialiser(const struct node *operand)
{
    struct lexeme_run run = draft_of(operand)->run;
    const struct lexeme *first = stream_at(run.stream, run.first);
    if (!first || first->enclosing == NOWHERE)
        return true;
    int open = first->enclosing;
    bool is_placement = stream_has(run.stream, open - 1, "new") && open < run.first;
    bool is_size = open + 1 == run.first && stream_has(run.stream, open, "[");
    return !is_placement && !is_size;
}

struct node *lower_new(struct lowering *lowering, CXCursor cursor)
{
    struct node *node = node_open(lowering, NODE_NEW, cursor);
    g_autoptr(GArray) operands = cursor_operands(cursor);
    if (operands->len)
        node_add(lowering, node, NULL);
    for (unsigned i = 0; i < operands->len; i++) {
        struct node *operand = lower(lowering, cursor_at(operands, i));
        if (i + 1 == operands->len && is_initialiser(operand))
            node->children[0] = operand;
        else
            node_add(lowering, node, operand);
    }
    return node_close(lowering, node);
}
