/* One function for each kind of entry. Each names its keys, required ones first, and then reads them. */
#include "cli/configuration.h"

#include "cli/document.h"
#include "cli/suggestion.h"
#include "cli/typing.h"
#include "model/file_name.h"
#include "model/known_call.h"

#include <string.h>

#define KEYS(...) ((const char *const[]){__VA_ARGS__, NULL})

enum { LARGEST_ALIGNMENT = 1 << 16, LAST_ARGUMENT = 255 };

static const char *const FLAG_KEYS[] = {"include", "define", "undefine", NULL};

const char *const form_words[] = {"auto", "direct", "view", "guarded", NULL};
const char *const barrier_words[] = {"always", "needed", "never", NULL};
const char *const access_words[] = {"offsets", "all", NULL};
const char *const vector_words[] = {"fast", "vload", NULL};

static const struct {
    const char *word;
    char letter;
} role_words[] = {
    {"other", '-'},
    {"context", ROLE_CONTEXT},
    {"queue", ROLE_QUEUE},
    {"program", ROLE_PROGRAM},
    {"kernel", ROLE_KERNEL},
    {"buffer", ROLE_MEMORY},
    {"offset", ROLE_OFFSET},
    {"target", ROLE_TARGET},
    {"target-offset", ROLE_TARGET_OFFSET},
    {"size", ROLE_SIZE},
    {"flags", ROLE_FLAGS},
    {"blocking", ROLE_BLOCKING},
    {"region", ROLE_REGION},
    {"pointer", ROLE_POINTER},
    {"index", ROLE_INDEX},
    {"address", ROLE_VALUE},
    {"value", ROLE_OBJECT},
    {"text", ROLE_TEXT},
    {"count", ROLE_COUNT},
    {"wait-list", ROLE_WAIT_LIST},
    {"event", ROLE_EVENT},
    {"status", ROLE_STATUS},
};

static GPtrArray *items_of(struct document *document, const yaml_node_t *mapping, const char *key)
{
    return document_items(document, document_value(document, mapping, key));
}

static struct pattern *pattern_of(struct document *document, const yaml_node_t *mapping, const char *key)
{
    return document_pattern(document, document_value(document, mapping, key));
}

static void read_selectors(struct document *document, const GPtrArray *nodes, GPtrArray *selectors)
{
    FOR_EACH (const yaml_node_t *, node, nodes) {
        const char *selector = document_text(document, node);
        const char *complaint = spelling_check_selector(document->arena, selector);
        if (complaint)
            document_fail(document, node, "%s", complaint);
        g_ptr_array_add(selectors, (char *)selector);
    }
}

static void check(struct document *document, const yaml_node_t *node, const char *complaint)
{
    if (complaint)
        document_fail(document, node, "%s", complaint);
}

static const char *read_folder(struct document *document, const yaml_node_t *node)
{
    const char *path = document_path(document, node);
    if (path)
        check(document, node, typed_folder_complaint(document->arena, document_text(document, node), path));
    return path;
}

static void read_macros(struct document *document, const GPtrArray *nodes, char letter, GPtrArray *flags)
{
    FOR_EACH (const yaml_node_t *, node, nodes) {
        const char *macro = document_text(document, node);
        check(document, node, typed_macro_complaint(document->arena, macro, letter == 'D'));
        g_ptr_array_add(flags, arena_printf(document->arena, "-%c%s", letter, macro));
    }
}

static void read_flags(struct document *document, const yaml_node_t *mapping, GPtrArray *flags)
{
    document_check_keys(document, mapping, FLAG_KEYS, 0);
    FOR_EACH (const yaml_node_t *, node, items_of(document, mapping, "include"))
        g_ptr_array_add(flags, arena_printf(document->arena, "-I%s", read_folder(document, node)));
    read_macros(document, items_of(document, mapping, "define"), 'D', flags);
    read_macros(document, items_of(document, mapping, "undefine"), 'U', flags);
}

static struct parameter_setting *read_parameter(struct document *document, const yaml_node_t *entry)
{
    struct parameter_setting *setting = ARENA_NEW(document->arena, struct parameter_setting);
    setting->kernel = pattern_of(document, entry, "kernel");
    setting->parameter = pattern_of(document, entry, "parameter");
    setting->names_parameter = document_value(document, entry, "parameter");
    return setting;
}

static struct parameter_setting *read_offset(struct document *document, const yaml_node_t *entry)
{
    document_check_keys(document, entry, KEYS("kernel", "parameter", "offset", "unit"), 1);
    struct parameter_setting *setting = read_parameter(document, entry);
    const yaml_node_t *unit = document_value(document, entry, "unit");
    setting->offset = document_value(document, entry, "offset") ? pattern_of(document, entry, "offset") : NULL;
    setting->unit = unit ? document_number(document, unit, 1, LARGEST_ALIGNMENT) : 1;
    if (setting->offset ? !setting->names_parameter : unit != NULL)
        document_fail(document, entry,
                      setting->offset ? "`offset` needs the `parameter` that it belongs to"
                                      : "`unit` needs the `offset` that it belongs to");
    return setting;
}

static struct parameter_setting *read_alignment(struct document *document, const yaml_node_t *entry)
{
    document_check_keys(document, entry, KEYS("kernel", "bytes", "parameter"), 2);
    struct parameter_setting *setting = read_parameter(document, entry);
    const yaml_node_t *bytes = document_value(document, entry, "bytes");
    setting->alignment = document_number(document, bytes, 1, LARGEST_ALIGNMENT);
    if (bytes && setting->alignment & (setting->alignment - 1))
        document_fail(document, bytes, "an alignment is a power of two; a multiple of %u is aligned to %u",
                      setting->alignment, setting->alignment & -setting->alignment);
    return setting;
}

