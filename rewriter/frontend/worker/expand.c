/* Macro expansion that remembers where each token came from. `expand` scans for invocations, `replace` carries one
 * out, and `substitute` fills in a body. Each level wraps its result in one more origin. */
#include "frontend/worker/stream.h"

#include <string.h>

/* Past this many origins in one unit, macros stay unexpanded and what is inside them cannot be edited. */
enum { STEP_BUDGET = 4000000 };

struct expander {
    struct parse *parse;
    unsigned clock; /* of the outermost invocation */
    unsigned depth;
};

struct lexeme_slice {
    const struct lexeme *items;
    unsigned count;
};

struct call {
    struct clang_macro *macro;
    struct lexeme name;
    GArray *arguments; /* struct lexeme_slice */
};

static void expand(struct expander *expander, struct lexeme_slice input, GArray *output);

static GArray *new_lexemes(void)
{
    return g_array_new(false, false, sizeof(struct lexeme));
}

static struct lexeme_slice slice_of(const GArray *lexemes)
{
    return (struct lexeme_slice){(const struct lexeme *)lexemes->data, lexemes->len};
}

static struct lexeme *last_of(GArray *lexemes)
{
    return &g_array_index(lexemes, struct lexeme, lexemes->len - 1);
}

/* Records that the lexemes from `from` on are all that `whole` produced. */
static void wrap(struct expander *expander, GArray *lexemes, unsigned from, struct origin whole)
{
    whole.serial = ++expander->parse->expansion_steps;
    expander->parse->expansion_steps += lexemes->len - from;
    for (unsigned i = from; i < lexemes->len; i++) {
        struct lexeme *lexeme = &g_array_index(lexemes, struct lexeme, i);
        struct origin *origin = ARENA_NEW(expander->parse->arena, struct origin);
        *origin = whole;
        origin->is_first &= i == from;
        origin->is_last &= i + 1 == lexemes->len;
        origin->inner = lexeme->origin;
        lexeme->origin = origin;
    }
}

static struct origin origin_between(const struct origin *first, const struct origin *last)
{
    return (struct origin){.written = span_join(first->written, last->written),
                           .is_first = first->is_first,
                           .is_last = last->is_last,
                           .in_definition = first->in_definition};
}

static struct origin origin_in_body(const struct lexeme *first, const struct lexeme *last)
{
    struct origin origin = origin_between(first->origin, last->origin);
    origin.is_first = origin.is_last = true;
    return origin;
}

static void add_made(GArray *output, const char *text, uint32_t site)
{
    enum token_kind kind = text[0] == '"' ? TOKEN_STRING : g_ascii_isdigit(text[0]) ? TOKEN_NUMBER : TOKEN_WORD;
    struct lexeme made = {.text = text, .size = strlen(text), .kind = kind, .site = site, .is_made = true};
    g_array_append_val(output, made);
}

/* Joins the lexemes on either side of `seam`. */
static void paste(struct expander *expander, const struct call *call, GArray *output, unsigned seam)
{
    const struct lexeme *left = &g_array_index(output, struct lexeme, seam - 1), *right = left + 1;
    g_autoptr(GArray) made = new_lexemes();
    add_made(
        made,
        arena_printf(expander->parse->arena, "%.*s%.*s", (int)left->size, left->text, (int)right->size, right->text),
        call->name.site);
    wrap(expander, made, 0, origin_between(left->origin, right->origin));
    g_array_index(output, struct lexeme, seam - 1) = *last_of(made);
    g_array_remove_index(output, seam);
}

/* Whether the lexeme names a parameter, and what was passed for it. */
static bool argument_for(const struct call *call, const struct lexeme *lexeme, struct lexeme_slice *argument)
{
    unsigned index;
    if (!g_ptr_array_find(call->macro->parameters, lexeme->text, &index))
        return false;
    *argument = index < call->arguments->len ? g_array_index(call->arguments, struct lexeme_slice, index)
                                             : (struct lexeme_slice){0};
    return true;
}

static bool has_variadic_arguments(const struct call *call)
{
    unsigned count = call->macro->parameters->len;
    return count && call->arguments->len >= count &&
           g_array_index(call->arguments, struct lexeme_slice, count - 1).count;
}

