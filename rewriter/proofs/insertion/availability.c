#include "proofs/insertion/availability.h"

#include "facts/link/link.h"
#include "model/directive.h"
#include "proofs/view/api_access.h"

#include <string.h>

static bool mentions(const struct source *source, const char *name)
{
    return memmem(source->bytes, source->size, name, strlen(name));
}

static bool spells(struct source *source, const char *name)
{
    return mentions(source, name) && span_has_word((struct span){source, 0, source->size}, name);
}

bool program_spells(struct project *project, const struct unit *unit, const char *name)
{
    FOR_EACH (struct unit *, other, project->hosts)
        FOR_EACH (struct source *, source,
                  other == unit || lists_meet(other->programs, unit->programs) ? other->sources : NULL)
            if (spells(source, name))
                return true;
    return false;
}

static bool defines(const struct unit *unit, const char *name)
{
    FOR_EACH (struct source *, source, unit->sources)
        if (source_macros_named(source, name))
            return true;
    FOR_EACH (struct symbol *, symbol, unit->symbols)
        if (!symbol->is_system && (symbol->kind == SYMBOL_GLOBAL || symbol->kind == SYMBOL_FUNCTION) &&
            strcmp(symbol->qualified, name) == 0)
            return true;
    return false;
}

/* A file that mentions a function other than to call it declares it or loads it. It must do as much for the new one. */
static struct source *loader_without(struct project *project, const struct node *like, const char *function)
{
    const char *model = call_known(like)->name;
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    FOR_EACH (struct unit *, unit, project->hosts) {
        FOR_EACH (struct source *, source, lists_meet(unit->programs, like->unit->programs) ? unit->sources : NULL) {
            if (!g_hash_table_add(seen, source) || mentions(source, function) || !mentions(source, model))
                continue;
            FOR_EACH_TOKEN_IN (token, ((struct span){source, 0, source->size})) {
                bool is_named = memmem(source->bytes + token->span.begin, token->span.end - token->span.begin, model,
                                       strlen(model));
                bool is_call = token_is(token, model) && token_is(token_next(token), "(");
                if (is_named && !is_call &&
                    (token->kind == TOKEN_WORD || token->span.end - token->span.begin == strlen(model) + 2))
                    return source;
            }
        }
    }
    return NULL;
}

struct answer function_is_available(struct project *project, const char *function, const struct node *like)
{
    FOR_EACH (const struct input_fault *, fault, project->faults)
        if (fault->at.source == like->unit->source)
            return answer_unknown(fault->at, "the flags of this file are not known, and may hide the function");
    if (!call_known(like) || call_is_binding(like) || call_is_twin(like))
        return answer_of(true);
    FOR_EACH (const struct program *, program, like->unit->programs) {
        const struct token *stub = api_stub_for(project, program, call_known(like)->name);
        if (stub && !api_stub_for(project, program, function))
            return answer_unknown(
                stub->span, arena_printf(project->arena, "a build without the OpenCL headers has no %s", function));
    }
    const GPtrArray *stubs = like->symbol ? link_definitions(project, like->unit, like->symbol) : NULL;
    bool is_declared = like->symbol && like->symbol->is_system, is_own = stubs && stubs->len;
    /* A configured wrapper says nothing about the API, and the check of the result will. */
    if ((is_declared && !is_own) || (like->symbol && !known_call_named(like->symbol->name)))
        return answer_of(true);
    const struct node *callee = node_bare(like->children[0]);
    bool is_vendored = !like->symbol && callee->symbol && callee->symbol->is_system;
    bool is_listed = (is_declared || is_vendored || defines(like->unit, function)) &&
                     !loader_without(project, like, function) &&
                     (!is_own || spells(((struct node *)stubs->pdata[0])->expansion.source, function));
    return is_listed ? answer_of(true)
                     : answer_unknown(
                           node_place(like),
                           arena_printf(project->arena, "the program loads OpenCL by itself, and not %s", function));
}

/* What a unit's flags or its own #define give the first of some macros that they set; NULL if they set none. */
static const char *setting_of(const struct unit *unit, const char *const *macros)
{
    FOR_EACH (const char *, flag, unit->flags) {
        g_auto(GStrv) parts = g_strsplit(flag + (g_str_has_prefix(flag, "-D") ? 2 : 0), "=", 2);
        if (parts[0] && g_strv_contains(macros, parts[0]))
            return parts[1] ? strchr(flag, '=') + 1 : "";
    }
    FOR_EACH (struct source *, source, unit->sources)
        FOR_EACH (struct macro *, macro, source_macros(source))
            if (g_strv_contains(macros, macro->name) && !unit_skips(unit, macro->whole))
                return macro->body.source ? span_text(macro->body) : "";
    return NULL;
}

/* 0 if none is asked for. */
static int64_t declared_version(const struct unit *unit)
{
    const char *version =
        setting_of(unit, (const char *const[]){"CL_TARGET_OPENCL_VERSION", "CL_HPP_TARGET_OPENCL_VERSION", NULL});
    return version ? g_ascii_strtoll(version, NULL, 10) : 0;
}

static bool has_old_header(struct project *project, const struct unit *unit)
{
    FOR_EACH (struct inclusion *, inclusion, unit->inclusions) {
        bool is_opencl = inclusion->path && (g_str_has_suffix(inclusion->path, "/cl.h") ||
                                             g_str_has_suffix(inclusion->path, "/opencl.h") ||
                                             g_str_has_suffix(inclusion->path, "/cl.hpp"));
        g_autofree char *folder = is_opencl ? g_path_get_dirname(inclusion->path) : NULL;
        const struct source *header =
            folder ? overlay_read(project->overlay, arena_printf(project->arena, "%s/cl.h", folder)) : NULL;
        if (header && strstr(header->bytes, "clEnqueueBarrier") &&
            !strstr(header->bytes, "clEnqueueBarrierWithWaitList"))
            return true;
    }
    return false;
}

/* The version may be set by a build script that is not read. Then the program's own barriers and markers tell. */
static bool uses_only_old_calls(struct project *project, const struct unit *unit)
{
    bool uses_old = false;
    FOR_EACH (struct node *, call, link_known_calls(project)) {
        const struct known_call *known = call_known(call);
        if (!lists_meet(call->unit->programs, unit->programs))
            continue;
        if (strstr(known->name, "WithWaitList") || known->kind == CALL_FILL || strstr(known->name, "SVM"))
            return false;
        uses_old |= known->kind == CALL_BARRIER || known->kind == CALL_MARKER;
    }
    return uses_old;
}

bool targets_opencl_1_1(struct project *project, const struct unit *unit)
{
    static const char question;
    void **slot = project_memo(project, (struct memo_key){&question, unit, NULL, 0});
    if (!*slot) {
        int64_t version = declared_version(unit);
        *slot = GINT_TO_POINTER(
            1 + (has_old_header(project, unit) || (version ? version < 120 : uses_only_old_calls(project, unit))));
    }
    return *slot == GINT_TO_POINTER(2);
}
