/* The input is a text followed by edits, three bytes each. Its patch must turn the text into the spliced one. */
#include "edit/diff.h"
#include "fuzz.h"

#include <stdlib.h>
#include <string.h>

static GPtrArray *read_edits(struct arena *arena, struct source *source, const uint8_t *data, const uint8_t *end)
{
    static const char *const texts[] = {"", "x", "\n", "a\n", "\na", "a\nb\n\n"};
    GPtrArray *edits = arena_list(arena);
    for (; end - data >= 3; data += 3) {
        struct edit *edit = ARENA_NEW(arena, struct edit);
        uint32_t begin = data[0] % (source->size + 1);
        edit->span = (struct span){source, begin, MIN(begin + data[1] % 16, source->size)};
        edit->text = texts[data[2] % G_N_ELEMENTS(texts)];
        g_ptr_array_add(edits, edit);
    }
    edits_settle(edits, arena_list(arena));
    return edits;
}

static const char *copy_line(GString *result, const char *line)
{
    size_t length = strcspn(line, "\n");
    length += line[length] == '\n';
    g_string_append_len(result, line, length);
    return line + length;
}

static GString *apply_patch(const char *text, const char *patch)
{
    GString *result = g_string_new("");
    long number = 1;
    for (const char *line = strstr(patch, "\n@@ "), *end; line && *++line; line = end) {
        end = strchr(line, '\n');
        size_t length = end - line - (end[1] == '\\');
        if (*line == '@')
            for (long first = strtol(line + strlen("@@ -"), NULL, 10); number < first; number++)
                text = copy_line(result, text);
        if (*line == ' ' || *line == '+')
            g_string_append_len(result, line + 1, length);
        if (*line == ' ' || *line == '-') {
            g_assert(strncmp(text, line + 1, length) == 0);
            text += length;
            number++;
        }
    }
    return g_string_append(result, text);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    struct arena *arena = arena_new();
    size_t length = strnlen((const char *)data, size);
    struct source *source = source_new(arena, "/a.c", "a.c", (const char *)data, length);
    const GPtrArray *edits = read_edits(arena, source, data + MIN(length + 1, size), data + size);
    g_autoptr(GString) patch = g_string_new("");
    diff_append(patch, "a.c", source, edits);
    g_autoptr(GString) spliced = edits_splice(source, edits);
    g_autoptr(GString) patched = apply_patch(source->bytes, patch->str);
    g_assert(g_string_equal(spliced, patched));
    arena_free(arena);
    return 0;
}
