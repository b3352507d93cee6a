/* One table gives the options, their parsing and --help. The arguments are gone through twice: once to learn which
 * project is meant, and again after its configuration is read, which they override. */
#include "cli/options.h"

#include "cli/configuration.h"
#include "cli/root.h"
#include "cli/suggestion.h"
#include "cli/typing.h"
#include "model/file_name.h"
#include "report/report.h"

#include <string.h>
#include <unistd.h>

enum { MOST_JOBS = 1024, MOST_BUDGET = 10000 };

/* X(identifier, long name, letter, operand, help) */
#define OPTIONS(X)                                                                                       \
    X(DIFF, "diff", 0, NULL, "write nothing; print a patch for git apply")                               \
    X(CHECK, "check", 0, NULL, "write nothing; print the findings")                                      \
    X(FORMAT, "format", 0, "FORMAT", "text, json, sarif, github or markdown")                            \
    X(SELECT, "select", 0, "RULES", "run only these rules, separated by commas")                         \
    X(IGNORE, "ignore", 0, "RULES", "do not run these rules")                                            \
    X(ONLY, "only", 0, "FILE:LINE", "make only the change that is reported there, with its whole group") \
    X(EXCLUDE, "exclude", 0, "PATTERN", "do not read these files; as in a .gitignore")                   \
    X(TRACKED, "tracked", 0, NULL, "keep to the files that git tracks, as in a hook")                    \
    X(WRITE_BASELINE, "write-baseline", 0, NULL, "accept today's findings, so that only new ones count") \
    X(NO_BASELINE, "no-baseline", 0, NULL, "count the accepted findings too")                            \
    X(FORM, "form", 0, "FORM", "auto, direct, view or guarded")                                          \
    X(BARRIERS, "barriers", 0, "WHEN", "after an unmap: always, needed or never")                        \
    X(VECTORS, "vectors", 0, "STYLE", "for unproven vector accesses: fast or vload")                     \
    X(ACCESSES, "accesses", 0, "WHICH", "the vector accesses to check: offsets or all")                  \
    X(BUDGET, "budget", 0, "PERCENT", "scale what an analysis may spend before it gives up")             \
    X(DATABASE, "compile-commands", 'p', "DIR", "the folder of compile_commands.json")                   \
    X(INCLUDE, "include", 'I', "DIR", "search a folder for headers")                                     \
    X(DEFINE, "define", 'D', "NAME[=VALUE]", "define a macro")                                           \
    X(UNDEFINE, "undefine", 'U', "NAME", "leave a macro undefined")                                      \
    X(CONFIG, "config", 0, "FILE", "read this in place of " CONFIGURATION_NAME)                          \
    X(JOBS, "jobs", 'j', "N", "parse N files at once; by default one for each processor")                \
    X(NO_CACHE, "no-cache", 0, NULL, "neither read nor write the cache")                                 \
    X(COLOR, "color", 0, "WHEN", "auto, always or never")                                                \
    X(QUIET, "quiet", 'q', NULL, "print one line for each finding and nothing else")                     \
    X(STATISTICS, "statistics", 0, NULL, "count the findings of each rule")                              \
    X(VERBOSE, "verbose", 'v', NULL, "list every finding; say which flags and kernels were found")       \
    X(HELP, "help", 'h', NULL, "print this help")                                                        \
    X(VERSION, "version", 0, NULL, "print the version")

#define AS_ENUMERATOR(identifier, name, letter, operand, help) OPTION_##identifier,
#define AS_ROW(identifier, name, letter, operand, help) {OPTION_##identifier, letter, "--" name, operand, help},
#define AS_NAME(identifier, name, letter, operand, help) "--" name,

enum option_kind { OPTIONS(AS_ENUMERATOR) };

static const struct option_row {
    enum option_kind kind;
    char letter;
    const char *name, *operand, *help;
} rows[] = {OPTIONS(AS_ROW)};

static const char *const names[] = {OPTIONS(AS_NAME) NULL};
static const char *const format_words[] = {"text", "json", "sarif", "github", "markdown", NULL};
static const char *const colour_words[] = {"auto", "always", "never", NULL};

