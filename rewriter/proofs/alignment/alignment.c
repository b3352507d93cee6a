/* Runs the analysis that access.h describes: bases from the host, accesses from each parse, then a verdict on each.
 *
 * The verdicts do not depend on the plan, and a rewritten access counts as needing what its new text needs. So the
 * required alignments are the same before a migration as after it. */
#include "proofs/alignment/alignment.h"
#include "edit/embedding.h"
#include "facts/suppression/suppression.h"
#include "proofs/alignment/collect.h"
#include "proofs/alignment/describe.h"
#include "proofs/alignment/method.h"
#include "proofs/alignment/offsets.h"
#include "proofs/alignment/variables.h"

uint32_t offset_alignment(const struct reach *reach)
{
    return MAX(MAX(reach->base->passed, reach->base->least), reach->element);
}

static bool is_moved(const struct base *base)
{
    return base->takes_offsets || base->takes_interior;
}

uint32_t assured_alignment(const struct reach *reach)
{
    uint32_t start = is_moved(reach->base) ? MAX(reach->base->least, reach->element) : offset_alignment(reach);
    return MIN(start, reach->index);
}

uint32_t reach_alignment(const struct reach *reach)
{
    return MIN(offset_alignment(reach), reach->index);
}

static uint32_t offset_need(const struct access *access, const struct base *base)
{
    return access->may_widen && is_moved(base) ? WIDEST_ALIGNMENT : access->need;
}

bool reach_falls_short(const struct access *access, const struct reach *reach)
{
    return offset_alignment(reach) < offset_need(access, reach->base) || reach->index < access->need;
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
        if (reach_falls_short(access, reach) && (!worst || reach_alignment(reach) < reach_alignment(worst)))
            worst = reach;
    return worst;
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
        if (!reach->base->parameter)
            continue;
        /* What a parse makes of the lanes of an unknown type says nothing about the host's offsets. */
        if (reach->may_widen && is_loose(access->type))
            continue;
        uint32_t need =
            access->kind == ACCESS_FIXED && access->may_widen ? WIDEST_ALIGNMENT : least_need(access, reach->base);
        if (need <= MAX(reach->base->least, reach->element))
            continue;
        reach->base->least = need;
        reach->base->raised_by = access;
        raised = true;
    }
    return raised;
}

/* An attribute on an array is a smaller change than a rewrite of its accesses, and costs no time. */
static void align_variables(const struct access *access)
{
    if (!access->node || access->written.variations || access->is_left_alone || access->is_shared)
        return;
    FOR_EACH (const struct reach *, reach, access->reaches) {
        struct base *base = reach->base;
        if (base->parameter || reach->index < access->need || offset_alignment(reach) >= access->need ||
            !variable_attribute_place(base->variable).source)
            continue;
        base->least = access->need;
        base->raised_by = access;
    }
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

static uint32_t remaining_need(const struct access *access, const struct reach *reach)
{
    const struct rewrite *rewrite = access->rewrite;
    if (!rewrite)
        return reach->may_widen && is_loose(access->type) ? 1 : access->may_widen ? WIDEST_ALIGNMENT : access->need;
    return rewrite->is_capped ? rewrite->unit : lane_size(access->type);
}

static void judge(struct project *project, struct alignment *alignment, const struct chooser *chooser)
{
    FOR_EACH (struct access *, access, alignment->accesses) {
        access->is_left_alone = access_falls_short(access) && rule_is_suppressed(project, REWRITING_RULE, access->at);
        raise_bases(access);
        align_variables(access);
    }
    while (!choose_rewrites(alignment, chooser))
        continue;
    FOR_EACH (const struct access *, access, alignment->accesses)
        FOR_EACH (const struct reach *, reach, access->reaches)
            if (remaining_need(access, reach) > reach->element)
                reach->base->required = MAX(reach->base->required, remaining_need(access, reach));
}

static struct alignment *analyse(struct project *project, bool covers_all)
{
    struct arena *arena = project->arena;
    struct alignment *alignment = ARENA_NEW(arena, struct alignment);
    *alignment =
        (struct alignment){covers_all, arena_list(arena), arena_list(arena), arena_list(arena), arena_table(arena)};
    find_bases(project, alignment);
    bool is_needed = covers_all;
    FOR_EACH (const struct base *, base, alignment->bases)
        is_needed |= is_moved(base);
    if (!is_needed)
        return alignment;
    const struct chooser chooser = {spellings_new(project), arena_table(arena)};
    collect_accesses(alignment, &chooser);
    judge(project, alignment, &chooser);
    return alignment;
}

const struct alignment *alignment_of(struct project *project)
{
    static const char QUESTION;
    void **memo = project_memo(project, (struct memo_key){.question = &QUESTION});
    return *memo ? *memo : (*memo = analyse(project, project->settings->accesses == ACCESSES_ALL));
}

uint32_t required_alignment(struct project *project, const struct kernel_parameter *parameter)
{
    const struct base *base = g_hash_table_lookup(alignment_of(project)->base_of, parameter);
    return base ? MAX(base->required, base->least) : 1;
}

bool required_alignment_is_guess(struct project *project, const struct kernel_parameter *parameter)
{
    const struct base *base = g_hash_table_lookup(alignment_of(project)->base_of, parameter);
    const struct access *cause = base ? base->raised_by : NULL;
    return cause && base->least > (cause->node ? cause->need : cause->type->alignment);
}

const char *required_alignment_advice(struct project *project, const struct kernel_parameter *parameter)
{
    const struct base *base = g_hash_table_lookup(alignment_of(project)->base_of, parameter);
    const struct access *cause = base->raised_by;
    if (!cause->node || cause->may_widen || cause->least != WIDEST_ALIGNMENT)
        return "give the kernel's -D options under `kernels` in .clmigrate.yaml, or round the origin";
    return node_is(cause->node, NODE_CALL) && !(cause->node->symbol && cause->node->symbol->is_system)
               ? "define the function that it is passed to in the kernel's own text, or round the origin"
               : "round the origin";
}

/* Where the offset is the cause, the run has seen to the access already, or has said why it kept the sub-buffer. */
static bool is_short_by_itself(const struct access *access)
{
    FOR_EACH (const struct reach *, reach, access->is_left_alone ? NULL : access->reaches)
        if (reach->index < access->need || (reach->base->variable && reach->base->passed < access->need))
            return true;
    return false;
}

unsigned count_unproven_accesses(struct project *project)
{
    if (project->settings->accesses == ACCESSES_ALL || rule_is_deselected(project->settings, REWRITING_RULE))
        return 0;
    GHashTable *places = span_table(project->arena);
    FOR_EACH (struct access *, access, analyse(project, true)->accesses) {
        const struct source *file = embedding_locate(access->at).source;
        if (is_short_by_itself(access) && file && settings_may_write(project->settings, file->path))
            g_hash_table_add(places, &access->at);
    }
    return g_hash_table_size(places);
}
