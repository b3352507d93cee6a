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
    bool is_wanted;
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
        *section = (struct section){file, name, {source, begin - source->bytes, line - source->bytes}, false};
        g_ptr_array_add(sections, section);
        if (!*line)
            return;
        if (included)
            split_file(arena, included, sections);
        else
            name = arena_copy(arena, line + strlen(MARKER), next - line - sizeof MARKER);
        begin = next;
    }
}

static GPtrArray *split_support(struct arena *arena)
{
    GPtrArray *sections = arena_list(arena);
    split_file(arena, file_named(SUPPORT_HEADER, strlen(SUPPORT_HEADER)), sections);
    return sections;
}

static bool is_named(const struct section *section)
{
    return strcmp(section->name, "always") != 0 && strcmp(section->name, "frame") != 0 &&
           strcmp(section->name, "omit") != 0;
}

static const GPtrArray *section_names(void)
{
    static GPtrArray *names;
    if (!names) {
        struct arena *arena = arena_new();
        names = g_ptr_array_new();
        FOR_EACH (const struct section *, section, split_support(arena))
            if (is_named(section))
                g_ptr_array_add(names, (void *)g_intern_string(section->name));
        arena_free(arena);
    }
    return names;
}

bool is_support_section(const char *name)
{
    return list_has(section_names(), g_intern_string(name));
}

const char *support_section_named(struct span word)
{
    FOR_EACH (const char *, name, section_names())
        if (span_is(word, name))
            return name;
    return NULL;
}

static void want(const GPtrArray *sections, const char *name)
{
    FOR_EACH (struct section *, section, sections) {
        if (section->is_wanted || strcmp(section->name, name) != 0)
            continue;
        section->is_wanted = true;
        FOR_EACH (struct section *, frame, sections)
            frame->is_wanted |= frame->file == section->file && strcmp(frame->name, "frame") == 0;
        FOR_EACH_TOKEN_IN (token, section->text) {
            const char *named = token->kind == TOKEN_WORD ? support_section_named(token->span) : NULL;
            if (named)
                want(sections, named);
        }
    }
}

/* Sections that are left out leave blank lines side by side. */
static void append_tidily(GString *text, struct span span)
{
    for (const char *at = span.source->bytes + span.begin; at < span.source->bytes + span.end; at++)
        if (*at != '\n' || text->len < 2 || strcmp(text->str + text->len - 2, "\n\n") != 0)
            g_string_append_c(text, *at);
}

const char *support_header_text(struct arena *arena, const GPtrArray *names)
{
    const GPtrArray *sections = split_support(arena);
    FOR_EACH (const char *, name, names)
        want(sections, name);
    g_autoptr(GString) text = g_string_new("/* clang-format off */\n");
    FOR_EACH (const struct section *, section, sections)
        if (section->is_wanted || strcmp(section->name, "always") == 0)
            append_tidily(text, section->text);
    return arena_copy(arena, text->str, text->len);
}
