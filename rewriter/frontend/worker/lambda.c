/* Lambdas. The expression is a node where it is written, and its call operator a function of the unit. */
#include "frontend/worker/lowering.h"

static CXCursor call_operator(CXCursor lambda)
{
    g_autoptr(GArray) members = cursor_children(clang_getTypeDeclaration(clang_getCursorType(lambda)));
    for (unsigned i = 0; i < members->len; i++)
        if (intern_string(clang_getCursorSpelling(cursor_at(members, i))) == g_intern_string("operator()"))
            return cursor_at(members, i);
    return clang_getNullCursor();
}

struct node *lower_lambda(struct lowering *lowering, CXCursor cursor)
{
    CXCursor function = call_operator(cursor);
    if (clang_Cursor_isNull(function))
        return lower_unknown(lowering, cursor);
    struct node *node = node_open(lowering, NODE_LAMBDA, cursor);
    node->symbol = lower_symbol(lowering, function);
    g_autoptr(GArray) children = cursor_children(cursor);
    for (unsigned i = 0; cursor_at(children, i).kind == CXCursor_VariableRef; i++) {
        CXCursor capture = cursor_at(children, i), variable = clang_getCursorReferenced(capture);
        if (clang_equalLocations(clang_getCursorLocation(capture), clang_getCursorLocation(variable)))
            node_add(lowering, node, lower_variable(lowering, variable));
    }
    if (function.kind == CXCursor_FunctionTemplate) {
        note_template(lowering, cursor);
        note_generic_class(lowering, function);
    } else {
        lower_later(lowering, function);
    }
    g_ptr_array_add(lowering->lambdas, node);
    struct node *body = node_close(lowering, node_open(lowering, NODE_BLOCK, cursor_at(children, children->len - 1)));
    draft_of(node)->run.last = draft_of(body)->run.last;
    return node_close(lowering, node);
}

/* A generic lambda stands for the first instantiation of its call operator. libclang has an operator's text begin at
 * the end of its parameters, so it takes the lambda's. */
void join_lambdas(struct lowering *lowering)
{
    g_autoptr(GHashTable) lambdas = g_hash_table_new(NULL, NULL);
    FOR_EACH (struct node *, lambda, lowering->lambdas)
        g_hash_table_insert(lambdas, lambda->symbol->owner, lambda);
    FOR_EACH (struct node *, root, lowering->unit->roots) {
        struct node *lambda = root->symbol->owner ? g_hash_table_lookup(lambdas, root->symbol->owner) : NULL;
        if (!lambda || root->symbol->name != lambda->symbol->name)
            continue;
        if (!lambda->symbol->definition)
            lambda->symbol = root->symbol;
        root->place = lambda->place;
        root->spelling = lambda->spelling;
        root->expansion = lambda->expansion;
    }
}
