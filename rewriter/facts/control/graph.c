/* Builds a function's graph in one walk of its tree.
 *
 * The builder's `at` is the point that was reached last. After a jump it is a fresh point that nothing leads to, so
 * dead code needs no special case. `evaluate` dispatches on the node's kind; read it first, at the end of the file. */
#include "facts/control/control.h"
#include "facts/control/destructors.h"
#include "facts/link/link.h"
#include "model/condition.h"
#include "model/inactive_head.h"

/* Where jumps go from the code that is being walked. */
struct targets {
    struct point *on_break, *on_continue;
    struct point *on_throw; /* NULL outside `try` */
    struct point *dispatch; /* of the innermost switch */
    bool *has_default;
    unsigned kept_on_break, kept_on_continue; /* how many of the live locals outlast the jump */
};

struct builder {
    struct project *project;
    struct control *control;
    struct point *at;
    struct targets targets;
    GPtrArray *live;         /* NODE_VARIABLE: the locals in scope that have a destructor */
    GHashTable *labels;      /* struct symbol -> struct point */
    struct point *any_label; /* where a computed goto leads */
};

static void evaluate(struct builder *builder, struct node *node);

static struct point *add_point(struct control *control, enum point_kind kind, struct node *node)
{
    struct point *point = ARENA_NEW(control->arena, struct point);
    *point = (struct point){.kind = kind, .node = node, .index = control->points->len};
    g_ptr_array_add(control->points, point);
    return point;
}

static struct point *add_join(struct builder *builder)
{
    return add_point(builder->control, POINT_JOIN, NULL);
}

static void add_edge(struct builder *builder, struct point *from, struct point *to)
{
    struct edge *edges = ARENA_ARRAY(builder->control->arena, struct edge, 2);
    edges[0] = (struct edge){to, from->next, false};
    edges[1] = (struct edge){from, to->previous, false};
    from->next = &edges[0];
    to->previous = &edges[1];
}

static void add_other_way(struct builder *builder, struct point *from, struct point *to)
{
    if (!to)
        return;
    add_edge(builder, from, to);
    from->next->is_other_build = to->previous->is_other_build = true;
}

static void go_on(struct builder *builder, struct point *point)
{
    add_edge(builder, builder->at, point);
    builder->at = point;
}

static void complete(struct builder *builder, struct node *node)
{
    go_on(builder, add_point(builder->control, POINT_NODE, node));
    g_hash_table_insert(builder->control->by_node, node, builder->at);
}

static void jump(struct builder *builder, struct point *target)
{
    if (target)
        add_edge(builder, builder->at, target);
    builder->at = add_join(builder);
}

static void evaluate_children(struct builder *builder, struct node *node)
{
    for (unsigned i = 0; i < node->count; i++)
        evaluate(builder, node->children[i]);
}

static void add_outcome(struct builder *builder, enum point_kind kind, struct node *condition, struct point *target)
{
    struct point *outcome = add_point(builder->control, kind, condition);
    add_edge(builder, builder->at, outcome);
    add_edge(builder, outcome, target);
}

/* Evaluates a condition and leaves for one of two targets. An absent condition holds. */
static void branch(struct builder *builder, struct node *condition, struct point *if_true, struct point *if_false)
{
    struct node *test = node_unparen(condition);
    if (test->kind == NODE_UNARY && test->op == OP_NOT) {
        branch(builder, test->children[0], if_false, if_true);
    } else if (test->kind == NODE_BINARY && (test->op == OP_AND || test->op == OP_OR)) {
        struct point *undecided = add_join(builder);
        branch(builder, test->children[0], test->op == OP_AND ? undecided : if_true,
               test->op == OP_AND ? if_false : undecided);
        builder->at = undecided;
        branch(builder, test->children[1], if_true, if_false);
    } else {
        evaluate(builder, test);
        if (!test->has_value || test->value)
            add_outcome(builder, POINT_TRUE, test, if_true);
        if (test->has_value ? !test->value : test->kind != NODE_EMPTY)
            add_outcome(builder, POINT_FALSE, test, if_false);
    }
    /* The operators that were taken apart count as complete where their first operand is. */
    if (test != condition || !control_point(builder->control, test)) {
        struct point *first = control_point(builder->control, test);
        first = first ? first : control_point(builder->control, test->children[0]);
        for (struct node *part = test; part != condition->parent; part = part->parent)
            g_hash_table_insert(builder->control->by_node, part, first);
    }
}