/* The index of the `)` that closes the `(` at `open`, or the slice's count. */
static unsigned closing(struct lexeme_slice input, unsigned open)
{
    int depth = 0;
    for (unsigned i = open; i < input.count; i++) {
        depth += lexeme_is(&input.items[i], "(") - lexeme_is(&input.items[i], ")");
        if (depth == 0)
            return i;
    }
    return input.count;
}

static void substitute(struct expander *expander, const struct call *call, struct lexeme_slice body, GArray *output);

/* Adds what the body's element at `at` stands for, and returns the index of its last token. */
static unsigned add_element(struct expander *expander, const struct call *call, struct lexeme_slice body, unsigned at,
                            GArray *output)
{
    const struct lexeme *lexeme = &body.items[at], *next = lexeme + 1;
    bool has_next = at + 1 < body.count;
    unsigned from = output->len, last = at;
    struct lexeme_slice argument = {0};
    bool is_parameter = argument_for(call, lexeme, &argument);
    if (lexeme_is(lexeme, "__VA_OPT__") && has_next && lexeme_is(next, "(")) {
        last = closing(body, at + 1);
        if (has_variadic_arguments(call))
            substitute(expander, call, (struct lexeme_slice){next + 1, last - at - 2}, output);
        return last;
    }
    if (lexeme_is(lexeme, "#") && has_next && call->macro->is_function) {
        add_made(output, "\"", call->name.site);
        last++;
    } else if (!is_parameter) {
        g_array_append_val(output, *lexeme);
        last_of(output)->site = call->name.site;
        last_of(output)->origin = NULL;
    } else if ((has_next && lexeme_is(next, "##")) || (at && lexeme_is(lexeme - 1, "##"))) {
        g_array_append_vals(output, argument.items, argument.count);
    } else {
        call->macro->is_active = false;
        expand(expander, argument, output);
        call->macro->is_active = true;
    }
    struct origin origin = origin_in_body(lexeme, &body.items[last]);
    origin.is_parameter = is_parameter;
    wrap(expander, output, from, origin);
    return last;
}

static void substitute(struct expander *expander, const struct call *call, struct lexeme_slice body, GArray *output)
{
    unsigned operand = output->len; /* where the left operand of a ## begins */
    for (unsigned i = 0; i < body.count; i++) {
        bool pastes = i && i + 1 < body.count && lexeme_is(&body.items[i], "##");
        bool follows_comma = pastes && lexeme_is(&body.items[i - 1], ",");
        unsigned seam = output->len;
        if (!pastes)
            operand = seam;
        i = add_element(expander, call, body, i + pastes, output);
        if (follows_comma && output->len == seam && seam > operand)
            g_array_set_size(output, seam - 1);
        else if (pastes && !follows_comma && seam > operand && output->len > seam)
            paste(expander, call, output, seam);
    }
}

static GArray *split_arguments(const struct clang_macro *macro, struct lexeme_slice input, unsigned open,
                               unsigned close)
{
    GArray *arguments = g_array_new(false, false, sizeof(struct lexeme_slice));
    for (unsigned begin = open + 1, i = begin; i <= close; i++) {
        bool takes_rest = macro->is_variadic && arguments->len + 1 == macro->parameters->len;
        if (i == close || (lexeme_is(&input.items[i], ",") && !takes_rest)) {
            struct lexeme_slice argument = {input.items + begin, i - begin};
            g_array_append_val(arguments, argument);
            begin = i + 1;
        } else if (lexeme_is(&input.items[i], "(")) {
            i = closing(input, i);
        }
    }
    return arguments;
}

static void replace(struct expander *expander, const struct call *call, const struct lexeme *last, GArray *output)
{
    g_autoptr(GArray) body = new_lexemes();
    unsigned from = output->len;
    expander->depth++;
    call->macro->is_active = true;
    substitute(expander, call, slice_of(call->macro->body), body);
    expand(expander, slice_of(body), output);
    call->macro->is_active = false;
    expander->depth--;
    wrap(expander, output, from, origin_between(call->name.origin, last->origin));
}

