/* Points out the program's own care for the base alignment, once no sub-buffer is left that needs it. */
#include "facts/link/link.h"
#include "rule.h"

static bool has_program(const struct site *site, const struct program *program)
{
    FOR_EACH (const struct node *, call, site->calls)
        if (list_has(call->unit->programs, program))
            return true;
    return false;
}

static bool loses_last_sub_buffer(const struct pass *pass, const struct program *program)
{
    bool loses = false;
    FOR_EACH (const struct site *, site, pass->project->sites) {
        bool stays = plan_group_of(pass->plan, site)->form >= FORM_GUARDED;
        if (stays && (site->calls->len == 0 || has_program(site, program)))
            return false;
        loses |= !site->is_view && has_program(site, program);
    }
    return loses;
}

/* A table of every query, as in a device-listing function, names the constant too, but asks for it in no call. */
static struct span alignment_query(const struct node *call)
{
    if (call_kind(call) == CALL_QUERY_DEVICE)
        FOR_EACH_TOKEN_IN (token, call->expansion)
            if (token_is(token, "CL_DEVICE_MEM_BASE_ADDR_ALIGN"))
                return token->span;
    return (struct span){0};
}

static void apply(struct pass *pass)
{
    FOR_EACH (const struct node *, call, pass->project->sites->len ? link_known_calls(pass->project) : NULL) {
        struct span query = alignment_query(call);
        bool is_needless = query.source != NULL;
        FOR_EACH (const struct program *, program, is_needless ? call->unit->programs : NULL)
            is_needless &= loses_last_sub_buffer(pass, program);
        if (!is_needless)
            continue;
        struct finding *finding = report(pass, query, "slices no longer need the base alignment on one device");
        finding->advice = "a check that only refuses unaligned origins can go; run again if you remove any rounding";
        finding->is_about_change = true;
    }
}

const struct rule needless_guard = {
    .name = "needless-guard",
    .level = LEVEL_NOTE,
    .summary = "The program's own alignment guard is no longer needed",
    .explanation =
        "It is left to you, as padding may shape the data. Run clmigrate again after you remove a rounding,\n"
        "which may have proven vector accesses aligned. A context with several devices still needs the guard.\n",
    .apply = apply,
};
