/* Keeps preludes in the job's folder. KEY.pch is the precompiled header, and KEY.prelude an entry that holds its
 * checksum and what it was made from. A worker holds open those that it has checked, so that nothing can replace or
 * trim one while it is in use. */
#include "frontend/worker/prelude.h"

#include "frontend/entry.h"

#include <fcntl.h>
#include <glib/gstdio.h>
#include <inttypes.h>
#include <string.h>
#include <sys/file.h>
#include <unistd.h>
#include <utime.h>
#include <xxhash.h>

static const char *stem_of(struct arena *arena, const struct job *job, const struct prelude_plan *plan, bool has_bodies)
{
    g_autoptr(GString) facts = g_string_new(NULL);
    g_string_printf(facts, "%s\n%d\n%s", intern_string(clang_getClangVersion()), has_bodies, plan->text);
    FOR_EACH (const char *, flag, plan->flags)
        g_string_append_len(facts, flag, (gssize)strlen(flag) + 1);
    g_string_append(facts, search_conditions(arena));
    return g_intern_string(arena_printf(arena, "%s/%016" PRIx64, job->folder, content_stamp(facts->str, facts->len)));
}

static GBytes *checksum_of(int descriptor)
{
    uint64_t checksum = 0;
    char block[1 << 16];
    for (ssize_t size; (size = read(descriptor, block, sizeof block)) > 0;)
        checksum = XXH3_64bits_withSeed(block, size, checksum);
    return g_bytes_new(&checksum, sizeof checksum);
}

static const struct prelude *load(struct arena *arena, const char *stem)
{
    const char *entry_path = arena_printf(arena, "%s.prelude", stem), *path = arena_printf(arena, "%s.pch", stem);
    struct dependencies dependencies;
    g_autoptr(GBytes) entry = entry_load(entry_path);
    g_autoptr(GBytes) expected = entry_open(entry, &dependencies);
    int descriptor = expected && statuses_hold(dependencies) ? open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK) : -1;
    if (descriptor < 0)
        return NULL;
    g_autoptr(GBytes) checksum = checksum_of(descriptor);
    if (!g_bytes_equal(checksum, expected)) {
        close(descriptor);
        return NULL;
    }
    g_utime(entry_path, NULL);
    g_utime(path, NULL);
    struct prelude *prelude = g_new(struct prelude, 1);
    *prelude = (struct prelude){g_strdup_printf("/proc/self/fd/%d", descriptor),
                                g_bytes_new(dependencies.next, dependencies.end - dependencies.next)};
    return prelude;
}

static void compile(CXIndex index, const char *stem, const struct prelude_plan *plan, bool has_bodies)
{
    struct arena *arena = arena_new();
    const char *name = g_intern_string("/clmigrate-prelude.hpp"), *path = arena_printf(arena, "%s.pch", stem);
    struct job job = {.root = name,
                      .language = LANGUAGE_CXX,
                      .flags = plan->flags,
                      .source = source_new(arena, name, name, plan->text, strlen(plan->text)),
                      .extras = arena_list(arena),
                      .changes = arena_text_table(arena)};
    g_ptr_array_add(job.extras, job.source);
    unsigned options = CXTranslationUnit_Incomplete | CXTranslationUnit_ForSerialization |
                       (has_bodies ? 0 : CXTranslationUnit_SkipFunctionBodies);
    const char *flags[] = {"-x", "c++-header", "-w", "-fpch-instantiate-templates", NULL};
    struct parse *parse = parse_job(arena, index, &job, flags, options);
    bool is_saved = parse->translation && !clang_getNumDiagnostics(parse->translation) &&
                    clang_saveTranslationUnit(parse->translation, path, 0) == CXSaveError_None;
    int descriptor = is_saved ? open(path, O_RDONLY | O_CLOEXEC) : -1;
    if (descriptor >= 0) {
        g_autoptr(GByteArray) dependencies = g_byte_array_new();
        g_array_unref(read_records(parse));
        add_dependencies(parse, dependencies);
        g_autoptr(GBytes) checksum = checksum_of(descriptor), entry = entry_new(dependencies, checksum);
        entry_save(arena_printf(arena, "%s.prelude", stem), entry);
        close(descriptor);
    }
    arena_free(arena);
}

/* Lets one worker compile while the others wait. They poll, and so are not taken for stalled; and they do not wait for
 * ever, since the holder may be a suspended run. */
static int lock(const char *path)
{
    enum { TRIES = 3000, PAUSE_MICROSECONDS = 5000 };
    int descriptor = open(path, O_RDONLY | O_CREAT | O_CLOEXEC | O_NONBLOCK, 0600);
    for (int i = 0; descriptor >= 0 && i < TRIES && flock(descriptor, LOCK_EX | LOCK_NB) != 0; i++)
        g_usleep(PAUSE_MICROSECONDS);
    return descriptor;
}

const struct prelude *prelude_get(CXIndex index, GHashTable *known, const struct job *job,
                                  const struct prelude_plan *plan, bool has_bodies)
{
    struct arena *arena = arena_new();
    const char *stem = stem_of(arena, job, plan, has_bodies);
    if (!g_hash_table_contains(known, stem)) {
        int held = lock(arena_printf(arena, "%s.lock", stem));
        const struct prelude *prelude = load(arena, stem);
        if (!prelude && held >= 0) {
            compile(index, stem, plan, has_bodies);
            prelude = load(arena, stem);
        }
        if (held >= 0)
            close(held);
        g_hash_table_insert(known, (char *)stem, (void *)prelude);
    }
    arena_free(arena);
    return g_hash_table_lookup(known, stem);
}