/* The outermost branch that holds a statement and lies inside another branch, unless every build takes it. A kernel is
 * parsed once for each of its branches. */
static const struct branch *branch_below(const struct node *statement, const struct branch *outer)
{
    const struct branch *found = NULL;
    if (statement->kind == NODE_UNSEEN || statement->unit->language == LANGUAGE_OPENCL)
        return NULL;
    for (const struct branch *branch = branch_around(span_start(statement->expansion));
         branch && !branch_is_within(outer, branch); branch = branch->parent)
        if (!branch->is_guard && (branch->earlier || !surely(condition_holds(branch, NULL))))
            found = branch;
    return found;
}

static void evaluate_arm(struct builder *builder, struct point *start, struct node *arm, struct point *end)
{
    builder->at = start;
    if (node_is_statement(arm) && branch_below(arm, branch_around(span_start(arm->parent->expansion))))
        add_other_way(builder, start, end);
    evaluate(builder, arm);
    go_on(builder, end);
}

static void evaluate_choice(struct builder *builder, struct node *condition, struct node *then, struct node *otherwise)
{
    struct point *if_true = add_join(builder), *if_false = add_join(builder), *end = add_join(builder);
    branch(builder, condition, if_true, if_false);
    evaluate_arm(builder, if_true, then, end);
    evaluate_arm(builder, if_false, otherwise, end);
}

static void evaluate_short_circuit(struct builder *builder, struct node *node)
{
    struct point *undecided = add_join(builder), *end = add_join(builder);
    branch(builder, node->children[0], node->op == OP_AND ? undecided : end, node->op == OP_AND ? end : undecided);
    evaluate_arm(builder, undecided, node->children[1], end);
}

static void evaluate_loop_body(struct builder *builder, struct node *body, struct point *next, struct point *end)
{
    struct targets outer = builder->targets;
    builder->targets.kept_on_break = builder->targets.kept_on_continue = builder->live->len;
    builder->targets.on_continue = next;
    builder->targets.on_break = end;
    evaluate(builder, body);
    builder->targets = outer;
    go_on(builder, next);
}

static void evaluate_while(struct builder *builder, struct node *condition, struct node *step, struct node *body)
{
    struct point *head = add_join(builder), *start = add_join(builder), *end = add_join(builder);
    go_on(builder, add_join(builder));
    builder->at->first_round = step && !node_is_null(condition) ? start : NULL;
    go_on(builder, head);
    branch(builder, condition, start, end);
    builder->at = start;
    evaluate_loop_body(builder, body, add_join(builder), end);
    evaluate(builder, step);
    add_edge(builder, builder->at, head);
    builder->at = end;
}

static void evaluate_do(struct builder *builder, struct node *loop)
{
    struct point *start = add_join(builder), *end = add_join(builder);
    go_on(builder, start);
    evaluate_loop_body(builder, loop->children[0], add_join(builder), end);
    branch(builder, loop->children[1], start, end);
    builder->at = end;
}

static void evaluate_range_loop(struct builder *builder, struct node *loop)
{
    struct point *head = add_join(builder), *start = add_join(builder), *end = add_join(builder);
    evaluate(builder, loop->children[1]);
    go_on(builder, add_join(builder));
    builder->at->first_round = start;
    go_on(builder, head);
    add_edge(builder, head, end);
    go_on(builder, start);
    evaluate(builder, loop->children[0]);
    evaluate_loop_body(builder, loop->children[2], head, end);
    builder->at = end;
}

