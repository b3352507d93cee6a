/* Host access to coarse-grained SVM outside a map.
 *
 * Accesses are gathered into stretches: runs of statements, in a function that enqueues commands, that hold no command
 * and no lock themselves. Each stretch is one finding, and gets one map and one unmap. */
#include "edit/layout.h"
#include "edit/statement.h"
#include "facts/calls/calls.h"
#include "facts/writes/writes.h"
#include "model/handle.h"
#include "order/dialect.h"
#include "order/hazards.h"
#include "order/svm.h"
#include "proofs/insertion/insertion.h"
#include "proofs/ordering/command.h"
#include "proofs/ordering/conduct.h"
#include "proofs/ordering/usage.h"

struct access_run {
    const struct hazard *hazard; /* its first access */
    struct activation *activation;
    struct statement first, last;
    bool reads, writes, is_plain;
};

static bool has_commands(struct pass *pass, const struct node *code)
{
    return conduct_of(pass->project, code) & (CONDUCT_COMMANDS | CONDUCT_LOCKS);
}

static bool tests_pointer(struct pass *pass, const struct node *code)
{
    FOR_EACH_NODE (node, code)
        if (node->type && handle_is_tested(node) && may_be_mapped(pass->project, node))
            return true;
    return false;
}

static bool may_enclose(struct pass *pass, const struct node *code)
{
    return !has_commands(pass, code) && !tests_pointer(pass, code);
}

/* The statement that gets the map: the outermost loop around an access, or the call of a helper, that holds no command.
 * It stays under the conditions around that. */
static struct moment widest_statement(struct pass *pass, struct moment access)
{
    while (access.activation->caller && !access.activation->frame->function->symbol->is_destructor &&
           may_enclose(pass, access.activation->frame->function))
        access = moment_of_call(access);
    const struct node *widest = node_statement(access.node);
    for (const struct node *outer = node_statement(widest->parent);
         outer && outer->parent->kind != NODE_FUNCTION && outer->kind != NODE_LABEL && outer->kind != NODE_CASE &&
         may_enclose(pass, outer);
         outer = node_statement(outer->parent))
        if (outer->kind == NODE_FOR || outer->kind == NODE_FOR_RANGE || outer->kind == NODE_WHILE ||
            outer->kind == NODE_DO)
            widest = outer;
    return moment_beside(access, widest);
}

/* A way out of `main` ends the program, and its mappings with it. */
static bool may_jump(const struct node *statement)
{
    bool may_return = function_is_main(node_function(statement)) && !statement_leaves(statement);
    FOR_EACH_NODE (node, statement) {
        const struct node *loop = node;
        while (loop != statement->parent && loop->kind != NODE_FOR && loop->kind != NODE_FOR_RANGE &&
               loop->kind != NODE_WHILE && loop->kind != NODE_DO &&
               !(loop->kind == NODE_SWITCH && node->kind != NODE_CONTINUE))
            loop = loop->parent;
        bool is_bound = node->kind == NODE_BREAK || node->kind == NODE_CONTINUE || node->kind == NODE_CASE;
        if ((node->kind == NODE_RETURN && !may_return) || node->kind == NODE_GOTO || node->kind == NODE_LABEL ||
            (is_bound && loop == statement->parent))
            return true;
    }
    return false;
}

static bool is_plain(struct pass *pass, struct statement statement)
{
    return statement.span.source && statement.first == statement.last && !has_commands(pass, statement.first) &&
           !may_jump(statement.first);
}

static bool extend(struct pass *pass, struct access_run *stretch, struct moment at)
{
    if (stretch->activation != at.activation)
        return false;
    for (struct statement each = stretch->first; each.span.source; each = statement_next(each)) {
        if (statement_holds(each, at.node) && (each.span.begin <= stretch->last.span.begin || is_plain(pass, each))) {
            stretch->last = each.span.begin > stretch->last.span.begin ? each : stretch->last;
            return true;
        }
        if (!is_plain(pass, each))
            break;
    }
    return false;
}

static void add_access(struct pass *pass, GPtrArray *stretches, const struct hazard *hazard)
{
    struct moment at = widest_statement(pass, hazard->effect);
    struct access_run *found = NULL;
    FOR_EACH (struct access_run *, stretch, stretches)
        if (!found && stretch->hazard->cause.node == hazard->cause.node &&
            stretch->hazard->cause.activation == hazard->cause.activation && extend(pass, stretch, at))
            found = stretch;
    if (!found) {
        struct statement statement = statement_of(at.node);
        found = ARENA_NEW(pass->arena, struct access_run);
        *found = (struct access_run){hazard, at.activation, statement, statement,
                                     .is_plain = is_plain(pass, statement) && !tests_pointer(pass, statement.first)};
        g_ptr_array_add(stretches, found);
    }
    const struct action action = action_of(pass->project, hazard->effect.node);
    const struct node *user = node_user(hazard->effect.node);
    bool is_update = user && (node_is_step(user) || (user->kind == NODE_ASSIGN && user->op != OP_NONE));
    found->writes |= action.writes;
    found->reads |= !action.writes || is_update;
    found->is_plain &= hazard->is_certain && !hazard->is_sometimes_safe;
}

