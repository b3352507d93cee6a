/* Follows each site's slices to their uses, and says which forms each use rules out.
 *
 * What is not proven leads to the guarded form, and so does a use that needs an object of the driver. A site is kept
 * only where a view could go astray in a run that the guarded form would let go on. */
#include "plan/obstacles.h"

#include "facts/calls/calls.h"
#include "facts/coverage/coverage.h"
#include "facts/link/link.h"
#include "facts/values/values.h"
#include "proofs/alignment/alignment.h"
#include "proofs/alignment/spaces.h"
#include "proofs/gate/damage.h"
#include "proofs/gate/gate.h"
#include "proofs/offsets/pairing.h"
#include "proofs/ordering/distinct.h"
#include "proofs/view/library_call.h"

#include <string.h>

static const struct occurrence NOWHERE;

/* One stands for all of a site's exits through merged memory, which may be thousands. */
static struct obstacle *merged_doubt(const struct hearing *hearing)
{
    void **doubt = project_memo(hearing->project, (struct memo_key){.question = &NOWHERE, .first = hearing->site});
    *doubt = *doubt ? *doubt : gate_merged_doubt(hearing->project, hearing->site->at, "it");
    return *doubt;
}

void object_to(struct hearing *hearing, enum form first_form, struct obstacle *obstacle, struct occurrence at)
{
    if (!obstacle)
        return;
    obstacle = hearing->is_merged ? merged_doubt(hearing) : obstacle_copy(hearing->project->arena, *obstacle);
    at = hearing->is_merged ? NOWHERE : at;
    obstacle->site = hearing->site;
    obstacle->use = at.node;
    obstacle->frame = at.frame;
    g_array_append_val(hearing->objections, ((struct objection){obstacle, first_form}));
}

static void add_real_use(struct hearing *hearing, struct obstacle *why, struct occurrence at,
                         const struct escape *escape)
{
    if (!why)
        return;
    object_to(hearing, FORM_GUARDED, why, at);
    struct real_use *use = ARENA_NEW(hearing->project->arena, struct real_use);
    *use = (struct real_use){
        at, escape, g_array_index(hearing->objections, struct objection, hearing->objections->len - 1).obstacle};
    g_ptr_array_add(hearing->group->real_uses, use);
}

static const char *callee_name(const struct node *call)
{
    return call->symbol ? call->symbol->qualified : call->name.source ? span_text(call->name) : "a function pointer";
}

static bool leads_to_handle(const struct type *type)
{
    for (; type && !type_is_memory(type); type = type->element)
        FOR_EACH (const struct type *, argument, type->kind == TYPE_RECORD ? type->arguments : NULL)
            if (leads_to_handle(argument))
                return true;
    return type != NULL;
}

/* A library that is given one of the project's records as `void *`, or as a template's argument, is not shown where the
 * handle lies in it. */
static bool is_opaque_argument(const struct escape *escape)
{
    const struct node *argument = escape->at.node;
    const struct type *parameter =
        argument->parent == escape->call ? call_parameter_type(escape->call, node_position(argument) - 1) : NULL;
    const struct type *given = type_referent(node_bare(argument)->type);
    if (escape->call->symbol && escape->call->symbol->is_instance)
        return !leads_to_handle(given);
    return parameter && parameter->kind == TYPE_POINTER && parameter->element->kind == TYPE_VOID && given->element &&
           given->element->fields && given->element->fields->len &&
           !leads_to_handle(((struct symbol *)given->element->fields->pdata[0])->type);
}

static void hear_foreign_call(struct hearing *hearing, const struct escape *escape)
{
    struct project *project = hearing->project;
    struct library_call served;
    if (library_takes_view(project, escape->call, escape->at.node, &served))
        return;
    /* No real sub-buffer can be put into a record on its way to a function that is likely the project's own. */
    if (!escape->call->symbol && !leads_to_handle(escape->at.node->type) &&
        flow_callees(project, escape->at.frame, escape->call)->len) {
        object_to(hearing, FORM_GUARDED,
                  obstacle_new(project->arena, "kept-library", node_place(escape->at.node),
                               "call the function by its name",
                               "it is given to `%s`, which may also point to code outside the project",
                               callee_name(escape->call)),
                  escape->at);
        return;
    }
    struct obstacle *lost = why_body_is_lost(project, escape->call);
    struct obstacle *why =
        lost ? lost
        : library_operand(project, escape->call, escape->at.node, &served.operand)
            ? obstacle_new(project->arena, "kept-library", node_place(escape->at.node),
                           "pass the buffer, its offset and the sizes as plain variables",
                           "arguments of `%s` would be named twice, and may have effects", callee_name(escape->call))
            : obstacle_new(project->arena, "kept-library", node_place(escape->at.node),
                           "if it takes an offset, describe it under `libraries` in .clmigrate.yaml; else add its "
                           "source to the project",
                           "it is given to `%s`, whose source is not in the project", callee_name(escape->call));
    bool is_called =
        surely(function_is_reachable(project, node_function(escape->call))) || unit_is_in_library(escape->call->unit);
    if (is_called && !is_opaque_argument(escape))
        add_real_use(hearing, why, escape->at, escape);
    else
        object_to(hearing, FORM_GUARDED, why, escape->at);
}

