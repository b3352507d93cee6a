/* Hosts that ask a kernel about its parameters. */
#include "facts/calls/calls.h"
#include "facts/link/link.h"
#include "facts/values/values.h"
#include "proofs/gate/stops.h"

#include <string.h>

enum { KERNEL_NUM_ARGS = 0x1191, KERNEL_ARG_NAME = 0x119A };

static const char COUNT[] = "CL_KERNEL_NUM_ARGS";
static const char ADVICE[] = "if it allows for offsets, list the file under `vouch` in .clmigrate.yaml";
static const char ASKS_COUNT[] = "asks for the number of arguments";
static const char ASKS_NAMES[] = "asks about the arguments";

bool may_run(struct project *project, const struct node *node)
{
    return !node_function(node) || possibly(function_is_reachable(project, node_function(node)));
}

/* A twin leaves the offsets out of the count. A call gets one if it spells the query, in a program whose setters do. */
static bool twin_can_answer(struct project *project, const struct unit *unit, const struct kernel *kernel,
                            struct span at)
{
    const struct token *name = token_from(at.source, at.begin);
    while (name && !token_is_any(name, "clGetKernelInfo clmGetKernelInfo getInfo getKernelInfo ; { }"))
        name = token_previous(name);
    const struct token *open = token_next(name);
    while (open && !token_is_any(open, "( ;"))
        open = token_next(open);
    const struct token *close = token_partner(open);
    if (!name || !close || name->kind != TOKEN_WORD || !span_has_word(span_join(name->span, close->span), COUNT))
        return false;
    FOR_EACH (const struct program *, program, unit->programs)
        if (list_has(kernel->text->programs, program) && !is_set_in(project, program, kernel))
            return false;
    return true;
}

static void stop_asked(struct stops *stops, const struct unit *unit, const struct kernel *kernel, struct span at,
                       const char *question)
{
    struct obstacle *obstacle =
        obstacle_new(stops->arena, "kept-signature", at, ADVICE,
                     "the host %s of the kernel `%s`, and an offset would change the answer", question, kernel->name);
    bool is_served = question == ASKS_COUNT && twin_can_answer(stops->project, unit, kernel, at);
    stop_kernel(is_served ? stops->without_twins : stops, kernel, obstacle);
}

static bool is_used_in(struct project *project, const struct program *program, const struct node *root)
{
    FOR_EACH (const struct node *, use,
              root->kind == NODE_VARIABLE ? link_references(project, root->unit, root->symbol) : NULL)
        if (node_function(use) && list_has(use->unit->programs, program) && may_run(project, use))
            return true;
    return root->kind == NODE_FUNCTION && possibly(function_is_reachable(project, root));
}

/* Whether the constant is a value in a program: no label of a switch, nor in a table that the program never reads. */
static bool has_count_query(struct project *project, const struct program *program)
{
    void **memo = project_memo(project, (struct memo_key){.question = COUNT, .first = program});
    if (*memo)
        return *memo != COUNT;
    *memo = (void *)COUNT;
    FOR_EACH (const struct unit *, unit, program->units)
        FOR_EACH (const struct node *, root, unit->roots)
            FOR_EACH_NODE (node, root)
                if (node->kind == NODE_NUMBER && node->value == KERNEL_NUM_ARGS &&
                    !node_is(node_user(node), NODE_CASE) && is_used_in(project, program, root))
                    *memo = node;
    return *memo != COUNT;
}

static bool may_count(struct project *project, const struct kernel *kernel)
{
    FOR_EACH (const struct program *, program, kernel->text->programs)
        if (has_count_query(project, program))
            return true;
    return false;
}

/* What a call of the C API asks that depends on the signature, or NULL. */
static const char *question_of(struct project *project, const struct frame *frame, const struct node *call)
{
    int64_t query, index;
    const struct node *position = call_argument(call, ROLE_INDEX);
    bool is_known = surely(value_constant(project, frame, call_argument(call, ROLE_QUERY), &query));
    if (!position)
        return call_argument(call, ROLE_QUERY) && (!is_known || query == KERNEL_NUM_ARGS) ? ASKS_COUNT : NULL;
    return is_known && query != KERNEL_ARG_NAME && surely(value_constant(project, frame, position, &index))
               ? NULL
               : ASKS_NAMES;
}

