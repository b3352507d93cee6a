/* Hosts in other languages. They are never parsed or rewritten, so a search by text is enough to place their sites. */
#include "model/file_name.h"
#include "scan/scan.h"
#include "scan/search.h"

#include <string.h>

static const char *const LANGUAGES[] = {
    "py",  "pyx", "ipynb", "rs",   "java", "kt",   "scala", "clj", "groovy", "cs",  "fs",    "vb",  "go",  "js",
    "mjs", "ts",  "jl",    "lua",  "rb",   "pl",   "r",     "hs",  "ml",     "d",   "nim",   "zig", "pas", "f90",
    "f",   "adb", "erl",   "ex",   "php",  "dart", "lisp",  "cr",  "rkt",    "tcl", "swift", "pyw", "exs", "f03",
    "f95", "pm",  "cjs",   "odin", "scm",  "fsx",  "pp",    "lhs", "cppm",   "ixx", "ino",   NULL};

/* Each starts with a literal, which is quick to look for. */
static const char *const HINTS[] = {"SubBuffer", "_sub_(?:buffer|region)", "pyopencl"};

/* Other APIs have sub-buffers too. */
static const char BINDING[] = "(?i)opencl|\\bj?ocl\\b|\\bcloo\\b|javacl|\\bcl_mem\\b|\\bcl3\\b|clCreateSubBuffer";

/* As PyOpenCL, the Rust crates, JOCL, JogAmp, LWJGL, Cloo and plain bindings of the C function spell it. */
#define CREATION "\\b(\\w*[cC]reateSubBuffer|create_sub_buffer|get_sub_region|ComputeSubBuffer)(?=\\s*(?:\\(|(?:::)?<))"

/* Strings, comments, and the declarations that a binding consists of. */
#define NO_CALL                                                                                                   \
    "(?s:\"\"\".*?\"\"\"|'''.*?'''|/\\*.*?\\*/)|\"(?:\\\\.|[^\"\\\\\\n])*+\"|(?<![&<])'(?:\\\\.|[^'\\\\\\n])*+'|" \
    "(?:#|//).*|\\b(?:def|fn|fun|func|function)\\s+\\w+|\\b(?:native|extern)\\b.*"

bool is_other_language(const char *path)
{
    if (g_str_has_suffix(path, ".in")) {
        g_autofree char *made = g_strndup(path, strlen(path) - strlen(".in"));
        return file_kind(made) == FILE_C || file_kind(made) == FILE_CXX || is_other_language(made);
    }
    const char *dot = strrchr(path_base_name(path), '.');
    g_autofree char *ending = g_ascii_strdown(dot ? dot + 1 : "", -1);
    return file_kind(path) == FILE_DIALECT || g_strv_contains(LANGUAGES, ending);
}

static void add_site(struct arena *arena, GPtrArray *sites, struct span at)
{
    struct span *site = ARENA_NEW(arena, struct span);
    *site = at;
    g_ptr_array_add(sites, site);
}

/* A notebook's code is all in strings. */
static void add_sites(struct arena *arena, struct source *host, GPtrArray *sites)
{
    bool is_notebook = g_str_has_suffix(host->path, ".ipynb");
    struct search *search = search_new(arena, is_notebook ? CREATION : "(?:" NO_CALL ")(*SKIP)(*FAIL)|" CREATION);
    const GString text = {(char *)host->bytes, host->size, 0};
    for (size_t next = 0; search_next(search, &text, &next);)
        add_site(arena, sites, (struct span){host, search_begin(search, 1), search_end(search, 1)});
}

/* In Python, each line that gives a name a meaning, and each slice of a name. Groups: 1 the indentation and 2 the
 * parameters of a function; 3 the indentation, 4 the names and 5 the type or value of an assignment or a loop; 6 a
 * sliced name. */
#define PYTHON_NAME "(?:self\\.)?\\w+"
static const char PYTHON_EVENT[] =
    "^([ \\t]*)(?:async )?def\\s+\\w+\\s*(\\((?:[^()]++|(?-1))*+\\))|"
    "(?:" NO_CALL ")(*SKIP)(*FAIL)|"
    "(?|^([ \\t]*)(" PYTHON_NAME "(?:\\s*,\\s*" PYTHON_NAME ")*)[ \\t]*[:=](?!=)(?=[ \\t]*(.*))|"
    "()\\b(?:for|as|lambda)\\s+(" PYTHON_NAME "(?:\\s*,\\s*" PYTHON_NAME ")*)())|"
    "(?<![\\w.])(" PYTHON_NAME
    ")(?=\\[(?:[^\\[\\](),:\\n]|\\([^()\\n]*\\)|\\[[^\\[\\]\\n]*\\])*:[^,\\n]*?\\](?!\\s*=[^=]))";

