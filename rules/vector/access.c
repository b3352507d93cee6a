#include "facts/suppression/suppression.h"
#include "proofs/alignment/variables.h"
#include "proofs/alignment/versions.h"
#include "vector/writer.h"

/* Whether a pointer that falls short can reach the text, under the plan. Also gives a new offset that depends on the
 * rewrite, if there is one. */
static bool is_due(const struct pass *pass, const struct rewrite *rewrite, const struct offset **dependent)
{
    bool due = alignment_of(pass->project)->covers_all;
    FOR_EACH (const struct access *, access, rewrite->accesses) {
        FOR_EACH (const struct reach *, reach, access->reaches) {
            const struct base *base = reach->base;
            const struct offset *offset = base->parameter ? plan_offset(pass->plan, base->parameter) : NULL;
            due |= offset || base->takes_interior || base->has_own_offset;
            if (offset && offset->is_new && (!*dependent || reach_falls_short(access, reach)))
                *dependent = offset;
        }
    }
    return due;
}

static const char *access_name(const struct pass *pass, const struct access *access)
{
    static const char *const USES[] = {
        [USE_LOAD] = "load", [USE_STORE] = "store", [USE_UPDATE] = "update", [USE_OTHER] = "update"};
    if (access->node->kind == NODE_CALL)
        return access->node->symbol ? access->node->symbol->name : "call";
    if (access->kind != ACCESS_LVALUE && !access->lane_count)
        return "access";
    return access->may_widen
               ? USES[access->use]
               : arena_printf(pass->arena, "%s %s", shape_name(pass->arena, shape_of(access->type)), USES[access->use]);
}

const char *shortfall_text(const struct pass *pass, const struct access *access, const struct reach *cause)
{
    const struct base *base = cause->base;
    const uint32_t offset = base->variable ? base->passed : offset_alignment(cause);
    const char *subject = cause->index < offset ? "its index into"
                          : base->variable      ? "the address of"
                          : base->takes_offsets ? "the offset of"
                                                : "the SVM pointer in";
    const char *need = access->may_widen && MIN(offset, cause->index) >= access->need
                           ? "is of a type that a build may make a vector"
                           : arena_printf(pass->arena, "needs %u-byte alignment", access->need);
    return arena_printf(pass->arena, "this %s %s, but %s `%s` is only known to be a multiple of %u",
                        access_name(pass, access), need, subject, base->name, MIN(offset, cause->index));
}

static void align_variable(struct pass *pass, const struct base *base)
{
    const struct access *access = base->raised_by;
    FOR_EACH (const struct reach *, reach, access->reaches)
        if (reach->base == base)
            edit_after(report(pass, access->at, "%s", shortfall_text(pass, access, reach)),
                       variable_attribute_place(base->variable),
                       arena_printf(pass->arena, " __attribute__((aligned(%u)))", base->least));
}

static void apply(struct pass *pass)
{
    static void (*const WRITERS[])(const struct writer *) = {
        [METHOD_MOVE] = write_move,
        [METHOD_LANE] = write_lane,
        [METHOD_RETYPE_POINTER] = write_retype,
        [METHOD_RETYPE_LVALUE] = write_retype,
        [METHOD_CALL] = write_builtin,
    };
    struct project *project = pass->project;
    if (rule_is_deselected(project->settings, REWRITING_RULE))
        return;
    const struct alignment *alignment = alignment_of(project);
    FOR_EACH (const struct base *, base, alignment->bases)
        if (base->variable && base->raised_by)
            align_variable(pass, base);
    if (!alignment->rewrites->len)
        return;
    struct definitions *definitions = definitions_new(pass);
    FOR_EACH (const struct rewrite *, rewrite, alignment->rewrites) {
        const struct offset *dependent = NULL;
        if (!is_due(pass, rewrite, &dependent))
            continue;
        struct finding *finding =
            report(pass, rewrite->target, "%s", shortfall_text(pass, rewrite->access, rewrite_cause(rewrite)));
        finding->offset = dependent;
        WRITERS[rewrite->method](&(struct writer){pass, definitions, rewrite, finding, avoids_vload(project)});
    }
    definitions_place(definitions);
}

const struct rule vector_access = {
    .name = REWRITING_RULE,
    .level = LEVEL_WARNING,
    .summary = "Rewrites a vector access that an offset may misalign",
    .explanation = "A misaligned access crashes the program or kills the queue. One that is not [proven\n"
                   "aligned](vectors.md) becomes `vloadN`, `vstoreN`, a scalar lane or a small generated function.\n"
                   "\n"
                   "```c\n"
                   "float4 v = ((__global float4 *)tile)[i];\n"
                   "((__global float4 *)tile)[i] = v * gain;\n"
                   "```\n"
                   "\n"
                   "becomes\n"
                   "\n"
                   "```c\n"
                   "float4 v = vload4(i, tile);\n"
                   "vstore4(v * gain, i, tile);\n"
                   "```\n",
    .apply = apply,
};
