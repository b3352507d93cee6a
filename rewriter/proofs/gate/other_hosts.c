/* Hosts that cannot be rewritten: those in another language, and C and C++ files outside the project.
 *
 * A kernel's name is often a common word. So it counts only as a host would spell it, outside comments, in a file that
 * launches kernels or works with one that does, and that has no nearer kernel of that name. */
#include "edit/embedding.h"
#include "model/directive.h"
#include "model/file_name.h"
#include "model/path.h"
#include "proofs/gate/stops.h"
#include "scan/scan.h"
#include "scan/search.h"

#include <string.h>

/* A script that only embeds kernels mentions OpenCL too, but it imports no binding and launches nothing. */
static const char LAUNCHING[] =
    "(?i)pyopencl|jocl|cloo\\b|^[ \\t]*(?:import|from|using|use|require|library)\\b.*(?:opencl|\\bocl\\b)"
    "|require\\(.*opencl|create_?kernel|set_?(?:kernel_?)?arg(?:s|ument)?\\b|setkernelarg|cl::(?:kernel|make_kernel)"
    "|\\.\\w+\\(\\s*(?:self\\.)?queue,";

static const char SCRIPT[] = "\\A#!.*(?:python|ruby|perl|node|julia|lua|Rscript)";

/* Ways to get a kernel without spelling its name. */
static const char LOOKING_UP[] = "(?i)getattr\\(|all_?kernels|create_?kernels"
                                 "|(?:create_?kernel|\\bkernel)\\(\\s*[\\w.&*>-]+\\s*(?:,\\s*[^\\s\"']|\\))";

struct lookout {
    struct stops *stops;
    GPtrArray *paths;
    GHashTable *causes;   /* by path: why it cannot be rewritten, unless its language is the reason */
    GHashTable *kernels;  /* lists, by name */
    GPtrArray *names;     /* of the kernels */
    GPtrArray *launchers; /* struct source */
    GPtrArray *spellings; /* struct search: a kernel's name as a host spells it */
    GPtrArray *namesakes; /* struct source: all that define a kernel of one of those names; filled on demand */
};

static GString bytes_of(const struct source *source)
{
    return (GString){(char *)source->bytes, source->size, 0};
}

static GPtrArray *one_search(struct arena *arena, const char *pattern)
{
    GPtrArray *searches = arena_list(arena);
    g_ptr_array_add(searches, search_new(arena, pattern));
    return searches;
}

static bool is_c_family(const char *path)
{
    return file_kind(path) != FILE_OTHER && file_kind(path) != FILE_KERNEL;
}

/* A script need not have an ending. What has none and cannot be read is data, unless it may be a linked folder. */
static void gather_paths(struct lookout *lookout, GPtrArray *unread)
{
    struct project *project = lookout->stops->project;
    g_autoptr(GPtrArray) bare = g_ptr_array_new();
    FOR_EACH (char *, path, inventory_paths(project->inventory))
        if (is_other_language(path) || !strchr(path_base_name(path), '.'))
            g_ptr_array_add(is_other_language(path) ? lookout->paths : bare, path);
    FOR_EACH (const struct outside_file *, file, inventory_outside(project->inventory)) {
        g_hash_table_insert(lookout->causes, (char *)file->path, (char *)outside_reason(file->cause));
        bool is_host = is_other_language(file->path) || is_c_family(file->path);
        if (is_host || !strchr(path_base_name(file->path), '.'))
            g_ptr_array_add(is_host ? lookout->paths : bare, (char *)file->path);
    }
    g_autoptr(GPtrArray) closed = g_ptr_array_new();
    FOR_EACH (const struct source *, script, scan_sift(project, bare, one_search(project->arena, SCRIPT), closed))
        g_ptr_array_add(lookout->paths, (char *)script->path);
    FOR_EACH (char *, path, unread ? closed : NULL)
        if (g_hash_table_lookup(lookout->causes, path) == outside_reason(OUTSIDE_LINKED))
            g_ptr_array_add(unread, path);
}

static bool is_in_comment(struct span at)
{
    if (is_c_family(at.source->path)) {
        const struct token *token = token_from(at.source, at.begin);
        return !token || token->span.begin > at.begin;
    }
    const char *line = at.source->bytes + span_line(at).begin;
    line += strspn(line, " \t");
    return strchr("#%;", *line) || g_str_has_prefix(line, "//") || g_str_has_prefix(line, "--") ||
           g_str_has_prefix(line, "* ") || g_str_has_prefix(line, "/*");
}

