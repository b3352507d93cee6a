/* write-cache-seeds FOLDER: writes the seeds of the cache's target, in the image format of this build. */
#include "frontend/frontend.h"
#include "sample.h"

#include <stdlib.h>
#include <string.h>

static bool write_seed(struct arena *arena, struct unit *unit, GHashTable *spares, const char *path)
{
    g_autoptr(GByteArray) sources = sources_part(arena, unit->source);
    g_autoptr(GBytes) image = image_write(unit, spares);
    gsize size;
    const char *bytes = g_bytes_get_data(image, &size);
    return g_file_set_contents(path, bytes + sources->len, (gssize)(size - sources->len), NULL);
}

int main(int count, char **arguments)
{
    struct arena *arena = arena_new();
    struct settings settings = {.root = "/tree", .jobs = 1};
    struct project project = {.arena = arena, .settings = &settings};
    project.frontend = frontend_open(arena, &settings);
    project.overlay = overlay_new(arena);
    overlay_put(project.overlay, "/tree/a.c", sample_text, strlen(sample_text));
    struct parse_request request = {
        .source = overlay_read(project.overlay, "/tree/a.c"), .language = LANGUAGE_C, .flags = arena_list(arena)};
    GPtrArray *requests = arena_list(arena);
    g_ptr_array_add(requests, &request);
    struct unit *unit = frontend_parse(&project, requests)->pdata[0];
    GHashTable *spares = arena_table(arena);
    FOR_EACH (struct node *, root, unit->roots)
        g_hash_table_add(spares, root);
    bool written = count == 2 && unit->roots->len &&
                   write_seed(arena, unit, NULL, arena_printf(arena, "%s/unit", arguments[1])) &&
                   write_seed(arena, unit, spares, arena_printf(arena, "%s/spares", arguments[1]));
    if (!written)
        g_printerr("%s\n", unit->failure ? unit->failure : "usage: write-cache-seeds FOLDER, which must be writable");
    arena_free(arena);
    return written ? EXIT_SUCCESS : EXIT_FAILURE;
}