/* `is_written` means that the name stands in the text being scanned, rather than at the end of an expansion. */
static struct clang_macro *macro_for(struct expander *expander, struct lexeme *name, bool is_written)
{
    if (name->kind != TOKEN_WORD || name->is_painted || expander->parse->expansion_steps > STEP_BUDGET)
        return NULL;
    bool is_outermost = expander->depth == 0 && is_written;
    if (is_outermost && name->invocation)
        expander->clock = name->invocation->clock;
    struct clang_macro *macro = name->invocation ? name->invocation->macro
                                : is_outermost   ? NULL
                                                 : macro_named(expander->parse, name, expander->clock);
    if (macro && macro->is_active) {
        name->is_painted = true;
        return NULL;
    }
    if (macro)
        macro_read(expander->parse, macro);
    return macro;
}

static void expand_builtin(struct expander *expander, GArray *output)
{
    static const char *const builtins[][2] = {{"__LINE__", "0"},  {"__COUNTER__", "0"}, {"__FILE__", "\""},
                                              {"__DATE__", "\""}, {"__TIME__", "\""},   {"__FILE_NAME__", "\""}};
    struct lexeme name = *last_of(output);
    for (size_t i = 0; name.text[0] == '_' && i < G_N_ELEMENTS(builtins); i++) {
        if (!lexeme_is(&name, builtins[i][0]))
            continue;
        g_array_set_size(output, output->len - 1);
        add_made(output, builtins[i][1], name.site);
        wrap(expander, output, output->len - 1, (struct origin){.in_definition = true});
        wrap(expander, output, output->len - 1, *name.origin);
    }
}

/* Expands the macro that the output ends with, if it does, taking any arguments from the input at `*next`. */
static bool expand_last(struct expander *expander, struct lexeme_slice input, unsigned *next, bool is_written,
                        GArray *output)
{
    bool has_list = *next < input.count && lexeme_is(&input.items[*next], "(");
    if (!has_list && !is_written)
        return false;
    struct call call = {.macro = macro_for(expander, last_of(output), is_written), .name = *last_of(output)};
    bool is_pragma = has_list && lexeme_is(&call.name, "_Pragma");
    if (!call.macro && !is_pragma) {
        expand_builtin(expander, output);
        return false;
    }
    const struct lexeme *last = &call.name;

    if (is_pragma || call.macro->is_function) {
        unsigned close = has_list ? closing(input, *next) : input.count;
        if (close == input.count)
            return false;
        call.arguments = is_pragma ? NULL : split_arguments(call.macro, input, *next, close);
        last = &input.items[close];
        *next = close + 1;
    }
    unsigned from = output->len - 1;
    g_array_set_size(output, from);
    if (!is_pragma)
        replace(expander, &call, last, output);
    g_clear_pointer(&call.arguments, g_array_unref);
    return output->len > from;
}

static void expand(struct expander *expander, struct lexeme_slice input, GArray *output)
{
    for (unsigned next = 0; next < input.count;) {
        g_array_append_val(output, input.items[next]);
        next++;
        for (bool is_written = true; expand_last(expander, input, &next, is_written, output);)
            is_written = false;
    }
}

static void add_written(struct expander *expander, const struct stream *stream, const struct token *token,
                        GArray *written)
{
    struct span span = token->span;
    struct lexeme lexeme = {.text = span.source->bytes + span.begin,
                            .size = span.end - span.begin,
                            .kind = token->kind,
                            .site = span.begin,
                            .home = span.source->path,
                            .spelled = span.begin,
                            .invocation = g_hash_table_lookup(stream->invocations, GUINT_TO_POINTER(span.begin))};
    struct origin *origin = ARENA_NEW(expander->parse->arena, struct origin);
    *origin = (struct origin){.written = span, .serial = UINT_MAX - written->len, .is_first = true, .is_last = true};
    lexeme.origin = origin;
    g_array_append_val(written, lexeme);
}

GArray *expand_file(struct parse *parse, const struct stream *stream)
{
    struct expander expander = {.parse = parse};
    g_autoptr(GArray) written = new_lexemes();
    const struct span *skipped = (const struct span *)stream->skipped->data;
    unsigned next = 0;
    FOR_EACH_TOKEN (token, stream->source) {
        while (next < stream->skipped->len && skipped[next].end <= token->span.begin)
            next++;
        bool is_skipped = next < stream->skipped->len && skipped[next].begin <= token->span.begin;
        if (!token->in_directive && !is_skipped)
            add_written(&expander, stream, token, written);
    }
    GArray *lexemes = g_array_sized_new(false, false, sizeof(struct lexeme), written->len);
    expand(&expander, slice_of(written), lexemes);
    return lexemes;
}