/* The first place outside comments that spells a text, which does not go on from a longer name. */
static struct span place_of(struct source *source, const char *text)
{
    for (const char *at = source->bytes; (at = strstr(at, text)); at++) {
        struct span span = {source, at - source->bytes, at - source->bytes + strlen(text)};
        bool is_whole = (at == source->bytes || !(g_ascii_isalnum(at[-1]) || at[-1] == '_')) &&
                        !g_ascii_isalnum(source->bytes[span.end]);
        if (is_whole && !is_in_comment(span))
            return span;
    }
    return (struct span){0};
}

/* How likely it is that a host means this file: it names it, better with its folder; or else it lies near. */
static unsigned affinity(struct source *host, const struct source *file)
{
    enum { ITSELF = 500, NAMED = 1000 };
    const char *name = path_base_name(file->path), *folder = name - 1;
    while (folder > file->path && folder[-1] != '/')
        folder--;
    if (host->path == file->path)
        return ITSELF;
    return NAMED * ((place_of(host, name).source != NULL) + (place_of(host, folder).source != NULL)) +
           path_closeness(host->path, file->path);
}

static const GPtrArray *namesakes(struct lookout *lookout)
{
    struct project *project = lookout->stops->project;
    if (lookout->namesakes)
        return lookout->namesakes;
    g_autoptr(GPtrArray) paths = g_ptr_array_copy(lookout->paths, NULL, NULL);
    FOR_EACH (char *, path, inventory_paths(project->inventory))
        if (file_kind(path) != FILE_OTHER)
            g_ptr_array_add(paths, path);
    FOR_EACH (const struct outside_file *, file, inventory_outside(project->inventory))
        if (file_kind(file->path) == FILE_KERNEL)
            g_ptr_array_add(paths, (char *)file->path);
    const GPtrArray *searches = search_for_names(project->arena, lookout->names, "kernel\\s+void\\s+", "\\s*\\(");
    return lookout->namesakes = scan_sift(project, paths, searches, NULL);
}

static bool defines_kernel(struct arena *arena, const struct source *file, const char *name)
{
    g_autofree char *escaped = g_regex_escape_string(name, -1);
    const GString text = bytes_of(file);
    return strstr(file->bytes, name) &&
           search_finds(search_new(arena, arena_printf(arena, "kernel\\s+void\\s+%s\\s*\\(", escaped)), &text);
}

static bool means_another(struct lookout *lookout, struct source *host, const struct kernel *kernel)
{
    const GPtrArray *files = kernel_files(lookout->stops->arena, kernel);
    unsigned own = 0;
    FOR_EACH (const struct source *, file, files)
        own = MAX(own, affinity(host, file));
    FOR_EACH (const struct source *, other, namesakes(lookout))
        if (defines_kernel(lookout->stops->arena, other, kernel->name) && affinity(host, other) > own)
            return true;
    return false;
}

static void stop_for_host(struct lookout *lookout, const struct kernel *kernel, struct span at)
{
    const char *cause = g_hash_table_lookup(lookout->causes, at.source->path);
    const char *advice =
        cause == outside_reason(OUTSIDE_UNTRACKED)
            ? "`git add` it, or have git ignore it"
            : "if it does not, or you will pass there what `clmigrate abi` prints, list it under `vouch` "
              "in .clmigrate.yaml; or run the program under `clmigrate run --emulate`";
    stop_kernel(lookout->stops, kernel,
                obstacle_new(lookout->stops->arena, "kept-signature", at, advice,
                             "%s may launch the kernel `%s`, and %s", at.source->name, kernel->name,
                             cause ? cause : "is in a language that is not rewritten"));
}

static bool imports(struct arena *arena, const struct source *user, const struct source *module)
{
    const char *name = path_base_name(module->path);
    g_autofree char *stem = g_strndup(name, strcspn(name, "."));
    g_autofree char *escaped = g_regex_escape_string(stem, -1);
    if (!strstr(user->bytes, stem) || is_c_family(user->path) != is_c_family(module->path))
        return false;
    const GString text = bytes_of(user);
    const char *pattern =
        arena_printf(arena, "(?:^[ \\t]*(?:#[ \\t]*include|import|from|use|using|mod)|require)\\b.*\\b%s\\b", escaped);
    return search_finds(search_new(arena, pattern), &text);
}

