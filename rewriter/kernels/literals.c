/* A small macro expander for strings. `read_item` appends the pieces of one literal, macro use or macro parameter.
 *
 * An item that yields code keeps its pieces, which can be edited where they are spelled. One that yields only a word
 * or two, such as a type, collapses into a fixed piece, so that a copy of it is spelled with the macro again. */
#include "kernels/literals.h"

#include <string.h>

enum { DEEPEST_EXPANSION = 16, MOST_STEPS = 200000, FEWEST_BYTES = 24 };

/* A macro that is being expanded. */
struct scope {
    const struct macro *macro;
    GArray *arguments; /* struct span, in the outer scope */
    const struct scope *outer;
    int depth;
};

struct string_reader {
    struct arena *arena;
    const struct macros *macros;
    GHashTable *used; /* the string tokens that some literal has read */
    GArray *pieces;
    unsigned most_steps;
    unsigned steps; /* for one literal; bounds a macro bomb */
};

static const struct token *read_item(struct string_reader *reader, const struct token *token,
                                     const struct scope *scope);

static void add_piece(struct string_reader *reader, struct piece piece)
{
    g_array_append_val(reader->pieces, piece);
}

static void add_fixed(struct string_reader *reader, struct span span, const char *value)
{
    const char *repeat = arena_printf(reader->arena, "\" %s \"", span_text(span));
    add_piece(reader, (struct piece){.style = PIECE_FIXED, .span = span, .value = value, .repeat = repeat});
}

static void add_string(struct string_reader *reader, const struct token *token)
{
    const char *bytes = token->span.source->bytes;
    const char *quote = strchr(bytes + token->span.begin, '"');
    bool is_raw = quote > bytes + token->span.begin && quote[-1] == 'R';
    uint32_t fence = is_raw ? strcspn(quote, "(") + 1 : 1, begin = quote - bytes + fence;
    struct span inside = {token->span.source, begin, MAX(begin, token->span.end - fence)};
    add_piece(reader, (struct piece){.style = is_raw ? PIECE_PLAIN : PIECE_QUOTED, .span = inside});
}

static bool is_code(const char *text)
{
    return strpbrk(text, ";{}#") || (strchr(text, '*') && strstr(text, "global")) ||
           (strstr(text, "kernel") && strstr(text, "void"));
}

/* The argument that a word stands for, if it is a parameter. */
static bool find_argument(const struct scope *scope, const struct token *word, struct span *argument, bool *is_variadic)
{
    int index = macro_parameter(scope->macro, word, is_variadic);
    if (index < 0)
        return false;
    const GArray *all = scope->arguments;
    *argument = span_start(word->span);
    if ((unsigned)index < all->len)
        *argument = span_join(g_array_index(all, struct span, index),
                              g_array_index(all, struct span, *is_variadic ? all->len - 1 : (unsigned)index));
    return true;
}

/* A short stretch of tokens with its parameters replaced, and its object-like macros if `expands`. */
static void append_expanded(struct string_reader *reader, GString *text, struct span span, const struct scope *scope,
                            bool expands, int depth)
{
    FOR_EACH_TOKEN_IN (token, span) {
        const struct macro *macro = expands ? macro_nearest(reader->macros, token) : NULL;
        const struct token *previous = token_previous(token);
        struct span argument;
        bool is_variadic;
        if (token_is(token, "##") || reader->steps++ > reader->most_steps)
            continue;
        if (token->span.begin > span.begin && previous->span.end < token->span.begin && !token_is(previous, "##"))
            g_string_append_c(text, ' ');
        if (scope && find_argument(scope, token, &argument, &is_variadic))
            append_expanded(reader, text, argument, scope->outer, true, depth);
        else if (macro && !macro->parameters && depth < DEEPEST_EXPANSION)
            append_expanded(reader, text, macro->body, NULL, true, depth + 1);
        else
            g_string_append(text, span_text(token->span));
    }
}

static const char *expanded(struct string_reader *reader, struct span span, const struct scope *scope)
{
    g_autoptr(GString) text = g_string_new(NULL);
    append_expanded(reader, text, span, scope, false, 0);
    return arena_copy(reader->arena, text->str, text->len);
}

