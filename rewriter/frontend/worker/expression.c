/* Expressions, but for calls and lists. libclang lumps conversions, swizzles, built-ins and faulty expressions together
 * as "unexposed"; lower_unexposed tells them apart by their operands and tokens. */
#include "frontend/worker/lowering.h"

#include <string.h>

static const enum operator_kind binary_operators[CXBinaryOperator_Comma + 1] = {
    [CXBinaryOperator_Mul] = OP_MULTIPLY,    [CXBinaryOperator_MulAssign] = OP_MULTIPLY,
    [CXBinaryOperator_Div] = OP_DIVIDE,      [CXBinaryOperator_DivAssign] = OP_DIVIDE,
    [CXBinaryOperator_Rem] = OP_REMAINDER,   [CXBinaryOperator_RemAssign] = OP_REMAINDER,
    [CXBinaryOperator_Add] = OP_ADD,         [CXBinaryOperator_AddAssign] = OP_ADD,
    [CXBinaryOperator_Sub] = OP_SUBTRACT,    [CXBinaryOperator_SubAssign] = OP_SUBTRACT,
    [CXBinaryOperator_Shl] = OP_SHIFT_LEFT,  [CXBinaryOperator_ShlAssign] = OP_SHIFT_LEFT,
    [CXBinaryOperator_Shr] = OP_SHIFT_RIGHT, [CXBinaryOperator_ShrAssign] = OP_SHIFT_RIGHT,
    [CXBinaryOperator_And] = OP_BIT_AND,     [CXBinaryOperator_AndAssign] = OP_BIT_AND,
    [CXBinaryOperator_Xor] = OP_BIT_XOR,     [CXBinaryOperator_XorAssign] = OP_BIT_XOR,
    [CXBinaryOperator_Or] = OP_BIT_OR,       [CXBinaryOperator_OrAssign] = OP_BIT_OR,
    [CXBinaryOperator_LT] = OP_LESS,         [CXBinaryOperator_LE] = OP_LESS_EQUAL,
    [CXBinaryOperator_GT] = OP_GREATER,      [CXBinaryOperator_GE] = OP_GREATER_EQUAL,
    [CXBinaryOperator_EQ] = OP_EQUAL,        [CXBinaryOperator_NE] = OP_NOT_EQUAL,
    [CXBinaryOperator_LAnd] = OP_AND,        [CXBinaryOperator_LOr] = OP_OR,
    [CXBinaryOperator_Comma] = OP_COMMA,
};

static const enum operator_kind unary_operators[CXUnaryOperator_Coawait + 1] = {
    [CXUnaryOperator_PostInc] = OP_POST_INCREMENT,
    [CXUnaryOperator_PostDec] = OP_POST_DECREMENT,
    [CXUnaryOperator_PreInc] = OP_PRE_INCREMENT,
    [CXUnaryOperator_PreDec] = OP_PRE_DECREMENT,
    [CXUnaryOperator_AddrOf] = OP_ADDRESS,
    [CXUnaryOperator_Deref] = OP_DEREFERENCE,
    [CXUnaryOperator_Plus] = OP_PLUS,
    [CXUnaryOperator_Minus] = OP_NEGATE,
    [CXUnaryOperator_Not] = OP_COMPLEMENT,
    [CXUnaryOperator_LNot] = OP_NOT,
};

/* Takes the last `count` operands: any before them are part of a written type. */
static struct node *lower_operator(struct lowering *lowering, enum node_kind kind, enum operator_kind op,
                                   CXCursor cursor, unsigned count)
{
    struct node *node = node_open(lowering, kind, cursor);
    node->op = op;
    if (count) {
        g_autoptr(GArray) operands = cursor_operands(cursor);
        for (unsigned i = 0; i < count; i++)
            node_add(lowering, node, lower(lowering, cursor_at(operands, operands->len - count + i)));
    }
    if (kind == NODE_PAREN && node->children[0]->type->kind != TYPE_OTHER)
        node->type = node->children[0]->type;
    else if (node->type->kind == TYPE_ARRAY && kind != NODE_INDEX && kind != NODE_STRING && op != OP_DEREFERENCE)
        node->type = type_decayed(lowering, node->type);
    find_value(node, cursor);
    return node_close(lowering, node);
}

static struct node *lower_binary(struct lowering *lowering, CXCursor cursor)
{
    enum CXBinaryOperatorKind kind = clang_getCursorBinaryOperatorKind(cursor);
    enum operator_kind op = binary_operators[kind];
    if (kind >= CXBinaryOperator_Assign && kind <= CXBinaryOperator_OrAssign)
        return lower_operator(lowering, NODE_ASSIGN, op, cursor, 2);
    return lower_operator(lowering, NODE_BINARY, op ? op : OP_OTHER, cursor, 2);
}

