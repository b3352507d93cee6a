/* Writes the support header and the kernel table, and includes them where they are needed.
 *
 * Programs that share a file with twins in it must share one pair of headers; call them a family. A family's pair
 * stays where its files include it from. A new one goes into the folder that those files have in common. */
#include "model/path.h"
#include "view/view.h"

#include <string.h>

struct family {
    GPtrArray *programs;
    GPtrArray *sources; /* those that name support code */
    const char *header;
};

/* A header with no #include may be read before OpenCL's, so the files that use its macros include the support too. */
static void need_where_macros_expand(struct pass *pass, const struct unit *unit)
{
    FOR_EACH (const struct macro_use *, use, unit->macro_uses) {
        struct source *home = use->definition.source;
        if (!home || home == use->invocation.source)
            continue;
        FOR_EACH (const struct need *, need, needs_of(pass, home))
            if (need->is_new && span_contains(use->definition, need->at) && !strstr(home->bytes, "include"))
                need_support(pass, use->invocation, need->name);
    }
}

static void absorb(struct family *family, struct family *other)
{
    list_merge(family->programs, other->programs);
    list_merge(family->sources, other->sources);
}

static GPtrArray *find_families(struct pass *pass)
{
    GPtrArray *families = arena_list(pass->arena);
    FOR_EACH (struct program *, program, pass->project->programs) {
        struct family *family = ARENA_NEW(pass->arena, struct family);
        *family = (struct family){arena_list(pass->arena), arena_list(pass->arena), NULL};
        g_ptr_array_add(family->programs, program);
        FOR_EACH (struct source *, source, program_sources(pass, program))
            if (needs_of(pass, source)->len)
                g_ptr_array_add(family->sources, source);
        for (unsigned i = families->len; i-- > 0;)
            if (lists_meet(((struct family *)families->pdata[i])->sources, family->sources))
                absorb(family, g_ptr_array_remove_index(families, i));
        if (family->sources->len)
            g_ptr_array_add(families, family);
    }
    return families;
}

static const char *folder_of(struct arena *arena, const char *path)
{
    return arena_adopt(arena, g_path_get_dirname(path), g_free);
}

static const char *common_folder(struct pass *pass, const struct family *family)
{
    const struct settings *settings = pass->project->settings;
    if (settings->support_folder)
        return settings->support_folder;
    const char *first = folder_of(pass->arena, ((struct source *)family->sources->pdata[0])->path), *folder = first;
    FOR_EACH (const struct source *, source, family->sources)
        while (!path_is_within(folder, source->path) && strcmp(folder, "/") != 0)
            folder = folder_of(pass->arena, folder);
    return settings_may_write(settings, folder) ? folder : first;
}

static struct family *owner_of(const GPtrArray *families, const char *header)
{
    FOR_EACH (struct family *, family, families)
        if (g_strcmp0(family->header, header) == 0)
            return family;
    return NULL;
}

/* Programs in one folder share a pair, unless their kernels clash; then the newcomer gets a folder of its own. */
static const char *choose_header(struct pass *pass, const GPtrArray *families, const struct family *family)
{
    const char *folder = common_folder(pass, family),
               *header = arena_printf(pass->arena, "%s/%s", folder, SUPPORT_HEADER);
    GPtrArray *together = arena_list(pass->arena);
    FOR_EACH (const struct family *, other, families)
        if (other == family || g_strcmp0(other->header, header) == 0)
            list_merge(together, other->programs);
    if (!owner_of(families, header) || !kernel_table_is_ambiguous(pass, together))
        return header;
    const struct program *program = family->programs->pdata[0];
    const struct source *source = program->main ? program->main->unit->source : family->sources->pdata[0];
    g_autofree char *name = g_path_get_basename(source->path);
    return arena_printf(pass->arena, "%s/clmigrate_%.*s/%s", folder, (int)strcspn(name, "."), name, SUPPORT_HEADER);
}

static void place_families(struct pass *pass, GPtrArray *families)
{
    FOR_EACH (struct family *, family, families)
        FOR_EACH (struct source *, source, family->sources)
            family->header = family->header ? family->header : included_support(pass, source);
    FOR_EACH (struct family *, family, families)
        family->header = family->header ? family->header : choose_header(pass, families, family);
    for (unsigned i = families->len; i-- > 0;) {
        struct family *family = families->pdata[i], *owner = owner_of(families, family->header);
        if (owner != family)
            absorb(owner, g_ptr_array_remove_index(families, i));
    }
}

