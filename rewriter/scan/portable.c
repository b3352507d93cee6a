/* Includes that only another system would find: Windows ignores case and takes backslashes, macOS has the OpenCL
 * headers in OpenCL/, and some headers exist only there. Each is given the file that it means here. */
#include "frontend/pool.h"
#include "scan/database.h"
#include "scan/inventory.h"

#include <string.h>

static const char *existing(struct arena *arena, const char *folder, const char *name)
{
    g_autofree char *path = g_build_filename(folder, name, NULL);
    return g_file_test(path, G_FILE_TEST_IS_REGULAR) ? path_resolve(arena, NULL, path) : NULL;
}

static const char *installed(struct arena *arena, const char *name)
{
    const char *path = existing(arena, "/usr/local/include", name);
    return path ? path : existing(arena, "/usr/include", name);
}

/* The rest of "CL/cl.h" or "OpenCL/cl.h", in lower case; or NULL. */
static const char *opencl_header(const char *folded)
{
    return g_str_has_prefix(folded, "cl/") || g_str_has_prefix(folded, "opencl/") ? strchr(folded, '/') + 1 : NULL;
}

static const GPtrArray *namesakes(struct inventory *inventory, const char *folded)
{
    if (!inventory->by_folded_name) {
        inventory->by_folded_name = arena_text_table(inventory->arena);
        FOR_EACH (struct scanned_file *, file, inventory->files) {
            char *name = arena_adopt(inventory->arena, g_ascii_strdown(path_base_name(file->path), -1), g_free);
            g_ptr_array_add(table_list(inventory->arena, inventory->by_folded_name, name), file);
        }
    }
    return g_hash_table_lookup(inventory->by_folded_name, path_base_name(folded));
}

static struct scanned_file *in_tree(struct inventory *inventory, const char *from, const char *folded)
{
    g_autofree char *suffix = g_strconcat("/", without_leading_dots(folded), NULL);
    struct scanned_file *best = NULL;
    FOR_EACH (struct scanned_file *, file, namesakes(inventory, folded)) {
        size_t size = strlen(file->path);
        if (size >= strlen(suffix) && g_ascii_strcasecmp(file->path + size - strlen(suffix), suffix) == 0 &&
            strcmp(file->path, from) != 0 && (!best || nearness(from, file) > nearness(from, best)))
            best = file;
    }
    return best;
}

void resolve_portably(struct inventory *inventory, const char *from, struct include *include)
{
    struct arena *arena = inventory->arena;
    g_autofree char *folded = g_strdelimit(g_ascii_strdown(include->written, -1), "\\", '/');
    bool is_plain = strcmp(folded, include->written) == 0;
    if ((is_plain && !strchr(folded, '.')) || g_hash_table_contains(inventory->installed, include->written))
        return;
    if (installed(arena, include->written)) {
        g_hash_table_add(inventory->installed, (char *)g_intern_string(include->written));
        return;
    }
    const char *name = opencl_header(folded) ? arena_printf(arena, "CL/%s", opencl_header(folded)) : folded;
    g_autofree char *stand_ins = g_canonicalize_filename("../stand-ins", pool_program());
    include->alias = existing(arena, stand_ins, name);
    if (!include->alias && (include->is_angled || opencl_header(folded)))
        include->alias = installed(arena, name);
    g_autofree char *folded_name = g_ascii_strdown(name, -1);
    include->file = include->alias ? NULL : in_tree(inventory, from, folded_name);
    if (!include->alias)
        include->alias = include->file ? include->file->path : installed(arena, name);
}
