#include "vector/writer.h"

static const struct offset *offset_of(const struct pass *pass, const struct reach *reach)
{
    return plan_offset(pass->plan, reach->base->parameter);
}

/* Whether the plan lets a pointer that is not at its buffer's start reach the text. Also gives a new offset that
 * depends on the rewrite, if there is one. */
static bool is_due(const struct pass *pass, const struct rewrite *rewrite, const struct offset **dependent)
{
    bool due = false;
    FOR_EACH (const struct access *, access, rewrite->accesses) {
        FOR_EACH (const struct reach *, reach, access->reaches) {
            const struct offset *offset = offset_of(pass, reach);
            due |= offset || reach->base->takes_interior;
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
    if (access->kind != ACCESS_LVALUE)
        return access->node->symbol->name;
    return arena_printf(pass->arena, "%s %s", shape_name(pass->arena, shape_of(access->type)), USES[access->use]);
}

static struct finding *report_rewrite(struct pass *pass, const struct rewrite *rewrite)
{
    const struct access *access = rewrite->access;
    const struct reach *cause = rewrite_cause(rewrite);
    const struct base *base = cause->base;
    uint32_t known = reach_alignment(access, cause);
    const char *subject = known < offset_alignment(cause) ? "its index into"
                          : base->takes_offsets           ? "the offset of"
                                                          : "the SVM pointer in";
    return report(pass, rewrite->target,
                  "this %s needs %u-byte alignment, but %s `%s` is only known to be a multiple of %u",
                  access_name(pass, access), access->need, subject, base->parameter->name, known);
}

static void apply(struct pass *pass)
{
    static void (*const WRITERS[])(const struct writer *) = {
        [METHOD_MOVE] = write_move,
        [METHOD_LANE] = write_lane,
        [METHOD_RETYPE_POINTER] = write_retype,
        [METHOD_RETYPE_LVALUE] = write_retype,
        [METHOD_PACK] = write_pack,
        [METHOD_CALL] = write_builtin,
    };
    const struct project *project = pass->project;
    const bool avoids_vload = project->alignment->rewrites->len > 0 && project->settings->vectors != VECTORS_VLOAD &&
                              may_build_as_2_0(project);
    struct definitions *definitions = definitions_new(pass);
    FOR_EACH (const struct rewrite *, rewrite, pass->project->alignment->rewrites) {
        const struct offset *dependent = NULL;
        if (!is_due(pass, rewrite, &dependent))
            continue;
        struct writer writer = {pass, definitions, rewrite, report_rewrite(pass, rewrite), avoids_vload};
        writer.finding->offset = dependent;
        WRITERS[rewrite->method](&writer);
    }
    definitions_place(definitions);
}

const struct rule vector_access = {
    .name = REWRITING_RULE,
    .level = LEVEL_WARNING,
    .summary = "Rewrites a vector access that an offset may misalign",
    .explanation =
        "A vector must be aligned to its size, and an offset may only be aligned to an element. A misaligned access\n"
        "crashes the program or kills the queue. An access stays as it is when the offset and every index on the way\n"
        "are proven to be multiples of its size; otherwise it becomes `vloadN`, `vstoreN`, a scalar lane, or a small\n"
        "generated function where those are slow. `--vectors=vload` always writes the plain calls.\n"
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
        "```\n"
        "\n"
        "To keep the text, round the origin in a way that shows it, or declare the parameter's alignment in the\n"
        "configuration.\n",
    .apply = apply,
};
