/* Runs the analysis that access.h describes: bases from the host, accesses from each parse, then a verdict on each.
 *
 * The verdicts do not depend on the plan, and a rewritten access counts as needing what its new text needs. So the
 * required alignments are the same before a migration as after it. */
#include "proofs/alignment/alignment.h"
#include "proofs/alignment/describe.h"
#include "proofs/alignment/method.h"
#include "proofs/alignment/offsets.h"
#include "proofs/alignment/unseen.h"

uint32_t offset_alignment(const struct reach *reach)
{
    return MAX(MAX(reach->base->passed, reach->base->least), reach->element);
}

/* The program ran with this base aligned, so its indices at least keep whole elements. */
uint32_t reach_alignment(const struct access *access, const struct reach *reach)
{
    uint32_t element = access->kind == ACCESS_FIXED ? access->need : (uint32_t)type_scalar(access->type)->size;
    return MIN(offset_alignment(reach), MAX(reach->index, element));
}

bool reach_falls_short(const struct access *access, const struct reach *reach)
{
    return (reach->base->takes_offsets || reach->base->takes_interior) && reach_alignment(access, reach) < access->need;
}

bool access_falls_short(const struct access *access)
{
    FOR_EACH (const struct reach *, reach, access->reaches)
        if (reach_falls_short(access, reach))
            return true;
    return false;
}

const struct reach *rewrite_cause(const struct rewrite *rewrite)
{
    const struct access *access = rewrite->access;
    const struct reach *worst = NULL;
    FOR_EACH (const struct reach *, reach, access->reaches)
        if (reach_falls_short(access, reach) &&
            (!worst || reach_alignment(access, reach) < reach_alignment(access, worst)))
            worst = reach;
    return worst;
}

struct collector {
    struct project *project;
    struct chooser chooser;
    GHashTable *bases; /* by the symbol of each declaration */
    struct pointers *pointers;
    GPtrArray *found;
};

static void add_access(struct collector *collector, const struct access *described, const struct node *key)
{
    struct access *access = ARENA_NEW(collector->project->arena, struct access);
    *access = *described;
    access->reaches = arena_list(collector->project->arena);
    g_ptr_array_add(collector->found, access);
    g_hash_table_insert(collector->chooser.accesses, (void *)key, access);
    pointers_watch(collector->pointers, access);
}

/* A compiler takes a kernel's own pointer to vectors to be aligned, and turns vloadN back into a plain load. Adding an
 * offset hides that; an SVM pointer or another kernel's pointer that arrives without one must be aligned. */
static bool is_taken_as_aligned(const struct collector *collector, const struct node *parameter)
{
    const struct base *base =
        node_is(parameter, NODE_VARIABLE) ? g_hash_table_lookup(collector->bases, parameter->symbol) : NULL;
    return base && !base->takes_offsets && parameter->type->element && parameter->type->element->kind == TYPE_VECTOR;
}

static void collect_parameter(struct collector *collector, const struct node *parameter)
{
    g_ptr_array_add(collector->found,
                    pointers_fix_variable(collector->pointers, parameter->symbol, node_place(parameter), 1,
                                          "a kernel parameter that points at vectors and has no offset"));
}

static void collect_call(struct collector *collector, struct node *call)
{
    if (call->symbol && !is_generated(call->symbol) && function_body(call->symbol->definition))
        return;
    for (unsigned i = 0; i < call_argument_count(call); i++) {
        struct access access;
        if (describe_argument(call, call_argument_at(call, i), &access))
            add_access(collector, &access, call_argument_at(call, i));
    }
}

static void collect_function(struct collector *collector, struct node *function)
{
    FOR_EACH_NODE (node, function) {
        struct access access;
        if (describe_lvalue(node, &access) && access.need != 1)
            add_access(collector, &access, node);
        else if (node->kind == NODE_CALL)
            collect_call(collector, node);
        else if (is_taken_as_aligned(collector, node))
            collect_parameter(collector, node);
    }
}