/* Code keeps its lines and comments, although the host's compiler drops them, so that edits can follow its layout. */
static void add_code_argument(struct string_reader *reader, struct span code, const struct scope *scope,
                              bool takes_commas)
{
    struct piece piece = {.style = PIECE_ARGUMENT, .span = code, .takes_commas = takes_commas};
    FOR_EACH_TOKEN_IN (token, code) {
        struct span argument, span = token->span;
        bool is_variadic, is_paste = token_is(token, "##");
        if (!scope || (!is_paste && !find_argument(scope, token, &argument, &is_variadic)))
            continue;
        if (is_paste && token_next(token))
            span = (struct span){code.source, token_previous(token)->span.end, token_next(token)->span.begin};
        piece.span.end = MAX(piece.span.begin, span.begin);
        add_piece(reader, piece);
        add_piece(reader,
                  (struct piece){PIECE_FIXED, span, expanded(reader, span, scope), span_text(span), NULL, false});
        piece.span = (struct span){code.source, span.end, MAX(span.end, code.end)};
    }
    add_piece(reader, piece);
}

static void add_stringified(struct string_reader *reader, struct span argument, const struct scope *scope,
                            bool is_variadic)
{
    const struct token *first = token_from(argument.source, argument.begin);
    struct span outer;
    bool outer_is_variadic;
    if (!is_code(expanded(reader, argument, scope)))
        add_fixed(reader, argument, expanded(reader, argument, scope));
    else if (scope && span_equal(first->span, argument) && find_argument(scope, first, &outer, &outer_is_variadic))
        add_stringified(reader, outer, scope->outer, is_variadic && outer_is_variadic);
    else
        add_code_argument(reader, argument, scope, is_variadic);
}

/* Whether all of a macro's body or argument yields strings. Next to one, an unknown word must yield one too. */
static bool read_all(struct string_reader *reader, struct span span, const struct scope *scope)
{
    unsigned before = reader->pieces->len;
    FOR_EACH_TOKEN_IN (token, span) {
        const struct token *last = read_item(reader, token, scope), *next = token_next(token);
        bool is_beside_string =
            reader->pieces->len > before || (next && next->kind == TOKEN_STRING && next->span.begin < span.end);
        if (!last && (token->kind != TOKEN_WORD || !is_beside_string))
            return false;
        if (last)
            token = last;
        else
            add_fixed(reader, token->span, NULL);
    }
    return true;
}

static void collapse_unless_code(struct string_reader *reader, unsigned first, struct span item)
{
    g_autoptr(GString) text = g_string_new(NULL);
    for (unsigned i = first; i < reader->pieces->len; i++)
        piece_read(&g_array_index(reader->pieces, struct piece, i), text);
    if (is_code(text->str) || first == reader->pieces->len)
        return;
    g_array_set_size(reader->pieces, first);
    add_fixed(reader, item, arena_copy(reader->arena, text->str, text->len));
}

static const struct token *read_macro(struct string_reader *reader, const struct token *word, const struct scope *scope)
{
    const struct macro *macro = macro_nearest(reader->macros, word);
    const struct token *open = token_is(token_next(word), "(") ? token_next(word) : NULL;
    if (!macro && open && token_is(token_next(open), "__kernel") && token_partner(open)) {
        /* A library's stringify macro, whose definition is not in the project. */
        add_code_argument(reader, span_join(token_next(open)->span, token_previous(token_partner(open))->span), scope,
                          false);
        return token_partner(open);
    }
    if (!macro || (macro->parameters && !open) || (scope && scope->depth >= DEEPEST_EXPANSION))
        return NULL;
    g_autoptr(GArray) arguments = macro->parameters ? token_arguments(open) : NULL;
    struct scope inner = {macro, arguments, scope, scope ? scope->depth + 1 : 0};
    if ((macro->parameters && !arguments) || !read_all(reader, macro->body, &inner))
        return NULL;
    return macro->parameters ? token_partner(open) : word;
}

