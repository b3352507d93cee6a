/* Renumbers the setters of offsets after a kernel's signature has changed.
 *
 * A setter is taken for an offset's if it is given a 64-bit integer called `..._offset`, or a constant 0 of that type.
 * Nothing is done until one of them provably misses: its index is past the list, names a parameter of another type, or
 * is also set to something else. Offsets keep their order, so the setters of one function are renumbered by rank. */
#include "direct/expression.h"
#include "direct/rules.h"
#include "direct/setter.h"

/* The setters of one kernel in one function. */
struct series {
    const struct kernel *kernel;
    GPtrArray *bindings;
};

/* Where the index is written: at the call itself, or at a wrapper's. */
static struct setter outermost(struct pass *pass, const struct binding *binding)
{
    struct setter setter = setter_of(binding);
    while (expression_passed(pass->project, setter.frame, setter.index) && setter_lift(pass, &setter))
        continue;
    return setter;
}

static bool is_offset_type(const struct type *type)
{
    type = type_referent(type);
    return type && type->kind == TYPE_INTEGER && type->size == 8;
}

static bool looks_like_offset(struct pass *pass, const struct binding *binding)
{
    struct setter setter = outermost(pass, binding);
    const struct node *value = setter_buffer(&setter);
    const struct symbol *variable = node_variable(value);
    if (!value || !is_offset_type(value->type) || !setter.index)
        return false;
    return variable ? g_regex_match_simple("_offset\\d*$", variable->name, G_REGEX_RAW, 0) : node_is_null(value);
}

static const struct kernel_parameter *parameter_at(const struct series *series, int index)
{
    return (unsigned)index < series->kernel->parameters->len ? series->kernel->parameters->pdata[index] : NULL;
}

static bool misses(struct pass *pass, const struct series *series, const struct binding *binding)
{
    const struct kernel_parameter *parameter = parameter_at(series, binding->index);
    const struct node *declaration =
        parameter && parameter->declarations->len ? parameter->declarations->pdata[0] : NULL;
    if (!parameter || (declaration && !is_offset_type(declaration->type)))
        return true;
    FOR_EACH (struct binding *, other, series->bindings)
        if (parameter->kind != PARAMETER_OFFSET && other->index == binding->index && !looks_like_offset(pass, other))
            return true;
    return false;
}

static int compare_numbers(const void *a, const void *b)
{
    return GPOINTER_TO_INT(*(void *const *)a) - GPOINTER_TO_INT(*(void *const *)b);
}

/* Numbers are listed plus one, since a list holds no NULL. */
static void add_number(GPtrArray *numbers, int number)
{
    list_add_once(numbers, GINT_TO_POINTER(number + 1));
    g_ptr_array_sort(numbers, compare_numbers);
}

static void move(struct pass *pass, const struct series *series, const struct binding *binding, int slot)
{
    struct setter setter = outermost(pass, binding);
    const struct node *index = expression_written(setter.index);
    struct finding *finding =
        report(pass, node_place(setter.call), "the offset of `%s` is now argument %d of kernel `%s`, not %d",
               parameter_at(series, slot)->partner->name, slot, series->kernel->name, binding->index);
    bool is_shared = false;
    FOR_EACH (struct binding *, other, setter_companions(pass, &setter))
        is_shared |= !other->is_exact || ((struct kernel *)other->kernels->pdata[0])->name != series->kernel->name;
    if (index && expression_is_pure(index) && !is_shared)
        edit_replace(finding, index->spelling, arena_printf(pass->arena, "%d", slot));
}

