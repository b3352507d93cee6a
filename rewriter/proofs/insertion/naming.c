/* A location is spelled from its end: by a variable in scope that stands for it, else by its parent and one step. */
#include "proofs/insertion/naming.h"

#include "facts/link/link.h"
#include "facts/writes/writes.h"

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

static struct node *make_node(const struct speller *speller, struct node node, const struct node *first,
                              const struct node *second)
{
    struct node *made = ARENA_NEW(speller->project->arena, struct node);
    *made = node;
    made->unit = speller->at.node->unit;
    made->parent = speller->at.node;
    made->expansion = speller->at.node->expansion;
    made->children = ARENA_ARRAY(speller->project->arena, struct node *, 2);
    made->children[0] = (struct node *)first;
    made->children[1] = (struct node *)second;
    made->count = (first != NULL) + (second != NULL);
    return made;
}

static struct naming spell_variable(const struct speller *speller, struct symbol *variable)
{
    return (struct naming){
        variable->kind == SYMBOL_GLOBAL && !node_function(variable->definition) ? variable->qualified : variable->name,
        type_referent(variable->type),
        make_node(speller, (struct node){NODE_NAME, .type = variable->type, .symbol = variable}, NULL, NULL)};
}

static struct naming spell_this(const struct speller *speller)
{
    struct type *owner = speller->at.activation->frame->function->symbol->owner;
    return (struct naming){"", owner, make_node(speller, (struct node){NODE_THIS, .type = owner}, NULL, NULL)};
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

static struct naming spell_global(const struct speller *speller, const struct symbol *identity)
{
    const struct unit *unit = speller->at.node->unit;
    FOR_EACH (struct symbol *, symbol, unit->symbols)
        if (symbol->name == identity->name && is_visible_global(speller, symbol) &&
            link_identity(speller->project, unit, symbol) == identity)
            return spell_variable(speller, symbol);
    return (struct naming){0};
}

static struct naming spell_field(const struct speller *speller, struct naming whole, struct symbol *field)
{
    if (!whole.text)
        return whole;
    const char *selector = !*whole.text ? "" : type_is_pointer_like(whole.type) ? "->" : ".";
    return (struct naming){
        arena_printf(speller->project->arena, "%s%s%s", whole.text, selector, field->name), type_referent(field->type),
        make_node(speller, (struct node){NODE_MEMBER, .type = field->type, .symbol = field}, whole.node, NULL)};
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

static struct naming spell_location(const struct speller *speller, const struct location *location)
{
    struct arena *arena = speller->project->arena;
    FOR_EACH (struct node *, declarator, speller->variables)
        if (location_of(speller->project, moment_beside(speller->at, declarator)) == location)
            return spell_variable(speller, declarator->symbol);
    if (location->kind == LOCATION_VARIABLE && location->symbol && !location->activation)
        return spell_global(speller, location->symbol);
    if (location->kind == LOCATION_FIELD && is_own_object(speller, location->parent))
        return is_hidden(speller, location->symbol) ? (struct naming){0}
                                                    : spell_field(speller, spell_this(speller), location->symbol);
    if (location->kind == LOCATION_FIELD)
        return spell_field(speller, spell_location(speller, location->parent), location->symbol);
    if (location->kind != LOCATION_ELEMENT)
        return (struct naming){0};
    struct naming array = spell_location(speller, location->parent);
    struct naming index =
        location->index
            ? spell_location(speller, location->index)
            : (struct naming){arena_printf(arena, "%" PRId64, location->number), NULL,
                              make_node(speller,
                                        (struct node){NODE_NUMBER, .has_value = true, .value = location->number}, NULL,
                                        NULL)};
    if (!array.text || !index.text || !element_type(array.type))
        return (struct naming){0};
    struct node element = {NODE_INDEX, .type = (struct type *)element_type(array.type)};
    return (struct naming){arena_printf(arena, "%s[%s]", array.text, index.text), element.type,
                           make_node(speller, element, array.node, index.node)};
}

struct naming spell_object(struct project *project, const struct object *object, struct moment at)
{
    struct speller speller = speller_at(project, at);
    struct naming spelling = object->location ? spell_location(&speller, object->location) : (struct naming){0};
    FOR_EACH (struct node *, declarator, spelling.text ? NULL : speller.variables) {
        bool is_set = declarator->symbol->kind == SYMBOL_PARAMETER || declarator->count;
        if (is_set && type_is_queue(declarator->type) &&
            relate(project, object, object_at(project, moment_beside(at, declarator)), true) == RELATION_SAME)
            return spell_variable(&speller, declarator->symbol);
    }
    return spelling;
}

static struct naming queue_within(const struct speller *speller, struct naming whole)
{
    if (type_is_queue(whole.type))
        return whole;
    const struct type *record = whole.type->kind == TYPE_POINTER ? whole.type->element : whole.type;
    FOR_EACH (struct symbol *, field, record ? record->fields : NULL)
        if (type_is_queue(field->type))
            return spell_field(speller, whole, field);
    return (struct naming){0};
}

struct naming spell_some_queue(struct project *project, struct moment at)
{
    struct speller speller = speller_at(project, at);
    const struct symbol *function = at.activation->frame->function->symbol;
    struct naming queue = {0};
    FOR_EACH (struct node *, declarator, speller.variables)
        queue = queue.text ? queue : queue_within(&speller, spell_variable(&speller, declarator->symbol));
    if (!queue.text && function->is_method && function->owner)
        queue = queue_within(&speller, spell_this(&speller));
    FOR_EACH (struct symbol *, symbol, at.node->unit->symbols)
        if (!queue.text && !symbol->is_system && is_visible_global(&speller, symbol))
            queue = queue_within(&speller, spell_variable(&speller, symbol));
    return queue;
}

/* Whether nothing that is written after a name, or in a loop, assigns what it names. */
static bool is_settled(struct project *project, const struct node *name)
{
    const struct writes *writes = writes_of(project, name->unit, name->symbol);
    FOR_EACH (struct write *, write, writes->all)
        if (write->mention->kind != NODE_ENTRY &&
            (node_function(write->at) != node_function(name) || node_is_in_loop(write->at) ||
             write->mention->expansion.begin > name->expansion.begin))
            return false;
    return surely(writes->is_complete);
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
