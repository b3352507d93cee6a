#include "order/svm.h"

#include "edit/layout.h"
#include "edit/statement.h"
#include "facts/control/destructors.h"
#include "facts/link/link.h"
#include "order/dialect.h"
#include "order/hazards.h"
#include "proofs/insertion/insertion.h"

#include <string.h>

GPtrArray *svm_allocations(struct pass *pass)
{
    GPtrArray *calls = arena_list(pass->arena);
    GHashTable *places = span_table(pass->arena);
    FOR_EACH (struct node *, call, link_known_calls(pass->project))
        if (call_kind(call) == CALL_SVM_ALLOCATE && node_function(call) && g_hash_table_add(places, &call->expansion))
            g_ptr_array_add(calls, call);
    return calls;
}

/* Whether a statement only releases and frees, so that a wait before it serves what follows as well. */
static bool only_releases(struct statement statement)
{
    bool releases = false;
    FOR_EACH_NODE (node, statement.first == statement.last ? statement.first : NULL) {
        if (node->kind != NODE_CALL)
            continue;
        const char *name = node->symbol ? node->symbol->name : "";
        if (call_kind(node) != CALL_SVM_FREE && !g_str_has_prefix(name, "clRelease") && strcmp(name, "free") != 0)
            return false;
        releases |= call_kind(node) == CALL_SVM_FREE;
    }
    return releases;
}

/* The first of a run of frees, or the loop or `if` that holds nothing but frees. */
static struct statement start_of_frees(struct statement statement)
{
    while (statement.span.source) {
        struct statement previous = statement_previous(statement);
        const struct node *outer = statement.first->parent;
        outer = outer->kind == NODE_BLOCK ? outer->parent : outer;
        bool is_loop = node_is(outer, NODE_FOR) || node_is(outer, NODE_FOR_RANGE);
        if (node_is(statement.first->parent, NODE_LABEL) || node_is(statement.first->parent, NODE_CASE))
            break;
        if (previous.span.source && only_releases(previous))
            statement = previous;
        else if (is_loop && statement_of(outer).span.source && only_releases(statement_of(outer)))
            statement = statement_of(outer);
        else
            break;
    }
    return statement;
}

struct naming spell_queue(struct project *project, const struct object *queue, struct moment at)
{
    return queue->location ? spell_object(project, queue, at) : spell_some_queue(project, at);
}

/* NULL if it fails the insertion test. A queue that may not have been made is tested first. */
static const char *finish_text(struct pass *pass, const struct hazard *hazard, struct insertion insertion,
                               struct doubt *doubt)
{
    struct naming naming = spell_queue(pass->project, hazard->queue, insertion.at);
    struct queue_text queue = queue_of_spelling(pass->arena, naming);
    if (!queue.text)
        return NULL;
    insertion.name = naming.node;
    struct answer is_safe = insertion_is_safe(pass->project, &insertion);
    if (!surely(is_safe) && type_is_handle(naming.type, "_cl_command_queue")) {
        insertion.tests_name = true;
        is_safe = insertion_is_safe(pass->project, &insertion);
    }
    if (!surely(is_safe)) {
        *doubt = is_safe.doubt;
        return NULL;
    }
    const char *text = checked_like_neighbours(pass->project, insertion.at.node,
                                               queue_call(pass->arena, queue, "clFinish", "finish", ""));
    return insertion.tests_name ? arena_printf(pass->arena, "if (%s)\n%s%s", queue.text,
                                               layout_unit(insertion.at.node->expansion.source), text)
                                : text;
}

/* The wait goes as near the free as the queue can be named, and before the queue is released. */
bool finish_before_free(struct pass *pass, struct finding *finding, const struct hazard *hazard)
{
    struct insertion insertion = {.is_before = true,
                                  .owner = hazard->release.node ? hazard->release : hazard->effect,
                                  .function = "clFinish",
                                  .like = hazard->effect.node,
                                  .object = hazard->queue,
                                  .stall = STALLS_HOST,
                                  .awaited = hazard->cause,
                                  .awaits_queue = true};
    struct doubt doubt = {0};
    for (struct moment at = insertion.owner; !hazard->has_queue_moved && at.node && !call_is_destruction(at.node);
         at = moment_of_call(at)) {
        const struct node *cause = moment_seen_from(hazard->cause, at.activation).node;
        struct statement statement = start_of_frees(statement_of(at.node));
        insertion.at = moment_beside(at, statement.first);
        const char *text = statement.span.source && !statement_holds(statement, cause)
                               ? finish_text(pass, hazard, insertion, &doubt)
                               : NULL;
        FOR_EACH (struct edit *, edit, text ? finding->edits : NULL)
            if (strstr(edit->text, strrchr(text, '\n') ? strrchr(text, '\n') + 1 : text) &&
                span_position(edit->span).line == span_position(statement.span).line)
                return true;
        if (text) {
            statement_insert_before(finding, statement, text);
            return true;
        }
        if (cause)
            break;
    }
    chain_refusal(finding, doubt);
    return false;
}
