#include "scan/git.h"

#include "model/file_name.h"
#include "model/settings.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#define WORDS(...) ((const char *const[]){__VA_ARGS__, NULL})

/* One run of git. Its input and its complaints go through files, so that only one pipe can fill. */
struct git_call {
    GPid process;
    FILE *output; /* NULL if it did not start */
    int complaints;
};

/* A hook starts at the top of its work tree, and these then name the index that is being committed. For any other
 * work tree they would name the wrong one. */
static char **environment_for(const char *top)
{
    static const char *const local[] = {"GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_COMMON_DIR",
                                        "GIT_OBJECT_DIRECTORY"};
    char **environment = g_environ_setenv(g_get_environ(), "LC_ALL", "C", true);
    g_autofree char *working = realpath(".", NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(local) && g_strcmp0(working, top) != 0; i++)
        environment = g_environ_unsetenv(environment, local[i]);
    /* A partial clone would start a transport for contents that it lacks. */
    return g_environ_setenv(environment, "GIT_ALLOW_PROTOCOL", "none", true);
}

static struct git_call call_start(const char *top, const char *const *words, const char *input)
{
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    g_strv_builder_add_many(builder, "git", "-C", top, "-c", "core.fsmonitor=", NULL);
    g_strv_builder_addv(builder, (const char **)words);
    g_auto(GStrv) command = g_strv_builder_end(builder), environment = environment_for(top);
    struct git_call call = {.complaints = memfd_create("complaints", MFD_CLOEXEC)};
    int given = memfd_create("input", MFD_CLOEXEC), output = -1;
    g_autoptr(GError) error = NULL;
    if (pwrite(given, input, strlen(input), 0) >= 0 &&
        g_spawn_async_with_pipes_and_fds(NULL, (const char *const *)command, (const char *const *)environment,
                                         G_SPAWN_SEARCH_PATH | G_SPAWN_DO_NOT_REAP_CHILD, NULL, NULL, given, -1,
                                         call.complaints, NULL, NULL, 0, &call.process, NULL, &output, NULL, &error))
        call.output = fdopen(output, "r");
    else if (error)
        dprintf(call.complaints, "%s", error->message);
    close(given);
    return call;
}

/* Returns whether it succeeded. The caller frees the complaints, if it asks for them. */
static bool call_finish(struct git_call call, char **complaints)
{
    int status = -1;
    if (call.output) {
        fclose(call.output);
        waitpid(call.process, &status, 0);
    }
    if (complaints) {
        size_t size = MAX(lseek(call.complaints, 0, SEEK_END), 0);
        *complaints = g_malloc0(size + 1);
        if (pread(call.complaints, *complaints, size, 0) < 0)
            **complaints = '\0';
    }
    close(call.complaints);
    return status == 0;
}

bool git_is_top(const char *folder)
{
    g_autofree char *mark = g_build_filename(folder, ".git", NULL), *head = g_build_filename(mark, "HEAD", NULL);
    return g_file_test(mark, G_FILE_TEST_IS_REGULAR) || g_file_test(head, G_FILE_TEST_EXISTS);
}

bool git_is_second_checkout(const char *top)
{
    g_autofree char *mark = g_build_filename(top, ".git", NULL), *text = NULL;
    if (!g_file_test(mark, G_FILE_TEST_IS_REGULAR) || !g_file_get_contents(mark, &text, NULL, NULL))
        return false;
    g_autofree char *holder = g_path_get_dirname(text);
    return g_str_has_suffix(holder, "/worktrees");
}

static struct git_file *add_file(struct arena *arena, GPtrArray *files, const char *top, const char *name, size_t size)
{
    struct git_file *file = ARENA_NEW(arena, struct git_file);
    file->path = arena_printf(arena, "%s/%.*s", top[1] ? top : "", (int)size - (size && name[size - 1] == '/'), name);
    g_ptr_array_add(files, file);
    return file;
}

