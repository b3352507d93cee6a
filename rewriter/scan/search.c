/* A file costs an open, two reads and one pass of a compiled pattern, in a buffer that all files share. */
#include "scan/search.h"

#include <errno.h>
#include <fcntl.h>
#include <pcre2.h>
#include <string.h>
#include <unistd.h>

enum { FIRST_READ = 1 << 16, SAMPLE = 4096, NAMES_PER_SEARCH = 200, LONGEST_SPELLED = 120 };

struct search {
    const char *pattern;
    pcre2_code *code;
    pcre2_match_data *match;
};

static enum reading read_all(GString *buffer, int descriptor)
{
    for (;;) {
        size_t length = buffer->len, room = MAX(length, FIRST_READ);
        ssize_t count = read(descriptor, g_string_set_size(buffer, length + room)->str + length, room);
        g_string_truncate(buffer, length + MAX(count, 0));
        if (count == 0)
            return READ_TEXT;
        if (count < 0 && errno != EINTR)
            return READ_FAILED;
        if (buffer->len > (size_t)LARGEST_FILE_MIB << 20)
            return READ_TOO_LARGE;
    }
}

/* Source in a wide encoding is nearly all ASCII, so half of its bytes are zero and the rest are printable. */
static bool is_wide(const GString *buffer)
{
    if (g_str_has_prefix(buffer->str, "\xFF\xFE") || g_str_has_prefix(buffer->str, "\xFE\xFF"))
        return true;
    size_t size = MIN(buffer->len, SAMPLE), zeros = 0, printable = 0;
    for (size_t i = 0; i < size; i++) {
        zeros += !buffer->str[i];
        printable += g_ascii_isprint(buffer->str[i]) || g_ascii_isspace(buffer->str[i]);
    }
    return zeros * 3 > size && printable * 5 > size && (zeros + printable) * 20 > size * 19;
}

static void drop_zeros(GString *buffer)
{
    size_t kept = 0;
    for (size_t i = 0; i < buffer->len; i++)
        if (buffer->str[i])
            buffer->str[kept++] = buffer->str[i];
    g_string_truncate(buffer, kept);
}

enum reading search_read(GString *buffer, const char *path)
{
    g_string_truncate(buffer, 0);
    int descriptor = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (descriptor < 0)
        return READ_FAILED;
    enum reading reading = read_all(buffer, descriptor);
    close(descriptor);
    return reading == READ_TEXT ? search_judge(buffer) : reading;
}

enum reading search_judge(GString *buffer)
{
    if (!memchr(buffer->str, 0, MIN(buffer->len - (buffer->len > 0), SAMPLE)))
        return memchr(buffer->str, '\n', buffer->len) || !memchr(buffer->str, '\r', buffer->len) ? READ_TEXT
                                                                                                 : READ_BARE_CR;
    if (!is_wide(buffer))
        return READ_BINARY;
    drop_zeros(buffer);
    return READ_WIDE;
}

static void search_release(void *object)
{
    struct search *search = object;
    pcre2_match_data_free(search->match);
    pcre2_code_free(search->code);
}

struct search *search_new(struct arena *arena, const char *pattern)
{
    int fault;
    PCRE2_SIZE offset;
    struct search *search = ARENA_NEW(arena, struct search);
    search->pattern = arena_copy(arena, pattern, strlen(pattern));
    search->code = pcre2_compile((PCRE2_SPTR)pattern, PCRE2_ZERO_TERMINATED, PCRE2_MULTILINE, &fault, &offset, NULL);
    g_assert(search->code);
    pcre2_jit_compile(search->code, PCRE2_JIT_COMPLETE);
    search->match = pcre2_match_data_create_from_pattern(search->code, NULL);
    return arena_adopt(arena, search, search_release);
}

const char *search_pattern(const struct search *search)
{
    return search->pattern;
}

GPtrArray *search_for_names(struct arena *arena, const GPtrArray *names, const char *before, const char *after)
{
    GPtrArray *searches = arena_list(arena);
    for (unsigned first = 0; first < names->len; first += NAMES_PER_SEARCH) {
        g_autoptr(GString) choices = g_string_new("(*FAIL)");
        for (unsigned i = first; i < MIN(names->len, first + NAMES_PER_SEARCH); i++) {
            /* A pattern's size is limited, so the end of a long name stands for any bytes. */
            size_t size = strlen(names->pdata[i]), spelled = MIN(size, LONGEST_SPELLED);
            g_autofree char *escaped = g_regex_escape_string(names->pdata[i], (int)spelled);
            g_string_append_printf(choices, "|%s", escaped);
            if (size > spelled)
                g_string_append_printf(choices, ".{%zu}", MIN(size - spelled, G_MAXUINT16));
        }
        g_ptr_array_add(searches,
                        search_new(arena, arena_printf(arena, "%s\\b(%s)\\b%s", before, choices->str, after)));
    }
    return searches;
}

/* The compiled matcher has a small stack, and the interpreter has the heap. */
static int match_from(struct search *search, const GString *text, size_t offset)
{
    PCRE2_SPTR bytes = (PCRE2_SPTR)text->str;
    int result = pcre2_match(search->code, bytes, text->len, offset, 0, search->match, NULL);
    return result == PCRE2_ERROR_JIT_STACKLIMIT
               ? pcre2_match(search->code, bytes, text->len, offset, PCRE2_NO_JIT, search->match, NULL)
               : result;
}

bool search_next(struct search *search, const GString *text, size_t *offset)
{
    if (match_from(search, text, *offset) < 0)
        return false;
    *offset = search_end(search, 0);
    return true;
}

bool search_finds(struct search *search, const GString *text)
{
    return match_from(search, text, 0) != PCRE2_ERROR_NOMATCH;
}

size_t search_begin(const struct search *search, unsigned group)
{
    return pcre2_get_ovector_pointer(search->match)[2 * group];
}

size_t search_end(const struct search *search, unsigned group)
{
    return pcre2_get_ovector_pointer(search->match)[2 * group + 1];
}
