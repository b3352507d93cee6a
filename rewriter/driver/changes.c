/* Maps places between a file and its changed form, and joins two changes of one file into one. */
#include "driver/stages.h"
#include "edit/embedding.h"

struct file_change *change_of(const GPtrArray *changes, const char *path)
{
    FOR_EACH (struct file_change *, change, changes)
        if (change->before->path == path)
            return change;
    return NULL;
}

/* An edit as two ranges: what it took from the old text, and what it left in the new. */
struct stretch {
    uint32_t old_begin, old_end, new_begin, new_end;
};

static GArray *stretches_of(const struct file_change *change)
{
    GArray *stretches = g_array_new(FALSE, FALSE, sizeof(struct stretch));
    struct stretch last = {0};
    FOR_EACH (const struct edit *, edit, change->edits) {
        uint32_t begin = last.new_end + (edit->span.begin - last.old_end);
        last = (struct stretch){edit->span.begin, edit->span.end, begin, begin + edit_size(edit)};
        g_array_append_val(stretches, last);
    }
    return stretches;
}

/* An offset inside new text stands for the start of what that replaced. */
static uint32_t offset_before(const GArray *stretches, uint32_t offset)
{
    for (unsigned i = stretches->len; i-- > 0;) {
        struct stretch stretch = g_array_index(stretches, struct stretch, i);
        if (offset >= stretch.new_begin)
            return offset < stretch.new_end ? stretch.old_begin : stretch.old_end + (offset - stretch.new_end);
    }
    return offset;
}

struct span place_before(struct project *original, const GPtrArray *changes, struct span after)
{
    after = embedding_locate(after);
    if (!after.source)
        return after;
    const struct file_change *change = change_of(changes, after.source->path);
    if (!change) {
        struct source *same = overlay_read(original->overlay, after.source->path);
        return (struct span){same ? same : after.source, after.begin, after.end};
    }
    g_autoptr(GArray) stretches = stretches_of(change);
    return (struct span){change->before, offset_before(stretches, after.begin), offset_before(stretches, after.end)};
}

/* One side's progress through the middle text, which is the first change's result and the second's input. */
struct side {
    GArray *stretches;
    unsigned next;
    bool is_first;
    int64_t growth; /* of the stretches passed */
};

static bool take_overlapping(struct side *side, uint32_t *end)
{
    if (side->next == side->stretches->len)
        return false;
    struct stretch stretch = g_array_index(side->stretches, struct stretch, side->next);
    if ((side->is_first ? stretch.new_begin : stretch.old_begin) > *end)
        return false;
    *end = MAX(*end, side->is_first ? stretch.new_end : stretch.old_end);
    side->growth = (int64_t)stretch.new_end - stretch.old_end;
    side->next++;
    return true;
}

static uint32_t next_begin(const struct side *side)
{
    if (side->next == side->stretches->len)
        return UINT32_MAX;
    struct stretch stretch = g_array_index(side->stretches, struct stretch, side->next);
    return side->is_first ? stretch.new_begin : stretch.old_begin;
}

struct file_change *changes_compose(struct arena *arena, const struct file_change *first,
                                    const struct file_change *second)
{
    struct file_change *whole = ARENA_NEW(arena, struct file_change);
    *whole = (struct file_change){first->before, second->after, arena_list(arena), NULL};
    g_autoptr(GArray) earlier = stretches_of(first);
    g_autoptr(GArray) later = stretches_of(second);
    struct side a = {earlier, 0, true, 0}, b = {later, 0, false, 0};
    for (uint32_t begin; (begin = MIN(next_begin(&a), next_begin(&b))) != UINT32_MAX;) {
        uint32_t end = begin, old_begin = begin - a.growth, new_begin = begin + b.growth;
        unsigned cause = a.next;
        while (take_overlapping(&a, &end) || take_overlapping(&b, &end))
            continue;
        struct edit *edit = ARENA_NEW(arena, struct edit);
        *edit = (struct edit){
            .span = {first->before, old_begin, end - a.growth},
            .text = arena_copy(arena, second->after->bytes + new_begin, end + b.growth - new_begin),
            .finding = cause < a.next ? ((struct edit *)first->edits->pdata[cause])->finding : NULL,
            .is_verbatim = true,
        };
        g_ptr_array_add(whole->edits, edit);
    }
    return whole;
}
