/* A location is spelled from its end: by a variable in scope that stands for it, else by its parent and one step. */
#include "proofs/ordering/spelling.h"

#include "facts/link/link.h"
#include "proofs/ordering/ordering.h"
#include "proofs/ordering/walk.h"

#include <inttypes.h>
#include <string.h>

static void add_variable(GPtrArray *variables, struct node *declarator)
{
    if (!node_is(declarator, NODE_VARIABLE) || !declarator->symbol || !*declarator->symbol->name)
        return;
    FOR_EACH (struct node *, inner, variables)
        if (inner->symbol->name == declarator->symbol->name)
            return;
    g_ptr_array_add(variables, declarator);
}

/* NODE_VARIABLE, innermost first. Those that a macro declares around the node are gone outside its invocation. */
static GPtrArray *variables_in_scope(struct arena *arena, const struct node *node)
{
    GPtrArray *variables = arena_list(arena);
    const struct node *statement = node_statement(node);
    for (const struct node *part = statement; part && part->parent; part = part->parent) {
        for (unsigned i = node_position(part); i-- > 0;) {
            struct node *earlier = part->parent->children[i];
            while (earlier->kind == NODE_LABEL || earlier->kind == NODE_CASE)
                earlier = earlier->children[earlier->count - 1];
            if (earlier->expansion.begin >= node->expansion.begin)
                continue;
            add_variable(variables, earlier);
            for (unsigned j = 0; earlier->kind == NODE_DECLARATION && j < earlier->count; j++)
                add_variable(variables, earlier->children[j]);
        }
    }
    return variables;
}

struct speller {
    struct project *project;
    struct moment at;
    GPtrArray *variables;
};

static struct speller speller_at(struct project *project, struct moment at)
{
    return (struct speller){project, at, variables_in_scope(project->arena, at.node)};
}

static struct spelling spell_variable(const struct symbol *variable)
{
    return (struct spelling){variable->name, type_referent(variable->type)};
}

static bool is_hidden(const struct speller *speller, const struct symbol *symbol)
{
    FOR_EACH (struct node *, declarator, speller->variables)
        if (declarator->symbol->name == symbol->name)
            return true;
    return false;
}

static bool is_visible_global(const struct speller *speller, const struct symbol *symbol)
{
    const struct span at = speller->at.node->expansion;
    return symbol->kind == SYMBOL_GLOBAL && !node_function(symbol->definition) && !is_hidden(speller, symbol) &&
           !(symbol->at.source == at.source && symbol->at.begin > at.begin);
}

static struct spelling spell_global(const struct speller *speller, const struct symbol *identity)
{
    const struct unit *unit = speller->at.node->unit;
    FOR_EACH (struct symbol *, symbol, unit->symbols)
        if (symbol->name == identity->name && is_visible_global(speller, symbol) &&
            link_identity(speller->project, unit, symbol) == identity)
            return (struct spelling){symbol->qualified, symbol->type};
    return (struct spelling){0};
}

static bool is_pointer_like(const struct type *type)
{
    return type->kind == TYPE_POINTER || type->kind == TYPE_ARRAY || type_is_class(type, "std::unique_ptr") ||
           type_is_class(type, "std::shared_ptr");
}

static struct spelling spell_field(struct arena *arena, struct spelling whole, const struct symbol *field)
{
    if (!whole.text)
        return whole;
    const char *selector = !*whole.text ? "" : is_pointer_like(whole.type) ? "->" : ".";
    return (struct spelling){arena_printf(arena, "%s%s%s", whole.text, selector, field->name),
                             type_referent(field->type)};
}

static const struct type *element_type(const struct type *type)
{
    return type->element ? type->element : type->arguments && type->arguments->len ? type->arguments->pdata[0] : NULL;
}

static bool is_own_object(const struct speller *speller, const struct location *location)
{
    const struct symbol *function = speller->at.activation->frame->function->symbol;
    struct moment receiver = moment_argument(speller->at.activation, NULL);
    if (!function->is_method || g_strcmp0(function->name, "operator()") == 0)
        return false;
    return receiver.node ? location_of(speller->project, receiver) == location
                         : location->kind == LOCATION_VARIABLE && !location->symbol &&
                               location->activation == speller->at.activation;
}

static struct spelling spell_location(const struct speller *speller, const struct location *location)
{
    struct arena *arena = speller->project->arena;
    FOR_EACH (struct node *, declarator, speller->variables)
        if (location_of(speller->project, moment_beside(speller->at, declarator)) == location)
            return spell_variable(declarator->symbol);
    if (location->kind == LOCATION_VARIABLE && location->symbol && !location->activation)
        return spell_global(speller, location->symbol);
    if (location->kind == LOCATION_FIELD && is_own_object(speller, location->parent))
        return is_hidden(speller, location->symbol) ? (struct spelling){0} : spell_variable(location->symbol);
    if (location->kind == LOCATION_FIELD)
        return spell_field(arena, spell_location(speller, location->parent), location->symbol);
    if (location->kind != LOCATION_ELEMENT)
        return (struct spelling){0};
    struct spelling array = spell_location(speller, location->parent);
    const char *index = location->index ? spell_location(speller, location->index).text
                                        : arena_printf(arena, "%" PRId64, location->number);
    if (!array.text || !index || !element_type(array.type))
        return (struct spelling){0};
    return (struct spelling){arena_printf(arena, "%s[%s]", array.text, index), element_type(array.type)};
}

