/* Puts the support header together from the sections of rules/support that a project needs.
 * The markers are described at the top of rules/support/clmigrate_view.h. */
#include "support/support.h"
#include "view/view.h"

#include <string.h>

static const char MARKER[] = "//@ ";
static const char INCLUDE[] = "#include \"";

struct section {
    const struct support_file *file;
    const char *name;
    struct span text;
};

static const struct support_file *file_named(const char *name, size_t size)
{
    for (const struct support_file *file = support_files; file->name; file++)
        if (strlen(file->name) == size && memcmp(file->name, name, size) == 0)
            return file;
    return NULL;
}

/* Appends a file's sections, with those of the files that it includes in their places. */
static void split_file(struct arena *arena, const struct support_file *file, GPtrArray *sections)
{
    struct source *source = source_new(arena, file->name, file->name, file->text, strlen(file->text));
    const char *name = "always";
    for (const char *begin = source->bytes, *line = begin, *next;; line = next) {
        next = *line ? strchr(line, '\n') + 1 : line;
        const char *written = g_str_has_prefix(line, INCLUDE) ? line + strlen(INCLUDE) : "";
        const struct support_file *included = file_named(written, strcspn(written, "\""));
        if (*line && !included && !g_str_has_prefix(line, MARKER))
            continue;
        struct section *section = ARENA_NEW(arena, struct section);
        *section = (struct section){file, name, {source, begin - source->bytes, line - source->bytes}};
        g_ptr_array_add(sections, section);
        if (!*line)
            return;
        if (included)
            split_file(arena, included, sections);
        else
            name = g_intern_string(arena_copy(arena, line + strlen(MARKER), next - line - sizeof MARKER));
        begin = next;
    }
}

struct support_code {
    GPtrArray *sections;
    GHashTable *by_name; /* those that are copied only when they are named */
};

static const struct support_code *support_code_of(struct project *project)
{
    static const char question, *const RESERVED[] = {"always", "frame", "omit", "project", NULL};
    void **known = project_memo(project, (struct memo_key){.question = &question});
    if (*known)
        return *known;
    struct support_code *code = *known = ARENA_NEW(project->arena, struct support_code);
    *code = (struct support_code){arena_list(project->arena), arena_text_table(project->arena)};
    split_file(project->arena, file_named(SUPPORT_HEADER, strlen(SUPPORT_HEADER)), code->sections);
    FOR_EACH (struct section *, section, code->sections)
        if (!g_strv_contains(RESERVED, section->name))
            g_ptr_array_add(table_list(project->arena, code->by_name, section->name), section);
    return code;
}

const char *support_section_named(struct project *project, const char *name)
{
    void *interned = NULL;
    g_hash_table_lookup_extended(support_code_of(project)->by_name, name, &interned, NULL);
    return interned;
}

/* A word after a dot is a member of the bindings. */
static void want(const struct support_code *code, const char *name, GHashTable *wanted)
{
    FOR_EACH (struct section *, section, g_hash_table_lookup(code->by_name, name)) {
        if (!g_hash_table_add(wanted, section))
            continue;
        FOR_EACH (struct section *, frame, code->sections)
            if (frame->file == section->file && strcmp(frame->name, "frame") == 0)
                g_hash_table_add(wanted, frame);
        FOR_EACH_TOKEN_IN (token, section->text)
            if (token->kind == TOKEN_WORD && !member_operator(token))
                want(code, span_text(token->span), wanted);
    }
}

/* Sections that are left out leave blank lines side by side. */
static void append_tidily(GString *text, struct span span)
{
    for (const char *at = span.source->bytes + span.begin; at < span.source->bytes + span.end; at++)
        if (*at != '\n' || text->len < 2 || strcmp(text->str + text->len - 2, "\n\n") != 0)
            g_string_append_c(text, *at);
}

const char *support_header_text(struct project *project, const GPtrArray *names, const char *opening,
                                const char *closing)
{
    const struct support_code *code = support_code_of(project);
    g_autoptr(GHashTable) wanted = g_hash_table_new(NULL, NULL);
    FOR_EACH (const char *, name, names)
        want(code, name, wanted);
    g_autoptr(GString) text = g_string_new("/* clang-format off */\n");
    FOR_EACH (const struct section *, section, code->sections)
        if (strcmp(section->name, "project") == 0)
            g_string_append(text, opening);
        else if (g_hash_table_contains(wanted, section) || strcmp(section->name, "always") == 0)
            append_tidily(text, section->text);
    g_string_append(text, closing);
    return arena_copy(project->arena, text->str, text->len);
}
