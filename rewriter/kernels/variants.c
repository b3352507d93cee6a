/* Chooses the further parses of a text: one for each set of build options that would change it, one for each shape
 * of a parameter list, and enough to take every #if branch that holds code which the text uses.
 *
 * A branch wishes for the switches that would have it taken. Wishes that agree share a parse. A branch is tried once.
 */
#include "kernels/branches.h"
#include "kernels/lists.h"
#include "kernels/variant.h"

#include <string.h>

enum { MOST_VARIANTS = 24 };

static bool is_used(const struct text_job *job, const char *name)
{
    FOR_EACH (const struct variant *, variant, job->variants)
        if (define_named(variant->defines, name))
            return true;
    return list_has(job->defaulted_names, name);
}

static bool has_values(const struct variant *variant, const GPtrArray *defines)
{
    FOR_EACH (const struct define *, wanted, defines) {
        const struct define *own = define_named(variant->defines, wanted->name);
        if (!own || strcmp(own->value, wanted->value) != 0)
            return false;
    }
    return true;
}

/* A name that is defined, to something that is not known. */
static struct define *define_as_unknown(struct arena *arena, const char *name)
{
    return define_new(arena, name, arena_printf(arena, MASK_PREFIX "value_of_%s", name));
}

/* What holds for "-DN=4" must not be taken to hold for "-DN=%d" too. */
static void add_option_variant(struct text_job *job, const struct build_options *options)
{
    g_autoptr(GPtrArray) relevant = g_ptr_array_new();
    FOR_EACH (struct define *, define, options->defines) {
        if (!is_used(job, define->name) || define != define_named(options->defines, define->name))
            continue;
        if (define->value)
            g_ptr_array_add(relevant, define);
        else if (offered_define(job, define->name) && !list_has(job->guessed_names, define->name))
            g_ptr_array_add(relevant, define_as_unknown(job->survey->arena, define->name));
    }
    FOR_EACH (const struct variant *, variant, job->variants)
        if (has_values(variant, relevant))
            return;
    struct variant *variant = variant_new(job, job->variants->pdata[0]);
    FOR_EACH (const struct define *, define, relevant)
        variant_define(variant, define);
}

/* Where any value will do, the host's own is the one to parse with. With no value a name is to be undefined. */
static const struct define *wish_of(const struct text_job *job, const struct macro_switch *choice)
{
    if (choice->takes_any_value && offered_define(job, choice->name))
        return offered_define(job, choice->name);
    if (choice->takes_any_value && is_mentioned_option(job, choice->name))
        return define_as_unknown(job->survey->arena, choice->name);
    return define_new(job->survey->arena, choice->name, choice->value);
}

static bool agrees(GHashTable *granted, const GPtrArray *wishes)
{
    FOR_EACH (const struct define *, wish, wishes) {
        const struct define *other = g_hash_table_lookup(granted, wish->name);
        if (other && g_strcmp0(other->value, wish->value) != 0)
            return false;
    }
    return true;
}

static unsigned most_variants(const struct text_job *job)
{
    return settings_budget(job->survey->project->settings, MOST_VARIANTS);
}

static struct span first_code(const struct branch *branch)
{
    const struct token *first = token_from(branch->code.source, branch->code.begin);
    return first && first->span.begin < branch->code.end ? first->span : (struct span){0};
}

static const struct variant *variant_that_takes(const struct text_job *job, const struct branch *branch,
                                                struct source *source)
{
    FOR_EACH (const struct variant *, variant, job->variants)
        if (variant->unit && list_has(variant->unit->sources, source) &&
            (!branch || !unit_skips(variant->unit, first_code(branch))))
            return variant;
    return NULL;
}

/* Whether a macro takes arguments, or stands for a function of its source. */
static bool is_callable(const struct macro *macro)
{
    struct source *source = macro->whole.source;
    const struct token *only = token_from(source, macro->body.begin);
    const char *name = only && only->kind == TOKEN_WORD && span_equal(only->span, macro->body) ? token_name(only) : "";
    for (const struct token *word = word_from(source, 0, name); word; word = word_from(source, word->span.end, name))
        if (!word->in_directive && !is_type_keyword(word) && token_is(token_next(word), "("))
            return true;
    return macro->parameters;
}

/* Branches that only choose a type or a constant matter when the host makes that choice, not otherwise. */
static bool holds_code(const struct branch *branch)
{
    bool is_in_typedef = false;
    FOR_EACH_TOKEN_IN (token, branch->code) {
        is_in_typedef |= token_is(token, "typedef");
        if (token->starts_directive && directive_of(token)->macro && is_callable(directive_of(token)->macro))
            return true;
        if (token->in_directive ? token_is_any(token, "* { include")
            : is_in_typedef     ? names_parameter_kind(token)
                                : token->kind == TOKEN_PUNCTUATION)
            return true;
        is_in_typedef &= !token_is(token, ";");
    }
    return false;
}

static bool host_chooses(const struct text_job *job, const GPtrArray *wishes)
{
    FOR_EACH (const struct define *, wish, wishes)
        if (wish->value && !is_mentioned_option(job, wish->name))
            return false;
    return true;
}

/* A variant in the making. */
struct wish_list {
    const struct variant *model;
    GPtrArray *wishes;
    GHashTable *by_name;
};

