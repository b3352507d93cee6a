/* The support header includes <stdio.h>, <stdlib.h> and <string.h>. A file that did not may have its own use for a
 * name that they declare. */
#include "view/header_family.h"

#include <string.h>

/* Those that read like a program's own, or that it may supply for other systems. The support code calls none. */
static const char POSIX_NAMES[] =
    "index rindex basename bcmp bcopy bzero ffs strcasecmp strcasestr strdup strlcat strlcpy strncasecmp strndup "
    "strnlen strsep asprintf ctermid dprintf fileno getdelim getline getw putw tempnam drand48 grantpt initstate "
    "random select setkey setstate srandom";

/* The headers of C++ bring these into `std`, and so do not compile once one is hidden. */
static const char STANDARD_NAMES[] = "gets remove rename rewind tmpfile tmpnam abs div labs ldiv rand srand system";

/* In C++ a function of the same name is an overload. */
static bool would_clash(const struct unit *unit, const struct symbol *symbol)
{
    bool is_global = symbol->kind == SYMBOL_GLOBAL && !node_function(symbol->definition);
    bool is_function = symbol->kind == SYMBOL_FUNCTION && unit->language == LANGUAGE_C;
    return !symbol->is_system && (is_global || is_function || symbol->kind == SYMBOL_ENUMERATOR) &&
           symbol->name == symbol->qualified &&
           (name_is_any(symbol->name, POSIX_NAMES) ||
            (unit->language == LANGUAGE_C && name_is_any(symbol->name, STANDARD_NAMES)));
}

/* Whether a file that knows nothing of the program's own may call the library's, and so needs its declaration. */
static bool may_mean_libc(struct pass *pass, const struct header_family *family, const char *name, GHashTable *owners)
{
    FOR_EACH (const struct program *, program, family->programs) {
        FOR_EACH (struct source *, source, program_files(pass->project, program)) {
            const struct token *word =
                list_has(g_hash_table_lookup(owners, name), source) ? NULL : word_from(source, 0, name);
            for (; word; word = word_from(source, word->span.end, name))
                if (token_is(token_next(word), "(") && !member_operator(word))
                    return true;
        }
    }
    return false;
}

GPtrArray *names_taken_from_libc(struct pass *pass, const struct header_family *family, bool in_c)
{
    GPtrArray *taken = arena_list(pass->arena), *names = arena_list(pass->arena);
    GHashTable *owners = arena_table(pass->arena); /* name -> the sources of the units that have their own */
    FOR_EACH (const struct unit *, unit, pass->project->hosts) {
        FOR_EACH (const struct symbol *, symbol, lists_meet(unit->programs, family->programs) ? unit->symbols : NULL) {
            if (!would_clash(unit, symbol))
                continue;
            list_merge(table_list(pass->arena, owners, symbol->name), unit->sources);
            if ((unit->language == LANGUAGE_C) == in_c && lists_meet(unit->sources, family->sources))
                list_add_once(taken, symbol->name);
        }
    }
    FOR_EACH (const char *, name, taken)
        if (!may_mean_libc(pass, family, name, owners))
            g_ptr_array_add(names, (void *)name);
    return names;
}
