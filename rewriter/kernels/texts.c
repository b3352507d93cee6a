/* Finds the OpenCL C of a project: in files, and in the strings and byte arrays of its hosts. */
#include "facts/link/link.h"
#include "kernels/survey.h"
#include "scan/scan.h"

#include <string.h>

enum { LONGEST_MENTION = 512, LARGEST_FILE = 16 << 20 };

static const char *const KERNEL_ENDINGS[] = {"cl", "ocl", "clh", "clc", "opencl", NULL};
static const char *const CUDA_ENDINGS[] = {"cu", "cuh", NULL}; /* macros may make their kernels OpenCL's too */
static const char *const HOST_ENDINGS[] = {"c", "cc", "cpp", "cxx", "c++", NULL};

/* Looks past the `.in` of a template. */
static bool has_ending(const char *path, const char *const *endings)
{
    g_autofree char *name = g_ascii_strdown(strrchr(path, '/') + 1, -1);
    if (g_str_has_suffix(name, ".in") || g_str_has_suffix(name, ".tmpl") || g_str_has_suffix(name, ".template"))
        *strrchr(name, '.') = '\0';
    return strchr(name, '.') && g_strv_contains(endings, strrchr(name, '.') + 1);
}

bool survey_add_source(struct kernel_survey *survey, GHashTable *known, struct source *source)
{
    if (!source || source->size > LARGEST_FILE || strlen(source->bytes) < source->size ||
        !g_hash_table_add(known, source))
        return false;
    g_ptr_array_add(survey->sources, source);
    macros_add(survey->macros, source);
    return true;
}

static void gather_sources(struct kernel_survey *survey, GHashTable *known)
{
    struct project *project = survey->project;
    FOR_EACH (struct source *, source, project->sources)
        survey_add_source(survey, known, source);
    FOR_EACH (const struct unit *, unit, project->hosts) {
        FOR_EACH (struct source *, source, unit->sources) {
            survey_add_source(survey, known, source);
            list_merge(table_list(survey->arena, survey->host_programs, source), unit->programs);
        }
    }
    FOR_EACH (const char *, path, inventory_paths(project->inventory))
        if (has_ending(path, KERNEL_ENDINGS) || has_ending(path, CUDA_ENDINGS))
            survey_add_source(survey, known, overlay_read(project->overlay, path));
}

static void index_mentions(struct kernel_survey *survey)
{
    FOR_EACH (struct literal *, literal, survey->literals) {
        const char *name = literal->bytes + strlen(literal->bytes);
        if (name - literal->bytes > LONGEST_MENTION)
            continue;
        while (name > literal->bytes && name[-1] != '/' && name[-1] != '\\')
            name--;
        g_ptr_array_add(table_list(survey->arena, survey->mentions, name), literal);
    }
}

struct candidate *candidate_new(struct kernel_survey *survey, struct source *home, struct source *text)
{
    struct arena *arena = survey->arena;
    struct candidate *candidate = ARENA_NEW(arena, struct candidate);
    candidate->text = (struct kernel_text){.source = text,
                                           .units = arena_list(arena),
                                           .carriers = arena_list(arena),
                                           .copies = arena_list(arena),
                                           .programs = arena_list(arena),
                                           .options = arena_list(arena)};
    candidate->home = home;
    candidate->preludes = arena_list(arena);
    candidate->open_lists = arena_list(arena);
    candidate->open_options = arena_list(arena);
    return candidate;
}

struct candidate *candidate_of_literal(struct kernel_survey *survey, const struct literal *literal)
{
    struct source *home = literal->extent.source;
    const char *path = arena_printf(survey->arena, "%s#%u.cl", home->path, literal->extent.begin);
    struct candidate *candidate =
        candidate_new(survey, home, embedding_decode(survey->arena, g_array_copy(literal->pieces), path));
    candidate->literal = literal;
    g_ptr_array_add(survey->candidates, candidate);
    return candidate;
}

