/* What a host may do to a kernel's types while it runs. All of this is read from text, and can only make a type less
 * certain. */
#include "proofs/alignment/host_choices.h"
#include "edit/embedding_map.h"
#include "facts/calls/calls.h"
#include "facts/link/link.h"
#include "facts/values/values.h"
#include "kernels/custody.h"
#include "kernels/text_calls.h"
#include "model/token.h"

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

/* An #if among a call's arguments, or in an initialiser, may choose another. */
static bool has_rival(const struct node *text)
{
    return node_user(text) && span_has_directive(node_user(text)->expansion);
}

static bool is_put_together(struct project *project, const struct node *text, GHashTable *visited);

/* A function of the standard libraries that only copies its arguments' text, and prints their numbers. */
static bool joins_text(const struct node *call)
{
    static const char *const NAMES[] = {"snprintf",
                                        "sprintf",
                                        "strcat",
                                        "strncat",
                                        "strcpy",
                                        "strncpy",
                                        "strlen",
                                        "c_str",
                                        "data",
                                        "str",
                                        "append",
                                        "to_string",
                                        "operator+",
                                        "operator+=",
                                        "operator=",
                                        "operator<<",
                                        "basic_string",
                                        "basic_ostringstream",
                                        "basic_stringstream",
                                        NULL};
    return node_is(call, NODE_CALL) && call->symbol && call->symbol->is_system &&
           g_strv_contains(NAMES, call->symbol->name);
}

static bool operands_are_pieces(struct project *project, const struct node *node, GHashTable *visited)
{
    for (unsigned i = node->kind != NODE_BINARY; i < node->count; i++)
        if (!is_put_together(project, node->children[i], visited))
            return false;
    return true;
}

/* Whether an inactive branch does nothing but `strcat(name, "...");` or `name += "...";`. */
static bool appends_literals(struct span text, const char *name)
{
    FOR_EACH_TOKEN_IN (token, text)
        if (!token->in_directive && token->kind != TOKEN_STRING && !token_is(token, name) &&
            !token_is_any(token, "strcat += ( , ) ;"))
            return false;
    return text.begin < text.end && span_has_word(text, name);
}

static bool is_given_pieces(struct project *project, const struct write *write, GHashTable *visited)
{
    if (write->kind == WRITE_UNSEEN)
        return appends_literals(write->at->spelling, write->mention->symbol->name);
    if (write->kind != WRITE_LENT)
        return write->value && (write->target == write->mention ? is_put_together(project, write->value, visited)
                                                                : write->value->has_value);
    /* `stream << a << b` lends the stream to the first call only. */
    const struct node *call = write->at;
    while (joins_text(call) && joins_text(node_user(call)))
        call = node_user(call);
    return joins_text(call) && operands_are_pieces(project, call, visited);
}

static bool holds_pieces(struct project *project, const struct node *name, GHashTable *visited)
{
    const struct symbol *variable = name->symbol;
    const struct node *definition = variable->definition;
    if (!g_hash_table_add(visited, (void *)variable))
        return true;
    const struct writes *writes = writes_of(project, name->unit, variable);
    const bool is_own = variable->kind == SYMBOL_LOCAL && variable->type->kind != TYPE_REFERENCE;
    if (!definition || !(is_own || surely(writes->is_complete)))
        return false;
    FOR_EACH (const struct write *, write, writes->all)
        if (!is_given_pieces(project, write, visited))
            return false;
    if (variable->kind != SYMBOL_PARAMETER)
        return !definition->count || is_put_together(project, definition->children[0], visited);
    if (definition->count && !is_put_together(project, definition->children[0], visited))
        return false;
    const struct node *function = definition->parent;
    if (!node_is(function, NODE_FUNCTION) || function_is_main(function) || !surely(callers_are_seen(project, function)))
        return false;
    FOR_EACH (const struct node *, call, link_callers(project, function))
        if (!is_put_together(project, call_argument_for(call, definition), visited))
            return false;
    return true;
}

/* Whether a text holds nothing but the project's literals, and numbers. */
static bool is_put_together(struct project *project, const struct node *text, GHashTable *visited)
{
    text = node_bare(text);
    if (!text || !text->type || text->is_unsettled || has_rival(text))
        return false;
    const struct type *type = type_referent(text->type);
    if (node_is_null(text) || is_written_out(text) || text->kind == NODE_DEFAULT || text->kind == NODE_NUMBER ||
        type->kind == TYPE_FLOAT || (type->kind == TYPE_INTEGER && type->size > 1))
        return true;
    if (node_variable(text))
        return holds_pieces(project, text, visited);
    return (text->kind == NODE_CHOICE || text->op == OP_ADD || joins_text(text)) &&
           operands_are_pieces(project, text, visited);
}