static struct wish_list *list_for(struct text_job *job, const struct variant *model, const GPtrArray *wishes,
                                  GPtrArray *drafts)
{
    struct arena *arena = job->survey->arena;
    FOR_EACH (struct wish_list *, draft, drafts)
        if (draft->model == model && agrees(draft->by_name, wishes))
            return draft;
    if (job->variants->len + drafts->len >= most_variants(job))
        return NULL;
    struct wish_list *draft = ARENA_NEW(arena, struct wish_list);
    *draft = (struct wish_list){model, arena_list(arena), arena_table(arena)};
    g_ptr_array_add(drafts, draft);
    return draft;
}

/* Each branch of a conditional needs a parse of its own, and asks more than the one before. */
static bool is_beyond_budget(const struct text_job *job, const struct branch *branch)
{
    for (unsigned left = most_variants(job); branch && left > 0; left--)
        branch = branch->earlier;
    return branch;
}

static GPtrArray *wishes_for(const struct text_job *job, const GPtrArray *switches)
{
    GPtrArray *wishes = arena_list(job->survey->arena);
    FOR_EACH (const struct macro_switch *, choice, switches)
        if (!g_str_has_prefix(choice->name, "CL_VERSION_") &&
            !(g_str_has_prefix(choice->name, "__OPENCL_") && choice->takes_any_value))
            g_ptr_array_add(wishes, (void *)wish_of(job, choice));
    return wishes;
}

/* False if there is no room for another variant. */
static bool grant(struct text_job *job, const GPtrArray *wishes, const struct variant *model, GPtrArray *drafts)
{
    struct wish_list *draft = wishes->len ? list_for(job, model, wishes, drafts) : NULL;
    FOR_EACH (struct define *, wish, draft ? wishes : NULL)
        if (g_hash_table_insert(draft->by_name, (void *)wish->name, wish))
            g_ptr_array_add(draft->wishes, wish);
    return draft || wishes->len == 0;
}

static bool is_parsed(const struct text_job *job, const GPtrArray *shape)
{
    FOR_EACH (const struct variant *, variant, job->variants)
        if (unit_has_shape(variant->unit, shape))
            return true;
    return false;
}

static void wish_for_lists(struct text_job *job, struct source *source, const GPtrArray *sources, GPtrArray *drafts)
{
    struct project *project = job->survey->project;
    FOR_EACH (const struct signature *, signature, signatures_in(job->survey, source)) {
        const struct variant *model =
            signature->open ? variant_that_takes(job, branch_around(signature->open->span), source) : NULL;
        if (!model || !g_hash_table_add(job->tried, (void *)signature->open))
            continue;
        const GPtrArray *shapes = list_shapes(project, sources, signature, most_variants(job));
        bool has_room = shapes;
        FOR_EACH (const GPtrArray *, shape, shapes)
            if (!is_parsed(job, shape))
                has_room &= grant(job, wishes_for(job, opencl_switches(project->arena, shape)), model, drafts);
        if (!has_room)
            g_ptr_array_add(job->candidate->open_lists, (void *)signature->open);
    }
}

static void wish_for_branches(struct text_job *job, struct source *source, GHashTable *used, GPtrArray *drafts)
{
    FOR_EACH (const struct branch *, branch, source_branches(source)) {
        if (g_hash_table_contains(job->tried, branch->directive) || !first_code(branch).source ||
            branch_is_never_taken(job->survey->project, branch) || !branch_is_used(branch, used) ||
            variant_that_takes(job, branch, source))
            continue;
        const struct variant *model = variant_that_takes(job, branch->parent, source);
        if (!model || !g_hash_table_add(job->tried, (void *)branch->directive) || is_beyond_budget(job, branch))
            continue;
        const GPtrArray *wishes =
            wishes_for(job, opencl_switches(job->survey->arena, &(GPtrArray){(void **)&branch, 1}));
        if (holds_code(branch) || host_chooses(job, wishes))
            grant(job, wishes, model, drafts);
    }
}

static void realise(struct text_job *job, const struct wish_list *draft)
{
    struct variant *variant = variant_new(job, draft->model);
    for (unsigned i = variant->defines->len; i-- > 0;)
        if (g_hash_table_contains(draft->by_name, ((struct define *)variant->defines->pdata[i])->name))
            g_ptr_array_remove_index(variant->defines, i);
    for (unsigned i = variant->undefined->len; i-- > 0;)
        if (g_hash_table_contains(draft->by_name, variant->undefined->pdata[i]))
            g_ptr_array_remove_index(variant->undefined, i);
    FOR_EACH (struct define *, wish, draft->wishes)
        g_ptr_array_add(wish->value ? variant->defines : variant->undefined, wish->value ? wish : (void *)wish->name);
}

void add_variants(struct text_job *job)
{
    unsigned before = job->variants->len;
    g_autoptr(GPtrArray) sources = g_ptr_array_new();
    FOR_EACH (const struct variant *, variant, job->variants) {
        if (variant->unit->failure)
            return;
        list_merge(sources, variant->unit->sources);
    }
    guess_defaulted_types(job, ((struct variant *)job->variants->pdata[0])->unit);
    FOR_EACH (const struct build_options *, options, job->options)
        if (job->variants->len < most_variants(job) / 2)
            add_option_variant(job, options);
    bool has_branches = false;
    FOR_EACH (struct source *, source, sources)
        has_branches |= source_branches(source)->len > 0;
    if (job->variants->len > before || !has_branches)
        return;

    g_autoptr(GPtrArray) drafts = g_ptr_array_new();
    g_autoptr(GHashTable) used = find_used_words(job, sources);
    FOR_EACH (struct source *, source, sources)
        wish_for_lists(job, source, sources, drafts);
    FOR_EACH (struct source *, source, sources)
        wish_for_branches(job, source, used, drafts);
    FOR_EACH (const struct wish_list *, draft, drafts)
        realise(job, draft);
}