static char *group_text(struct arena *arena, const struct source *host, const struct search *search, unsigned group)
{
    size_t begin = search_begin(search, group), end = search_end(search, group);
    return begin <= host->size ? arena_copy(arena, host->bytes + begin, end - begin) : NULL;
}

/* A pattern for PyOpenCL's class, as a file's imports spell it. */
static const char *buffer_class(struct arena *arena, const struct source *host)
{
    const GString text = {(char *)host->bytes, host->size, 0};
    struct search *alias = search_new(arena, "\\bimport[ \\t](?:.*,)?[ \\t]*pyopencl[ \\t]+as[ \\t]+(\\w+)");
    bool is_bare =
        search_finds(search_new(arena, "\\bfrom\\s+pyopencl\\s+import\\s+(?:\\*|(?:\\([^)]*|.*)\\bBuffer\\b)"), &text);
    return arena_printf(arena, "(?:pyopencl\\.|%s\\.)%sBuffer\\b",
                        search_finds(alias, &text) ? group_text(arena, host, alias, 1) : "pyopencl",
                        is_bare ? "?" : "");
}

static gboolean is_local_beyond(void *name, void *depth, void *limit)
{
    return !strchr(name, '.') && GPOINTER_TO_SIZE(depth) > GPOINTER_TO_SIZE(limit);
}

/* PyOpenCL's `buffer[a:b]`, where the name was last given a Buffer or declared as one. `buffers` has each such name's
 * indentation. */
static void add_python_slices(struct arena *arena, struct source *host, GPtrArray *sites)
{
    const GString text = {(char *)host->bytes, host->size, 0};
    const char *class = buffer_class(arena, host);
    struct search *events = search_new(arena, PYTHON_EVENT);
    g_autoptr(GHashTable) buffers = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GRegex) is_buffer = g_regex_new(arena_printf(arena, "^[\"']?%s(?!\\.)", class), G_REGEX_RAW, 0, NULL);
    for (size_t next = 0; search_next(events, &text, &next);) {
        char *parameters = group_text(arena, host, events, 2), *sliced = group_text(arena, host, events, 6);
        if (sliced && g_hash_table_contains(buffers, sliced))
            add_site(arena, sites, (struct span){host, search_begin(events, 6), search_end(events, 6)});
        if (sliced)
            continue;
        size_t depth = strlen(group_text(arena, host, events, parameters ? 1 : 3));
        if (parameters)
            g_hash_table_foreach_remove(buffers, is_local_beyond, GSIZE_TO_POINTER(depth));
        g_auto(GStrv) names = g_strsplit(parameters ? parameters + 1 : group_text(arena, host, events, 4), ",", -1);
        for (char **each = names; *each; each++) {
            char *name = g_strstrip(*each);
            name = arena_copy(arena, name, strcspn(name, ":=) \t"));
            char *meaning = parameters ? strchr(*each, ':') : group_text(arena, host, events, 5);
            if (meaning && g_regex_match(is_buffer, meaning + strspn(meaning, ": \t"), 0, NULL))
                g_hash_table_insert(buffers, name, GSIZE_TO_POINTER(depth + (parameters != NULL)));
            else
                g_hash_table_remove(buffers, name);
        }
    }
}

const GPtrArray *scan_foreign_sites(struct project *project)
{
    struct arena *arena = project->arena;
    void **sites = project_memo(project, (struct memo_key){.question = HINTS});
    if (*sites)
        return *sites;
    *sites = arena_list(arena);
    g_autoptr(GPtrArray) paths = g_ptr_array_new(), hints = g_ptr_array_new(), binding = g_ptr_array_new();
    FOR_EACH (char *, path, inventory_paths(project->inventory))
        if (file_kind(path) == FILE_OTHER && is_other_language(path))
            g_ptr_array_add(paths, path);
    for (size_t i = 0; i < G_N_ELEMENTS(HINTS); i++)
        g_ptr_array_add(hints, search_new(arena, HINTS[i]));
    FOR_EACH (struct source *, host, scan_sift(project, paths, hints, NULL)) {
        add_sites(arena, host, *sites);
        if (g_str_has_suffix(host->path, ".py"))
            add_python_slices(arena, host, *sites);
    }
    if (((GPtrArray *)*sites)->len) {
        g_ptr_array_add(binding, search_new(arena, BINDING));
        if (!scan_sift(project, paths, binding, NULL)->len)
            g_ptr_array_set_size(*sites, 0);
    }
    return *sites;
}
