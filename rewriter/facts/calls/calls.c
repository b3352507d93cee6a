#include "facts/calls/calls.h"

#include "facts/link/link.h"
#include "model/directive.h"

#include <string.h>

static bool passes_by_position(const struct node *call, const struct node *function)
{
    return node_is(call, NODE_CALL) && (!call->symbol || call->symbol->name == function->symbol->name);
}

struct node *call_argument_for(const struct node *call, const struct node *parameter)
{
    if (!node_is(parameter->parent, NODE_FUNCTION) || !passes_by_position(call, parameter->parent))
        return NULL;
    return call_argument_at(call, node_position(parameter) + call_has_receiver(call));
}

struct node *call_parameter_for(const struct node *call, const struct node *function, const struct node *argument)
{
    while (argument && argument->parent != call)
        argument = argument->parent;
    if (!argument || !passes_by_position(call, function))
        return NULL;
    unsigned index = node_position(argument) - 1 - call_has_receiver(call);
    return index < function_parameter_count(function) ? function->children[index] : NULL;
}

struct occurrence frame_argument(struct project *project, const struct frame *frame, const struct node *parameter)
{
    const GPtrArray *callers = frame && frame->function == parameter->parent ? flow_callers(project, frame) : NULL;
    const struct occurrence *call = callers && callers->len == 1 ? callers->pdata[0] : NULL;
    /* A shared frame also stands for the calls that are not seen. */
    if (!call || (!frame->call && (link_unseen_callers(project, frame->function)->len ||
                                   link_is_address_taken(project, frame->function) ||
                                   (frame->function->symbol->key && unit_is_in_library(frame->function->unit)))))
        return (struct occurrence){0};
    return (struct occurrence){call_argument_for(call->node, parameter), call->frame};
}

GHashTable *calls_leading_to(struct project *project, const GPtrArray *nodes)
{
    GHashTable *found = arena_table(project->arena);
    g_autoptr(GHashTable) functions = g_hash_table_new(NULL, NULL);
    g_autoptr(GPtrArray) pending = g_ptr_array_new();
    g_ptr_array_extend(pending, (GPtrArray *)nodes, NULL, NULL);
    FOR_EACH (struct node *, node, pending) {
        struct node *function = node_function(node);
        if (!g_hash_table_add(found, node) || !function || !g_hash_table_add(functions, function))
            continue;
        g_ptr_array_extend(pending, (GPtrArray *)link_callers(project, function), NULL, NULL);
        g_ptr_array_extend(pending, (GPtrArray *)link_unseen_callers(project, function), NULL, NULL);
        FOR_EACH (struct frame *, frame, flow_frames(project, node))
            FOR_EACH (struct occurrence *, caller, flow_callers(project, frame))
                g_ptr_array_add(pending, caller->node);
    }
    return found;
}

/* The compiler and the standard library call these without a call that names them. */
static bool is_called_implicitly(const struct symbol *function)
{
    return function->is_virtual || function->is_constructor || function->is_destructor ||
           g_str_has_prefix(function->name, "operator");
}

static struct answer doubt_about(struct project *project, const struct node *function, const char *predicate)
{
    return answer_unknown(node_place(function),
                          arena_printf(project->arena, "`%s` %s", function->symbol->qualified, predicate));
}

struct answer callers_are_seen(struct project *project, const struct node *function)
{
    FOR_EACH (const struct node *, unseen, link_unseen_callers(project, function))
        return answer_unknown(node_place(unseen),
                              arena_printf(project->arena, "%s names `%s`", unseen->text, function->symbol->name));
    if (is_called_implicitly(function->symbol) || link_is_address_taken(project, function))
        return doubt_about(project, function, "may be called without being named");
    if (function->symbol->key && unit_is_in_library(function->unit))
        return doubt_about(project, function, "may be called by the library's users");
    return answer_of(true);
}

/* Adds the functions that those in `pending` name, and so on. */
static void spread(struct project *project, GPtrArray *pending, GHashTable *verdicts, enum verdict verdict)
{
    FOR_EACH (struct node *, root, pending) {
        if (g_hash_table_contains(verdicts, root))
            continue;
        g_hash_table_insert(verdicts, root, GINT_TO_POINTER(verdict));
        FOR_EACH_NODE (node, root)
            if (node->symbol && node->symbol->kind == SYMBOL_FUNCTION && !node->symbol->is_system && node != root &&
                (verdict == VERDICT_UNKNOWN || !node_is(node->parent, NODE_UNSEEN)))
                g_ptr_array_extend(pending, (GPtrArray *)link_callees(project, node), NULL, NULL);
    }
}

/* A file that was not parsed may call whatever it can link against, and an attribute may have a static function run.
 * An inline function that such a file calls is its own copy. */
