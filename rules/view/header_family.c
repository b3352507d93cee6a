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

/* Once slices nest, the program may have come to rely on it. */
static bool nests(struct pass *pass, const struct header_family *family, const char *header)
{
    struct source *present = overlay_read(pass->project->overlay, header);
    FOR_EACH (const struct macro *, macro, present ? source_macros_named(present, "CLM_NESTS") : NULL)
        if (span_is(macro->body, "1"))
            return true;
    return slices_may_nest(pass->project, family->programs);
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

const char *family_header_text(struct pass *pass, const struct header_family *family, const char *path,
                               const GPtrArray *names)
{
    g_autoptr(GString) opening = g_string_new("\n");
    g_autoptr(GString) closing = g_string_new(NULL);
    append_gateway(opening, family->to_bindings, path, "defined(__cplusplus) && !defined(CL_HPP_)");
    append_gateway(opening, family->to_c, path, "!defined(CL_VERSION_1_1)");
    g_string_append_printf(
        opening,
        "%s#undef CLM_NESTS\n#define CLM_NESTS %d /* whether a view may be cut from a view or a sub-buffer */\n",
        opening->len > 1 ? "\n" : "", nests(pass, family, path));
    g_string_append_printf(
        opening,
        "#undef CLM_ENDS\n#define CLM_ENDS %d /* whether a kernel argument that is refused ends the program */\n",
        refusals_may_go_unchecked(pass->project, family->programs));
    g_string_append_printf(
        opening,
        "#undef CLM_ENDS_UNTHROWN\n#define CLM_ENDS_UNTHROWN %d /* the same, for bindings that do not throw */\n",
        bindings_may_ignore_refusals(pass->project, family->programs));
    const struct program *program = family->programs->pdata[0];
    FOR_EACH (const char *, function, unnamed_calls(pass, program, names)) {
        const char *way = call_through_table(pass->project, program, function);
        if (!way)
            continue;
        g_string_append_printf(opening, "#define %s %s\n", function, way);
        g_string_append_printf(closing, "#undef %s\n", function);
    }
    return support_header_text(pass->project, names, opening->str, closing->str);
}
