/* Searches the files that no analysis holds. Every search is noted with its answer, so that a stored result can be
 * checked by asking again. */
#include "frontend/entry.h"
#include "scan/git.h"
#include "scan/inventory.h"
#include "scan/search.h"

#include <string.h>

enum { MOST_SKIPPED_MIB = 256 };

const char *outside_reason(enum outside_cause cause)
{
    static const char *const reasons[] = {[OUTSIDE_NOT] = "is part of the project",
                                          [OUTSIDE_EXCLUDED] = "is excluded by the configuration",
                                          [OUTSIDE_UNTRACKED] = "is not tracked by git",
                                          [OUTSIDE_SPARSE] = "is outside the sparse checkout",
                                          [OUTSIDE_LINKED] = "lies behind a link to a folder",
                                          [OUTSIDE_AROUND] = "belongs to the repository around the project"};
    return reasons[cause];
}

static GBytes *skipped_contents(struct inventory *inventory, const char *path)
{
    if (!inventory->listing.skipped->len)
        return NULL;
    if (!inventory->skipped_contents) {
        inventory->skipped_contents = arena_text_table(inventory->arena);
        git_read(inventory->arena, inventory->settings->repository, inventory->listing.skipped,
                 (size_t)MOST_SKIPPED_MIB << 20, inventory->skipped_contents);
    }
    return g_hash_table_lookup(inventory->skipped_contents, path);
}

static enum reading read_listed(struct inventory *inventory, GString *text, const char *path)
{
    GBytes *bytes = skipped_contents(inventory, path);
    if (!bytes)
        return search_read(text, path);
    g_string_append_len(g_string_truncate(text, 0), g_bytes_get_data(bytes, NULL), (gssize)g_bytes_get_size(bytes));
    return search_judge(text);
}

enum verdict inventory_holds(struct inventory *inventory, const char *path, const GPtrArray *searches)
{
    g_autoptr(GString) text = g_string_new("");
    enum reading reading = read_listed(inventory, text, path);
    FOR_EACH (struct search *, search, searches)
        if (search_finds(search, text))
            return VERDICT_YES;
    bool is_cut = reading == READ_TOO_LARGE && !memchr(text->str, 0, text->len);
    return reading == READ_FAILED || is_cut ? VERDICT_UNKNOWN : VERDICT_NO;
}

static struct sieve *sieve_for(struct inventory *inventory, const GPtrArray *searches)
{
    g_autoptr(GString) patterns = g_string_new("");
    FOR_EACH (const struct search *, search, searches)
        g_string_append_printf(patterns, "%s%c", search_pattern(search), SIEVE_SEPARATOR);
    struct sieve *sieve = g_hash_table_lookup(inventory->sieves, patterns->str);
    if (!sieve) {
        sieve = ARENA_NEW(inventory->arena, struct sieve);
        *sieve =
            (struct sieve){arena_copy(inventory->arena, patterns->str, patterns->len), arena_table(inventory->arena)};
        g_hash_table_insert(inventory->sieves, (char *)sieve->patterns, sieve);
    }
    return sieve;
}

static struct source *read_found(struct project *project, const char *path)
{
    GBytes *bytes = skipped_contents(project->inventory, path);
    if (!bytes)
        return overlay_read(project->overlay, path);
    return source_new(project->arena, path, path_shown(project->arena, path), g_bytes_get_data(bytes, NULL),
                      g_bytes_get_size(bytes));
}

GPtrArray *scan_sift(struct project *project, const GPtrArray *paths, const GPtrArray *searches, GPtrArray *unread)
{
    struct sieve *sieve = sieve_for(project->inventory, searches);
    GPtrArray *found = arena_list(project->arena);
    FOR_EACH (const char *, path, searches->len ? paths : NULL) {
        void *key = (char *)g_intern_string(path);
        struct sifting *sifting = g_hash_table_lookup(sieve->siftings, key);
        if (!sifting) {
            g_hash_table_insert(sieve->siftings, key, sifting = ARENA_NEW(project->inventory->arena, struct sifting));
            sifting->stamp = settled_stamp(path);
            sifting->verdict = inventory_holds(project->inventory, path, searches);
        }
        struct source *source = sifting->verdict == VERDICT_YES ? read_found(project, path) : NULL;
        if (source)
            g_ptr_array_add(found, source);
        else if (unread && sifting->verdict != VERDICT_NO)
            g_ptr_array_add(unread, key);
    }
    return found;
}