static void renumber(struct pass *pass, const struct series *series)
{
    g_autoptr(GPtrArray) setters = g_ptr_array_new(), indices = g_ptr_array_new(), slots = g_ptr_array_new();
    const struct binding *stray = NULL;
    FOR_EACH (struct binding *, binding, series->bindings) {
        const struct kernel_parameter *parameter = parameter_at(series, binding->index);
        bool is_offset = looks_like_offset(pass, binding), is_stray = is_offset && misses(pass, series, binding);
        if (is_stray || (is_offset && parameter->kind == PARAMETER_OFFSET)) {
            g_ptr_array_add(setters, binding);
            add_number(indices, binding->index);
        } else if (parameter && parameter->kind == PARAMETER_GLOBAL && parameter->partner && binding->may_be_memory) {
            add_number(slots, parameter->partner->index);
        }
        stray = is_stray ? binding : stray;
    }
    if (!stray || slots->len == 0)
        return;

    FOR_EACH (struct binding *, binding, series->bindings)
        offset_note_served(pass, binding);
    if (indices->len != slots->len) {
        struct finding *finding =
            report(pass, node_place(outermost(pass, stray).call), "argument %d of kernel `%s` is not an offset",
                   stray->index, series->kernel->name);
        finding->advice = "`clmigrate abi` lists the kernel's offsets";
        return;
    }
    FOR_EACH (struct binding *, binding, setters) {
        unsigned rank = 0;
        g_ptr_array_find(indices, GINT_TO_POINTER(binding->index + 1), &rank);
        if (slots->pdata[rank] != indices->pdata[rank])
            move(pass, series, binding, GPOINTER_TO_INT(slots->pdata[rank]) - 1);
    }
}

/* The one kernel that a binding sets, if that has offsets and one signature. */
static const struct kernel *kernel_with_offsets(const struct binding *binding)
{
    const struct kernel *first = binding->index >= 0 && binding->kernels->len ? binding->kernels->pdata[0] : NULL;
    FOR_EACH (struct kernel *, kernel, binding->kernels)
        if (!first || kernel->name != first->name || kernel->parameters->len != first->parameters->len ||
            kernel->has_conditional_parameters)
            return NULL;
    FOR_EACH (struct kernel_parameter *, parameter, first && !binding->unseen ? first->parameters : NULL)
        if (parameter->kind == PARAMETER_OFFSET)
            return first;
    return NULL;
}

static void apply(struct pass *pass)
{
    GPtrArray *all = arena_list(pass->arena);
    GHashTable *by_function = arena_table(pass->arena);
    FOR_EACH (struct binding *, binding, pass->project->bindings) {
        const struct kernel *kernel = kernel_with_offsets(binding);
        if (!kernel)
            continue;
        GPtrArray *known =
            table_list(pass->arena, by_function, node_function(pairing_place(pass_pairing(pass), binding)));
        struct series *series = NULL;
        FOR_EACH (struct series *, other, known)
            series = other->kernel == kernel ? other : series;
        if (!series) {
            series = ARENA_NEW(pass->arena, struct series);
            *series = (struct series){kernel, arena_list(pass->arena)};
            g_ptr_array_add(known, series);
            g_ptr_array_add(all, series);
        }
        g_ptr_array_add(series->bindings, binding);
    }
    FOR_EACH (struct series *, series, all)
        renumber(pass, series);
}

const struct rule offset_slot = {
    .name = "offset-slot",
    .level = LEVEL_ERROR,
    .summary = "An offset is set at an index that it no longer has",
    .explanation =
        "Offsets are at the end of a kernel's parameter list, so they move when a parameter is added before them or "
        "taken out. A setter that still has the old index fails, or sets the wrong argument and leaves the offset "
        "stale. The rule renumbers it.\n"
        "\n"
        "Before, when `float bias` has become parameter 2:\n"
        "\n"
        "```c\n"
        "CHECK(clSetKernelArg(kernel, 2, sizeof(cl_ulong), &tile_offset));\n"
        "CHECK(clSetKernelArg(kernel, 2, sizeof bias, &bias));\n"
        "```\n"
        "\n"
        "After:\n"
        "\n"
        "```c\n"
        "CHECK(clSetKernelArg(kernel, 3, sizeof(cl_ulong), &tile_offset));\n"
        "CHECK(clSetKernelArg(kernel, 2, sizeof bias, &bias));\n"
        "```\n",
    .apply = apply,
};