static bool is_allocator(struct moment allocation, const struct node *call)
{
    for (; node_is(call, NODE_CALL) && allocation.node; allocation = moment_of_call(allocation))
        if (call == allocation.node || (call->symbol && call->symbol == allocation.node->symbol))
            return true;
    return call_kind(call) == CALL_SVM_ALLOCATE;
}

static bool gives_start(struct moment allocation, const struct node *value)
{
    value = node_bare(value);
    if (node_is(value, NODE_CHOICE))
        return gives_start(allocation, value->children[1]) && gives_start(allocation, value->children[2]);
    return node_is_null(value) || is_allocator(allocation, value);
}

/* Whether a pointer that is given an allocation may later point into the middle of one. */
static bool may_move_on(struct project *project, struct moment allocation, const struct location *pointer)
{
    while (pointer->parent && !pointer->symbol)
        pointer = pointer->parent;
    FOR_EACH (struct write *, write,
              pointer->symbol ? writes_of(project, allocation.node->unit, pointer->symbol)->all : NULL)
        if (write->kind == WRITE_UPDATE || write->kind == WRITE_UNSEEN ||
            (write->kind == WRITE_ASSIGN && !gives_start(allocation, write->value)))
            return true;
    return false;
}

/* The allocation as it is named at a moment. Gives NULL if it cannot be. */
static const struct object *name_allocation(struct project *project, struct moment allocation, struct moment at,
                                            struct naming *naming)
{
    FOR_EACH (struct object *, pointer, objects_of_result(project, allocation)) {
        if (may_move_on(project, allocation, pointer->location))
            break;
        *naming = location_is_indexed(pointer->location) ? (struct naming){0} : spell_object(project, pointer, at);
        if (naming->text && naming->type->kind == TYPE_POINTER &&
            !(naming->type->element && naming->type->element->kind == TYPE_POINTER))
            return pointer;
    }
    return NULL;
}

static void write_pair(struct pass *pass, struct finding *finding, const struct access_run *stretch,
                       struct queue_text queue, const char *pointer, const char *size, bool may_be_null)
{
    struct arena *arena = finding->arena;
    const struct node *beside = stretch->first.first;
    const char *flags = !stretch->writes ? "CL_MAP_READ"
                        : stretch->reads ? "CL_MAP_READ | CL_MAP_WRITE"
                                         : "CL_MAP_WRITE";
    const char *no_events = arena_printf(arena, "0, %s, %s", null_pointer(beside), null_pointer(beside));
    const char *map = queue.is_binding
                          ? arena_printf(arena, "%s, CL_TRUE, %s, %s", pointer, flags, size)
                          : arena_printf(arena, "CL_TRUE, %s, %s, %s, %s", flags, pointer, size, no_events);
    const char *unmap = queue.is_binding ? pointer : arena_printf(arena, "%s, %s", pointer, no_events);
    const char *guard =
        may_be_null ? arena_printf(arena, "if (%s)\n%s", pointer, layout_unit(beside->expansion.source)) : "";
    map = checked_like_neighbours(pass->project, beside,
                                  queue_call(arena, queue, "clEnqueueSVMMap", "enqueueMapSVM", map));
    unmap = checked_like_neighbours(pass->project, beside,
                                    queue_call(arena, queue, "clEnqueueSVMUnmap", "enqueueUnmapSVM", unmap));
    statement_insert_before(finding, stretch->first, arena_printf(arena, "%s%s", guard, map));
    statement_insert_after(finding, stretch->last, arena_printf(arena, "%s%s", guard, unmap));
}

static bool passes(struct pass *pass, struct finding *finding, struct insertion insertion)
{
    struct answer is_safe = insertion_is_safe(pass->project, &insertion);
    chain_refusal(finding, is_safe.doubt);
    return surely(is_safe);
}

