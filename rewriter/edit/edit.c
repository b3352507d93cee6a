#include "edit/edit.h"

#include <string.h>

static int compare_edits(gconstpointer left, gconstpointer right)
{
    const struct edit *a = *(struct edit *const *)left, *b = *(struct edit *const *)right;
    int order = span_compare(a->span, b->span);
    if (order || a->span.begin != a->span.end)
        return order;
    if (a->side != b->side)
        return (int)a->side - (int)b->side;
    return a->side == EDIT_OPENING ? b->rank - a->rank : a->rank - b->rank;
}

static bool same_edit(const struct edit *a, const struct edit *b)
{
    return span_equal(a->span, b->span) && a->side == b->side && a->rank == b->rank && strcmp(a->text, b->text) == 0;
}

/* One finding may insert the same text twice, as in "))". */
static bool is_repeat(const struct edit *edit, struct edit *const *kept, unsigned count, GHashTable *matched)
{
    for (unsigned i = count; i-- > 0 && span_equal(kept[i]->span, edit->span);) {
        if (!same_edit(kept[i], edit))
            continue;
        if (edit->span.begin != edit->span.end)
            return true;
        if (kept[i]->finding != edit->finding && g_hash_table_lookup(matched, kept[i]) != edit->finding) {
            g_hash_table_insert(matched, kept[i], edit->finding);
            return true;
        }
    }
    return false;
}

void edits_settle(GPtrArray *edits, GPtrArray *conflicts)
{
    g_autoptr(GHashTable) matched = g_hash_table_new(NULL, NULL);
    g_ptr_array_sort(edits, compare_edits);
    struct edit **kept = (struct edit **)edits->pdata;
    unsigned count = 0;
    for (unsigned i = 0; i < edits->len; i++) {
        struct edit *edit = edits->pdata[i];
        if (is_repeat(edit, kept, count, matched))
            continue;
        if (count && edit->span.begin < kept[count - 1]->span.end) {
            g_ptr_array_add(conflicts, kept[count - 1]);
            g_ptr_array_add(conflicts, edit);
        } else {
            kept[count++] = edit;
        }
    }
    g_ptr_array_set_size(edits, (int)count);
}

static void append_text(GString *result, const struct edit *edit)
{
    const char *newline = source_newline(edit->span.source, edit->span.begin);
    for (const char *at = edit->text; *at; at++) {
        if (*at == '\n' && !edit->is_verbatim && (at == edit->text || at[-1] != '\r'))
            g_string_append(result, newline);
        else
            g_string_append_c(result, *at);
    }
}

GString *edits_splice(const struct source *source, const GPtrArray *edits)
{
    GString *result = g_string_sized_new(source->size);
    uint32_t copied = 0;
    FOR_EACH (const struct edit *, edit, edits) {
        g_string_append_len(result, source->bytes + copied, edit->span.begin - copied);
        append_text(result, edit);
        copied = edit->span.end;
    }
    return g_string_append_len(result, source->bytes + copied, source->size - copied);
}

uint32_t edit_size(const struct edit *edit)
{
    g_autoptr(GString) text = g_string_new(NULL);
    append_text(text, edit);
    return text->len;
}

uint32_t change_shift(const struct file_change *change, uint32_t offset)
{
    struct edit **edits = (struct edit **)change->edits->pdata;
    if (!change->growths) {
        uint32_t *growths = ARENA_ARRAY(change->before->arena, uint32_t, change->edits->len + 1);
        for (unsigned i = 0; i < change->edits->len; i++)
            growths[i + 1] = growths[i] + edit_size(edits[i]) - (edits[i]->span.end - edits[i]->span.begin);
        ((struct file_change *)change)->growths = growths;
    }
    unsigned passed = 0;
    for (unsigned end = change->edits->len; passed < end;) {
        unsigned middle = passed + (end - passed) / 2;
        if (edits[middle]->span.end > offset)
            end = middle;
        else
            passed = middle + 1;
    }
    return (passed < change->edits->len ? MIN(offset, edits[passed]->span.begin) : offset) + change->growths[passed];
}

struct edit *edit_replace(struct finding *finding, struct span span, const char *text)
{
    struct edit *edit = ARENA_NEW(finding->arena, struct edit);
    *edit = (struct edit){.span = span, .text = text, .side = EDIT_PLAIN, .finding = finding};
    g_ptr_array_add(finding->edits, edit);
    return edit;
}

struct edit *edit_before(struct finding *finding, struct span span, const char *text)
{
    return edit_replace(finding, span_start(span), text);
}

struct edit *edit_after(struct finding *finding, struct span span, const char *text)
{
    return edit_replace(finding, span_finish(span), text);
}

void edit_wrap(struct finding *finding, struct span span, const char *opening, const char *closing)
{
    struct edit *first = edit_before(finding, span, opening), *last = edit_after(finding, span, closing);
    first->side = EDIT_OPENING;
    last->side = EDIT_CLOSING;
    first->rank = last->rank = (int)(span.end - span.begin);
}