static bool is_launcher(const struct lookout *lookout, const struct source *file)
{
    FOR_EACH (const struct source *, launcher, lookout->launchers)
        if (launcher->path == file->path)
            return true;
    return false;
}

static bool works_with_launcher(const struct lookout *lookout, const struct source *file)
{
    FOR_EACH (const struct source *, launcher, lookout->launchers)
        if (imports(lookout->stops->arena, file, launcher) || imports(lookout->stops->arena, launcher, file))
            return true;
    return false;
}

/* In C a kernel is named by a string, or by a macro that makes one. Elsewhere it may be a method or a symbol too. */
static bool is_host_spelling(struct span name, bool launches)
{
    char before = name.source->bytes[name.begin - 1];
    if (is_in_comment(name))
        return false;
    if (before == '"' || before == '\'')
        return name.source->bytes[name.end] == before || name.source->bytes[name.end] == '\\';
    if (!launches || !is_c_family(name.source->path))
        return launches && (before == '.' || before == ':');
    const struct token *word = token_from(name.source, name.begin), *open = token_previous(word);
    if (token_is(open, ","))
        open = token_previous(token_previous(open));
    const char *callee = token_is(open, "(") && token_previous(open) ? token_name(token_previous(open)) : "";
    return word->kind == TOKEN_WORD && strstr(callee, "KERNEL");
}

/* A host that names a kernel's file may launch any kernel in it, if it names none or looks some up at run time. */
static void search_host(struct lookout *lookout, struct source *host)
{
    bool launches = is_launcher(lookout, host);
    if (!launches && !works_with_launcher(lookout, host))
        return;
    const GString text = bytes_of(host);
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL); /* kernels, and their texts */
    FOR_EACH (struct search *, search, lookout->spellings) {
        for (size_t next = 0; search_next(search, &text, &next);) {
            struct span at = {host, search_begin(search, 1), search_end(search, 1)};
            FOR_EACH (struct kernel *, kernel,
                      is_host_spelling(at, launches) ? g_hash_table_lookup(lookout->kernels, span_text(at)) : NULL) {
                g_hash_table_add(seen, kernel->text);
                if (g_hash_table_add(seen, kernel) && !means_another(lookout, host, kernel))
                    stop_for_host(lookout, kernel, at);
            }
        }
    }
    bool looks_up = launches && search_finds(search_new(lookout->stops->arena, LOOKING_UP), &text);
    FOR_EACH (const struct kernel *, kernel, launches ? lookout->stops->project->kernels : NULL) {
        const struct source *file = embedding_locate((struct span){kernel->text->source, 0, 0}).source;
        struct span at = (g_hash_table_contains(seen, kernel->text) && !looks_up) || kernel->text->carriers->len
                             ? (struct span){0}
                             : place_of(host, path_base_name(file->path));
        if (at.source && !means_another(lookout, host, kernel))
            stop_for_host(lookout, kernel, at);
    }
}

/* A C file that sets arguments and creates no kernel takes its kernels from a header of the project, if one has any. */
static void search_borrower(struct lookout *lookout, struct source *host)
{
    struct project *project = lookout->stops->project;
    const struct token *setter = word_from(host, 0, "clSetKernelArg");
    setter = setter ? setter : word_from(host, 0, "setArg");
    if (!setter || word_from(host, 0, "clCreateKernel") || strstr(host->bytes, "Kernel("))
        return;
    FOR_EACH (const struct directive *, inclusion, source_inclusions(host)) {
        const char *path = scan_find_include(project, host->path, inclusion->name);
        struct source *header =
            path && !g_hash_table_contains(lookout->causes, path) ? overlay_read(project->overlay, path) : NULL;
        if (!header || !(word_from(header, 0, "cl_kernel") || strstr(header->bytes, "cl::Kernel")))
            continue;
        FOR_EACH (const struct unit *, unit, project->hosts)
            FOR_EACH (const struct kernel *, kernel, list_has(unit->sources, header) ? project->kernels : NULL)
                if (lists_meet(kernel->text->programs, unit->programs))
                    stop_for_host(lookout, kernel, setter->span);
    }
}

