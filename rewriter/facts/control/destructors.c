#include "facts/control/destructors.h"

#include "model/handle.h"

enum { MAX_DEPTH = 4 };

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

/* What the end of an object runs. */
struct ending {
    GPtrArray *destructors; /* struct symbol */
    GPtrArray *ways;        /* for each, the fields (struct symbol) that lead to its object */
};

static void add_endings(struct project *project, struct ending *ending, const struct unit *unit,
                        const struct type *type, GPtrArray *way)
{
    if (!type || type->kind != TYPE_RECORD || way->len > MAX_DEPTH)
        return;
    /* A pointer is not told from what it points at. One with a deleter of its own may do anything instead. */
    if (type_is_class(type, "std::unique_ptr") && type->arguments && type->arguments->len == 2 &&
        type_is_class(type->arguments->pdata[1], "std::default_delete"))
        type = type->arguments->pdata[0];
    if (type->kind != TYPE_RECORD || type->is_system)
        return;
    struct symbol *destructor = type_destructor(unit, type);
    if (destructor) {
        g_ptr_array_add(ending->destructors, destructor);
        g_ptr_array_add(ending->ways, arena_list(project->arena));
        g_ptr_array_extend(ending->ways->pdata[ending->ways->len - 1], way, NULL, NULL);
    }
    for (unsigned i = type->fields && !type->is_union ? type->fields->len : 0; i-- > 0;) {
        struct symbol *field = type->fields->pdata[i];
        g_ptr_array_add(way, field);
        if (field->kind == SYMBOL_FIELD)
            add_endings(project, ending, unit, field->type, way);
        g_ptr_array_remove_index(way, way->len - 1);
    }
    for (unsigned i = type->bases ? type->bases->len : 0; i-- > 0;)
        add_endings(project, ending, unit, type->bases->pdata[i], way);
}

static const struct ending *ending_of(struct project *project, const struct node *declarator)
{
    static const char question;
    if (declarator->kind != NODE_VARIABLE || declarator->unit->language != LANGUAGE_CXX || !declarator->symbol ||
        declarator->symbol->kind != SYMBOL_LOCAL || declarator->type->kind != TYPE_RECORD ||
        !node_is(declarator->parent, NODE_DECLARATION) || !node_is(declarator->parent->parent, NODE_BLOCK))
        return NULL;
    void **slot = project_memo(project, (struct memo_key){&question, declarator->unit, declarator->type, 0});
    struct ending *ending = *slot;
    if (!ending) {
        g_autoptr(GPtrArray) way = g_ptr_array_new();
        ending = *slot = ARENA_NEW(project->arena, struct ending);
        *ending = (struct ending){arena_list(project->arena), arena_list(project->arena)};
        add_endings(project, ending, declarator->unit, declarator->type, way);
    }
    return ending->destructors->len ? ending : NULL;
}

const GPtrArray *destructors_of(struct project *project, const struct node *declarator)
{
    const struct ending *ending = ending_of(project, declarator);
    return ending ? ending->destructors : NULL;
}

static struct node *make_node(struct arena *arena, const struct node *declarator, enum node_kind kind,
                              struct symbol *symbol)
{
    struct node *node = ARENA_NEW(arena, struct node);
    *node = (struct node){kind,
                          .type = symbol->type,
                          .symbol = symbol,
                          .expansion = node_place(declarator),
                          .children = ARENA_ARRAY(arena, struct node *, 2),
                          .unit = declarator->unit};
    return node;
}

static struct node *with_child(struct node *parent, struct node *child)
{
    child->parent = parent;
    parent->children[parent->count++] = child;
    return parent;
}

GPtrArray *destructor_calls(struct project *project, const struct node *declarator, struct node *leaver)
{
    struct arena *arena = project->arena;
    const struct ending *ending = ending_of(project, declarator);
    GPtrArray *calls = arena_list(arena);
    for (unsigned i = 0; ending && i < ending->destructors->len; i++) {
        struct symbol *destructor = ending->destructors->pdata[i];
        struct node *call = make_node(arena, declarator, NODE_CALL, destructor),
                    *object = make_node(arena, declarator, NODE_NAME, declarator->symbol);
        FOR_EACH (struct symbol *, field, (GPtrArray *)ending->ways->pdata[i])
            object = with_child(make_node(arena, declarator, NODE_MEMBER, field), object);
        with_child(with_child(call, make_node(arena, declarator, NODE_NAME, destructor)), object);
        call->parent = leaver;
        call->position = leaver->count;
        g_ptr_array_add(calls, call);
    }
    return calls;
}

static bool gives_away(const struct node *name)
{
    static const char *const GIVERS[] = {"move", "swap", "release", "exchange", NULL};
    const struct node *user = node_user(name);
    while (node_is(user, NODE_MEMBER) && user->type->kind == TYPE_RECORD)
        user = node_user(user);
    while (node_is(user, NODE_CALL) && user->symbol && user->symbol->is_constructor && call_argument_count(user) == 1)
        user = node_user(user);
    return node_is(user, NODE_RETURN) ||
           (node_is(user, NODE_CALL) && user->symbol && g_strv_contains(GIVERS, user->symbol->name));
}

bool local_is_given_away(struct project *project, const struct symbol *local)
{
    static const char question;
    void **slot = project_memo(project, (struct memo_key){&question, local, NULL, 0});
    if (!*slot) {
        const struct node *scope = variable_scope(local);
        bool is_given = false;
        FOR_EACH_NODE (name, scope)
            is_given = is_given || (name->kind == NODE_NAME && name->symbol == local && gives_away(name));
        *slot = GINT_TO_POINTER(1 + is_given);
    }
    return *slot == GINT_TO_POINTER(2);
}

bool destroys_given_away(struct project *project, const struct node *call)
{
    const struct node *object = call_is_destruction(call) ? call_argument_at(call, 0) : NULL;
    while (node_is(object, NODE_MEMBER))
        object = node_child(object, 0);
    return node_is(object, NODE_NAME) && object->symbol && object->symbol->kind == SYMBOL_LOCAL &&
           local_is_given_away(project, object->symbol);
}

bool call_is_destruction(const struct node *call)
{
    return node_is(call, NODE_CALL) && call->symbol && call->symbol->is_destructor;
}
