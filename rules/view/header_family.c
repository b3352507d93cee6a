#include "view/header_family.h"

#include "model/path.h"
#include "proofs/view/api_access.h"
#include "proofs/view/failure.h"
#include "scan/scan.h"

#include <string.h>

GPtrArray *names_needed(struct pass *pass, const struct header_family *family, const GPtrArray *sources)
{
    GPtrArray *names = arena_list(pass->arena);
    FOR_EACH (struct source *, source, sources)
        FOR_EACH (const struct support_need *, need, g_hash_table_lookup(family->needs, source))
            list_add_once(names, need->name);
    return names;
}

static struct gateway gateway_of(struct pass *pass, const struct header_family *family, enum api api)
{
    GPtrArray *users = arena_list(pass->arena);
    bool is_needed = false;
    FOR_EACH (struct source *, source, family->sources) {
        FOR_EACH (const struct support_need *, need, g_hash_table_lookup(family->needs, source))
            is_needed |= api_needed(need) >= api;
        if (api == API_C || file_kind(source->path) != FILE_C)
            g_ptr_array_add(users, source);
    }
    return common_gateway(pass->project, is_needed ? users : NULL, api);
}

static void append_gateway(GString *text, struct gateway gateway, const char *header, const char *condition)
{
    g_autofree char *folder = g_path_get_dirname(header);
    g_autofree char *way = gateway.header ? path_relative(folder, gateway.header->path) : NULL;
    if (way)
        g_string_append_printf(text, "#if %s\n#include \"%s\"\n#endif\n", condition, way);
    else if (gateway.written)
        g_string_append_printf(text, "#if %s\n#include <%s>\n#endif\n", condition, gateway.written);
}

static bool is_set(struct source *header, const char *name)
{
    FOR_EACH (const struct macro *, macro, header ? source_macros_named(header, name) : NULL)
        if (span_is(macro->body, "1"))
            return true;
    return false;
}

void find_gateways(struct pass *pass, struct header_family *family)
{
    family->to_c = gateway_of(pass, family, API_C);
    family->to_bindings = gateway_of(pass, family, API_BINDINGS);
}

static bool serves(struct gateway gateway, const struct source *source)
{
    return gateway.written || (gateway.header && gateway.header != source);
}

unsigned apis_provided(const struct header_family *family, const struct source *source)
{
    return serves(family->to_bindings, source) ? API_C | API_BINDINGS : serves(family->to_c, source) ? API_C : 0;
}

/* The functions of OpenCL that some sections call, and that a program cannot call by name. */
static GPtrArray *unnamed_calls(struct pass *pass, const struct program *program, const GPtrArray *names)
{
    const char *text = support_header_text(pass->project, names, "", "");
    GPtrArray *unnamed = arena_list(pass->arena);
    FOR_EACH_TOKEN (token, source_new(pass->arena, "", "", text, strlen(text))) {
        const char *word = token->span.source->bytes + token->span.begin;
        if (g_str_has_prefix(word, "cl") && g_ascii_isupper(word[2]) &&
            !can_call_by_name(pass->project, program, token_name(token)))
            list_add_once(unnamed, token_name(token));
    }
    return unnamed;
}

static GPtrArray *unnamed_calls_of(struct pass *pass, const struct header_family *family, const struct program *program)
{
    return unnamed_calls(pass, program, names_needed(pass, family, program_files(pass->project, program)));
}

bool calls_through_table(struct pass *pass, const struct header_family *family)
{
    FOR_EACH (const struct program *, program, family->programs)
        if (!can_call_by_name(pass->project, program, "clGetMemObjectInfo"))
            return true;
    return false;
}

struct obstacle *find_missing_calls(struct pass *pass, const struct header_family *family,
                                    const struct program *program)
{
    g_autoptr(GString) missing = g_string_new(NULL);
    FOR_EACH (const char *, function, unnamed_calls_of(pass, family, program))
        if (!call_through_table(pass->project, program, function))
            g_string_append_printf(missing, "%s%s", missing->len ? ", " : "", function);
    if (missing->len == 0)
        return NULL;
    return obstacle_new(pass->arena, "kept-uneditable", (struct span){0},
                        "have the loader give those, under their own names and in a header",
                        "the program loads OpenCL's functions itself, and views need %s", missing->str);
}

static const struct token *poisoned_word(const struct directive *pragma, const char *header_text)
{
    bool is_poison = false;
    FOR_EACH_TOKEN_IN (token, pragma->operands) {
        g_autofree char *pattern = g_strdup_printf("\\b%s\\(", span_text(token->span));
        if (is_poison && token->kind == TOKEN_WORD && g_regex_match_simple(pattern, header_text, G_REGEX_RAW, 0))
            return token;
        is_poison |= token_is(token, "poison");
    }
    return NULL;
}

struct obstacle *find_poison(struct pass *pass, const struct program *program, const char *header_text)
{
    FOR_EACH (struct source *, source, program_files(pass->project, program)) {
        FOR_EACH (const struct directive *, directive, source_directives(source)) {
            const struct token *word =
                directive->kind == DIRECTIVE_PRAGMA && directive->within && !directive->within->is_guard
                    ? poisoned_word(directive, header_text)
                    : NULL;
            if (word)
                return obstacle_new(pass->arena, "kept-uneditable", word->span, "take that name out of the pragma",
                                    "some builds forbid `%s`, and views need it", token_name(word));
        }
    }
    return NULL;
}

