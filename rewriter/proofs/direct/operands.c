/* Follows each setter and command out through its wrappers to the handle. The edit is made there, so the wrappers must
 * pass on all that it needs: no signature changes. */
#include "edit/spelling.h"
#include "facts/flow/libraries.h"
#include "facts/link/link.h"
#include "model/handle.h"
#include "proofs/alignment/alignment.h"
#include "proofs/direct/steps.h"
#include "proofs/offsets/pairing.h"

/* A site in a header or a template has one variable for each copy of its function. */
static bool is_handle_of(const struct site *site, const struct node *node)
{
    const struct symbol *variable = node_variable(handle_inside(node));
    FOR_EACH (const struct node *, creation, variable ? site->calls : NULL)
        if (handle_of(creation) == variable)
            return true;
    return false;
}

static bool is_foreign(const struct local_slice *slice, const struct node *node)
{
    return node_variable(handle_inside(node)) != slice->handle;
}

static bool add_operand(struct project *project, struct local_slice *slice, struct operand found)
{
    found.reference = handle_inside(found.reference);
    if (!expression_is_written(found.reference))
        return slice_refuse(project, slice, found.call, "`%s` is named inside a macro's definition",
                            slice->handle->name);
    struct operand *operand = ARENA_NEW(project->arena, struct operand);
    *operand = found;
    g_ptr_array_add(slice->operands, operand);
    return true;
}

static bool refuse_route(struct project *project, struct local_slice *slice, const struct node *call)
{
    return slice_refuse(
        project, slice, call,
        "the sub-buffer gets here through another variable, or a function that does more than wrap one call");
}

static uint32_t alignment_of(struct project *project, const struct local_slice *slice)
{
    uint32_t least = UINT32_MAX;
    FOR_EACH (const struct site *, site, slice->sites)
        least = MIN(least, origin_alignment(project, site));
    return least;
}

static bool refuse_by_hand(struct project *project, struct local_slice *slice, const struct node *at)
{
    slice_refuse(project, slice, at, "the program sets this argument's offset itself");
    slice->obstacle->rule = "kept-uneditable";
    slice->obstacle->advice = "pass the parent, and add the origin to that offset";
    return false;
}

/* The 0 that an earlier run set beside a whole buffer, which the user has since replaced with a sub-buffer. */
static const struct node *zero_beside(struct project *project, const struct operand *operand)
{
    const struct binding *own = pairing_own_offset(project, operand->setter.binding);
    if (!own)
        return NULL;
    struct setter setter = setter_of(own);
    while (node_function(setter.call) != node_function(operand->call))
        if (!setter_lift(project, &setter))
            return NULL;
    const struct node *value = setter_buffer(&setter);
    uint64_t number;
    return expression_is_written(value) && plain_number(project, setter.frame, value, &number) && number == 0 ? value
                                                                                                              : NULL;
}

static bool check_parameter(struct project *project, struct local_slice *slice, const struct operand *operand,
                            const struct kernel_parameter *parameter)
{
    const struct binding *dependent = pairing_dependent(project, operand->setter.binding, parameter);
    uint32_t required = required_alignment(project, parameter);
    if (dependent)
        return refuse_by_hand(project, slice, dependent->call);
    return alignment_of(project, slice) >= required ||
           slice_refuse(
               project, slice, operand->call,
               "`%s` of kernel `%s` needs an offset that is a multiple of %u, and the origin is not proven to be one",
               parameter->name, parameter->kernel->name, required);
}

static bool add_binding(struct project *project, struct local_slice *slice, const struct site *site,
                        const struct binding *binding)
{
    struct setter setter = setter_of(binding);
    while (!is_handle_of(site, setter_buffer(&setter)))
        if (macros_around(project, setter.call).acts || !setter_lift(project, &setter) || !setter.value)
            return refuse_route(project, slice, setter.call);
    struct operand operand = {.reference = setter_buffer(&setter), .setter = setter, .call = setter.call};
    if (is_foreign(slice, operand.reference))
        return true;

    struct span unseen = unseen_setter(project, binding);
    if (unseen.source) {
        slice_refuse(project, slice, NULL, "code that is not compiled here may set the same argument");
        slice->obstacle->at = unseen;
        return false;
    }
    enum pairing pairing = pairing_of(project, binding);
    if (pairing == PAIRING_BESIDE && !(operand.zero = zero_beside(project, &operand)))
        return refuse_by_hand(project, slice, operand.call);
    FOR_EACH (const struct kernel_parameter *, parameter, binding->parameters) {
        if (pairing == PAIRING_KEPT && pairing_has_own_offsets(project, parameter))
            return refuse_by_hand(project, slice, operand.call);
        if (!check_parameter(project, slice, &operand, parameter))
            return false;
    }
    return add_operand(project, slice, operand);
}

