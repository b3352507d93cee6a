/* Statements. libclang leaves out the absent parts of `if` and `for`, so the tokens tell which part a child is. */
#include "frontend/limits.h"
#include "frontend/worker/lowering.h"

static struct node *lower_operands(struct lowering *lowering, enum node_kind kind, CXCursor cursor, unsigned least)
{
    struct node *node = node_open(lowering, kind, cursor);
    g_autoptr(GArray) operands = cursor_operands(cursor);
    for (unsigned i = 0; i < MAX(operands->len, least); i++)
        node_add(lowering, node, lower(lowering, cursor_at(operands, i)));
    return node_close(lowering, node);
}

/* A block of OpenCL C 2.0 is a NODE_UNKNOWN around its parameters and its body. */
static struct node *lower_block_literal(struct lowering *lowering, CXCursor cursor)
{
    struct node *node = node_open(lowering, NODE_UNKNOWN, cursor);
    g_autoptr(GArray) outer = cursor_children(cursor);
    CXCursor declaration = cursor_at(outer, 0);
    g_autoptr(GArray) parts = cursor_children(declaration.kind == CXCursor_UnexposedDecl ? declaration : cursor);
    for (unsigned i = 0; i < parts->len; i++) {
        CXCursor part = cursor_at(parts, i);
        if (part.kind == CXCursor_ParmDecl || part.kind == CXCursor_CompoundStmt)
            node_add(lowering, node,
                     part.kind == CXCursor_ParmDecl ? lower_variable(lowering, part) : lower(lowering, part));
    }
    return node_close(lowering, node);
}

struct node *lower_unknown(struct lowering *lowering, CXCursor cursor)
{
    bool is_block = cursor.kind == CXCursor_BlockExpr && lowering->unit->language == LANGUAGE_OPENCL;
    return is_block ? lower_block_literal(lowering, cursor) : lower_operands(lowering, NODE_UNKNOWN, cursor, 0);
}

static struct node *lower_local_declaration(struct lowering *lowering, CXCursor cursor)
{
    struct node *node = node_open(lowering, NODE_DECLARATION, cursor);
    g_autoptr(GArray) children = cursor_children(cursor);
    for (unsigned i = 0; i < children->len; i++) {
        CXCursor child = cursor_at(children, i);
        bool is_decomposition =
            child.kind == CXCursor_UnexposedDecl && clang_Cursor_hasVarDeclGlobalStorage(child) >= 0;
        if (child.kind == CXCursor_VarDecl || is_decomposition)
            node_add(lowering, node, lower_variable(lowering, child));
        else
            lower_later(lowering, child);
        if (is_decomposition)
            add_bindings(lowering, node, child);
    }
    return node_close(lowering, node);
}

/* The parts of a statement that has a condition. A variable declared there replaces the test of it. */
struct parts {
    struct node *variable;
    struct node *nodes[5];
    unsigned count;
};

static struct parts lower_parts(struct lowering *lowering, CXCursor cursor)
{
    struct parts parts = {0};
    g_autoptr(GArray) children = cursor_children(cursor);
    for (unsigned i = 0; i < children->len && parts.count < G_N_ELEMENTS(parts.nodes); i++) {
        CXCursor child = cursor_at(children, i);
        if (child.kind == CXCursor_VarDecl)
            parts.variable = lower_variable(lowering, child);
        else if (clang_isExpression(child.kind) || clang_isStatement(child.kind))
            parts.nodes[parts.count++] = lower(lowering, child);
    }
    return parts;
}

static int header_open(const struct node *statement)
{
    struct lexeme_run run = draft_of(statement)->run;
    if (run.first == NOWHERE)
        return NOWHERE;
    int open = run.first + 1 + stream_has(run.stream, run.first + 1, "constexpr");
    return stream_has(run.stream, open, "(") ? open : NOWHERE;
}

