/* The shapes that #if can give a parameter list. Each is a kernel of its own to a host, with its offsets in other
 * slots, so it is not enough that some parse takes each branch: one must take each combination. */
#include "kernels/lists.h"

#include "kernels/branches.h"

struct list_search {
    struct project *project;
    const GPtrArray *sources;
    GPtrArray *branches;
    GHashTable *names; /* the words that have been looked up */
};

bool names_parameter_kind(const struct token *token)
{
    return token_is_any(token, "__constant constant __local local image1d_t image1d_buffer_t image2d_t image3d_t");
}

static bool shapes_parameters(struct span text)
{
    int depth = 0;
    FOR_EACH_TOKEN_IN (token, text) {
        depth += token_is(token, "(") - token_is(token, ")");
        if (names_parameter_kind(token) || depth < 0 || (depth == 0 && token_is_any(token, ", * [")))
            return true;
    }
    return false;
}

static void add_branch(struct list_search *search, const struct branch *branch)
{
    if (branch && !branch->is_guard && !branch_is_never_taken(search->project, branch))
        list_add_once(search->branches, branch);
}

/* Says whether a macro in the text shapes the list, so that the branch which holds the text does too. */
static bool add_macros_in(struct list_search *search, struct span text)
{
    bool has_one = false;
    FOR_EACH_TOKEN_IN (word, text) {
        void *name = word->kind == TOKEN_WORD ? (void *)token_name(word) : NULL;
        if (name && !g_hash_table_contains(search->names, name)) {
            g_hash_table_insert(search->names, name, NULL);
            FOR_EACH (struct source *, source, token_is_any(word, SHARED_MACROS) ? NULL : search->sources) {
                FOR_EACH (const struct macro *, macro, source_macros_named(source, name)) {
                    if (!add_macros_in(search, macro->body) && !shapes_parameters(macro->body))
                        continue;
                    add_branch(search, macro->directive->within);
                    g_hash_table_insert(search->names, name, name);
                }
            }
        }
        has_one |= g_hash_table_lookup(search->names, name) != NULL;
    }
    return has_one;
}

GPtrArray *list_branches(struct project *project, const GPtrArray *sources, const struct signature *signature)
{
    g_autoptr(GHashTable) names = g_hash_table_new(NULL, NULL);
    struct list_search search = {project, sources, arena_list(project->arena), names};
    const struct token *end =
        signature->body || !signature->keyword->in_directive ? signature->body : token_partner(signature->open);
    struct span list = end ? span_join(signature->open->span, end->span) : (struct span){0};
    FOR_EACH_TOKEN_IN (token, list) {
        const struct branch *branch = token->starts_directive ? directive_of(token)->branch : NULL;
        if (branch && branch->directive->hash == token && span_contains(list, branch->code) &&
            (add_macros_in(&search, branch->code) || shapes_parameters(branch->code)))
            add_branch(&search, branch);
    }
    add_macros_in(&search, list);
    return search.branches;
}

struct shape_search {
    struct project *project;
    const struct signature *signature;
    GPtrArray *conditionals; /* the first branch of each */
    GPtrArray *chosen, *shapes;
    unsigned most;
};

static void choose_from(struct shape_search *search, unsigned next);

static void choose(struct shape_search *search, unsigned next, const struct branch *branch)
{
    g_ptr_array_add(search->chosen, (void *)branch);
    if (opencl_switches(search->project->arena, search->chosen))
        choose_from(search, next + 1);
    g_ptr_array_set_size(search->chosen, (int)search->chosen->len - 1);
}

/* What a conditional with no #else does when no branch holds. It has no code. */
static struct branch *implied_else(struct arena *arena, const struct branch *last)
{
    struct branch *branch = ARENA_NEW(arena, struct branch);
    *branch = (struct branch){.directive = last->end, .earlier = last, .parent = last->parent};
    return branch;
}

static void choose_from(struct shape_search *search, unsigned next)
{
    struct arena *arena = search->project->arena;
    if (search->shapes->len > search->most)
        return;
    if (next == search->conditionals->len) {
        g_ptr_array_add(search->shapes, arena_list(arena));
        list_merge(search->shapes->pdata[search->shapes->len - 1], search->chosen);
        return;
    }
    unsigned before = search->shapes->len;
    const struct branch *last = search->conditionals->pdata[next];
    for (;; last = last->later) {
        if (!branch_is_never_taken(search->project, last))
            choose(search, next, last);
        if (!last->later)
            break;
    }
    bool is_open = last->end && last->directive->kind != DIRECTIVE_ELSE;
    bool is_in_list = span_contains(search->signature->whole, last->code);
    if (is_open && is_in_list)
        choose(search, next, implied_else(arena, last));
    /* Where a macro's conditional has no #else, the build may have to define it, so that outcome is not forced. */
    if ((is_open && !is_in_list) || search->shapes->len == before)
        choose_from(search, next + 1);
}

static void add_conditional(struct shape_search *search, const struct branch *branch)
{
    if (!branch || branch->is_guard || span_contains(branch->code, search->signature->open->span))
        return;
    add_conditional(search, branch->parent);
    while (branch->earlier)
        branch = branch->earlier;
    list_add_once(search->conditionals, branch);
}

GPtrArray *list_shapes(struct project *project, const GPtrArray *sources, const struct signature *signature,
                       unsigned most)
{
    g_autoptr(GPtrArray) conditionals = g_ptr_array_new(), chosen = g_ptr_array_new();
    struct shape_search search = {project, signature, conditionals, chosen, arena_list(project->arena), most};
    FOR_EACH (const struct branch *, branch, list_branches(project, sources, signature))
        add_conditional(&search, branch);
    if (conditionals->len > 0 && branch_around(signature->open->span))
        g_ptr_array_add(chosen, (void *)branch_around(signature->open->span));
    if (conditionals->len > 0)
        choose_from(&search, 0);
    return search.shapes->len > most ? NULL : search.shapes;
}

bool unit_has_shape(const struct unit *unit, const GPtrArray *shape)
{
    FOR_EACH (const struct branch *, branch, shape) {
        const struct branch *holder = branch->code.source ? branch : branch->parent;
        if (!list_has(unit->sources, branch->directive->span.source) || (holder && unit_skips(unit, holder->code)))
            return false;
        for (const struct branch *earlier = branch->earlier; earlier; earlier = earlier->earlier)
            if (!unit_skips(unit, earlier->code))
                return false;
    }
    return true;
}
