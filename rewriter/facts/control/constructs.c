/* The paths through each construct of the language. `evaluate_node` dispatches on the node's kind; read it first, at
 * the end of the file. */
#include "facts/control/destructors.h"
#include "facts/control/graph.h"

static void jump(struct builder *builder, struct point *target)
{
    if (target)
        link_points(builder, builder->at, target);
    builder->at = add_join(builder);
}

static void evaluate_children(struct builder *builder, struct node *node)
{
    for (unsigned i = 0; i < node->count; i++)
        evaluate_node(builder, node->children[i]);
}

static void add_outcome(struct builder *builder, enum point_kind kind, struct node *condition, struct point *target)
{
    struct point *outcome = add_point(builder->control, kind, condition);
    link_points(builder, builder->at, outcome);
    link_points(builder, outcome, target);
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
        evaluate_node(builder, test);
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

static void evaluate_arm(struct builder *builder, struct point *start, struct node *arm, struct point *end)
{
    builder->at = start;
    if (node_is_statement(arm) && may_be_left_out(arm))
        add_other_way(builder, start, end);
    evaluate_node(builder, arm);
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
    evaluate_node(builder, body);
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
    evaluate_node(builder, step);
    link_points(builder, builder->at, head);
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
    evaluate_node(builder, loop->children[1]);
    go_on(builder, add_join(builder));
    builder->at->first_round = start;
    go_on(builder, head);
    link_points(builder, head, end);
    go_on(builder, start);
    evaluate_node(builder, loop->children[0]);
    evaluate_loop_body(builder, loop->children[2], head, end);
    builder->at = end;
}

static void evaluate_switch(struct builder *builder, struct node *node)
{
    struct targets outer = builder->targets;
    struct point *dispatch = add_join(builder), *end = add_join(builder);
    bool has_default = false;
    evaluate_node(builder, node->children[0]);
    jump(builder, dispatch);
    builder->targets.kept_on_break = builder->live->len;
    builder->targets.dispatch = dispatch;
    builder->targets.on_break = end;
    builder->targets.has_default = &has_default;
    evaluate_node(builder, node->children[1]);
    builder->targets = outer;
    go_on(builder, end);
    if (!has_default)
        link_points(builder, dispatch, end);
}

static void evaluate_case(struct builder *builder, struct node *node)
{
    go_on(builder, add_join(builder));
    if (builder->targets.dispatch) {
        link_points(builder, builder->targets.dispatch, builder->at);
        bool is_default = node->children[0]->kind == NODE_EMPTY;
        *builder->targets.has_default |= is_default;
        if (is_default && may_be_left_out(node))
            add_other_way(builder, builder->targets.dispatch, builder->targets.on_break);
    }
    evaluate_node(builder, node_child(node, 1));
}

static struct point *label_point(struct builder *builder, struct symbol *label)
{
    if (!label)
        return builder->any_label;
    struct point *point = g_hash_table_lookup(builder->labels, label);
    if (!point) {
        point = add_join(builder);
        link_points(builder, builder->any_label, point);
        g_hash_table_insert(builder->labels, label, point);
    }
    return point;
}

static void evaluate_try(struct builder *builder, struct node *node)
{
    struct point *outer = builder->targets.on_throw, *caught = add_join(builder), *end = add_join(builder);
    caught->is_handler = true;
    builder->targets.on_throw = caught;
    evaluate_node(builder, node_child(node, 0));
    builder->targets.on_throw = outer;
    go_on(builder, end);
    for (unsigned i = 1; i < node->count; i++)
        evaluate_arm(builder, caught, node->children[i], end);
}

static void evaluate_call(struct builder *builder, struct node *call)
{
    evaluate_children(builder, call);
    if (builder->targets.on_throw)
        link_points(builder, builder->at, builder->targets.on_throw);
    complete_node(builder, call);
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
            complete_node(builder, call);
            builder->at->kind = POINT_DESTROY;
        }
    }
}

static void evaluate_block(struct builder *builder, struct node *block)
{
    unsigned outer = builder->live->len;
    evaluate_statements(builder, block);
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
    complete_node(builder, node);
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
        evaluate_node(builder, part[0]);
        evaluate_choice(builder, part[1], part[2], part[3]);
        break;
    case NODE_CHOICE:
        evaluate_choice(builder, part[0], part[1], part[2]);
        break;
    case NODE_WHILE:
        evaluate_while(builder, part[0], NULL, part[1]);
        break;
    case NODE_FOR:
        evaluate_node(builder, part[0]);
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
        evaluate_node(builder, part[1]);
        evaluate_node(builder, part[0]);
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

void evaluate_node(struct builder *builder, struct node *node)
{
    if (!node || evaluate_transfer(builder, node))
        return;
    evaluate_parts(builder, node);
    complete_node(builder, node);
}
