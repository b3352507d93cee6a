/* Works out what each #include means without a build system: the file beside the includer, else one in a folder that
 * the user or the compile database names, else the nearest file of the tree whose path ends as the include does. */
#include "model/path.h"
#include "scan/database.h"
#include "scan/inventory.h"

#include <string.h>

/* Trees hold stand-ins for these, for other platforms, and they must not replace the real ones. */
static bool is_system_header(const struct include *include)
{
    static const char *const built_in[] = {"stddef.h", "stdarg.h", "stdbool.h", "stdatomic.h", "stdalign.h",
                                           "float.h",  "omp.h",    "windows.h", "immintrin.h", NULL};
    const char *written = include->written;
    bool is_opencl = g_str_has_prefix(written, "CL/");
    if (g_str_has_prefix(written, "OpenCL/") || g_str_has_prefix(written, "sys/"))
        return include->is_angled;
    if (!is_opencl && (!include->is_angled || strchr(written, '/')))
        return false;
    g_autofree char *installed = g_build_filename("/usr/include", written, NULL);
    return !strchr(written, '.') || g_strv_contains(built_in, written) || g_file_test(installed, G_FILE_TEST_EXISTS);
}

static bool look_in(const struct inventory *inventory, const char *folder, struct include *include)
{
    g_autofree char *path = g_canonicalize_filename(include->written, folder);
    include->file = g_hash_table_lookup(inventory->by_path, path);
    if (include->file)
        return true;
    if (!g_file_test(path, G_FILE_TEST_IS_REGULAR))
        return false;
    include->file = g_hash_table_lookup(inventory->by_path, path_resolve(inventory->arena, NULL, path));
    return true;
}

static bool look_in_flags(const struct inventory *inventory, const GPtrArray *flags, struct include *include)
{
    FOR_EACH (const char *, flag, flags) {
        const char *folder = flag_folder(flag);
        if (folder && look_in(inventory, folder, include)) {
            include->folder = folder;
            return true;
        }
    }
    return false;
}

int nearness(const char *from, const struct scanned_file *file)
{
    int depth = 0;
    for (const char *at = file->path; *at; at++)
        depth += *at == '/';
    return (int)path_closeness(from, file->path) * 1000 - file->is_excluded * 500 - depth;
}

const char *without_leading_dots(const char *written)
{
    while (g_str_has_prefix(written, "./") || g_str_has_prefix(written, "../"))
        written = strchr(written, '/') + 1;
    return written;
}

static bool look_in_tree(const struct inventory *inventory, const char *from, struct include *include)
{
    const char *plain = without_leading_dots(include->written);
    g_autofree char *suffix = g_strconcat("/", plain, NULL);
    struct scanned_file *best = NULL;
    FOR_EACH (struct scanned_file *, file, g_hash_table_lookup(inventory->by_name, path_base_name(suffix)))
        if (g_str_has_suffix(file->path, suffix) && strcmp(file->path, from) != 0 &&
            (!best || nearness(from, file) > nearness(from, best)))
            best = file;
    if (!best)
        return false;
    include->file = best;
    bool climbs = g_str_has_prefix(include->written, "../");
    include->folder = climbs ? path_folder(inventory->arena, best->path)
                             : arena_copy(inventory->arena, best->path, strlen(best->path) - strlen(suffix));
    return true;
}

/* Generated headers are ignored by git, and `clmigrate src` may have been run beside `include`. */
static bool look_around_root(const struct inventory *inventory, struct include *include)
{
    static const char *const folders[] = {"build", "build/include", "build/src", "../include", "../inc"};
    for (size_t i = 0; i < G_N_ELEMENTS(folders); i++) {
        g_autofree char *folder = g_canonicalize_filename(folders[i], inventory->settings->root);
        bool is_outside = !path_below(inventory->settings->root, folder);
        if (!(is_outside && inventory->settings->reads_whole_root) && look_in(inventory, folder, include)) {
            include->folder = path_resolve(inventory->arena, NULL, folder);
            return true;
        }
    }
    return false;
}

static void resolve(struct inventory *inventory, const char *from, const struct compile_command *command,
                    struct include *include)
{
    g_autofree char *folder = g_path_get_dirname(from);
    const struct settings *settings = inventory->settings;
    if (!include->is_angled && look_in(inventory, folder, include))
        return;
    if (look_in_flags(inventory, file_kind(from) == FILE_KERNEL ? settings->kernel_flags : settings->host_flags,
                      include))
        return;
    if (command && look_in_flags(inventory, command->flags, include))
        return;
    if (is_system_header(include) || !(look_in_tree(inventory, from, include) || look_around_root(inventory, include)))
        resolve_portably(inventory, from, include);
}

