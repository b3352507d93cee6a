/* A job is a GVariant. A message is its length, then its bytes. */
#include "frontend/job.h"

#include <errno.h>
#include <glob.h>
#include <string.h>
#include <sys/socket.h>

const char *const search_variables[] = {"CPATH", "C_INCLUDE_PATH", "CPLUS_INCLUDE_PATH", NULL};

const char *search_conditions(struct arena *arena)
{
    g_autoptr(GString) text = g_string_new("");
    for (const char *const *variable = search_variables; *variable; variable++)
        g_string_append_printf(text, "%s\n", g_getenv(*variable) ? g_getenv(*variable) : "");
    /* clang takes the C++ library of the newest GCC. */
    glob_t compilers = {0};
    glob("{/usr,/opt/rh/*/root/usr}/lib{,64}/gcc/*/*", GLOB_BRACE, NULL, &compilers);
    for (size_t i = 0; i < compilers.gl_pathc; i++)
        g_string_append_printf(text, "%s\n", compilers.gl_pathv[i]);
    globfree(&compilers);
    return arena_copy(arena, text->str, text->len);
}

struct source *job_text(const struct job *job, const char *path)
{
    if (strcmp(job->source->path, path) == 0)
        return job->source;
    FOR_EACH (struct source *, extra, job->extras)
        if (strcmp(extra->path, path) == 0)
            return extra;
    return g_hash_table_lookup(job->changes, path);
}

static void add_text(GVariantBuilder *texts, const struct source *text)
{
    g_variant_builder_add(texts, "(^ay@ay)", text->path,
                          g_variant_new_fixed_array(G_VARIANT_TYPE_BYTE, text->bytes, text->size, 1));
}

GBytes *job_encode(const struct job *job)
{
    GVariantBuilder flags, texts;
    g_variant_builder_init(&flags, G_VARIANT_TYPE("aay"));
    g_variant_builder_init(&texts, G_VARIANT_TYPE("a(ayay)"));
    FOR_EACH (const char *, flag, job->flags)
        g_variant_builder_add(&flags, "^ay", flag);
    add_text(&texts, job->source);
    FOR_EACH (struct source *, extra, job->extras)
        if (job_text(job, extra->path) == extra && extra != job->source)
            add_text(&texts, extra);
    GHashTableIter changes;
    g_hash_table_iter_init(&changes, job->changes);
    for (void *path, *changed; g_hash_table_iter_next(&changes, &path, &changed);)
        if (job_text(job, path) == changed && changed != job->source)
            add_text(&texts, changed);
    g_autoptr(GVariant) variant =
        g_variant_ref_sink(g_variant_new("(^ay^ayuaaya(ayay))", job->root, job->folder, job->language, &flags, &texts));
    return g_variant_get_data_as_bytes(variant);
}

struct job *job_decode(struct arena *arena, GBytes *bytes)
{
    GVariant *variant = g_variant_ref_sink(g_variant_new_from_bytes(G_VARIANT_TYPE("(ayayuaaya(ayay))"), bytes, true));
    arena_adopt(arena, variant, (GDestroyNotify)g_variant_unref);
    struct job *job = ARENA_NEW(arena, struct job);
    *job = (struct job){.flags = arena_list(arena), .extras = arena_list(arena), .changes = arena_text_table(arena)};
    g_autoptr(GVariantIter) flags = NULL;
    g_autoptr(GVariantIter) texts = NULL;
    g_variant_get(variant, "(^&ay^&ayuaaya(ayay))", &job->root, &job->folder, &job->language, &flags, &texts);
    const char *text;
    while (g_variant_iter_next(flags, "^&ay", &text))
        g_ptr_array_add(job->flags, (char *)text);
    GVariant *contents;
    while (g_variant_iter_next(texts, "(^&ay@ay)", &text, &contents)) {
        gsize size;
        const char *data = g_variant_get_fixed_array(contents, &size, 1);
        g_ptr_array_add(job->extras, source_new(arena, g_intern_string(text), text, size ? data : "", size));
        g_variant_unref(contents);
    }
    job->source = job->extras->pdata[0];
    return job;
}

struct unit *unit_new(struct arena *arena, struct source *source, enum language language)
{
    struct unit *unit = ARENA_NEW(arena, struct unit);
    unit->source = source;
    unit->language = language;
    GPtrArray **lists[] = {&unit->sources, &unit->roots,     &unit->symbols, &unit->macro_uses,  &unit->inclusions,
                           &unit->skipped, &unit->templates, &unit->omitted, &unit->diagnostics, &unit->programs};
    for (size_t i = 0; i < G_N_ELEMENTS(lists); i++)
        *lists[i] = arena_list(arena);
    g_ptr_array_add(unit->sources, source);
    return unit;
}

static bool transfer(int socket, char *bytes, size_t size, bool is_sending)
{
    while (size) {
        ssize_t count = is_sending ? send(socket, bytes, size, MSG_NOSIGNAL) : recv(socket, bytes, size, 0);
        if (count < 0 && errno == EINTR)
            continue;
        if (count <= 0)
            return false;
        bytes += count;
        size -= count;
    }
    return true;
}

bool message_send(int socket, GBytes *message)
{
    uint32_t size = g_bytes_get_size(message);
    return transfer(socket, (char *)&size, sizeof size, true) &&
           transfer(socket, (char *)g_bytes_get_data(message, NULL), size, true);
}

GBytes *message_receive(int socket)
{
    uint32_t size;
    if (!transfer(socket, (char *)&size, sizeof size, false))
        return NULL;
    g_autofree char *bytes = g_try_malloc(size);
    return bytes && transfer(socket, bytes, size, false) ? g_bytes_new_take(g_steal_pointer(&bytes), size) : NULL;
}