/* The new unmap is queued work too. False, with nothing added, unless every free after it is seen and gets a wait. */
static bool waits_before_frees(struct pass *pass, struct finding *finding, struct moment unmap,
                               const struct object *queue, const struct object *memory)
{
    g_autoptr(GPtrArray) frees = g_ptr_array_new();
    unsigned edits = finding->edits->len, steps = finding->chain->len;
    bool waits = surely(frees_after_unmap(pass->project, unmap, queue, memory, frees));
    FOR_EACH (struct hazard *, hazard, frees)
        waits = waits && finish_before_free(pass, finding, hazard);
    if (!waits) {
        g_ptr_array_set_size(finding->edits, (int)edits);
        g_ptr_array_set_size(finding->chain, (int)steps);
    }
    return waits;
}

static bool fix(struct pass *pass, struct finding *finding, const struct access_run *stretch)
{
    struct project *project = pass->project;
    struct moment allocation = stretch->hazard->cause, at = {stretch->activation, stretch->first.first};
    if (!stretch->is_plain || !is_called_from_one_place(project, at.activation))
        return false;
    if (possibly(node_runs_on_thread(project, at.activation->frame, at.node)) &&
        !possibly(node_runs_on_thread(project, allocation.activation->frame, allocation.node))) {
        chain_refusal(finding, (struct doubt){node_place(at.node), "several threads may be here at once"});
        return false;
    }
    struct naming pointer = {0};
    const char *size = spell_integer(project, moment_beside(allocation, call_argument(allocation.node, ROLE_SIZE)), at);
    const struct object *memory = name_allocation(project, allocation, at, &pointer);
    const struct object *queue = size && memory ? queue_of_memory(project, at.node->unit, memory) : NULL;
    struct naming queue_name = queue ? spell_queue(project, queue, at) : (struct naming){0};
    struct queue_text queue_text = queue_of_spelling(pass->arena, queue_name);
    struct span extent = span_join(stretch->first.span, stretch->last.span);
    struct insertion
        map = {at,
               true,
               stretch->hazard->effect,
               "clEnqueueSVMMap",
               allocation.node,
               queue_name.node,
               queue,
               .extent = extent,
               .stall = STALLS_HOST,
               .awaits_queue = true},
        unmap = {at, true, .function = "clEnqueueSVMUnmap", allocation.node, pointer.node, memory, .extent = extent};
    if (!queue_text.text || !passes(pass, finding, map))
        return false;
    unmap.tests_name = !surely(insertion_is_safe(project, &unmap));
    if (unmap.tests_name && !passes(pass, finding, unmap))
        return false;

    write_pair(pass, finding, stretch, queue_text, pointer.text, size, unmap.tests_name);
    if (waits_before_frees(pass, finding, moment_beside(at, stretch->last.last), queue, memory))
        return true;
    const char *finish = queue_call(pass->arena, queue_text, "clFinish", "finish", "");
    statement_insert_after(finding, stretch->last, checked_like_neighbours(pass->project, at.node, finish));
    return passes(pass, finding, (struct insertion){.function = "clFinish", .like = allocation.node});
}

static void apply(struct pass *pass)
{
    GPtrArray *stretches = arena_list(pass->arena);
    FOR_EACH (struct hazard *, hazard, hazards_for(pass, HAZARD_OUTSIDE_MAP))
        add_access(pass, stretches, hazard);
    FOR_EACH (struct access_run *, stretch, stretches) {
        const struct hazard *hazard = stretch->hazard;
        const char *message =
            arena_printf(pass->arena, "the host %s coarse-grained SVM through %s while it is not mapped",
                         stretch->writes ? "writes" : "reads", quote_accessed(pass, hazard->effect, hazard->cause));
        struct finding *finding = report_effect(pass, hazard, message, "the access is here",
                                                "it is allocated here, without CL_MEM_SVM_FINE_GRAIN_BUFFER");
        if (!fix(pass, finding, stretch)) {
            g_ptr_array_set_size(finding->edits, 0);
            finding->advice = "put clEnqueueSVMMap before the access and clEnqueueSVMUnmap after it";
        }
    }
}

const struct rule svm_outside_map = {
    .name = "svm-outside-map",
    .level = LEVEL_ERROR,
    .summary = "Map coarse-grained SVM around host access",
    .explanation =
        "Otherwise it reads stale data or crashes where the device has memory of its own. The map and unmap\n"
        "are added where the memory has one in-order queue, and the statements neither enqueue nor jump away.\n"
        "\n"
        "```c\n"
        "CHECK(clEnqueueSVMMap(queue, CL_TRUE, CL_MAP_WRITE, balances, BYTES, 0, NULL, NULL));  /* added */\n"
        "memcpy(balances, opening, BYTES);\n"
        "CHECK(clEnqueueSVMUnmap(queue, balances, 0, NULL, NULL));  /* added */\n"
        "```\n",
    .apply = apply,
};
