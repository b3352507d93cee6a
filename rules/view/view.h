/* The view form: what its files ask of each other.
 *
 * creation.c turns each site of a view group into a view, with the help of classes.c and libraries.c. twins.c then
 * gives calls their twins, program by program. Both note which support code they name, and support.c, which runs
 * last, writes the headers that hold it and includes them. */
#ifndef RULES_VIEW_H
#define RULES_VIEW_H

#include "model/token.h"
#include "rule.h"

/* needs.c */

/* A place that names support code once the edits are made. */
struct need {
    struct span at;
    const char *name; /* "clmCreateView", or "setArg" for clm::setArg */
    bool is_new;
};

void need_support(struct pass *pass, struct span at, const char *name);
const GPtrArray *needs_of(struct pass *pass, struct source *source); /* those that it has already too, in order */

/* The files that a program may be built from in any configuration, by path. */
const GPtrArray *program_sources(struct pass *pass, const struct program *program);
bool program_gains_views(const struct pass *pass, const struct program *program);

/* spelling.c: renaming calls */

const char *twin_name(struct pass *pass, const struct token *name); /* clmFoo for clFoo */
const char *included_name(const struct token *hash);  /* what an #include names; NULL for another directive */
bool names_the_api(const struct token *name);         /* it refers to the function, and is no field or declaration */
struct span qualified_name(const struct token *name); /* with its `cl::`; no place if it is in another namespace */
const struct token *after_template_arguments(const struct token *name);

/* `queue.enqueueCopyBuffer(...)` or `cl::copy(...)` to the function in namespace clm; false if it is spelled oddly. */
bool rename_member(struct pass *pass, struct finding *finding, const struct token *name, const char *function);
bool has_member_twin(const struct token *name);

/* classes.c: makes a clm::View of each cl::Buffer that the group's views reach, or refuses the group. */
void retype_buffers(struct pass *pass, struct group *group, struct finding *finding);
bool has_view_class(struct pass *pass, const struct program *program);

/* libraries.c: hands parent and offset to the libraries that the group's views reach, or refuses the group. */
void pass_offsets_to_libraries(struct pass *pass, struct group *group, struct finding *finding);

/* includes.c */
void include_support(struct pass *pass, struct finding *finding, struct source *source, const char *header);
const char *included_support(struct pass *pass, struct source *source); /* the header that it includes, or NULL */

/* header_text.c: the support header with the sections that these names (char *) need. */
const char *support_header_text(struct arena *arena, const GPtrArray *names);
const char *support_section_named(struct span word); /* NULL if there is none */
bool is_support_section(const char *name);

/* table.c: the table for these programs' kernels. */
const char *kernel_table_text(struct pass *pass, const GPtrArray *programs); /* refuses what is ambiguous */
bool kernel_table_is_ambiguous(struct pass *pass, const GPtrArray *programs);

static inline struct obstacle view_obstacle(struct span at, const char *reason, const char *advice)
{
    return (struct obstacle){.rule = "kept-uneditable", .at = at, .reason = reason, .advice = advice};
}

#endif