/* An option as it was given. */
struct given_option {
    const struct option_row *row;
    const char *operand;
};

struct reader {
    struct options *options;
    struct arena *arena;
    GPtrArray *given, *paths;
    const char *fault;
    bool has_selection;
};

const char *error_message(struct arena *arena, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    return arena_printf(arena, "clmigrate: error: %s", printable(arena, text));
}

/* Does nothing if the text is NULL. */
static void fail(struct reader *reader, const struct given_option *given, const char *text)
{
    if (text && !reader->fault)
        reader->fault = error_message(reader->arena, "%s: %s", given->row->name, text);
}

static const struct option_row *find_row(const char *argument, const char **operand)
{
    size_t length = strcspn(argument, "=");
    for (const struct option_row *row = rows; row < rows + G_N_ELEMENTS(rows); row++) {
        if (strlen(row->name) == length && strncmp(row->name, argument, length) == 0) {
            *operand = argument[length] ? argument + length + 1 : NULL;
            return row;
        }
        if (row->letter && row->letter == argument[1] && (row->operand || !argument[2])) {
            *operand = argument[2] ? argument + 2 : NULL;
            return row;
        }
    }
    return NULL;
}

/* Returns the last argument that it took. */
static char **split_option(struct reader *reader, char **argument)
{
    struct given_option *given = ARENA_NEW(reader->arena, struct given_option);
    given->row = find_row(*argument, &given->operand);
    if (!given->row) {
        const char *name = arena_copy(reader->arena, *argument, strcspn(*argument, "="));
        reader->fault = error_message(reader->arena, "%s", spelling_complaint(reader->arena, "option", name, names));
        return argument;
    }
    if (given->row->operand && !given->operand && argument[1])
        given->operand = *++argument;
    if (given->row->operand && (!given->operand || !*given->operand))
        fail(reader, given, arena_printf(reader->arena, "expected %s after it", given->row->operand));
    else if (!given->row->operand && given->operand)
        fail(reader, given, "it takes no value");
    g_ptr_array_add(reader->given, given);
    return argument;
}

static void split_arguments(struct reader *reader, char **argument)
{
    for (bool takes_options = true; *argument && !reader->fault; argument++) {
        if (takes_options && strcmp(*argument, "--") == 0)
            takes_options = false;
        else if (takes_options && (*argument)[0] == '-' && (*argument)[1])
            argument = split_option(reader, argument);
        else
            g_ptr_array_add(reader->paths, *argument);
    }
}

static int choose(struct reader *reader, const struct given_option *given, const char *const *words)
{
    int index = spelling_index(given->operand, words);
    if (index < 0)
        fail(reader, given, spelling_complaint(reader->arena, "value", given->operand, words));
    return MAX(index, 0);
}

static void set_action(struct reader *reader, const struct given_option *given, enum run_action action)
{
    enum run_action old = reader->options->action;
    if (old != ACTION_WRITE && old != action && MAX(old, action) < ACTION_HELP)
        fail(reader, given, "give only one of --diff, --check and --write-baseline");
    reader->options->action = MAX(old, action);
}

static void apply_to_options(struct reader *reader, const struct given_option *given)
{
    struct options *options = reader->options;
    enum option_kind kind = given->row->kind;
    if (kind != OPTION_DIFF && kind != OPTION_CHECK && kind != OPTION_JOBS)
        g_string_append_printf(options->wording, "%s=%s%c", given->row->name, given->operand ? given->operand : "",
                               '\0');
    switch (kind) {
    case OPTION_DIFF:
        set_action(reader, given, ACTION_DIFF);
        break;
    case OPTION_CHECK:
        set_action(reader, given, ACTION_CHECK);
        break;
    case OPTION_WRITE_BASELINE:
        set_action(reader, given, ACTION_BASELINE);
        options->ignores_baseline = true;
        break;
    case OPTION_HELP:
        set_action(reader, given, ACTION_HELP);
        break;
    case OPTION_VERSION:
        set_action(reader, given, ACTION_VERSION);
        break;
    case OPTION_FORMAT:
        options->format = choose(reader, given, format_words);
        break;
    case OPTION_COLOR:
        options->colour = choose(reader, given, colour_words);
        break;
    case OPTION_STATISTICS:
        options->counts_rules = true;
        break;
    case OPTION_QUIET:
        options->is_quiet = true;
        break;
    case OPTION_NO_BASELINE:
        options->ignores_baseline = true;
        break;
    case OPTION_CONFIG:
        options->configuration = path_resolve(reader->arena, NULL, given->operand);
        break;
    default:
        break;
    }
}

