/* Turns the inventory into what one analysis reads: its sources, and a parse request for each host file. */
#include "frontend/job.h"
#include "model/token.h"
#include "scan/database.h"
#include "scan/inventory.h"
#include "scan/search.h"

#include <string.h>

/* A place in a file whose bytes are of no use. */
static struct span place_in(struct project *project, const char *path)
{
    const char *name = path_shown(project->arena, path);
    return (struct span){source_new(project->arena, path, name, "", 0), 0, 0};
}

static void add_database_fault(struct project *project, const struct database *database)
{
    struct span at = {overlay_read(project->overlay, database->path), 0, 0};
    for (unsigned line = 1; at.source && line < database->fault_line && at.end < at.source->size; at.end++)
        line += at.source->bytes[at.end] == '\n';
    at.begin = at.end;
    project_fault(project, at.source ? at : place_in(project, database->path), database->fault);
}

void scan_sources(struct project *project)
{
    const struct inventory *inventory = project->inventory;
    project->sources = arena_list(project->arena);
    FOR_EACH (const char *, folder, inventory->listing.unreadable)
        project_fault(project, place_in(project, folder), "it is a folder that cannot be opened");
    if (inventory->database && inventory->database->fault)
        add_database_fault(project, inventory->database);
    FOR_EACH (struct scanned_file *, file, inventory->files) {
        if (!file->is_source || file->is_vendored)
            continue;
        if (file->fault) {
            project_fault(project, place_in(project, file->path), file->fault);
            continue;
        }
        struct source *source = inventory->has_work ? overlay_read(project->overlay, file->path) : NULL;
        if (source)
            g_ptr_array_add(project->sources, source);
        const struct compile_command *command = source ? database_command(inventory->database, file->path) : NULL;
        while (command && !command->fault)
            command = command->next;
        if (command)
            project_fault(project, (struct span){source, 0, 0}, command->fault);
    }
}

static bool is_parsable(const struct scanned_file *file)
{
    return !file->fault && !file->is_vendored;
}

static bool is_header(const struct scanned_file *file)
{
    return file->kind == FILE_HEADER || file->kind == FILE_CXX_HEADER;
}

/* A .c file that another includes is a mere fragment, unless it is known to compile or brings its own includes. */
static bool is_compiled(const struct inventory *inventory, const struct scanned_file *file)
{
    return (file->kind == FILE_C || file->kind == FILE_CXX) && is_parsable(file) &&
           (!file->includers || file->includes || database_command(inventory->database, file->path));
}

static enum language language_of(const struct scanned_file *file, const struct compile_command *command)
{
    if (file->kind == FILE_CXX || file->kind == FILE_CXX_HEADER || file->looks_like_cxx || (command && command->is_cxx))
        return LANGUAGE_CXX;
    FOR_EACH (const struct include *, include, is_header(file) ? file->includes : NULL)
        if (!strchr(include->written, '.') || file_kind(include->written) == FILE_CXX_HEADER ||
            (include->file && include->file->looks_like_cxx))
            return LANGUAGE_CXX;
    return LANGUAGE_C;
}

static void add_include_folders(struct arena *arena, GPtrArray *flags, struct scanned_file *file)
{
    g_autoptr(GHashTable) searched = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GHashTable) quoted = g_hash_table_new(g_str_hash, g_str_equal);
    FOR_EACH (const char *, flag, flags)
        if (flag_folder(flag))
            g_hash_table_add(searched, (char *)flag_folder(flag));
    g_autoptr(GPtrArray) closure = include_closure(file);
    FOR_EACH (const struct scanned_file *, member, closure)
        FOR_EACH (const struct include *, include, member->includes) {
            if (include->alias && g_hash_table_add(searched, (char *)include->written))
                g_ptr_array_add(flags, arena_printf(arena, ALIAS_FLAG "%s\"%s", include->written, include->alias));
            if (!include->folder || g_hash_table_contains(searched, include->folder))
                continue;
            bool is_quoted_only = !include->is_angled && include->hides_system;
            if (g_hash_table_add(is_quoted_only ? quoted : searched, (char *)include->folder))
                g_ptr_array_add(flags, arena_printf(arena, "%s%s", is_quoted_only ? "-iquote" : "-I", include->folder));
        }
}

/* The user's flags come after the others, so that the user's macros win. GCC and MSVC pass over a standard of
 * the other language, and clang does not. */
static GPtrArray *flags_of(struct project *project, struct scanned_file *file, const struct compile_command *command)
{
    GPtrArray *flags = arena_list(project->arena);
    FOR_EACH (char *, flag, command ? command->flags : guess_switches(project))
        if (!g_str_has_prefix(flag, "-std=") ||
            (strstr(flag, "++") != NULL) == (language_of(file, command) == LANGUAGE_CXX))
            g_ptr_array_add(flags, flag);
    FOR_EACH (char *, flag, project->settings->host_flags)
        g_ptr_array_add(flags, flag);
    add_include_folders(project->arena, flags, file);
    return flags;
}

static void explain_request(struct project *project, const struct parse_request *request, bool is_in_database)
{
    if (!project->settings->verbose)
        return;
    g_autoptr(GString) flags = g_string_new("");
    FOR_EACH (const char *, flag, request->flags)
        if (!g_str_has_prefix(flag, ALIAS_FLAG))
            g_string_append_printf(flags, " %s", flag);
    project_explain(project, "%s: parsed as %s, with flags from %s:%s", request->source->name,
                    request->language == LANGUAGE_CXX ? "C++" : "C",
                    is_in_database ? project->inventory->database->path : "the tree",
                    flags->len ? flags->str : " none");
}

