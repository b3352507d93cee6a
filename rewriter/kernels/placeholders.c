/* Text that a host or a build replaces before the driver sees it: ${TYPE}, @TYPE@, %TYPE%, {{TYPE}}, and the
 * conversions of a printf format. Each becomes a mask, an identifier that the parser takes like any unknown name. */
#include "edit/layout.h"
#include "kernels/survey.h"

#include <string.h>

#define WORD_BYTES G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "_"

static void add_piece(GArray *pieces, struct piece piece)
{
    g_array_append_val(pieces, piece);
}

/* The length of `opening`, a name and `closing` at this place, or 0. */
static size_t fenced_name(const char *at, const char *opening, const char *closing)
{
    if (!g_str_has_prefix(at, opening))
        return 0;
    const char *name = at + strlen(opening), *end;
    name += strlen(closing) > 1 ? strspn(name, " ") : 0;
    end = name + strspn(name, WORD_BYTES);
    if (end == name || g_ascii_isdigit(*name))
        return 0;
    end += strlen(closing) > 1 ? strspn(end, " ") : 0;
    return g_str_has_prefix(end, closing) ? end + strlen(closing) - at : 0;
}

static bool is_between_operands(const struct token *first, size_t size)
{
    const struct token *before = token_previous(first);
    char after = first->span.source->bytes[first->span.begin + size];
    return before && before->span.end == first->span.begin && after && strchr(WORD_BYTES "(", after) &&
           (before->kind != TOKEN_PUNCTUATION || token_is_any(before, ") ]"));
}

static size_t placeholder_size(const struct token *token, const char *at)
{
    static const char *const fences[][2] = {{"${", "}"}, {"$(", ")"}, {"$", "$"}, {"$", ""}, {"@", "@"}, {"%(", ")s"}};
    size_t size = 0;
    for (size_t i = 0; i < G_N_ELEMENTS(fences) && !size; i++)
        size = fenced_name(at, fences[i][0], fences[i][1]);
    /* These two are also C: `i%N%M` and `= {{x}}`. */
    if (!size && *at == '%' && g_ascii_isupper(at[1]) && !is_between_operands(token, fenced_name(at, "%", "%")))
        size = fenced_name(at, "%", "%");
    if (!size && *at == '{' && at[1] && !(token_is(token_previous(token), "=") && g_ascii_islower(at[2])))
        size = fenced_name(at, "{{", "}}");
    return size;
}

static bool occurs_once(struct span span)
{
    const char *spelling = span_text(span), *first = strstr(span.source->bytes, spelling);
    return !first || !strstr(first + 1, spelling);
}

/* A plain word that a host spells as a whole string, and that it may replace only once. */
static bool is_replaced_word(const struct kernel_survey *survey, const struct token *token)
{
    const char *at = token->span.source->bytes + token->span.begin;
    return token->kind == TOKEN_WORD && !token->in_directive && token_is(token_next(token), "*") &&
           strspn(at, G_CSET_A_2_Z G_CSET_DIGITS "_") >= token->span.end - token->span.begin &&
           g_hash_table_contains(survey->mentions, token_name(token)) && occurs_once(token->span);
}

/* Alone on a line between declarations, it stands for directives or declarations. Those are found like any others that
 * the host puts before a text. */
static bool is_between_declarations(struct span span, const struct nesting *nesting)
{
    const struct token *after = token_from(span.source, span.end);
    return nesting->brackets == 0 && layout_starts_line(span) && layout_ends_line(span) &&
           !token_from(span.source, span.begin)->in_directive && !token_is_any(after, "{ (") &&
           !token_is(token_before(span.source, span.begin), "void");
}

static struct source *decode_masked(struct kernel_survey *survey, GArray *pieces, const struct source *text)
{
    return embedding_decode(survey->arena, g_array_ref(pieces),
                            arena_printf(survey->arena, "%s#masked.cl", text->path));
}