static enum verdict entry_verdict(struct project *project, const struct node *root)
{
    const struct symbol *symbol = root->symbol;
    if (root->kind != NODE_FUNCTION || function_is_main(root) || is_called_implicitly(symbol))
        return VERDICT_YES;
    bool is_linked = root->expansion.source == root->unit->source || (symbol->key && unit_is_in_library(root->unit)) ||
                     function_is_in_shipped_header(project, root);
    return is_linked || symbol->is_instance || link_unseen_callers(project, root)->len ? VERDICT_UNKNOWN : VERDICT_NO;
}

struct answer function_is_reachable(struct project *project, const struct node *function)
{
    static const char question;
    void **slot = project_memo(project, (struct memo_key){&question, NULL, NULL, 0}), *verdict;
    if (!*slot) {
        g_autoptr(GPtrArray) entries = g_ptr_array_new(), doubtful = g_ptr_array_new();
        FOR_EACH (const struct unit *, unit, project->hosts)
            FOR_EACH (struct node *, root, unit->roots)
                if (entry_verdict(project, root) != VERDICT_NO)
                    g_ptr_array_add(entry_verdict(project, root) == VERDICT_YES ? entries : doubtful, root);
        spread(project, entries, *slot = arena_table(project->arena), VERDICT_YES);
        spread(project, doubtful, *slot, VERDICT_UNKNOWN);
    }
    if (!function || !g_hash_table_lookup_extended(*slot, function, NULL, &verdict))
        return answer_of(!function);
    return GPOINTER_TO_INT(verdict) == VERDICT_YES
               ? answer_of(true)
               : doubt_about(project, function, "is called by no code that was seen");
}

/* Whether a statement around the node stands under `#pragma omp`, or a macro's `_Pragma`. */
static bool is_in_openmp_region(const struct node *node)
{
    for (node = node_statement(node); node; node = node_statement(node->parent)) {
        const struct token *token = token_before(node->expansion.source, node->expansion.begin);
        if (token_is(token, ")") && !token->in_directive && token_is(token_previous(token_partner(token)), "_Pragma"))
            return true;
        for (const struct directive *line; (line = directive_of(token)); token = token_previous(line->hash))
            if (line->kind == DIRECTIVE_PRAGMA && token_is(token_next(token_next(line->hash)), "omp"))
                return true;
    }
    return false;
}

bool call_stores_deleter(const struct node *call)
{
    return node_is(call, NODE_CALL) && call->symbol && call->symbol->is_constructor &&
           (type_is_class(call->type, "std::shared_ptr") || type_is_class(call->type, "std::unique_ptr"));
}

/* Of a call that is handed a function. */
static struct answer starts_thread(struct project *project, const struct node *call)
{
    static const char *const STARTERS[] = {
        "pthread_create",     "thrd_create", "std::thread::thread", "std::jthread::jthread", "std::async",
        "clSetEventCallback", NULL};
    static const char *const SERIAL[] = {"qsort",       "bsearch", "atexit", "std::function::operator()",
                                         "std::invoke", NULL};
    static const char *const ALGORITHMS[] = {"std::for_each",
                                             "std::for_each_n",
                                             "std::transform",
                                             "std::generate",
                                             "std::generate_n",
                                             "std::accumulate",
                                             "std::all_of",
                                             "std::any_of",
                                             "std::find_if",
                                             "std::apply",
                                             "std::visit",
                                             "std::call_once",
                                             NULL};
    const char *name = call->symbol->qualified;
    if (g_strv_contains(ALGORITHMS, name) && call_argument_count(call))
        return answer_of(strstr(type_referent(call_argument_at(call, 0)->type)->name, "execution::parallel"));
    if (g_strv_contains(STARTERS, name) || g_strv_contains(SERIAL, name))
        return answer_of(g_strv_contains(STARTERS, name));
    if (call_stores_deleter(call))
        return answer_unknown(node_place(call), "this deleter runs on whichever thread lets go of the pointer last");
    return answer_unknown(node_place(call),
                          arena_printf(project->arena, "`%s` may run a function on another thread", name));
}

struct answer call_starts_thread(struct project *project, const struct node *call)
{
    return call->symbol && !link_callees(project, call)->len ? starts_thread(project, call) : answer_of(false);
}

struct answer node_runs_on_thread(struct project *project, const struct frame *frame, const struct node *node)
{
    if (is_in_openmp_region(node))
        return answer_of(true);
    struct answer answer = answer_of(false);
    g_autoptr(GPtrArray) frames = g_ptr_array_new();
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    g_ptr_array_add(frames, (void *)frame);
    FOR_EACH (const struct frame *, inner, frames) {
        FOR_EACH (const struct occurrence *, caller, inner->function ? flow_callers(project, inner) : NULL) {
            if (!passes_by_position(caller->node, inner->function) && link_callees(project, caller->node)->len == 0)
                answer = answer_or(answer, starts_thread(project, caller->node));
            if (surely(answer) || is_in_openmp_region(caller->node))
                return answer_of(true);
            if (g_hash_table_add(seen, caller->frame))
                g_ptr_array_add(frames, caller->frame);
        }
    }
    return answer;
}
