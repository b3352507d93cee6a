/* What goes into a file's prelude. The file is preprocessed without the system's headers, which takes milliseconds and
 * shows which headers it asks for and which macros it has set for them. */
#include "frontend/worker/prelude.h"

#include <string.h>

/* A fixed list lets files that include different ones share a prelude. */
static const char *const standard_headers[] = {
    "algorithm", "array",   "atomic",        "chrono",        "cmath",   "cstddef",  "cstdint", "cstdio",
    "cstdlib",   "cstring", "fstream",       "functional",    "iomanip", "iostream", "limits",  "list",
    "map",       "memory",  "mutex",         "numeric",       "queue",   "set",      "sstream", "stdexcept",
    "string",    "thread",  "unordered_map", "unordered_set", "utility", "vector",   NULL};

/* These are too large to give to every file. One that includes a header of a group gets the whole group, which keeps
 * the preludes few. */
static const struct {
    const char *headers[9];
    const char *mark; /* a file that shows that the group is installed */
} groups[] = {
    {{"complex", "condition_variable", "future", "random", "regex", "valarray"}, CLANG_RESOURCES "/include/stddef.h"},
#ifdef __x86_64__
    {{"immintrin.h"}, CLANG_RESOURCES "/include/immintrin.h"},
#endif
    {{"gtest/gtest.h"}, "/usr/include/gtest/gtest.h"},
};

static const char *const bindings[] = {"opencl.hpp", "cl2.hpp", "cl.hpp", NULL};

struct planning {
    struct parse *parse;
    GString *settings;      /* #define lines */
    GString *with_bindings; /* the settings as they were when the bindings were included, and their #include */
    bool uses_library, uses_group[G_N_ELEMENTS(groups)];
};

/* The macros that configure the C and C++ libraries and the OpenCL headers. */
static bool is_setting(const char *name)
{
    static const char *const patterns[] = {"CL_HPP_*",         "CL_TARGET_OPENCL_VERSION*",
                                           "CL_USE_*",         "CL_NO_*",
                                           "CL_ENABLE_*",      "__CL_ENABLE_*",
                                           "__CL_USER_*",      "__NO_STD_*",
                                           "__USE_DEV_*",      "_GLIBCXX_*",
                                           "_LIBCPP_*",        "_*_SOURCE",
                                           "_*_SOURCE=*",      "_*_BITS*",
                                           "__STDC_*_MACROS*", "GTEST_*"};
    for (size_t i = 0; i < G_N_ELEMENTS(patterns); i++)
        if ((name[0] == '_' || name[0] == 'C' || name[0] == 'G') && g_pattern_match_simple(patterns[i], name))
            return true;
    return false;
}

static void read_definition(struct planning *planning, CXCursor cursor)
{
    CXString name = clang_getCursorSpelling(cursor);
    struct span definition = {0};
    if (is_setting(clang_getCString(name)))
        definition = range_in_file(planning->parse, clang_getCursorExtent(cursor));
    if (definition.source)
        g_string_append_printf(planning->settings, "#define %s\n", span_text(definition));
    clang_disposeString(name);
}

static void read_inclusion(struct planning *planning, CXCursor cursor)
{
    const struct parsed_file *found = parsed_file(planning->parse, clang_getIncludedFile(cursor));
    if (!cursor_in_project(planning->parse, cursor) || (found && found->source))
        return;
    const char *written = intern_string(clang_getCursorSpelling(cursor));
    g_autofree char *name = g_path_get_basename(written);
    bool is_bindings = g_strv_contains(bindings, name) && (found || strstr(written, "CL/"));
    planning->uses_library |= is_bindings || g_strv_contains(standard_headers, written);
    for (size_t i = 0; i < G_N_ELEMENTS(groups) && !found; i++)
        if (g_strv_contains(groups[i].headers, written) && g_file_test(groups[i].mark, G_FILE_TEST_EXISTS))
            planning->uses_library = planning->uses_group[i] = true;
    if (!is_bindings || planning->with_bindings->len)
        return;
    g_string_printf(planning->with_bindings, found ? "%s#include \"%s\"\n" : "%s#include <%s>\n",
                    planning->settings->str, found ? found->path : written);
}