/* A file with a conversion where no operator can stand, as in `#define N %d`, is given to printf. */
static bool is_format(struct source *file)
{
    FOR_EACH_TOKEN (token, strchr(file->bytes, '%') ? file : NULL) {
        const struct token *before = token_is(token, "%") ? token_previous(token) : NULL;
        bool lacks_operand =
            before && (token_is_any(before, "( [ { , = + - * / < > *= += __global global const typedef") ||
                       token_is(token_previous(before), "define"));
        if (lacks_operand && g_regex_match_simple("%[\\d.]*[lz]*[diusfgex](?!\\w*%)", file->bytes + token->span.begin,
                                                  G_REGEX_RAW | G_REGEX_ANCHORED, 0))
            return true;
    }
    return false;
}

struct source *mask_placeholders(struct kernel_survey *survey, struct source *text)
{
    if (!text->embedding && is_format(text))
        return mask_conversions(survey, text, NULL);
    g_autoptr(GArray) pieces = g_array_new(FALSE, FALSE, sizeof(struct piece));
    struct nesting nesting = {0};
    uint32_t done = 0;
    FOR_EACH_TOKEN (token, text) {
        struct nesting before = nesting;
        nesting_step(&nesting, token);
        const char *start = text->bytes + token->span.begin;
        const char *dollar = token->kind == TOKEN_WORD ? memchr(start, '$', token->span.end - token->span.begin) : NULL;
        const char *at = dollar ? dollar : start;
        size_t size = dollar || token->kind == TOKEN_PUNCTUATION ? placeholder_size(token, at) : 0;
        size = is_replaced_word(survey, token) ? token->span.end - token->span.begin : size;
        struct span span = {text, at - text->bytes, at - text->bytes + size};
        if (size == 0 || span.begin < done)
            continue;
        add_piece(pieces, (struct piece){.style = PIECE_PLAIN, .span = {text, done, span.begin}});
        /* A host may replace only the first occurrence, unless the text already has several. */
        add_piece(pieces, (struct piece){.style = PIECE_FIXED,
                                         .span = span,
                                         .value = is_between_declarations(span, &before) ? "/**/" : NULL,
                                         .repeat = occurs_once(span) ? NULL : span_text(span)});
        done = span.end;
    }
    if (pieces->len == 0)
        return text;
    add_piece(pieces, (struct piece){.style = PIECE_PLAIN, .span = {text, done, text->size}});
    return decode_masked(survey, pieces, text);
}

/* Two conversions that are spelled alike stand for different things. */
static const char *placed_mask(struct span conversion)
{
    return arena_printf(conversion.source->arena, MASK_PREFIX "at%u", conversion.begin);
}

struct source *mask_conversions(struct kernel_survey *survey, struct source *format, const struct node *call)
{
    unsigned argument = call ? call->symbol->type->arguments->len : 0;
    g_autoptr(GArray) pieces = g_array_new(FALSE, FALSE, sizeof(struct piece));
    uint32_t done = 0;
    for (const char *at = format->bytes; (at = strchr(at, '%')) && at[1];) {
        size_t size = 1 + strspn(at + 1, G_CSET_DIGITS "$#-+ .*hlLjzt");
        size += at[size] != '\0';
        struct span span = {format, at - format->bytes, at - format->bytes + size};
        at += size;
        if (span_is(span, "%%"))
            continue;
        add_piece(pieces, (struct piece){.style = PIECE_FORMAT, .span = {format, done, span.begin}});
        call = strpbrk(span_text(span), "$*") ? NULL : call;
        const struct node *operand = call && span_is(span, "%s") ? call_argument_at(call, argument) : NULL;
        argument++;
        add_piece(pieces,
                  (struct piece){.style = PIECE_FIXED, .span = span, .value = placed_mask(span), .operand = operand});
        done = span.end;
    }
    add_piece(pieces, (struct piece){.style = PIECE_FORMAT, .span = {format, done, format->size}});
    return decode_masked(survey, pieces, format);
}

struct source *map_whole(struct kernel_survey *survey, struct source *file)
{
    g_autoptr(GArray) pieces = g_array_new(FALSE, FALSE, sizeof(struct piece));
    add_piece(pieces, (struct piece){.style = PIECE_PLAIN, .span = {file, 0, file->size}});
    return decode_masked(survey, pieces, file);
}