/* Which of the first three clauses between the parentheses hold any token, as bits; and how many clauses there are. */
static unsigned header_clauses(const struct node *statement, unsigned *count)
{
    const struct stream *stream = draft_of(statement)->run.stream;
    int open = header_open(statement), close = stream_partner(stream, open);
    unsigned filled = 0;
    *count = 1;
    for (int i = open + 1; i < close && *count <= 3; i = MAX(i, stream_partner(stream, i)) + 1) {
        if (stream_has(stream, i, ";"))
            ++*count;
        else
            filled |= 1U << (*count - 1);
    }
    return filled;
}

static struct node *lower_if(struct lowering *lowering, CXCursor cursor)
{
    struct node *node = node_open(lowering, NODE_IF, cursor);
    struct parts parts = lower_parts(lowering, cursor);
    unsigned clauses, next = 0;
    bool has_first = header_clauses(node, &clauses) & 1;
    node_add(lowering, node, (clauses > 1 && has_first) || parts.count == 4 ? parts.nodes[next++] : NULL);
    node_add(lowering, node, parts.variable ? parts.variable : parts.nodes[next]);
    node_add(lowering, node, parts.nodes[next + 1]);
    node_add(lowering, node, parts.nodes[next + 2]);
    return node_close(lowering, node);
}

static struct node *lower_conditional(struct lowering *lowering, enum node_kind kind, CXCursor cursor)
{
    struct node *node = node_open(lowering, kind, cursor);
    struct parts parts = lower_parts(lowering, cursor);
    unsigned body = MAX(parts.count, 2) - 1;
    node_add(lowering, node, parts.variable ? parts.variable : parts.nodes[body - 1]);
    node_add(lowering, node, parts.nodes[body]);
    return node_close(lowering, node);
}

/* Where a parse error has deleted a clause, the ones that are left cannot be told apart. */
static struct node *lower_for(struct lowering *lowering, CXCursor cursor)
{
    struct node *node = node_open(lowering, NODE_FOR, cursor);
    struct parts parts = lower_parts(lowering, cursor);
    unsigned clauses, next = 0;
    unsigned filled = (parts.count == 4 ? 7 : header_clauses(node, &clauses)) | 8;
    if ((unsigned)__builtin_popcount(filled) != parts.count) {
        struct node *clutter = node_implicit(lowering, NODE_UNKNOWN, NULL);
        for (; next + 1 < parts.count; next++)
            node_add(lowering, clutter, parts.nodes[next]);
        parts = (struct parts){.nodes = {clutter, parts.nodes[next]}};
        filled = 2 | 8;
        next = 0;
    }
    for (unsigned clause = 0; clause < 4; clause++) {
        struct node *part = filled >> clause & 1 ? parts.nodes[next++] : NULL;
        node_add(lowering, node, clause == 1 && parts.variable ? parts.variable : part);
    }
    return node_close(lowering, node);
}

static struct node *lower_for_range(struct lowering *lowering, CXCursor cursor)
{
    g_autoptr(GArray) children = cursor_children(cursor);
    CXCursor variable = cursor_at(children, 0);
    if (children->len != 3 || !lower_symbol(lowering, variable))
        return lower_unknown(lowering, cursor);
    struct node *node = node_open(lowering, NODE_FOR_RANGE, cursor);
    node_add(lowering, node, lower_uninitialised(lowering, variable));
    struct node *bindings = node_implicit(lowering, NODE_DECLARATION, NULL);
    if (variable.kind == CXCursor_UnexposedDecl)
        add_bindings(lowering, bindings, variable);
    node_add(lowering, node, lower(lowering, cursor_at(children, 1)));
    node_add(lowering, node, lower(lowering, cursor_at(children, 2)));
    node_close(lowering, node);
    if (bindings->count) {
        struct node *block = node_implicit(lowering, NODE_BLOCK, NULL);
        node_add(lowering, block, bindings);
        node_add(lowering, block, node->children[2]);
        node->children[2] = block;
    }
    return node;
}

static struct node *lower_case(struct lowering *lowering, CXCursor cursor)
{
    struct node *node = node_open(lowering, NODE_CASE, cursor);
    g_autoptr(GArray) operands = cursor_operands(cursor);
    node_add(lowering, node, operands->len > 1 ? lower(lowering, cursor_at(operands, 0)) : NULL);
    node_add(lowering, node, lower(lowering, cursor_at(operands, operands->len - 1)));
    return node_close(lowering, node);
}

