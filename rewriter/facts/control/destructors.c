#include "facts/control/destructors.h"

struct symbol *destructor_of(const struct node *declarator)
{
    const struct type *type = declarator->type;
    if (declarator->kind != NODE_VARIABLE || declarator->unit->language != LANGUAGE_CXX || !declarator->symbol ||
        declarator->symbol->kind != SYMBOL_LOCAL || type->kind != TYPE_RECORD || type->is_system ||
        !node_is(declarator->parent, NODE_DECLARATION) || !node_is(declarator->parent->parent, NODE_BLOCK))
        return NULL;
    return type_destructor(declarator->unit, type);
}

struct symbol *type_destructor(const struct unit *unit, const struct type *type)
{
    if (!type || type->kind != TYPE_RECORD || type->is_system)
        return NULL;
    /* Instances of a template share a name, so the very type comes first. */
    struct symbol *found = NULL;
    FOR_EACH (struct symbol *, symbol, unit->symbols)
        if (symbol->is_destructor && symbol->owner && symbol->owner->name == type->name &&
            (!found || symbol->owner == type))
            found = symbol;
    return found;
}

struct node *destructor_call(struct arena *arena, const struct node *declarator, struct node *leaver)
{
    struct node *call = ARENA_ARRAY(arena, struct node, 3), *callee = call + 1, *object = call + 2;
    struct symbol *destructor = destructor_of(declarator);
    const struct node common = {
        .kind = NODE_NAME, .expansion = node_place(declarator), .parent = call, .unit = declarator->unit};
    *call = *callee = *object = common;
    call->kind = NODE_CALL;
    call->symbol = callee->symbol = destructor;
    call->type = callee->type = destructor->type;
    call->parent = leaver;
    call->position = leaver->count;
    call->children = ARENA_ARRAY(arena, struct node *, 2);
    call->children[call->count++] = callee;
    call->children[call->count++] = object;
    object->symbol = declarator->symbol;
    object->type = declarator->type;
    return call;
}

bool call_is_destruction(const struct node *call)
{
    return node_is(call, NODE_CALL) && call->symbol && call->symbol->is_destructor;
}
