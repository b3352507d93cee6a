#include "proofs/alignment/offsets.h"
#include "kernels/own_offsets.h"
#include "proofs/alignment/alignment.h"
#include "proofs/alignment/describe.h"

enum { FEW_KERNELS = 4 };

/* What a setter shows, or all those of one parameter. */
struct offset_evidence {
    uint32_t offsets, pointers; /* the least multiple of each; 0 if there is none */
};

static void lower(uint32_t *least, uint32_t multiple)
{
    *least = *least ? MIN(*least, multiple) : multiple;
}

static uint32_t slice_alignment(struct project *project, const struct value *slice)
{
    static const char QUESTION;
    void **memo = project_memo(project, (struct memo_key){.question = &QUESTION, .first = slice});
    const struct node *region = call_argument(slice->origin, ROLE_REGION);
    if (!*memo)
        *memo = GUINT_TO_POINTER(region ? multiple_behind(project, slice->frame, region) : 1);
    return GPOINTER_TO_UINT(*memo);
}

uint32_t origin_alignment(struct project *project, const struct site *site)
{
    uint32_t least = 0;
    FOR_EACH (const struct value *, slice, site->values)
        lower(&least, slice_alignment(project, slice));
    return MAX(least, 1);
}

struct answer origin_suits_driver(struct project *project, const struct site *site)
{
    bool suits = site->values->len > 0;
    FOR_EACH (const struct value *, slice, site->values) {
        const struct node *region = call_argument(slice->origin, ROLE_REGION);
        suits = suits && region && is_device_aligned(project, slice->frame, region);
    }
    return suits ? answer_of(true) : answer_unknown(site->at, "its origin is not proven to suit the device");
}

/* Of the value that a setter gives, where the call shows it. */
static const struct type *given_type(const struct binding *binding)
{
    const struct type *type = type_referent(node_bare(binding->argument)->type);
    return binding->argument == call_argument(binding->call, ROLE_VALUE) ? type_referent(type->element) : type;
}

bool binding_sets_offset(const struct binding *binding)
{
    const struct type *type = given_type(binding);
    bool is_ulong = type && type->kind == TYPE_INTEGER && type->size == sizeof(uint64_t);
    return is_ulong ? binding->index >= 0 : binding->is_exact && (!type || type->kind == TYPE_VOID);
}

/* A generic setter serves many parameters, so each is looked at once. */
static const struct offset_evidence *evidence_of(struct project *project, const struct binding *binding,
                                                 GHashTable *evidences)
{
    struct offset_evidence *evidence = g_hash_table_lookup(evidences, binding);
    if (evidence)
        return evidence;
    evidence = ARENA_NEW(project->arena, struct offset_evidence);
    g_hash_table_insert(evidences, (void *)binding, evidence);
    FOR_EACH (const struct value *, value, binding->values)
        if (value->kind == VALUE_SLICE)
            lower(&evidence->offsets, slice_alignment(project, value));
    /* The program passed its SVM pointers before the run too, so no kernel is changed for one on a guess. */
    if (!values_have(binding->values, VALUE_SVM) || (!binding->is_exact && binding->kernels->len > FEW_KERNELS))
        return evidence;
    /* A setter that is not understood proves nothing either way. */
    const struct type *type = given_type(binding);
    if (type && type->kind == TYPE_POINTER && !type_is_memory(type))
        evidence->pointers = multiple_of_binding(project, binding);
    return evidence;
}

static void add_evidence(struct offset_evidence *all, const struct offset_evidence *more)
{
    if (more && more->offsets)
        lower(&all->offsets, more->offsets);
    if (more && more->pointers)
        lower(&all->pointers, more->pointers);
}

static void gather_evidence(struct project *project, const struct kernel_parameter *parameter, GHashTable *evidences)
{
    struct offset_evidence *evidence = ARENA_NEW(project->arena, struct offset_evidence);
    g_hash_table_insert(evidences, (void *)parameter, evidence);
    FOR_EACH (const struct binding *, binding, bindings_of(project, parameter))
        add_evidence(evidence, evidence_of(project, binding, evidences));
    FOR_EACH (const struct binding *, binding, parameter->partner ? bindings_of(project, parameter->partner) : NULL)
        if (binding_sets_offset(binding))
            lower(&evidence->offsets, multiple_of_binding(project, binding));
}

static bool setting_names(const struct parameter_setting *setting, const struct kernel_parameter *parameter)
{
    return parameter_setting_names(setting, parameter->kernel->name, parameter->name);
}

uint32_t element_alignment(const struct node *declaration)
{
    const struct type *type = declaration->type->element;
    while (type && type->kind == TYPE_ARRAY)
        type = type->element;
    return type ? (uint32_t)MAX(MIN(type->alignment, type_scalar(type)->alignment), 1) : 1;
}

/* Where builds differ in the element, each is given offsets in its own. */
static uint32_t smallest_element(const struct kernel_parameter *parameter)
{
    uint32_t least = 0;
    FOR_EACH (const struct node *, declaration, parameter->declarations)
        lower(&least, element_alignment(declaration));
    return MAX(least, 1);
}

/* Tied parameters share their text, so each is held to what any of them is given. */
static struct base *make_base(struct project *project, const struct kernel_parameter *parameter, GHashTable *evidences)
{
    struct base *base = ARENA_NEW(project->arena, struct base);
    struct offset_evidence all = {0};
    base->parameter = parameter;
    base->name = parameter->name;
    base->declared = 1;
    FOR_EACH (const struct kernel_parameter *, tied, parameter->tied) {
        add_evidence(&all, g_hash_table_lookup(evidences, tied));
        FOR_EACH (const struct parameter_setting *, setting, project->settings->forced_offsets)
            if (setting_names(setting, tied))
                all.offsets = 1;
    }
    FOR_EACH (const struct parameter_setting *, setting, project->settings->alignments)
        if (setting_names(setting, parameter))
            base->declared = MAX(base->declared, setting->alignment);

    const struct own_offset own = own_offset_of(project->settings, parameter);
    if (own.parameter)
        lower(&all.offsets,
              multiple_of_product(multiple_of_constant(own.unit), multiple_of_scalar(project, own.parameter)));
    base->has_own_offset = own.parameter;

    /* Offsets that no seen code sets may be anything. */
    if (parameter->partner && !all.offsets)
        all.offsets = 1;
    base->takes_offsets = all.offsets != 0;
    base->takes_interior = all.pointers && all.pointers < WIDEST_ALIGNMENT;
    base->passed = MIN(all.offsets ? all.offsets : FULLY_ALIGNED, base->takes_interior ? all.pointers : FULLY_ALIGNED);
    base->least = MAX(smallest_element(parameter), base->declared);
    return base;
}

void find_bases(struct project *project, struct alignment *alignment)
{
    GPtrArray *parameters = arena_list(project->arena);
    GHashTable *evidences = arena_table(project->arena);
    FOR_EACH (const struct kernel *, kernel, project->kernels)
        FOR_EACH (struct kernel_parameter *, parameter, kernel->parameters)
            if (parameter->kind == PARAMETER_GLOBAL)
                g_ptr_array_add(parameters, parameter);
    FOR_EACH (struct kernel_parameter *, parameter, parameters)
        gather_evidence(project, parameter, evidences);
    FOR_EACH (struct kernel_parameter *, parameter, parameters) {
        struct base *base = make_base(project, parameter, evidences);
        g_ptr_array_add(alignment->bases, base);
        g_hash_table_insert(alignment->base_of, parameter, base);
    }
}
