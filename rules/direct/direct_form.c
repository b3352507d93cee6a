/* The direct form: a sub-buffer that lives in one local variable becomes its parent and an offset.
 * proofs/direct has shown that this is right; what can still fail here is the spelling of an edit. */
#include "direct/writers.h"
#include "edit/spelling.h"
#include "facts/link/link.h"
#include "model/handle.h"

struct conversion {
    struct pass *pass;
    GHashTable *findings; /* slice -> the finding that holds its edits */
    GHashTable *written;  /* texts that identify what is written already */
    GHashTable *copies;   /* see write_region_check */
    GHashTable *zeros;    /* variable -> the references to it that an offset has replaced */
};

/* Whether this is the first time that a piece of text is edited. */
static bool is_first(struct conversion *conversion, const char *what, struct span span)
{
    return g_hash_table_add(conversion->written,
                            arena_printf(conversion->pass->arena, "%s %s:%u", what, span.source->path, span.begin));
}

/* `no_offset` and `zero_offset` are the names of a 0. */
static const char *offset_name(struct pass *pass, const struct local_slice *slice)
{
    bool is_reserved = g_str_equal(slice->handle->name, "no") || g_str_equal(slice->handle->name, "zero");
    return name_unused(pass->names, slice->handle->definition,
                       arena_printf(pass->arena, is_reserved ? "%s_origin_offset" : "%s_offset", slice->handle->name));
}

static bool reaches_kernel(const struct local_slice *slice)
{
    FOR_EACH (const struct operand *, operand, slice->operands)
        if (operand->setter.binding)
            return true;
    return false;
}

static const char *declarator_of(struct pass *pass, const struct local_slice *slice)
{
    return arena_printf(pass->arena, "%s %s", reaches_kernel(slice) ? "cl_ulong" : "size_t", offset_name(pass, slice));
}

/* A kernel may test its pointer, so a null handle has no offset. */
static const char *origin_of(struct arena *arena, const struct local_slice *slice, const struct node *creation)
{
    const struct node *region = node_bare(call_argument(creation, ROLE_REGION)), *object = node_address_of(region);
    const char *origin =
        literal_origin(creation)
            ? expression_text(literal_origin(creation))
            : arena_printf(arena, "%s%sorigin", expression_postfix(object ? object : region), object ? "." : "->");
    /* The check gives the driver's status for a null region. */
    if (!object && region->type->kind == TYPE_POINTER && region->kind != NODE_BINARY)
        origin = arena_printf(arena, "%s ? %s : 0", expression_postfix(region), origin);
    if (!slice->outlives_failure || !reaches_kernel(slice))
        return origin;
    return arena_printf(arena, "%s%s ? %s : 0", slice->handle->name, call_is_binding(creation) ? "()" : "", origin);
}

static void convert_creation(struct conversion *conversion, struct finding *finding, const struct local_slice *slice,
                             const struct node *creation)
{
    struct pass *pass = conversion->pass;
    const char *target =
        node_within(creation, slice->handle->definition) ? declarator_of(pass, slice) : offset_name(pass, slice);
    const char *text = arena_printf(pass->arena, "%s = %s;", target, origin_of(pass->arena, slice, creation));
    bool follows = !slice->needless && creation_is_alone(creation);
    (follows ? statement_insert_after : statement_insert_before)(finding, statement_of(creation), text);
    write_region_check(finding, slice, creation, conversion->copies);
}

/* The offset is declared where the handle is, if that is ahead of its creation. */
static void declare_offset(struct pass *pass, struct finding *finding, const struct local_slice *slice)
{
    const struct node *definition = slice->handle->definition;
    if (list_has(slice->creations, handle_inside(node_child(definition, 0))))
        return;
    const char *text = arena_printf(pass->arena, definition->count ? "%s = 0;" : "%s;", declarator_of(pass, slice));
    (slice->needless ? statement_replace : statement_insert_after)(finding, statement_of(definition), text);
}

static void remove_handle(struct conversion *conversion, struct finding *finding, const struct local_slice *slice)
{
    const struct node *creation = slice->creations->pdata[0];
    FOR_EACH (const struct node *, statement, slice->needless)
        span_delete(finding, statement_of(statement).span);
    FOR_EACH (const struct node *, reference,
              link_references(conversion->pass->project, creation->unit, slice->handle)) {
        bool is_gone = node_within(creation, reference->parent);
        FOR_EACH (const struct node *, statement, slice->needless)
            is_gone |= node_within(reference, statement);
        if (!is_gone && is_first(conversion, "name", reference->spelling))
            edit_replace(finding, reference->spelling, expression_text(call_argument(creation, ROLE_MEMORY)));
    }
}

/* The variable that held the 0 goes with its last use. */
static void replace_zero(struct conversion *conversion, struct finding *finding, const struct node *zero,
                         const char *offset)
{
    const struct symbol *variable = node_variable(zero);
    if (is_first(conversion, "zero", zero->spelling))
        edit_replace(finding, zero->spelling, offset);
    if (!variable || variable->kind != SYMBOL_LOCAL || variable->definition->parent->count != 1)
        return;
    GPtrArray *replaced = table_list(conversion->pass->arena, conversion->zeros, variable);
    if (list_add_once(replaced, zero) &&
        replaced->len == link_references(conversion->pass->project, zero->unit, variable)->len)
        span_delete(finding, statement_of(variable->definition).span);
}

