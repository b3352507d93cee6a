/* Looks for the names of kernels with offsets in the files that the tool does not rewrite. A kernel's name is often a
 * common word, so it counts only as a host would spell it, in a file that shows some sign of OpenCL. */
#include "rule.h"

#include "scan/scan.h"
#include "scan/search.h"

#include <string.h>

static const char *const LANGUAGES[] = {
    "py",  "pyx", "ipynb", "rs",  "java", "kt",  "scala", "clj",  "groovy", "cs", "fs",  "vb",  "go",    "js",
    "mjs", "ts",  "jl",    "lua", "rb",   "pl",  "r",     "hs",   "ml",     "d",  "nim", "zig", "swift", "pas",
    "f90", "f",   "adb",   "erl", "ex",   "php", "dart",  "lisp", "m",      "mm", "cu",  "hip", NULL};

/* A script that only embeds kernels mentions OpenCL too, but it imports no binding and launches nothing. */
static const char SIGNS[] = "(?i)pyopencl|jocl|cloo\\b|\\b(?:import|using|use|require|library)\\b.*(?:opencl|\\bocl\\b)"
                            "|create_?kernel|set_?(?:kernel_?)?arg|cl::kernel|\\.\\w+\\(\\s*(?:self\\.)?queue,";

struct lookout {
    struct pass *pass;
    GHashTable *offsets; /* a kernel's name -> its first struct offset, a new one if there is any */
    GPtrArray *searches;
    struct search *signs;
};

static bool is_other_language(const char *path)
{
    const char *dot = strrchr(path, '.');
    g_autofree char *extension = g_ascii_strdown(dot ? dot + 1 : "", -1);
    return g_strv_contains(LANGUAGES, extension);
}

static void report_mention(const struct lookout *lookout, struct span at, const struct offset *offset, bool is_once)
{
    struct pass *pass = lookout->pass;
    const struct kernel *kernel = offset->parameter->kernel;
    struct finding *finding =
        report(pass, at, "kernel `%s` takes offsets, and this file names it but cannot be rewritten", kernel->name);
    finding->is_about_change = is_once;
    finding->advice = "pass each offset as a 64-bit count of bytes, 0 for a whole buffer; `clmigrate abi` lists them";
    finding->chain = arena_list(pass->arena);
    FOR_EACH (const struct offset *, each, pass->plan->offsets)
        if (each->parameter->kernel == kernel)
            chain_add(
                pass->arena, finding->chain, each->parameter->at,
                arena_printf(pass->arena, "argument %d is the offset of `%s`", each->slot, each->parameter->name));
}

/* The warning stays until the file speaks of offsets, which is the only sign that it has been brought up to date. */
static void search_file(const struct lookout *lookout, const char *path)
{
    g_autoptr(GString) text = g_string_new("");
    enum reading reading = search_read(text, path);
    if (reading != READ_TEXT || !search_finds(lookout->signs, text))
        return;
    struct source *source = overlay_read(lookout->pass->project->overlay, path);
    bool is_aware = strcasestr(text->str, "offset") || strstr(text->str, "clmigrate: ignore");
    g_autoptr(GHashTable) reported = g_hash_table_new(NULL, NULL);
    FOR_EACH (struct search *, search, source && source->size == text->len ? lookout->searches : NULL)
        for (size_t next = 0; search_next(search, text, &next);) {
            struct span at = {source, search_begin(search, 1), search_end(search, 1)};
            struct offset *offset = g_hash_table_lookup(lookout->offsets, span_text(at));
            if ((offset->is_new || !is_aware) && g_hash_table_add(reported, offset))
                report_mention(lookout, at, offset, is_aware);
        }
}

static void apply(struct pass *pass)
{
    struct lookout lookout = {pass, arena_text_table(pass->arena), NULL, NULL};
    GPtrArray *names = arena_list(pass->arena);
    FOR_EACH (struct offset *, offset, pass->plan->offsets) {
        char *name = (char *)offset->parameter->kernel->name;
        const struct offset *known = g_hash_table_lookup(lookout.offsets, name);
        if (!known)
            g_ptr_array_add(names, name);
        if (!known || (offset->is_new && !known->is_new))
            g_hash_table_insert(lookout.offsets, name, offset);
    }
    if (!names->len)
        return;
    /* "blur", :blur and program.blur all reach a kernel; a bare word, a file's name and a module's do not. */
    lookout.searches = search_for_names(pass->arena, names, "(?<=[\"'.:])", "(?=[\"'(),;]|\\.set|\\s*$)");
    lookout.signs = search_new(pass->arena, SIGNS);
    FOR_EACH (const char *, path, inventory_paths(pass->project->inventory))
        if (is_other_language(path))
            search_file(&lookout, path);
    FOR_EACH (const struct outside_file *, file, inventory_outside(pass->project->inventory))
        if (file_kind(file->path) == FILE_C || file_kind(file->path) == FILE_CXX)
            search_file(&lookout, file->path);
}

const struct rule input_other_host = {
    .name = "input-other-host",
    .level = LEVEL_WARNING,
    .summary = "A kernel with offsets is named in a file that cannot be rewritten",
    .explanation =
        "A host in another language, or an excluded one, must set the new arguments by hand, or its launches fail\n"
        "with `CL_INVALID_KERNEL_ARGS`. Offsets are 64-bit counts of bytes at the end of the list, and\n"
        "`clmigrate abi` prints their slots and the alignment that each needs.\n\n"
        "```diff\n"
        "-program.blur(queue, shape, None, image, width)\n"
        "+program.blur(queue, shape, None, image, width, numpy.uint64(image_offset))\n"
        "```\n\n"
        "Later runs repeat the warning until the file has the word `offset`, or `clmigrate: ignore`, in it.\n",
    .apply = apply,
};
