#include "proofs/alignment/collect.h"
#include "proofs/alignment/describe.h"
#include "proofs/alignment/linked.h"
#include "proofs/alignment/offsets.h"
#include "proofs/alignment/unseen.h"
#include "proofs/alignment/variables.h"

/* Serves one parse, or several that call into each other. */
struct collector {
    struct arena *arena;
    struct alignment *alignment;
    const struct chooser *chooser;
    GHashTable *bases; /* by the symbol of each declaration */
    struct pointers *pointers;
    GPtrArray *found;
    GHashTable *numbers; /* the varying words whose values are computed with, and so are no records */
};

static bool is_own_record(const struct base *base, const struct type *record)
{
    FOR_EACH (const struct node *, declaration, base->parameter ? base->parameter->declarations : NULL)
        if (declaration->type->element && declaration->type->element->name == record->name)
            return true;
    return !base->parameter;
}

/* An offset is a whole number of the parameter's own scalars or records, however large another build makes those.
 * That says nothing of a type that the pointer is cast to. */
static bool may_outgrow(struct spellings *spellings, const struct access *access, const struct reach *reach)
{
    if (access->node && access->type->kind == TYPE_RECORD)
        return !is_own_record(reach->base, access->type) &&
               (access->written.variations & MAY_WIDEN ||
                record_may_widen(spellings, access->node->unit, access->type));
    return access->written.variations & MAY_GROW && has_lanes(access) && !reach->may_grow &&
           offset_alignment(reach) < sizeof(int64_t);
}

static void add_access(struct collector *collector, struct access *described, const struct node *key)
{
    described->written = written_pointee(collector->chooser->spellings, described->pointer, (struct span){0});
    described->may_widen = described->written.variations & MAY_WIDEN && has_lanes(described);
    if (described->need == 1 && described->least <= 1 && !(described->written.variations & (MAY_WIDEN | MAY_GROW)) &&
        described->type->kind != TYPE_RECORD)
        return;
    if (described->written.word && is_computed_with(described))
        g_hash_table_add(collector->numbers, (void *)described->written.word);
    struct access *access = ARENA_NEW(collector->arena, struct access);
    *access = *described;
    access->reaches = arena_list(collector->arena);
    g_ptr_array_add(collector->found, access);
    g_hash_table_insert(collector->chooser->accesses, (void *)key, access);
    pointers_watch(collector->pointers, access);
}

/* A compiler takes a kernel's own pointer to vectors to be aligned, and turns vloadN back into a plain load. Adding an
 * offset hides that; an SVM pointer or another kernel's pointer that arrives without one must be aligned. */
static bool is_taken_as_aligned(const struct collector *collector, const struct node *parameter)
{
    const struct base *base =
        node_is(parameter, NODE_VARIABLE) ? g_hash_table_lookup(collector->bases, parameter->symbol) : NULL;
    return base && !base->takes_offsets && parameter->type->element && parameter->type->element->kind == TYPE_VECTOR;
}

/* A function in another text has other symbols for a record's fields, so what it does with them is not seen. */
static void fix_stored_pointers(struct collector *collector, const struct node *call)
{
    FOR_EACH (const struct symbol *, field, call->unit->symbols) {
        const struct type *type = field->kind == SYMBOL_FIELD ? field->type : NULL;
        while (type && type->kind == TYPE_ARRAY)
            type = type->element;
        if (type && type->kind == TYPE_POINTER && type->element)
            g_ptr_array_add(collector->found,
                            pointers_fix_variable(collector->pointers, field, node_place(call), WIDEST_ALIGNMENT,
                                                  "a call to a function whose body is not seen"));
    }
}

static void collect_call(struct collector *collector, struct node *call)
{
    if (call->symbol && !is_generated(call->symbol) && function_body(call->symbol->definition))
        return;
    const bool is_followed = linked_bodies(collector->chooser->spellings, call);
    bool gives_records = false;
    for (unsigned i = 0; i < call_argument_count(call); i++) {
        struct access access;
        const struct type *given = node_bare(call_argument_at(call, i))->type;
        gives_records |= given && may_bring_pointer(given);
        if (!is_followed && describe_argument(call, call_argument_at(call, i), &access))
            add_access(collector, &access, call_argument_at(call, i));
    }
    if (gives_records && node_is_evaluated(call) &&
        !(call->symbol && (call->symbol->is_system || is_generated(call->symbol))))
        fix_stored_pointers(collector, call);
}