static struct node *lower_label(struct lowering *lowering, CXCursor cursor)
{
    struct node *node = lower_operands(lowering, NODE_LABEL, cursor, 1);
    node->symbol = label_symbol(lowering, cursor);
    node->symbol->definition = node;
    node->name = location_token(lowering->parse, clang_getCursorLocation(cursor));
    return node;
}

static struct node *lower_goto(struct lowering *lowering, CXCursor cursor)
{
    struct node *node = node_open(lowering, NODE_GOTO, cursor);
    g_autoptr(GArray) children = cursor_children(cursor);
    if (cursor_at(children, 0).kind == CXCursor_LabelRef) {
        node->symbol = label_symbol(lowering, clang_getCursorReferenced(cursor_at(children, 0)));
        node_name_at(lowering, node, clang_getCursorLocation(cursor_at(children, 0)));
    }
    return node_close(lowering, node);
}

/* A handler, or a statement behind an attribute or `#pragma unroll`. */
static struct node *lower_wrapped(struct lowering *lowering, CXCursor cursor)
{
    g_autoptr(GArray) operands = cursor_operands(cursor);
    return operands->len == 1 ? lower(lowering, cursor_at(operands, 0)) : lower_unknown(lowering, cursor);
}

static struct node *lower_statement(struct lowering *lowering, CXCursor cursor)
{
    switch (cursor.kind) {
    case CXCursor_CompoundStmt:
        return lower_operands(lowering, NODE_BLOCK, cursor, 0);
    case CXCursor_DeclStmt:
        return lower_local_declaration(lowering, cursor);
    case CXCursor_NullStmt:
        return lower_operands(lowering, NODE_EMPTY, cursor, 0);
    case CXCursor_IfStmt:
        return lower_if(lowering, cursor);
    case CXCursor_WhileStmt:
        return lower_conditional(lowering, NODE_WHILE, cursor);
    case CXCursor_SwitchStmt:
        return lower_conditional(lowering, NODE_SWITCH, cursor);
    case CXCursor_DoStmt:
        return lower_operands(lowering, NODE_DO, cursor, 2);
    case CXCursor_ForStmt:
        return lower_for(lowering, cursor);
    case CXCursor_CXXForRangeStmt:
        return lower_for_range(lowering, cursor);
    case CXCursor_CaseStmt:
    case CXCursor_DefaultStmt:
        return lower_case(lowering, cursor);
    case CXCursor_LabelStmt:
        return lower_label(lowering, cursor);
    case CXCursor_GotoStmt:
    case CXCursor_IndirectGotoStmt:
        return lower_goto(lowering, cursor);
    case CXCursor_BreakStmt:
        return lower_operands(lowering, NODE_BREAK, cursor, 0);
    case CXCursor_ContinueStmt:
        return lower_operands(lowering, NODE_CONTINUE, cursor, 0);
    case CXCursor_ReturnStmt:
        return lower_operands(lowering, NODE_RETURN, cursor, 1);
    case CXCursor_CXXTryStmt:
        return lower_operands(lowering, NODE_TRY, cursor, 1);
    case CXCursor_CXXCatchStmt:
    case CXCursor_UnexposedStmt:
        return lower_wrapped(lowering, cursor);
    default:
        return lower_unknown(lowering, cursor);
    }
}

struct node *lower(struct lowering *lowering, CXCursor cursor)
{
    if (lowering->depth >= NESTING_LIMIT)
        lowering->unit->failure = NESTING_FAILURE;
    if (clang_Cursor_isNull(cursor) || lowering->unit->failure)
        return node_implicit(lowering, NODE_EMPTY, NULL);
    lowering->depth++;
    struct node *node =
        clang_isExpression(cursor.kind) ? lower_expression(lowering, cursor) : lower_statement(lowering, cursor);
    lowering->depth--;
    return node;
}