/* A record is "? PATH", or "TAG MODE OBJECT STAGE\tPATH". */
static void add_record(struct arena *arena, GPtrArray *files, const char *top, const char *record)
{
    const char *name = record[0] == '?' ? record + 1 : strchr(record, '\t');
    if (!name || !*name++)
        return;
    struct git_file *file = add_file(arena, files, top, name, strlen(name));
    file->state = record[0] == '?' ? GIT_UNTRACKED : record[0] == 'S' ? GIT_SKIPPED : GIT_TRACKED;
    const char *object = g_str_has_prefix(record, "S 100") ? strchr(record + 2, ' ') : NULL;
    if (object)
        file->object = arena_copy(arena, object + 1, strcspn(object + 1, " "));
}

static void add_unreadable(struct arena *arena, GPtrArray *files, const char *top, const char *complaints)
{
    static const char opening[] = "could not open directory '";
    for (const char *name = complaints, *end; (name = strstr(name, opening)) && (end = strstr(name, "': "));) {
        name += strlen(opening);
        add_file(arena, files, top, name, MAX(end - name, 0))->state = GIT_UNREADABLE;
    }
}

GPtrArray *git_list(struct arena *arena, const char *top, const char **fault)
{
    /* A .gitignore must not hide what an interrupted write left. */
    static const char preparing[] = "--exclude=!" PREPARING_NAME, journal[] = "--exclude=!" JOURNAL_NAME;
    struct git_call call = call_start(
        top, WORDS("ls-files", "-z", "-t", "--stage", "--others", "--exclude-standard", preparing, journal), "");
    GPtrArray *files = arena_list(arena);
    g_autofree char *record = NULL, *complaints = NULL;
    for (size_t room = 0; call.output && getdelim(&record, &room, '\0', call.output) > 0;)
        add_record(arena, files, top, record);
    if (!call_finish(call, &complaints)) {
        *fault = arena_printf(arena, "%s", g_strstrip(complaints));
        return NULL;
    }
    add_unreadable(arena, files, top, complaints);
    return files;
}

bool git_ignores(const char *top, const char *folder)
{
    return strcmp(top, folder) != 0 && call_finish(call_start(top, WORDS("check-ignore", "-q", folder), ""), NULL);
}

const char *git_superproject(struct arena *arena, const char *top)
{
    struct git_call call = call_start(top, WORDS("rev-parse", "--show-superproject-working-tree"), "");
    g_autofree char *line = NULL;
    ssize_t size = call.output ? getdelim(&line, &(size_t){0}, '\0', call.output) : 0;
    return call_finish(call, NULL) && size > 1 ? path_resolve(arena, NULL, arena_copy(arena, line, size - 1)) : NULL;
}

void git_read(struct arena *arena, const char *top, const GPtrArray *files, size_t most, GHashTable *contents)
{
    g_autoptr(GString) names = g_string_new("");
    FOR_EACH (const struct git_file *, file, files)
        g_string_append_printf(names, "%s\n", file->object);
    struct git_call call = call_start(top, WORDS("cat-file", "--batch=%(objectsize)"), names->str);
    g_autofree char *heading = NULL;
    size_t room = 0;
    FOR_EACH (const struct git_file *, file, call.output ? files : NULL) {
        if (getline(&heading, &room, call.output) <= 0)
            break;
        if (strchr(heading, ' ')) /* "OBJECT missing" */
            continue;
        size_t size = strtoull(heading, NULL, 10);
        char *bytes = size <= most ? arena_allocate(arena, size + 1) : NULL;
        if (!bytes || fread(bytes, 1, size + 1, call.output) != size + 1)
            break;
        most -= size;
        GBytes *text = arena_adopt(arena, g_bytes_new_static(bytes, size), (GDestroyNotify)g_bytes_unref);
        g_hash_table_insert(contents, (char *)file->path, text);
    }
    call_finish(call, NULL);
}
