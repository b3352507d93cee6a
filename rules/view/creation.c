/* Turns the sites of each view group into views, and a view that can no longer be one back into a sub-buffer. */
#include "view/view.h"

static const char C_CALL[] = "clCreateSubBuffer", C_TWIN[] = "clmCreateView";

static bool create_view(struct pass *pass, struct finding *finding, const struct token *name)
{
    if (token_is(name, "createSubBuffer"))
        return rename_member(pass, finding, name, "createView");
    if (!token_is(name, C_CALL) || !names_the_api(name))
        return false;
    edit_replace(finding, name->span, C_TWIN);
    need_support(pass, name->span, C_TWIN);
    return true;
}

static struct finding *migrate_site(struct pass *pass, struct group *group, const struct site *site)
{
    struct finding *finding = report(pass, site->at, "this sub-buffer can be a view, which may start at any element");
    finding->group = group;
    const struct obstacle *why = group->not_direct;
    if (why && why->reason && why->at.source)
        chain_add(pass->arena, finding->chain, why->at,
                  arena_printf(pass->arena, "it needs a handle: %s", why->reason));
    if (!create_view(pass, finding, token_from(site->at.source, site->at.begin)))
        plan_refuse_group(pass->plan, group,
                          view_obstacle(site->at, "the call is made through a member or a name that has no twin",
                                        "call clCreateSubBuffer by its own name"));
    return finding;
}

static void note_missing_kernels(struct pass *pass, const struct group *group)
{
    GPtrArray *names = arena_list(pass->arena);
    FOR_EACH (const struct binding *, binding, group->bindings) {
        if (!binding->missing || !list_add_once(names, g_intern_string(binding->missing)))
            continue;
        struct finding *note =
            report(pass, node_place(binding->call),
                   "no kernel named `%s` was found; if there is one, it will get real sub-buffers", binding->missing);
        note->level = LEVEL_NOTE;
        note->is_about_change = true;
    }
}

/* A group that is migrated already may have gained a library call or a cl::Buffer since. */
static void migrate_group(struct pass *pass, struct group *group)
{
    struct finding *first = NULL;
    FOR_EACH (const struct site *, site, group->sites) {
        struct finding *finding = site->is_view ? NULL : migrate_site(pass, group, site);
        first = first ? first : finding;
    }
    const struct site *site = group->sites->pdata[0];
    struct finding *uses = report(pass, site->at, "this view reaches code that would hand it to the driver");
    uses->group = group;
    uses->is_quiet = first != NULL;
    if (first)
        note_missing_kernels(pass, group);
    retype_buffers(pass, group, uses);
    pass_offsets_to_libraries(pass, group, uses);
    if (uses->edits->len == 0)
        g_ptr_array_remove(pass->findings, uses);
}

/* Twins take sub-buffers too, so nothing else has to change back. */
static void restore_sub_buffer(struct pass *pass, const struct group *group, const struct site *site)
{
    const struct token *name = token_from(site->at.source, site->at.begin);
    struct finding *finding =
        report(pass, site->at, "this view must be a sub-buffer again: %s", group->obstacle->reason);
    list_merge(finding->chain, group->obstacle->chain);
    if (token_is(name, C_TWIN)) {
        edit_replace(finding, name->span, C_CALL);
        return;
    }
    g_autoptr(GArray) arguments = token_arguments(token_next(name));
    if (!arguments || arguments->len < 2)
        return;
    struct span parent = g_array_index(arguments, struct span, 0), flags = g_array_index(arguments, struct span, 1);
    edit_replace(finding, name->span, "View");
    edit_replace(finding, (struct span){parent.source, parent.end, flags.begin}, ").createSubBuffer(");
}

static void apply(struct pass *pass)
{
    FOR_EACH (struct group *, group, pass->plan->groups) {
        if (group->form == FORM_VIEW)
            migrate_group(pass, group);
        if (group->form != FORM_KEPT || group->is_suppressed || !group->obstacle)
            continue;
        FOR_EACH (const struct site *, site, group->sites)
            if (site->is_view && site->calls->len)
                restore_sub_buffer(pass, group, site);
    }
}

const struct rule view_creation = {
    .name = "sub-buffer-view",
    .level = LEVEL_WARNING,
    .summary = "A sub-buffer whose handle is stored or passed around becomes a view",
    .explanation =
        "A sub-buffer must start at a multiple of the device's base alignment. Where its handle is returned, stored "
        "or given to a generic launcher, the offset cannot be written out at each use, so the handle carries it: "
        "`clmCreateView` returns a `cl_mem` that stands for the parent and an offset, and may start at any element.\n"
        "\n"
        "```diff\n"
        "-    part.mem = clCreateSubBuffer(whole.mem, 0, CL_BUFFER_CREATE_TYPE_REGION, &region, &err);\n"
        "+    part.mem = clmCreateView(whole.mem, 0, CL_BUFFER_CREATE_TYPE_REGION, &region, &err);\n"
        "```\n"
        "\n"
        "With the C++ bindings, each `cl::Buffer` that the slice reaches becomes a `clm::View`. Libraries that take "
        "offsets are given the parent and the offset. If new code takes a view where only a real sub-buffer will "
        "do, the call is changed back.\n",
    .apply = apply,
};
