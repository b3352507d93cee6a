/* Calls libclang: the command line for each language, and the texts that stand in for files on the disk. */
#include "frontend/worker/parse.h"

#include "model/token.h"

#include <string.h>
#include <sys/mman.h>
#include <sys/time.h>
#include <unistd.h>

static const char *const common_flags[] = {"-ferror-limit=0", "-Wall",         "-Wextra",
                                           "-resource-dir",   CLANG_RESOURCES, NULL};

static const char builtin_headers[] = CLANG_RESOURCES "/include";

/* Only while it looks for misspellings does clang keep an expression that has an unknown name in it. Kernels go
 * without, as their unknown names are given placeholders. What GCC only warns of is no error here either. */
static const char *const language_flags[][10] = {
    [LANGUAGE_C] = {"-x", "c", "-fspell-checking", "-Wno-error=int-conversion", "-Wno-error=incompatible-pointer-types",
                    "-Wstatic-in-inline"},
    [LANGUAGE_CXX] = {"-x", "c++", "-fspell-checking", "-Wno-error=c++11-narrowing", "-Wno-error=register"},
    [LANGUAGE_OPENCL] = {"-x", "cl", "-target", "spir64", "-cl-std=CL1.2", "-nostdinc", "-isystem", builtin_headers},
};

static void add_flags(GPtrArray *arguments, const char *const *flags)
{
    for (; *flags; flags++)
        g_ptr_array_add(arguments, (char *)*flags);
}

static void close_descriptor(void *descriptor)
{
    close(GPOINTER_TO_INT(descriptor));
}

const char *memory_file(struct arena *arena, const char *bytes, size_t size)
{
    int descriptor = memfd_create("text", MFD_CLOEXEC);
    if (descriptor < 0 || write(descriptor, bytes, size) != (ssize_t)size)
        g_error("no memory for a file");
    arena_adopt(arena, GINT_TO_POINTER(descriptor), close_descriptor);
    return arena_printf(arena, "/proc/self/fd/%d", descriptor);
}

static void append_quoted(GString *yaml, const char *path)
{
    g_autoptr(GString) quoted = g_string_new(path);
    g_string_replace(quoted, "'", "''", 0);
    g_string_append_printf(yaml, "'%s'", quoted->str);
}

/* An overlay is YAML, which cannot spell every path. */
static bool goes_in_overlay(const struct job *job, const struct source *text)
{
    return text != job->source && g_utf8_validate(text->path, -1, NULL) &&
           !g_regex_match_simple("[[:cntrl:]]", text->path, G_REGEX_RAW, 0) && access(text->path, F_OK) != 0;
}

/* libclang finds an unsaved file that is not on the disk only by its exact name, so "../new.h" needs an overlay. */
static void add_new_files(struct parse *parse, GPtrArray *arguments)
{
    g_autoptr(GString) roots = g_string_new(NULL);
    FOR_EACH (struct source *, text, parse->job->extras) {
        if (!goes_in_overlay(parse->job, text))
            continue;
        g_string_append(roots, "{'type': 'file', 'name': ");
        append_quoted(roots, text->path);
        g_string_append_printf(roots, ", 'external-contents': '%s'},\n",
                               memory_file(parse->arena, text->bytes, text->size));
    }
    if (!roots->len)
        return;
    const char *yaml =
        arena_printf(parse->arena, "{'version': 0, 'use-external-names': false, 'roots': [\n%s]}\n", roots->str);
    add_flags(arguments, (const char *[]){"-ivfsoverlay", memory_file(parse->arena, yaml, strlen(yaml)), NULL});
}

/* A new file that is in no overlay gets an alias for each way in which the job's texts spell its name. */
static void add_spellings(struct parse *parse, const struct source *file, GPtrArray *aliases)
{
    const char *ending = arena_printf(parse->arena, "%s\"", strrchr(file->path, '/'));
    FOR_EACH (const struct source *, text, parse->job->extras)
        for (const char *at = text->bytes; (at = strstr(at, ending)); at++) {
            const char *quote = memrchr(text->bytes, '"', at - text->bytes);
            if (quote)
                g_ptr_array_add(aliases, arena_printf(parse->arena, "%.*s%s%s", (int)(at - quote - 1), quote + 1,
                                                      ending, file->path));
        }
}

static void add_job_flags(struct parse *parse, GPtrArray *arguments)
{
    GPtrArray *aliases = arena_list(parse->arena);
    FOR_EACH (char *, flag, parse->job->flags) {
        bool is_alias = g_str_has_prefix(flag, ALIAS_FLAG);
        g_ptr_array_add(is_alias ? aliases : arguments, flag + (is_alias ? strlen(ALIAS_FLAG) : 0));
    }
    FOR_EACH (const struct source *, text, parse->job->extras)
        if (text != parse->job->source && access(text->path, F_OK) != 0 && !goes_in_overlay(parse->job, text))
            add_spellings(parse, text, aliases);
    if (aliases->len)
        add_flags(arguments, (const char *[]){"-idirafter", header_map(parse->arena, aliases), NULL});
}