static enum build_knowledge knowledge_of(struct project *project, const struct node *build)
{
    const struct node *options = call_argument(build, ROLE_TEXT);
    bool are_written_out = true;
    FOR_EACH (const struct frame *, frame, options ? flow_frames(project, build) : NULL) {
        const struct node *given = value_origin(project, frame, options).node;
        are_written_out &= (node_is_null(given) || is_written_out(given)) && !has_rival(given);
    }
    g_autoptr(GHashTable) visited = g_hash_table_new(NULL, NULL);
    return are_written_out                              ? OPTIONS_WRITTEN_OUT
           : is_put_together(project, options, visited) ? OPTIONS_PUT_TOGETHER
                                                        : OPTIONS_UNSEEN;
}

/* A text before the kernels' may define what an option would. */
static bool joins_texts(const struct node *creation)
{
    const struct node *count = call_argument(creation, ROLE_COUNT);
    return count && !(count->has_value && count->value == 1);
}

static enum build_knowledge least_knowledge(struct project *project)
{
    enum build_knowledge least = OPTIONS_WRITTEN_OUT;
    bool builds = false;
    FOR_EACH (const struct node *, call, link_known_calls(project)) {
        enum build_knowledge own = call_kind(call) == CALL_BUILD_PROGRAM ? knowledge_of(project, call)
                                   : call_kind(call) == CALL_CREATE_PROGRAM && joins_texts(call) ? OPTIONS_PUT_TOGETHER
                                                                                                 : OPTIONS_WRITTEN_OUT;
        least = MAX(least, own);
        builds |= call_kind(call) == CALL_BUILD_PROGRAM;
    }
    return builds ? least : OPTIONS_UNSEEN;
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

/* The strings (struct node) that are seen to be looked for in a text on its way to the driver. */
static GPtrArray *find_needles(struct project *project)
{
    GPtrArray *needles = arena_list(project->arena);
    FOR_EACH (const struct node *, call, link_known_calls(project)) {
        const struct custody *custody = call_kind(call) == CALL_CREATE_PROGRAM ? custody_before(project, call) : NULL;
        FOR_EACH (const struct node *, needle, custody ? custody->constants[BEARING_NEEDLE] : NULL)
            if (needle->kind == NODE_STRING)
                list_add_once(needles, needle);
    }
    return needles;
}

/* Whether a call is seen to look for another of its arguments, and not for this one. */
static bool is_replacement(const GPtrArray *needles, const struct node *call, const struct node *literal)
{
    bool has_pattern = text_call_of(call).effect == TEXT_REPLACED;
    FOR_EACH (const struct node *, needle, needles)
        has_pattern |= node_within(needle, call);
    return has_pattern && !list_has(needles, literal);
}

/* A pattern may wait in a variable or a table. */
static bool is_stored(const struct node *literal)
{
    const struct node *user = node_user(literal);
    while (node_is(user, NODE_CALL) && user->symbol && user->symbol->is_constructor)
        user = node_user(user);
    return !node_is(user, NODE_CALL);
}

/* The pattern of a replacement may pass through a constructor, as of std::regex, on its way to the call. */
static bool is_searched_for(const GRegex *searching, const GPtrArray *needles, const struct node *literal)
{
    if (is_stored(literal) && list_has(needles, literal))
        return true;
    for (const struct node *call = node_user(literal); node_is(call, NODE_CALL) && call->symbol;
         call = node_user(call)) {
        if (g_regex_match(searching, call->symbol->name, 0, NULL))
            return !is_replacement(needles, call, literal);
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
    const GPtrArray *needles = find_needles(project);
    FOR_EACH (const struct unit *, unit, project->hosts) {
        FOR_EACH (const struct node *, root, unit->roots) {
            FOR_EACH_NODE (node, root) {
                if (node->kind != NODE_STRING || !node->text)
                    continue;
                add_formatted(project, choices, option, node);
                if (node->text_size > 1 && is_searched_for(searching, needles, node))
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
    *choices = (struct host_choices){least_knowledge(project), arena_table(project->arena), arena_list(project->arena)};
    read_literals(project, choices);
    return choices;
}

static bool is_configured(const struct settings *settings, const char *name)
{
    FOR_EACH (const char *, flag, settings->kernel_flags)
        if (g_str_has_prefix(flag, "-D") && g_str_has_prefix(flag + 2, name) && flag[2 + strlen(name)] &&
            strchr("=(", flag[2 + strlen(name)]))
            return true;
    return false;
}

bool option_is_open(struct project *project, const char *name)
{
    const struct host_choices *choices = host_choices(project);
    return (choices->options == OPTIONS_UNSEEN || g_str_has_prefix(name, MASK_PREFIX) ||
            g_hash_table_contains(choices->formatted, name)) &&
           !is_configured(project->settings, name);
}

bool default_is_open(struct project *project, const struct type_alias *alias)
{
    return alias_is_default(alias) && host_choices(project)->options != OPTIONS_WRITTEN_OUT &&
           !is_configured(project->settings, token_name(alias->name));
}
