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
static const char *const HINTS[] = {"SubBuffer", "_sub_(?:buffer|region)"};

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

/* A notebook's code is all in strings. */
static void add_sites(struct arena *arena, struct source *host, GPtrArray *sites)
{
    bool is_notebook = g_str_has_suffix(host->path, ".ipynb");
    struct search *search = search_new(arena, is_notebook ? CREATION : "(?:" NO_CALL ")(*SKIP)(*FAIL)|" CREATION);
    const GString text = {(char *)host->bytes, host->size, 0};
    for (size_t next = 0; search_next(search, &text, &next);) {
        struct span *site = ARENA_NEW(arena, struct span);
        *site = (struct span){host, search_begin(search, 1), search_end(search, 1)};
        g_ptr_array_add(sites, site);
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
    FOR_EACH (struct source *, host, scan_sift(project, paths, hints, NULL))
        add_sites(arena, host, *sites);
    if (((GPtrArray *)*sites)->len) {
        g_ptr_array_add(binding, search_new(arena, BINDING));
        if (!scan_sift(project, paths, binding, NULL)->len)
            g_ptr_array_set_size(*sites, 0);
    }
    return *sites;
}
