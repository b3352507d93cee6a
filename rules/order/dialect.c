#include "order/dialect.h"

#include "edit/layout.h"
#include "edit/statement.h"
#include "facts/link/link.h"
#include "facts/status/quiet.h"
#include "model/directive.h"
#include "model/token.h"
#include "proofs/ordering/action.h"
#include "proofs/ordering/command.h"

#include <string.h>

struct queue_text queue_of_spelling(struct arena *arena, struct naming spelling)
{
    if (!spelling.text)
        return (struct queue_text){0};
    const struct type *type = type_referent(spelling.type);
    bool is_pointer = !type_is_queue(type);
    if (is_pointer)
        type = type->element                             ? type->element
               : type->arguments && type->arguments->len ? type->arguments->pdata[0]
                                                         : NULL;
    if (type_is_class(type, "cl::CommandQueue"))
        return (struct queue_text){arena_printf(arena, "%s%s", spelling.text, is_pointer ? "->" : "."), true};
    return (struct queue_text){
        type_is_queue(type) ? arena_printf(arena, "%s%s", is_pointer ? "*" : "", spelling.text) : NULL, false};
}

/* Whether a call only works out a value: each function that it may run calls nothing and writes only its own locals. */
static bool only_reads(struct project *project, const struct node *call)
{
    const GPtrArray *callees = link_callees(project, call);
    FOR_EACH (struct node *, callee, callees) {
        FOR_EACH_NODE (node, callee) {
            const struct node *target = node_target(node);
            const struct symbol *own = node->kind == NODE_VARIABLE ? node->symbol : node_variable(target);
            bool is_own =
                own && own->kind != SYMBOL_GLOBAL && (node->kind == NODE_VARIABLE || own->type->kind != TYPE_REFERENCE);
            if ((target && !is_own) || node->kind == NODE_CALL || node->kind == NODE_UNSEEN ||
                node->kind == NODE_UNKNOWN || node->kind == NODE_NEW || node->kind == NODE_DELETE)
                return false;
        }
    }
    return callees && callees->len && call->symbol && !call->symbol->is_virtual && !call->symbol->copies;
}

/* A getter may be called again; `next_queue()` and `queues[i++]` may not. */
static bool may_be_repeated(struct project *project, struct moment expression)
{
    FOR_EACH_NODE (node, expression.node)
        if (node_target(node) ||
            (node->kind == NODE_CALL && !node->has_value && !(node->symbol && node->symbol->is_system) &&
             location_of(project, moment_beside(expression, node))->kind == LOCATION_COMPUTED &&
             !only_reads(project, node)))
            return false;
    return true;
}

struct queue_text queue_of_call(struct pass *pass, struct moment call)
{
    struct project *project = pass->project;
    struct node *queue = call_argument(call.node, ROLE_QUEUE);
    if (!queue)
        return (struct queue_text){"cl::CommandQueue::getDefault().", true};
    if (!may_be_repeated(project, moment_beside(call, queue)))
        return (struct queue_text){0};
    struct span whole = call.node->spelling, name = call.node->name;
    if (call_has_receiver(call.node) && expression_is_written(call.node) && span_contains(whole, name))
        return (struct queue_text){layout_copy((struct span){whole.source, whole.begin, name.begin}), true};
    if (expression_is_written(queue) && !call_has_receiver(call.node))
        return queue_of_spelling(pass->arena, (struct naming){layout_copy(queue->spelling), queue->type, queue});
    return queue_of_spelling(pass->arena, spell_object(pass->project, command_at(project, call)->queue, call));
}

const char *queue_call(struct arena *arena, struct queue_text queue, const char *function, const char *method,
                       const char *arguments)
{
    if (queue.is_binding)
        return arena_printf(arena, "%s%s(%s)", queue.text, method, arguments);
    return arena_printf(arena, "%s(%s%s%s)", function, queue.text, *arguments ? ", " : "", arguments);
}

const char *null_pointer(const struct node *beside)
{
    struct source *source = beside->expansion.source;
    bool is_modern =
        beside->unit->language == LANGUAGE_CXX && span_has_word((struct span){source, 0, source->size}, "nullptr");
    return is_modern ? "nullptr" : "NULL";
}

/* The name in `name(call);`, if a failure there ends the program. One that returns or jumps may not suit another place.
 */
static const char *checker_of(struct project *project, const struct node *call)
{
    struct statement statement = statement_of(call);
    if (!statement.span.source || !expression_is_written(call) || call->type->kind != TYPE_INTEGER)
        return NULL;
    const struct token *name = token_from(statement.span.source, statement.span.begin), *open = token_next(name);
    const struct token *close = token_is(open, "(") ? token_partner(open) : NULL;
    if (!close || name->kind != TOKEN_WORD || token_next(open)->span.begin != call->spelling.begin ||
        token_previous(close)->span.end != call->spelling.end || !token_is(token_next(close), ";") ||
        token_next(close)->span.end != statement.span.end || statement.first != statement.last)
        return NULL;
    FOR_EACH_NODE (node, statement.first)
        if (node->kind == NODE_RETURN || node->kind == NODE_GOTO ||
            (node == statement.first && node->kind == NODE_DECLARATION) ||
            (node->kind == NODE_ASSIGN && node_variable(node->children[0]) &&
             !statement_holds(statement, node_variable(node->children[0])->definition)))
            return NULL;
    return is_quiet_on_success(project, statement.first, statement.last, call, 0) ? span_text(name->span) : NULL;
}

const char *checked_like_neighbours(struct project *project, const struct node *beside, const char *call)
{
    struct arena *arena = project->arena;
    const char *checker = NULL;
    FOR_EACH_NODE (node, node_function(beside)) {
        if (checker && node->expansion.begin > beside->expansion.begin)
            break;
        /* A checker that is used under another #if may be defined only there. */
        bool is_model =
            call_known(node) && branch_is_within(branch_around(beside->expansion), branch_around(node->expansion));
        const char *name = is_model ? checker_of(project, node) : NULL;
        checker = name ? name : checker;
    }
    return checker ? arena_printf(arena, "%s(%s);", checker, call) : arena_printf(arena, "%s;", call);
}
