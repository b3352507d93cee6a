/* SARIF 2.1.0. Results carry no `fixes`: applying one edit of a group alone would break the program. */
#include "facts/suppression/baseline.h"
#include "report/json_text.h"
#include "report/report.h"

#include <string.h>
#include <xxhash.h>

/* SARIF counts characters where the model counts bytes. */
static int column_of(struct span at)
{
    uint32_t line = MIN(span_line(at).begin, at.begin);
    g_autofree char *lead = g_utf8_make_valid(at.source->bytes + line, at.begin - line);
    return (int)g_utf8_strlen(lead, -1) + 1;
}

/* In SARIF's plain text, square brackets make links and braces make placeholders, but only when `arguments` exist. */
static json_t *message_object(const char *text)
{
    g_autoptr(GString) escaped = g_string_new(text);
    g_string_replace(escaped, "](", "\\](", 0);
    return json_pack("{so}", "text", json_text(escaped->str));
}

static json_t *location(const struct outcome *outcome, struct span at)
{
    if (!at.source)
        return json_object();
    g_autofree char *uri = g_uri_escape_string(outcome_path(outcome, at.source), "/", false);
    struct span end = span_finish(at);
    return json_pack("{s{s{ss ss} s{si si si si}}}", "physicalLocation", "artifactLocation", "uri", uri, "uriBaseId",
                     "%SRCROOT%", "region", "startLine", span_position(at).line, "startColumn", column_of(at),
                     "endLine", span_position(end).line, "endColumn", column_of(end));
}

static json_t *related_locations(const struct outcome *outcome, const GPtrArray *chain)
{
    json_t *related = json_array();
    FOR_EACH (const struct step *, step, chain) {
        json_t *place = location(outcome, step->at);
        json_object_set_new(place, "id", json_integer((json_int_t)json_array_size(related) + 1));
        json_object_set_new(place, "message", message_object(step->text));
        json_array_append_new(related, place);
    }
    return related;
}

static json_t *describe_result(const struct outcome *outcome, const struct message *message, unsigned rule_index,
                               GHashTable *seen)
{
    const struct finding *finding = message->finding;
    struct arena *arena = outcome->arena;
    const char *text =
        finding->advice ? arena_printf(arena, "%s\nhelp: %s", finding->message, finding->advice) : finding->message;
    const char *identity = baseline_fingerprint(arena, outcome->settings, finding->rule->name, finding->at);
    const char *fingerprint =
        arena_printf(arena, "%016llx", (unsigned long long)XXH3_64bits(identity, strlen(identity)));
    /* GitHub reads only this one, and takes results that share it for one. */
    unsigned count = GPOINTER_TO_UINT(g_hash_table_lookup(seen, fingerprint)) + 1;
    g_hash_table_insert(seen, (void *)fingerprint, GUINT_TO_POINTER(count));
    const char *line_hash = arena_printf(arena, "%s:%u", fingerprint, count);
    return json_pack("{ss si ss so s[o] so s{ss ss} s{sb}}", "ruleId", finding->rule->name, "ruleIndex", rule_index,
                     "level", level_name(finding->level), "message", message_object(text), "locations",
                     location(outcome, message->at), "relatedLocations", related_locations(outcome, message->chain),
                     "partialFingerprints", "clmigrate/v1", fingerprint, "primaryLocationLineHash", line_hash,
                     "properties", "fixable", message->is_fixed);
}

static json_t *describe_rule(const struct rule *rule)
{
    const char *explanation = rule->explanation ? rule->explanation : rule->summary;
    return json_pack("{ss s{ss} s{ss} s{ss ss} s{ss}}", "id", rule->name, "shortDescription", "text", rule->summary,
                     "fullDescription", "text", rule->summary, "help", "text", explanation, "markdown", explanation,
                     "defaultConfiguration", "level", level_name(rule->level));
}

void report_sarif(GString *out, const struct outcome *outcome)
{
    g_autoptr(GPtrArray) used = g_ptr_array_new();
    GHashTable *seen = arena_text_table(outcome->arena);
    json_t *rules = json_array(), *results = json_array();
    FOR_EACH (const struct message *, message, outcome->messages) {
        if (message->is_fixed && outcome->is_written)
            continue;
        if (list_add_once(used, message->finding->rule))
            json_array_append_new(rules, describe_rule(message->finding->rule));
        unsigned index = 0;
        g_ptr_array_find(used, message->finding->rule, &index);
        json_array_append_new(results, describe_result(outcome, message, index, seen));
    }
    json_append(out, json_pack("{ss ss s[{s{s{ss ss so}} ss so}]}", "$schema",
                               "https://json.schemastore.org/sarif-2.1.0.json", "version", "2.1.0", "runs", "tool",
                               "driver", "name", "clmigrate", "version", CLMIGRATE_VERSION, "rules", rules,
                               "columnKind", "unicodeCodePoints", "results", results));
}
