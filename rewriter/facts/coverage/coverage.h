/* What the parse of a host does not show, and its place in the model.
 *
 * A tree is one build of a file. These two steps make it stand for all builds, so that no analysis has to search
 * tokens:
 * - A branch that holds OpenCL work and can be parsed here gets a parse of its own. The functions that come out
 *   differently join their unit as copies, and a call goes to every copy.
 * - An inactive branch, a macro that another build defines differently, and text that a parse error deleted each become
 * a NODE_UNSEEN, which may read and write whatever it names.
 * - A constant that another build defines differently loses its value, and `is_unsettled` says why.
 * That active code under an #if may be absent is known to facts/control. */
#ifndef FACTS_COVERAGE_COVERAGE_H
#define FACTS_COVERAGE_COVERAGE_H

#include "model/obstacle.h"
#include "model/project.h"

/* The `text` of a NODE_UNSEEN that stands for what a parse error deleted. */
extern const char CAUSE_ERROR[];

/* Before the link, for units that have not been through it. */
void parse_other_builds(struct project *project);

/* Part of the link. Fills each unit's `unseen`. */
void mark_unseen_code(struct project *project);

/* Whether every build gives an expression the same constants, or a NODE_FUNCTION the same
 * effects. These are never no. */
struct answer value_is_settled(const struct node *expression);
struct answer function_is_settled(const struct node *function);

/* The places (struct span) where unseen code that no parse shows names a word, also through macros; or NULL. */
const GPtrArray *unseen_mentions(struct project *project, const char *word);

/* The parse error or run-time look-up that leaves a call without a body although the project may have one, or NULL. */
struct obstacle *why_body_is_lost(struct project *project, const struct node *call);

/* The advice for a parse error. */
extern const char MEND_IT[];

#endif
