/* The uses of a slice that only a real sub-buffer can serve. */
#include "plan/obstacles.h"

#include "facts/flow/libraries.h"
#include "facts/link/link.h"
#include "facts/values/values.h"
#include "proofs/ordering/distinct.h"

struct obstacle *obstacle_trace(struct project *project, struct obstacle *obstacle, const struct group *group,
                                struct occurrence to)
{
    const GPtrArray *held = flow_values(project, to.frame, to.node),
                    *behind = flow_pointees(project, to.frame, to.node);
    FOR_EACH (const struct site *, site, group->sites)
        FOR_EACH (const struct value *, slice, site->values)
            if (obstacle->chain->len == 0 &&
                (to.node->kind == NODE_FUNCTION || list_has(held, slice) || list_has(behind, slice)))
                flow_chain(project, slice, to, obstacle->chain);
    return obstacle;
}

const char *callee_name(const struct node *call)
{
    return call->symbol ? call->symbol->qualified : call->name.source ? span_text(call->name) : "a function pointer";
}

static struct obstacle *describe_escape(struct project *project, const struct escape *escape)
{
    struct span at = node_place(escape->at.node);
    switch (escape->kind) {
    case ESCAPE_CALL:
        return obstacle_new(project->arena, "kept-library", at,
                            "if it takes an offset, describe it under `libraries` in .clmigrate.yaml; else add its "
                            "source to the project",
                            "it is given to `%s`, whose source is not in the project", callee_name(escape->call));
    case ESCAPE_GLOBAL:
        return obstacle_new(project->arena, "kept-library", at, "add the file that defines it to the project",
                            "it is stored in `%s`, which is not defined in the project",
                            node_variable(escape->at.node)->name);
    case ESCAPE_PUBLIC:
        return obstacle_new(project->arena, "kept-public", at,
                            "make the function static, or migrate it together with its callers",
                            "`%s` hands it to code outside the project", escape->at.node->symbol->qualified);
    default:
        return obstacle_new(project->arena, "kept-unparsed", at,
                            "keep the handle in a variable or field of type cl_mem",
                            "it is used in a way that the analysis cannot follow");
    }
}

static struct obstacle *escape_of(struct project *project, const struct group *group, const struct site *site)
{
    struct library_operand operand;
    FOR_EACH (const struct value *, slice, site->values)
        FOR_EACH (const struct escape *, escape, flow_escapes(project, slice))
            if (escape->kind != ESCAPE_UNSEEN &&
                (escape->kind != ESCAPE_CALL || !library_operand(project, escape->call, escape->at.node, &operand)))
                return obstacle_trace(project, describe_escape(project, escape), group, escape->at);
    return NULL;
}

static struct obstacle *blocking_use(struct project *project, const struct use *use)
{
    enum call_kind kind = use->known ? use->known->kind : CALL_NONE;
    struct span at = node_place(use->call);
    if (kind == CALL_CREATE_IMAGE)
        return obstacle_new(project->arena, "kept-image", at,
                            "make the image from the parent, and offset its coordinates",
                            "an image is made from it, and images have no offset");
    if (kind == CALL_RECORD)
        return obstacle_new(project->arena, "kept-library", at,
                            "give that command the parent, and add the origin to its offset",
                            "`%s` records it in a command buffer", use->known->name);
    if (kind == CALL_ON_DESTROY)
        return obstacle_new(project->arena, "kept-callback", at, "register the callback on the parent",
                            "it has a destructor callback, which only an object of the driver can have");
    if (use->known && !known_call_named(use->known->name))
        return obstacle_new(project->arena, "kept-library", at, "add its source to the project",
                            "it is given to `%s`, whose source is not in the project", callee_name(use->call));
    return NULL;
}

static struct obstacle *blocking_binding(struct project *project, const struct group *group,
                                         const struct binding *binding)
{
    struct span at = node_place(binding->call);
    /* The kernel table can say that this is a buffer, so a view becomes a sub-buffer should the kernel exist. */
    if (binding->missing && binding->index >= 0 && binding->is_memory && group->parameters->len)
        return NULL;
    if (binding->unseen)
        return obstacle_new(project->arena, "kept-kernel", binding->unseen_at,
                            "keep the kernel's text in the project, with its name and parameters written out", "%s",
                            binding->unseen);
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
        return obstacle_new(project->arena, "kept-constant", other->at, "make the parameter `__global const`",
                            "it reaches the __constant parameter `%s` of `%s`, where the whole parent would count "
                            "against the limit on constant memory",
                            other->name, other->kernel->name);
    /* A slice that only seems to reach a scalar or an image shares a field with other handles. */
    if (binding->is_exact && binding->is_memory &&
        (other ? other->kind != PARAMETER_IMAGE : binding->parameters->len == 0))
        return obstacle_new(project->arena, "kept-kernel", at,
                            "see that the host and the kernel agree, and pass the kernel's -D options with the host's",
                            "argument %d of `%s` is not a __global pointer", binding->index,
                            ((struct kernel *)binding->kernels->pdata[0])->name);
    return NULL;
}

