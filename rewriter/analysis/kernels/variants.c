/* Chooses the further parses of a text: one for each set of build options that would change it, and enough to take
 * every #if branch that holds code.
 *
 * A branch is reached by wishing: each name in its condition gets the value that its nearest operator asks for, and
 * each name in an earlier branch's the opposite. Wishes that agree share a parse. A branch is tried once. */
#include "analysis/kernels/branches.h"
#include "analysis/kernels/variant.h"

#include <string.h>

enum { MOST_VARIANTS = 24 };

static bool is_used(const struct job *job, const char *name)
{
    FOR_EACH (const struct variant *, variant, job->variants)
        if (define_named(variant->defines, name))
            return true;
    return false;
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

static void add_option_variant(struct job *job, const struct build_options *options)
{
    g_autoptr(GPtrArray) relevant = g_ptr_array_new();
    FOR_EACH (struct define *, define, options->defines)
        if (define->value && is_used(job, define->name) && define == define_named(options->defines, define->name))
            g_ptr_array_add(relevant, define);
    FOR_EACH (const struct variant *, variant, job->variants)
        if (has_values(variant, relevant))
            return;
    struct variant *variant = variant_new(job, job->variants->pdata[0]);
    FOR_EACH (const struct define *, define, relevant)
        variant_define(variant, define);
}

/* The value that makes the test around a name come out as wanted; NULL to leave it undefined. */
static const char *wished_value(struct arena *arena, const struct token *name, bool holds)
{
    const struct token *before = token_previous(name), *sign = token_next(name), *operand = token_next(sign);
    for (; token_is(before, "(") || token_is(before, "defined") || token_is(before, "!");
         before = token_previous(before))
        holds ^= token_is(before, "!");
    holds ^= token_is(before, "ifndef");
    bool is_compared =
        operand && operand->in_directive && !operand->starts_directive && strchr("=!<>", *span_text(sign->span));
    if (!is_compared)
        return holds ? "1" : NULL;
    bool holds_if_equal = !token_is(sign, "!=") && !token_is(sign, "<") && !token_is(sign, ">");
    if (holds == holds_if_equal)
        return span_text(operand->span);
    bool goes_down = token_is(sign, "<") || token_is(sign, ">=");
    if (operand->kind == TOKEN_NUMBER)
        return arena_printf(arena, "%" G_GINT64_FORMAT,
                            g_ascii_strtoll(span_text(operand->span), NULL, 0) + (goes_down ? -1 : 1));
    return arena_printf(arena, "(%s %c 1)", span_text(operand->span), goes_down ? '-' : '+');
}

static void add_wishes(struct job *job, const struct branch *branch, bool holds, GPtrArray *wishes)
{
    struct span condition = directive_span(branch->directive);
    condition.begin = token_next(branch->directive)->span.end;
    FOR_EACH_TOKEN_IN (token, condition) {
        const char *name = token_name(token);
        bool is_operand =
            strchr("=<>", *span_text(token_previous(token)->span)) || token_is(token_previous(token), "!=");
        if (token->kind != TOKEN_WORD || token_is(token, "defined") || is_operand || is_foreign_macro(name) ||
            g_str_has_prefix(name, "__OPENCL_") || define_named(wishes, name))
            continue;
        const char *value = wished_value(job->search->arena, token, holds);
        const struct define *offered = offered_define(job, name);
        bool takes_offer = offered && value &&
                           (token_is(token_previous(token), "ifdef") || token_is(token_previous(token), "ifndef") ||
                            span_has_word(condition, "defined"));
        g_ptr_array_add(wishes, takes_offer ? (void *)offered : define_new(job->search->arena, name, value));
    }
}

static bool agrees(const GPtrArray *granted, const GPtrArray *wishes)
{
    FOR_EACH (const struct define *, wish, wishes) {
        const struct define *other = define_named(granted, wish->name);
        if (other && g_strcmp0(other->value, wish->value) != 0)
            return false;
    }
    return true;
}

static struct span first_code(const struct branch *branch)
{
    const struct token *first = token_from(branch->code.source, branch->code.begin);
    return first && first->span.begin < branch->code.end ? first->span : (struct span){0};
}

static const struct variant *variant_that_takes(const struct job *job, const struct branch *branch,
                                                struct source *source)
{
    FOR_EACH (const struct variant *, variant, job->variants)
        if (variant->unit && list_has(variant->unit->sources, source) &&
            (!branch || !unit_skips(variant->unit, first_code(branch))))
            return variant;
    return NULL;
}

/* Branches that only choose a type or a constant matter when the host makes that choice, not otherwise. */
static bool holds_code(const struct branch *branch)
{
    bool is_in_typedef = false;
    FOR_EACH_TOKEN_IN (token, branch->code) {
        is_in_typedef |= token_is(token, "typedef");
        if (token->in_directive ? token_is(token, "*") || token_is(token, "{") || token_is(token, "include")
                                : !is_in_typedef && token->kind == TOKEN_PUNCTUATION)
            return true;
        is_in_typedef &= !token_is(token, ";");
    }
    return false;
}

static bool host_chooses(const struct job *job, const GPtrArray *wishes)
{
    FOR_EACH (const struct define *, wish, wishes)
        if (wish->value && !is_mentioned_option(job, wish->name))
            return false;
    return true;
}

/* A variant in the making. */
struct draft {
    const struct variant *model;
    GPtrArray *wishes;
};

static void wish_for(struct job *job, const struct branch *branch, const struct variant *model, GPtrArray *drafts)
{
    struct arena *arena = job->search->arena;
    GPtrArray *wishes = arena_list(arena);
    for (const struct branch *level = branch; level; level = level->parent) {
        add_wishes(job, level, true, wishes);
        for (const struct branch *earlier = level->earlier; earlier; earlier = earlier->earlier)
            add_wishes(job, earlier, false, wishes);
    }
    if (wishes->len == 0 || !(holds_code(branch) || host_chooses(job, wishes)))
        return;
    FOR_EACH (struct draft *, draft, drafts) {
        if (draft->model == model && agrees(draft->wishes, wishes)) {
            list_merge(draft->wishes, wishes);
            return;
        }
    }
    struct draft *draft = ARENA_NEW(arena, struct draft);
    *draft = (struct draft){model, wishes};
    g_ptr_array_add(drafts, draft);
}

static bool is_in_parameter_list(const GPtrArray *signatures, const struct branch *branch)
{
    FOR_EACH (const struct signature *, signature, signatures)
        if (signature->body && span_contains(span_join(signature->open->span, signature->body->span), branch->code))
            return true;
    return false;
}

/* A conditional with no #else has one more outcome, which in a parameter list is a kernel of another shape. */
static void wish_for_no_branch(struct job *job, const struct branch *last, GPtrArray *drafts)
{
    const struct token *end = token_from(last->code.source, last->code.end);
    if (!directive_is(end, "endif") || directive_is(last->directive, "else") || !first_code(last).source)
        return;
    FOR_EACH (const struct variant *, variant, job->variants) {
        bool takes_none = !unit_skips(variant->unit, token_next(token_next(end))->span);
        for (const struct branch *branch = last; branch; branch = branch->earlier)
            takes_none &= first_code(branch).source && unit_skips(variant->unit, first_code(branch));
        if (takes_none)
            return;
    }
    const struct variant *model = variant_that_takes(job, last->parent, last->code.source);
    if (model && list_add_once(job->tried, end))
        wish_for(job, &(struct branch){end, last->code, (struct branch *)last, last->parent}, model, drafts);
}

static void wish_for_branches(struct job *job, struct source *source, GPtrArray *drafts)
{
    const GPtrArray *branches = source_branches(source);
    const GPtrArray *signatures = branches->len ? find_signatures(job->search->macros, source) : NULL;
    FOR_EACH (const struct branch *, branch, branches) {
        if (is_in_parameter_list(signatures, branch))
            wish_for_no_branch(job, branch, drafts);
        if (!first_code(branch).source || branch_is_never_taken(branch) || variant_that_takes(job, branch, source))
            continue;
        const struct variant *model = variant_that_takes(job, branch->parent, source);
        if (model && list_add_once(job->tried, branch->directive))
            wish_for(job, branch, model, drafts);
    }
}

static void realise(struct job *job, const struct draft *draft)
{
    struct variant *variant = variant_new(job, draft->model);
    FOR_EACH (const struct define *, wish, draft->wishes) {
        if (wish->value) {
            variant_define(variant, wish);
        } else {
            g_ptr_array_remove(variant->defines, (void *)define_named(variant->defines, wish->name));
            list_add_once(variant->undefined, wish->name);
        }
    }
}

void add_variants(struct job *job)
{
    FOR_EACH (const struct signature *, signature, job->candidate->signatures)
        if (is_shared_with_cuda(job->search->macros, signature))
            return; /* it will not be changed, so its names are enough */
    unsigned before = job->variants->len;
    g_autoptr(GPtrArray) sources = g_ptr_array_new();
    FOR_EACH (const struct variant *, variant, job->variants) {
        if (variant->unit->failure)
            return;
        list_merge(sources, variant->unit->sources);
    }
    FOR_EACH (const struct build_options *, options, job->options)
        if (job->variants->len < MOST_VARIANTS / 2)
            add_option_variant(job, options);
    if (job->variants->len > before)
        return;

    g_autoptr(GPtrArray) drafts = g_ptr_array_new();
    FOR_EACH (struct source *, source, sources)
        wish_for_branches(job, source, drafts);
    FOR_EACH (const struct draft *, draft, drafts)
        if (job->variants->len < MOST_VARIANTS)
            realise(job, draft);
}