static enum CXChildVisitResult read_directive(CXCursor cursor, CXCursor parent, CXClientData planning)
{
    (void)parent;
    if (cursor.kind == CXCursor_MacroDefinition)
        read_definition(planning, cursor);
    else if (cursor.kind == CXCursor_InclusionDirective)
        read_inclusion(planning, cursor);
    return CXChildVisit_Continue;
}

/* The project's own macros and folders are left out, so that its targets share a prelude. */
static GPtrArray *prelude_flags(struct arena *arena, const GPtrArray *flags, bool has_bindings)
{
    GPtrArray *kept = arena_list(arena);
    for (unsigned i = 0; i < flags->len; i++) {
        unsigned first = i;
        const char *folder = flag_folder(flags, &i);
        const char *macro = folder ? NULL : flag_value(flags, &i, "-D");
        bool is_kept =
            !flag_value(flags, &(unsigned){first}, "-include") && !flag_value(flags, &(unsigned){first}, "-U");
        if (g_str_has_prefix(flags->pdata[first], ALIAS_FLAG))
            continue;
        if (folder)
            is_kept = has_bindings && g_file_test(arena_printf(arena, "%s/CL/cl.h", folder), G_FILE_TEST_EXISTS);
        else if (macro)
            is_kept = is_setting(macro) && (has_bindings || !strstr(macro, "CL_"));
        else if (!is_kept && !flag_value(flags, &i, "-include"))
            flag_value(flags, &i, "-U");
        for (; first <= i && is_kept; first++)
            g_ptr_array_add(kept, flags->pdata[first]);
    }
    return kept;
}

/* Then a parse without the library's bodies would most likely have to be repeated with them. */
static bool abounds_in_templates(const struct unit *unit)
{
    enum { MANY = 24 };
    unsigned count = 0;
    FOR_EACH (const struct source *, source, unit->sources)
        for (const char *at = source->bytes; count < MANY && (at = strstr(at, "template")); at++)
            count++;
    return count == MANY;
}

const struct prelude_plan *prelude_plan(struct arena *arena, CXIndex index, const struct job *job)
{
    /* Inside a function whose body is skipped, everything is preprocessed and nothing is parsed. */
    static const char opening[] = "void skipped() {\n";
    struct arena *scratch = arena_new();
    const char *flags[] = {"-nostdinc", "-w", "-include", memory_file(scratch, opening, strlen(opening)), NULL};
    g_autoptr(GString) settings = g_string_new(NULL), with_bindings = g_string_new(NULL);
    struct planning planning = {.parse = parse_job(scratch, index, job, flags, CXTranslationUnit_SkipFunctionBodies),
                                .settings = settings,
                                .with_bindings = with_bindings};
    if (planning.parse->translation)
        clang_visitChildren(clang_getTranslationUnitCursor(planning.parse->translation), read_directive, &planning);
    bool needs_bodies = !with_bindings->len && abounds_in_templates(planning.parse->unit);
    arena_free(scratch);
    if (!planning.uses_library)
        return NULL;
    g_autoptr(GString) text = g_string_new(with_bindings->str);
    for (const char *const *header = standard_headers; *header; header++)
        g_string_append_printf(text, "#include <%s>\n", *header);
    g_string_append(text, "#ifdef __SSE2__\n#include <emmintrin.h>\n#endif\n"); /* as CL/cl_platform.h does */
    for (size_t i = 0; i < G_N_ELEMENTS(groups); i++)
        for (const char *const *header = groups[i].headers; planning.uses_group[i] && *header; header++)
            g_string_append_printf(text, "#include <%s>\n", *header);
    struct prelude_plan *plan = ARENA_NEW(arena, struct prelude_plan);
    *plan = (struct prelude_plan){arena_copy(arena, text->str, text->len),
                                  prelude_flags(arena, job->flags, with_bindings->len), needs_bodies};
    return plan;
}