/* A kernel file outside the project may include one of the project's, and call its kernels. */
static void search_kernel_files(struct lookout *lookout)
{
    struct project *project = lookout->stops->project;
    g_autoptr(GPtrArray) paths = g_ptr_array_new();
    FOR_EACH (const struct outside_file *, file, inventory_outside(project->inventory))
        if (file_kind(file->path) == FILE_KERNEL)
            g_ptr_array_add(paths, (char *)file->path);
    FOR_EACH (struct source *, file, scan_sift(project, paths, one_search(project->arena, "#[ \\t]*include"), NULL)) {
        FOR_EACH (const struct directive *, inclusion, source_inclusions(file)) {
            const char *path = scan_find_include(project, file->path, inclusion->name);
            FOR_EACH (const struct kernel *, kernel, path ? project->kernels : NULL) {
                bool is_included =
                    g_strcmp0(embedding_locate((struct span){kernel->text->source, 0, 0}).source->path, path) == 0;
                const struct token *call = is_included ? word_from(file, 0, kernel->name) : NULL;
                if (call)
                    stop_for_host(lookout, kernel, call->span);
            }
        }
    }
}

static void stop_for_unread(struct lookout *lookout, const char *path)
{
    struct arena *arena = lookout->stops->arena;
    struct span at = {source_new(arena, path, path_shown(arena, path), "", 0), 0, 0};
    struct obstacle *obstacle =
        obstacle_new(arena, "kept-signature", at, "if it launches no kernel, list it under `vouch` in .clmigrate.yaml",
                     "%s cannot be searched for launches of the kernel", at.source->name);
    FOR_EACH (const struct kernel *, kernel, lookout->stops->project->kernels)
        stop_kernel(lookout->stops, kernel, obstacle);
}

static struct lookout lookout_new(struct stops *stops, GPtrArray *unread)
{
    struct arena *arena = stops->arena;
    struct lookout lookout = {.stops = stops,
                              .paths = arena_list(arena),
                              .causes = arena_text_table(arena),
                              .kernels = arena_text_table(arena),
                              .names = arena_list(arena)};
    gather_paths(&lookout, unread);
    lookout.launchers = scan_sift(stops->project, lookout.paths, one_search(arena, LAUNCHING), unread);
    FOR_EACH (struct kernel *, kernel, stops->project->kernels) {
        if (!g_hash_table_contains(lookout.kernels, kernel->name))
            g_ptr_array_add(lookout.names, (char *)kernel->name);
        g_ptr_array_add(table_list(arena, lookout.kernels, kernel->name), kernel);
    }
    return lookout;
}

void stop_for_other_hosts(struct stops *stops)
{
    g_autoptr(GPtrArray) unread = g_ptr_array_new();
    struct lookout lookout = lookout_new(stops, unread);
    FOR_EACH (const char *, path, unread)
        stop_for_unread(&lookout, path);
    search_kernel_files(&lookout);
    if (lookout.launchers->len == 0)
        return;
    lookout.spellings = search_for_names(stops->arena, lookout.names, "(?<=[\"'.:(, ])", "(?!\\w|[ \\t]*=[^=])");
    FOR_EACH (struct source *, launcher, lookout.launchers) {
        search_host(&lookout, launcher);
        if (is_c_family(launcher->path))
            search_borrower(&lookout, launcher);
    }
    const GPtrArray *quoted = search_for_names(stops->arena, lookout.names, "[\"']", "[\"']");
    FOR_EACH (struct source *, file, scan_sift(stops->project, lookout.paths, quoted, NULL))
        if (!is_launcher(&lookout, file))
            search_host(&lookout, file);
}

GPtrArray *gate_foreign_kernels(struct project *project)
{
    struct lookout lookout = lookout_new(&(struct stops){project, project->arena, NULL, NULL}, NULL);
    struct search *search = search_new(project->arena, "kernel\\s+void\\s+(\\w+)\\s*\\(");
    GPtrArray *names = arena_list(project->arena);
    FOR_EACH (struct source *, launcher, lookout.launchers) {
        const GString text = bytes_of(launcher);
        for (size_t next = 0; search_next(search, &text, &next);) {
            struct span *name = ARENA_NEW(project->arena, struct span);
            *name = (struct span){launcher, search_begin(search, 1), search_end(search, 1)};
            g_ptr_array_add(names, name);
        }
    }
    return names;
}
