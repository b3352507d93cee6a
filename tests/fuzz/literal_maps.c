/* Every byte of a decoded text maps into its host file, and a word that is inserted through the map is read back in
 * the same place. */
#include "fuzz.h"
#include "kernels/branches.h"
#include "kernels/literals.h"
#include "kernels/signatures.h"

#include <string.h>

#define WORD "probe"

static GPtrArray *literals_of(struct arena *arena, struct source *host)
{
    struct project project = {.arena = arena, .settings = settings_new(arena)};
    struct macros *macros = macros_new(arena);
    GPtrArray *sources = arena_list(arena);
    macros_add(macros, host);
    g_ptr_array_add(sources, host);
    FOR_EACH (const struct signature *, signature, find_signatures(macros, host)) {
        signature_shape(signature);
        branch_is_never_taken(&project, branch_around(signature->whole));
        branch_switches(arena, branch_around(signature->whole), &OPENCL_MACROS);
    }
    return find_literals(&project, macros, sources);
}

static struct source *decode(struct arena *arena, const struct literal *literal)
{
    return embedding_decode(arena, g_array_copy(literal->pieces), "/host.c#text");
}

static void check_map(struct source *host, struct source *text)
{
    for (uint32_t at = 0; at < text->size; at += text->size / 64 + 1) {
        struct span place = embedding_locate((struct span){text, at, at + 1});
        g_assert(place.source == host && place.begin <= place.end && place.end <= host->size);
        embedding_copy((struct span){text, at / 2, at + 1});
    }
}

/* One literal of plain text: a macro could show the insertion twice, and layout could move white space. */
static bool is_simple(const struct source *host, const struct source *text)
{
    for (uint32_t at = 0; at < host->size; at++)
        if (host->bytes[at] == '#' || host->bytes[at] == '\0' ||
            (host->bytes[at] == '\\' && g_ascii_tolower(host->bytes[at + 1]) == 'u'))
            return false;
    return text->size > 0 && strlen(text->bytes) == text->size && !strchr(text->bytes, '\n') &&
           !strchr(host->bytes, 'R');
}

static void check_insertion(struct arena *arena, struct source *host, struct source *text)
{
    uint32_t at = text->size ? g_str_hash(host->bytes) % (text->size + 1) : 0;
    struct edit edit = {.span = {text, at, at}, .text = WORD, .side = EDIT_PLAIN}, *failed;
    GPtrArray *edits = arena_list(arena), *result = arena_list(arena);
    g_ptr_array_add(edits, &edit);
    if (text->size == 0 || embedding_translate(arena, text, edits, result, &failed, &(const char *){NULL}) ||
        !is_simple(host, text))
        return;
    g_autoptr(GString) wanted = edits_splice(text, edits);
    g_autoptr(GString) bytes = edits_splice(host, result);
    const GPtrArray *literals = literals_of(arena, source_new(arena, host->path, host->name, bytes->str, bytes->len));
    g_assert(literals->len > 0 && strcmp(decode(arena, literals->pdata[0])->bytes, wanted->str) == 0);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    struct arena *arena = arena_new();
    struct source *host = source_new(arena, "/host.c", "host.c", (const char *)data, size);
    const GPtrArray *literals = literals_of(arena, host);
    FOR_EACH (const struct literal *, literal, literals)
        check_map(host, decode(arena, literal));
    FOR_EACH (const struct literal *, chain, chain_literals(arena, literals))
        check_map(host, decode(arena, chain));
    if (literals->len > 0)
        check_insertion(arena, host, decode(arena, literals->pdata[0]));
    arena_free(arena);
    return 0;
}
