/* Supplies what a parse missed. A missing include gets a folder. An unknown name gets the first of:
 *
 *   1. its value in the build options;
 *   2. the text that defines it, which the host must put before this one;
 *   3. a host macro of that name;
 *   4. for a type that the host chooses at run time, each guess that guesses.c makes;
 *   5. a stand-in. */
#include "kernels/branches.h"
#include "kernels/signatures.h"
#include "kernels/variant.h"
#include "scan/scan.h"

#include <string.h>

static const char *find_folder(const struct text_job *job, const struct inclusion *inclusion)
{
    struct project *project = job->survey->project;
    const char *from = embedding_locate(inclusion->directive).source->path;
    FOR_EACH (const struct build_options *, options, job->options) {
        FOR_EACH (const char *, written, options->folders) {
            g_autofree char *folder = g_canonicalize_filename(written, project->settings->root);
            g_autofree char *path = g_build_filename(folder, inclusion->written, NULL);
            if (overlay_read(project->overlay, path))
                return g_intern_string(folder);
        }
    }
    const char *path = scan_find_include(project, from, inclusion->written);
    if (!path || !g_str_has_suffix(path, inclusion->written))
        return NULL;
    return g_intern_string(arena_copy(project->arena, path, strlen(path) - strlen(inclusion->written)));
}

static bool supply_folders(struct variant *variant)
{
    bool has_grown = false;
    FOR_EACH (const struct inclusion *, inclusion, variant->unit->inclusions) {
        const char *folder = inclusion->path ? NULL : find_folder(variant->job, inclusion);
        has_grown |= folder && list_add_once(variant->job->folders, folder);
    }
    return has_grown;
}

static const char *one_line(struct arena *arena, struct span span)
{
    g_autoptr(GString) text = g_string_new(NULL);
    FOR_EACH_TOKEN_IN (token, span)
        g_string_append_printf(text, "%s%s", text->len ? " " : "", span_text(token->span));
    return arena_copy(arena, text->str, text->len);
}

static struct define *define_like(struct arena *arena, const struct macro *macro)
{
    struct define *define = define_new(arena, macro->name, one_line(arena, macro->body));
    if (macro->parameters)
        define->parameters =
            one_line(arena, span_join(macro->parameters->span, token_partner(macro->parameters)->span));
    return define;
}

/* An attribute or function that the text defines only for certain devices. */
static bool supply_own_macro(struct variant *variant, const struct token *use)
{
    const struct macro *macro = macro_nearest(variant->job->survey->macros, use);
    if (!macro || !list_has(variant->unit->sources, macro->whole.source) ||
        !(macro->parameters || span_has_word(macro->body, "__attribute__")))
        return false;
    variant_define(variant, define_like(variant->job->survey->arena, macro));
    return true;
}

static void offer_host_macros(struct text_job *job, const struct token *use)
{
    struct kernel_survey *survey = job->survey;
    FOR_EACH (const struct macro *, macro, macros_named(survey->macros, use)) {
        struct source *home = macro->whole.source;
        if (!g_hash_table_contains(survey->host_programs, home) ||
            !serves_programs(survey, home, job->candidate->text.programs) ||
            branch_is_never_taken(survey->project, macro->directive->within))
            continue;
        offer_define(job, define_like(survey->arena, macro));
    }
}

static bool supply_define(struct variant *variant, const char *name)
{
    const struct define *define = offered_define(variant->job, name);
    if (define)
        variant_define(variant, define);
    return define;
}

/* A migration's own macros must not bring in a text that the original was parsed without. */
static bool supply_pair_macro(struct variant *variant, const struct token *use)
{
    struct kernel_survey *survey = variant->job->survey;
    if (!token_is_any(use, SHARED_MACROS))
        return false;
    FOR_EACH (const struct macro *, macro, macros_named(survey->macros, use)) {
        if (!branch_is_never_taken(survey->project, macro->directive->within)) {
            variant_define(variant, define_like(survey->arena, macro));
            return true;
        }
    }
    return false;
}

/* Steps 1 to 3. */
static bool supply_from_project(struct variant *variant, const struct token *use, const char *name)
{
    bool may_define = !list_has(variant->undefined, name);
    if (may_define && supply_define(variant, name))
        return true;
    if (defines_in_some_branch(variant, name))
        return may_define && supply_own_macro(variant, use);
    if (is_mentioned_option(variant->job, name))
        return false;
    if (supply_pair_macro(variant, use) || supply_prelude(variant, use, name))
        return true;
    offer_host_macros(variant->job, use);
    return may_define && supply_define(variant, name);
}

