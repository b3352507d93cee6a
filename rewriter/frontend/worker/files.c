/* Which files are the project's, and where libclang's locations lie in them. */
#include "frontend/limits.h"
#include "frontend/vendored.h"
#include "frontend/worker/parse.h"
#include "model/path.h"
#include "model/token.h"

#include <stdlib.h>
#include <string.h>

const char *intern_string(CXString string)
{
    const char *text = clang_getCString(string);
    const char *interned = g_intern_string(text ? text : "");
    clang_disposeString(string);
    return interned;
}

static const char *real_path(const char *name)
{
    g_autofree char *resolved = realpath(name, NULL);
    if (!resolved)
        resolved = g_canonicalize_filename(name, NULL);
    return g_intern_string(resolved);
}

static struct source *source_at(const GPtrArray *sources, const char *path)
{
    FOR_EACH (struct source *, source, sources)
        if (source->path == path)
            return source;
    return NULL;
}

static struct source *project_source(struct parse *parse, CXFile file, const char *path)
{
    struct source *source = source_at(parse->unit->sources, path);
    if (source)
        return source;
    source = job_text(parse->job, path);
    if (!source && !path_is_within(parse->job->root, path))
        return NULL;
    size_t size = 0;
    const char *bytes = clang_getFileContents(parse->translation, file, &size);
    if (!bytes || is_foreign_header(path, bytes, size))
        return NULL;
    if (size > (size_t)HEADER_MIB_LIMIT << 20) {
        parse->unit->failure = HEADER_FAILURE;
        return NULL;
    }
    if (!source)
        source = source_new(parse->arena, path, path, bytes, size);
    g_ptr_array_add(parse->unit->sources, source);
    return source;
}

struct parsed_file *parsed_file(struct parse *parse, CXFile file)
{
    struct parsed_file *known = g_hash_table_lookup(parse->files, file);
    if (known || !file)
        return known;
    const char *name = intern_string(clang_getFileName(file));
    const char *path = name == parse->job->source->path ? name : real_path(name);
    known = g_hash_table_lookup(parse->files, path);
    if (!known) {
        known = ARENA_NEW(parse->arena, struct parsed_file);
        *known = (struct parsed_file){file, name, path, project_source(parse, file, path), 0, arena_list(parse->arena)};
        g_ptr_array_add(parse->read_files, known);
        g_hash_table_insert(parse->files, (char *)path, known);
    }
    g_hash_table_insert(parse->files, file, known);
    return known;
}

static struct span span_in(struct parse *parse, CXFile file, unsigned offset)
{
    const struct parsed_file *known = parsed_file(parse, file);
    if (!known || !known->source || offset > known->source->size)
        return (struct span){0};
    return (struct span){known->source, offset, offset};
}

struct span location_expanded(struct parse *parse, CXSourceLocation location)
{
    CXFile file;
    unsigned offset;
    clang_getExpansionLocation(location, &file, NULL, NULL, &offset);
    return span_in(parse, file, offset);
}

struct span location_token(struct parse *parse, CXSourceLocation location)
{
    CXFile file;
    unsigned offset;
    clang_getSpellingLocation(location, &file, NULL, NULL, &offset);
    struct span at = span_in(parse, file, offset);
    const struct token *token = at.source ? token_from(at.source, offset) : NULL;
    return token ? token->span : at;
}

struct span range_in_file(struct parse *parse, CXSourceRange range)
{
    struct span begin = location_expanded(parse, clang_getRangeStart(range));
    struct span end = location_expanded(parse, clang_getRangeEnd(range));
    if (begin.source == end.source && begin.begin < end.end)
        begin.end = end.end;
    return begin;
}

bool cursor_in_project(struct parse *parse, CXCursor cursor)
{
    return location_expanded(parse, clang_getCursorLocation(cursor)).source != NULL;
}
