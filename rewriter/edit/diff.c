/* The edits say which stretches of lines may differ, so only those are compared, by longest common subsequence.
 * That marks lines as removed or added, and the marks are printed as hunks. */
#include "edit/diff.h"

#include <string.h>

enum { CONTEXT = 3, LARGEST_TABLE = 1 << 24 };

/* One side of the comparison. Lines include their line ends. */
struct diff_side {
    const char *bytes;
    GArray *starts; /* uint32_t: one for each line, then the size */
    unsigned count;
    bool *is_changed;
};

/* Lines [begin, end) of each side. */
struct line_range {
    unsigned old_begin, old_end, new_begin, new_end;
};

static struct diff_side side_new(const char *bytes, uint32_t size)
{
    struct diff_side side = {bytes, g_array_new(false, false, sizeof(uint32_t)), 0, NULL};
    for (uint32_t i = 0; i < size; i++)
        if (i == 0 || bytes[i - 1] == '\n')
            g_array_append_val(side.starts, i);
    side.count = side.starts->len;
    g_array_append_val(side.starts, size);
    side.is_changed = g_new0(bool, side.count + 1);
    return side;
}

static void side_free(struct diff_side *side)
{
    g_array_unref(side->starts);
    g_free(side->is_changed);
}

static uint32_t line_start(const struct diff_side *side, unsigned line)
{
    return g_array_index(side->starts, uint32_t, line);
}

static uint32_t line_length(const struct diff_side *side, unsigned line)
{
    return line_start(side, line + 1) - line_start(side, line);
}

/* The last line for the end of the text, which an insertion there may lengthen. */
static unsigned line_at(const struct diff_side *side, uint32_t offset)
{
    unsigned low = 0, high = side->count;
    while (high - low > 1) {
        unsigned middle = (low + high) / 2;
        *(line_start(side, middle) <= offset ? &low : &high) = middle;
    }
    return low;
}

static bool lines_equal(const struct diff_side *old, unsigned i, const struct diff_side *new, unsigned j)
{
    return line_length(old, i) == line_length(new, j) &&
           memcmp(old->bytes + line_start(old, i), new->bytes + line_start(new, j), line_length(old, i)) == 0;
}

/* Clears the marks of the lines that both sides share. common[i][j] counts those from lines i and j on. */
static void keep_common_lines(struct diff_side *old, struct diff_side *new, struct line_range at)
{
    size_t rows = at.old_end - at.old_begin, columns = at.new_end - at.new_begin, width = columns + 1;
    if (!rows || !columns || rows * columns > LARGEST_TABLE)
        return;
    uint16_t *common = g_new0(uint16_t, (rows + 1) * width);
    for (size_t i = rows; i-- > 0;)
        for (size_t j = columns; j-- > 0;)
            common[i * width + j] = lines_equal(old, at.old_begin + i, new, at.new_begin + j)
                                        ? common[(i + 1) * width + j + 1] + 1
                                        : MAX(common[(i + 1) * width + j], common[i * width + j + 1]);
    for (size_t i = 0, j = 0; i < rows && j < columns;) {
        if (lines_equal(old, at.old_begin + i, new, at.new_begin + j))
            old->is_changed[at.old_begin + i++] = new->is_changed[at.new_begin + j++] = false;
        else if (common[(i + 1) * width + j] >= common[i * width + j + 1])
            i++;
        else
            j++;
    }
    g_free(common);
}

static void compare_stretch(struct diff_side *old, struct diff_side *new, struct line_range at)
{
    while (at.old_begin < at.old_end && at.new_begin < at.new_end && lines_equal(old, at.old_begin, new, at.new_begin))
        at.old_begin++, at.new_begin++;
    while (at.old_begin < at.old_end && at.new_begin < at.new_end &&
           lines_equal(old, at.old_end - 1, new, at.new_end - 1))
        at.old_end--, at.new_end--;
    memset(old->is_changed + at.old_begin, true, at.old_end - at.old_begin);
    memset(new->is_changed + at.new_begin, true, at.new_end - at.new_begin);
    keep_common_lines(old, new, at);
}

/* A stretch ends before a line that no edit touches, so that line is found again on the new side. */
static void mark_changes(struct diff_side *old, struct diff_side *new, const struct file_change *change)
{
    const GPtrArray *edits = change->edits;
    struct line_range at = {0};
    for (unsigned i = 0; i < edits->len;) {
        unsigned first = line_at(old, ((const struct edit *)edits->pdata[i])->span.begin);
        at.new_begin = at.new_end + (first - at.old_end);
        at.old_begin = at.old_end = first;
        for (; i < edits->len; i++) {
            struct span span = ((const struct edit *)edits->pdata[i])->span;
            if (line_at(old, span.begin) > at.old_end)
                break;
            at.old_end = MIN(MAX(at.old_end, line_at(old, span.end) + 1), old->count);
        }
        at.new_end =
            at.old_end == old->count ? new->count : line_at(new, change_shift(change, line_start(old, at.old_end)));
        compare_stretch(old, new, at);
    }
}

