/* Messages as a compiler prints them:
 *
 *     host.c:12:19: warning: what is wrong [rule]
 *        12 |     cl_mem tile = clCreateSubBuffer(...);
 *           |                   ^~~~~~~~~~~~~~~~~
 *     host.c:20:5: note: a link in the chain of reasons
 *       help: what to do
 */
#include "report/entries.h"

#include <string.h>

enum { WIDEST_EXCERPT = 160, LEAD_IN = 40, PLACES_SHOWN = 6 };

#define BOLD "1"
#define GREEN "1;32"
#define CYAN "1;36"

struct printer {
    GString *out;
    struct arena *arena;
    const struct outcome *outcome;
    struct text_style style;
};

static void paint(const struct printer *printer, const char *colour, const char *text)
{
    if (printer->style.has_colour)
        g_string_append_printf(printer->out, "\033[%sm%s\033[0m", colour, text);
    else
        g_string_append(printer->out, text);
}

static void print_heading(const struct printer *printer, struct span at, enum level level, const char *text)
{
    static const char *const colours[] = {[LEVEL_NOTE] = CYAN, [LEVEL_WARNING] = "1;35", [LEVEL_ERROR] = "1;31"};
    struct arena *arena = printer->arena;
    struct position position = span_position(at);
    paint(printer, BOLD,
          at.source
              ? arena_printf(arena, "%s:%u:%u: ", printable(arena, at.source->name), position.line, position.column)
              : "clmigrate: ");
    paint(printer, colours[level], arena_printf(arena, "%s: ", level_name(level)));
    g_string_append(printer->out, printable(arena, text));
}

static const char *shown(const struct printer *printer, struct source *source, uint32_t begin, uint32_t end)
{
    return printable(printer->arena, span_text((struct span){source, begin, end}));
}

/* Tabs are repeated, so that the marks line up however wide they are shown. */
static void append_marks(GString *out, const char *text, char mark)
{
    for (; *text; text = g_utf8_next_char(text)) {
        g_string_append_c(out, *text == '\t' && mark == ' ' ? '\t' : mark);
        if (g_unichar_iswide(g_utf8_get_char(text)))
            g_string_append_c(out, mark);
    }
}

static void print_excerpt(const struct printer *printer, struct span at)
{
    struct span line = span_line(at);
    if (!at.source || line.begin == line.end || at.end == 0) /* the last: it is about the whole file */
        return;
    uint32_t begin = CLAMP(at.begin, line.begin, line.end);
    bool is_cut = line.end - line.begin > WIDEST_EXCERPT && begin - line.begin > WIDEST_EXCERPT - LEAD_IN;
    uint32_t first = is_cut ? begin - LEAD_IN : line.begin, last = MIN(line.end, first + WIDEST_EXCERPT);
    const char *lead =
        arena_printf(printer->arena, "%s%s", is_cut ? "..." : "", shown(printer, at.source, first, begin));
    const char *number = arena_printf(printer->arena, "%5u", span_position(at).line);
    g_string_append_printf(printer->out, "%s | %s%s%s\n%*s | ", number, lead, shown(printer, at.source, begin, last),
                           last < line.end ? "..." : "", (int)strlen(number), "");
    append_marks(printer->out, lead, ' ');

    g_autoptr(GString) marks = g_string_new("");
    append_marks(marks, shown(printer, at.source, begin, CLAMP(at.end, begin, last)), '~');
    paint(printer, GREEN, g_string_overwrite(marks, 0, "^")->str);
    g_string_append_c(printer->out, '\n');
}

static void print_line(const struct printer *printer, const char *label, const char *text)
{
    paint(printer, CYAN, arena_printf(printer->arena, "  %s: ", label));
    g_string_append_printf(printer->out, "%s\n", printable(printer->arena, text));
}

