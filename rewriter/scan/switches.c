/* Many projects build their OpenCL code only under a macro such as USE_OPENCL, which their build system defines.
 * A macro is taken for such a switch when it guards an OpenCL header or a sub-buffer, no file defines it, and no
 * OpenCL code depends on its being off. Defining it then hides no OpenCL call and shows more of them. */
#include "model/token.h"
#include "scan/inventory.h"

#include <string.h>

/* One open #if. */
struct condition {
    GPtrArray *on;  /* the macros that the current branch needs */
    GPtrArray *off; /* those whose definition would hide it */
};

struct evidence {
    struct arena *arena;
    GArray *open;       /* struct condition */
    GPtrArray *guards;  /* interned names, as they were met */
    GHashTable *vetoed; /* interned names */
};

static const char *name_of(const struct token *token)
{
    g_autofree char *name =
        g_strndup(token->span.source->bytes + token->span.begin, token->span.end - token->span.begin);
    return g_intern_string(name);
}

static bool continues_directive(const struct token *token)
{
    return token && token->in_directive && !token->starts_directive;
}

/* Understands names joined by && and ||, with `defined` and `!`. A name in a comparison is no switch. */
static void read_condition(struct evidence *evidence, struct condition *condition, const struct token *keyword)
{
    bool is_negated = token_is(keyword, "ifndef");
    for (const struct token *token = token_next(keyword); continues_directive(token); token = token_next(token)) {
        if (token_is(token, "!"))
            is_negated = true;
        if (token->kind != TOKEN_WORD || token_is(token, "defined"))
            continue;
        const struct token *next = token_next(token);
        if (continues_directive(next) && !token_is(next, ")") && !token_is(next, "&&") && !token_is(next, "||"))
            g_hash_table_add(evidence->vetoed, (char *)name_of(token));
        g_ptr_array_add(is_negated ? condition->off : condition->on, (char *)name_of(token));
        is_negated = false;
    }
}

static void enter_next_branch(struct evidence *evidence, struct condition *condition)
{
    GPtrArray *was_on = condition->on;
    condition->on = arena_list(evidence->arena);
    g_ptr_array_extend(condition->off, was_on, NULL, NULL);
}

static void note_opencl(struct evidence *evidence, bool is_decisive)
{
    for (unsigned i = 0; i < evidence->open->len; i++) {
        const struct condition *condition = &g_array_index(evidence->open, struct condition, i);
        FOR_EACH (char *, name, condition->off)
            g_hash_table_add(evidence->vetoed, name);
        FOR_EACH (const char *, name, is_decisive ? condition->on : NULL)
            list_add_once(evidence->guards, name);
    }
}

static bool starts_with(struct span span, const char *prefix)
{
    return span.end - span.begin >= strlen(prefix) &&
           memcmp(span.source->bytes + span.begin, prefix, strlen(prefix)) == 0;
}

static bool includes_opencl(const struct token *operand)
{
    struct span rest = {operand->span.source, operand->span.begin + 1, operand->span.source->size};
    return starts_with(rest, "CL/") || starts_with(rest, "OpenCL/");
}

static void read_directive(struct evidence *evidence, const struct token *keyword)
{
    GArray *open = evidence->open;
    const struct token *operand = token_next(keyword);
    bool opens = starts_with(keyword->span, "if");
    if (opens) {
        struct condition condition = {arena_list(evidence->arena), arena_list(evidence->arena)};
        g_array_append_val(open, condition);
    }
    struct condition *innermost = open->len ? &g_array_index(open, struct condition, open->len - 1) : NULL;
    if (innermost && starts_with(keyword->span, "el"))
        enter_next_branch(evidence, innermost);
    if (innermost && (opens || token_is(keyword, "elif")))
        read_condition(evidence, innermost, keyword);
    else if (innermost && token_is(keyword, "endif"))
        g_array_set_size(open, open->len - 1);
    else if (token_is(keyword, "define") && continues_directive(operand))
        g_hash_table_add(evidence->vetoed, (char *)name_of(operand));
    else if (token_is(keyword, "include") && continues_directive(operand) && includes_opencl(operand))
        note_opencl(evidence, true);
}

static void read_source(struct evidence *evidence, struct source *source)
{
    g_array_set_size(evidence->open, 0);
    FOR_EACH_TOKEN (token, source) {
        if (token->starts_directive && continues_directive(token_next(token)))
            read_directive(evidence, token_next(token));
        if (!evidence->open->len || token->kind != TOKEN_WORD)
            continue;
        if (token_is(token, "clCreateSubBuffer") || token_is(token, "createSubBuffer") ||
            token_is(token, "clmCreateView"))
            note_opencl(evidence, true);
        else if (starts_with(token->span, "clEnqueue") || starts_with(token->span, "clSet") ||
                 starts_with(token->span, "clCreate") || token_is(token, "setArg"))
            note_opencl(evidence, false);
    }
}

/* The compiler and the OpenCL headers define these, or the user has spoken. */
static bool is_not_ours(const struct settings *settings, const char *name)
{
    FOR_EACH (const char *, flag, settings->host_flags)
        if ((flag[1] == 'D' || flag[1] == 'U') && strcspn(flag + 2, "=") == strlen(name) &&
            g_str_has_prefix(flag + 2, name))
            return true;
    return name[0] == '_' || g_str_has_prefix(name, "CL_") || g_str_has_prefix(name, "cl_") || strstr(name, "WIN32") ||
           strstr(name, "APPLE");
}

GPtrArray *guess_switches(struct project *project)
{
    struct inventory *inventory = project->inventory;
    if (inventory->guessed_flags)
        return inventory->guessed_flags;
    g_autoptr(GArray) open = g_array_new(false, false, sizeof(struct condition));
    struct evidence evidence = {project->arena, open, arena_list(project->arena), arena_table(project->arena)};
    FOR_EACH (struct source *, source, project->sources)
        if (file_kind(source->path) != FILE_KERNEL)
            read_source(&evidence, source);
    inventory->guessed_flags = arena_list(inventory->arena);
    FOR_EACH (const char *, name, evidence.guards) {
        if (g_hash_table_contains(evidence.vetoed, name) || is_not_ours(project->settings, name))
            continue;
        g_ptr_array_add(inventory->guessed_flags, arena_printf(inventory->arena, "-D%s", name));
        project_explain(project, "%s is taken as defined, because it switches OpenCL code on; -U%s says otherwise",
                        name, name);
    }
    return inventory->guessed_flags;
}