static void append_line(GString *patch, char mark, const struct diff_side *side, unsigned line)
{
    g_string_append_c(patch, mark);
    g_string_append_len(patch, side->bytes + line_start(side, line), line_length(side, line));
    if (patch->str[patch->len - 1] != '\n')
        g_string_append(patch, "\n\\ No newline at end of file\n");
}

static void append_range(GString *patch, char mark, unsigned begin, unsigned end)
{
    g_string_append_printf(patch, " %c%u", mark, begin + (end > begin));
    if (end - begin != 1)
        g_string_append_printf(patch, ",%u", end - begin);
}

static void append_hunk(GString *patch, const struct diff_side *old, const struct diff_side *new, struct line_range at)
{
    g_string_append(patch, "@@");
    append_range(patch, '-', at.old_begin, at.old_end);
    append_range(patch, '+', at.new_begin, at.new_end);
    g_string_append(patch, " @@\n");
    for (unsigned i = at.old_begin, j = at.new_begin; i < at.old_end || j < at.new_end;) {
        if (old->is_changed[i]) {
            append_line(patch, '-', old, i++);
        } else if (new->is_changed[j]) {
            append_line(patch, '+', new, j++);
        } else {
            append_line(patch, ' ', old, i++);
            j++;
        }
    }
}

/* How many unchanged lines follow on both sides. */
static unsigned count_unchanged(const struct diff_side *old, const struct diff_side *new, struct line_range at)
{
    unsigned count = 0;
    while (at.old_end + count < old->count && !old->is_changed[at.old_end + count] &&
           !new->is_changed[at.new_end + count])
        count++;
    return count;
}

static bool change_follows(const struct diff_side *old, const struct diff_side *new, struct line_range at, unsigned gap)
{
    return old->is_changed[at.old_end + gap] || new->is_changed[at.new_end + gap];
}

static void append_hunks(GString *patch, const struct diff_side *old, const struct diff_side *new)
{
    struct line_range at = {0};
    for (unsigned gap = count_unchanged(old, new, at); change_follows(old, new, at, gap);) {
        at.old_begin = at.old_end + gap - MIN(gap, CONTEXT);
        at.new_begin = at.new_end + gap - MIN(gap, CONTEXT);
        do {
            for (at.old_end += gap; old->is_changed[at.old_end];)
                at.old_end++;
            for (at.new_end += gap; new->is_changed[at.new_end];)
                at.new_end++;
            gap = count_unchanged(old, new, at);
        } while (gap <= 2 * CONTEXT && change_follows(old, new, at, gap));
        unsigned after = MIN(gap, CONTEXT);
        append_hunk(patch, old, new,
                    (struct line_range){at.old_begin, at.old_end + after, at.new_begin, at.new_end + after});
    }
}

/* Git quotes a name as C does when it holds anything but plain ASCII. */
static char *quote_name(const char *prefix, const char *name)
{
    g_autofree char *escaped = g_strescape(name, NULL);
    return g_strdup_printf(strcmp(escaped, name) == 0 ? "%s%s" : "\"%s%s\"", prefix, escaped);
}

static void append_heading(GString *patch, const char *name, bool is_new)
{
    g_autofree char *old_name = quote_name("a/", name);
    g_autofree char *new_name = quote_name("b/", name);
    const char *end = strchr(name, ' ') ? "\t" : "";
    g_string_append_printf(patch, "diff --git %s %s\n", old_name, new_name);
    if (is_new)
        g_string_append(patch, "new file mode 100644\n--- /dev/null\n");
    else
        g_string_append_printf(patch, "--- %s%s\n", old_name, end);
    g_string_append_printf(patch, "+++ %s%s\n", new_name, end);
}

void diff_append(GString *patch, const char *name, const struct source *before, const GPtrArray *edits)
{
    g_autoptr(GString) after = edits_splice(before, edits);
    if (after->len == before->size && memcmp(after->str, before->bytes, after->len) == 0)
        return;
    struct diff_side old = side_new(before->bytes, before->size), new = side_new(after->str, after->len);
    mark_changes(&old, &new, &(struct file_change){.before = (struct source *)before, .edits = (GPtrArray *)edits});
    append_heading(patch, name, before->is_new);
    append_hunks(patch, &old, &new);
    side_free(&old);
    side_free(&new);
}
