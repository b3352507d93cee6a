/* Response files and the flags that only pass another on are unwrapped first; then a table says which words count. */
#include "scan/compile_command.h"

#include "model/file_name.h"
#include "model/token.h"
#include "scan/search.h"

#include <string.h>

enum { MOST_RESPONSE_FILES = 32 };

enum flag_operand { OPERAND_TEXT, OPERAND_FOLDER, OPERAND_FILE, OPERAND_LANGUAGE, OPERAND_IGNORED };

/* The first row that a word starts with counts. MSVC takes `-` for its `/` too. */
static const struct known_flag {
    const char *name, *meaning;
    enum flag_operand operand;
} known_flags[] = {
    {"-I", "-I", OPERAND_FOLDER},
    {"-isystem", "-isystem", OPERAND_FOLDER},
    {"-iquote", "-iquote", OPERAND_FOLDER},
    {"-idirafter", "-idirafter", OPERAND_FOLDER},
    {"-external:I", "-isystem", OPERAND_FOLDER},
    {"-imsvc", "-isystem", OPERAND_FOLDER},
    {"--include-directory", "-I", OPERAND_FOLDER},
    {"-include-pch", NULL, OPERAND_IGNORED},
    {"-include", "-include", OPERAND_FILE},
    {"--include", "-include", OPERAND_FILE},
    {"-imacros", "-include", OPERAND_FILE},
    {"-FI", "-include", OPERAND_FILE},
    {"-D", "-D", OPERAND_TEXT},
    {"--define-macro", "-D", OPERAND_TEXT},
    {"-U", "-U", OPERAND_TEXT},
    {"--undefine-macro", "-U", OPERAND_TEXT},
    {"-std=", "-std=", OPERAND_TEXT},
    {"--std", "-std=", OPERAND_TEXT},
    {"-std:", "-std=", OPERAND_TEXT},
    {"-x", NULL, OPERAND_LANGUAGE},
    {"-X", NULL, OPERAND_IGNORED},
};

struct command_reader {
    struct arena *arena, *scratch;
    const char *folder;
    bool is_msvc;
    unsigned response_files;
    GPtrArray *words, *forced;
    struct compile_command *command;
};

static const struct known_flag *known_flag(const char *word)
{
    for (size_t i = 0; i < G_N_ELEMENTS(known_flags); i++)
        if (g_str_has_prefix(word, known_flags[i].name))
            return &known_flags[i];
    return NULL;
}

static const char *operand_of(const char *flag, enum flag_operand operand)
{
    const struct known_flag *known = known_flag(flag);
    return known && known->operand == operand ? flag + strlen(known->name) : NULL;
}

const char *flag_folder(const char *flag)
{
    return operand_of(flag, OPERAND_FOLDER);
}

const char *flag_forced_file(const char *flag)
{
    return operand_of(flag, OPERAND_FILE);
}

static bool matches(const char *pattern, const char *text)
{
    return g_regex_match_simple(pattern, text, G_REGEX_RAW | G_REGEX_CASELESS, 0);
}

/* On Windows only double quotes count, and a backslash escapes nothing else. */
static GPtrArray *split_words(struct arena *arena, const char *at, bool is_windows)
{
    GPtrArray *words = arena_list(arena);
    g_autoptr(GString) word = g_string_new("");
    while (*(at += strspn(at, " \t\r\n"))) {
        char quote = 0;
        for (; *at && (quote || !g_ascii_isspace(*at)); at++) {
            const char *escapable = is_windows ? "\"" : quote == '"' ? "\"\\$`" : quote ? "" : NULL;
            if (*at == '\\' && at[1] && (!escapable || strchr(escapable, at[1])))
                g_string_append_c(word, *++at);
            else if (quote ? *at == quote : *at == '"' || (*at == '\'' && !is_windows))
                quote = (char)(quote ? 0 : *at);
            else
                g_string_append_c(word, *at);
        }
        if (quote)
            return NULL;
        g_ptr_array_add(words, arena_copy(arena, word->str, word->len));
        g_string_truncate(word, 0);
    }
    return words;
}

GPtrArray *command_split(struct arena *arena, const char *text)
{
    return split_words(arena, text, matches("^\"?(?:[a-z]:[\\\\/]|[^ ]*\\.exe\\b|(?:clang-|i)?cl )", text));
}