static void evaluate_switch(struct builder *builder, struct node *node)
{
    struct targets outer = builder->targets;
    struct point *dispatch = add_join(builder), *end = add_join(builder);
    bool has_default = false;
    evaluate(builder, node->children[0]);
    jump(builder, dispatch);
    builder->targets.kept_on_break = builder->live->len;
    builder->targets.dispatch = dispatch;
    builder->targets.on_break = end;
    builder->targets.has_default = &has_default;
    evaluate(builder, node->children[1]);
    builder->targets = outer;
    go_on(builder, end);
    if (!has_default)
        add_edge(builder, dispatch, end);
}

static void evaluate_case(struct builder *builder, struct node *node)
{
    go_on(builder, add_join(builder));
    if (builder->targets.dispatch) {
        add_edge(builder, builder->targets.dispatch, builder->at);
        bool is_default = node->children[0]->kind == NODE_EMPTY;
        *builder->targets.has_default |= is_default;
        if (is_default && branch_below(node, branch_around(span_start(node->parent->expansion))))
            add_other_way(builder, builder->targets.dispatch, builder->targets.on_break);
    }
    evaluate(builder, node_child(node, 1));
}

static struct point *label_point(struct builder *builder, struct symbol *label)
{
    if (!label)
        return builder->any_label;
    struct point *point = g_hash_table_lookup(builder->labels, label);
    if (!point) {
        point = add_join(builder);
        add_edge(builder, builder->any_label, point);
        g_hash_table_insert(builder->labels, label, point);
    }
    return point;
}

static void evaluate_try(struct builder *builder, struct node *node)
{
    struct point *outer = builder->targets.on_throw, *caught = add_join(builder), *end = add_join(builder);
    caught->is_handler = true;
    builder->targets.on_throw = caught;
    evaluate(builder, node_child(node, 0));
    builder->targets.on_throw = outer;
    go_on(builder, end);
    for (unsigned i = 1; i < node->count; i++)
        evaluate_arm(builder, caught, node->children[i], end);
}

static void evaluate_call(struct builder *builder, struct node *call)
{
    evaluate_children(builder, call);
    if (builder->targets.on_throw)
        add_edge(builder, builder->at, builder->targets.on_throw);
    complete(builder, call);
    if (!call_never_returns(builder->project, call))
        return;
    struct point *last = builder->at;
    jump(builder, builder->control->abandoned);
    /* NDEBUG takes an assertion away. */
    if (call->symbol->is_system && g_strrstr(call->symbol->name, "assert"))
        add_other_way(builder, last, builder->at);
}

/* Destroys the live locals but the first `kept`, as `leaver`, a block or a jump, ends. */
static void destroy_locals(struct builder *builder, struct node *leaver, unsigned kept)
{
    for (unsigned i = builder->live->len; i-- > kept;) {
        const GPtrArray *calls = destructor_calls(builder->project, builder->live->pdata[i], leaver);
        FOR_EACH (struct node *, call, calls) {
            complete(builder, call);
            builder->at->kind = POINT_DESTROY;
        }
    }
}

/* The NODE_UNSEEN for a later branch starts where this one ends. */
static bool lies_in(const struct node *statement, const struct branch *branch)
{
    return span_contains(branch->code, span_start(statement->expansion)) &&
           statement->expansion.begin < branch->code.end;
}

/* Another build may leave out a statement under a head that only it has, or repeat all from `head` on. */
static void evaluate_governed(struct builder *builder, struct node *statement, struct point *head)
{
    struct point *before = builder->at;
    evaluate(builder, statement);
    if (!head)
        return;
    go_on(builder, add_join(builder));
    add_other_way(builder, before, builder->at);
    add_other_way(builder, builder->at, head);
    go_on(builder, add_join(builder));
}