static bool hides_system(struct inventory *inventory, const char *folder)
{
    void *known;
    if (g_hash_table_lookup_extended(inventory->hiding, folder, NULL, &known))
        return known;
    bool hides = false;
    g_autoptr(GDir) listing = g_dir_open(folder, 0, NULL);
    for (const char *name; !hides && listing && (name = g_dir_read_name(listing));)
        hides = g_str_has_suffix(name, ".h") && is_system_header(&(struct include){.written = name, .is_angled = true});
    g_hash_table_insert(inventory->hiding, (char *)folder, GINT_TO_POINTER(hides));
    return hides;
}

static void add_include(struct inventory *inventory, struct scanned_file *file, const struct compile_command *command,
                        const char *written, bool is_angled)
{
    struct include *include = ARENA_NEW(inventory->arena, struct include);
    *include = (struct include){.written = written, .is_angled = is_angled};
    resolve(inventory, file->path, command, include);
    include->hides_system = include->folder && hides_system(inventory, include->folder);
    file->includes = file->includes ? file->includes : arena_list(inventory->arena);
    g_ptr_array_add(file->includes, include);
    if (!include->file)
        return;
    if (!include->file->includers)
        include->file->includers = arena_list(inventory->arena);
    g_ptr_array_add(include->file->includers, file);
}

/* One #include may mean another file under each of a source's commands. */
static void resolve_all(struct inventory *inventory, struct scanned_file *file)
{
    const GPtrArray *written = g_steal_pointer(&file->includes);
    const struct compile_command *command = database_command(inventory->database, file->path);
    do {
        FOR_EACH (const struct include *, include, written)
            add_include(inventory, file, command, include->written, include->is_angled);
        FOR_EACH (const char *, flag, command ? command->flags : NULL)
            if (flag_forced_file(flag))
                add_include(inventory, file, command, flag_forced_file(flag), false);
    } while (command && (command = command->next));
}

static void mark_once(GPtrArray *queue, struct scanned_file *file, bool *mark)
{
    if (!*mark)
        g_ptr_array_add(queue, file);
    *mark = true;
}

void link_includes(struct inventory *inventory)
{
    g_autoptr(GPtrArray) reaching = g_ptr_array_new();
    FOR_EACH (struct scanned_file *, file, inventory->files) {
        resolve_all(inventory, file);
        if (file->names_opencl)
            mark_once(reaching, file, &file->reaches_opencl);
    }
    g_autoptr(GPtrArray) sources = g_ptr_array_new();
    FOR_EACH (struct scanned_file *, file, reaching) {
        mark_once(sources, file, &file->is_source);
        FOR_EACH (struct scanned_file *, includer, file->includers)
            mark_once(reaching, includer, &includer->reaches_opencl);
    }
    FOR_EACH (struct scanned_file *, file, sources)
        FOR_EACH (struct include *, include, file->includes)
            if (include->file)
                mark_once(sources, include->file, &include->file->is_source);
}

GPtrArray *include_closure(struct scanned_file *file)
{
    GPtrArray *closure = g_ptr_array_new();
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    g_ptr_array_add(closure, file);
    g_hash_table_add(seen, file);
    FOR_EACH (struct scanned_file *, member, closure)
        FOR_EACH (struct include *, include, member->includes)
            if (include->file && g_hash_table_add(seen, include->file))
                g_ptr_array_add(closure, include->file);
    return closure;
}

const char *include_meaning(struct inventory *inventory, const char *from, const char *written)
{
    struct include include = {.written = written};
    resolve(inventory, from, database_command(inventory->database, from), &include);
    return include.file ? include.file->path : NULL;
}

const char *scan_find_include(const struct project *project, const char *from, const char *written)
{
    struct inventory *inventory = project->inventory;
    struct sought_include *sought = ARENA_NEW(inventory->arena, struct sought_include);
    *sought = (struct sought_include){g_intern_string(from), g_intern_string(written),
                                      include_meaning(inventory, from, written)};
    g_ptr_array_add(inventory->sought, sought);
    return sought->path;
}
