/* kernel-stale-use: a prototype of a migrated kernel, or a call to it, that leaves out its offsets. */
#include "kernel/abi.h"
#include "kernels/signatures.h"

#include <string.h>

/* The offsets that a list of this length lacks: all of them, or the last few. None if it fits neither. */
static GPtrArray *missing_offsets(struct arena *arena, const struct kernel *kernel, unsigned count)
{
    GPtrArray *missing = arena_list(arena);
    for (unsigned i = kernel->parameters->len; i-- > 0 && count + missing->len < kernel->parameters->len;)
        if (((struct kernel_parameter *)kernel->parameters->pdata[i])->kind == PARAMETER_OFFSET)
            g_ptr_array_insert(missing, 0, kernel->parameters->pdata[i]);
    if (count + missing->len != kernel->parameters->len)
        g_ptr_array_set_size(missing, 0);
    return missing;
}

/* Counting commas is not enough, as a macro may stand for several arguments; the compiler must object too. */
static bool is_rejected(const struct project *project, const struct kernel *kernel)
{
    FOR_EACH (const struct kernel_text *, text, project->kernel_texts)
        FOR_EACH (const struct unit *, unit,
                  text == kernel->text ||
                          list_has(((struct unit *)text->units->pdata[0])->sources, kernel->text->source)
                      ? text->units
                      : NULL)
            FOR_EACH (const struct diagnostic *, diagnostic, unit->diagnostics)
                if (diagnostic->is_error && (strstr(diagnostic->message, "too few arguments") ||
                                             strstr(diagnostic->message, "conflicting types")))
                    return true;
    return false;
}

static void repair(struct pass *pass, const struct kernel *kernel, const struct outline *use)
{
    g_autoptr(GArray) items = token_arguments(use->open);
    const GPtrArray *missing = items && items->len ? missing_offsets(pass->arena, kernel, items->len) : NULL;
    if (!missing || missing->len == 0 || span_has_directive(span_join(use->open->span, use->close->span)))
        return;
    bool is_prototype = use_is_prototype(use);
    struct finding *finding =
        report(pass, token_previous(use->open)->span, "this %s kernel `%s` leaves out its offsets",
               is_prototype ? "prototype of" : "call to", kernel->name);
    for (unsigned added = 0; added < missing->len; added++) {
        const struct kernel_parameter *offset = missing->pdata[added];
        const char *name = offset->declarations->len ? ((struct node *)offset->declarations->pdata[0])->symbol->name
                                                     : span_text(offset->at);
        unsigned before = offset->index - added;
        const char *code = is_prototype ? arena_printf(pass->arena, "const ulong %s", name) : "0";
        if (before > 0)
            edit_after(finding, g_array_index(items, struct span, before - 1), arena_printf(pass->arena, ", %s", code));
        else
            edit_before(finding, g_array_index(items, struct span, 0), arena_printf(pass->arena, "%s, ", code));
        if (is_prototype && offset->partner->index < ((struct kernel_parameter *)missing->pdata[0])->index)
            rename_in_prototype(finding, use, offset->partner->index,
                                arena_copy(pass->arena, name, strlen(name) - strlen("_offset")));
    }
}

static void apply(struct pass *pass)
{
    FOR_EACH (const struct kernel *, kernel, pass->project->kernels) {
        bool has_pair = false;
        FOR_EACH (const struct kernel_parameter *, parameter, kernel->parameters)
            has_pair |= parameter->kind == PARAMETER_OFFSET;
        if (!has_pair || kernel->is_shared || kernel->has_conditional_parameters || !is_rejected(pass->project, kernel))
            continue;
        FOR_EACH (const struct outline *, use, kernel_uses(pass, kernel))
            repair(pass, kernel, use);
    }
}

const struct rule kernel_stale_use = {
    .name = "kernel-stale-use",
    .level = LEVEL_WARNING,
    .summary = "A prototype of a migrated kernel, or a call to it, leaves out its offsets",
    .explanation = "A prototype gets the missing parameters, and a call gets 0 for each.\n"
                   "\n"
                   "```diff\n"
                   "-add_bias(units, bias);\n"
                   "+add_bias(units, bias, 0);\n"
                   "```\n",
    .apply = apply,
};
