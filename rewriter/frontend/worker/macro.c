/* The table of macros. A definition is tokenised only when something expands it. */
#include "frontend/worker/stream.h"

#include <string.h>

bool lexeme_is(const struct lexeme *lexeme, const char *text)
{
    return lexeme && lexeme->text[0] == text[0] && lexeme->size == strlen(text) &&
           memcmp(lexeme->text, text, lexeme->size) == 0;
}

struct clang_macro *macro_define(struct parse *parse, CXCursor definition)
{
    void *place = GUINT_TO_POINTER(clang_getCursorLocation(definition).int_data);
    struct clang_macro *macro = g_hash_table_lookup(parse->macros_by_place, place);
    if (macro)
        return macro;
    const char *name = intern_string(clang_getCursorSpelling(definition));
    macro = ARENA_NEW(parse->arena, struct clang_macro);
    macro->cursor = definition;
    macro->defined = ++parse->clock;
    macro->previous = g_hash_table_lookup(parse->macros, name);
    g_hash_table_insert(parse->macros, (char *)name, macro);
    g_hash_table_insert(parse->macros_by_place, place, macro);
    return macro;
}

/* A prelude's macros are not listed, but libclang tells which one a word in a definition names. */
static struct clang_macro *prelude_macro(struct parse *parse, const struct lexeme *name, const char *text)
{
    if (!g_hash_table_contains(parse->prelude_macros, text)) {
        CXCursor use = clang_getCursor(parse->translation, *name->location);
        CXCursor definition =
            use.kind == CXCursor_MacroExpansion ? clang_getCursorReferenced(use) : clang_getNullCursor();
        bool is_found = definition.kind == CXCursor_MacroDefinition && !cursor_in_project(parse, definition);
        g_hash_table_insert(parse->prelude_macros, (char *)text, is_found ? macro_define(parse, definition) : NULL);
    }
    return g_hash_table_lookup(parse->prelude_macros, text);
}

struct clang_macro *macro_named(struct parse *parse, const struct lexeme *name, unsigned clock)
{
    g_autofree char *copy = g_strndup(name->text, name->size);
    const char *text = g_intern_string(copy);
    struct clang_macro *macro = g_hash_table_lookup(parse->macros, text);
    while (macro && macro->defined > clock)
        macro = macro->previous;
    return macro || !parse->prelude_macros || !name->location ? macro : prelude_macro(parse, name, text);
}

static enum token_kind kind_of(CXTokenKind kind, const char *text)
{
    if (kind == CXToken_Literal)
        return strchr(text, '"') && !g_str_has_suffix(text, "'") ? TOKEN_STRING : TOKEN_NUMBER;
    return kind == CXToken_Punctuation ? TOKEN_PUNCTUATION : TOKEN_WORD;
}

static struct lexeme body_lexeme(struct parse *parse, CXToken token)
{
    CXSourceLocation location = clang_getTokenLocation(parse->translation, token);
    struct origin *origin = ARENA_NEW(parse->arena, struct origin);
    *origin = (struct origin){.written = location_token(parse, location), .in_definition = true};

    /* A token at the start of a continued line begins at the backslash. */
    const char *text = intern_string(clang_getTokenSpelling(parse->translation, token));
    text += strspn(text, "\\\r\n");
    struct lexeme lexeme = {
        .text = text, .size = strlen(text), .kind = kind_of(clang_getTokenKind(token), text), .origin = origin};
    CXFile file;
    clang_getSpellingLocation(location, &file, NULL, NULL, &lexeme.spelled);
    lexeme.home = file ? parsed_file(parse, file)->path : text;
    if (clang_getTokenKind(token) == CXToken_Identifier) {
        CXSourceLocation *kept = ARENA_NEW(parse->arena, CXSourceLocation);
        *kept = location;
        lexeme.location = kept;
    }
    return lexeme;
}

/* Takes "NAME" or "NAME(parameters)" off the front of the body. */
static void take_head(struct clang_macro *macro)
{
    const struct lexeme *lexemes = (struct lexeme *)macro->body->data;
    unsigned count = macro->body->len, next = 1;
    macro->is_function =
        count > 1 && lexeme_is(&lexemes[1], "(") && lexemes[1].spelled == lexemes[0].spelled + lexemes[0].size;
    while (macro->is_function && next < count && !lexeme_is(&lexemes[next - 1], ")")) {
        const struct lexeme *lexeme = &lexemes[next++];
        if (lexeme->kind == TOKEN_WORD)
            g_ptr_array_add(macro->parameters, (char *)lexeme->text);
        if (lexeme_is(lexeme, "...")) {
            macro->is_variadic = true;
            if (lexeme[-1].kind != TOKEN_WORD)
                g_ptr_array_add(macro->parameters, (char *)g_intern_string("__VA_ARGS__"));
        }
    }
    g_array_remove_range(macro->body, 0, MIN(next, count));
}

void macro_read(struct parse *parse, struct clang_macro *macro)
{
    if (macro->body)
        return;
    macro->parameters = arena_list(parse->arena);
    macro->body =
        arena_adopt(parse->arena, g_array_new(false, false, sizeof(struct lexeme)), (GDestroyNotify)g_array_unref);
    CXToken *tokens;
    unsigned count;
    clang_tokenize(parse->translation, clang_getCursorExtent(macro->cursor), &tokens, &count);
    for (unsigned i = 0; i < count; i++) {
        if (clang_getTokenKind(tokens[i]) == CXToken_Comment)
            continue;
        struct lexeme lexeme = body_lexeme(parse, tokens[i]);
        g_array_append_val(macro->body, lexeme);
    }
    clang_disposeTokens(parse->translation, tokens, count);
    take_head(macro);
}
