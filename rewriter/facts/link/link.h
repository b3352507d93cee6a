/* Joins the host units: which definition a name means, who calls whom, and which units make up a program. */
#ifndef FACTS_LINK_LINK_H
#define FACTS_LINK_LINK_H

#include "model/known_call.h"
#include "model/project.h"

/* Fills project->programs and each unit's. */
void link_hosts(struct project *project);

/* The definitions (struct node) that a function or global may mean in a unit. Where a tree holds several, those of
 * other programs are left out, and those of other builds are added. */
const GPtrArray *link_definitions(struct project *project, const struct unit *unit, const struct symbol *symbol);

/* The NODE_FUNCTIONs that a call by name may run, overriders included. flow_callees also follows pointers. */
const GPtrArray *link_callees(struct project *project, const struct node *call);

/* The NODE_CALLs that name a NODE_FUNCTION, and whether it is also named in another way, such as by address. */
const GPtrArray *link_callers(struct project *project, const struct node *function);
bool link_is_address_taken(struct project *project, const struct node *function);

/* The NODE_UNSEENs that name a NODE_FUNCTION, but for those that a parse of another build shows. */
const GPtrArray *link_unseen_callers(struct project *project, const struct node *function);

/* A unit is shipped unless a program of the project owns it and no build may put it in a library. Code that is not
 * in the project may link against those, and against the units that they need. */
bool unit_is_shipped(const struct unit *unit);
bool unit_is_in_library(const struct unit *unit);

/* Such code may also include a header, and so call the functions that it defines. */
bool function_is_in_shipped_header(struct project *project, const struct node *function);

/* Whether such code is shown a NODE_FUNCTION: a shipped file's header names it, or it is marked for export. */
bool function_may_have_users(struct project *project, const struct node *function);

/* Every NODE_NAME, NODE_MEMBER and NODE_ENTRY of a variable or field, in all units; those in a NODE_UNSEEN come last.
 */
const GPtrArray *link_references(struct project *project, const struct unit *unit, const struct symbol *symbol);

/* The same symbol for a variable or field from whichever unit it is seen. */
struct symbol *link_identity(struct project *project, const struct unit *unit, const struct symbol *symbol);

/* Every NODE_CALL that has a row in the table of known calls, in source order. */
const GPtrArray *link_known_calls(const struct project *project);

/* Whether a token names a call that is left out of those, as it lies within the project's own definition of
 * the same function. */
bool link_is_loader_call(const struct project *project, struct span name);

/* Whether a token is the use of a macro that has a function's own name in every build, and spells the call. */
bool link_is_wrapped_call(const struct project *project, struct span name);

/* Adds a call through a pointer, once the flow has shown which function of the API that holds. */
void link_add_known_call(struct project *project, struct node *call, const struct known_call *known);

/* Whether any host node or declaration takes its name from the token at this span. A token that no node accounts for
 * lies in an inactive branch, an unused macro or template, or a statement that a parse error deleted. */
bool link_covers(const struct project *project, struct span token);

#endif