/* Only a library has users, and they are sure to get the handle only if it is what they are given. */
static void hear_public_function(struct hearing *hearing, const struct escape *escape)
{
    const struct node *function = escape->at.node;
    bool gives_handle = leads_to_handle(function->symbol->type->element);
    FOR_EACH (const struct type *, parameter, function->symbol->type->arguments)
        gives_handle |= parameter->element && !parameter->element->is_const && type_is_memory(parameter->element);
    gives_handle &= escape->kind == ESCAPE_PUBLIC;
    bool is_public = unit_is_in_library(function->unit) || flow_callers(hearing->project, escape->at.frame)->len;
    struct obstacle *why = obstacle_new(
        hearing->project->arena, "kept-public", node_place(function),
        "make the function static, or migrate it together with its callers", "`%s` %s it to code outside the project",
        function->symbol->qualified,
        gives_handle && is_public && leads_to_handle(function->symbol->type->element) ? "hands" : "may hand");
    if (gives_handle && is_public)
        add_real_use(hearing, why, escape->at, escape);
    else
        object_to(hearing, FORM_GUARDED, why, escape->at);
}

static bool is_dead(struct project *project, const struct node *node)
{
    return surely_not(function_is_reachable(project, node_function(node)));
}

static void hear_escape(struct hearing *hearing, const struct escape *escape)
{
    struct arena *arena = hearing->project->arena;
    struct span at = node_place(escape->at.node);
    switch (escape->kind) {
    case ESCAPE_CALL:
        hear_foreign_call(hearing, escape);
        break;
    case ESCAPE_PUBLIC:
    case ESCAPE_OPAQUE:
        hear_public_function(hearing, escape);
        break;
    case ESCAPE_UNSEEN:
        hear_unseen_use(hearing, escape);
        break;
    case ESCAPE_GLOBAL:
        object_to(hearing, FORM_KEPT,
                  obstacle_new(arena, "kept-library", at, "add the file that defines it to the project",
                               "it is stored in `%s`, which is not defined in the project",
                               node_variable(escape->at.node)->name),
                  escape->at);
        break;
    case ESCAPE_SYNTAX:
        object_to(hearing, FORM_GUARDED,
                  obstacle_new(arena, "kept-unparsed", at, "keep the handle in a variable or field of type cl_mem",
                               "it is used in a way that the analysis cannot follow"),
                  escape->at);
        break;
    }
}

static struct obstacle *why_use_is_real(struct arena *arena, const struct use *use)
{
    enum call_kind kind = use->known ? use->known->kind : CALL_NONE;
    struct span at = node_place(use->call);
    if (kind == CALL_CREATE_IMAGE)
        return obstacle_new(arena, "kept-image", at, "make the image from the parent, and offset its coordinates",
                            "an image is made from it, and images have no offset");
    if (kind == CALL_RECORD)
        return obstacle_new(arena, "kept-library", at, "give that command the parent, and add the origin to its offset",
                            "`%s` records it in a command buffer", use->known->name);
    if (kind == CALL_ON_DESTROY)
        return obstacle_new(arena, "kept-callback", at, "register the callback on the parent",
                            "it has a destructor callback, which only an object of the driver can have");
    if (use->known && !known_call_named(use->known->name))
        return obstacle_new(arena, "kept-library", at, "add its source to the project",
                            "it is given to `%s`, whose source is not in the project", callee_name(use->call));
    return NULL;
}