/* Gives the item's last token; or NULL, and no pieces, if it yields no string. */
static const struct token *read_item(struct string_reader *reader, const struct token *token, const struct scope *scope)
{
    unsigned first = reader->pieces->len;
    const struct token *last = NULL;
    struct span argument;
    bool is_variadic;
    if (token->kind == TOKEN_STRING) {
        add_string(reader, token);
        return token;
    }
    if (reader->steps++ > reader->most_steps)
        return NULL;
    if (scope && token_is(token, "#") && find_argument(scope, token_next(token), &argument, &is_variadic)) {
        add_stringified(reader, argument, scope->outer, is_variadic);
        last = token_next(token);
    } else if (scope && find_argument(scope, token, &argument, &is_variadic)) {
        last = read_all(reader, argument, scope->outer) ? token : NULL;
    } else if (token->kind == TOKEN_WORD) {
        last = read_macro(reader, token, scope);
    }
    if (last)
        collapse_unless_code(reader, first, span_join(token->span, last->span));
    else
        g_array_set_size(reader->pieces, first);
    return last;
}

/* A conditional of the host among the literals becomes one of the text, so that each branch is parsed as a variant. */
static const struct token *read_conditional(struct string_reader *reader, const struct token *hash, int *depth)
{
    const struct directive *directive = directive_of(hash);
    bool opens = directive->kind == DIRECTIVE_IF;
    if (!opens && (*depth == 0 || !directive_is_conditional(directive)))
        return NULL;
    *depth += opens - (directive->kind == DIRECTIVE_ENDIF);
    struct span line = directive->span;
    const char *value = arena_printf(reader->arena, "\n%s\n", span_text(line));
    add_piece(reader, (struct piece){.style = PIECE_FIXED, .span = line, .value = value});
    return token_before(line.source, line.end);
}

/* A macro that the project does not define, between two strings. */
static const struct token *read_unknown(struct string_reader *reader, const struct token *word)
{
    const struct token *last = token_is(token_next(word), "(") ? token_partner(token_next(word)) : word;
    if (word->kind != TOKEN_WORD || !token_next(last) || token_next(last)->kind != TOKEN_STRING)
        return NULL;
    add_fixed(reader, span_join(word->span, last->span), NULL);
    return last;
}

/* Reads adjacent items, and gives the last token of the last one; NULL if there is no string here. */
static const struct token *read_run(struct string_reader *reader, const struct token *first)
{
    int depth = 0;
    const struct token *last =
        first->starts_directive ? read_conditional(reader, first, &depth) : read_item(reader, first, NULL);
    const struct token *end = last;
    unsigned count = depth == 0 ? reader->pieces->len : 0;
    bool is_in_macro = first->in_directive && !first->starts_directive;
    for (const struct token *token; reader->pieces->len > 0 && (token = token_next(last));) {
        if (is_in_macro && (token->starts_directive || !token->in_directive))
            break;
        last = token->starts_directive ? read_conditional(reader, token, &depth) : read_item(reader, token, NULL);
        if (!last && (token->starts_directive || !(last = read_unknown(reader, token))))
            break;
        if (depth == 0) {
            end = last;
            count = reader->pieces->len;
        }
    }
    g_array_set_size(reader->pieces, count);
    return count > 0 ? end : NULL;
}

static bool is_byte(const struct token *token)
{
    return token->kind == TOKEN_NUMBER || token->kind == TOKEN_CHARACTER;
}

/* The numbers of an array, or of a file that is included as one. */
static const struct token *read_bytes(struct string_reader *reader, const struct token *first)
{
    const struct token *last = NULL, *before = token_previous(first);
    if (before && !token_is(before, "{"))
        return NULL;
    unsigned count = 0;
    for (const struct token *token = first; token && is_byte(token); count++) {
        last = token;
        token = token_is(token_next(token), ",") ? token_next(token_next(token)) : NULL;
    }
    if (count < FEWEST_BYTES)
        return NULL;
    add_piece(reader, (struct piece){.style = PIECE_BYTES, .span = span_join(first->span, last->span)});
    return last;
}

