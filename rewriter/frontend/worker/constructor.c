/* A constructor's initialisers, written or given with the fields, become assignments ahead of its body. */
#include "frontend/worker/lowering.h"

static void add_field_assignment(struct lowering *lowering, struct node *block, CXCursor field, CXCursor value)
{
    struct symbol *symbol = lower_symbol(lowering, field);
    if (!symbol)
        return;
    struct node *assignment = node_implicit(lowering, NODE_ASSIGN, symbol->type);
    node_add(lowering, assignment, node_implicit_member(lowering, node_implicit_this(lowering, symbol->owner), symbol));
    node_add(lowering, assignment, lower(lowering, value));
    assignment->expansion = assignment->children[1]->expansion;
    node_add(lowering, block, assignment);
}

static bool names_field(const GArray *children, CXCursor field)
{
    for (unsigned i = 0; i < children->len; i++)
        if (cursor_at(children, i).kind == CXCursor_MemberRef &&
            clang_equalCursors(clang_getCursorReferenced(cursor_at(children, i)), field))
            return true;
    return false;
}

/* The last expression below a field may also be its width or the size of its array. */
static CXCursor default_initialiser(struct lowering *lowering, CXCursor field)
{
    CXCursor value = cursor_last_operand(field);
    struct span at = location_expanded(lowering->parse, clang_getRangeStart(clang_getCursorExtent(value)));
    const struct token *before = at.source ? token_before(at.source, at.begin) : NULL;
    bool is_size = token_is(before, "[") || token_is(before, ":");
    return is_size ? clang_getNullCursor() : value;
}

static void add_default_initialisers(struct lowering *lowering, struct node *block, CXCursor record,
                                     const GArray *children)
{
    g_autoptr(GArray) fields = record_fields(clang_getCursorType(record));
    for (unsigned i = 0; i < fields->len; i++) {
        CXCursor field = cursor_at(fields, i), value = default_initialiser(lowering, field);
        struct lexeme_run floor = lowering->floor;
        lowering->floor = (struct lexeme_run){0};
        if (!clang_Cursor_isNull(value) && !names_field(children, field))
            add_field_assignment(lowering, block, field, value);
        lowering->floor = floor;
    }
}

struct node *lower_constructor_body(struct lowering *lowering, CXCursor constructor, CXCursor body)
{
    struct node *block = node_implicit(lowering, NODE_BLOCK, NULL);
    g_autoptr(GArray) children = cursor_children(constructor);
    add_default_initialisers(lowering, block, clang_getCursorSemanticParent(constructor), children);
    for (unsigned i = 0; i < children->len; i++) {
        CXCursor child = cursor_at(children, i), before = cursor_at(children, i - 1);
        if (!clang_isExpression(child.kind))
            continue;
        if (before.kind != CXCursor_MemberRef) {
            node_add(lowering, block, lower(lowering, child));
            continue;
        }
        add_field_assignment(lowering, block, clang_getCursorReferenced(before), child);
        if (block->count)
            block->children[block->count - 1]->children[0]->name =
                location_token(lowering->parse, clang_getCursorLocation(before));
    }
    struct node *written =
        clang_Cursor_isNull(body) ? node_implicit(lowering, NODE_BLOCK, NULL) : lower(lowering, body);
    node_add(lowering, block, written);
    draft_of(block)->run = draft_of(written)->run;
    return block;
}

static void add_constructor(struct lowering *lowering, CXCursor record, struct type *type)
{
    struct node *block = node_implicit(lowering, NODE_BLOCK, NULL);
    g_autoptr(GArray) written = g_array_new(false, false, sizeof(CXCursor));
    add_default_initialisers(lowering, block, record, written);
    if (!block->count)
        return;
    node_add(lowering, block, node_implicit(lowering, NODE_BLOCK, NULL));
    struct node *function = node_implicit(lowering, NODE_FUNCTION, NULL);
    const char *name = intern_string(clang_getCursorSpelling(record));
    function->expansion = block->children[0]->expansion;
    function->symbol = ARENA_NEW(lowering->arena, struct symbol);
    *function->symbol =
        (struct symbol){.kind = SYMBOL_FUNCTION,
                        .name = name,
                        .qualified = g_intern_string(arena_printf(lowering->arena, "%s::%s", type->name, name)),
                        .type = function->type,
                        .owner = type,
                        .definition = function,
                        .at = function->expansion,
                        .is_method = true,
                        .is_constructor = true};
    node_add(lowering, function, block);
    g_ptr_array_add(lowering->unit->symbols, function->symbol);
    g_ptr_array_add(lowering->unit->roots, function);
}

static bool declares_constructor(CXCursor record)
{
    g_autoptr(GArray) members = cursor_children(record);
    for (unsigned i = 0; i < members->len; i++)
        if (cursor_at(members, i).kind == CXCursor_Constructor && !clang_CXXMethod_isDefaulted(cursor_at(members, i)) &&
            !clang_CXXMethod_isDeleted(cursor_at(members, i)))
            return true;
    return false;
}

/* Braces and library templates apply a class's default initialisers without naming any constructor. */
void add_unused_constructors(struct lowering *lowering)
{
    g_autoptr(GHashTable) constructed = g_hash_table_new(NULL, NULL);
    FOR_EACH (struct node *, root, lowering->unit->roots)
        if (root->symbol->is_constructor)
            g_hash_table_add(constructed, root->symbol->owner);
    for (unsigned i = 0; i < lowering->classes->len; i++) {
        CXCursor record = cursor_at(lowering->classes, i);
        if (!clang_isCursorDefinition(record) || declares_constructor(record))
            continue;
        struct type *type = lower_type(lowering, clang_getCanonicalType(clang_getCursorType(record)));
        if (g_hash_table_add(constructed, type))
            add_constructor(lowering, record, type);
    }
}
