/* What the scan has told a run, in a form that a later run can check: a digest of the inventory, and each question that
 * was asked of it with its answer. */
#include "frontend/entry.h"
#include "scan/database.h"
#include "scan/git.h"
#include "scan/inventory.h"
#include "scan/search.h"

#include <inttypes.h>
#include <string.h>

#define EVIDENCE "(ta(ayayay)a(aya(aytu)))"

static void add_word(GString *facts, const char *word)
{
    g_string_append_c(g_string_append(facts, word ? word : ""), '\0');
}

/* An #include of a system header is left out, so that a file with no OpenCL can gain one unnoticed. */
static void add_scanned(GString *facts, const struct inventory *inventory, const struct scanned_file *file)
{
    add_word(facts, file->path);
    add_word(facts, file->fault);
    g_string_append_printf(facts, "%d%d%d%d", file->is_vendored, file->names_opencl, file->looks_like_cxx,
                           file->includers && file->includes);
    FOR_EACH (const struct include *, include, file->includes) {
        if (include->file)
            add_word(facts, include->file->path);
        if (include->alias)
            g_string_append_printf(facts, "%s\"%s", include->written, include->alias);
        if (include->folder)
            g_string_append_printf(facts, "%s%d%d", include->folder, include->is_angled, include->hides_system);
    }
    for (const struct compile_command *command = database_command(inventory->database, file->path); command;
         command = command->next) {
        g_string_append_c(facts, command->is_cxx ? '+' : 'c');
        g_string_append_c(facts, command->has_other_sizes ? 'o' : 'n');
        g_string_append_c(facts, command->is_for_library ? 'l' : 'p');
        add_word(facts, command->fault);
        FOR_EACH (const char *, flag, command->flags)
            add_word(facts, flag);
    }
}

static uint64_t digest_of(const struct inventory *inventory)
{
    g_autoptr(GString) facts = g_string_new("");
    FOR_EACH (const struct scanned_file *, file, inventory->files)
        add_scanned(facts, inventory, file);
    FOR_EACH (const struct outside_file *, file, inventory->listing.outside)
        g_string_append_printf(facts, "%d%s%c", file->cause, file->path, '\0');
    FOR_EACH (const struct git_file *, file, inventory->listing.skipped)
        add_word(facts, file->object);
    FOR_EACH (const char *, folder, inventory->listing.unreadable)
        add_word(facts, folder);
    add_word(facts, inventory->database ? inventory->database->path : NULL);
    add_word(facts, inventory->database ? inventory->database->fault : NULL);
    return content_stamp(facts->str, facts->len);
}

static void add_sieve(GVariantBuilder *sieves, const struct sieve *sieve)
{
    GVariantBuilder files;
    g_variant_builder_init(&files, G_VARIANT_TYPE("a(aytu)"));
    GHashTableIter each;
    g_hash_table_iter_init(&each, sieve->siftings);
    for (void *path, *value; g_hash_table_iter_next(&each, &path, &value);) {
        const struct sifting *sifting = value;
        g_variant_builder_add(&files, "(^aytu)", path, sifting->stamp, sifting->verdict);
    }
    g_variant_builder_add(sieves, "(^aya(aytu))", sieve->patterns, &files);
}

GVariant *inventory_evidence(const struct inventory *inventory)
{
    GVariantBuilder includes, sieves;
    g_variant_builder_init(&includes, G_VARIANT_TYPE("a(ayayay)"));
    g_variant_builder_init(&sieves, G_VARIANT_TYPE("a(aya(aytu))"));
    FOR_EACH (const struct sought_include *, sought, inventory->sought)
        g_variant_builder_add(&includes, "(^ay^ay^ay)", sought->from, sought->written,
                              sought->path ? sought->path : "");
    GHashTableIter each;
    g_hash_table_iter_init(&each, inventory->sieves);
    for (void *sieve; g_hash_table_iter_next(&each, NULL, &sieve);)
        add_sieve(&sieves, sieve);
    return g_variant_new(EVIDENCE, digest_of(inventory), &includes, &sieves);
}

static bool sieve_holds(struct inventory *inventory, const char *patterns, GVariantIter *files)
{
    GPtrArray *searches = arena_list(inventory->arena);
    for (const char *end; (end = strchr(patterns, SIEVE_SEPARATOR)); patterns = end + 1)
        g_ptr_array_add(searches, search_new(inventory->arena, arena_copy(inventory->arena, patterns, end - patterns)));
    const char *path;
    guint64 stamp;
    for (guint32 verdict; g_variant_iter_next(files, "(^&aytu)", &path, &stamp, &verdict);)
        if ((!stamp || stamp != status_stamp(path)) && inventory_holds(inventory, path, searches) != verdict)
            return false;
    return true;
}

bool inventory_bears_out(struct inventory *inventory, GVariant *evidence)
{
    if (!g_variant_is_of_type(evidence, G_VARIANT_TYPE(EVIDENCE)))
        return false;
    guint64 digest;
    g_autoptr(GVariantIter) includes = NULL, sieves = NULL;
    g_variant_get(evidence, EVIDENCE, &digest, &includes, &sieves);
    bool holds = digest == digest_of(inventory);
    const char *from, *written, *path, *patterns;
    while (holds && g_variant_iter_next(includes, "(^&ay^&ay^&ay)", &from, &written, &path))
        holds = g_strcmp0(include_meaning(inventory, from, written), *path ? path : NULL) == 0;
    for (GVariantIter *files; holds && g_variant_iter_next(sieves, "(^&aya(aytu))", &patterns, &files);) {
        holds = sieve_holds(inventory, patterns, files);
        g_variant_iter_free(files);
    }
    return holds;
}