static void collect_function(struct collector *collector, struct node *function)
{
    FOR_EACH_NODE (node, function) {
        struct access access;
        if (describe_operand(node, &access))
            add_access(collector, &access, node->parent);
        if (describe_lvalue(node, &access))
            add_access(collector, &access, node);
        else if (node->kind == NODE_CALL)
            collect_call(collector, node);
        else if (is_taken_as_aligned(collector, node))
            g_ptr_array_add(collector->found,
                            pointers_fix_variable(collector->pointers, node->symbol, node_place(node), 1,
                                                  "a kernel parameter that points at vectors and has no offset"));
    }
}

static void spread_variable(struct collector *collector, const struct node *variable, const void *cell,
                            uint32_t alignment)
{
    struct base *base = ARENA_NEW(collector->arena, struct base);
    *base = (struct base){.variable = variable, .name = variable->symbol->name, .passed = alignment, .declared = 1};
    g_ptr_array_add(collector->alignment->bases, base);
    pointers_spread(collector->pointers, cell, (struct reach){base, FULLY_ALIGNED, 1, false, false});
}

/* A driver aligns a buffer for any type, but local memory only for what its parameter points at. */
static void spread_from(struct collector *collector, const struct node *variable)
{
    struct base *base = g_hash_table_lookup(collector->bases, variable->symbol);
    const struct type *pointee = variable->type->kind == TYPE_POINTER ? variable->type->element : NULL;
    if (base) {
        struct written_type written = written_pointee(collector->chooser->spellings, variable, (struct span){0});
        pointers_spread(collector->pointers, variable->symbol,
                        (struct reach){base, FULLY_ALIGNED, element_alignment(variable), written.variations & MAY_WIDEN,
                                       written.variations & MAY_GROW});
    }
    if (base || !collector->alignment->covers_all)
        return;
    if (pointee && variable->symbol->kind == SYMBOL_PARAMETER && node_function(variable)->symbol->is_kernel)
        spread_variable(collector, variable, variable->symbol,
                        pointee->space == SPACE_LOCAL && pointee->alignment > 1 ? (uint32_t)pointee->alignment
                                                                                : WIDEST_ALIGNMENT);
    else if (!pointee && pointers_lead_from(collector->pointers, variable))
        spread_variable(collector, variable, variable, variable_alignment(variable));
}

static bool has_shared_kernel(const struct project *project, const struct unit *unit)
{
    FOR_EACH (const struct kernel *, kernel, project->kernels)
        if (kernel->is_shared && list_has(kernel->text->units, unit))
            return true;
    return false;
}

static void collect_units(struct collector *collector, const GPtrArray *units)
{
    struct spellings *spellings = collector->chooser->spellings;
    collector->pointers = pointers_new(spellings, units, collector->alignment->covers_all);
    collector->found = arena_list(collector->arena);
    collector->numbers = arena_table(collector->arena);
    bool is_shared = false;
    FOR_EACH (const struct unit *, unit, units) {
        FOR_EACH (struct node *, root, unit->roots)
            if (root->kind == NODE_FUNCTION && !is_generated(root->symbol))
                collect_function(collector, root);
        find_unseen_uses(spellings, unit, collector->pointers, collector->found);
        is_shared |= has_shared_kernel(spellings->project, unit);
    }

    FOR_EACH (const struct unit *, unit, units)
        FOR_EACH (const struct node *, root, unit->roots)
            FOR_EACH_NODE (node, root)
                if (node->kind == NODE_VARIABLE && node->symbol)
                    spread_from(collector, node);
    FOR_EACH (struct access *, access, collector->found) {
        if (g_hash_table_contains(collector->numbers, access->written.word))
            access->written.variations &= ~(unsigned)MAY_BE_RECORD;
        FOR_EACH (const struct reach *, reach, access->reaches) {
            access->is_shared |= reach->base->parameter ? reach->base->parameter->kernel->is_shared : is_shared;
            access->may_widen |= may_outgrow(spellings, access, reach);
        }
        if (access->reaches->len)
            g_ptr_array_add(collector->alignment->accesses, access);
    }
}

void collect_accesses(struct alignment *alignment, const struct chooser *chooser)
{
    struct arena *arena = chooser->spellings->project->arena;
    struct collector collector = {.arena = arena, .alignment = alignment, .chooser = chooser};
    collector.bases = arena_table(arena);
    FOR_EACH (struct base *, base, alignment->bases)
        FOR_EACH (const struct node *, declaration, base->parameter->declarations)
            g_hash_table_insert(collector.bases, declaration->symbol, base);
    FOR_EACH (const GPtrArray *, units, linked_units(chooser->spellings))
        collect_units(&collector, units);
}