const char *command_path(struct arena *arena, const char *folder, const char *path)
{
    g_autofree char *plain = g_strdelimit(g_strdup(path), "\\", '/');
    const char *literal = path_resolve(arena, folder, path);
    return strchr(path, '\\') && !g_file_test(literal, G_FILE_TEST_EXISTS) ? path_resolve(arena, folder, plain)
                                                                           : literal;
}

static void unwrap(struct command_reader *reader, const GPtrArray *words);

static void note_unread(struct command_reader *reader, const char *use, const char *name)
{
    if (!reader->command->fault)
        reader->command->fault = arena_printf(
            reader->arena,
            "its command in compile_commands.json %s %s, which cannot be read; have the build write it first", use,
            name);
}

/* MSVC's are often saved as UTF-16. */
static void unwrap_response_file(struct command_reader *reader, const char *name)
{
    g_autoptr(GString) text = g_string_new("");
    enum reading reading = search_read(text, command_path(reader->scratch, reader->folder, name));
    const GPtrArray *words =
        (reading == READ_TEXT || reading == READ_WIDE || reading == READ_BARE_CR) &&
                reader->response_files++ < MOST_RESPONSE_FILES
            ? split_words(reader->scratch, text->str + strspn(text->str, "\xEF\xBB\xBF\xFF\xFE"), reader->is_msvc)
            : NULL;
    if (!words)
        note_unread(reader, "takes flags from", name);
    unwrap(reader, words);
}

static void unwrap(struct command_reader *reader, const GPtrArray *words)
{
    FOR_EACH (const char *, word, words) {
        if (word[0] == '@') {
            unwrap_response_file(reader, word + 1);
        } else if (g_str_has_prefix(word, "-Wp,")) {
            char **parts = arena_adopt(reader->scratch, g_strsplit(word, ",", -1), (GDestroyNotify)g_strfreev);
            while (*++parts)
                g_ptr_array_add(reader->words, *parts);
        } else if (strcmp(word, "-Xclang") != 0 && strcmp(word, "-Xpreprocessor") != 0) {
            g_ptr_array_add(reader->words, (char *)word);
        }
    }
}

static void add_flag(struct command_reader *reader, const char *name, const char *operand)
{
    g_ptr_array_add(reader->command->flags, arena_printf(reader->arena, "%s%s", name, operand));
}

static void take_operand(struct command_reader *reader, const struct known_flag *flag, const char *operand)
{
    if (!*operand || *operand == '-')
        return;
    size_t name = strcspn(operand, "=#");
    if (flag->operand == OPERAND_FOLDER)
        add_flag(reader, flag->meaning, command_path(reader->scratch, reader->folder, operand));
    else if (flag->operand == OPERAND_FILE)
        g_ptr_array_add(reader->forced, (char *)operand);
    else if (flag->operand == OPERAND_LANGUAGE && operand[0] == 'c')
        reader->command->is_cxx = g_str_has_prefix(operand, "c++");
    else if (flag->operand == OPERAND_TEXT && flag->meaning[1] == 's' && g_str_has_suffix(operand, "latest"))
        add_flag(reader, flag->meaning, strchr(operand, '+') ? "c++23" : "c23");
    else if (flag->operand == OPERAND_TEXT && reader->is_msvc && operand[name] == '#')
        add_flag(reader, flag->meaning,
                 arena_printf(reader->scratch, "%.*s=%s", (int)name, operand, operand + name + 1));
    else if (flag->operand == OPERAND_TEXT)
        add_flag(reader, flag->meaning, operand);
}

/* These are not passed on: the headers of another target are seldom installed. */
static bool changes_sizes(const char *word)
{
    return strchr("mtf-Z", word[1]) &&
           matches("^-(?:m(?:16|31|x?32|abi=.*|s-bitfields|align-double|long-double-.*)|-?target(?:=.*)?|"
                   "f(?:short-enums|short-wchar|pack-struct.*)|Zp\\d*)$",
                   word);
}