const GPtrArray *signatures_in(struct kernel_survey *survey, struct source *source)
{
    void **memo = project_memo(survey->project, (struct memo_key){.question = survey->macros, .first = source});
    return *memo ? *memo : (*memo = find_signatures(survey->macros, source));
}

static bool spells_kernel(const struct kernel_survey *survey, struct source *source, bool as_argument)
{
    if (!strcasestr(source->bytes, "kernel"))
        return false;
    FOR_EACH (const struct signature *, signature, find_signatures(survey->macros, source))
        if (signature->open && signature->is_in_argument == as_argument)
            return true;
    return false;
}

/* A .cl file may be a C string for hosts to include, and a .c file may be a kernel. */
static bool is_kernel_file(const struct kernel_survey *survey, struct source *source)
{
    if (g_str_has_suffix(source->path, ".metal"))
        return false;
    if (spells_kernel(survey, source, false))
        return !has_ending(source->path, HOST_ENDINGS) || !strstr(source->bytes, "clCreate");
    const struct token *first = token_from(source, 0);
    while (first && first->in_directive)
        first = token_next(first);
    bool is_string = first && (first->kind == TOKEN_STRING || first->kind == TOKEN_NUMBER);
    return has_ending(source->path, KERNEL_ENDINGS) && !is_string && !spells_kernel(survey, source, true);
}

static bool looks_like_code(const char *text)
{
    return strstr(text, "__kernel") || strstr(text, "kernel void") || strstr(text, "void kernel ") ||
           strstr(text, "#define ") || strstr(text, "#include ") ||
           (strchr(text, ';') && (strchr(text, '(') || strstr(text, "typedef"))) ||
           (g_ascii_isupper(*text) && text[strspn(text, G_CSET_A_2_Z G_CSET_DIGITS "_")] == '(');
}

/* A part of a chain that is no text by itself: it leaves a bracket open, or stops short of a kernel's body. */
static bool is_unfinished(const char *text)
{
    int depth = 0;
    for (const char *at = text; *at; at++)
        depth += (*at == '{' || *at == '(') - (*at == '}' || *at == ')');
    return depth != 0 || g_str_has_suffix(text, "typedef ") ||
           (strstr(text, "kernel ") && strstr(text, "void") && !strpbrk(text, "{;"));
}

static void add_embedded(struct kernel_survey *survey)
{
    g_autoptr(GHashTable) chained = g_hash_table_new(NULL, NULL);
    FOR_EACH (const struct literal *, chain, chain_literals(survey->arena, survey->literals)) {
        bool needs_joining = false;
        FOR_EACH (const struct literal *, part, chain->parts)
            needs_joining |= is_unfinished(part->bytes);
        if (!needs_joining || !looks_like_code(chain->bytes))
            continue;
        candidate_of_literal(survey, chain);
        FOR_EACH (struct literal *, part, chain->parts)
            g_hash_table_add(chained, part);
    }
    FOR_EACH (const struct literal *, literal, survey->literals)
        if (!g_hash_table_contains(chained, literal) && looks_like_code(literal->bytes))
            candidate_of_literal(survey, literal);
}

/* Whatever its ending, a file that a host names may be a kernel, or a header that is put before one. */
static void add_named_files(struct kernel_survey *survey, GHashTable *known, GPtrArray *files)
{
    FOR_EACH (const char *, path, inventory_paths(survey->project->inventory)) {
        const char *name = strrchr(path, '/') + 1;
        if (!strchr(name, '.') || !g_hash_table_contains(survey->mentions, name))
            continue;
        struct source *source = overlay_read(survey->project->overlay, path);
        if (!source || source->size > LARGEST_FILE)
            continue;
        bool is_header = g_str_has_suffix(name, ".h") || g_str_has_suffix(name, ".inc");
        if (is_header || (strlen(source->bytes) == source->size && is_kernel_file(survey, source))) {
            survey_add_source(survey, known, source);
            list_add_once(files, source);
        }
    }
}

