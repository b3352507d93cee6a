/* Holds a round's result against what was there before: the compiler must have nothing new to say. */
#include "driver/stages.h"
#include "edit/embedding.h"

#include <stdlib.h>

struct complaint {
    const struct unit *unit;
    const struct diagnostic *diagnostic;
    const char *kind;
};

/* A rewrite renames things and moves lines, so complaints compare by file and by their words outside quotes. */
static const char *kind_of(const struct source *file, const char *message)
{
    g_autoptr(GString) kind = g_string_new(file->path);
    bool is_quoted = false;
    for (const char *at = message; *at; at++) {
        is_quoted ^= *at == '\'';
        if (!is_quoted && !g_ascii_isdigit(*at))
            g_string_append_c(kind, *at);
    }
    return g_intern_string(kind->str);
}

static void add_complaints(struct arena *arena, const struct unit *unit, GHashTable *seen, GPtrArray *complaints)
{
    g_autoptr(GPtrArray) diagnostics = g_ptr_array_new();
    g_ptr_array_extend(diagnostics, unit->diagnostics, NULL, NULL);
    if (unit->failure) {
        struct diagnostic *failure = ARENA_NEW(arena, struct diagnostic);
        *failure = (struct diagnostic){{unit->source, 0, 0}, unit->failure, true};
        g_ptr_array_add(diagnostics, failure);
    }
    FOR_EACH (const struct diagnostic *, diagnostic, diagnostics) {
        struct span at = embedding_locate(diagnostic->at.source ? diagnostic->at : (struct span){unit->source, 0, 0});
        const char *kind = kind_of(at.source ? at.source : unit->source, diagnostic->message);
        if (!g_hash_table_add(seen, arena_printf(arena, "%u %s", at.begin, kind)))
            continue;
        struct complaint *complaint = ARENA_NEW(arena, struct complaint);
        *complaint = (struct complaint){unit, diagnostic, kind};
        g_ptr_array_add(complaints, complaint);
    }
}

/* A file that has its declarations first may be built as C89, and must stay so. */
static void add_late_declaration(struct arena *arena, const struct unit *unit, GPtrArray *complaints)
{
    if (unit->language != LANGUAGE_C || unit_declares_first(unit))
        return;
    struct diagnostic *diagnostic = ARENA_NEW(arena, struct diagnostic);
    *diagnostic = (struct diagnostic){unit_late_declaration(unit)->expansion,
                                      "C89 forbids a declaration after a statement", false};
    struct complaint *complaint = ARENA_NEW(arena, struct complaint);
    *complaint = (struct complaint){unit, diagnostic, kind_of(unit->source, diagnostic->message)};
    g_ptr_array_add(complaints, complaint);
}

static GPtrArray *complaints_of(struct project *project)
{
    GPtrArray *complaints = arena_list(project->arena);
    GHashTable *seen = arena_text_table(project->arena);
    FOR_EACH (const struct unit *, unit, project->hosts) {
        add_complaints(project->arena, unit, seen, complaints);
        add_late_declaration(project->arena, unit, complaints);
        FOR_EACH (const struct unit *, build, unit->builds)
            add_complaints(project->arena, build, seen, complaints);
    }
    FOR_EACH (const struct kernel_text *, text, project->kernel_texts)
        FOR_EACH (const struct unit *, unit, text->units)
            add_complaints(project->arena, unit, seen, complaints);
    return complaints;
}

/* The nearest edit, of those that are made and do not merely lay out. */
static const struct edit *nearest_edit(const struct file_change *change, uint32_t offset, long *distance)
{
    const struct edit *nearest = NULL;
    FOR_EACH (const struct edit *, edit, change ? change->edits : NULL) {
        long away = offset < edit->span.begin ? (long)edit->span.begin - offset : MAX((long)offset - edit->span.end, 0);
        if (edit->finding && (!nearest || away < *distance)) {
            nearest = edit;
            *distance = away;
        }
    }
    return nearest;
}

static const struct edit *culprit_of(struct round *round, const struct complaint *complaint, long *distance)
{
    struct span at = place_before(round->project, round->changes, complaint->diagnostic->at);
    const struct edit *culprit =
        at.source ? nearest_edit(change_of(round->changes, at.source->path), at.begin, distance) : NULL;
    FOR_EACH (struct source *, source, culprit ? NULL : complaint->unit->sources) {
        const struct source *file = embedding_locate((struct span){source, 0, 0}).source;
        if (file && (culprit = nearest_edit(change_of(round->changes, file->path), 0, distance))) {
            *distance = G_MAXLONG - 1;
            break;
        }
    }
    return culprit;
}

/* Of several complaints of one kind, the new one is taken to be that nearest to an edit. */
static void blame(struct round *round, const GPtrArray *complaints)
{
    const struct edit *culprit = NULL;
    const struct diagnostic *said = NULL;
    long least = G_MAXLONG;
    FOR_EACH (const struct complaint *, complaint, complaints) {
        long distance = G_MAXLONG;
        const struct edit *edit = culprit_of(round, complaint, &distance);
        if (edit && distance < least) {
            culprit = edit;
            said = complaint->diagnostic;
            least = distance;
        }
    }
    if (!culprit)
        return;
    const char *reason = arena_printf(round->project->arena, "the rewritten code would bring a new %s: %s",
                                      said->is_error ? "error" : "warning", said->message);
    project_explain(round->project, "%s:%u: %s", culprit->span.source->name, span_position(culprit->span).line, reason);
    refuse_finding(round, culprit->finding,
                   (struct obstacle){.rule = "kept-unverified",
                                     .at = culprit->span,
                                     .reason = reason,
                                     .advice = "check the -I and -D options; if they are right, please report this"});
}

void check_result(struct round *round)
{
    struct arena *arena = round->project->arena;
    GHashTable *before = arena_text_table(arena), *after = arena_text_table(arena);
    const GPtrArray *complaints = complaints_of(round->result);
    FOR_EACH (struct complaint *, complaint, complaints->len ? complaints_of(round->project) : NULL)
        g_ptr_array_add(table_list(arena, before, complaint->kind), complaint);
    FOR_EACH (struct complaint *, complaint, complaints)
        g_ptr_array_add(table_list(arena, after, complaint->kind), complaint);
    /* An error brings warnings in its train, so those are judged only when there is no new error. */
    for (int of_errors = 1; of_errors >= 0 && !plan_is_refused(round->plan) && !round->has_failed; of_errors--) {
        FOR_EACH (const struct complaint *, complaint, complaints) {
            const GPtrArray *alike = g_hash_table_lookup(after, complaint->kind);
            if (alike->pdata[0] == complaint && complaint->diagnostic->is_error == of_errors &&
                alike->len > table_list(arena, before, complaint->kind)->len)
                blame(round, alike);
        }
    }
}
