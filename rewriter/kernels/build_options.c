#include "kernels/build_options.h"

#include "edit/embedding_map.h"
#include "kernels/signatures.h"

#include <string.h>

#define BLANKS " \t\r\n"

struct define *define_new(struct arena *arena, const char *name, const char *value)
{
    struct define *define = ARENA_NEW(arena, struct define);
    *define = (struct define){g_intern_string(name), "", value, NULL};
    return define;
}

const struct define *define_named(const GPtrArray *defines, const char *name)
{
    for (unsigned i = defines->len; i-- > 0;)
        if (((struct define *)defines->pdata[i])->name == name)
            return defines->pdata[i];
    return NULL;
}

/* The next word without its quotes; NULL at the end. */
static const char *read_word(struct arena *arena, const char **cursor)
{
    const char *at = *cursor + strspn(*cursor, BLANKS);
    if (!*at)
        return NULL;
    g_autoptr(GString) word = g_string_new(NULL);
    for (char quote = '\0'; *at && (quote || !strchr(BLANKS, *at)); at++) {
        if (*at == quote)
            quote = '\0';
        else if (!quote && (*at == '"' || *at == '\''))
            quote = *at;
        else
            g_string_append_c(word, *at);
    }
    *cursor = at;
    return arena_copy(arena, word->str, word->len);
}

static bool is_known_value(const char *value)
{
    const char *percent = strchr(value, '%');
    return !(percent && percent[1] && !strchr(" (", percent[1])) && !strstr(value, MASK_PREFIX) && !strstr(value, "{}");
}

/* Splits "NAME(parameters)" off the front, and gives what follows; NULL if there is no name. */
static const char *read_head(struct arena *arena, struct build_options *options, const char *text)
{
    size_t size = strspn(text, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "_");
    const char *name = arena_copy(arena, text, size);
    const char *rest = text[size] == '(' && strchr(text, ')') ? strchr(text, ')') + 1 : text + size;
    if (size == 0 || g_ascii_isdigit(*name) || strstr(name, MASK_PREFIX) || (*rest && !strchr("=" BLANKS, *rest)))
        return NULL;
    struct define *define = define_new(arena, name, NULL);
    define->parameters = arena_copy(arena, text + size, rest - text - size);
    g_ptr_array_add(options->defines, define);
    return rest;
}

static void set_value(struct build_options *options, const char *value, bool is_cut_off)
{
    struct define *define = options->defines->pdata[options->defines->len - 1];
    define->value = is_cut_off || !is_known_value(value) ? NULL : value;
    g_autofree char *start = g_strndup(value, strcspn(value, "%{"));
    if (is_scalar_name(start) && g_regex_match_simple("^(%[lz]*[dius]|\\{\\})$", value + strlen(start), G_REGEX_RAW, 0))
        define->scalar = g_intern_string(start);
}

/* The parser rejects versions that it does not know, and reads the first ones as 1.2 unasked. */
static const char *nearest_standard(char major)
{
    if (major == '2')
        return "-cl-std=CL2.0";
    return major >= '3' && major <= '9' ? "-cl-std=CL3.0" : NULL;
}

static void read_flags(struct arena *arena, struct build_options *options, const char *cursor)
{
    for (const char *word; (word = read_word(arena, &cursor));) {
        if (g_str_has_prefix(word, "-cl-std=CL") && nearest_standard(word[strlen("-cl-std=CL")]))
            options->standard = nearest_standard(word[strlen("-cl-std=CL")]);
        if (!g_str_has_prefix(word, "-D") && !g_str_has_prefix(word, "-I"))
            continue;
        const char *operand = word[2] ? word + 2 : read_word(arena, &cursor), *rest;
        if (operand && word[1] == 'I' && is_known_value(operand))
            g_ptr_array_add(options->folders, (void *)operand);
        else if (operand && word[1] == 'D' && (rest = read_head(arena, options, operand)))
            set_value(options, *rest ? rest + 1 : "1", *rest && !rest[1] && !*cursor);
    }
}

/* False if the text holds anything but such lines, pragmas and a `%s` for the kernels: then it is code, and is included
 * whole if need be. */
static bool read_lines(struct arena *arena, struct build_options *options, const char *text)
{
    g_auto(GStrv) lines = g_strsplit(text, "\n", -1);
    for (char **line = lines; *line; line++) {
        const char *rest = g_strstrip(*line);
        if (!*rest || g_str_has_prefix(rest, "#pragma") || strcmp(rest, "%s") == 0)
            continue;
        if (!g_str_has_prefix(rest, "#define ") || strpbrk(rest, "\\;{"))
            return false;
        rest += strlen("#define");
        if (!(rest = read_head(arena, options, rest + strspn(rest, BLANKS))))
            continue;
        rest += strspn(rest, BLANKS);
        set_value(options, arena_copy(arena, rest, strlen(rest)), !*rest && !line[1]);
    }
    return true;
}

struct build_options *build_options_read(struct arena *arena, const char *text)
{
    bool has_lines = text[strspn(text, BLANKS)] == '#';
    if (!has_lines && !strstr(text, "-D") && !strstr(text, "-I") && !strstr(text, "-cl-std"))
        return NULL;
    struct build_options *options = ARENA_NEW(arena, struct build_options);
    *options = (struct build_options){.defines = arena_list(arena), .folders = arena_list(arena)};
    if (has_lines && !read_lines(arena, options, text))
        return NULL;
    if (!has_lines && !strpbrk(text, ";"))
        read_flags(arena, options, text);
    return options->defines->len || options->folders->len || options->standard ? options : NULL;
}