static bool find_offset(struct project *project, struct local_slice *slice, struct operand *operand)
{
    const struct use *use = operand->use;
    struct library_operand library;
    if (!use->known && library_operand(project, use->call, use->argument, &library) && library.unit) {
        if (*library.extent)
            return slice_refuse(project, slice, use->call, "`%s` would test its range against the parent",
                                use->call->symbol->name);
        operand->offset = library.offset;
        operand->unit = library.unit;
    } else if (use->known) {
        operand->offset =
            known_argument(use->known, use->call, use->role == ROLE_TARGET ? ROLE_TARGET_OFFSET : ROLE_OFFSET);
    }
    return operand->offset || (use->known && use->known->kind == CALL_UNMAP) ||
           slice_refuse(project, slice, use->call, "`%s` takes no offset",
                        use->call->symbol ? use->call->symbol->name : "the call");
}

/* A wrapper's offset must be a parameter that it uses for nothing else. */
static const struct node *offset_passed(struct project *project, const struct frame *frame, const struct node *offset)
{
    const struct node *passed = handle_passed(project, frame, offset);
    bool is_whole = passed && node_unparen(offset) == node_bare(offset) && offset->type->size == sizeof(uint64_t);
    return is_whole && link_references(project, offset->unit, node_variable(offset))->len == 1 ? passed : NULL;
}

/* A macro may also use its argument for something else. */
static bool is_used_otherwise(const struct node *written, const struct node *call)
{
    struct statement statement = written->place == PLACE_ARGUMENT ? statement_of(call) : (struct statement){0};
    for (const struct node *node = statement.first; node; node = statement_step(statement, node))
        if (node != written && node->kind == written->kind && span_equal(node->spelling, written->spelling) &&
            node_is_evaluated(node))
            return true;
    return false;
}

/* What the offset must be a multiple of: a library's element, or a fill's pattern. 0 if that is not known. */
static uint64_t step_of(struct project *project, const struct operand *operand)
{
    enum { PATTERN_SIZE = 3 };
    const struct use *use = operand->use;
    uint64_t size;
    if (!use->known || use->known->kind != CALL_FILL)
        return operand->unit;
    if (call_is_binding(use->call))
        return (uint64_t)type_referent(call_argument(use->call, ROLE_POINTER)->type)->size;
    return plain_number(project, use->frame, call_argument_at(use->call, PATTERN_SIZE), &size) ? size : 0;
}

static GPtrArray *wholes_of(struct project *project, const struct use *use, enum role role)
{
    GPtrArray *wholes = arena_list(project->arena);
    FOR_EACH (struct value *, value, flow_values(project, use->frame, known_argument(use->known, use->call, role))) {
        list_add_once(wholes, value);
        list_merge(wholes, value->kind == VALUE_SLICE ? flow_made_from(project, value, ROLE_MEMORY) : NULL);
    }
    return wholes;
}

/* Within one buffer a Rect copy needs equal pitches, and drivers look for overlap row by row. */
static bool settle_pitches(struct project *project, struct operand *operand)
{
    enum { SOURCE_PITCH = 6, TARGET_PITCH = 8 };
    const struct use *use = operand->use;
    const GPtrArray *sources = wholes_of(project, use, ROLE_MEMORY), *targets = wholes_of(project, use, ROLE_TARGET);
    if (!lists_meet(sources, targets) && !values_have(sources, VALUE_UNKNOWN) && !values_have(targets, VALUE_UNKNOWN))
        return true;
    uint64_t pitch, depth;
    operand->row_pitch = call_argument_at(use->call, SOURCE_PITCH);
    return operand->call == use->call && expression_is_written(operand->row_pitch) &&
           nodes_alike(operand->row_pitch, call_argument_at(use->call, TARGET_PITCH)) &&
           nodes_alike(call_argument_at(use->call, SOURCE_PITCH + 1), call_argument_at(use->call, TARGET_PITCH + 1)) &&
           plain_number(project, use->frame, operand->row_pitch, &pitch) && pitch > 0 &&
           plain_element(project, use->frame, call_argument(use->call, ROLE_REGION), 2, &depth) && depth == 1;
}

