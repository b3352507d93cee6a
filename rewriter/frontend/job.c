/* A job is a GVariant. A message is its length, then its bytes. */
#include "frontend/job.h"

#include <errno.h>
#include <sys/socket.h>

#define JOB_TYPE "(ayuaaya(ayay))"

GBytes *job_encode(const struct job *job)
{
    GVariantBuilder flags, texts;
    g_variant_builder_init(&flags, G_VARIANT_TYPE("aay"));
    g_variant_builder_init(&texts, G_VARIANT_TYPE("a(ayay)"));
    FOR_EACH (const char *, flag, job->flags)
        g_variant_builder_add(&flags, "^ay", flag);
    FOR_EACH (struct source *, text, job->texts)
        g_variant_builder_add(&texts, "(^ay@ay)", text->path,
                              g_variant_new_fixed_array(G_VARIANT_TYPE_BYTE, text->bytes, text->size, 1));
    g_autoptr(GVariant) variant =
        g_variant_ref_sink(g_variant_new("(^ayuaaya(ayay))", job->root, job->language, &flags, &texts));
    return g_variant_get_data_as_bytes(variant);
}

struct job *job_decode(struct arena *arena, GBytes *bytes)
{
    GVariant *variant = g_variant_ref_sink(g_variant_new_from_bytes(G_VARIANT_TYPE(JOB_TYPE), bytes, true));
    arena_adopt(arena, variant, (GDestroyNotify)g_variant_unref);
    struct job *job = ARENA_NEW(arena, struct job);
    *job = (struct job){.flags = arena_list(arena), .texts = arena_list(arena)};
    g_autoptr(GVariantIter) flags = NULL;
    g_autoptr(GVariantIter) texts = NULL;
    g_variant_get(variant, "(^&ayuaaya(ayay))", &job->root, &job->language, &flags, &texts);
    const char *text;
    while (g_variant_iter_next(flags, "^&ay", &text))
        g_ptr_array_add(job->flags, (char *)text);
    GVariant *contents;
    while (g_variant_iter_next(texts, "(^&ay@ay)", &text, &contents)) {
        gsize size;
        const char *data = g_variant_get_fixed_array(contents, &size, 1);
        g_ptr_array_add(job->texts, source_new(arena, g_intern_string(text), text, size ? data : "", size));
        g_variant_unref(contents);
    }
    job->source = job->texts->pdata[0];
    return job;
}

struct unit *unit_new(struct arena *arena, struct source *source, enum language language)
{
    struct unit *unit = ARENA_NEW(arena, struct unit);
    unit->source = source;
    unit->language = language;
    GPtrArray **lists[] = {&unit->sources, &unit->roots,     &unit->symbols,     &unit->macro_uses, &unit->inclusions,
                           &unit->skipped, &unit->templates, &unit->diagnostics, &unit->programs};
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
