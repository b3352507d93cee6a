/* Code outside the project that takes no offset gets a real sub-buffer. Where the driver refuses one, its error stands.
 */
#include "edit/layout.h"
#include "edit/spelling.h"
#include "model/handle.h"
#include "proofs/view/failure.h"
#include "proofs/view/library_call.h"
#include "proofs/view/repeatable.h"
#include "view/view.h"

#include <string.h>

/* The bindings throw, unless the program takes the status. */
static bool may_end_run(struct project *project, const struct group *group)
{
    FOR_EACH (const struct site *, site, group->sites) {
        bool throws = site->calls->len > 0;
        FOR_EACH (const struct node *, call, site->calls)
            throws &= call_is_binding(call) && node_is(call_argument(call, ROLE_STATUS), NODE_DEFAULT);
        if (!throws && !failure_is_fatal(project, site))
            return false;
    }
    return true;
}

struct real_handles {
    struct pass *pass;
    struct finding *finding;
    GHashTable *done; /* by span */
    bool may_end_run;
};

static bool is_first_time(struct real_handles *handles, struct span text)
{
    struct span *key = ARENA_NEW(handles->pass->arena, struct span);
    *key = text;
    return g_hash_table_add(handles->done, key);
}

/* A call that returns a status is skipped, and gives the driver's. */
static bool return_refusal(struct real_handles *handles, const struct node *call, const struct node *value,
                           struct span text)
{
    struct span whole = call ? spelled_call(call) : (struct span){0};
    if (!whole.source || g_strcmp0(call->type->alias, "cl_int") != 0 || node_is_statement(call) ||
        !is_repeatable(handles->pass->project, value))
        return false;
    if (!is_first_time(handles, text))
        return true;
    edit_wrap(
        handles->finding, whole,
        arena_printf(handles->pass->arena, "(clmIsRefused(%s) ? CL_MISALIGNED_SUB_BUFFER_OFFSET : ", layout_copy(text)),
        ")");
    edit_wrap(handles->finding, text, "clmRealBuffer(", ")");
    return true;
}

static bool make_real(struct real_handles *handles, const struct node *call, const struct node *value)
{
    const struct type *type = type_referent(value->type);
    bool is_handle = type_is_handle(type, "_cl_mem");
    bool is_object = strcmp(type->name, "cl::Buffer") == 0 || strcmp(type->name, "clm::View") == 0;
    const struct type *parameter = call ? call_parameter_type(call, node_position(value) - 1) : NULL;
    struct span text =
        call && !(call->symbol && call->symbol->is_constructor) ? spelled_argument(call, value) : (struct span){0};
    if (!text.source && expression_is_written(value))
        text = value->spelling;
    if (!text.source || !(is_handle || (is_object && call)) ||
        (parameter && parameter->kind == TYPE_REFERENCE && !parameter->element->is_const))
        return false;
    if (!handles->may_end_run && is_handle && return_refusal(handles, call, value, text))
        return true;
    if (!handles->may_end_run)
        return false;
    if (is_first_time(handles, text))
        edit_wrap(handles->finding, text, is_handle ? "clmRequireBuffer(" : "clm::realBuffer(", ")");
    return true;
}

static bool holds_view(struct project *project, const struct node *value)
{
    return values_have(flow_values(project, NULL, value), VALUE_SLICE);
}

/* It may hand a handle out as its result, or through a pointer to one that it is given. */
static bool make_results_real(struct real_handles *handles, const struct node *function)
{
    bool is_served = false;
    FOR_EACH_NODE (node, function) {
        const struct node *target = expression_selected_from(node_bare(assignment_target(node)));
        const struct symbol *pointer = node_variable(target);
        bool is_out = pointer && pointer->kind == SYMBOL_PARAMETER && type_is_memory(pointer->type->element);
        const struct node *value = node->kind == NODE_RETURN ? node_child(node, 0)
                                   : is_out                  ? assignment_value(node)
                                                             : NULL;
        if (!value || !value->type || !holds_view(handles->pass->project, value))
            continue;
        if (!make_real(handles, NULL, value))
            return false;
        is_served = true;
    }
    return is_served;
}

/* A setter's twin returns the driver's error, or ends the program if that would be ignored. */
static bool setter_serves(const struct real_handles *handles, const struct site *site, const struct node *setter)
{
    if (handles->may_end_run || !site || !setter_may_go_unchecked(handles->pass->project, site, setter))
        return true;
    return node_is_null(call_argument(site->calls->pdata[0], ROLE_STATUS));
}

static bool serve_real_use(struct real_handles *handles, const struct real_use *use)
{
    const struct node *value = use->at.node, *call = value->parent;
    if (value->kind == NODE_FUNCTION)
        return make_results_real(handles, value);
    if (!node_is(call, NODE_CALL) || (use->escape && use->escape->kind != ESCAPE_CALL))
        return false;
    const struct known_call *known = call_known(call);
    if (known && known->kind >= CALL_SET_ARGUMENT && known->kind <= CALL_FUNCTOR)
        return setter_serves(handles, use->why->site, call);
    const char *twin = known ? arena_printf(handles->pass->arena, "clm%s", known->name + strlen("cl")) : "";
    bool has_twin = support_section_named(handles->pass->project, twin) || (known && known->kind == CALL_ON_DESTROY);
    return has_twin || make_real(handles, call, value);
}

/* A call that is not seen to run is no reason to keep a site, and is served where it can be. */
static void serve_other_calls(struct real_handles *handles, const struct site *site)
{
    struct project *project = handles->pass->project;
    struct library_call served;
    FOR_EACH (const struct value *, slice, site->values)
        FOR_EACH (const struct escape *, escape, flow_escapes(project, slice))
            if (escape->kind == ESCAPE_CALL && escape->at.node->parent == escape->call &&
                !library_takes_view(project, escape->call, escape->at.node, &served))
                make_real(handles, escape->call, escape->at.node);
}

void give_real_buffers(struct pass *pass, const struct group *group, struct finding *finding)
{
    struct real_handles handles = {pass, finding, span_table(pass->arena),
                                   group->is_migrated || may_end_run(pass->project, group)};
    FOR_EACH (const struct real_use *, use, group->real_uses)
        if (!serve_real_use(&handles, use) && !finding->obstacle)
            finding->obstacle = use->why;
    FOR_EACH (const struct site *, site, group->sites)
        serve_other_calls(&handles, site);
}
