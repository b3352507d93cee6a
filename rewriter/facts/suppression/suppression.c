/* Four ways to say "leave this alone", each a function below. The comments are
 *
 *     clmigrate: ignore[RULE, ...]         above a statement, inside it, or after it on its last line
 *     clmigrate: ignore-file[RULE, ...]    anywhere in the file
 *
 * and without the brackets they mean every rule. */
#include "facts/suppression/suppression.h"

#include "edit/embedding.h"
#include "facts/suppression/baseline.h"
#include "scan/scan.h"

#include <string.h>

static bool is_in_family(const char *family, const char *rule)
{
    size_t length = strlen(family);
    return strncmp(family, rule, length) == 0 && (!rule[length] || rule[length] == '-');
}

bool selector_matches(const char *selector, const char *rule)
{
    return strcmp(selector, "all") == 0 || is_in_family(selector, rule);
}

/* A message names the form too, as in sub-buffer-view, and whoever copies that name means the site. */
static bool selector_covers(const char *selector, const char *rule)
{
    return selector_matches(selector, rule) || (strcmp(rule, SITE_RULE) == 0 && is_in_family(SITE_RULE, selector));
}

static bool any_matches(const GPtrArray *selectors, const char *rule)
{
    FOR_EACH (const char *, selector, selectors)
        if (selector_covers(selector, rule))
            return true;
    return false;
}

/* Selecting the migration of sites also selects the reasons why one is kept, and input that cannot be read is reported
 * whatever is selected. Either can still be ignored. */
bool rule_is_deselected(const struct settings *settings, const char *rule)
{
    const GPtrArray *selected = settings->selected_rules;
    if (any_matches(settings->ignored_rules, rule))
        return true;
    if (!selected->len || any_matches(selected, rule) || selector_matches("input", rule))
        return false;
    return !(selector_matches("kept", rule) && any_matches(selected, SITE_RULE));
}

struct directions comment_directions(const struct token *comment)
{
    struct span span = comment->span;
    g_autofree char *text = g_strndup(span.source->bytes + span.begin, span.end - span.begin);
    char *rest = strstr(text, COMMENT_MARKER);
    if (!rest)
        return (struct directions){0};
    rest = g_strchug(rest + strlen(COMMENT_MARKER));
    size_t length = strspn(rest, G_CSET_a_2_z "-");
    bool covers_file = length == strlen("ignore-file") && g_str_has_prefix(rest, "ignore-file");
    if (!covers_file && !(length == strlen("ignore") && g_str_has_prefix(rest, "ignore")))
        return (struct directions){0};
    rest = g_strchug(rest + length);
    rest[strcspn(rest, "]")] = '\0';
    char **selectors = g_strsplit(*rest == '[' ? rest + 1 : "all", ",", -1);
    for (char **selector = selectors; *selector; selector++)
        g_strstrip(*selector);
    return (struct directions){selectors, covers_file};
}

static bool comment_covers(const struct token *comment, const char *rule, struct span reach)
{
    struct directions directions = comment_directions(comment);
    g_auto(GStrv) selectors = directions.selectors;
    if (!directions.covers_file && (comment->span.begin < reach.begin || comment->span.begin >= reach.end))
        return false;
    for (char **selector = selectors; selector && *selector; selector++)
        if (selector_covers(*selector, rule))
            return true;
    return false;
}

static bool ends_statement(const struct token *token, const struct token *inside)
{
    return token->in_directive != inside->in_directive || token->starts_directive || token_is(token, ";") ||
           token_is(token, "{") || token_is(token, "}");
}

/* From the line after the statement before to the end of this statement's last line. */
static struct span comment_reach(struct span at)
{
    const struct token *inside = token_from(at.source, at.begin), *before = inside, *last = inside;
    struct span line = span_line(at);
    if (!inside)
        return line;
    do
        before = token_previous(before);
    while (before && (!ends_statement(before, inside) || before->span.begin >= line.begin));
    while (!ends_statement(last, inside) && token_next(last) && token_next(last)->in_directive == inside->in_directive)
        last = token_next(last);
    return (struct span){at.source, before ? span_line(before->span).end : 0, span_line(last->span).end};
}

/* Other languages have comments and statements of their own, so there it is this line or the one above. */
static bool has_foreign_comment(const char *rule, struct span at)
{
    struct span reach = span_line(at);
    const char *bytes = at.source->bytes;
    if (reach.begin)
        reach.begin = span_line((struct span){at.source, reach.begin - 1, reach.begin - 1}).begin;
    for (const char *marker = bytes; (marker = strstr(marker, COMMENT_MARKER)); marker++) {
        struct span rest = {at.source, marker - bytes, marker - bytes + strcspn(marker, "\n")};
        struct span line = span_line(rest);
        bool trails_another = line.end < at.begin && strspn(bytes + line.begin, " \t#/*-;%!") < rest.begin - line.begin;
        if (comment_covers(&(struct token){.span = rest}, rule, trails_another ? (struct span){0} : reach))
            return true;
    }
    return false;
}

static bool has_comment(const char *rule, struct span at)
{
    if (!at.source || !memmem(at.source->bytes, at.source->size, COMMENT_MARKER, strlen(COMMENT_MARKER)))
        return false;
    if (!at.source->embedding && file_kind(at.source->path) == FILE_OTHER && is_other_language(at.source->path))
        return has_foreign_comment(rule, at);
    struct span reach = comment_reach(at);
    size_t count;
    const struct token *tokens = source_tokens(at.source, &count);
    for (const struct token *token = tokens; token < tokens + count; token++)
        if (token->kind == TOKEN_COMMENT && comment_covers(token, rule, reach))
            return true;
    return false;
}

static bool is_in_baseline(struct project *project, const char *rule, struct span at)
{
    GHashTable *baseline = project->settings->baseline;
    return g_hash_table_size(baseline) &&
           g_hash_table_contains(baseline, baseline_fingerprint(project->arena, project->settings, rule, at));
}

/* Lines are those of the files on the disk. In the analysis of the result they have moved, and what they chose is done.
 */
static bool is_not_chosen(struct project *project, struct span at)
{
    if (!project->settings->chosen_lines->len)
        return false;
    if (!at.source || overlay_changes(project->overlay)->len)
        return true;
    at = embedding_locate(at);
    FOR_EACH (const struct chosen_line *, chosen, project->settings->chosen_lines)
        if (strcmp(chosen->path, at.source->path) == 0 && chosen->line == span_position(at).line)
            return false;
    return true;
}

bool rule_is_suppressed(struct project *project, const char *rule, struct span at)
{
    struct span located = at.source ? embedding_locate(at) : at;
    return rule_is_deselected(project->settings, rule) || has_comment(rule, at) ||
           (located.source != at.source && has_comment(rule, located)) || is_in_baseline(project, rule, at);
}

/* A view is migrated already, and the repairs that it needs are not optional. */
bool site_is_suppressed(struct project *project, const struct site *site)
{
    return !site->is_view && (rule_is_suppressed(project, SITE_RULE, site->at) || is_not_chosen(project, site->at));
}

bool finding_is_suppressed(struct project *project, const struct finding *finding)
{
    return rule_is_suppressed(project, finding->rule->name, finding->at) || is_not_chosen(project, finding->at);
}
