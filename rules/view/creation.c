/* Respells the sites of each group that has views, and the types and outside calls that its handles reach. */
#include "facts/calls/calls.h"
#include "facts/link/link.h"
#include "proofs/view/api_access.h"
#include "proofs/view/call_text.h"
#include "proofs/view/retyping.h"
#include "view/view.h"

/* Adds the tokens by which a function's callers name what it calls. False unless they all name it plainly. */
static bool add_names_given(struct project *project, const struct node *call, GPtrArray *names)
{
    const struct symbol *pointer = call->symbol ? NULL : node_variable(node_bare(node_child(call, 0)));
    if (!pointer || pointer->kind != SYMBOL_PARAMETER || link_references(project, call->unit, pointer)->len != 1)
        return false;
    FOR_EACH (const struct node *, caller, link_callers(project, pointer->definition->parent)) {
        const struct node *given = call_argument_for(caller, pointer->definition);
        given = node_bare(node_address_of(given) ? node_address_of(given) : given);
        const struct token *name = node_is(given, NODE_NAME) ? token_from(given->name.source, given->name.begin) : NULL;
        if (!token_is_any(name, "clCreateSubBuffer clmCreateSubBuffer clmCreateView") || !names_the_api(name))
            return false;
        list_add_once(names, name);
    }
    return names->len > 0;
}

/* A wrapper that is handed the function may be handed others too, so its callers name the twin. */
static bool respell_for_wrapper(struct pass *pass, struct finding *finding, const struct site *site, const char *twin)
{
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    FOR_EACH (const struct node *, call, site->calls)
        if (!add_names_given(pass->project, call, names))
            return false;
    FOR_EACH (const struct token *, name, names)
        if (!token_is(name, twin))
            edit_replace(finding, name->span, twin);
    return names->len > 0;
}

static void respell_site(struct pass *pass, struct finding *finding, const struct site *site, bool is_guarded)
{
    const struct token *name = token_from(site->at.source, site->at.begin);
    const char *function = is_guarded ? "clmCreateSubBuffer" : "clmCreateView";
    const char *member = is_guarded ? "createSubBuffer" : "createView";
    struct span pointer =
        site->calls->len ? replaceable_pointer(pass->project, site->calls->pdata[0]) : (struct span){0};
    if (respell_for_wrapper(pass, finding, site, function))
        return;
    if (token_is(name, "createSubBuffer"))
        rename_member(pass, finding, name, member);
    else if (token_is(name, "createView"))
        edit_replace(finding, name->span, member);
    else if (token_is_any(name, "clCreateSubBuffer clmCreateView") && names_the_api(name))
        edit_replace(finding, name->span, function);
    else if (pointer.source)
        edit_replace(finding, pointer, function);
    else
        cannot_spell(finding, site->at, "the call is made through a member or a name that has no twin",
                     "call clCreateSubBuffer by its own name");
}

static void migrate_site(struct pass *pass, struct group *group, const struct site *site)
{
    bool is_guarded = group->form == FORM_GUARDED;
    struct finding *finding =
        report(pass, site->at, "%s",
               is_guarded ? "this sub-buffer can become a view wherever the driver refuses its origin"
                          : "this sub-buffer can be a view, which may start at any element");
    finding->group = group;
    const struct obstacle *why = is_guarded ? NULL : group->not_direct;
    if (why && why->reason && why->at.source)
        chain_add(pass->arena, finding->chain, why->at,
                  arena_printf(pass->arena, "it needs a handle: %s", why->reason));
    respell_site(pass, finding, site, is_guarded);
}

/* It never goes back to a plain sub-buffer, which would refuse origins that work now. */
static void guard_view(struct pass *pass, struct group *group, const struct site *site)
{
    const struct obstacle *why = group->obstacle      ? group->obstacle
                                 : group->doubts->len ? group->doubts->pdata[0]
                                                      : NULL;
    struct finding *finding =
        report(pass, site->at, "this view must be guarded: %s", why ? why->reason : "its group is");
    finding->group = group;
    list_merge(finding->chain, why ? why->chain : NULL);
    respell_site(pass, finding, site, true);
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

static void retype_buffers(struct pass *pass, const struct group *group, struct finding *finding)
{
    const struct retyping *retyping = retyping_of(pass->project, group);
    finding->obstacle = retyping->obstacle;
    FOR_EACH (const struct token *, type, retyping->types)
        edit_replace(finding, qualified_name(type), "clm::View");
    FOR_EACH (const struct token *, member, retyping->members)
        rename_member(pass, finding, member, span_text(member->span));
}

/* A group that is migrated already may have gained a library call or a cl::Buffer since. */
static void migrate_group(struct pass *pass, struct group *group)
{
    FOR_EACH (const struct site *, site, group->sites)
        if (!site->is_view)
            migrate_site(pass, group, site);
    const struct site *site = group->sites->pdata[0];
    struct finding *uses = report(pass, site->at, "this view reaches code that would hand it to the driver");
    uses->group = group;
    uses->is_quiet = !group->is_migrated;
    retype_buffers(pass, group, uses);
    give_offsets_to_libraries(pass, group, uses);
    give_real_buffers(pass, group, uses);
    withdraw_if_idle(pass, uses);
    if (!group->is_migrated)
        note_missing_kernels(pass, group);
}

static void apply(struct pass *pass)
{
    FOR_EACH (struct group *, group, pass->plan->groups) {
        FOR_EACH (const struct site *, site, group->form > FORM_VIEW && !group->is_suppressed ? group->sites : NULL)
            if (site->is_view && !site->is_guarded)
                guard_view(pass, group, site);
        if (group_has_views(group))
            migrate_group(pass, group);
    }
}

const struct rule view_creation = {
    .name = "sub-buffer-view",
    .level = LEVEL_WARNING,
    .summary = "A sub-buffer whose handle is stored or passed around becomes a view",
    .explanation =
        "A [view](view-form.md) is a `cl_mem` that stands for the parent and an offset. Where not every use\n"
        "can be seen, the site is guarded: it makes a view only if the driver refuses the origin.\n"
        "\n"
        "```diff\n"
        "-    part.mem = clCreateSubBuffer(whole.mem, 0, CL_BUFFER_CREATE_TYPE_REGION, &region, &err);\n"
        "+    part.mem = clmCreateView(whole.mem, 0, CL_BUFFER_CREATE_TYPE_REGION, &region, &err);\n"
        "```\n",
    .apply = apply,
};
