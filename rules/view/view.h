/* The view form and the guarded form: what their files ask of each other.
 *
 * creation.c respells the sites of each group, retypes its cl::Buffers, and serves the outside code that can
 * have no twin. twins.c then gives calls their twins, program by program. support.c runs last: it reads which support
 * code the files and the edits name, writes the headers that hold it, and includes them. */
#ifndef RULES_VIEW_H
#define RULES_VIEW_H

#include "proofs/view/call_text.h"
#include "proofs/view/program_files.h"
#include "rule.h"

/* call_edits.c */

/* `queue.enqueueCopyBuffer(...)` or `cl::copy(...)` to a function in namespace clm. Sets the finding's obstacle if the
 * call is spelled oddly. */
void rename_member(struct pass *pass, struct finding *finding, const struct token *name, const char *function);

/* Whether a parsed call names a method of the bindings with no object before it. */
bool is_called_on_this(struct project *project, const struct token *name);

/* Gives a finding this obstacle, unless it has one. */
void cannot_spell(struct finding *finding, struct span at, const char *reason, const char *advice);

/* A finding about one call of a program, which has no message of its own in the run that migrates the program. */
struct finding *report_call(struct pass *pass, const struct program *program, struct span at, const char *message);
bool program_gains_views(const struct pass *pass, const struct program *program);

void withdraw_if_idle(struct pass *pass, struct finding *finding);

/* library_offsets.c and real_buffers.c: what code outside the project is given in a view's place. */
void give_offsets_to_libraries(struct pass *pass, const struct group *group, struct finding *finding);
void give_real_buffers(struct pass *pass, const struct group *group, struct finding *finding);

/* kernel_objects.c: has each kernel object of a guarded program start with its offsets at 0. */
void clear_new_kernels(struct pass *pass, const struct program *program);

/* pasted_names.c */

/* The functions (char *) with twins whose names the program's macros may paste together from a macro's argument; or
 * NULL. */
GPtrArray *functions_pasted_from(struct project *project, const struct program *program, const struct token *word);

/* A use is a call of the API, or a NODE_NAME that takes a function's address. The second gives it its twin, and says
 * whether that could be done. */
bool name_is_pasted(const struct node *use);
bool redirect_pasted(struct pass *pass, const struct program *program, const struct node *use);

/* needs.c */

/* A place that names support code once the edits are made. */
struct support_need {
    struct span at;
    const char *name; /* "clmCreateView", or "setArg" for clm::setArg */
    bool is_new;
};

GHashTable *gather_needs(struct pass *pass); /* from a source to its needs, in order; only those that have any */
enum api api_needed(const struct support_need *need);

/* include_lines.c; `provided` is the set of enum api that the header includes by itself. */
void include_support(struct pass *pass, struct finding *finding, const GPtrArray *needs, const char *header,
                     unsigned provided);
const char *included_support(struct pass *pass, struct source *source); /* the header that it includes, or NULL */

/* inline_callers.c; the needs are those of one source. */
void make_inline_callers_static(struct pass *pass, struct finding *finding, const GPtrArray *needs);

/* header_text.c */
enum { SUPPORT_FORMAT = 2 };

/* The support header with the sections that these names (char *) need, and the project's own lines around it. */
const char *support_header_text(struct project *project, const GPtrArray *names, const char *opening,
                                const char *closing);
const char *support_section_named(struct project *project, const char *name); /* interned; NULL if there is none */

/* A macro that a program's files define, to choose its rows of a table that it shares. */
struct program_mark {
    const struct program *program;
    const char *macro;
};

/* table.c: those of some programs whose kernels clash with another's; NULL if one's own clash. */
GPtrArray *programs_that_clash(struct pass *pass, const GPtrArray *programs);

/* table.c: the table for these programs' kernels, and why they cannot have one without marks, or NULL. */
const char *kernel_table_text(struct pass *pass, const GPtrArray *programs, const GPtrArray *marks);
struct obstacle *
kernel_table_clash(struct pass *pass, const GPtrArray *programs,
                   const struct offset **culprit); /* the new offset whose refusal may end it; may be NULL */

#endif
