/* GitHub's workflow commands, one line for each annotation. GitHub shows only the first ten of a level, so kept sites
 * come first. */
#include "report/report.h"

#include <string.h>

static void append_escaped(GString *out, const char *text, const char *reserved)
{
    for (; *text; text++) {
        if (strchr(reserved, *text))
            g_string_append_printf(out, "%%%02X", *text);
        else
            g_string_append_c(out, g_ascii_iscntrl(*text) && *text != '\t' ? '?' : *text);
    }
}

static void append_properties(GString *out, const struct outcome *outcome, const struct message *message)
{
    if (message->at.source) {
        struct position begin = span_position(message->at), end = span_position(span_finish(message->at));
        g_autofree char *path = g_utf8_make_valid(outcome_path(outcome, message->at.source), -1);
        g_string_append(out, "file=");
        append_escaped(out, path, "%\r\n:,");
        g_string_append_printf(out, ",line=%u,col=%u,", begin.line, begin.column);
        if (end.line == begin.line)
            g_string_append_printf(out, "endColumn=%u,", end.column);
    }
    g_string_append_printf(out, "title=clmigrate (%s)", message->finding->rule->name);
}

static void append_body(GString *out, const struct outcome *outcome, const struct message *message)
{
    struct arena *arena = outcome->arena;
    g_autoptr(GString) body = g_string_new(printable(arena, message->finding->message));
    FOR_EACH (const struct step *, step, message->chain)
        g_string_append_printf(body, "\n%s:%u: %s", printable(arena, outcome_path(outcome, step->at.source)),
                               span_position(step->at).line, printable(arena, step->text));
    if (message->finding->advice)
        g_string_append_printf(body, "\nhelp: %s", printable(arena, message->finding->advice));
    if (message->is_fixed)
        g_string_append(body, "\nRunning clmigrate fixes this.");
    append_escaped(out, body->str, "%\r\n");
}

void report_github(GString *out, const struct outcome *outcome)
{
    FOR_EACH (const struct message *, message, outcome_by_urgency(outcome)) {
        if (message->is_fixed && outcome->is_written)
            continue;
        enum level level = message->finding->level;
        g_string_append_printf(out, "::%s ", level == LEVEL_NOTE ? "notice" : level_name(level));
        append_properties(out, outcome, message);
        g_string_append(out, "::");
        append_body(out, outcome, message);
        g_string_append_c(out, '\n');
    }
    g_string_append_printf(out, "%s\n", outcome_summary(outcome));
}