struct spelling spell_object(struct project *project, const struct object *object, struct moment at)
{
    struct speller speller = speller_at(project, at);
    struct spelling spelling = object->location ? spell_location(&speller, object->location) : (struct spelling){0};
    FOR_EACH (struct node *, declarator, spelling.text ? NULL : speller.variables) {
        bool is_set = declarator->symbol->kind == SYMBOL_PARAMETER || declarator->count;
        if (is_set && type_is_queue(declarator->type) &&
            relate(project, object, object_at(project, moment_beside(at, declarator)), true) == RELATION_SAME)
            return spell_variable(declarator->symbol);
    }
    return spelling;
}

static struct spelling queue_within(struct arena *arena, struct spelling whole)
{
    if (type_is_queue(whole.type))
        return whole;
    const struct type *record = whole.type->kind == TYPE_POINTER ? whole.type->element : whole.type;
    FOR_EACH (struct symbol *, field, record ? record->fields : NULL)
        if (type_is_queue(field->type))
            return spell_field(arena, whole, field);
    return (struct spelling){0};
}

struct spelling spell_some_queue(struct project *project, struct moment at)
{
    struct speller speller = speller_at(project, at);
    const struct symbol *function = at.activation->frame->function->symbol;
    struct spelling queue = {0};
    FOR_EACH (struct node *, declarator, speller.variables)
        queue = queue.text ? queue : queue_within(project->arena, spell_variable(declarator->symbol));
    if (!queue.text && function->is_method && function->owner)
        queue = queue_within(project->arena, (struct spelling){"", function->owner});
    FOR_EACH (struct symbol *, symbol, at.node->unit->symbols)
        if (!queue.text && !symbol->is_system && is_visible_global(&speller, symbol))
            queue = queue_within(project->arena, spell_variable(symbol));
    return queue;
}

/* Whether nothing that is written after a name, or in a loop, assigns what it names. */
static bool is_settled(struct project *project, const struct node *name)
{
    FOR_EACH (struct node *, reference, link_references(project, name->unit, name->symbol))
        if (reference->kind != NODE_ENTRY && node_may_be_written(reference) &&
            (node_function(reference) != node_function(name) || node_is_in_loop(reference) ||
             reference->expansion.begin > name->expansion.begin))
            return false;
    return true;
}

static const char *spell_sum(const struct speller *speller, struct moment expression);

/* A name or a field of another moment; in parentheses if it has to be put as the expression that it stands for. */
static const char *spell_operand(const struct speller *speller, struct moment operand)
{
    struct project *project = speller->project;
    const struct node *name = operand.node;
    if (name->symbol->kind == SYMBOL_ENUMERATOR)
        return !is_hidden(speller, name->symbol) && name->unit == speller->at.node->unit ? span_text(name->spelling)
                                                                                         : NULL;
    if (node_is_evaluated(name) && !is_settled(project, name))
        return NULL;
    if (operand.activation == speller->at.activation && list_has(speller->variables, name->symbol->definition))
        return name->symbol->name;
    const char *text = spell_location(speller, location_of(project, operand)).text;
    struct moment origin = moment_origin(project, operand);
    if (text || origin.node == name || !node_is_evaluated(name))
        return text;
    text = spell_sum(speller, origin);
    return text && origin.node->count ? arena_printf(project->arena, "(%s)", text) : text;
}

/* The expression's own text, with each variable put as it is known at the speller's moment. */
static const char *spell_sum(const struct speller *speller, struct moment expression)
{
    const struct node *whole = expression.node;
    struct span span = whole->spelling;
    if ((whole->place != PLACE_FILE && whole->place != PLACE_ARGUMENT) || node_has_effects(whole))
        return NULL;
    g_autoptr(GString) text = g_string_new(NULL);
    for (const struct node *part = whole, *next; part; part = next) {
        bool is_name = (part->kind == NODE_NAME || part->kind == NODE_MEMBER) && part->symbol;
        next = is_name ? node_after(part, whole) : node_next(part, whole);
        if ((part->kind == NODE_INDEX || part->op == OP_DEREFERENCE) && node_is_evaluated(part))
            return NULL;
        const char *operand = is_name ? spell_operand(speller, moment_beside(expression, part)) : "";
        if (!operand || (is_name && !span_contains(span, part->spelling) && strcmp(operand, part->symbol->name) != 0))
            return NULL;
        if (is_name && span_contains(span, part->spelling)) {
            g_string_append_printf(text, "%s%s",
                                   span_text((struct span){span.source, span.begin, part->spelling.begin}), operand);
            span.begin = part->spelling.end;
        }
    }
    return arena_printf(speller->project->arena, "%s%s", text->str, span_text(span));
}

const char *spell_integer(struct project *project, struct moment expression, struct moment at)
{
    struct speller speller = speller_at(project, at);
    return spell_sum(&speller, expression);
}

struct stay {
    struct walk walk;
    const struct object *object;
    struct moment to;
    bool has_changed;
};

static bool visit_stay(struct walk *walk, struct moment at, const struct action *action, struct path *path)
{
    struct stay *stay = (struct stay *)walk;
    FOR_EACH (struct value *, value, action->kind == ACTION_COMMAND ? stay->object->values : NULL)
        path->has_moved[0] |= value->origin == at.node;
    bool is_end = at.node == stay->to.node && at.activation == stay->to.activation;
    stay->has_changed |= path->has_moved[0] && (is_end || !stay->to.node);
    bool is_start = stay->to.node && at.node == walk->start.node && at.activation == walk->start.activation;
    return !is_end && !is_start && !stay->has_changed;
}

bool object_stays(struct project *project, const struct object *object, struct moment from, struct moment to)
{
    struct stay stay = {
        {project, from, .is_thorough = true, .watched = {object->location}, .visit = visit_stay}, object, to, false};
    walk_paths(&stay.walk);
    return !stay.has_changed && !stay.walk.is_cut_short;
}
