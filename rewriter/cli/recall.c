/* A stored conclusion is a cache entry, whose result is a GVariant: the scan's evidence, the files that were read, the
 * printouts and the changes. */
#include "cli/recall.h"

#include "frontend/cache.h"
#include "frontend/entry.h"
#include "model/file_name.h"

#include <inttypes.h>
#include <string.h>

#define STORED "(va(ayt)a(ayayu)a(ayay))"

bool recall_applies(const struct options *options, const struct inventory *inventory)
{
    const struct settings *settings = options->settings;
    return settings->use_cache && !settings->verbose && options->action <= ACTION_CHECK &&
           inventory_has_work(inventory) && !inventory_journals(inventory)->len;
}

/* Paths count as they were resolved, since a link may lead elsewhere now. */
static GString *key_of(const struct options *options)
{
    const struct settings *settings = options->settings;
    GString *key = g_string_new_len(options->wording->str, (gssize)options->wording->len);
    g_string_append_printf(key, "%" PRIx64 " %d%d%d", status_stamp("/proc/self/exe"), settings->is_tracked_only,
                           options_want_colour(options, stdout), options_want_colour(options, stderr));
    const char *folders[] = {path_resolve(options->arena, NULL, "."), settings->root, settings->repository,
                             settings->support_folder};
    for (size_t i = 0; i < G_N_ELEMENTS(folders); i++)
        g_string_append_printf(key, "%s%c", folders[i] ? folders[i] : "", '\0');
    const GPtrArray *lists[] = {settings->paths, settings->host_flags, settings->kernel_flags};
    for (size_t i = 0; i < G_N_ELEMENTS(lists); i++)
        FOR_EACH (const char *, word, lists[i])
            g_string_append_printf(key, "%zu%s%c", i, word, '\0');
    FOR_EACH (const struct chosen_line *, chosen, options->only)
        g_string_append_printf(key, "%s%c", chosen->path, '\0');
    return key;
}

/* All that a run may learn by reading a path. */
static uint64_t read_stamp(const struct settings *settings, struct overlay *overlay, const char *path)
{
    const struct source *source = overlay_read(overlay, path);
    const char *real = (source ? source : overlay_absent(overlay, path))->path;
    const char *bar = settings_write_bar(settings, real).reason;
    g_autofree char *facts =
        g_strdup_printf("%s %" PRIx64 " %d %s", real, source ? content_stamp(source->bytes, source->size) : 0,
                        settings_tracks(settings, real), bar ? bar : "");
    return content_stamp(facts, strlen(facts));
}

static GVariant *variant_of(GBytes *bytes)
{
    return g_variant_new_from_bytes(G_VARIANT_TYPE_BYTESTRING, bytes, true);
}

void recall_store(const struct options *options, const struct project *project, const struct conclusion *conclusion)
{
    if (!frontend_is_repeatable(project->frontend))
        return;
    GVariantBuilder reads, printouts, changes;
    g_variant_builder_init(&reads, G_VARIANT_TYPE("a(ayt)"));
    g_variant_builder_init(&printouts, G_VARIANT_TYPE("a(ayayu)"));
    g_variant_builder_init(&changes, G_VARIANT_TYPE("a(ayay)"));
    FOR_EACH (const char *, path, overlay_asked(project->overlay))
        g_variant_builder_add(&reads, "(^ayt)", path, read_stamp(options->settings, project->overlay, path));
    for (const struct printout *each = conclusion->printouts; each <= &conclusion->printouts[ACTION_CHECK]; each++)
        g_variant_builder_add(&printouts, "(@ay@ayu)", variant_of(each->output), variant_of(each->errors),
                              each->status);
    FOR_EACH (const struct file_change *, change, conclusion->changes)
        g_variant_builder_add(
            &changes, "(^ay@ay)", change->after->path,
            g_variant_new_fixed_array(G_VARIANT_TYPE_BYTE, change->after->bytes, change->after->size, 1));
    g_autoptr(GVariant) stored =
        g_variant_ref_sink(g_variant_new(STORED, inventory_evidence(project->inventory), &reads, &printouts, &changes));
    struct cache *cache = frontend_cache(project->frontend);
    g_autoptr(GByteArray) dependencies = g_byte_array_new();
    cache_add_dependencies(cache, dependencies);
    g_autoptr(GBytes) result = g_variant_get_data_as_bytes(stored), entry = entry_new(dependencies, result);
    g_autoptr(GString) key = key_of(options);
    cache_store(cache, key, entry);
}

static bool reads_hold(const struct settings *settings, struct overlay *overlay, GVariantIter *reads)
{
    const char *path;
    for (guint64 stamp; g_variant_iter_next(reads, "(^&ayt)", &path, &stamp);)
        if (read_stamp(settings, overlay, path) != stamp)
            return false;
    return true;
}

static GBytes *take_bytes(struct arena *arena, GVariant *variant)
{
    GBytes *bytes = g_variant_get_data_as_bytes(variant);
    g_variant_unref(variant);
    return arena_adopt(arena, bytes, (GDestroyNotify)g_bytes_unref);
}

static struct conclusion *conclusion_from(struct arena *arena, struct overlay *overlay, GVariantIter *printouts,
                                          GVariantIter *changes)
{
    struct conclusion *conclusion = ARENA_NEW(arena, struct conclusion);
    GVariant *output, *errors, *text;
    for (struct printout *each = conclusion->printouts; each <= &conclusion->printouts[ACTION_CHECK]; each++) {
        if (!g_variant_iter_next(printouts, "(@ay@ayu)", &output, &errors, &each->status))
            return NULL;
        each->output = take_bytes(arena, output);
        each->errors = take_bytes(arena, errors);
    }
    conclusion->changes = arena_list(arena);
    for (const char *path; g_variant_iter_next(changes, "(^&ay@ay)", &path, &text);) {
        struct file_change *change = ARENA_NEW(arena, struct file_change);
        struct source *before = overlay_read(overlay, path);
        change->before = before ? before : overlay_absent(overlay, path);
        gsize size;
        const char *bytes = g_bytes_get_data(take_bytes(arena, text), &size);
        change->after = source_new(arena, path, change->before->name, bytes, size);
        g_ptr_array_add(conclusion->changes, change);
    }
    return conclusion;
}

struct conclusion *recall(const struct options *options, struct inventory *inventory, struct frontend *frontend)
{
    g_autoptr(GString) key = key_of(options);
    struct dependencies dependencies;
    g_autoptr(GBytes) entry = cache_load(frontend_cache(frontend), key), result = entry_open(entry, &dependencies);
    if (!result || !statuses_hold(dependencies))
        return NULL;
    g_autoptr(GVariant) stored = g_variant_ref_sink(g_variant_new_from_bytes(G_VARIANT_TYPE(STORED), result, false));
    g_autoptr(GVariant) evidence = NULL;
    g_autoptr(GVariantIter) reads = NULL, printouts = NULL, changes = NULL;
    g_variant_get(stored, STORED, &evidence, &reads, &printouts, &changes);
    struct overlay *overlay = overlay_new(options->arena);
    if (!reads_hold(options->settings, overlay, reads) || !inventory_bears_out(inventory, evidence))
        return NULL;
    return conclusion_from(options->arena, overlay, printouts, changes);
}
