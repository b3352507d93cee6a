/* Each entry's command is split into words, and those that the table below allows are kept. Any other flag could write
 * a file (-MF), load a plugin (-Xclang), or be unknown to this libclang. */
#include "scan/database.h"

#include "scan/search.h"

#include <jansson.h>
#include <string.h>

#define DATABASE_NAME "compile_commands.json"

enum operand { OPERAND_TEXT, OPERAND_FOLDER, OPERAND_FILE };

static const struct allowed_flag {
    const char *name;
    enum operand operand;
} allowed_flags[] = {
    {"-I", OPERAND_FOLDER},         {"-isystem", OPERAND_FOLDER}, {"-iquote", OPERAND_FOLDER},
    {"-idirafter", OPERAND_FOLDER}, {"-include", OPERAND_FILE},   {"-D", OPERAND_TEXT},
    {"-U", OPERAND_TEXT},           {"-std=", OPERAND_TEXT},
};

struct command_reader {
    struct arena *arena;
    const char *folder;
    struct compile_command *command;
};

static const struct allowed_flag *allowed_flag(const char *word)
{
    for (size_t i = 0; i < G_N_ELEMENTS(allowed_flags); i++)
        if (g_str_has_prefix(word, allowed_flags[i].name))
            return &allowed_flags[i];
    return NULL;
}

const char *flag_folder(const char *flag)
{
    const struct allowed_flag *allowed = allowed_flag(flag);
    return allowed && allowed->operand == OPERAND_FOLDER ? flag + strlen(allowed->name) : NULL;
}

static void add_flag(struct command_reader *reader, const struct allowed_flag *flag, const char *operand)
{
    if (!*operand || *operand == '-')
        return;
    if (flag->operand != OPERAND_TEXT)
        operand = path_resolve(reader->arena, reader->folder, operand);
    if (flag->operand == OPERAND_FILE && !g_file_test(operand, G_FILE_TEST_IS_REGULAR))
        return;
    g_ptr_array_add(reader->command->flags, arena_printf(reader->arena, "%s%s", flag->name, operand));
}

static char **split_command(struct arena *arena, const char *command)
{
    char **words = NULL;
    if (!command || !g_shell_parse_argv(command, NULL, &words, NULL))
        return ARENA_NEW(arena, char *);
    return arena_adopt(arena, words, (GDestroyNotify)g_strfreev);
}

static void read_words(struct command_reader *reader, char **words, bool reads_files);

/* CMake moves long lists of include folders into a file that the command names with @. */
static void read_response_file(struct command_reader *reader, const char *name)
{
    g_autoptr(GString) text = g_string_new("");
    if (search_read(text, path_resolve(reader->arena, reader->folder, name)) != READ_TEXT)
        return;
    read_words(reader, split_command(reader->arena, text->str), false);
}

static void read_words(struct command_reader *reader, char **words, bool reads_files)
{
    for (; *words; words++) {
        const char *word = *words;
        const struct allowed_flag *flag = allowed_flag(word);
        if (flag && !word[strlen(flag->name)] && words[1])
            add_flag(reader, flag, *++words);
        else if (flag)
            add_flag(reader, flag, word + strlen(flag->name));
        else if (word[0] == '@' && reads_files)
            read_response_file(reader, word + 1);
        else if (g_str_has_prefix(word, "-X") && words[1])
            words++;
        else if (g_str_has_suffix(word, "++")) /* g++, clang++, -x c++ */
            reader->command->is_cxx = true;
    }
}

static char **entry_words(struct arena *arena, const json_t *entry)
{
    const json_t *arguments = json_object_get(entry, "arguments");
    if (!json_is_array(arguments))
        return split_command(arena, json_string_value(json_object_get(entry, "command")));
    char **words = ARENA_ARRAY(arena, char *, json_array_size(arguments) + 1);
    for (size_t i = 0; i < json_array_size(arguments); i++) {
        const char *word = json_string_value(json_array_get(arguments, i));
        words[i] = arena_printf(arena, "%s", word ? word : "");
    }
    return words;
}

/* A file that is compiled several times is parsed as its first entry says. */
static void read_entry(struct arena *arena, struct database *database, const json_t *entry)
{
    const char *file = json_string_value(json_object_get(entry, "file"));
    const char *directory = json_string_value(json_object_get(entry, "directory"));
    if (!file)
        return;
    const char *folder = path_resolve(arena, path_folder(arena, database->path), directory ? directory : ".");
    const char *path = path_resolve(arena, folder, file);
    if (g_hash_table_contains(database->commands, path))
        return;
    struct command_reader reader = {arena, folder, ARENA_NEW(arena, struct compile_command)};
    reader.command->flags = arena_list(arena);
    /* The words of a large database would fill memory if they were all kept. */
    struct arena *scratch = arena_new();
    read_words(&reader, entry_words(scratch, entry), true);
    arena_free(scratch);
    g_hash_table_insert(database->commands, (char *)path, reader.command);
}

struct database *database_parse(struct arena *arena, const char *path, const char *bytes, size_t size)
{
    struct database *database = ARENA_NEW(arena, struct database);
    *database = (struct database){.path = path, .commands = arena_text_table(arena), .fault_line = 1};
    size_t mark = size >= 3 && memcmp(bytes, "\xEF\xBB\xBF", 3) == 0 ? 3 : 0;
    json_error_t error;
    json_t *entries = json_loadb(bytes + mark, size - mark, 0, &error);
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

struct database *database_find(struct arena *arena, const struct settings *settings)
{
    if (settings->database_folder)
        return read_database(arena, settings->database_folder);
    struct database *database = read_database(arena, settings->root);
    const char *folder = database ? NULL : first_build_folder(arena, settings->root);
    return folder ? read_database(arena, folder) : database;
}

const struct compile_command *database_command(const struct database *database, const char *path)
{
    return database ? g_hash_table_lookup(database->commands, path) : NULL;
}