/* A twin is never taken out: a file that clmigrate is not shown may call it. */
static GPtrArray *names_needed(struct pass *pass, const struct family *family, const char *header)
{
    GPtrArray *names = arena_list(pass->arena);
    FOR_EACH (struct source *, source, family->sources)
        FOR_EACH (const struct need *, need, needs_of(pass, source))
            list_add_once(names, g_intern_string(need->name));
    struct source *present = overlay_read(pass->project->overlay, header);
    FOR_EACH_TOKEN (token, present)
        if (token->kind == TOKEN_WORD && support_section_named(token->span))
            list_add_once(names, support_section_named(token->span));
    return names;
}

static struct finding *report_for(struct pass *pass, const struct family *family, struct source *source,
                                  const char *message)
{
    const struct need *first = needs_of(pass, source)->pdata[0];
    struct finding *finding = report(pass, first->at, "%s", message);
    FOR_EACH (const struct program *, program, family->programs) {
        if (!finding->program && list_has(pass->plan->view_programs, program))
            finding->program = program;
        finding->is_quiet |= program_gains_views(pass, program);
    }
    return finding;
}

static void withdraw_if_idle(struct pass *pass, struct finding *finding)
{
    if (finding->edits->len == 0)
        g_ptr_array_remove(pass->findings, finding);
}

static void write_file(struct pass *pass, const struct family *family, const char *path, const char *text)
{
    g_autofree char *name = g_path_get_basename(path);
    const char *state = overlay_read(pass->project->overlay, path) ? "out of date" : "missing";
    struct finding *finding =
        report_for(pass, family, family->sources->pdata[0], arena_printf(pass->arena, "%s is %s", name, state));
    edit_file(pass, finding, path, text);
    withdraw_if_idle(pass, finding);
}

static void write_pair(struct pass *pass, const struct family *family, const char *header)
{
    const char *text = support_header_text(pass->arena, names_needed(pass, family, header));
    write_file(pass, family, header, text);
    if (strstr(text, "#include \"" TABLE_HEADER))
        write_file(pass, family, arena_printf(pass->arena, "%s/%s", folder_of(pass->arena, header), TABLE_HEADER),
                   kernel_table_text(pass, family->programs));
}

/* Two families that have since been joined have a pair each, and both must be complete. */
static void serve_family(struct pass *pass, const struct family *family)
{
    GPtrArray *headers = arena_list(pass->arena);
    g_ptr_array_add(headers, (void *)g_intern_string(family->header));
    FOR_EACH (struct source *, source, family->sources) {
        struct finding *finding = report_for(pass, family, source, "this file does not include " SUPPORT_HEADER);
        const char *own = included_support(pass, source);
        include_support(pass, finding, source, own ? own : family->header);
        withdraw_if_idle(pass, finding);
        if (own)
            list_add_once(headers, g_intern_string(own));
    }
    FOR_EACH (const char *, header, headers)
        write_pair(pass, family, header);
}

static bool is_support_named(struct pass *pass)
{
    FOR_EACH (struct source *, source, pass->project->sources)
        if (needs_of(pass, source)->len)
            return true;
    return false;
}

static void apply(struct pass *pass)
{
    if (!is_support_named(pass))
        return;
    FOR_EACH (const struct program *, program, pass->plan->view_programs)
        FOR_EACH (const struct unit *, unit, program->units)
            need_where_macros_expand(pass, unit);
    GPtrArray *families = find_families(pass);
    place_families(pass, families);
    FOR_EACH (const struct family *, family, families)
        serve_family(pass, family);
}

const struct rule view_support = {
    .name = "view-support",
    .level = LEVEL_ERROR,
    .summary = "The generated headers must hold the twins in use and describe the kernels as they are",
    .explanation =
        "Views need two generated headers, which are found by relative includes and belong in version control. "
        "`clmigrate_view.h` holds the twins that the project calls. `clmigrate_kernels.h` tells them which kernel "
        "parameters are buffers and where their offsets go, so it changes whenever a kernel's parameters do.\n"
        "\n"
        "```diff\n"
        "-    {\"scale\", 2, 3, {{0, 2, 4}}},\n"
        "+    {\"scale\", 3, 4, {{0, 3, 4}}},\n"
        "```\n"
        "\n"
        "A run writes both again, and adds the `#include` to each file that lacks it.\n",
    .apply = apply,
};