static void add_selectors(struct reader *reader, const struct given_option *given, GPtrArray *selectors)
{
    char **words = arena_adopt(reader->arena, g_strsplit(given->operand, ",", -1), (GDestroyNotify)g_strfreev);
    for (; *words; words++) {
        const char *complaint = spelling_check_selector(reader->arena, g_strstrip(*words));
        if (complaint)
            fail(reader, given, complaint);
        g_ptr_array_add(selectors, *words);
    }
}

/* The command line's selection replaces the configuration's. */
static void select_rules(struct reader *reader, const struct given_option *given)
{
    GPtrArray *selected = reader->options->settings->selected_rules;
    if (!reader->has_selection)
        g_ptr_array_set_size(selected, 0);
    reader->has_selection = true;
    add_selectors(reader, given, selected);
}

static unsigned read_number(struct reader *reader, const struct given_option *given, const char *text, unsigned most)
{
    guint64 number = 1;
    if (!g_ascii_string_to_unsigned(text, 10, 1, most, &number, NULL))
        fail(reader, given, arena_printf(reader->arena, "expected a number from 1 to %u, and not `%s`", most, text));
    return (unsigned)number;
}

/* A column may follow, so that a message's place can be pasted as it is. */
static void choose_line(struct reader *reader, const struct given_option *given)
{
    g_auto(GStrv) parts = g_regex_split_simple(":([0-9]+)(?::[0-9]+)?:?$", given->operand, G_REGEX_RAW, 0);
    if (!parts[0] || !parts[1]) {
        fail(reader, given, "expected FILE:LINE, as in a message");
        return;
    }
    struct chosen_line *chosen = ARENA_NEW(reader->arena, struct chosen_line);
    *chosen = (struct chosen_line){path_resolve(reader->arena, NULL, parts[0]),
                                   read_number(reader, given, parts[1], INT_MAX)};
    g_ptr_array_add(reader->options->only, chosen);
}

static void add_flag(struct reader *reader, const struct given_option *given)
{
    bool is_folder = given->row->kind == OPTION_INCLUDE;
    const char *operand = is_folder ? path_resolve(reader->arena, NULL, given->operand) : given->operand;
    if (!is_folder)
        fail(reader, given, typed_macro_complaint(reader->arena, operand, given->row->kind == OPTION_DEFINE));
    char *flag = arena_printf(reader->arena, "-%c%s", given->row->letter, operand);
    g_ptr_array_add(reader->options->settings->host_flags, flag);
    g_ptr_array_add(reader->options->settings->kernel_flags, flag);
}

static void set_database(struct reader *reader, const struct given_option *given)
{
    const char *path = path_resolve(reader->arena, NULL, given->operand);
    if (g_file_test(path, G_FILE_TEST_IS_REGULAR))
        path = path_folder(reader->arena, path);
    if (!g_file_test(path_resolve(reader->arena, path, "compile_commands.json"), G_FILE_TEST_IS_REGULAR))
        fail(reader, given, arena_printf(reader->arena, "there is no compile_commands.json in %s", given->operand));
    reader->options->settings->database_folder = path;
}

