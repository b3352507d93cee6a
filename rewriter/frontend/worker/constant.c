/* The values of constants. libclang evaluates past side effects, so it is asked only where every operand is known. */
#include "frontend/worker/lowering.h"

#include <string.h>

bool is_null_constant(CXCursor cursor)
{
    while (cursor.kind == CXCursor_UnexposedExpr || cursor.kind == CXCursor_ParenExpr ||
           cursor.kind == CXCursor_CStyleCastExpr)
        cursor = cursor_last_operand(cursor);
    if (cursor.kind != CXCursor_IntegerLiteral)
        return cursor.kind == CXCursor_CXXNullPtrLiteralExpr || cursor.kind == CXCursor_GNUNullExpr;
    CXEvalResult result = clang_Cursor_Evaluate(cursor);
    bool is_zero = result && clang_EvalResult_getAsLongLong(result) == 0;
    clang_EvalResult_dispose(result);
    return is_zero;
}

static bool operands_have_values(const struct node *node, unsigned from)
{
    for (unsigned i = from; i < node->count; i++)
        if (!node->children[i]->has_value && node->children[i]->kind != NODE_NUMBER)
            return false;
    return true;
}

static bool may_be_constant(const struct node *node)
{
    switch (node->kind) {
    case NODE_SIZEOF:
        return true;
    case NODE_NAME:
        return !node->symbol || node->symbol->kind == SYMBOL_ENUMERATOR || node->type->is_const;
    case NODE_MEMBER:
        return node->type->is_const;
    case NODE_CALL:
        return node->symbol && operands_have_values(node, 1);
    case NODE_ASSIGN:
        return false;
    default:
        return operands_have_values(node, 0);
    }
}

static bool is_null_pointer(const struct node *node)
{
    if (node->kind == NODE_NUMBER)
        return true;
    const struct node *operand = node->count == 1 ? node->children[0] : NULL;
    return (node->kind == NODE_PAREN || node->kind == NODE_CAST) && operand && operand->has_value && !operand->value;
}

void find_value(struct node *node, CXCursor cursor)
{
    if (node->type->kind == TYPE_POINTER)
        node->has_value = is_null_pointer(node);
    if (node->type->kind != TYPE_INTEGER || !may_be_constant(node))
        return;
    CXEvalResult result = clang_Cursor_Evaluate(cursor);
    node->has_value = result && clang_EvalResult_getKind(result) == CXEval_Int;
    if (node->has_value)
        node->value = clang_EvalResult_getAsLongLong(result);
    clang_EvalResult_dispose(result);
}

/* Reads the escape after a backslash, in the few forms that clang prints. */
static char read_escape(const char **text)
{
    static const char letters[] = "abfnrtv", meanings[] = "\a\b\f\n\r\t\v";
    const char *letter = strchr(letters, **text);
    if (letter || !g_ascii_isdigit(**text)) {
        char written = *(*text)++;
        return (char)(letter ? meanings[letter - letters] : written);
    }
    unsigned value = 0;
    for (int digits = 0; digits < 3 && g_ascii_isdigit(**text); digits++)
        value = value * 8 + (*(*text)++ - '0');
    return (char)value;
}

/* Evaluation stops at the first NUL; the printed form has all the bytes. */
void read_string(struct lowering *lowering, struct node *node, CXCursor cursor)
{
    CXString printed = clang_getCursorSpelling(cursor);
    const char *text = strchr(clang_getCString(printed), '"');
    text = text ? text + 1 : "\"";
    char *bytes = arena_allocate(lowering->arena, strlen(text) + 1);
    while (text[0] && text[1]) {
        char next = *text++;
        bytes[node->text_size++] = (char)(next == '\\' ? read_escape(&text) : next);
    }
    node->text = bytes;
    clang_disposeString(printed);
}
