/* The prefilter, in two passes. The first only asks whether any file holds a word that a rule acts on, and is all that
 * most trees cost. The second notes what each file is and what it includes. */
#include "scan/inventory.h"

#include "frontend/vendored.h"
#include "scan/database.h"
#include "scan/search.h"

#include <errno.h>
#include <string.h>

/* Each starts with a literal, which PCRE2 looks for with vector instructions; joined by `|` they are far slower.
 * The setters of offsets are work even if their kernel has lost them. */
static const char *const WORK[] = {"SubBuffer",
                                   "clm(?:CreateView|::|_check_region)",
                                   "ulong\\), &\\w+_offset\\d*\\)",
                                   "setArg\\(\\d+, \\w+_offset\\d*\\)",
                                   "nqueue(?:Map|Unmap)",
                                   "SVM(?:Map|Unmap|Alloc|Pointer|Free)",
                                   "mapSVM|_svm_vector|allocate_svm",
                                   "CL_MEM_USE_HOST_PTR|MEM_BASE_ADDR_ALIGN"};

/* A cast to a pointer to vectors, which the summary counts if it is not proven. */
static const char VECTOR_CAST[] = "\\*(?<=[a-z][2348]\\*|[a-z][2348] \\*|[a-z]16\\*|[a-z]16 \\*) ?\\)";

/* The two halves of an offset pair; either alone is common in any code. */
static const char RAW_PARAMETER[] = "_raw\\b";
static const char OFFSET_PARAMETER[] = "_offset\\b";

/* The API and its types, the bindings, the headers, kernel source, and the word "kernel" in an array of bytes.
 * SYCL shares the namespace, and has the work-item functions as methods. */
static const char OPENCL[] =
    "\\bclm?(?:Create|Enqueue|Set|Get|Release|Retain|Build|Compile|Link|Clone|Finish|Flush|Wait|SVM)"
    "|\\bcl_(?:mem|kernel|program|context|command_queue|event|buffer_region)\\b|\\bclm?::(?!sycl)|\\bnamespace\\s+"
    "cl\\b(?!::sycl)"
    "|[cC]reateSubBuffer|[<\"](?i:(?:Open)?CL)[/\\\\]|__kernel\\b|__global\\b"
    "|kernel\\s+(?:void\\b|__attribute__)|(?<![\\w.>:])get_(?:global|local|group)_id"
    "|(?i:0x6b,\\s*0x65,\\s*0x72,\\s*0x6e,\\s*0x65,\\s*0x6c,)|107,\\s*101,\\s*114,\\s*110,\\s*101,\\s*108,";

static const char INCLUDE[] =
    "^(?:\\xEF\\xBB\\xBF)?[ \\t]*#[ \\t]*(?:include|import)[ \\t]*([<\"])([^>\"\\r\\n]+)[>\"]";
static const char CXX[] =
    "^[ \\t]*(?:template\\s*<|namespace\\b[\\w\\s:]*\\{|using\\s+namespace\\b|class\\s+\\w+\\s*[:{;]"
    "|(?:public|private|protected)\\s*:)|\\b(?:std|cl)::\\w";

struct prefilter {
    GString *text;
    GPtrArray *work; /* struct search */
    struct search *raw, *offset, *vector_cast, *opencl, *include, *cxx;
};

enum file_kind file_kind(const char *path)
{
    static const struct {
        const char *extensions;
        enum file_kind kind;
    } kinds[] = {
        {".c.", FILE_C},
        {".cpp.cc.cxx.c++.cp.", FILE_CXX},
        {".h.inc.inl.def.", FILE_HEADER},
        {".hpp.hh.hxx.h++.ipp.tpp.tcc.txx.", FILE_CXX_HEADER},
        {".cl.ocl.clh.clc.opencl.", FILE_KERNEL},
        {".m.mm.cu.cuh.hip.", FILE_DIALECT},
    };
    const char *extension = strrchr(path_base_name(path), '.');
    char key[16];
    if (!extension || strlen(extension) + 2 > sizeof key)
        return FILE_OTHER;
    if (strcmp(extension, ".C") == 0)
        return FILE_CXX;
    g_strlcpy(key + g_strlcpy(key, extension, sizeof key), ".", 2);
    for (size_t i = 0; i < G_N_ELEMENTS(kinds); i++)
        if (strcasestr(kinds[i].extensions, key))
            return kinds[i].kind;
    return FILE_OTHER;
}

static bool holds_work(struct prefilter *filter, const char *path)
{
    FOR_EACH (struct search *, search, filter->work)
        if (search_finds(search, filter->text))
            return !is_foreign_header(path, filter->text->str, filter->text->len);
    return ((search_finds(filter->raw, filter->text) && search_finds(filter->offset, filter->text)) ||
            search_finds(filter->vector_cast, filter->text)) &&
           (file_kind(path) == FILE_KERNEL || search_finds(filter->opencl, filter->text));
}