static struct obstacle *why_argument_is_real(struct arena *arena, const struct group *group,
                                             const struct binding *binding)
{
    const struct kernel_parameter *other = NULL;
    FOR_EACH (const struct kernel_parameter *, parameter, binding->parameters) {
        if (parameter->kind == PARAMETER_GLOBAL && !binding->is_exact)
            return NULL;
        if (parameter->kind != PARAMETER_GLOBAL && (!other || parameter->kind == PARAMETER_CONSTANT))
            other = parameter;
    }
    /* Where a field holds whole tables and slices alike, a slice may never get here; a view that does becomes real. */
    if (other && other->kind == PARAMETER_CONSTANT && group->parameters->len &&
        values_have(binding->values, VALUE_BUFFER))
        return NULL;
    if (other && other->kind == PARAMETER_CONSTANT)
        return obstacle_new(arena, "kept-constant", other->at, "make the parameter `__global const`",
                            "it reaches the __constant parameter `%s` of `%s`, where the whole parent would count "
                            "against the limit on constant memory",
                            other->name, other->kernel->name);
    /* A slice that only seems to reach a scalar or an image shares a field with other handles. */
    if (binding->is_exact && binding->is_memory &&
        (other ? other->kind != PARAMETER_IMAGE : binding->parameters->len == 0))
        return obstacle_new(arena, "kept-kernel", node_place(binding->call),
                            "see that the host and the kernel agree, and pass the kernel's -D options with the host's",
                            "argument %d of `%s` is not a __global pointer", binding->index,
                            ((struct kernel *)binding->kernels->pdata[0])->name);
    return NULL;
}

/* Only the gain rests on this: the twins count a kernel's arguments, and give an old binary real sub-buffers. */
bool comes_from_foreign_binary(struct project *project, const struct binding *binding)
{
    if (!binding->unseen || !binding->may_be_binary)
        return false;
    FOR_EACH (struct source *, source, project->sources)
        if (word_from(source, 0, "CL_PROGRAM_BINARIES"))
            return false;
    return true;
}

/* A view could fail at such a parameter where the sub-buffer worked. */
static struct obstacle *doubt_about_parameter(struct hearing *hearing, const struct kernel_parameter *parameter)
{
    struct project *project = hearing->project;
    if (parameter->kind != PARAMETER_GLOBAL)
        return NULL;
    if (may_become_constant(project, parameter))
        return obstacle_new(project->arena, "kept-constant", parameter->at,
                            "define the address space's macro under `kernels` in .clmigrate.yaml",
                            "a build option may make `%s` of `%s` __constant, where the whole parent would count "
                            "against the limit on constant memory",
                            parameter->name, parameter->kernel->name);
    if (required_alignment_is_guess(project, parameter) &&
        origin_alignment(project, hearing->site) < required_alignment(project, parameter))
        return obstacle_new(project->arena, "kept-kernel", parameter->at, required_alignment_advice(project, parameter),
                            "code or a type that is not seen may need `%s` of `%s` aligned to %u bytes",
                            parameter->name, parameter->kernel->name, required_alignment(project, parameter));
    return NULL;
}

static void hear_binding(struct hearing *hearing, const struct binding *binding)
{
    struct arena *arena = hearing->project->arena;
    struct occurrence at = {binding->argument, binding->frame};
    /* A kernel that its program lacks cannot be made, and the twin would give it a sub-buffer if it could. */
    if (binding->missing && hearing->group->parameters->len)
        return;
    if (!binding->unseen) {
        add_real_use(hearing, why_argument_is_real(arena, hearing->group, binding), at, NULL);
        FOR_EACH (const struct kernel_parameter *, parameter, binding->parameters)
            object_to(hearing, FORM_GUARDED, doubt_about_parameter(hearing, parameter), at);
        return;
    }
    struct obstacle *why =
        obstacle_new(arena, "kept-kernel", binding->unseen_at,
                     "keep the kernel's text in the project, with its name and parameters written out; or "
                     "run the program under `clmigrate run --emulate`",
                     "%s", binding->unseen);
    if (binding->parameters->len && !comes_from_foreign_binary(hearing->project, binding))
        object_to(hearing, FORM_GUARDED, why, at);
    else
        add_real_use(hearing, why, at, NULL);
}

enum { ESCAPES_PLAINLY, ESCAPES_IN_RECORD, ESCAPES_BY_SYNTAX, ESCAPES_BY_MERGING, VAGUENESS_COUNT };