/* Gives a node the text of a cursor that adds nothing to its meaning. */
static struct node *lower_widened(struct lowering *lowering, CXCursor cursor, CXCursor operand)
{
    struct node *outer = node_open(lowering, NODE_UNARY, cursor);
    struct node *node = lower(lowering, operand);
    node_add(lowering, outer, node);
    node_close(lowering, outer);
    draft_of(node)->run = draft_of(outer)->run;
    node->place = outer->place;
    node->spelling = outer->spelling;
    node->expansion = outer->expansion;
    return node;
}

/* libclang does not say which association is chosen, but a function's type tells where only one has it. */
static struct node *lower_generic(struct lowering *lowering, CXCursor cursor)
{
    CXType type = clang_getCanonicalType(clang_getCursorType(cursor));
    g_autoptr(GArray) operands = cursor_operands(cursor);
    unsigned chosen = 0, matches = 0;
    for (unsigned i = 1; type.kind == CXType_FunctionProto && i < operands->len; i++) {
        if (clang_equalTypes(type, clang_getCanonicalType(clang_getCursorType(cursor_at(operands, i))))) {
            chosen = i;
            matches++;
        }
    }
    return matches == 1 ? lower_widened(lowering, cursor, cursor_at(operands, chosen))
                        : lower_unknown(lowering, cursor);
}

static struct node *lower_unary(struct lowering *lowering, CXCursor cursor)
{
    enum CXUnaryOperatorKind kind = clang_getCursorUnaryOperatorKind(cursor);
    if (kind == CXUnaryOperator_Extension)
        return lower_widened(lowering, cursor, cursor_last_operand(cursor));
    return lower_operator(lowering, NODE_UNARY, unary_operators[kind] ? unary_operators[kind] : OP_OTHER, cursor, 1);
}

static struct node *lower_index(struct lowering *lowering, CXCursor cursor)
{
    struct node *node = lower_operator(lowering, NODE_INDEX, OP_NONE, cursor, 2);
    struct node *left = node->children[0], *right = node->children[1];
    if (left->type->kind == TYPE_INTEGER && right->type->element) {
        node->children[0] = right;
        node->children[1] = left;
    }
    return node;
}

static bool is_swizzled(const struct node *operand)
{
    const struct type *type = operand->type;
    return type->kind == TYPE_VECTOR
               ? node_followed_by(operand, ".")
               : type->kind == TYPE_POINTER && type->element->kind == TYPE_VECTOR && node_followed_by(operand, "->");
}

/* What an unexposed expression with this one operand is; NODE_EMPTY if it is only a conversion. */
static enum node_kind kind_around(const struct node *node, const struct node *operand)
{
    const struct node_draft *outer = draft_of(node), *inner = draft_of(operand);
    bool begins_alike = outer->run.first == inner->run.first || !inner->run.stream;
    if (!begins_alike && node_starts_with(node, "__builtin_va_arg"))
        return NODE_VA_ARG;
    if (!begins_alike &&
        (node_starts_with(node, "__builtin_astype") || node_starts_with(node, "__builtin_convertvector")))
        return NODE_CAST;
    if (node->type->kind != TYPE_POINTER && is_swizzled(operand))
        return NODE_SWIZZLE;
    return NODE_EMPTY;
}

static bool is_conversion(const struct node *node, const GArray *operands)
{
    CXSourceRange inner = clang_getCursorExtent(cursor_at(operands, 0));
    return clang_equalRanges(draft_of(node)->extent, inner);
}

static bool is_faulty_call(const struct node *node)
{
    const struct node *callee = node->count ? node->children[0] : NULL;
    return callee && draft_of(callee)->run.first == draft_of(node)->run.first && node_followed_by(callee, "(");
}

/* `T()`, and the like in `new T()` and among a constructor's initialisers. */
static bool is_zeroed(struct lowering *lowering, const struct node *node)
{
    struct span end = location_expanded(lowering->parse, clang_getRangeEnd(draft_of(node)->extent));
    const struct token *last = end.source ? token_before(end.source, end.end) : NULL;
    bool is_scalar = node->type->kind == TYPE_POINTER || node->type->kind == TYPE_FLOAT;
    return is_scalar && (!draft_of(node)->run.stream || (token_is(last, ")") && token_is(token_previous(last), "(")));
}

