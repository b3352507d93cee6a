#include "order/svm.h"

#include "edit/statement.h"
#include "facts/control/destructors.h"
#include "facts/link/link.h"
#include "model/token.h"
#include "order/dialect.h"
#include "proofs/ordering/action.h"
#include "proofs/ordering/user_events.h"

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

static bool spells(struct source *source, const char *name)
{
    return memmem(source->bytes, source->size, name, strlen(name)) &&
           span_has_word((struct span){source, 0, source->size}, name);
}

bool program_spells(struct project *project, const struct unit *unit, const char *name)
{
    FOR_EACH (struct unit *, other, project->hosts)
        FOR_EACH (struct source *, source,
                  other == unit || lists_meet(other->programs, unit->programs) ? other->sources : NULL)
            if (spells(source, name))
                return true;
    return false;
}

bool is_whole_program(const struct unit *unit)
{
    FOR_EACH (struct program *, program, unit->programs)
        if (!program->main)
            return false;
    return unit->programs && unit->programs->len;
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

struct spelling spell_queue(struct project *project, const struct object *queue, struct moment at)
{
    return queue->location ? spell_object(project, queue, at) : spell_some_queue(project, at);
}

/* The wait goes as near the free as the queue can be named, and before the queue is released. */
bool finish_before_free(struct pass *pass, struct finding *finding, const struct hazard *hazard)
{
    struct project *project = pass->project;
    struct moment at = hazard->release.node ? hazard->release : hazard->effect;
    if (hazard->has_queue_moved || (has_user_events(project, at.node->unit) && signal_may_follow(project, at)))
        return false;
    for (; at.node && !call_is_destruction(at.node); at = moment_of_call(at)) {
        struct statement statement = start_of_frees(statement_of(at.node));
        bool holds_cause = statement_holds(statement, moment_seen_from(hazard->cause, at.activation).node);
        struct spelling spelling = statement.span.source
                                       ? spell_queue(project, hazard->queue, moment_beside(at, statement.first))
                                       : (struct spelling){0};
        struct queue_text queue = queue_of_spelling(pass->arena, spelling);
        if (queue.text && !holds_cause) {
            const char *call = queue_call(pass->arena, queue, "clFinish", "finish", "");
            const char *text = checked_like_neighbours(pass->arena, statement.first, call);
            FOR_EACH (struct edit *, edit, finding->edits)
                if (strstr(edit->text, text) && span_position(edit->span).line == span_position(statement.span).line)
                    return true;
            statement_insert_before(finding, statement, text);
            return true;
        }
        if (moment_seen_from(hazard->cause, at.activation).node)
            break;
    }
    return false;
}
