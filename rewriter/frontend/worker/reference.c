/* Names and members. The token does not always spell the symbol: it may be a template's parameter, or an unknown name
 * that clang took for a misspelling. */
#include "frontend/worker/lowering.h"

struct node *lower_receiver(struct lowering *lowering, CXCursor member)
{
    g_autoptr(GArray) operands = cursor_operands(member);
    if (operands->len)
        return lower(lowering, cursor_at(operands, 0));
    const struct symbol *symbol = lower_symbol(lowering, clang_getCursorReferenced(member));
    return node_implicit_this(lowering, symbol ? symbol->owner : NULL);
}

static bool has_error_at(const struct unit *unit, const struct source *source, uint32_t offset)
{
    FOR_EACH (struct diagnostic *, diagnostic, unit->diagnostics)
        if (diagnostic->is_error && diagnostic->at.source == source && diagnostic->at.begin == offset)
            return true;
    return false;
}

void node_refer(struct lowering *lowering, struct node *node, CXCursor reference, struct symbol *symbol)
{
    node_name_at(lowering, node, clang_getCursorLocation(reference));
    node->symbol = symbol;
    const struct node_draft *draft = draft_of(node);
    const struct lexeme *written = stream_at(draft->run.stream, draft->name);
    if (!symbol || !written || written->kind != TOKEN_WORD || lexeme_is(written, symbol->name) ||
        lexeme_is(written, "operator") || !symbol->name[0])
        return;
    if (!has_error_at(lowering->unit, draft->run.stream->source, written->site)) {
        node->name = (struct span){0};
        return;
    }
    bool is_function = symbol->kind == SYMBOL_FUNCTION;
    node->symbol = is_function ? undeclared_function(lowering, lexeme_text(lowering, node, draft->name)) : NULL;
    node->type = lowering->unknown_type;
}

/* What was put in the place of a template's value parameter, or the null cursor. */
static CXCursor substitute_of(CXCursor reference)
{
    CXCursor operand = cursor_last_operand(reference);
    bool is_substitute = reference.kind == CXCursor_DeclRefExpr &&
                         clang_equalLocations(clang_getCursorLocation(operand), clang_getCursorLocation(reference));
    return is_substitute ? operand : clang_getNullCursor();
}

struct node *lower_reference(struct lowering *lowering, CXCursor cursor)
{
    CXCursor substitute = lowering->unit->language == LANGUAGE_CXX ? substitute_of(cursor) : clang_getNullCursor();
    if (!clang_Cursor_isNull(substitute))
        return lower(lowering, substitute);
    CXCursor declaration = clang_getCursorReferenced(cursor);
    struct symbol *symbol = lower_symbol(lowering, declaration);
    bool is_member =
        cursor.kind == CXCursor_MemberRefExpr && (!symbol || symbol->kind == SYMBOL_FIELD || symbol->is_method);
    struct node *node = node_open(lowering, is_member ? NODE_MEMBER : NODE_NAME, cursor);
    if (is_member)
        node_add(lowering, node, lower_receiver(lowering, cursor));
    if (symbol && (symbol->kind == SYMBOL_PARAMETER || symbol->kind == SYMBOL_FUNCTION) &&
        symbol->type->kind != TYPE_REFERENCE)
        node->type = symbol->type;
    node_refer(lowering, node, cursor, symbol);
    find_value(node, cursor);
    const char *name = symbol || is_member ? NULL : lexeme_text(lowering, node, draft_of(node)->name);
    if (name && declaration.kind == CXCursor_OverloadedDeclRef)
        node->symbol = undeclared_function(lowering, name);
    if (!node->symbol)
        node->kind = node->has_value && !is_member ? NODE_NUMBER : NODE_UNKNOWN;
    return node_close(lowering, node);
}