static void apply_to_settings(struct reader *reader, const struct given_option *given)
{
    struct settings *settings = reader->options->settings;
    switch (given->row->kind) {
    case OPTION_SELECT:
        select_rules(reader, given);
        break;
    case OPTION_IGNORE:
        add_selectors(reader, given, settings->ignored_rules);
        break;
    case OPTION_ONLY:
        choose_line(reader, given);
        break;
    case OPTION_EXCLUDE:
        fail(reader, given, typed_exclude(reader->arena, settings, NULL, given->operand));
        break;
    case OPTION_TRACKED:
        settings->is_tracked_only = true;
        if (!settings->tracked)
            fail(reader, given, "the paths are not in a git work tree");
        break;
    case OPTION_BUDGET:
        settings->budget = read_number(reader, given, given->operand, MOST_BUDGET);
        break;
    case OPTION_FORM:
        settings->form = choose(reader, given, form_words);
        break;
    case OPTION_BARRIERS:
        settings->barriers = choose(reader, given, barrier_words);
        break;
    case OPTION_VECTORS:
        settings->vectors = choose(reader, given, vector_words);
        break;
    case OPTION_ACCESSES:
        settings->accesses = choose(reader, given, access_words);
        break;
    case OPTION_DATABASE:
        set_database(reader, given);
        break;
    case OPTION_INCLUDE:
    case OPTION_DEFINE:
    case OPTION_UNDEFINE:
        add_flag(reader, given);
        break;
    case OPTION_JOBS:
        settings->jobs = read_number(reader, given, given->operand, MOST_JOBS);
        break;
    case OPTION_NO_CACHE:
        settings->use_cache = false;
        break;
    case OPTION_VERBOSE:
        settings->verbose = true;
        break;
    default:
        break;
    }
}

static void free_text(void *text)
{
    g_string_free(text, true);
}

const char *options_read(struct options *options, struct arena *arena, char **arguments)
{
    *options = (struct options){.arena = arena,
                                .settings = settings_new(arena),
                                .only = arena_list(arena),
                                .wording = arena_adopt(arena, g_string_new(""), free_text)};
    struct reader reader = {options, arena, arena_list(arena), arena_list(arena), NULL, false};
    split_arguments(&reader, arguments);
    FOR_EACH (const struct given_option *, given, reader.fault ? NULL : reader.given)
        apply_to_options(&reader, given);
    if (reader.fault || options->action >= ACTION_HELP)
        return reader.fault;
    if (!reader.paths->len)
        return error_message(arena, "give a file or folder to work on, such as `clmigrate --diff .`; --help says more");
    reader.fault = root_open(options, reader.paths);
    FOR_EACH (const struct given_option *, given, reader.fault ? NULL : reader.given)
        apply_to_settings(&reader, given);
    options->settings->show_progress = !options->is_quiet && !options->settings->verbose && isatty(STDERR_FILENO);
    return reader.fault;
}

void options_print_help(FILE *stream)
{
    fputs("Migrates OpenCL programs from sub-buffers to buffer offsets.\n\n"
          "Usage:\n"
          "  clmigrate [options] PATH...     rewrite in place\n"
          "  clmigrate explain [RULE]        what a rule does and why; without one, list the rules\n"
          "  clmigrate abi PATH...           each kernel's offset slots and required alignments, as JSON\n"
          "  clmigrate run [options] -- CMD  run a program under the checking shim; with --emulate, any origin works\n"
          "  clmigrate verify --before 'CMD' --after 'CMD'\n"
          "                                  compare what two programs compute\n"
          "  clmigrate devices               what each device does with sub-buffers, maps and SVM\n\n"
          "Options:\n",
          stream);
    for (const struct option_row *row = rows; row < rows + G_N_ELEMENTS(rows); row++) {
        g_autofree char *letter = row->letter ? g_strdup_printf("-%c,", row->letter) : g_strdup("");
        g_autofree char *usage = g_strjoin(" ", row->name, row->operand, NULL);
        fprintf(stream, "  %-3s %-27s %s\n", letter, usage, row->help);
    }
    fputs("\nThe whole project is read, and only files under the given paths are written.\n"
          "Exit status: 0 nothing is left to do; 1 findings remain, or changes are pending under --diff or --check;\n"
          "2 the tool could not do its job.\n",
          stream);
}

bool options_want_colour(const struct options *options, FILE *stream)
{
    const char *refusal = g_getenv("NO_COLOR");
    if (options->colour != COLOUR_AUTO)
        return options->colour == COLOUR_ALWAYS;
    return !(refusal && *refusal) && isatty(fileno(stream)) && g_strcmp0(g_getenv("TERM"), "dumb") != 0;
}
