#include "rule.h"

#include "model/file_name.h"
#include "model/known_call.h"
#include "model/path.h"

#include <string.h>

static void check_header(struct pass *pass, const struct inclusion *inclusion, const char *name)
{
    const struct settings *settings = pass->project->settings;
    const char *path = arena_printf(pass->arena, "%s/%s", path_folder(pass->arena, inclusion->path), name);
    const struct source *header = overlay_read(pass->project->overlay, path);
    if (!header || header->is_new || !path_is_within(settings->root, header->path) ||
        settings_tracks(settings, header->path))
        return;
    report(pass, inclusion->directive, "this file needs %s, which git does not track", header->name)->advice =
        "`git add` it, or the commit will not build";
}

static void apply(struct pass *pass)
{
    const struct settings *settings = pass->project->settings;
    g_autoptr(GHashTable) checked = g_hash_table_new(NULL, NULL);
    FOR_EACH (const struct unit *, unit, settings->tracked ? pass->project->hosts : NULL)
        FOR_EACH (const struct inclusion *, inclusion, unit->inclusions)
            if (inclusion->path && strcmp(path_base_name(inclusion->path), SUPPORT_HEADER) == 0 &&
                settings_tracks(settings, inclusion->directive.source->path) &&
                g_hash_table_add(checked, (char *)inclusion->path)) {
                check_header(pass, inclusion, SUPPORT_HEADER);
                check_header(pass, inclusion, TABLE_HEADER);
            }
}

const struct rule input_untracked = {
    .name = "input-untracked",
    .level = LEVEL_ERROR,
    .summary = "A file that git tracks includes a generated header that it does not",
    .explanation = "`git commit -a` leaves new files out, and then no other checkout builds. Only `--check` and hooks\n"
                   "report this.\n",
    .apply = apply,
};