struct literal *literal_new(struct arena *arena, struct span extent, const struct token *bracket, const GArray *pieces)
{
    g_autoptr(GString) text = g_string_new(NULL);
    for (unsigned i = 0; i < pieces->len; i++)
        piece_read(&g_array_index(pieces, struct piece, i), text);
    struct literal *literal = ARENA_NEW(arena, struct literal);
    literal->extent = extent;
    literal->bracket = bracket;
    /* g_array_copy would take all the room that the array ever had. */
    literal->pieces =
        arena_adopt(arena, g_array_new(FALSE, FALSE, sizeof(struct piece)), (GDestroyNotify)g_array_unref);
    g_array_append_vals(literal->pieces, pieces->data, pieces->len);
    literal->bytes = arena_copy(arena, text->str, text->len);
    return literal;
}

/* Notes the pieces that lie in macro definitions, and says whether any piece is new. */
static bool note_pieces(struct string_reader *reader)
{
    bool is_new = false;
    for (unsigned i = 0; i < reader->pieces->len; i++) {
        const struct piece *piece = &g_array_index(reader->pieces, struct piece, i);
        const struct token *token = token_from(piece->span.source, piece->span.begin);
        is_new |= !token || !token->in_directive || g_hash_table_add(reader->used, (void *)token);
    }
    return is_new;
}

/* An #if that chooses the first literal of a run, and is not merely around a whole one. */
static bool opens_run(const struct token *token)
{
    if (!directive_starts(token, DIRECTIVE_IF))
        return false;
    struct span line = directive_of(token)->span;
    const struct token *first = token_from(line.source, line.end);
    return first && first->kind == TOKEN_STRING && strpbrk(span_text(first->span), "(\\");
}

/* Whether a token may begin a literal in this pass: outside directives first, then in the bodies of macros. */
static bool is_in_pass(const struct token *token, bool in_macros)
{
    if (!token->in_directive || opens_run(token))
        return !in_macros;
    const struct macro *macro = in_macros ? directive_of(token)->macro : NULL;
    return macro && token->span.begin > macro->whole.begin;
}

static void read_source(struct string_reader *reader, struct source *source, bool in_macros, GPtrArray *literals)
{
    g_autoptr(GPtrArray) brackets = g_ptr_array_new();
    FOR_EACH_TOKEN (token, source) {
        if (!is_in_pass(token, in_macros))
            continue;
        if (token_is(token, "(") || token_is(token, "{"))
            g_ptr_array_add(brackets, (void *)token);
        else if ((token_is(token, ")") || token_is(token, "}")) && brackets->len > 0)
            g_ptr_array_set_size(brackets, (int)brackets->len - 1);
        if (token->kind == TOKEN_PUNCTUATION && !token->starts_directive)
            continue;
        reader->steps = 0;
        g_array_set_size(reader->pieces, 0);
        const struct token *last = is_byte(token) ? read_bytes(reader, token) : read_run(reader, token);
        const struct token *bracket = brackets->len ? brackets->pdata[brackets->len - 1] : NULL;
        if (last && (note_pieces(reader) || !in_macros))
            g_ptr_array_add(literals,
                            literal_new(reader->arena, span_join(token->span, last->span), bracket, reader->pieces));
        token = last ? last : token;
    }
}

GPtrArray *find_literals(struct project *project, const struct macros *macros, const GPtrArray *sources)
{
    struct arena *arena = project->arena;
    g_autoptr(GArray) pieces = g_array_new(FALSE, FALSE, sizeof(struct piece));
    g_autoptr(GHashTable) used = g_hash_table_new(NULL, NULL);
    struct string_reader reader = {.arena = arena,
                                   .macros = macros,
                                   .used = used,
                                   .pieces = pieces,
                                   .most_steps = settings_budget(project->settings, MOST_STEPS)};
    GPtrArray *literals = arena_list(arena);
    for (int in_macros = 0; in_macros <= 1; in_macros++)
        FOR_EACH (struct source *, source, sources)
            read_source(&reader, source, in_macros, literals);
    return literals;
}
