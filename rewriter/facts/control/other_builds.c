/* The paths that only another build of the file has. */
#include "facts/control/graph.h"
#include "model/condition.h"
#include "model/inactive_head.h"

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

bool may_be_left_out(const struct node *statement)
{
    return branch_below(statement, branch_around(span_start(statement->parent->expansion)));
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
    evaluate_node(builder, statement);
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

void evaluate_statements(struct builder *builder, struct node *block)
{
    evaluate_run(builder, block, 0, branch_around(span_start(block->expansion)), true);
}

/* It may hold a case or a label of its own, and a call that throws. */
void evaluate_unseen(struct builder *builder, struct node *unseen)
{
    complete_node(builder, unseen);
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
