/* Guesses at the types that a host chooses at run time, as with -DT=%s, -DT=float%d, or a -DWIDTH=%d that the text
 * pastes to `float`. Each guess is offered as a build option, and so gets a parse.
 *
 * A guess that names a vector has its accesses rewritten. The new text suits any type. */
#include "kernels/variant.h"

#include <string.h>

static void offer_guess(struct text_job *job, const char *name, const char *value)
{
    offer_define(job, define_new(job->survey->arena, name, value));
    list_add_once(job->guessed_names, name);
}

/* Three lanes are laid out as four, which come first as the width that most texts parse with. */
static void offer_widths(struct text_job *job, const char *name, const char *scalar)
{
    static const unsigned WIDTHS[] = {4, 2, 8, 16};
    for (size_t i = 0; i < G_N_ELEMENTS(WIDTHS); i++)
        offer_guess(job, name, arena_printf(job->survey->arena, "%s%u", scalar, WIDTHS[i]));
}

/* Those that spell the name, or a type. */
static const GPtrArray *literals_of_interest(const struct kernel_survey *survey, const char *name)
{
    static const char question;
    void **slot = project_memo(survey->project, (struct memo_key){&question, survey->literals, name, 0});
    if (!*slot) {
        *slot = arena_list(survey->arena);
        FOR_EACH (struct literal *, literal, survey->literals)
            if (strcmp(literal->bytes, name) == 0 || is_type_name(literal->bytes))
                g_ptr_array_add(*slot, literal);
    }
    return *slot;
}

/* Adds the type names among the host's strings, and says whether the host spells this name as one too. */
static bool gather_type_names(const struct text_job *job, const char *name, GPtrArray *types)
{
    bool is_spelled = false;
    FOR_EACH (const struct literal *, literal, literals_of_interest(job->survey, name)) {
        if (!serves_programs(job->survey, literal->extent.source, job->candidate->text.programs))
            continue;
        is_spelled |= strcmp(literal->bytes, name) == 0;
        if (is_type_name(literal->bytes))
            list_add_once(types, g_intern_string(literal->bytes));
    }
    return is_spelled;
}

static bool has_vector(const GPtrArray *types)
{
    FOR_EACH (const char *, type, types)
        if (strpbrk(type, G_CSET_DIGITS))
            return true;
    return false;
}

static void offer_type_names(struct text_job *job, const struct token *use, bool needs_vector)
{
    const char *name = token_name(use);
    g_autoptr(GPtrArray) types = g_ptr_array_new();
    bool is_mask = g_str_has_prefix(name, MASK_PREFIX) && strlen(name) <= strlen(MASK_PREFIX "01234567");
    bool is_spelled = gather_type_names(job, name, types), is_option = is_mentioned_option(job, name);
    bool suits = has_vector(types) || !needs_vector;
    FOR_EACH (const char *, type, suits && (is_mask || is_spelled || is_option) ? types : NULL)
        offer_guess(job, name, type);
}

static bool offer_stated_scalars(struct text_job *job, const char *name)
{
    g_autoptr(GPtrArray) scalars = g_ptr_array_new();
    FOR_EACH (const struct build_options *, options, job->options) {
        const struct define *define = define_named(options->defines, name);
        if (define && define->scalar)
            list_add_once(scalars, define->scalar);
    }
    FOR_EACH (const char *, scalar, scalars)
        offer_widths(job, name, scalar);
    return scalars->len > 0;
}

void guess_type(struct text_job *job, const struct token *use)
{
    if (!offer_stated_scalars(job, token_name(use)))
        offer_type_names(job, use, false);
}

void guess_defaulted_types(struct text_job *job, const struct unit *unit)
{
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    FOR_EACH (const struct build_options *, options, job->options)
        FOR_EACH (const struct define *, define, options->defines)
            if (!define->value && !offered_define(job, define->name))
                list_add_once(names, define->name);
    FOR_EACH (const char *, name, names) {
        const struct token *use = first_spelling(unit, name);
        if (!use || !is_type_anywhere(use, unit))
            continue;
        if (!offer_stated_scalars(job, name))
            offer_type_names(job, use, true);
        if (list_has(job->guessed_names, name))
            list_add_once(job->defaulted_names, name);
    }
}

static bool is_open_option(const struct variant *variant, const char *name)
{
    return is_mentioned_option(variant->job, name) && !define_named(variant->defines, name) &&
           !list_has(variant->undefined, name);
}

/* `#if WIDTH == 2` around a type's definition. The other branches get parses of their own in any case. */
static const struct define *compared_width(const struct variant *variant, struct source *source, const char *type)
{
    FOR_EACH (const struct branch *, branch, source_branches(source)) {
        struct span condition = branch->directive->operands;
        FOR_EACH_TOKEN_IN (token, condition) {
            const struct token *option = token_previous(token), *value = token_next(token);
            if (token_is(token, "==") && value && value->kind == TOKEN_NUMBER &&
                is_open_option(variant, token_name(option)) && !offered_define(variant->job, token_name(option)) &&
                span_has_word(branch->code, type))
                return define_new(source->arena, token_name(option), token_name(value));
        }
    }
    return NULL;
}

const struct define *guess_width(const struct variant *variant, const char *type)
{
    g_autofree char *scalar = g_strndup(type, strspn(type, G_CSET_a_2_z));
    const char *option = g_intern_string(type + strlen(scalar));
    if (is_scalar_name(scalar) && is_open_option(variant, option)) {
        if (!offered_define(variant->job, option))
            offer_widths(variant->job, option, "");
        return offered_define(variant->job, option);
    }
    const struct define *width = NULL;
    bool is_conditional = variant->job->options->len > 0 && defines_in_some_branch(variant, type);
    FOR_EACH (struct source *, source, is_conditional ? variant->unit->sources : NULL)
        width = width ? width : compared_width(variant, source, type);
    return width;
}
