/* Words of a text that the host replaces before it builds it, and the kernels whose names depend on the host. */
#include "kernels/variant.h"

#include <string.h>

#define WORD_BYTES G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "_"

static bool is_word_text(const char *text)
{
    return *text && !text[strspn(text, WORD_BYTES)];
}

/* The call that a literal is an argument of, or the one around that, is named for replacing. */
static bool is_replaced(const struct literal *literal)
{
    const struct token *callee = token_previous(literal->bracket);
    if (!token_is(literal->bracket, "(") || !callee || !is_word_text(literal->bytes) || strlen(literal->bytes) < 2 ||
        !strpbrk(literal->bytes, G_CSET_A_2_Z))
        return false;
    struct span line = span_line(callee->span);
    line.end = callee->span.end;
    return strcasestr(span_text(line), "replace") || strcasestr(span_text(line), "subst");
}

GPtrArray *find_replacements(struct kernel_survey *survey)
{
    GPtrArray *replacements = arena_list(survey->arena);
    for (unsigned i = 0; i < survey->literals->len; i++) {
        const struct literal *literal = survey->literals->pdata[i];
        const struct literal *next = i + 1 < survey->literals->len ? survey->literals->pdata[i + 1] : NULL;
        if (!literal || !is_replaced(literal))
            continue;
        const struct token *comma = token_from(literal->extent.source, literal->extent.end);
        bool has_value = next && next->bracket == literal->bracket && token_is(comma, ",") &&
                         token_next(comma)->span.begin == next->extent.begin &&
                         token_is_any(token_from(next->extent.source, next->extent.end), ", )");
        struct replacement *replacement = ARENA_NEW(survey->arena, struct replacement);
        *replacement = (struct replacement){literal->extent.source, g_intern_string(literal->bytes),
                                            has_value && is_word_text(next->bytes) ? next->bytes : NULL};
        g_ptr_array_add(replacements, replacement);
        i += has_value;
    }
    return replacements;
}

/* `Real2` and `add_Real` hold `Real`; `Really` does not. */
static bool holds_part(const char *word, const char *part)
{
    for (const char *at = word; (at = strstr(at, part)); at++)
        if ((at == word || !g_ascii_isalpha(at[-1])) && !g_ascii_isalpha(at[strlen(part)]))
            return true;
    return false;
}

struct build_options *replacement_as_options(struct arena *arena, const struct replacement *replacement,
                                             struct source *text)
{
    struct build_options *options = ARENA_NEW(arena, struct build_options);
    *options = (struct build_options){arena_list(arena), arena_list(arena), NULL};
    FOR_EACH_TOKEN (token, strstr(text->bytes, replacement->word) ? text : NULL) {
        const char *word = token->kind == TOKEN_WORD ? token_name(token) : "";
        if (!holds_part(word, replacement->word) || define_named(options->defines, word) ||
            source_macros_named(text, word))
            continue;
        g_autoptr(GString) value = g_string_new(word);
        g_string_replace(value, replacement->word, replacement->value ? replacement->value : "", 0);
        g_ptr_array_add(options->defines,
                        define_new(arena, word, replacement->value ? arena_copy(arena, value->str, value->len) : NULL));
    }
    return options->defines->len ? options : NULL;
}

/* The value that a parse gave an option, or else the option's name, which then stayed in the text. */
static const char *reading_of(const struct unit *unit, const char *option)
{
    FOR_EACH (const char *, flag, unit->flags)
        if (g_str_has_prefix(flag, "-D") && g_str_has_prefix(flag + 2, option) && flag[2 + strlen(option)] == '=')
            return flag + 3 + strlen(option);
    return option;
}

bool is_named_at_run_time(const struct candidate *candidate, const struct node *function)
{
    const char *name = function->symbol->name;
    bool is_spelled = span_is(function->name, name);
    FOR_EACH (const char *, option, candidate->open_options) {
        const char *reading = reading_of(function->unit, option);
        if (name == option || (!is_spelled && *reading && strstr(name, reading)))
            return true;
    }
    return false;
}
