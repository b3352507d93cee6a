/* A 64-bit integer that is set straight after a buffer is that buffer's follower. Most followers are plain arguments,
 * so nothing is said until one provably misses: its index is past the list, names a parameter of another type, or is
 * set again before the launch. If every buffer then has a follower and nothing else sets the offsets, the followers are
 * the offsets. Followers that have only changed places are reported, since that is legal. Names play no part. */
#include "proofs/offsets/slots.h"

#include "proofs/offsets/pairing.h"

/* The setters of one kernel in one function with no launch between them, in the order in which they are written. */
struct series {
    struct project *project;
    const struct kernel *kernel;
    GPtrArray *bindings;
};

struct strays {
    GPtrArray *all;
    GHashTable *neighbours;
};

static const struct binding *binding_at(const struct series *series, unsigned position)
{
    return position < series->bindings->len ? series->bindings->pdata[position] : NULL;
}

static const struct kernel_parameter *parameter_of(const struct series *series, const struct binding *binding)
{
    const GPtrArray *parameters = series->kernel->parameters;
    return binding && (unsigned)binding->index < parameters->len ? parameters->pdata[binding->index] : NULL;
}

static bool is_integer(const struct series *series, const struct binding *binding)
{
    return binding && !binding->may_be_memory && binding_may_be_offset(series->project, binding);
}

/* The parameter whose buffer is set just before a position. */
static const struct kernel_parameter *leader_of(const struct series *series, unsigned position)
{
    const struct binding *before = binding_at(series, position - 1);
    const struct kernel_parameter *parameter = parameter_of(series, before);
    bool follows = parameter && parameter->kind == PARAMETER_GLOBAL && before->may_be_memory;
    return follows && is_integer(series, binding_at(series, position)) ? parameter : NULL;
}

static bool is_set_again(const struct series *series, unsigned position)
{
    const struct binding *binding = binding_at(series, position);
    for (unsigned other = 0; other < series->bindings->len; other++) {
        const struct binding *rival = binding_at(series, other);
        const struct node *place = binding_place(series->project, rival);
        if (rival->index == binding->index && !leader_of(series, other) &&
            !span_equal(place->expansion, binding_place(series->project, binding)->expansion))
            return true;
    }
    return false;
}

static bool misses(const struct series *series, unsigned position)
{
    const struct kernel_parameter *parameter = parameter_of(series, binding_at(series, position));
    if (!parameter)
        return true;
    const struct node *declaration = parameter->declarations->len ? parameter->declarations->pdata[0] : NULL;
    const struct type *type = declaration ? declaration->type : NULL;
    if (type && type->kind != TYPE_OTHER && (type->kind != TYPE_INTEGER || type->size != sizeof(uint64_t)))
        return true;
    return parameter->kind != PARAMETER_OFFSET && is_set_again(series, position);
}

struct tally {
    bool is_missed;      /* some follower of a buffer that has an offset misses */
    bool is_complete;    /* every such buffer has a follower */
    bool is_permutation; /* all of those are at offsets */
    bool has_rival;      /* one of their offsets is also set by something else */
};

static struct tally tally_of(const struct series *series)
{
    struct tally tally = {.is_complete = true, .is_permutation = true};
    for (unsigned position = 0; position < series->bindings->len; position++) {
        const struct binding *binding = binding_at(series, position);
        const struct kernel_parameter *parameter = parameter_of(series, binding), *leader = leader_of(series, position);
        bool is_offset = parameter && parameter->kind == PARAMETER_OFFSET;
        if (leader && leader->partner) {
            tally.is_missed |= binding->index != leader->partner->index && misses(series, position);
            tally.is_permutation &= is_offset;
        } else if (parameter && parameter->kind == PARAMETER_GLOBAL && parameter->partner && binding->may_be_memory) {
            tally.is_complete &= leader_of(series, position + 1) != NULL;
        } else {
            tally.has_rival |= is_offset && is_integer(series, binding);
        }
    }
    return tally;
}

static bool has_offsets(const struct kernel *kernel)
{
    FOR_EACH (const struct kernel_parameter *, parameter, kernel->parameters)
        if (parameter->kind == PARAMETER_OFFSET)
            return true;
    return false;
}