/* Whether a macro of the program's would change what a word of the header means. Its loader's are meant to, and so are
 * those for the words of C. A wrapper is to see the program's calls only, under the function's name or the twin's. */
static bool meets_macro(struct project *project, const struct program *program, const struct token *word)
{
    const char *text = token_name(word);
    if (known_call_named(text)) {
        g_autofree char *function = g_strconcat("cl", text + strlen(text[2] == 'm' ? "clm" : "cl"), NULL);
        return (wrapper_macro(project, program, text) || wrapper_macro(project, program, function)) &&
               wrappers_can_move(project, program, function);
    }
    if (!g_ascii_islower(*text) || g_str_has_suffix(text, "_t") ||
        (g_str_has_prefix(text, "cl") && !g_str_has_prefix(text, "clm_")) ||
        token_is_any(word, "bool char const explicit false for inline int long noexcept nullptr sizeof static true "
                           "typename void volatile calloc exit fprintf free getenv memcpy stderr strcmp"))
        return false;
    FOR_EACH (struct source *, source, program_files(project, program))
        if (source_macros_named(source, text))
            return true;
    return false;
}

/* The header's words keep their meaning where the project has a macro or a function by one of them. */
static void shield_words(struct pass *pass, const struct header_family *family, const GPtrArray *names,
                         GString *opening, GString *closing)
{
    const char *text = support_header_text(pass->project, names, "", "");
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    FOR_EACH_TOKEN (token, source_new(pass->arena, "", "", text, strlen(text))) {
        const char *word = token->kind == TOKEN_WORD ? token_name(token) : NULL;
        if (!word || !g_hash_table_add(seen, (void *)word))
            continue;
        bool is_macro = false, is_function = false;
        FOR_EACH (const struct program *, program, family->programs) {
            is_macro |= meets_macro(pass->project, program, token);
            is_function |= g_str_has_prefix(word, "clm_") && program_declares(pass->project, program, word);
        }
        if (is_macro || is_function) {
            g_string_append_printf(opening, "#pragma push_macro(\"%s\")\n#undef %s\n", word, word);
            g_string_append_printf(closing, "#undef %s\n#pragma pop_macro(\"%s\")\n", word, word);
        }
        if (is_function)
            g_string_append_printf(opening, "#define %s %s_of_views\n", word, word);
    }
}

/* The C library's headers are read with the program's names out of their way. */
static void hide_libc_names(struct pass *pass, const struct header_family *family, bool in_c, GString *opening)
{
    const GPtrArray *names = names_taken_from_libc(pass, family, in_c);
    if (names->len == 0)
        return;
    g_string_append_printf(opening,
                           "/* The program has its own use for these names of the C library. */\n#%s __cplusplus\n",
                           in_c ? "ifndef" : "ifdef");
    FOR_EACH (const char *, name, names)
        g_string_append_printf(opening, "#define %s clm_libc_%s\n", name, name);
    g_string_append(opening, "#include <stdio.h>\n#include <stdlib.h>\n#include <string.h>\n");
    FOR_EACH (const char *, name, names)
        g_string_append_printf(opening, "#undef %s\n", name);
    g_string_append(opening, "#endif\n");
}

static void append_switch(GString *text, const char *name, bool value, const char *meaning)
{
    g_string_append_printf(text, "#undef %s\n#define %s %d /* %s */\n", name, name, value, meaning);
}

const char *family_header_text(struct pass *pass, const struct header_family *family, const char *path,
                               const GPtrArray *names)
{
    struct project *project = pass->project;
    struct source *present = overlay_read(project->overlay, path);
    g_autoptr(GString) opening = g_string_new("\n");
    g_autoptr(GString) closing = g_string_new(NULL);
    append_gateway(opening, family->to_bindings, path, "defined(__cplusplus) && !defined(CL_HPP_)");
    append_gateway(opening, family->to_c, path, "!defined(CL_VERSION_1_1)");
    g_string_append(opening, opening->len > 1 ? "\n" : "");
    /* The program may have come to rely on nested slices, and a migrated call to a library is given no slice. */
    append_switch(opening, "CLM_NESTS", is_set(present, "CLM_NESTS") || slices_may_nest(project, family->programs),
                  "whether a view may be cut from a view or a sub-buffer");
    append_switch(opening, "CLM_ENDS",
                  (is_set(present, "CLM_ENDS") && strstr(present->bytes, "clmBase")) ||
                      refusals_may_go_unchecked(project, family->programs),
                  "whether an argument that is refused ends the program");
    append_switch(opening, "CLM_ENDS_UNTHROWN", bindings_may_ignore_refusals(project, family->programs),
                  "the same, for bindings that do not throw");
    hide_libc_names(pass, family, true, opening);
    hide_libc_names(pass, family, false, opening);
    shield_words(pass, family, names, opening, closing);
    const struct program *program = family->programs->pdata[0];
    FOR_EACH (const char *, function, unnamed_calls(pass, program, names)) {
        const char *way = call_through_table(project, program, function);
        if (!way)
            continue;
        g_string_append_printf(opening, "#define %s %s\n", function, way);
        g_string_append_printf(closing, "#undef %s\n", function);
    }
    return support_header_text(project, names, opening->str, closing->str);
}
