/* What a parse depends on: the files that it read, and the places where a header would have been found first. */
#include "frontend/entry.h"
#include "frontend/worker/parse.h"
#include "model/path.h"
#include "model/token.h"

#include <dlfcn.h>
#include <string.h>

struct inputs {
    struct parse *parse;
    GByteArray *dependencies;
    GHashTable *seen;
    GPtrArray *given, *system; /* the folders that are searched */
};

static void add_file(struct inputs *inputs, const struct parsed_file *file)
{
    struct parse *parse = inputs->parse;
    struct dependency dependency = {DEPENDS_ON_STATUS, 0, file->name};
    if (file->source || job_text(parse->job, file->path) || path_is_within(parse->job->root, file->path)) {
        const struct source *text = job_text(parse->job, file->path);
        size_t size = text ? text->size : 0;
        const char *bytes = text ? text->bytes : clang_getFileContents(parse->translation, file->handle, &size);
        dependency =
            (struct dependency){DEPENDS_ON_CONTENT, content_stamp(bytes, size), text ? file->path : file->name};
    } else {
        dependency.stamp = status_stamp(file->name);
    }
    dependency_append(inputs->dependencies, dependency);
}

static const char *absolute(const char *path)
{
    g_autofree char *whole = g_canonicalize_filename(path, NULL);
    return g_intern_string(whole);
}

static const char *folder_of(const struct parsed_file *file)
{
    g_autofree char *folder = g_path_get_dirname(file->name);
    return absolute(folder);
}

static void add_candidate(struct inputs *inputs, const char *folder, const char *written)
{
    char *path = arena_adopt(inputs->parse->arena, g_canonicalize_filename(written, folder), g_free);
    if (g_hash_table_add(inputs->seen, path) && !status_stamp(path) && !job_text(inputs->parse->job, path))
        dependency_append(inputs->dependencies, (struct dependency){DEPENDS_ON_ABSENCE, 0, path});
}

/* What system headers include can be shadowed by the project; only what it includes is looked for in the system. */
static void add_search(struct inputs *inputs, const struct parsed_file *includer, const char *written)
{
    FOR_EACH (const char *, folder, inputs->given)
        add_candidate(inputs, folder, written);
    if (!includer || !includer->source)
        return;
    add_candidate(inputs, folder_of(includer), written);
    FOR_EACH (const char *, folder, inputs->system)
        add_candidate(inputs, folder, written);
}

static void add_tested(struct inputs *inputs, const struct parsed_file *includer, const char *written)
{
    add_search(inputs, includer, written);
    g_autoptr(GPtrArray) folders = g_ptr_array_new();
    g_ptr_array_add(folders, (char *)folder_of(includer));
    g_ptr_array_extend(folders, inputs->given, NULL, NULL);
    g_ptr_array_extend(folders, inputs->system, NULL, NULL);
    FOR_EACH (const char *, folder, folders) {
        g_autofree char *path = g_canonicalize_filename(written, folder);
        dependency_append(inputs->dependencies, (struct dependency){DEPENDS_ON_STATUS, status_stamp(path), path});
    }
}

/* libclang keeps no record of `__has_include`. */
static void add_tests(struct inputs *inputs, const struct parsed_file *file)
{
    static const char test[] = "__has_include";
    for (const char *next = strstr(file->source->bytes, test); next; next = strstr(next, test)) {
        next += strlen(test);
        next += strspn(next, " \t(");
        if (*next == '<' || *next == '"')
            add_tested(inputs, file, arena_copy(inputs->parse->arena, next + 1, strcspn(next + 1, ">\"\n")));
    }
}

static void add_folder(struct inputs *inputs, GPtrArray *folders, const char *folder)
{
    if (!list_has(inputs->given, absolute(folder)))
        list_add_once(folders, absolute(folder));
}

static void find_folders(struct inputs *inputs)
{
    const GPtrArray *flags = inputs->parse->job->flags;
    for (unsigned i = 0; i < flags->len; i++) {
        const char *folder = flag_folder(flags, &i);
        if (folder)
            add_folder(inputs, inputs->given, folder);
    }
    for (const char *const *variable = search_variables; *variable; variable++) {
        g_auto(GStrv) folders = g_strsplit(g_getenv(*variable) ? g_getenv(*variable) : "", ":", 0);
        for (char **folder = folders; *folder; folder++)
            add_folder(inputs, inputs->given, *folder);
    }
    add_folder(inputs, inputs->system, "/usr/local/include");
    add_folder(inputs, inputs->system, "/usr/include");
}

static void add_libclang(GByteArray *dependencies)
{
    Dl_info library;
    if (dladdr(dlsym(RTLD_DEFAULT, "clang_getClangVersion"), &library))
        dependency_append(dependencies,
                          (struct dependency){DEPENDS_ON_STATUS, status_stamp(library.dli_fname), library.dli_fname});
}

void add_dependencies(struct parse *parse, GByteArray *dependencies)
{
    struct arena *arena = parse->arena;
    struct inputs inputs = {parse, dependencies, arena_text_table(arena), arena_list(arena), arena_list(arena)};
    add_libclang(dependencies);
    find_folders(&inputs);
    FOR_EACH (struct parsed_file *, file, parse->read_files) {
        if (file->path != parse->job->source->path)
            add_file(&inputs, file);
        if (file->source)
            add_tests(&inputs, file);
    }
    FOR_EACH (struct header_search *, search, parse->searches)
        add_search(&inputs, search->includer, search->written);
    const GPtrArray *flags = parse->job->flags;
    for (unsigned i = 0; i < flags->len; i++) {
        const char *forced = flag_value(flags, &i, "-include");
        if (forced)
            add_candidate(&inputs, NULL, forced);
    }
}