/* OpenCL C under another ending, which no C compiler would take. Kernels in strings and macro arguments do not count.
 */
static bool is_kernel_code(struct source *source)
{
    int depth = 0;
    bool may_be =
        strstr(source->bytes, "kernel void") && !strstr(source->bytes, "CL/") && !strstr(source->bytes, "clCreate");
    FOR_EACH_TOKEN (token, may_be ? source : NULL) {
        depth += token_is(token, "(") - token_is(token, ")");
        if (depth == 0 && !token->in_directive && token_is_any(token, "__kernel kernel") &&
            token_is(token_next(token), "void"))
            return true;
    }
    return false;
}

static struct parse_request *request_under(struct project *project, struct scanned_file *file,
                                           const struct compile_command *command)
{
    struct parse_request *request = ARENA_NEW(project->arena, struct parse_request);
    *request = (struct parse_request){.source = overlay_read(project->overlay, file->path),
                                      .language = language_of(file, command),
                                      .flags = flags_of(project, file, command)};
    explain_request(project, request, command != NULL);
    return request;
}

static void add_request(struct project *project, GPtrArray *requests, struct scanned_file *file)
{
    struct source *source = overlay_read(project->overlay, file->path);
    const struct compile_command *first = database_command(project->inventory->database, file->path);
    if (source && !is_kernel_code(source))
        g_ptr_array_add(requests, request_under(project, file, fullest_command(source, first)));
}

GPtrArray *scan_other_builds(struct project *project, const struct unit *unit)
{
    GPtrArray *requests = arena_list(project->arena);
    struct scanned_file *file = g_hash_table_lookup(project->inventory->by_path, unit->source->path);
    const struct compile_command *command = database_command(project->inventory->database, unit->source->path);
    for (const struct compile_command *parsed = fullest_command(unit->source, command); command;
         command = command->next)
        if (command != parsed)
            g_ptr_array_add(requests, request_under(project, file, command));
    return requests;
}

bool scan_has_other_sizes(const struct project *project, const struct unit *unit)
{
    const struct compile_command *command = database_command(project->inventory->database, unit->source->path);
    while (command && !command->has_other_sizes)
        command = command->next;
    return command != NULL;
}

static void add_root(GHashTable *roots, GHashTable *reached, struct scanned_file *file)
{
    g_hash_table_add(roots, file);
    g_autoptr(GPtrArray) closure = include_closure(file);
    FOR_EACH (struct scanned_file *, member, closure)
        g_hash_table_add(reached, member);
}

/* First what is compiled, as a host or as a kernel; then the headers that nothing includes; then what is left, which
 * includes itself in a circle or belongs to a dialect that is not parsed. */
static GHashTable *find_roots(const struct inventory *inventory)
{
    GHashTable *roots = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) reached = g_hash_table_new(NULL, NULL);
    FOR_EACH (struct scanned_file *, file, inventory->files)
        if (file->reaches_opencl && (is_compiled(inventory, file) || file->kind == FILE_KERNEL))
            add_root(roots, reached, file);
    for (int takes_included = 0; takes_included <= 1; takes_included++)
        FOR_EACH (struct scanned_file *, file, inventory->files)
            if (file->names_opencl && is_header(file) && is_parsable(file) && (takes_included || !file->includers) &&
                !g_hash_table_contains(reached, file))
                add_root(roots, reached, file);
    return roots;
}

GPtrArray *scan_hosts(struct project *project)
{
    GPtrArray *requests = arena_list(project->arena);
    if (!project->inventory->has_work) {
        project_explain(project, "no file creates a sub-buffer, maps memory or takes offsets, so none is parsed");
        return requests;
    }
    g_autoptr(GHashTable) roots = find_roots(project->inventory);
    FOR_EACH (struct scanned_file *, file, project->inventory->files)
        if (file->kind != FILE_KERNEL && g_hash_table_contains(roots, file))
            add_request(project, requests, file);
    return requests;
}

/* A name with parameters and a body, or with an initialiser. A mere call is not worth a parse. */
static const char DEFINITION[] = "\\s*(?:(\\((?:[^()]++|(?-1))*+\\))[\\w\\s]*+[{:]|(?:\\[[^\\]\\n]*\\]\\s*)*=[^=])";

GPtrArray *scan_definers(struct project *project, const GPtrArray *names)
{
    GPtrArray *requests = arena_list(project->arena);
    if (!names || !names->len)
        return requests;
    g_autoptr(GHashTable) parsed = g_hash_table_new(g_str_hash, g_str_equal);
    FOR_EACH (const struct unit *, unit, project->hosts)
        g_hash_table_add(parsed, (char *)unit->source->path);
    g_autoptr(GPtrArray) others = g_ptr_array_new();
    FOR_EACH (struct scanned_file *, file, project->inventory->files)
        if (is_compiled(project->inventory, file) && !g_hash_table_contains(parsed, file->path))
            g_ptr_array_add(others, (char *)file->path);
    GPtrArray *searches = search_for_names(project->arena, names, "", DEFINITION);
    FOR_EACH (const struct source *, source, scan_sift(project, others, searches, NULL)) {
        struct scanned_file *file = g_hash_table_lookup(project->inventory->by_path, source->path);
        if (file)
            add_request(project, requests, file);
    }
    return requests;
}
