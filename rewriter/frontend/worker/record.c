/* What the preprocessor and the compiler recorded beside the tree: macros, inclusions, skipped text and messages. */
#include "frontend/limits.h"
#include "frontend/worker/stream.h"

struct record_reader {
    struct parse *parse;
    GArray *declarations;
};

static void count_inclusion(CXFile file, CXSourceLocation *stack, unsigned depth, CXClientData data)
{
    (void)stack;
    enum { CLANG_INCLUDE_DEPTH = 199 };
    struct parse *parse = data;
    if (depth >= CLANG_INCLUDE_DEPTH)
        parse->unit->failure = CYCLE_FAILURE;
    struct parsed_file *known = parsed_file(parse, file);
    if (known)
        known->inclusions++;
}

static void read_invocation(struct parse *parse, CXCursor cursor)
{
    CXSourceLocation location = clang_getCursorLocation(cursor);
    struct stream *stream = stream_of(parse, location);
    const struct token *name = stream ? token_from(stream->source, location.int_data - stream->base) : NULL;
    if (!name || name->in_directive)
        return;
    CXCursor definition = clang_getCursorReferenced(cursor);
    struct recorded_use *invocation = ARENA_NEW(parse->arena, struct recorded_use);
    invocation->macro = definition.kind == CXCursor_MacroDefinition ? macro_define(parse, definition) : NULL;
    invocation->clock = parse->clock;
    g_hash_table_insert(stream->invocations, GUINT_TO_POINTER(name->span.begin), invocation);

    struct macro_use *use = ARENA_NEW(parse->arena, struct macro_use);
    use->name = intern_string(clang_getCursorSpelling(cursor));
    use->invocation = name->span;
    use->invocation.end = MAX(name->span.end, range_in_file(parse, clang_getCursorExtent(cursor)).end);
    if (invocation->macro)
        use->definition = range_in_file(parse, clang_getCursorExtent(definition));
    g_ptr_array_add(parse->unit->macro_uses, use);
}

static void read_inclusion(struct parse *parse, CXCursor cursor)
{
    CXFile includer;
    clang_getExpansionLocation(clang_getCursorLocation(cursor), &includer, NULL, NULL, NULL);
    struct header_search *search = ARENA_NEW(parse->arena, struct header_search);
    *search = (struct header_search){parsed_file(parse, includer), intern_string(clang_getCursorSpelling(cursor))};
    g_ptr_array_add(parse->searches, search);

    struct span directive = range_in_file(parse, clang_getCursorExtent(cursor));
    if (!directive.source)
        return;
    const struct parsed_file *file = parsed_file(parse, clang_getIncludedFile(cursor));
    struct inclusion *inclusion = ARENA_NEW(parse->arena, struct inclusion);
    *inclusion = (struct inclusion){.directive = directive,
                                    .written = search->written,
                                    .path = file ? file->path : NULL,
                                    .source = file ? file->source : NULL};
    g_ptr_array_add(parse->unit->inclusions, inclusion);
}

static enum CXChildVisitResult read_top_level(CXCursor cursor, CXCursor parent, CXClientData data)
{
    (void)parent;
    struct record_reader *reading = data;
    if (cursor.kind == CXCursor_MacroDefinition)
        macro_define(reading->parse, cursor);
    else if (cursor.kind == CXCursor_MacroExpansion)
        read_invocation(reading->parse, cursor);
    else if (cursor.kind == CXCursor_InclusionDirective)
        read_inclusion(reading->parse, cursor);
    else if (cursor_in_project(reading->parse, cursor))
        g_array_append_val(reading->declarations, cursor);
    return CXChildVisit_Continue;
}

static bool stream_skips(const struct stream *stream, struct span span)
{
    for (unsigned i = 0; i < stream->skipped->len; i++)
        if (span_contains(g_array_index(stream->skipped, struct span, i), span))
            return true;
    return false;
}

/* Text in a file that is read several times is inactive only if it is so every time. */
static bool is_always_skipped(struct parse *parse, struct span span)
{
    const struct parsed_file *file = g_hash_table_lookup(parse->files, span.source->path);
    if (file->inclusions <= 1)
        return true;
    FOR_EACH (struct stream *, stream, file->streams)
        if (!stream_skips(stream, span))
            return false;
    return file->streams->len >= file->inclusions;
}

static void read_skipped(struct parse *parse)
{
    CXSourceRangeList *list = clang_getAllSkippedRanges(parse->translation);
    g_autoptr(GPtrArray) spans = g_ptr_array_new();
    for (unsigned i = 0; i < list->count; i++) {
        struct stream *stream = stream_of(parse, clang_getRangeStart(list->ranges[i]));
        if (!stream)
            continue;
        struct span *span = ARENA_NEW(parse->arena, struct span);
        *span = range_in_file(parse, list->ranges[i]);
        g_array_append_val(stream->skipped, *span);
        g_ptr_array_add(spans, span);
    }
    clang_disposeSourceRangeList(list);
    GHashTable *seen = span_table(parse->arena);
    FOR_EACH (struct span *, span, spans)
        if (span->source && g_hash_table_add(seen, span) && is_always_skipped(parse, *span))
            g_ptr_array_add(parse->unit->skipped, span);
}

static void read_diagnostic(struct parse *parse, CXDiagnostic reported)
{
    enum CXDiagnosticSeverity severity = clang_getDiagnosticSeverity(reported);
    CXSourceLocation location = clang_getDiagnosticLocation(reported);
    struct span at = location_expanded(parse, location);
    if (severity < CXDiagnostic_Warning || (severity == CXDiagnostic_Warning && !at.source))
        return;
    if (at.source) {
        clang_getFileLocation(location, NULL, NULL, NULL, &at.begin);
        at.end = at.begin = MIN(at.begin, at.source->size);
    }
    /* A suggestion depends on the names around, so it would make an old error look new. */
    g_auto(GStrv) message = g_strsplit(intern_string(clang_getDiagnosticSpelling(reported)), "; did you mean", 2);
    struct diagnostic *diagnostic = ARENA_NEW(parse->arena, struct diagnostic);
    *diagnostic =
        (struct diagnostic){at, g_intern_string(message[0] ? message[0] : ""), severity > CXDiagnostic_Warning};
    g_ptr_array_add(parse->unit->diagnostics, diagnostic);
}

GArray *read_records(struct parse *parse)
{
    struct record_reader reading = {parse, g_array_new(false, false, sizeof(CXCursor))};
    clang_getInclusions(parse->translation, count_inclusion, parse);
    clang_visitChildren(clang_getTranslationUnitCursor(parse->translation), read_top_level, &reading);
    read_skipped(parse);
    CXDiagnosticSet diagnostics = clang_getDiagnosticSetFromTU(parse->translation);
    for (unsigned i = 0, count = clang_getNumDiagnosticsInSet(diagnostics); i < count; i++)
        read_diagnostic(parse, clang_getDiagnosticInSet(diagnostics, i));
    return reading.declarations;
}