/* Returns how many words it took. With OpenMP on, libclang would hide the statements under its directives. */
static unsigned read_word(struct command_reader *reader, const char *word, const char *next)
{
    if (reader->is_msvc && word[0] == '/' && !g_str_has_prefix(word, "/Users/"))
        word = arena_printf(reader->scratch, "-%s", word + 1);
    const struct known_flag *flag = known_flag(word);
    if (flag) {
        const char *operand = word + strlen(flag->name);
        bool is_apart = !*operand && next && flag->name[1] != 'X';
        take_operand(reader, flag, is_apart ? next : operand + (word[1] == '-' && *operand == '='));
        return 1 + is_apart;
    }
    reader->command->has_other_sizes |= word[0] == '-' && word[1] && changes_sizes(word);
    if (name_is_any(word, "-funsigned-char -fsigned-char -fms-extensions"))
        add_flag(reader, word, "");
    else if (strstr(word, "openmp") && matches("^-[fq]?i?openmp(?:[=:].*)?$", word))
        add_flag(reader, "-D", "_OPENMP=201511");
    else if (reader->is_msvc && g_ascii_strncasecmp(word, "-TP", 3) == 0)
        reader->command->is_cxx = true;
    reader->command->is_for_library |= strcmp(word, "-shared") == 0 || g_ascii_strcasecmp(word, "-fPIC") == 0;
    return 1;
}

/* A forced include is looked for like any other, but first in the compiler's folder.
 * A header of the compiler's, such as `cstdint`, or of one architecture, such as `sys/time.h`, is left to the parser's
 * own folders. */
static void add_forced(struct command_reader *reader, const char *name)
{
    const char *path = command_path(reader->scratch, reader->folder, name);
    FOR_EACH (const char *, flag, reader->command->flags)
        if (flag_folder(flag) && !g_file_test(path, G_FILE_TEST_IS_REGULAR))
            path = command_path(reader->scratch, flag_folder(flag), name);
    if (!g_file_test(path, G_FILE_TEST_IS_REGULAR))
        path = command_path(reader->scratch, "/usr/include", name);
    if (g_file_test(path, G_FILE_TEST_IS_REGULAR))
        add_flag(reader, "-include", path);
    else if (matches(
                 "^(?:\\w+|(?:std(?:def|arg|bool|align|atomic)|float|\\w*intrin|windows|(?:sys|bits)/[\\w+]+)\\.h)$",
                 name))
        add_flag(reader, "-include", name);
    else
        note_unread(reader, "includes", name);
}

/* The compiler is the first word, or the second after a launcher such as ccache. */
static void read_compiler(struct command_reader *reader, const GPtrArray *words)
{
    for (unsigned i = 0; i < MIN(words->len, 2) && !reader->is_msvc && !strchr("-@", *(char *)words->pdata[i]); i++) {
        g_autofree char *path = g_strdelimit(g_ascii_strdown(words->pdata[i], -1), "\\", '/');
        const char *name = path_base_name(path);
        size_t stem = strcspn(name, ".");
        reader->is_msvc |= strstr(name, "clang-cl") || (stem == 2 && g_str_has_prefix(name, "cl")) ||
                           (stem == 3 && g_str_has_prefix(name, "icl"));
        reader->command->has_other_sizes |=
            strchr(name, '-') && matches("^(?:i[3-6]86|arm|mips|powerpc-|riscv32|wasm)|mingw", name);
        reader->command->is_cxx |= strstr(name, "++") && !g_str_has_suffix(name, ".c");
    }
    FOR_EACH (const char *, word, words)
        reader->is_msvc |= strcmp(word, "--driver-mode=cl") == 0;
}

struct compile_command *command_read(struct arena *arena, const char *folder, const GPtrArray *words)
{
    struct arena *scratch = arena_new();
    struct command_reader reader = {.arena = arena,
                                    .scratch = scratch,
                                    .folder = folder,
                                    .words = arena_list(scratch),
                                    .forced = arena_list(scratch),
                                    .command = ARENA_NEW(arena, struct compile_command)};
    reader.command->flags = arena_list(arena);
    read_compiler(&reader, words);
    reader.command->has_other_sizes |= reader.is_msvc;
    unwrap(&reader, words);
    for (unsigned i = 0; i < reader.words->len;)
        i += read_word(&reader, reader.words->pdata[i], i + 1 < reader.words->len ? reader.words->pdata[i + 1] : NULL);
    FOR_EACH (const char *, name, reader.forced)
        add_forced(&reader, name);
    arena_free(scratch);
    return reader.command;
}