static bool supply_name(struct variant *variant, const struct token *use)
{
    struct text_job *job = variant->job;
    const char *name = token_name(use);
    if (define_named(variant->defines, name) || define_named(variant->stand_ins, name))
        return false;
    if (supply_from_project(variant, use, name))
        return true;
    bool is_type;
    const char *declaration = stand_in_for(job->survey->arena, use, variant->unit, &is_type);
    if (is_type && !list_has(variant->undefined, name)) {
        guess_type(job, use);
        if (supply_define(variant, name))
            return true;
    }
    g_ptr_array_add(variant->stand_ins, define_new(job->survey->arena, name, declaration));
    if (!g_str_has_prefix(declaration, "#define") && defines_in_some_branch(variant, name))
        list_add_once(job->conditional_names, name);
    return true;
}

const struct token *first_spelling(const struct unit *unit, const char *name)
{
    const struct token *word = NULL;
    FOR_EACH (struct source *, source, unit->sources)
        word = word ? word : word_from(source, 0, name);
    return word;
}

/* The word that a diagnostic calls unknown. One that is pasted together gets a token made for the purpose. */
static const struct token *unknown_word(struct arena *arena, const struct unit *unit,
                                        const struct diagnostic *diagnostic)
{
    static const char *const openings[] = {"unknown type name '", "use of undeclared identifier '",
                                           "call to undeclared function '", "implicit declaration of function '"};
    for (size_t i = 0; i < G_N_ELEMENTS(openings); i++) {
        if (!g_str_has_prefix(diagnostic->message, openings[i]))
            continue;
        const char *start = diagnostic->message + strlen(openings[i]);
        const char *name = arena_copy(arena, start, strcspn(start, "'"));
        const struct token *token = token_from(diagnostic->at.source, diagnostic->at.begin);
        const struct token *spelled = token_is(token, name) ? token : first_spelling(unit, name);
        if (spelled)
            return spelled;
        bool is_type = i == 0 || (token && token->kind == TOKEN_WORD && is_type_anywhere(token, unit) &&
                                  strstr(name, MASK_PREFIX));
        const char *sample = arena_printf(arena, "; %s%s", name, is_type ? " variable;" : i == 1 ? ";" : "();");
        return token_next(token_from(source_new(arena, "/", "", sample, strlen(sample)), 0));
    }
    return NULL;
}

/* Macros that stand for qualifiers or stamp out kernels cause syntax errors that do not name them. */
static bool supply_macros_near(struct variant *variant, struct span at)
{
    bool has_grown = false;
    struct span line = span_line(at);
    FOR_EACH_TOKEN_IN (token, line) {
        const char *name = macros_named(variant->job->survey->macros, token) ? token_name(token) : NULL;
        bool is_known = token->kind != TOKEN_WORD || token->in_directive;
        FOR_EACH (const struct macro_use *, use, is_known ? NULL : variant->unit->macro_uses)
            is_known |= use->invocation.source == at.source && use->invocation.begin == token->span.begin;
        if (!is_known && (name || is_qualifier_macro(token)))
            has_grown |= supply_name(variant, token);
    }
    return has_grown;
}

/* One at a time, as it may explain all the other errors. */
static bool supply_width(struct variant *variant)
{
    FOR_EACH (const struct diagnostic *, diagnostic, variant->unit->diagnostics) {
        const struct token *word = unknown_word(variant->job->survey->arena, variant->unit, diagnostic);
        const struct define *width = word ? guess_width(variant, token_name(word)) : NULL;
        if (width) {
            variant_define(variant, width);
            return true;
        }
    }
    return false;
}

bool supply_unknowns(struct variant *variant)
{
    if (supply_folders(variant) || supply_width(variant))
        return true;
    bool has_grown = false;
    unsigned preludes = variant->job->candidate->preludes->len;
    FOR_EACH (const struct diagnostic *, diagnostic, variant->unit->diagnostics) {
        const struct token *word = unknown_word(variant->job->survey->arena, variant->unit, diagnostic);
        if (word)
            has_grown |= supply_name(variant, word);
        else if (diagnostic->at.source &&
                 (diagnostic->is_error || strstr(diagnostic->message, "type specifier missing")))
            has_grown |= supply_macros_near(variant, diagnostic->at);
        if (variant->job->candidate->preludes->len > preludes && variant->attempts < 3)
            break; /* the errors that follow may be mere consequences */
    }
    return has_grown;
}
