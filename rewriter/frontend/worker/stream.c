/* Finds libclang's locations among the lexemes, and the written text behind a run of them.
 *
 * libclang numbers every byte that it reads or expands, in the order that it does so, and sets the top bit for the
 * expanded ones. Only that number tells two inclusions of a file, or two uses of a macro argument, apart. */
#include "frontend/worker/stream.h"

#include <string.h>
#include <xxhash.h>

#define MACRO_BIT (1U << 31)

static struct stream *new_stream(struct parse *parse, struct parsed_file *file, unsigned base)
{
    struct stream *stream = ARENA_NEW(parse->arena, struct stream);
    stream->source = file->source;
    stream->base = base;
    stream->invocations = arena_table(parse->arena);
    stream->skipped =
        arena_adopt(parse->arena, g_array_new(false, false, sizeof(struct span)), (GDestroyNotify)g_array_unref);
    g_ptr_array_add(file->streams, stream);
    return stream;
}

struct stream *stream_of(struct parse *parse, CXSourceLocation location)
{
    CXFile handle;
    unsigned offset;
    clang_getExpansionLocation(location, &handle, NULL, NULL, &offset);
    struct parsed_file *file = parsed_file(parse, handle);
    if (!file || !file->source)
        return NULL;
    bool is_expanded = location.int_data & MACRO_BIT;
    unsigned base = is_expanded ? location.int_data & ~MACRO_BIT : location.int_data - offset;
    struct stream *latest = NULL;
    FOR_EACH (struct stream *, stream, file->streams)
        if (stream->base <= base && (!latest || stream->base > latest->base))
            latest = stream;
    return latest && (is_expanded || latest->base == base) ? latest : new_stream(parse, file, base);
}

static struct lexeme *lexeme_at(const struct stream *stream, int index)
{
    return &g_array_index(stream->lexemes, struct lexeme, index);
}

const struct lexeme *stream_at(const struct stream *stream, int index)
{
    bool is_valid = stream && stream->lexemes && index >= 0 && (unsigned)index < stream->lexemes->len;
    return is_valid ? lexeme_at(stream, index) : NULL;
}

bool stream_has(const struct stream *stream, int index, const char *text)
{
    return lexeme_is(stream_at(stream, index), text);
}

int stream_partner(const struct stream *stream, int index)
{
    return stream_at(stream, index) ? stream_at(stream, index)->partner : NOWHERE;
}

static void pair_brackets(struct stream *stream)
{
    int open = NOWHERE;
    for (int i = 0; (unsigned)i < stream->lexemes->len; i++) {
        struct lexeme *lexeme = lexeme_at(stream, i);
        int bracket = lexeme->size == 1 ? lexeme->text[0] : ' ';
        lexeme->partner = NOWHERE;
        if ((bracket == ')' || bracket == ']' || bracket == '}') && open != NOWHERE) {
            lexeme->partner = open;
            lexeme_at(stream, open)->partner = i;
            open = lexeme_at(stream, open)->enclosing;
        }
        lexeme->enclosing = open;
        if (bracket == '(' || bracket == '[' || bracket == '{')
            open = i;
    }
}

/* All that libclang tells of an expanded token, as a key. */
static void *description(uint32_t site, const void *home, uint32_t spelled)
{
    uint64_t facts[] = {site, GPOINTER_TO_SIZE(home), spelled};
    return GSIZE_TO_POINTER(XXH3_64bits(facts, sizeof facts));
}

/* A token that is spelled nowhere goes by its text, or by its kind where only the compiler knows the text. */
static void *made_description(uint32_t site, const char *text)
{
    return description(site,
                       g_intern_string(text[0] == '"'             ? "\""
                                       : g_ascii_isdigit(text[0]) ? "0"
                                                                  : text),
                       UINT32_MAX);
}

static int index_in(GHashTable *table, const void *key)
{
    return GPOINTER_TO_INT(g_hash_table_lookup(table, key)) - 1;
}

static void fill(struct parse *parse, struct stream *stream)
{
    if (stream->lexemes)
        return;
    stream->lexemes = arena_adopt(parse->arena, expand_file(parse, stream), (GDestroyNotify)g_array_unref);
    stream->claimed = arena_table(parse->arena);
    stream->unclaimed = arena_table(parse->arena);
    pair_brackets(stream);
    for (int i = (int)stream->lexemes->len - 1; i >= 0; i--) {
        struct lexeme *lexeme = lexeme_at(stream, i);
        if (!lexeme->origin->inner)
            continue;
        void *key = lexeme->is_made ? made_description(lexeme->site, lexeme->text)
                                    : description(lexeme->site, lexeme->home, lexeme->spelled);
        lexeme->next_alike = index_in(stream->unclaimed, key);
        g_hash_table_insert(stream->unclaimed, key, GINT_TO_POINTER(i + 1));
    }
}

