/* What a program does when a sub-buffer is refused. If it ends there, no run that worked has seen that error. */
#ifndef PROOFS_VIEW_FAILURE_H
#define PROOFS_VIEW_FAILURE_H

#include "facts/flow/sites.h"

/* Proven, for each of a site's calls: an error ends the process. */
bool failure_is_fatal(struct project *project, const struct site *site);

/* Whether a slice may be cut from a slice in these programs (struct program), and the driver's error for that always
 * ends the run. A view can then add the two origins. */
bool slices_may_nest(struct project *project, const GPtrArray *programs);

/* Whether the program may go on to a launch although a setter has refused one of a site's slices, and so would have to
 * be ended there. */
bool setter_may_go_unchecked(struct project *project, const struct site *site, const struct node *setter);
bool refusals_may_go_unchecked(struct project *project, const GPtrArray *programs); /* for any site and setter */

/* The same for the setters of the C++ bindings, in a build where those do not throw. */
bool bindings_may_ignore_refusals(struct project *project, const GPtrArray *programs);

#endif