static bool may_hold_kernels(const struct kernel_survey *survey, const struct candidate *candidate)
{
    bool has_kernel_ending = !candidate->literal && has_ending(candidate->home->path, KERNEL_ENDINGS);
    /* Macros may hide the keyword from the tokens, but hardly every question about the work-item too. */
    if (candidate->signatures->len > 0 || (has_kernel_ending && strstr(candidate->home->bytes, "get_global_id")))
        return true;
    bool follows_includes = candidate->literal || has_kernel_ending;
    FOR_EACH (const struct directive *, inclusion, source_inclusions(candidate->text.source))
        if (follows_includes && *span_text(inclusion->operands) == '"')
            return true;
    FOR_EACH_TOKEN (token, candidate->text.source)
        if (is_stamping_macro(survey->macros, token))
            return true;
    return false;
}

/* The `{` or `;` after `void name(...)`, or NULL. */
static const struct token *after_head(const struct token *name)
{
    const struct token *type = token_previous(name);
    bool is_head = name->kind == TOKEN_WORD && !name->in_directive && type && type->kind == TOKEN_WORD &&
                   !token_is_any(type, "return else do") && token_is(token_next(name), "(");
    return is_head ? token_next(token_partner(token_next(name))) : NULL;
}

/* A text that defines what another only declares is compiled by itself, in a project that links programs. */
static bool is_linked_library(const struct kernel_survey *survey, const struct candidate *candidate)
{
    bool links = false;
    FOR_EACH (const struct node *, call, link_known_calls(survey->project))
        links |= call_kind(call) == CALL_LINK_PROGRAM;
    for (const struct token *name = links ? token_from(candidate->text.source, 0) : NULL; name; name = token_next(name))
        FOR_EACH (const struct candidate *, other, token_is(after_head(name), "{") ? survey->candidates : NULL) {
            const struct token *first = other != candidate ? word_from(other->text.source, 0, token_name(name)) : NULL;
            if (first && token_is(after_head(first), ";"))
                return true;
        }
    return false;
}

static int compare_candidates(gconstpointer left, gconstpointer right)
{
    const struct candidate *a = *(struct candidate *const *)left, *b = *(struct candidate *const *)right;
    return span_compare(a->literal ? a->literal->extent : (struct span){a->home, 0, 0},
                        b->literal ? b->literal->extent : (struct span){b->home, 0, 0});
}

static void read_candidates(struct kernel_survey *survey)
{
    g_ptr_array_sort(survey->candidates, compare_candidates);
    FOR_EACH (struct candidate *, candidate, survey->candidates) {
        candidate->text.source = mask_placeholders(survey, candidate->text.source);
        if (candidate->literal)
            macros_add(survey->macros, candidate->text.source);
    }
    FOR_EACH (struct candidate *, candidate, survey->candidates) {
        candidate->signatures = find_signatures(survey->macros, candidate->text.source);
        candidate->may_hold_kernels = may_hold_kernels(survey, candidate) || is_linked_library(survey, candidate);
        put_macro_headers_first(survey, candidate);
    }
}

void find_candidates(struct kernel_survey *survey)
{
    struct arena *arena = survey->arena;
    survey->macros = macros_new(arena);
    survey->sources = arena_list(arena);
    survey->candidates = arena_list(arena);
    survey->mentions = arena_text_table(arena);
    survey->host_programs = arena_table(arena);
    survey->definitions = arena_table(arena);
    g_autoptr(GHashTable) known = g_hash_table_new(NULL, NULL);
    gather_sources(survey, known);

    g_autoptr(GPtrArray) files = g_ptr_array_new();
    GPtrArray *hosts = survey->hosts = arena_list(arena);
    FOR_EACH (struct source *, source, survey->sources)
        g_ptr_array_add(is_kernel_file(survey, source) ? files : hosts, source);
    survey->literals = find_literals(survey->project, survey->macros, hosts);
    index_mentions(survey);
    add_named_files(survey, known, files);
    find_macro_headers(survey, files, known);

    FOR_EACH (struct source *, file, files)
        g_ptr_array_add(survey->candidates, candidate_new(survey, file, file));
    add_embedded(survey);
    find_carriers(survey);
    limit_embedded_sizes(survey);
    add_instances(survey);
    read_candidates(survey);
}