/* A host's compiler is told its encoding, and clang is not, so it gets no half of a character that looks like `\`. */
static const char *bytes_to_parse(struct parse *parse, struct source *text)
{
    char *bytes = NULL;
    for (uint32_t at = 0; parse->job->language != LANGUAGE_OPENCL && (at = false_backslash(text, at));) {
        bytes = bytes ? bytes : arena_copy(parse->arena, text->bytes, text->size);
        bytes[at] = '_';
    }
    return bytes ? bytes : text->bytes;
}

static GArray *unsaved_files(struct parse *parse)
{
    GArray *files = g_array_new(false, false, sizeof(struct CXUnsavedFile));
    FOR_EACH (struct source *, text, parse->job->extras) {
        struct CXUnsavedFile file = {text->path, bytes_to_parse(parse, text), text->size};
        if (!goes_in_overlay(parse->job, text))
            g_array_append_val(files, file);
    }
    return files;
}

static void note_misread(CXFile file, CXSourceLocation *stack, unsigned depth, CXClientData data)
{
    (void)stack;
    (void)depth;
    struct parse *parse = data;
    const struct job *job = parse->job;
    const struct parsed_file *known = parsed_file(parse, file);
    struct source *source = known ? known->source : NULL;
    if (source && !job_text(job, source->path) && bytes_to_parse(parse, source) != source->bytes)
        g_ptr_array_add(job->extras,
                        source_new(job->source->arena, source->path, source->name, source->bytes, source->size));
}

/* Makes the headers that clang misread texts of the job, and returns whether there are any. */
static bool adopt_misread(struct parse *parse)
{
    unsigned known = parse->job->extras->len;
    if (parse->translation)
        clang_getInclusions(parse->translation, note_misread, parse);
    return parse->job->extras->len > known;
}

static void dispose_translation(void *translation)
{
    clang_disposeTranslationUnit(translation);
}

void limit_cpu_time(unsigned seconds)
{
    setitimer(ITIMER_PROF, &(struct itimerval){.it_value.tv_sec = seconds}, NULL);
}

struct parse *parse_job(struct arena *arena, CXIndex index, const struct job *job, const char *const *more_flags,
                        unsigned options)
{
    struct parse *parse = ARENA_NEW(arena, struct parse);
    *parse = (struct parse){.arena = arena,
                            .job = job,
                            .unit = unit_new(arena, job->source, job->language),
                            .files = arena_table(arena),
                            .read_files = arena_list(arena),
                            .searches = arena_list(arena),
                            .generic_classes = arena_list(arena),
                            .exported = arena_table(arena),
                            .macros = arena_table(arena),
                            .macros_by_place = arena_table(arena)};
    GPtrArray *arguments = arena_list(arena);
    add_flags(arguments, language_flags[job->language]);
    add_flags(arguments, common_flags);
    add_flags(arguments, more_flags);
    add_job_flags(parse, arguments);
    add_new_files(parse, arguments);

    g_autoptr(GArray) unsaved = unsaved_files(parse);
    options |= CXTranslationUnit_KeepGoing | CXTranslationUnit_DetailedPreprocessingRecord |
               CXTranslationUnit_IncludeAttributedTypes;
    clang_parseTranslationUnit2(index, job->source->path, (const char *const *)arguments->pdata, (int)arguments->len,
                                (struct CXUnsavedFile *)unsaved->data, unsaved->len, options, &parse->translation);
    if (parse->translation)
        arena_adopt(arena, parse->translation, dispose_translation);
    else
        parse->unit->failure = "the parser rejected its compile flags";
    return adopt_misread(parse) ? parse_job(arena, index, job, more_flags, options) : parse;
}

const char *flag_value(const GPtrArray *flags, unsigned *index, const char *option)
{
    const char *flag = flags->pdata[*index];
    if (!g_str_has_prefix(flag, option))
        return NULL;
    return flag[strlen(option)] || *index + 1 == flags->len ? flag + strlen(option) : flags->pdata[++*index];
}

const char *flag_folder(const GPtrArray *flags, unsigned *index)
{
    static const char *const options[] = {"-I", "-isystem", "-iquote", "-idirafter"};
    const char *folder = NULL;
    for (size_t i = 0; i < G_N_ELEMENTS(options) && !folder; i++)
        folder = flag_value(flags, index, options[i]);
    return folder;
}
