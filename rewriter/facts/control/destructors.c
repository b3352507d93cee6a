#include "facts/control/destructors.h"

#include "model/handle.h"
#include "model/token.h"

enum { MAX_DEPTH = 4 };

struct symbol *type_destructor(const struct unit *unit, const struct type *type)
{
    if (!type || type->kind != TYPE_RECORD || type->is_system)
        return NULL;
    /* Instances of a template share a name, so the very type comes first. Its `auto` and `const` forms share its
     * fields. */
    struct symbol *found = NULL;
    FOR_EACH (struct symbol *, symbol, unit->symbols)
        if (symbol->is_destructor && symbol->owner && symbol->owner->name == type->name &&
            (!found || symbol->owner->fields == type->fields))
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

static bool is_call_of(const struct node *node, const char *names)
{
    return node_is(node, NODE_CALL) && node->symbol && node->symbol->is_system &&
           name_is_any(node->symbol->name, names);
}

/* Whether a local is only reached into or added to, so that it alone holds its objects until it ends. */
static bool keeps_its_objects(const struct symbol *local, bool *is_filled)
{
    static const char ADDERS[] = "emplace_back push_back emplace_front push_front";
    static const char READERS[] = "operator-> operator* operator[] get at front back data size empty reserve";
    FOR_EACH_NODE (node, variable_scope(local)) {
        if (node->kind >= NODE_NAME && type_is_closure(node->type) && span_has_word(node->expansion, local->name))
            return false;
        if (node->kind != NODE_NAME || node->symbol != local)
            continue;
        const struct node *user = node_user(node);
        *is_filled |= is_call_of(user, ADDERS);
        if (!node_is(user, NODE_FOR_RANGE) &&
            !((is_call_of(user, ADDERS) || is_call_of(user, READERS)) && node_within(node, call_argument_at(user, 0))))
            return false;
    }
    return true;
}

static bool may_share_itself(const struct type *type)
{
    FOR_EACH (const struct type *, base, type->bases)
        if (base->is_system || may_share_itself(base))
            return true;
    return false;
}

/* The first argument of a standard template, if that may have a destructor of the project's; else NULL. */
static const struct type *type_held_by(const struct type *type)
{
    const struct type *held =
        type->is_system && type->arguments && type->arguments->len ? type->arguments->pdata[0] : NULL;
    return held && held->kind == TYPE_RECORD && (!held->is_system || type_is_class(held, "std::unique_ptr")) ? held
                                                                                                             : NULL;
}

/* The type of the objects that surely end with a local: its elements', that of what it alone shares, or its own. */
static const struct type *type_ended_by(const struct node *declarator)
{
    const struct type *type = declarator->type;
    while (type->kind == TYPE_ARRAY && type->element)
        type = type->element;
    const struct type *held = type_held_by(type);
    if (!held || type_is_class(type, "std::array"))
        return held ? held : type;
    const struct node *made = node_bare(node_child(declarator, 0));
    while (node_is(made, NODE_CALL) && made->symbol && made->symbol->is_constructor && call_argument_count(made) == 1)
        made = node_bare(call_argument_at(made, 0));
    bool is_shared = type_is_class(type, "std::shared_ptr"), is_filled = false;
    if (is_shared ? (!node_is(made, NODE_NEW) && !is_call_of(made, "make_shared")) || may_share_itself(held)
                  : !name_is_any(type->name, "std::vector std::deque std::list"))
        return type;
    return keeps_its_objects(declarator->symbol, &is_filled) && (is_shared || is_filled) ? held : type;
}

static const struct ending *ending_of(struct project *project, const struct node *declarator)
{
    static const char question;
    if (declarator->kind != NODE_VARIABLE || declarator->unit->language != LANGUAGE_CXX || !declarator->symbol ||
        declarator->symbol->kind != SYMBOL_LOCAL ||
        (declarator->type->kind != TYPE_RECORD && declarator->type->kind != TYPE_ARRAY) ||
        !node_is(declarator->parent, NODE_DECLARATION) || !node_is(declarator->parent->parent, NODE_BLOCK))
        return NULL;
    /* What ends with a standard holder depends on how the variable is used. */
    const void *owner = type_held_by(declarator->type) ? (void *)declarator : declarator->type;
    void **slot = project_memo(project, (struct memo_key){&question, declarator->unit, owner, 0});
    struct ending *ending = *slot;
    if (!ending) {
        g_autoptr(GPtrArray) way = g_ptr_array_new();
        ending = *slot = ARENA_NEW(project->arena, struct ending);
        *ending = (struct ending){arena_list(project->arena), arena_list(project->arena)};
        add_endings(project, ending, declarator->unit, type_ended_by(declarator), way);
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

static bool gives_away(struct project *project, const struct node *name)
{
    static const char SELECTORS[] = "operator* operator[] at front back";
    static const char *const GIVERS[] = {"move", "swap", "release", "exchange", NULL};
    const struct node *user = node_user(name);
    if (node_is(user, NODE_FOR_RANGE) && node_within(name, user->children[1]))
        return user->children[0]->symbol && local_is_given_away(project, user->children[0]->symbol);
    while ((node_is(user, NODE_MEMBER) || node_is(user, NODE_INDEX) || is_call_of(user, SELECTORS)) &&
           type_referent(user->type)->kind == TYPE_RECORD)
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
            is_given = is_given || (name->kind == NODE_NAME && name->symbol == local && gives_away(project, name));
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
