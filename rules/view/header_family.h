/* Programs that share one pair of generated headers, and what is particular to their pair. */
#ifndef RULES_VIEW_HEADER_FAMILY_H
#define RULES_VIEW_HEADER_FAMILY_H

#include "view/view.h"

struct header_family {
    GPtrArray *programs;
    GPtrArray *sources; /* those that name support code */
    const char *header;
    GHashTable *needs;
    GPtrArray *marks; /* struct program_mark; NULL unless they end a clash of kernels */
    struct gateway to_c, to_bindings;
};

GPtrArray *names_needed(struct pass *pass, const struct header_family *family, const GPtrArray *sources);

/* The support header at a path, with the sections of these names. */
const char *family_header_text(struct pass *pass, const struct header_family *family, const char *path,
                               const GPtrArray *names);

void find_gateways(struct pass *pass, struct header_family *family);

/* program_marks.c: fills the family's marks, and has each program's files define theirs. */
void mark_programs(struct pass *pass, struct header_family *family);

/* libc_names.c: the names (char *) that the header's includes declare, and that the family's files in C, or those in
 * C++, give to things of their own. */
GPtrArray *names_taken_from_libc(struct pass *pass, const struct header_family *family, bool in_c);

/* The set of enum api that the header brings in by itself, when a source includes it. */
unsigned apis_provided(const struct header_family *family, const struct source *source);

bool calls_through_table(struct pass *pass, const struct header_family *family);

/* The functions that a program's twins need and its loader lacks; or NULL. */
struct obstacle *find_missing_calls(struct pass *pass, const struct header_family *family,
                                    const struct program *program);

/* A function that the header calls and a `#pragma GCC poison` under an #if forbids; or NULL. No parse of one build
 * shows it. */
struct obstacle *find_poison(struct pass *pass, const struct program *program, const char *header_text);

#endif