static void judge(const struct series *series, struct strays *strays)
{
    struct tally tally = tally_of(series);
    unsigned known = strays->all->len;
    for (unsigned position = 0; position < series->bindings->len; position++) {
        const struct binding *binding = binding_at(series, position);
        const struct kernel_parameter *leader = leader_of(series, position);
        bool is_moved = leader && leader->partner && binding->index != leader->partner->index;
        bool is_past =
            !parameter_of(series, binding) && is_integer(series, binding) && (leader || has_offsets(series->kernel));
        bool all_move = tally.is_complete && (tally.is_missed || tally.is_permutation);
        if (!is_past && !(is_moved && (all_move || misses(series, position))))
            continue;
        struct stray *stray = ARENA_NEW(series->project->arena, struct stray);
        *stray = (struct stray){binding, series->kernel, leader,
                                is_moved && tally.is_complete && tally.is_missed && !tally.has_rival};
        g_ptr_array_add(strays->all, stray);
    }
    FOR_EACH (struct binding *, binding, strays->all->len > known ? series->bindings : NULL)
        g_hash_table_add(strays->neighbours, binding);
}

/* The one kernel that a binding sets, if that has one signature. */
static const struct kernel *only_kernel(const struct binding *binding)
{
    FOR_EACH (struct kernel *, kernel, binding->kernels)
        if (kernel->has_conditional_parameters || kernel->definitions->len == 0)
            return NULL;
    return binding->is_exact && !binding->may_be_binary ? binding->kernels->pdata[0] : NULL;
}

static struct series *series_for(struct project *project, GPtrArray *open, const struct kernel *kernel)
{
    FOR_EACH (struct series *, series, open)
        if (series->kernel == kernel)
            return series;
    struct series *series = ARENA_NEW(project->arena, struct series);
    *series = (struct series){project, kernel, arena_list(project->arena)};
    g_ptr_array_add(open, series);
    return series;
}

/* A function with several frames has each of its setters several times. */
static void add_setter(struct series *series, const struct binding *binding, unsigned first_here)
{
    for (unsigned position = first_here; position < series->bindings->len; position++)
        if (binding_at(series, position)->call == binding->call &&
            binding_at(series, position)->index == binding->index)
            return;
    g_ptr_array_add(series->bindings, (void *)binding);
}

static void close_series(GPtrArray *open, struct strays *strays)
{
    FOR_EACH (const struct series *, series, open)
        judge(series, strays);
    g_ptr_array_set_size(open, 0);
}

static void search_function(struct project *project, const struct node *function, GHashTable *by_place,
                            struct strays *strays)
{
    g_autoptr(GPtrArray) open = g_ptr_array_new();
    FOR_EACH_NODE (node, function) {
        g_autoptr(GHashTable) starts = g_hash_table_contains(by_place, node) ? g_hash_table_new(NULL, NULL) : NULL;
        FOR_EACH (const struct binding *, binding, g_hash_table_lookup(by_place, node)) {
            struct series *series = series_for(project, open, only_kernel(binding));
            if (!g_hash_table_contains(starts, series))
                g_hash_table_insert(starts, series, GUINT_TO_POINTER(series->bindings->len));
            add_setter(series, binding, GPOINTER_TO_UINT(g_hash_table_lookup(starts, series)));
        }
        if (node_may_launch(project, node))
            close_series(open, strays);
    }
    close_series(open, strays);
}

static const struct strays *strays_of(struct project *project)
{
    static const char question;
    void **slot = project_memo(project, (struct memo_key){.question = &question});
    if (*slot)
        return *slot;
    struct strays *strays = *slot = ARENA_NEW(project->arena, struct strays);
    *strays = (struct strays){arena_list(project->arena), arena_table(project->arena)};
    g_autoptr(GHashTable) by_place = g_hash_table_new(NULL, NULL), seen = g_hash_table_new(NULL, NULL);
    g_autoptr(GPtrArray) functions = g_ptr_array_new();
    FOR_EACH (struct binding *, binding, project->bindings) {
        const struct node *place = binding_place(project, binding);
        if (!only_kernel(binding) || !node_is_evaluated(place) || !node_function(place))
            continue;
        g_ptr_array_add(table_list(project->arena, by_place, place), binding);
        if (g_hash_table_add(seen, node_function(place)))
            g_ptr_array_add(functions, node_function(place));
    }
    FOR_EACH (const struct node *, function, functions)
        search_function(project, function, by_place, strays);
    return strays;
}

const GPtrArray *stray_offsets(struct project *project)
{
    return strays_of(project)->all;
}

bool binding_is_among_strays(struct project *project, const struct binding *binding)
{
    return g_hash_table_contains(strays_of(project)->neighbours, binding);
}