static void stop_for_calls(struct stops *stops)
{
    struct project *project = stops->project;
    FOR_EACH (const struct node *, call, link_known_calls(project)) {
        if (call_kind(call) != CALL_QUERY_KERNEL || !may_run(project, call))
            continue;
        FOR_EACH (const struct frame *, frame, flow_frames(project, call)) {
            const char *question = question_of(project, frame, call);
            FOR_EACH (const struct kernel *, kernel,
                      question ? kernels_of(project, frame, call_argument(call, ROLE_KERNEL)) : NULL)
                if (question != ASKS_COUNT || may_count(project, kernel))
                    stop_asked(stops, call->unit, kernel, call->name.source ? call->name : node_place(call), question);
        }
    }
}

/* The innermost call around a word that is given a kernel. */
static const struct node *kernel_operand(const struct unit *unit, struct span word)
{
    const struct node *found = NULL;
    FOR_EACH (const struct node *, root, unit->roots) {
        FOR_EACH_NODE (node, span_contains(root->expansion, word) ? root : NULL) {
            if (node->kind != NODE_CALL || !span_contains(node->expansion, word))
                continue;
            for (unsigned i = 0; i < call_argument_count(node); i++) {
                const struct type *type = type_referent(call_argument_at(node, i)->type);
                if (type_is_handle(type, "_cl_kernel") || type_is_class(type, "cl::Kernel"))
                    found = call_argument_at(node, i);
            }
        }
    }
    return found;
}

/* A table, a switch that prints the constant, and a loader that defines it ask nothing by themselves. */
static bool is_argument(const struct token *word)
{
    if (token_is(token_previous(word), "<"))
        return token_is(token_next(word), ">");
    const struct token *token = token_previous(word);
    while (token && !token_is_any(token, "( { ; }"))
        token = token_previous(token_is(token, ")") ? token_partner(token) : token);
    return token_is(token, "(") && token_previous(token) && strcasestr(token_name(token_previous(token)), "info");
}

static void stop_for_word(struct stops *stops, const struct token *word, const char *question)
{
    struct project *project = stops->project;
    FOR_EACH (const struct unit *, unit, project->hosts) {
        if (!list_has(unit->sources, word->span.source))
            continue;
        const struct node *operand = kernel_operand(unit, word->span);
        if (operand && !may_run(project, operand))
            continue;
        FOR_EACH (const struct kernel *, kernel, operand ? kernels_of(project, NULL, operand) : project->kernels)
            if (operand || lists_meet(kernel->text->programs, unit->programs))
                stop_asked(stops, unit, kernel, word->span, question);
    }
}

/* The bindings take the query as a template's argument, and other builds may ask too. */
static void stop_for_words(struct stops *stops, const char *constant, const char *question)
{
    FOR_EACH (struct source *, source, stops->project->sources)
        for (const struct token *word = word_from(source, 0, constant); word;
             word = word_from(source, word->span.end, constant))
            if (is_argument(word) && !is_switched_off(word->span))
                stop_for_word(stops, word, question);
}

/* It sets the arguments of a recorded launch, behind every setter's back. */
static void stop_for_mutable_commands(struct stops *stops)
{
    FOR_EACH (const struct unit *, unit, stops->project->hosts) {
        FOR_EACH (struct source *, source, unit->sources) {
            const struct token *word = word_from(source, 0, "cl_mutable_dispatch_arg_khr");
            while (word && (token_is_any(token_next(word), "; {") || is_switched_off(word->span)))
                word = word_from(source, word->span.end, "cl_mutable_dispatch_arg_khr");
            FOR_EACH (const struct kernel *, kernel, word ? stops->project->kernels : NULL)
                if (lists_meet(kernel->text->programs, unit->programs))
                    stop_kernel(stops, kernel,
                                obstacle_new(stops->arena, "kept-signature", word->span, ADVICE,
                                             "a mutable command may set the arguments of the kernel `%s`",
                                             kernel->name));
        }
    }
}

static void stop_for_inspections(struct stops *stops)
{
    FOR_EACH (const struct kernel *, kernel, stops->project->kernels)
        if (kernel->text->inspection.source)
            stop_kernel(stops, kernel,
                        obstacle_new(stops->arena, "kept-signature", kernel->text->inspection, ADVICE,
                                     "the host may read or change the parameter list of the kernel `%s` in its text",
                                     kernel->name));
}

void stop_for_reflection(struct stops *stops)
{
    stop_for_inspections(stops);
    stop_for_mutable_commands(stops);
    stop_for_calls(stops);
    stop_for_words(stops, COUNT, ASKS_COUNT);
    stop_for_words(stops, "CL_KERNEL_ARG_NAME", ASKS_NAMES);
}