static int vagueness_of(struct project *project, const struct value *slice, const struct escape *escape)
{
    if (flow_escapes_by_merging(project, slice, escape))
        return ESCAPES_BY_MERGING;
    if (escape->kind == ESCAPE_SYNTAX)
        return ESCAPES_BY_SYNTAX;
    return flow_escapes_plainly(project, slice, escape) ? ESCAPES_PLAINLY : ESCAPES_IN_RECORD;
}

/* The flow ignores the order of statements, so a use that comes before the creation is only heard after the others. */
static void hear_uses(struct hearing *hearing, bool are_following)
{
    FOR_EACH (const struct use *, use, hearing->site->uses) {
        struct occurrence at = {use->argument, use->frame};
        struct obstacle *why = why_use_is_real(hearing->project->arena, use);
        if (why && !is_dead(hearing->project, use->call) &&
            follows_creation(hearing->project, hearing->site, at) == are_following)
            add_real_use(hearing, why, at, NULL);
    }
}

static void hear_site(struct hearing *hearing)
{
    struct project *project = hearing->project;
    const struct site *site = hearing->site;
    hear_wrappers(hearing);
    if (site->calls->len == 0) {
        object_to(hearing, FORM_KEPT, unparsed_site(project, site), NOWHERE);
        return;
    }
    hear_uses(hearing, true);
    hear_uses(hearing, false);
    FOR_EACH (const struct binding *, binding, site->bindings)
        if (!is_dead(project, binding->call))
            hear_binding(hearing, binding);
    g_autoptr(GHashTable) heard = g_hash_table_new(NULL, NULL);
    /* The first doubt heads the report, so those that say least come last. */
    for (int vagueness = 0; vagueness < VAGUENESS_COUNT; vagueness++) {
        hearing->is_merged = vagueness == ESCAPES_BY_MERGING;
        FOR_EACH (const struct value *, slice, site->values)
            FOR_EACH (struct escape *, escape, flow_escapes(project, slice))
                if (vagueness_of(project, slice, escape) == vagueness && g_hash_table_add(heard, escape) &&
                    (escape->at.node->kind == NODE_FUNCTION || !is_dead(project, escape->at.node)))
                    hear_escape(hearing, escape);
    }
    hearing->is_merged = false;
    if (!site->is_view)
        object_to(hearing, FORM_KEPT, recovers_from_failure(project, site), NOWHERE);
    struct obstacle *why = NULL;
    enum concurrency concurrency = concurrency_of(project, site, &why);
    if (concurrency != CONCURRENCY_NONE)
        object_to(hearing, concurrency == CONCURRENCY_DEVICES ? FORM_KEPT : FORM_GUARDED, why, NOWHERE);
}

static struct obstacle *why_not_direct(struct project *project, const struct group *group)
{
    struct arena *arena = project->arena;
    FOR_EACH (const struct site *, site, group->sites)
        if (site->is_view)
            return obstacle_new(arena, "kept-form", site->at, NULL, "it shares its uses with a view");
    FOR_EACH (const struct use *, use, group->uses)
        if (call_is_resolved(use->call))
            return obstacle_new(arena, "kept-form", node_place(use->call), NULL, "it is given to a function pointer");
    FOR_EACH (const struct binding *, binding, group->bindings) {
        struct span at = node_place(binding->call);
        if (call_is_resolved(binding->call))
            return obstacle_new(arena, "kept-form", at, NULL, "it is given to a function pointer");
        if (binding->unseen)
            return obstacle_new(arena, "kept-kernel", binding->unseen_at, NULL, "%s", binding->unseen);
        if (gate_need_of_twin(project, binding))
            return obstacle_new(arena, "kept-form", at, NULL, "%s", gate_need_of_twin(project, binding));
        FOR_EACH (const struct kernel_parameter *, parameter, binding->parameters)
            if (parameter->kind != PARAMETER_GLOBAL)
                return obstacle_new(arena, "kept-form", at, NULL,
                                    "the kernel and the argument's index are not both known here");
    }
    return NULL;
}

GArray *hear_objections(struct project *project, struct group *group)
{
    struct hearing hearing = {project, group, NULL, g_array_new(FALSE, FALSE, sizeof(struct objection)), false};
    object_to(&hearing, FORM_KEPT, damage_to_group(project, group), NOWHERE);
    FOR_EACH (const struct site *, site, group->sites) {
        hearing.site = site;
        hear_site(&hearing);
    }
    hearing.site = NULL;
    hear_unseen_setters(&hearing);
    object_to(&hearing, FORM_VIEW, why_not_direct(project, group), NOWHERE);
    return hearing.objections;
}