/* Returns whether the second pass is needed, which it also is to report a file that cannot be read. */
static bool find_work(struct inventory *inventory, struct prefilter *filter)
{
    const struct settings *settings = inventory->settings;
    inventory->has_work = settings->lists_kernels || settings->forced_offsets->len || settings->own_offsets->len ||
                          settings->accesses == ACCESSES_ALL || settings->wrappers->len;
    bool has_fault = false;
    for (unsigned i = 0; i < inventory->listing.files->len && !inventory->has_work; i++) {
        const char *path = inventory->listing.files->pdata[i];
        enum file_kind kind = file_kind(path);
        if (kind == FILE_OTHER)
            continue;
        enum reading reading = search_read(filter->text, path);
        has_fault |= reading == READ_FAILED || (reading != READ_TEXT && kind == FILE_KERNEL);
        inventory->has_work = holds_work(filter, path);
    }
    return inventory->has_work || has_fault;
}

static const char *describe_fault(struct arena *arena, enum reading reading)
{
    switch (reading) {
    case READ_WIDE:
        return "it is saved as UTF-16 or UTF-32; save it as UTF-8";
    case READ_BARE_CR:
        return "its lines end in CR alone; save it with LF or CRLF";
    case READ_BINARY:
        return "it is a binary file";
    case READ_TOO_LARGE:
        return arena_printf(arena, "it is larger than the limit of %d MiB", LARGEST_FILE_MIB);
    case READ_FAILED:
        return arena_printf(arena, "it cannot be opened: %s", strerror(errno));
    default:
        return NULL;
    }
}

static void note_includes(struct arena *arena, struct prefilter *filter, struct scanned_file *file)
{
    for (size_t offset = 0; search_next(filter->include, filter->text, &offset);) {
        size_t begin = search_begin(filter->include, 2);
        struct include *include = ARENA_NEW(arena, struct include);
        include->written = arena_copy(arena, filter->text->str + begin, search_end(filter->include, 2) - begin);
        include->is_angled = filter->text->str[begin - 1] == '<';
        if (!file->includes)
            file->includes = arena_list(arena);
        g_ptr_array_add(file->includes, include);
    }
}

static void classify(struct arena *arena, struct prefilter *filter, struct scanned_file *file)
{
    enum reading reading = search_read(filter->text, file->path);
    file->fault = describe_fault(arena, reading);
    file->is_vendored = is_foreign_header(file->path, filter->text->str, filter->text->len);
    file->names_opencl =
        reading == READ_FAILED || file->kind == FILE_KERNEL || search_finds(filter->opencl, filter->text);
    file->looks_like_cxx = file->kind == FILE_HEADER && search_finds(filter->cxx, filter->text);
    if (!file->fault)
        note_includes(arena, filter, file);
}

static struct scanned_file *add_name(struct inventory *inventory, const char *path)
{
    struct scanned_file *file = ARENA_NEW(inventory->arena, struct scanned_file);
    file->path = path;
    g_hash_table_insert(inventory->by_path, (char *)path, file);
    g_ptr_array_add(table_list(inventory->arena, inventory->by_name, path_base_name(path)), file);
    return file;
}

static void add_files(struct inventory *inventory, struct prefilter *filter)
{
    FOR_EACH (const char *, path, inventory->listing.files) {
        struct scanned_file *file = add_name(inventory, path);
        file->kind = file_kind(path);
        if (file->kind != FILE_OTHER)
            classify(inventory->arena, filter, file);
        g_ptr_array_add(inventory->files, file);
    }
    /* The project may still need an excluded header in order to compile. */
    FOR_EACH (const struct outside_file *, file, inventory->listing.outside)
        if (file->cause != OUTSIDE_SPARSE)
            add_name(inventory, file->path)->is_excluded = true;
}

struct inventory *scan_tree(struct arena *arena, const struct settings *settings)
{
    struct inventory *inventory = ARENA_NEW(arena, struct inventory);
    *inventory = (struct inventory){.arena = arena,
                                    .settings = settings,
                                    .listing = list_project(arena, settings),
                                    .sought = arena_list(arena),
                                    .hiding = arena_text_table(arena),
                                    .installed = arena_text_table(arena),
                                    .sieves = arena_text_table(arena),
                                    .files = arena_list(arena),
                                    .by_path = arena_text_table(arena),
                                    .by_name = arena_text_table(arena)};
    g_autoptr(GString) text = g_string_new("");
    struct prefilter filter = {text,
                               arena_list(arena),
                               search_new(arena, RAW_PARAMETER),
                               search_new(arena, OFFSET_PARAMETER),
                               search_new(arena, VECTOR_CAST),
                               search_new(arena, OPENCL),
                               search_new(arena, INCLUDE),
                               search_new(arena, CXX)};
    for (size_t i = 0; i < G_N_ELEMENTS(WORK); i++)
        g_ptr_array_add(filter.work, search_new(arena, WORK[i]));
    if (!find_work(inventory, &filter))
        return inventory;
    list_surroundings(arena, settings, &inventory->listing);
    add_files(inventory, &filter);
    inventory->database = database_find(arena, settings);
    link_includes(inventory);
    return inventory;
}

bool inventory_has_work(const struct inventory *inventory)
{
    return inventory->has_work;
}

const GPtrArray *inventory_paths(const struct inventory *inventory)
{
    return inventory->listing.files;
}

const GPtrArray *inventory_outside(const struct inventory *inventory)
{
    return inventory->listing.outside;
}

const GPtrArray *inventory_journals(const struct inventory *inventory)
{
    return inventory->listing.journals;
}