static bool check_offset(struct project *project, struct local_slice *slice, struct operand *operand,
                         const struct frame *frame)
{
    const struct use *use = operand->use;
    uint64_t step = step_of(project, operand);
    operand->offset = expression_written(operand->offset);
    if (!operand->offset || is_used_otherwise(operand->offset, operand->call))
        return slice_refuse(project, slice, operand->call, "the call's offset is not written out here");
    if (step == 0 || alignment_of(project, slice) % step != 0)
        return slice_refuse(project, slice, operand->call,
                            "the origin is not proven to be a whole number of this call's elements");
    if (use->known && !transfer_is_inside(project, slice, use, frame))
        return slice_refuse(project, slice, operand->call, "the transfer is not plainly inside the region");
    return !use->known || use->known->kind != CALL_COPY_RECT || settle_pitches(project, operand) ||
           slice_refuse(project, slice, operand->call,
                        "a Rect copy within one buffer must be flat, with equal pitches");
}

static bool add_use(struct project *project, struct local_slice *slice, const struct site *site, const struct use *use)
{
    struct operand operand = {.reference = use->argument, .use = use, .call = use->call, .unit = 1};
    if (!find_offset(project, slice, &operand))
        return false;
    const struct frame *frame = use->frame;
    for (; !is_handle_of(site, operand.reference); frame = frame->caller) {
        operand.reference = handle_passed(project, frame, operand.reference);
        if (!operand.reference || (operand.offset && !(operand.offset = offset_passed(project, frame, operand.offset))))
            return refuse_route(project, slice, operand.call);
        operand.call = frame->call;
    }
    if (is_foreign(slice, operand.reference))
        return true;
    return (!operand.offset || check_offset(project, slice, &operand, frame)) && add_operand(project, slice, operand);
}

/* assert() also has its argument under sizeof, where it follows the copy that is evaluated. */
static bool runs(const struct node *call, const struct frame *frame)
{
    for (; frame && frame->call && node_is_evaluated(call); frame = frame->caller)
        call = frame->call;
    return node_is_evaluated(call);
}

/* A driver may refuse to unmap through one object what was mapped through another. */
static bool unmaps_own_pointer(struct project *project, const struct local_slice *slice, const struct use *unmap)
{
    FOR_EACH (const struct value *, pointer,
              flow_values(project, unmap->frame, call_argument(unmap->call, ROLE_POINTER))) {
        bool is_own = pointer->kind != VALUE_MAPPING;
        FOR_EACH (const struct operand *, operand, slice->operands)
            is_own |= operand->use && operand->use->call == pointer->origin;
        if (!is_own)
            return false;
    }
    return true;
}

bool find_operands(struct project *project, struct local_slice *slice)
{
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    FOR_EACH (const struct site *, site, slice->sites) {
        FOR_EACH (struct binding *, binding, site->bindings)
            if (g_hash_table_add(seen, binding) && runs(binding->call, binding->frame) &&
                !add_binding(project, slice, site, binding))
                return false;
        FOR_EACH (struct use *, use, site->uses)
            if (g_hash_table_add(seen, use) && runs(use->call, use->frame) && call_kind(use->call) != CALL_RELEASE &&
                !add_use(project, slice, site, use))
                return false;
    }
    FOR_EACH (const struct operand *, operand, slice->operands)
        if (operand->use && call_kind(operand->use->call) == CALL_UNMAP &&
            !unmaps_own_pointer(project, slice, operand->use))
            return slice_refuse(project, slice, operand->call,
                                "the pointer may have been mapped through another buffer");
    return true;
}