static const char *read_roles(struct document *document, const GPtrArray *nodes)
{
    const char *words[G_N_ELEMENTS(role_words) + 1] = {NULL};
    for (size_t i = 0; i < G_N_ELEMENTS(role_words); i++)
        words[i] = role_words[i].word;
    char *roles = arena_allocate(document->arena, nodes->len + 1);
    for (unsigned i = 0; i < nodes->len; i++)
        roles[i] = role_words[document_choice(document, nodes->pdata[i], words)].letter;
    return roles;
}

static struct wrapper_setting *read_wrapper(struct document *document, const yaml_node_t *entry)
{
    document_check_keys(document, entry, KEYS("function", "like", "arguments"), 2);
    struct wrapper_setting *setting = ARENA_NEW(document->arena, struct wrapper_setting);
    const yaml_node_t *like = document_value(document, entry, "like");
    setting->function = pattern_of(document, entry, "function");
    setting->like = g_intern_string(document_text(document, like));
    const struct known_call *known = known_call_named(setting->like);
    if (like && !known)
        document_fail(document, like, "`%s` is not an OpenCL call that clmigrate knows, such as `clSetKernelArg`",
                      setting->like);
    GPtrArray *arguments = items_of(document, entry, "arguments");
    setting->roles = arguments->len || !known ? read_roles(document, arguments) : known->roles;
    return setting;
}

static struct library_setting *read_library(struct document *document, const yaml_node_t *entry)
{
    document_check_keys(document, entry, KEYS("function", "buffer", "offset", "unit"), 4);
    struct library_setting *setting = ARENA_NEW(document->arena, struct library_setting);
    setting->function = pattern_of(document, entry, "function");
    setting->buffer = document_number(document, document_value(document, entry, "buffer"), 0, LAST_ARGUMENT);
    setting->offset = document_number(document, document_value(document, entry, "offset"), 0, LAST_ARGUMENT);
    setting->unit = document_number(document, document_value(document, entry, "unit"), 1, LARGEST_ALIGNMENT);
    if (setting->buffer == setting->offset)
        document_fail(document, entry, "`buffer` and `offset` name the same argument");
    return setting;
}

static void read_entries(struct document *document, const yaml_node_t *top, struct settings *settings)
{
    FOR_EACH (const yaml_node_t *, node, items_of(document, top, "exclude"))
        check(document, node, typed_exclude(document->arena, settings, settings->root, document_text(document, node)));
    FOR_EACH (const yaml_node_t *, node, items_of(document, top, "exclude"))
        check(document, node, typed_exclude_complaint(document->arena, settings, document_text(document, node)));
    FOR_EACH (const yaml_node_t *, node, items_of(document, top, "vouch"))
        check(document, node, typed_vouch(document->arena, settings, document_text(document, node)));
    FOR_EACH (const yaml_node_t *, entry, items_of(document, top, "alignments"))
        g_ptr_array_add(settings->alignments, read_alignment(document, entry));
    FOR_EACH (const yaml_node_t *, entry, items_of(document, top, "offsets")) {
        struct parameter_setting *setting = read_offset(document, entry);
        g_ptr_array_add(setting->offset ? settings->own_offsets : settings->forced_offsets, setting);
    }
    FOR_EACH (const yaml_node_t *, entry, items_of(document, top, "wrappers"))
        g_ptr_array_add(settings->wrappers, read_wrapper(document, entry));
    FOR_EACH (const yaml_node_t *, entry, items_of(document, top, "libraries"))
        g_ptr_array_add(settings->libraries, read_library(document, entry));
}

const char *configuration_parse(struct arena *arena, struct settings *settings, const char *path, const char *bytes,
                                size_t size)
{
    struct document *document = &(struct document){.arena = arena, .path = path};
    const yaml_node_t *top = document_load(document, bytes, size);
    for (const char *const *key = FLAG_KEYS; *key; key++)
        if (document_value(document, top, *key))
            document_fail(document, document_value(document, top, *key), "`%s` belongs under `hosts` or `kernels`",
                          *key);
    document_check_keys(document, top,
                        KEYS("exclude", "select", "ignore", "form", "barriers", "vectors", "accesses",
                             "compile-commands", "support-folder", "hosts", "kernels", "alignments", "offsets",
                             "wrappers", "libraries", "vouch"),
                        0);
    read_selectors(document, items_of(document, top, "select"), settings->selected_rules);
    read_selectors(document, items_of(document, top, "ignore"), settings->ignored_rules);
    settings->form = document_choice(document, document_value(document, top, "form"), form_words);
    settings->barriers = document_choice(document, document_value(document, top, "barriers"), barrier_words);
    settings->vectors = document_choice(document, document_value(document, top, "vectors"), vector_words);
    settings->database_folder = read_folder(document, document_value(document, top, "compile-commands"));
    if (settings->database_folder && g_str_has_suffix(settings->database_folder, "/compile_commands.json"))
        settings->database_folder = path_folder(arena, settings->database_folder);
    settings->support_folder = read_folder(document, document_value(document, top, "support-folder"));
    settings->accesses = document_choice(document, document_value(document, top, "accesses"), access_words);
    read_flags(document, document_value(document, top, "hosts"), settings->host_flags);
    read_flags(document, document_value(document, top, "kernels"), settings->kernel_flags);
    read_entries(document, top, settings);
    return document->fault;
}
