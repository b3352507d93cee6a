/* The tool's own JSON. docs/command-line.md describes it; within a version, keys are only ever added. */
#include "report/json_text.h"
#include "report/report.h"

enum { JSON_VERSION = 1 };

static json_t *add_place(json_t *object, const struct outcome *outcome, struct span at)
{
    struct position begin = span_position(at), end = span_position(span_finish(at));
    json_t *place =
        json_pack("{so si si si si}", "file", json_text(at.source ? outcome_path(outcome, at.source) : NULL), "line",
                  begin.line, "column", begin.column, "end_line", end.line, "end_column", end.column);
    json_object_update(object, place);
    json_decref(place);
    return object;
}

static json_t *describe_message(const struct outcome *outcome, const struct message *message)
{
    const struct finding *finding = message->finding;
    json_t *chain = json_array();
    FOR_EACH (const struct step *, step, message->chain)
        json_array_append_new(chain, add_place(json_pack("{so}", "message", json_text(step->text)), outcome, step->at));
    json_t *object =
        json_pack("{ss ss so so sb}", "rule", finding->rule->name, "level", level_name(finding->level), "message",
                  json_text(finding->message), "advice", json_text(finding->advice), "fixed", message->is_fixed);
    json_object_set_new(add_place(object, outcome, message->at), "chain", chain);
    return object;
}

static json_t *describe_group(const struct outcome *outcome, const struct group *group)
{
    json_t *sites = json_array(), *parameters = json_array();
    static const char *const risks[] = {[ORIGIN_ZERO] = "zero", [ORIGIN_ALIGNED] = "aligned", [ORIGIN_ANY] = "any"};
    FOR_EACH (const struct site *, site, group->sites)
        json_array_append_new(sites, add_place(json_pack("{ss}", "origin", risks[origin_risk(outcome, site)]), outcome,
                                               outcome_place(outcome, site->at)));
    FOR_EACH (const struct kernel_parameter *, parameter, group->parameters)
        json_array_append_new(parameters, json_pack("{so so}", "kernel", json_text(parameter->kernel->name),
                                                    "parameter", json_text(parameter->name)));
    return json_pack("{ss sb so so}", "form", group_form_name(group), "already_migrated", group->is_migrated, "sites",
                     sites, "parameters", parameters);
}

static json_t *describe_change(const struct outcome *outcome, const struct file_change *change)
{
    return json_pack("{so sb}", "file", json_text(outcome_path(outcome, change->before)), "new",
                     change->before->is_new);
}

void report_json(GString *out, const struct outcome *outcome)
{
    const struct migration *migration = outcome->migration;
    json_t *findings = json_array(), *groups = json_array(), *changes = json_array();
    FOR_EACH (const struct message *, message, outcome->messages)
        json_array_append_new(findings, describe_message(outcome, message));
    FOR_EACH (const struct group *, group, migration->plan->groups)
        json_array_append_new(groups, describe_group(outcome, group));
    FOR_EACH (const struct file_change *, change, migration->changes)
        json_array_append_new(changes, describe_change(outcome, change));
    json_append(out,
                json_pack("{si sb s{si si si si} so so so}", "version", JSON_VERSION, "written", outcome->is_written,
                          "sites", "migrated", migration->sites_migrated, "guarded", migration->sites_guarded, "kept",
                          migration->sites_kept, "suppressed", migration->sites_suppressed, "findings", findings,
                          "groups", groups, "changes", changes));
}
