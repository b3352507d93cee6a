#include "proofs/view/program_files.h"

#include "scan/scan.h"

#include <string.h>

static struct source *project_file(struct project *project, const char *path)
{
    static const char question;
    void **known = project_memo(project, (struct memo_key){.question = &question});
    GHashTable *by_path = *known;
    if (!by_path) {
        by_path = *known = arena_text_table(project->arena);
        FOR_EACH (struct source *, source, project->sources)
            g_hash_table_insert(by_path, (void *)source->path, source);
    }
    return path ? g_hash_table_lookup(by_path, path) : NULL;
}

static struct source *file_included(struct project *project, const struct directive *inclusion)
{
    return project_file(project, scan_find_include(project, inclusion->span.source->path, inclusion->name));
}

/* A header that only an inactive branch includes is in no unit of the program, but another build may read it. */
static void add_unread_header(struct project *project, const struct directive *inclusion, GHashTable *seen,
                              GPtrArray *files)
{
    struct source *file = file_included(project, inclusion);
    if (!file || !g_hash_table_add(seen, file))
        return;
    g_ptr_array_add(files, file);
    FOR_EACH (const struct directive *, inner, source_inclusions(file))
        add_unread_header(project, inner, seen, files);
}

static void add_files_of(struct project *project, const struct unit *unit, GHashTable *seen, GPtrArray *files)
{
    FOR_EACH (struct source *, source, unit->sources) {
        struct source *file = project_file(project, source->path);
        if (file && g_hash_table_add(seen, file))
            g_ptr_array_add(files, file);
    }
    FOR_EACH (const struct span *, skipped, unit->skipped)
        FOR_EACH (const struct directive *, inclusion, source_inclusions(skipped->source))
            if (span_contains(*skipped, inclusion->span))
                add_unread_header(project, inclusion, seen, files);
}

/* Nothing links to a file whose code is all inactive, so it goes with every program whose headers it shares. */
static bool is_dormant_part(const struct unit *unit, const GPtrArray *sources)
{
    FOR_EACH (const struct node *, root, unit->roots)
        if (root->expansion.source == unit->source)
            return false;
    return lists_meet(unit->sources, sources);
}

static int by_path(gconstpointer a, gconstpointer b)
{
    return strcmp((*(struct source *const *)a)->path, (*(struct source *const *)b)->path);
}

const GPtrArray *program_files(struct project *project, const struct program *program)
{
    static const char question;
    void **known = project_memo(project, (struct memo_key){.question = &question, .first = program});
    if (*known)
        return *known;
    GPtrArray *files = *known = arena_list(project->arena);
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    FOR_EACH (const struct unit *, unit, program->units)
        add_files_of(project, unit, seen, files);
    FOR_EACH (const struct unit *, unit, program->main ? project->hosts : NULL) {
        struct source *file = project_file(project, unit->source->path);
        if (file && unit->skipped && unit->skipped->len && is_dormant_part(unit, files) && g_hash_table_add(seen, file))
            g_ptr_array_add(files, file);
    }
    g_ptr_array_sort(files, by_path);
    return files;
}

bool program_declares(struct project *project, const struct program *program, const char *name)
{
    FOR_EACH (struct source *, source, program_files(project, program))
        for (const struct token *word = word_from(source, 0, name); word;
             word = word_from(source, word->span.end, name))
            if (token_is_any(token_previous(word), "class struct using") ||
                (token_is(token_next(word), "(") && !token_is_any(token_previous(word), ". -> ::")))
                return true;
    return false;
}

static unsigned apis_of_header(const char *written)
{
    static const char *const C[] = {"cl.h", "opencl.h", "clew.h", NULL};
    static const char *const BINDINGS[] = {"cl.hpp", "cl2.hpp", "opencl.hpp", NULL};
    const char *name = strrchr(written, '/') ? strrchr(written, '/') + 1 : written;
    return g_strv_contains(BINDINGS, name) ? API_C | API_BINDINGS : g_strv_contains(C, name) ? API_C : 0;
}

static unsigned apis_behind(struct project *project, const struct directive *inclusion, GHashTable *seen)
{
    struct source *header = file_included(project, inclusion);
    unsigned apis = header ? 0 : apis_of_header(inclusion->name);
    FOR_EACH (const struct directive *, inner,
              header && g_hash_table_add(seen, header) ? source_inclusions(header) : NULL)
        apis |= apis_behind(project, inner, seen);
    return apis;
}

unsigned apis_included(struct project *project, const struct directive *inclusion)
{
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    return apis_behind(project, inclusion, seen);
}

static bool is_read_once(struct source *header)
{
    FOR_EACH (const struct directive *, directive, source_directives(header))
        if ((directive->branch && directive->branch->is_guard) ||
            (directive->kind == DIRECTIVE_PRAGMA && span_is(directive->operands, "once")))
            return true;
    return false;
}

/* Each is a struct source, or the interned name of a header of OpenCL. */
static GPtrArray *gateways_of(struct project *project, struct source *source, enum api api)
{
    GPtrArray *gateways = arena_list(project->arena);
    g_autoptr(GPtrArray) reached = g_ptr_array_new();
    g_ptr_array_add(reached, source);
    FOR_EACH (struct source *, file, reached) {
        FOR_EACH (const struct directive *, inclusion, source_inclusions(file)) {
            struct source *header = file_included(project, inclusion);
            bool is_sure = !inclusion->within || inclusion->within->is_guard;
            if (header && is_sure)
                list_add_once(reached, header);
            if (header || !(apis_of_header(inclusion->name) & api))
                continue;
            if (is_read_once(file))
                list_add_once(gateways, file);
            if (is_sure && file == source)
                list_add_once(gateways, inclusion->name);
        }
    }
    return gateways;
}

struct gateway common_gateway(struct project *project, const GPtrArray *sources, enum api api)
{
    GPtrArray *common = NULL;
    FOR_EACH (struct source *, source, sources) {
        GPtrArray *own = gateways_of(project, source, api);
        common = common ? common : own;
        for (unsigned i = common->len; i-- > 0;)
            if (!list_has(own, common->pdata[i]))
                g_ptr_array_remove_index(common, i);
    }
    const void *first = common && common->len ? common->pdata[0] : NULL;
    return list_has(project->sources, first) ? (struct gateway){.header = first} : (struct gateway){.written = first};
}
