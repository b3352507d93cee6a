/* How a program gets at OpenCL's functions: by linking, or through a loader of its own that may have only some. */
#ifndef PROOFS_VIEW_API_ACCESS_H
#define PROOFS_VIEW_API_ACCESS_H

#include "model/project.h"
#include "model/token.h"

/* Whether the program has a function's name as a macro, a pointer or a function with a body. A macro that only
 * redirects it to its twin for some lines does not count. */
bool program_defines(struct project *project, const struct program *program, const char *function);
bool is_redirected_at(struct span at, const char *function);

/* Whether code that is added to the program can call a function of the API by its name. */
bool can_call_by_name(struct project *project, const struct program *program, const char *function);

/* Else the way through the program's table of loaded functions, "api.clFinish", if a header declares one that has it.
 */
const char *call_through_table(struct project *project, const struct program *program, const char *function);

/* Whether a known call lies in a function that a loader's macro puts in the API's place, which its twin would call
 * again. */
bool call_is_behind_macro(struct project *project, const struct program *program, const struct node *call);

/* A macro under a function's own name that traces, counts or checks its calls; or NULL. */
const struct macro *wrapper_macro(struct project *project, const struct program *program, const char *function);

/* Whether such macros can wrap the twin instead: they take arguments, and only code that names the function in the
 * project's files goes through them. Else the reason to keep a site; NULL for no macro. */
bool wrappers_can_move(struct project *project, const struct program *program, const char *function);
struct obstacle *macro_is_bypassed(struct arena *arena, const struct macro *wrapper);

/* In LOAD(clFinish) a function's name is quoted or pasted, and calls nothing. */
bool name_is_quoted(struct project *project, const struct program *program, const struct token *name);
bool name_gives_address(struct project *project, const struct token *name); /* of the function, in some expansion */

/* Whether a call goes through a pointer that holds only functions which the program names, and none that it looks up.
 */
bool pointer_holds_named(struct project *project, const struct node *call);

/* The text of a known call's pointer, if the function's name can take its place; else no place. */
struct span replaceable_pointer(struct project *project, const struct node *call);

/* The name in an inactive declaration of a function, with which a build without the OpenCL headers compiles the same
 * calls; or NULL. */
const struct token *api_stub_for(struct project *project, const struct program *program, const char *function);

#endif