/* Evaluates the statements from `index` on that lie in a branch, and gives the index after them. */
static unsigned evaluate_run(struct builder *builder, struct node *block, unsigned index, const struct branch *within,
                             bool is_whole)
{
    struct point *open_head = NULL;
    while (index < block->count && (is_whole || lies_in(block->children[index], within))) {
        enum inactive_head kind = inactive_head_before(block->children[index]);
        if (kind != HEAD_NONE)
            go_on(builder, add_join(builder));
        open_head = kind == HEAD_OF_BLOCK && !open_head ? builder->at : open_head;
        const struct branch *inner = branch_below(block->children[index], within);
        if (!inner) {
            evaluate_governed(builder, block->children[index++],
                              open_head || kind == HEAD_NONE ? open_head : builder->at);
            continue;
        }
        struct point *before = add_join(builder);
        go_on(builder, before);
        index = evaluate_run(builder, block, index, inner, false);
        go_on(builder, add_join(builder));
        add_other_way(builder, before, builder->at);
    }
    return index;
}

/* It may hold a case or a label of its own, and a call that throws. */
static void evaluate_unseen(struct builder *builder, struct node *unseen)
{
    complete(builder, unseen);
    struct point *point = builder->at;
    bool has_case = span_has_word(unseen->spelling, "case") || span_has_word(unseen->spelling, "default");
    if (builder->targets.dispatch && has_case)
        add_other_way(builder, builder->targets.dispatch, point);
    add_other_way(builder, builder->any_label, point);
    add_other_way(builder, point, builder->targets.on_throw);
    add_other_way(builder, point, unseen->value & UNSEEN_RETURNS ? builder->control->exit : NULL);
    add_other_way(builder, point, unseen->value & UNSEEN_BREAKS ? builder->targets.on_break : NULL);
    add_other_way(builder, point, unseen->value & UNSEEN_BREAKS ? builder->targets.on_continue : NULL);
    add_other_way(builder, point, unseen->value & UNSEEN_GOES_TO ? builder->any_label : NULL);
}

static void evaluate_block(struct builder *builder, struct node *block)
{
    unsigned outer = builder->live->len;
    evaluate_run(builder, block, 0, branch_around(span_start(block->expansion)), true);
    destroy_locals(builder, block, outer);
    g_ptr_array_set_size(builder->live, (int)outer);
}

static unsigned kept_at_label(const struct builder *builder, const struct symbol *label)
{
    unsigned kept = 0;
    FOR_EACH (struct node *, local, builder->live)
        kept += !label || node_within(label->definition, local->parent->parent);
    return kept;
}

static void evaluate_jump(struct builder *builder, struct node *node, struct point *target, unsigned kept)
{
    evaluate_children(builder, node);
    complete(builder, node);
    destroy_locals(builder, node, kept);
    jump(builder, target);
}

/* The nodes after which control does not simply go on. False for any other. */
static bool evaluate_transfer(struct builder *builder, struct node *node)
{
    const struct targets *targets = &builder->targets;
    switch (node->kind) {
    case NODE_CALL:
        evaluate_call(builder, node);
        return true;
    case NODE_UNSEEN:
        evaluate_unseen(builder, node);
        return true;
    case NODE_GOTO:
        evaluate_jump(builder, node, label_point(builder, node->symbol), kept_at_label(builder, node->symbol));
        return true;
    case NODE_BREAK:
        evaluate_jump(builder, node, targets->on_break, targets->kept_on_break);
        return true;
    case NODE_CONTINUE:
        evaluate_jump(builder, node, targets->on_continue, targets->kept_on_continue);
        return true;
    case NODE_RETURN:
        evaluate_jump(builder, node, builder->control->exit, 0);
        return true;
    case NODE_THROW:
        evaluate_jump(builder, node, targets->on_throw ? targets->on_throw : builder->control->abandoned,
                      builder->live->len);
        return true;
    default:
        return false;
    }
}