static struct node *lower_unexposed(struct lowering *lowering, CXCursor cursor)
{
    g_autoptr(GArray) operands = cursor_operands(cursor);
    struct node *node = node_open(lowering, NODE_UNKNOWN, cursor);
    lowering->depth -= operands->len == 1;
    for (unsigned i = 0; i < operands->len; i++)
        node_add(lowering, node, lower(lowering, cursor_at(operands, i)));
    lowering->depth += operands->len == 1;
    enum node_kind kind = node->count == 1 ? kind_around(node, node->children[0]) : NODE_EMPTY;
    if (kind == NODE_EMPTY && node->count == 1 && is_conversion(node, operands)) {
        lowering->floor = draft_of(node)->outer;
        return node->children[0];
    }
    if (kind != NODE_EMPTY)
        node->kind = kind;
    else if (is_faulty_call(node))
        recover_call(lowering, node);
    if (kind == NODE_SWIZZLE) {
        node->text = lexeme_text(lowering, node, draft_of(node->children[0])->run.last + 2);
        node->text_size = node->text ? strlen(node->text) : 0;
    }
    find_value(node, cursor);
    if (node->kind == NODE_UNKNOWN && !node->count && (node->has_value || is_zeroed(lowering, node))) {
        node->kind = NODE_NUMBER;
        node->has_value |= node->type->kind == TYPE_POINTER;
    }
    return node_close(lowering, node);
}

struct node *lower_expression(struct lowering *lowering, CXCursor cursor)
{
    switch (cursor.kind) {
    case CXCursor_DeclRefExpr:
    case CXCursor_MemberRefExpr:
        return lower_reference(lowering, cursor);
    case CXCursor_CallExpr:
        return lower_call(lowering, cursor);
    case CXCursor_IntegerLiteral:
    case CXCursor_FloatingLiteral:
    case CXCursor_ImaginaryLiteral:
    case CXCursor_CharacterLiteral:
    case CXCursor_CXXBoolLiteralExpr:
    case CXCursor_CXXNullPtrLiteralExpr:
    case CXCursor_GNUNullExpr:
    case CXCursor_SizeOfPackExpr:
        return lower_operator(lowering, NODE_NUMBER, OP_NONE, cursor, 0);
    case CXCursor_StringLiteral: {
        struct node *node = lower_operator(lowering, NODE_STRING, OP_NONE, cursor, 0);
        read_string(lowering, node, cursor);
        return node;
    }
    case CXCursor_CXXThisExpr:
        return lower_operator(lowering, NODE_THIS, OP_NONE, cursor, 0);
    case CXCursor_ParenExpr:
        return lower_operator(lowering, NODE_PAREN, OP_NONE, cursor, 1);
    case CXCursor_CStyleCastExpr:
    case CXCursor_CXXStaticCastExpr:
    case CXCursor_CXXDynamicCastExpr:
    case CXCursor_CXXReinterpretCastExpr:
    case CXCursor_CXXConstCastExpr:
    case CXCursor_CXXFunctionalCastExpr:
    case CXCursor_CXXAddrspaceCastExpr:
    case CXCursor_BuiltinBitCastExpr:
        return lower_operator(lowering, NODE_CAST, OP_NONE, cursor, 1);
    case CXCursor_UnaryOperator:
        return lower_unary(lowering, cursor);
    case CXCursor_BinaryOperator:
    case CXCursor_CompoundAssignOperator:
        return lower_binary(lowering, cursor);
    case CXCursor_ConditionalOperator:
        return lower_operator(lowering, NODE_CHOICE, OP_NONE, cursor, 3);
    case CXCursor_ArraySubscriptExpr:
        return lower_index(lowering, cursor);
    case CXCursor_UnaryExpr:
        return lower_operator(lowering, NODE_SIZEOF, OP_NONE, cursor,
                              !clang_Cursor_isNull(cursor_last_operand(cursor)));
    case CXCursor_InitListExpr:
    case CXCursor_CXXParenListInitExpr:
        return lower_list(lowering, cursor, cursor);
    case CXCursor_CompoundLiteralExpr:
        return lower_list(lowering, cursor, cursor_last_operand(cursor));
    case CXCursor_LambdaExpr:
        return lower_lambda(lowering, cursor);
    case CXCursor_CXXNewExpr:
        return lower_new(lowering, cursor);
    case CXCursor_CXXDeleteExpr:
        return lower_operator(lowering, NODE_DELETE, OP_NONE, cursor, 1);
    case CXCursor_CXXThrowExpr:
        return lower_operator(lowering, NODE_THROW, OP_NONE, cursor, 1);
    case CXCursor_GenericSelectionExpr:
        return lower_generic(lowering, cursor);
    case CXCursor_StmtExpr:
        return lower_operator(lowering, NODE_STATEMENTS, OP_NONE, cursor, 1);
    case CXCursor_UnexposedExpr:
        return lower_unexposed(lowering, cursor);
    default:
        return lower_unknown(lowering, cursor);
    }
}