static struct obstacle *blocking_site(struct project *project, const struct group *group, const struct site *site)
{
    if (site->calls->len == 0)
        return unparsed_site(project, site);
    struct obstacle *obstacle = escape_of(project, group, site);
    if (obstacle || (obstacle = site->is_view ? NULL : recovers_from_failure(project, site)))
        return obstacle;
    return concurrency_of(project, site, &obstacle) == CONCURRENCY_NONE ? NULL : obstacle;
}

struct obstacle *blocks_every_form(struct project *project, const struct group *group)
{
    struct obstacle *obstacle;
    FOR_EACH (const struct use *, use, group->uses)
        if ((obstacle = blocking_use(project, use)))
            return obstacle_trace(project, obstacle, group, (struct occurrence){use->argument, use->frame});
    FOR_EACH (const struct binding *, binding, group->bindings) {
        if ((obstacle = blocking_binding(project, group, binding))) {
            obstacle_trace(project, obstacle, group, (struct occurrence){binding->argument, binding->frame});
            if (!span_equal(obstacle->at, node_place(binding->call)))
                chain_add(project->arena, obstacle->chain, node_place(binding->call), "set as a kernel argument");
            return obstacle;
        }
    }
    FOR_EACH (const struct site *, site, group->sites)
        if ((obstacle = blocking_site(project, group, site)))
            return obstacle;
    return hidden_use(project, group);
}

struct obstacle *blocks_direct_form(struct project *project, const struct group *group)
{
    FOR_EACH (const struct site *, site, group->sites)
        if (site->is_view)
            return obstacle_new(project->arena, "kept-form", site->at, NULL, "it shares its uses with a view");
    FOR_EACH (const struct use *, use, group->uses)
        if (call_is_resolved(use->call))
            return obstacle_new(project->arena, "kept-form", node_place(use->call), NULL,
                                "it is given to a function pointer");
    FOR_EACH (const struct binding *, binding, group->bindings) {
        if (call_is_resolved(binding->call))
            return obstacle_new(project->arena, "kept-form", node_place(binding->call), NULL,
                                "it is given to a function pointer");
        if (binding->unseen)
            return obstacle_new(project->arena, "kept-kernel", binding->unseen_at, NULL, "%s", binding->unseen);
        if (binding->may_be_binary)
            return obstacle_new(project->arena, "kept-form", node_place(binding->call), NULL,
                                "the kernel may come from a stored binary that has no offset");
        FOR_EACH (const struct kernel_parameter *, parameter, binding->parameters)
            if (parameter->kind != PARAMETER_GLOBAL)
                return obstacle_new(project->arena, "kept-form", node_place(binding->call), NULL,
                                    "the kernel and the argument's index are not both known here");
    }
    return NULL;
}

static const struct node *several_devices(struct project *project, const struct value *context)
{
    int64_t count;
    const struct node *call = context->origin;
    if (context->kind != VALUE_CONTEXT)
        return NULL;
    if (surely(value_constant(project, context->frame, call_argument(call, ROLE_COUNT), &count)))
        return count > 1 ? call : NULL;
    /* A device is partitioned in order to have several. */
    const struct symbol *devices = node_variable(call_argument(call, ROLE_DEVICES));
    FOR_EACH (const struct node *, name, devices ? link_references(project, call->unit, devices) : NULL) {
        const struct node *user = node_user(node_user(name));
        if (node_is(user, NODE_CALL) && user->symbol && g_str_has_suffix(user->symbol->qualified, "reateSubDevices"))
            return call;
    }
    return NULL;
}

/* The creation of a context with several devices, if every parent is in one. */
static const struct node *shared_context(struct project *project, const struct group *group)
{
    const struct node *found = NULL;
    FOR_EACH (const struct site *, site, group->sites)
        FOR_EACH (const struct value *, slice, site->values)
            FOR_EACH (const struct value *, parent,
                      values_of_kind(project, flow_made_from(project, slice, ROLE_MEMORY), VALUE_BUFFER))
                FOR_EACH (const struct value *, context, flow_made_from(project, parent, ROLE_CONTEXT))
                    if (!(found = several_devices(project, context)))
                        return NULL;
    return found;
}

struct obstacle *blocks_view_form(struct project *project, const struct pairing *pairing, const struct group *group)
{
    const struct node *context = group->is_migrated ? NULL : shared_context(project, group);
    if (context)
        return obstacle_new(project->arena, "kept-concurrent", node_place(context),
                            "give each device a context of its own",
                            "its context has several devices, which only real sub-buffers can share");
    /* A generic launcher that is a twin already only seems to set the offsets, as its index could be any. */
    FOR_EACH (const struct binding *, binding, group->is_migrated ? NULL : group->bindings)
        if ((binding->index >= 0 || !call_is_twin(binding->call)) && pairing_sets_offset(pairing, binding))
            return obstacle_new(project->arena, "kept-uneditable", node_place(binding->call),
                                "add the region's origin to that offset, and pass the parent",
                                "the kernel's offset is set by hand, which would replace a view's");
    return NULL;
}