static void evaluate_parts(struct builder *builder, struct node *node)
{
    struct node **part = node->children;
    switch (node->kind) {
    case NODE_IF:
        evaluate(builder, part[0]);
        evaluate_choice(builder, part[1], part[2], part[3]);
        break;
    case NODE_CHOICE:
        evaluate_choice(builder, part[0], part[1], part[2]);
        break;
    case NODE_WHILE:
        evaluate_while(builder, part[0], NULL, part[1]);
        break;
    case NODE_FOR:
        evaluate(builder, part[0]);
        evaluate_while(builder, part[1], part[2], part[3]);
        break;
    case NODE_DO:
        evaluate_do(builder, node);
        break;
    case NODE_FOR_RANGE:
        evaluate_range_loop(builder, node);
        break;
    case NODE_SWITCH:
        evaluate_switch(builder, node);
        break;
    case NODE_CASE:
        evaluate_case(builder, node);
        break;
    case NODE_LABEL:
        go_on(builder, label_point(builder, node->symbol));
        evaluate_children(builder, node);
        break;
    case NODE_TRY:
        evaluate_try(builder, node);
        break;
    case NODE_ASSIGN:
        evaluate(builder, part[1]);
        evaluate(builder, part[0]);
        break;
    case NODE_BLOCK:
        evaluate_block(builder, node);
        break;
    case NODE_VARIABLE:
        evaluate_children(builder, node);
        if (destructors_of(builder->project, node))
            g_ptr_array_add(builder->live, node);
        break;
    case NODE_SIZEOF:
        break;
    default:
        if (node->kind == NODE_BINARY && (node->op == OP_AND || node->op == OP_OR))
            evaluate_short_circuit(builder, node);
        else
            evaluate_children(builder, node);
    }
}

static void evaluate(struct builder *builder, struct node *node)
{
    if (!node || evaluate_transfer(builder, node))
        return;
    evaluate_parts(builder, node);
    complete(builder, node);
}

static void mark_reachable(struct control *control)
{
    g_autoptr(GPtrArray) pending = g_ptr_array_new();
    control->entry->is_reachable = true;
    g_ptr_array_add(pending, control->entry);
    FOR_EACH (struct point *, point, pending)
        for (struct edge *edge = point->next; edge; edge = edge->other)
            if (!edge->point->is_reachable) {
                edge->point->is_reachable = true;
                g_ptr_array_add(pending, edge->point);
            }
}

static void build(struct project *project, struct control *control)
{
    g_autoptr(GHashTable) labels = g_hash_table_new(NULL, NULL);
    struct builder builder = {.project = project, .control = control, .at = control->entry, .labels = labels};
    g_autoptr(GPtrArray) live = g_ptr_array_new();
    builder.live = live;
    builder.any_label = add_join(&builder);
    evaluate(&builder, function_body(control->function));
    go_on(&builder, control->exit);
    mark_reachable(control);
}

const struct control *control_of(struct project *project, const struct node *function)
{
    if (!project->controls)
        project->controls = arena_table(project->arena);
    struct control *control = g_hash_table_lookup(project->controls, function);
    if (control)
        return control;

    control = ARENA_NEW(project->arena, struct control);
    control->function = (struct node *)function;
    control->arena = project->arena;
    control->points = arena_list(project->arena);
    control->by_node = arena_table(project->arena);
    control->entry = add_point(control, POINT_JOIN, NULL);
    control->exit = add_point(control, POINT_JOIN, NULL);
    control->abandoned = add_point(control, POINT_JOIN, NULL);
    g_hash_table_insert(project->controls, (void *)function, control);
    build(project, control);
    return control;
}

/* Only a function without `return` that names a way out is worth a graph; most callees are not. */
static bool may_lack_an_end(const struct node *function)
{
    bool aborts = false;
    FOR_EACH_NODE (node, function) {
        if (node->kind == NODE_RETURN || node->kind == NODE_UNSEEN)
            return false;
        aborts |= node->kind == NODE_THROW || (node->kind == NODE_CALL && node->symbol && node->symbol->is_noreturn);
    }
    return aborts;
}

bool call_never_returns(struct project *project, const struct node *call)
{
    if (!call->symbol || call->symbol->is_noreturn || call->symbol->is_system)
        return call->symbol && call->symbol->is_noreturn;
    const GPtrArray *callees = link_callees(project, call);
    FOR_EACH (struct node *, callee, callees) {
        if (!may_lack_an_end(callee))
            return false;
        /* The entry of a graph that is still being built, as in recursion, is not marked yet. */
        const struct control *control = control_of(project, callee);
        if (!control->entry->is_reachable || control->exit->is_reachable)
            return false;
    }
    return callees && callees->len;
}