static void print_repeats(const struct printer *printer, const GPtrArray *repeats)
{
    g_autoptr(GString) places = g_string_new("");
    for (unsigned i = 0; i < MIN(repeats->len, PLACES_SHOWN); i++) {
        struct span at = ((struct message *)repeats->pdata[i])->at;
        g_string_append_printf(places, "%s%s:%u", i ? ", " : "", at.source ? at.source->name : "",
                               span_position(at).line);
    }
    if (repeats->len > PLACES_SHOWN)
        g_string_append_printf(places, " and %u more, which --verbose lists", repeats->len - PLACES_SHOWN);
    print_line(printer, "likewise", places->str);
}

/* The worst origin of an entry's sites, and how many have it; nothing if it is not about sites. */
static void print_risk(const struct printer *printer, const struct report_entry *entry)
{
    unsigned counts[ORIGIN_ANY + 1] = {0}, total = 0;
    for (unsigned i = 0; i <= entry->repeats->len; i++) {
        const struct message *message = i ? entry->repeats->pdata[i - 1] : entry->message;
        const struct site *site = site_of_finding(message->finding);
        counts[site ? origin_risk(printer->outcome, site) : 0] += site != NULL;
        total += site != NULL;
    }
    enum origin_risk worst = counts[ORIGIN_ANY] ? ORIGIN_ANY : counts[ORIGIN_ALIGNED] ? ORIGIN_ALIGNED : ORIGIN_ZERO;
    if (total)
        print_line(printer, "origin",
                   counts[worst] == total ? origin_risk_text(worst)
                                          : arena_printf(printer->arena, "%s at %u of these %u sites",
                                                         origin_risk_text(worst), counts[worst], total));
}

/* A guarded site has two messages, and the second goes on from the first. */
static void print_entry(const struct printer *printer, const struct report_entry *entry, bool goes_on)
{
    const struct message *message = entry->message;
    const struct finding *finding = message->finding;
    print_heading(printer, message->at, finding->level, finding->message);
    g_string_append_printf(printer->out, " [%s]\n", finding->rule->name);
    if (printer->style.is_quiet)
        return;
    if (!goes_on)
        print_excerpt(printer, message->at);
    FOR_EACH (const struct step *, step, message->chain) {
        print_heading(printer, step->at, LEVEL_NOTE, step->text);
        g_string_append_c(printer->out, '\n');
    }
    if (entry->repeats->len)
        print_repeats(printer, entry->repeats);
    if (!goes_on || entry->repeats->len)
        print_risk(printer, entry);
    if (entry->mechanics->len)
        print_line(printer, "with",
                   arena_printf(printer->arena, "%s; --verbose lists them",
                                count_by_rule(printer->arena, entry->mechanics, ", ")));
    if (finding->advice)
        print_line(printer, "help", finding->advice);
}

void report_text(GString *out, const struct outcome *outcome, struct text_style style)
{
    const struct printer printer = {out, outcome->arena, outcome, style};
    struct span last = {0};
    FOR_EACH (const struct report_entry *, entry, outcome_entries(outcome, !style.lists_all && !style.is_quiet)) {
        const struct message *message = entry->message;
        bool is_finding = message->finding->level != LEVEL_NOTE;
        if ((!style.shows_fixed && message->is_fixed) || (!is_finding && style.is_quiet))
            continue;
        print_entry(&printer, entry, !style.lists_all && span_equal(last, message->at));
        last = message->at;
    }
    if (style.counts_rules && outcome->messages->len)
        g_string_append_printf(out, "%s\n", count_by_rule(outcome->arena, outcome->messages, "\n"));
    if (style.is_quiet)
        return;
    FOR_EACH (const struct file_change *, change, outcome->is_written ? outcome->migration->changes : NULL)
        g_string_append_printf(out, change->before->is_new ? "created %s; add it to version control\n" : "rewrote %s\n",
                               printable(outcome->arena, change->before->name));
    const unsigned unproven = outcome->migration->unproven_accesses;
    if (unproven)
        g_string_append_printf(out, "%u more %s not proven to be aligned; --accesses=all shows and fixes %s\n",
                               unproven, unproven == 1 ? "access is" : "accesses are", unproven == 1 ? "it" : "them");
    paint(&printer, BOLD, outcome_summary(outcome));
    g_string_append_c(out, '\n');
}