static void collect_unit(struct collector *collector, const struct unit *unit)
{
    collector->pointers = pointers_new(collector->project, unit);
    collector->found = arena_list(collector->project->arena);
    FOR_EACH (struct node *, root, unit->roots)
        if (root->kind == NODE_FUNCTION && !is_generated(root->symbol))
            collect_function(collector, root);
    find_unseen_uses(collector->chooser.spellings, unit, collector->pointers, collector->found);

    FOR_EACH (const struct node *, root, unit->roots) {
        for (unsigned i = 0; root->kind == NODE_FUNCTION && i < function_parameter_count(root); i++) {
            struct base *base = g_hash_table_lookup(collector->bases, root->children[i]->symbol);
            if (base)
                pointers_spread(collector->pointers, root->children[i]->symbol,
                                (struct reach){base, FULLY_ALIGNED, element_alignment(root->children[i])});
        }
    }
    FOR_EACH (struct access *, access, collector->found)
        if (access->reaches->len)
            g_ptr_array_add(collector->project->alignment->accesses, access);
}

/* A type that nothing defines may be as wide as any. As the parameter's own element it is the host's to respect. */
static uint32_t least_need(const struct access *access, const struct base *base)
{
    if (access->least)
        return access->least;
    FOR_EACH (const struct node *, declaration, base->parameter->declarations) {
        const struct type *element = declaration->type->element;
        if (element && !element->alignment && element->alias == access->type->alias &&
            element->name == access->type->name)
            return 1;
    }
    return WIDEST_ALIGNMENT;
}

static bool raise_bases(const struct access *access)
{
    bool raised = false;
    FOR_EACH (const struct reach *, reach, access->reaches) {
        if (least_need(access, reach->base) <= MAX(reach->base->least, reach->element))
            continue;
        reach->base->least = least_need(access, reach->base);
        reach->base->raised_by = access;
        raised = true;
    }
    return raised;
}

/* Says whether the rewrites stand. They do not if a base was raised, which may prove some of their accesses. */
static bool choose_rewrites(struct alignment *alignment, const struct chooser *chooser)
{
    bool raised = false;
    g_ptr_array_set_size(alignment->rewrites, 0);
    FOR_EACH (struct access *, access, alignment->accesses)
        access->rewrite = NULL;
    FOR_EACH (struct access *, access, alignment->accesses) {
        if (access->kind == ACCESS_FIXED || access->rewrite || !access_falls_short(access))
            continue;
        if (choose_rewrite(chooser, access)) {
            g_ptr_array_add(alignment->rewrites, access->rewrite);
            continue;
        }
        access->kind = ACCESS_FIXED;
        access->least = access->need;
        raised |= raise_bases(access);
    }
    return !raised;
}

static uint32_t remaining_need(const struct access *access)
{
    const struct rewrite *rewrite = access->rewrite;
    if (!rewrite)
        return access->need;
    bool keeps_elements = rewrite->unit == type_scalar(rewrite->type)->size && rewrite->method != METHOD_CALL;
    return keeps_elements ? (uint32_t)type_scalar(access->type)->size : rewrite->unit;
}

static void judge(struct alignment *alignment, const struct chooser *chooser)
{
    FOR_EACH (const struct access *, access, alignment->accesses)
        raise_bases(access);
    while (!choose_rewrites(alignment, chooser))
        continue;
    FOR_EACH (const struct access *, access, alignment->accesses)
        FOR_EACH (const struct reach *, reach, access->reaches)
            if (remaining_need(access) > reach->element)
                reach->base->required = MAX(reach->base->required, remaining_need(access));
}

void analyse_alignment(struct project *project)
{
    struct arena *arena = project->arena;
    struct alignment *alignment = project->alignment = ARENA_NEW(arena, struct alignment);
    *alignment = (struct alignment){arena_list(arena),
                                    arena_list(arena),
                                    arena_list(arena),
                                    arena_table(arena),
                                    arena_table(arena),
                                    arena_table(arena),
                                    NULL,
                                    {0}};
    find_bases(project);

    struct collector collector = {.project = project, .bases = arena_table(arena)};
    bool is_needed = false;
    FOR_EACH (struct base *, base, alignment->bases) {
        is_needed |= base->takes_offsets || base->takes_interior;
        FOR_EACH (const struct node *, declaration, base->parameter->declarations)
            g_hash_table_insert(collector.bases, declaration->symbol, base);
    }
    if (!is_needed)
        return;
    collector.chooser = (struct chooser){spellings_new(project), arena_table(arena)};
    FOR_EACH (const struct unit *, unit, collector.chooser.spellings->units)
        collect_unit(&collector, unit);
    judge(alignment, &collector.chooser);
}

uint32_t required_alignment(struct project *project, const struct kernel_parameter *parameter)
{
    const struct base *base = g_hash_table_lookup(project->alignment->base_of, parameter);
    return base ? MAX(base->required, base->least) : 1;
}
