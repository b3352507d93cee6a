/* What a host may do to a kernel's types while it runs. All of this is read from text, and can only make a type less
 * certain. */
#include "facts/link/link.h"
#include "facts/values/values.h"
#include "proofs/alignment/varying.h"

#include <string.h>

/* A literal that no macro has a part in. */
static bool is_written_out(const struct node *node)
{
    if (!node_is(node, NODE_STRING) || node->place == PLACE_NONE)
        return false;
    FOR_EACH_TOKEN_IN (token, node->spelling)
        if (token->kind != TOKEN_STRING)
            return false;
    return node->place != PLACE_MACRO;
}

static bool has_known_options(struct project *project, const struct node *build)
{
    const struct node *options = call_argument(build, ROLE_TEXT);
    FOR_EACH (const struct frame *, frame, options ? flow_frames(project, build) : NULL) {
        const struct node *given = value_origin(project, frame, options).node;
        if (!node_is_null(given) && !is_written_out(given))
            return false;
    }
    return true;
}

static bool may_define_any(struct project *project)
{
    bool builds = false;
    FOR_EACH (const struct node *, call, link_known_calls(project)) {
        if (call_kind(call) != CALL_BUILD_PROGRAM)
            continue;
        if (!has_known_options(project, call))
            return true;
        builds = true;
    }
    return !builds;
}

/* Whether a format is only given literals for its strings. Each of those gets a parse. */
static bool formats_literals(struct project *project, const struct node *format)
{
    const struct node *call = node_user(format);
    if (!node_is(call, NODE_CALL) || !strchr(format->text, '%'))
        return false;
    for (unsigned i = node_position(format) + 1; i < call->count; i++) {
        if (!call->children[i]->type->element)
            continue;
        const GPtrArray *values = flow_values(project, NULL, call->children[i]);
        if (!values || !values->len || values_of_kind(project, values, VALUE_STRING)->len != values->len)
            return false;
    }
    return true;
}

static void add_formatted(struct project *project, struct host_choices *choices, const GRegex *option,
                          const struct node *literal)
{
    g_autoptr(GMatchInfo) match = NULL;
    for (g_regex_match(option, literal->text, 0, &match); g_match_info_matches(match); g_match_info_next(match, NULL)) {
        g_autofree char *name = g_match_info_fetch(match, 1);
        if (!formats_literals(project, literal))
            g_hash_table_add(choices->formatted, (void *)g_intern_string(name));
    }
}

/* The pattern of a replacement may pass through a constructor, as of std::regex, on its way to the call. */
static bool is_searched_for(const GRegex *searching, const struct node *literal)
{
    for (const struct node *call = node_user(literal); node_is(call, NODE_CALL) && call->symbol;
         call = node_user(call)) {
        if (g_regex_match(searching, call->symbol->name, 0, NULL))
            return true;
        if (!call->symbol->is_constructor)
            break;
    }
    return false;
}

static void read_literals(struct project *project, struct host_choices *choices)
{
    g_autoptr(GRegex) option =
        g_regex_new("(?:-D ?|#define )(\\w+)[= ](?:\\w*%[-\\d.*]*s|\\w*\\{|$)", G_REGEX_RAW, 0, NULL);
    g_autoptr(GRegex) searching =
        g_regex_new("find|replace|strstr|regex|subst|memmem", G_REGEX_RAW | G_REGEX_CASELESS, 0, NULL);
    FOR_EACH (const struct unit *, unit, project->hosts) {
        FOR_EACH (const struct node *, root, unit->roots) {
            FOR_EACH_NODE (node, root) {
                if (node->kind != NODE_STRING || !node->text)
                    continue;
                add_formatted(project, choices, option, node);
                if (node->text_size > 1 && is_searched_for(searching, node))
                    list_add_once(choices->replaced, g_intern_string(node->text));
            }
        }
    }
}

const struct host_choices *host_choices(struct project *project)
{
    static const char QUESTION;
    void **memo = project_memo(project, (struct memo_key){.question = &QUESTION});
    if (*memo)
        return *memo;
    struct host_choices *choices = *memo = ARENA_NEW(project->arena, struct host_choices);
    *choices = (struct host_choices){may_define_any(project), arena_table(project->arena), arena_list(project->arena)};
    read_literals(project, choices);
    return choices;
}
