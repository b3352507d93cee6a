#include "scan/database.h"

#include "model/path.h"

#include <jansson.h>
#include <string.h>

#define DATABASE_NAME "compile_commands.json"

/* JSON is UTF-8, but build tools write paths as the bytes that they are. Such a byte passes as a private character. */
enum { FIRST_STAND_IN = 0x10FF00 };

static GString *as_unicode(const char *bytes, size_t size)
{
    GString *text = g_string_sized_new(size);
    for (const char *limit = bytes + size, *end; bytes < limit; bytes = end + 1) {
        g_utf8_validate_len(bytes, limit - bytes, &end);
        g_string_append_len(text, bytes, end - bytes);
        if (end < limit)
            g_string_append_unichar(text, FIRST_STAND_IN + (unsigned char)*end);
    }
    return text;
}

static const char *bytes_of(struct arena *arena, const json_t *value)
{
    const char *text = json_string_value(value);
    char *bytes = text ? arena_allocate(arena, strlen(text) + 1) : NULL;
    for (char *next = bytes; text && *text; next++) {
        bool stands_in = *text == '\xF4' && g_utf8_get_char(text) >= FIRST_STAND_IN;
        *next = (char)(stands_in ? g_utf8_get_char(text) - FIRST_STAND_IN : (unsigned char)*text);
        text = stands_in ? g_utf8_next_char(text) : text + 1;
    }
    return bytes;
}

static GPtrArray *entry_words(struct arena *arena, const json_t *entry)
{
    const json_t *arguments = json_object_get(entry, "arguments");
    const char *command = bytes_of(arena, json_object_get(entry, "command"));
    if (!json_is_array(arguments))
        return command_split(arena, command ? command : "");
    GPtrArray *words = arena_list(arena);
    for (size_t i = 0; i < json_array_size(arguments); i++)
        if (json_is_string(json_array_get(arguments, i)))
            g_ptr_array_add(words, (char *)bytes_of(arena, json_array_get(arguments, i)));
    return words;
}

static bool commands_match(const struct compile_command *a, const struct compile_command *b)
{
    bool match = a->is_cxx == b->is_cxx && a->has_other_sizes == b->has_other_sizes && !a->fault == !b->fault &&
                 a->flags->len == b->flags->len;
    for (unsigned i = 0; match && i < a->flags->len; i++)
        match = strcmp(a->flags->pdata[i], b->flags->pdata[i]) == 0;
    return match;
}

static void add_command(struct database *database, const char *path, struct compile_command *command)
{
    struct compile_command *last = g_hash_table_lookup(database->commands, path);
    while (last && last->next && !commands_match(last, command))
        last = last->next;
    if (!last)
        g_hash_table_insert(database->commands, (char *)path, command);
    else if (!commands_match(last, command))
        last->next = command;
    else
        last->is_for_library |= command->is_for_library;
}

/* The words of a large database would fill memory if they were all kept. */
static void read_entry(struct arena *arena, struct database *database, const json_t *entry)
{
    struct arena *scratch = arena_new();
    const char *file = bytes_of(scratch, json_object_get(entry, "file"));
    const char *directory = bytes_of(scratch, json_object_get(entry, "directory"));
    const char *folder = command_path(scratch, path_folder(scratch, database->path), directory ? directory : ".");
    const GPtrArray *words = entry_words(scratch, entry);
    struct compile_command *command = command_read(arena, folder, words ? words : arena_list(scratch));
    if (!words || !words->len)
        command->fault = words ? "its entry in " DATABASE_NAME " has no command"
                               : "its command in " DATABASE_NAME " has a quote that is not closed";
    if (file)
        add_command(database, command_path(arena, folder, file), command);
    else if (!database->fault)
        database->fault = "one of its entries names no file";
    if (file && !database->first_file)
        database->first_file = arena_printf(arena, "%s", file);
    arena_free(scratch);
}

struct database *database_parse(struct arena *arena, const char *path, const char *bytes, size_t size)
{
    struct database *database = ARENA_NEW(arena, struct database);
    *database = (struct database){.path = path, .commands = arena_text_table(arena), .fault_line = 1};
    size_t mark = size >= 3 && memcmp(bytes, "\xEF\xBB\xBF", 3) == 0 ? 3 : 0;
    json_error_t error;
    g_autoptr(GString) text = as_unicode(bytes + mark, size - mark);
    json_t *entries = json_loadb(text->str, text->len, 0, &error);
    if (!entries) {
        database->fault = arena_printf(arena, "it is not valid JSON: %s", error.text);
        database->fault_line = MAX(error.line, 1);
    } else if (!json_is_array(entries)) {
        database->fault = "it is not a list of commands";
    }
    for (size_t i = 0; i < json_array_size(entries); i++)
        read_entry(arena, database, json_array_get(entries, i));
    json_decref(entries);
    return database;
}

static struct database *read_database(struct arena *arena, const char *folder)
{
    const char *path = path_resolve(arena, folder, DATABASE_NAME);
    g_autofree char *bytes = NULL;
    size_t size;
    if (!g_file_test(path, G_FILE_TEST_IS_REGULAR) || !g_file_get_contents(path, &bytes, &size, NULL))
        return NULL;
    return database_parse(arena, path, bytes, size);
}

/* Of several build folders, the first by name. */
static const char *first_build_folder(struct arena *arena, const char *root)
{
    g_autoptr(GDir) entries = g_dir_open(root, 0, NULL);
    const char *first = NULL;
    for (const char *name; entries && (name = g_dir_read_name(entries));) {
        g_autofree char *path = g_build_filename(root, name, DATABASE_NAME, NULL);
        if (g_file_test(path, G_FILE_TEST_IS_REGULAR) && (!first || strcmp(name, path_base_name(first)) < 0))
            first = path_folder(arena, path);
    }
    return first;
}

static gboolean is_project_file(void *path, void *command, void *root)
{
    (void)command;
    return path_is_within(root, path) && g_file_test(path, G_FILE_TEST_EXISTS);
}

struct database *database_find(struct arena *arena, const struct settings *settings)
{
    const char *given = settings->database_folder;
    struct database *database = read_database(arena, given ? given : settings->root);
    const char *folder = database || given ? NULL : first_build_folder(arena, settings->root);
    database = folder ? read_database(arena, folder) : database;
    if (!database && given) {
        database = database_parse(arena, path_resolve(arena, given, DATABASE_NAME), "[]", strlen("[]"));
        database->fault = "the configuration names it, and it cannot be read; have the build write it first";
    }
    if (database && !database->fault && database->first_file &&
        !g_hash_table_find(database->commands, is_project_file, (char *)settings->root))
        database->fault =
            arena_printf(arena, "none of its files, such as %s, is in this project; have the build write it again here",
                         database->first_file);
    return database;
}

const struct compile_command *database_command(const struct database *database, const char *path)
{
    return database ? g_hash_table_lookup(database->commands, path) : NULL;
}