static const char *set_offset(struct conversion *conversion, struct finding *finding, const struct operand *operand,
                              const char *offset)
{
    struct pass *pass = conversion->pass;
    const char *why;
    int slot = offset_slot_of(pass->plan, operand->setter.binding, &why);
    if (slot < 0 || !g_hash_table_add(conversion->written, setter_identity(pass->arena, &operand->setter, slot)))
        return why;
    FOR_EACH (const struct binding *, other, setter_companions(pass->project, &operand->setter))
        if (offset_slot_of(pass->plan, other, &why) != slot)
            return "the call serves kernels whose offsets are not in one place";
    if (!operand->zero)
        return write_offset_setter(pass, finding, &operand->setter, slot, offset);
    replace_zero(conversion, finding, operand->zero, offset);
    return NULL;
}

static void convert_slice(struct conversion *conversion, struct finding *finding, const struct local_slice *slice)
{
    struct pass *pass = conversion->pass;
    const char *offset = offset_name(pass, slice);
    FOR_EACH (const struct site *, site, slice->sites)
        if (plan_group_of(pass->plan, site)->form != FORM_DIRECT)
            finding->obstacle =
                obstacle_new(pass->arena, "kept-form", site->at, NULL,
                             "`%s` also holds a sub-buffer that takes another form", slice->handle->name);
    if (is_first(conversion, "declaration", slice->handle->at))
        declare_offset(pass, finding, slice);
    if (slice->needless && is_first(conversion, "removal", slice->handle->at))
        remove_handle(conversion, finding, slice);
    FOR_EACH (const struct operand *, operand, slice->operands) {
        const char *why = operand->setter.binding ? set_offset(conversion, finding, operand, offset) : NULL;
        if (operand->offset && is_first(conversion, "offset", operand->offset->spelling))
            why = write_transfer_offset(pass, finding, operand, offset);
        if (why && !finding->obstacle)
            finding->obstacle = obstacle_new(pass->arena, "kept-form", node_place(operand->call), NULL, "%s", why);
    }
}

static void convert_site(struct conversion *conversion, const struct site *site, struct group *group)
{
    struct pass *pass = conversion->pass;
    const struct local_slice *first = local_slice_of(pass->project, site->calls->pdata[0]);
    struct finding *finding =
        report(pass, site->at, "sub-buffer `%s` can be its parent and an offset", first->handle->name);
    finding->group = group;
    convert_creation(conversion, finding, first, site->calls->pdata[0]);
    FOR_EACH (const struct node *, creation, site->calls) {
        const struct local_slice *slice = local_slice_of(pass->project, creation);
        const struct finding *earlier = g_hash_table_lookup(conversion->findings, slice);
        if (!slice->needless != !first->needless || slice->outlives_failure != first->outlives_failure ||
            !g_str_equal(offset_name(pass, slice), offset_name(pass, first)))
            finding->obstacle = obstacle_new(pass->arena, "kept-form", site->at, NULL,
                                             "two uses of the same text need different edits");
        if (!earlier) {
            g_hash_table_insert(conversion->findings, (void *)slice, finding);
            convert_slice(conversion, finding, slice);
        }
    }
}

static void apply(struct pass *pass)
{
    struct arena *arena = pass->arena;
    struct conversion conversion = {pass, arena_table(arena), arena_text_table(arena), arena_text_table(arena),
                                    arena_table(arena)};
    FOR_EACH (const struct site *, site, pass->project->sites)
        if (plan_group_of(pass->plan, site)->form == FORM_DIRECT)
            convert_site(&conversion, site, plan_group_of(pass->plan, site));
}

const struct rule direct_form = {
    .name = "sub-buffer-direct",
    .level = LEVEL_WARNING,
    .summary = "A local sub-buffer becomes its parent and an offset",
    .explanation = "This is the [direct form](direct-form.md): plain OpenCL calls, and no new file.\n"
                   "\n"
                   "Before:\n"
                   "\n"
                   "```c\n"
                   "cl_mem tile = clCreateSubBuffer(image, 0, CL_BUFFER_CREATE_TYPE_REGION, &region, &err);\n"
                   "CHECK(err);\n"
                   "CHECK(clSetKernelArg(kernel, 0, sizeof(cl_mem), &tile));\n"
                   "CHECK(clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &count, NULL, 0, NULL, NULL));\n"
                   "clReleaseMemObject(tile);\n"
                   "```\n"
                   "\n"
                   "After:\n"
                   "\n"
                   "```c\n"
                   "cl_ulong tile_offset = region.origin;\n"
                   "err = clm_check_region(image, 0, &region);\n"
                   "CHECK(err);\n"
                   "CHECK(clSetKernelArg(kernel, 0, sizeof(cl_mem), &image));\n"
                   "CHECK(clSetKernelArg(kernel, 1, sizeof(cl_ulong), &tile_offset));\n"
                   "CHECK(clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &count, NULL, 0, NULL, NULL));\n"
                   "```\n",
    .apply = apply,
};
