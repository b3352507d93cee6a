/* How the kernel ABI is spelled: what the rules of this folder share. */
#ifndef KERNEL_ABI_H
#define KERNEL_ABI_H

#include "kernels/outline.h"
#include "rule.h"

/* names.c: what comes before `_raw` and `_offset` for a parameter, its copies and its variants. */
const char *pair_stem(struct pass *pass, const struct kernel_parameter *parameter);

/* alias.c: the declaration that gives the body the parameter's old name. `parsed` is NULL if no parse saw it. */
const char *alias_declaration(struct project *project, const struct outline *outline, const struct token *name,
                              const struct node *parsed, const char *stem);

/* alias.c: the same for a parameter whose type differs between #if branches. */
const char *alias_of_any_type(struct arena *arena, const char *name, const char *stem);

/* Code to add, and the parameter that it is there for. If that stands under an #if, so will the code. */
struct addition {
    const char *code;
    struct span parameter;
    const struct offset *offset;
    struct finding *finding;
    bool is_shared;          /* its code is a macro that supplies its own comma */
    bool is_in_all_variants; /* so that it needs no #if after all */
};

/* insert.c: add parameters or arguments to the end of a list, and statements to the start of a body, in the layout of
 * their neighbours. They give the addition whose #if cannot be repeated, or NULL. */
const struct addition *insert_in_list(const struct outline *outline, const GPtrArray *additions);
const struct addition *insert_in_body(const struct outline *outline, const GPtrArray *additions);

/* shared_text.c: whether a parameter's pair is spelled with the macros of kernels/signatures.h, and their definitions
 * for a text that uses them. */
bool parameter_is_shared(const struct kernel_parameter *parameter);
void define_sharing_macros(struct finding *finding, struct source *source);

/* uses.c: the outlines (struct outline) of a kernel's prototypes and of the calls to it, in every #if branch. */
GPtrArray *kernel_uses(struct pass *pass, const struct kernel *kernel);
bool use_is_prototype(const struct outline *use);

/* uses.c: renames the parameter at a position of a prototype, if it is named `stem` there. */
void rename_in_prototype(struct finding *finding, const struct outline *prototype, unsigned position, const char *stem);

#endif