int stream_before(struct parse *parse, struct stream *stream, uint32_t offset)
{
    fill(parse, stream);
    int low = 0, high = (int)stream->lexemes->len;
    while (low < high) {
        int middle = low + (high - low) / 2;
        if (lexeme_at(stream, middle)->origin->written.begin < offset)
            low = middle + 1;
        else
            high = middle;
    }
    return low - 1;
}

static int claim(struct stream *stream, void *key, int floor)
{
    int previous = NOWHERE, index = index_in(stream->unclaimed, key);
    while (index != NOWHERE && index < floor) {
        previous = index;
        index = lexeme_at(stream, index)->next_alike;
    }
    if (index == NOWHERE)
        return NOWHERE;
    int next = lexeme_at(stream, index)->next_alike;
    if (previous == NOWHERE)
        g_hash_table_insert(stream->unclaimed, key, GINT_TO_POINTER(next + 1));
    else
        lexeme_at(stream, previous)->next_alike = next;
    return index;
}

/* libclang has a token at the start of a continued line begin at the backslash. */
static uint32_t past_continuation(const struct source *source, uint32_t offset)
{
    return offset < source->size ? offset + strspn(source->bytes + offset, "\\\r\n") : offset;
}

static const char *text_at(struct parse *parse, CXSourceLocation location)
{
    CXToken *tokens;
    unsigned count;
    clang_tokenize(parse->translation, clang_getRange(location, location), &tokens, &count);
    const char *text = count ? intern_string(clang_getTokenSpelling(parse->translation, tokens[0])) : "";
    clang_disposeTokens(parse->translation, tokens, count);
    return text;
}

static int claim_expanded(struct parse *parse, struct stream *stream, CXSourceLocation location, int floor)
{
    CXFile handle;
    unsigned site, spelled;
    clang_getFileLocation(location, NULL, NULL, NULL, &site);
    clang_getSpellingLocation(location, &handle, NULL, NULL, &spelled);
    const struct parsed_file *file = parsed_file(parse, handle);
    uint32_t token = past_continuation(stream->source, site);
    if (file)
        return claim(
            stream, description(token, file->path, file->source == stream->source && spelled == site ? token : spelled),
            floor);
    const char *text = text_at(parse, location);
    int index = claim(stream, description(token, text, spelled), floor);
    return index != NOWHERE ? index : claim(stream, made_description(token, text), floor);
}

int stream_find(struct parse *parse, struct stream *stream, CXSourceLocation location, int floor)
{
    fill(parse, stream);
    if (location.int_data & MACRO_BIT) {
        void *number = GUINT_TO_POINTER(location.int_data);
        int index = index_in(stream->claimed, number);
        if (index == NOWHERE) {
            index = claim_expanded(parse, stream, location, floor);
            g_hash_table_insert(stream->claimed, number, GINT_TO_POINTER(index + 1));
        }
        return index;
    }
    uint32_t offset = past_continuation(stream->source, location.int_data - stream->base);
    int index = stream_before(parse, stream, offset + 1);
    const struct lexeme *lexeme = stream_at(stream, index);
    return lexeme && !lexeme->origin->inner && lexeme->spelled == offset ? index : NOWHERE;
}

int run_closed(struct lexeme_run run)
{
    int last = MAX(run.last, stream_partner(run.stream, run.last));
    while (stream_at(run.stream, last) && lexeme_at(run.stream, last)->enclosing >= run.first)
        last = stream_partner(run.stream, lexeme_at(run.stream, last)->enclosing);
    return last;
}

/* Walks down the two ends' origins while they are the same. Text outside macro definitions is preferred, and then the
 * outermost that fits. A lone parameter is passed over for the argument behind it. */
enum place run_spelling(struct lexeme_run run, struct span *spelling)
{
    const struct origin *first = lexeme_at(run.stream, run.first)->origin;
    const struct origin *last = lexeme_at(run.stream, run.last)->origin;
    enum place place = PLACE_NONE;
    for (bool is_outermost = true; first && last; first = first->inner, last = last->inner, is_outermost = false) {
        bool is_shared = first->serial == last->serial;
        bool is_whole = first->is_first && last->is_last && !(is_shared && first->is_parameter);
        bool fits = is_whole && first->written.source && first->written.source == last->written.source &&
                    first->written.begin <= last->written.begin;
        if (fits && (!first->in_definition || place == PLACE_NONE)) {
            *spelling = span_join(first->written, last->written);
            if (!first->in_definition)
                return is_outermost ? PLACE_FILE : PLACE_ARGUMENT;
            place = PLACE_MACRO;
        }
        if (!is_shared)
            break;
    }
    return place;
}
