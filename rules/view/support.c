/* Writes the support header and the kernel table, and includes them where they are needed.
 *
 * Programs that share a file with twins in it must share one pair of headers; call them a family. A family's pair
 * stays where its files include it from. A family that has none joins another, unless their kernels clash, and a new
 * pair goes into the folder that its files have in common. */
#include "model/path.h"
#include "proofs/view/failure.h"
#include "proofs/view/namesakes.h"
#include "view/header_family.h"

#include <string.h>

static void absorb(struct header_family *family, struct header_family *other)
{
    list_merge(family->programs, other->programs);
    list_merge(family->sources, other->sources);
}

static GPtrArray *find_families(struct pass *pass, GHashTable *needs)
{
    GPtrArray *families = arena_list(pass->arena);
    FOR_EACH (struct program *, program, pass->project->programs) {
        struct header_family *family = ARENA_NEW(pass->arena, struct header_family);
        *family = (struct header_family){
            .programs = arena_list(pass->arena), .sources = arena_list(pass->arena), .needs = needs};
        g_ptr_array_add(family->programs, program);
        FOR_EACH (struct source *, source, program_files(pass->project, program))
            if (g_hash_table_contains(needs, source))
                g_ptr_array_add(family->sources, source);
        for (unsigned i = families->len; i-- > 0;)
            if (lists_meet(((struct header_family *)families->pdata[i])->sources, family->sources))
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

static const char *common_folder(struct pass *pass, const struct header_family *family)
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

static struct header_family *owner_of(const GPtrArray *families, const char *header)
{
    FOR_EACH (struct header_family *, family, families)
        if (g_strcmp0(family->header, header) == 0)
            return family;
    return NULL;
}

/* A newcomer whose kernels clash with those of the pair in its folder gets a folder of its own. */
static const char *choose_header(struct pass *pass, const GPtrArray *families, const struct header_family *family)
{
    const char *folder = common_folder(pass, family),
               *header = arena_printf(pass->arena, "%s/%s", folder, SUPPORT_HEADER);
    if (!owner_of(families, header))
        return header;
    const struct program *program = family->programs->pdata[0];
    const struct source *source = program->main ? program->main->unit->source : family->sources->pdata[0];
    g_autofree char *name = g_path_get_basename(source->path);
    return arena_printf(pass->arena, "%s/clmigrate_%.*s/%s", folder, (int)strcspn(name, "."), name, SUPPORT_HEADER);
}

static bool may_share(struct pass *pass, const struct header_family *host, const struct header_family *guest)
{
    if (host == guest || guest->header)
        return host != guest && g_strcmp0(host->header, guest->header) == 0;
    GPtrArray *together = arena_list(pass->arena);
    list_merge(together, host->programs);
    list_merge(together, guest->programs);
    if (!slices_may_nest(pass->project, together) &&
        (slices_may_nest(pass->project, host->programs) || slices_may_nest(pass->project, guest->programs)))
        return false;
    return (!host->header || settings_may_write(pass->project->settings, host->header)) &&
           !kernel_table_clash(pass, together, NULL) && !calls_through_table(pass, host) &&
           !calls_through_table(pass, guest);
}

static void place_families(struct pass *pass, GPtrArray *families)
{
    FOR_EACH (struct header_family *, family, families)
        FOR_EACH (struct source *, source, family->sources)
            family->header = family->header ? family->header : included_support(pass, source);
    for (unsigned i = families->len; i-- > 0;) {
        FOR_EACH (struct header_family *, host, families) {
            if (may_share(pass, host, families->pdata[i])) {
                absorb(host, g_ptr_array_remove_index(families, i));
                break;
            }
        }
    }
    FOR_EACH (struct header_family *, family, families)
        family->header = family->header ? family->header : choose_header(pass, families, family);
}

static struct finding *report_for(struct pass *pass, const struct header_family *family, struct source *source,
                                  const char *message)
{
    const struct support_need *first = ((GPtrArray *)g_hash_table_lookup(family->needs, source))->pdata[0];
    struct finding *finding = report(pass, first->at, "%s", message);
    FOR_EACH (const struct program *, program, family->programs) {
        if (!finding->program && list_has(pass->plan->view_programs, program))
            finding->program = program;
        finding->is_quiet |= program_gains_views(pass, program);
    }
    return finding;
}

static void write_file(struct pass *pass, const struct header_family *family, const char *path, const char *text)
{
    g_autofree char *name = g_path_get_basename(path);
    const char *state = overlay_read(pass->project->overlay, path) ? "out of date" : "missing";
    struct finding *finding =
        report_for(pass, family, family->sources->pdata[0], arena_printf(pass->arena, "%s is %s", name, state));
    edit_file(pass, finding, path, text);
    withdraw_if_idle(pass, finding);
}

static bool is_from_later_release(struct source *header)
{
    FOR_EACH (const struct macro *, format, header ? source_macros_named(header, "CLM_FORMAT") : NULL)
        if (g_ascii_strtoll(span_text(format->body), NULL, 10) > SUPPORT_FORMAT)
            return true;
    return false;
}

/* Gives the text of the support header, or NULL if it is left alone. */
static const char *write_pair(struct pass *pass, const struct header_family *family, const char *header)
{
    struct source *present = overlay_read(pass->project->overlay, header);
    if (is_from_later_release(present)) {
        struct finding *finding =
            report_for(pass, family, family->sources->pdata[0], SUPPORT_HEADER " cannot be checked");
        cannot_spell(finding, finding->at, "a later release of clmigrate wrote " SUPPORT_HEADER, "use that release");
        return NULL;
    }
    /* A twin is never taken out: a file that clmigrate is not shown may call it. */
    GPtrArray *names = names_needed(pass, family, family->sources);
    FOR_EACH_TOKEN (token, present)
        if (token->kind == TOKEN_WORD && !member_operator(token) &&
            support_section_named(pass->project, span_text(token->span)))
            list_add_once(names, token_name(token));
    const char *text = family_header_text(pass, family, header, names);
    write_file(pass, family, header, text);
    if (strstr(text, "#include \"" TABLE_HEADER))
        write_file(pass, family, arena_printf(pass->arena, "%s/%s", folder_of(pass->arena, header), TABLE_HEADER),
                   kernel_table_text(pass, family->programs, family->marks));
    return text;
}

static void check_programs(struct pass *pass, const struct header_family *family, const char *text)
{
    const struct offset *culprit = NULL;
    struct obstacle *clash = family->marks ? NULL : kernel_table_clash(pass, family->programs, &culprit);
    FOR_EACH (const struct program *, program, family->programs) {
        if (!list_has(pass->plan->view_programs, program))
            continue;
        struct finding *finding =
            report_for(pass, family, family->sources->pdata[0], "the generated headers cannot serve this program");
        finding->program = program;
        finding->offset = culprit;
        finding->obstacle = clash ? clash : find_missing_calls(pass, family, program);
        if (!finding->obstacle && text && program_gains_views(pass, program))
            finding->obstacle = find_poison(pass, program, text);
        withdraw_if_idle(pass, finding);
    }
}

/* Two families that have since been joined have a pair each, and both must be complete. */
static void serve_family(struct pass *pass, struct header_family *family)
{
    GPtrArray *headers = arena_list(pass->arena);
    find_gateways(pass, family);
    mark_programs(pass, family);
    g_ptr_array_add(headers, (void *)g_intern_string(family->header));
    FOR_EACH (struct source *, source, family->sources) {
        struct finding *finding =
            report_for(pass, family, source, "this file does not include " SUPPORT_HEADER " after OpenCL's headers");
        const char *own = included_support(pass, source);
        include_support(pass, finding, g_hash_table_lookup(family->needs, source), own ? own : family->header,
                        apis_provided(family, source));
        make_inline_callers_static(pass, finding, g_hash_table_lookup(family->needs, source));
        withdraw_if_idle(pass, finding);
        if (own)
            list_add_once(headers, g_intern_string(own));
    }
    const char *text = NULL;
    FOR_EACH (const char *, header, headers)
        text = write_pair(pass, family, header);
    check_programs(pass, family, text);
}

static void check_namesakes(struct pass *pass)
{
    FOR_EACH (const struct offset *, offset, pass->plan->offsets) {
        const struct kernel *kernel = offset->parameter->kernel;
        const struct obstacle *namesake =
            lists_meet(kernel->text->programs, pass->plan->view_programs) ? find_namesake(pass->project, kernel) : NULL;
        if (!namesake)
            continue;
        struct finding *finding = report(pass, namesake->at, "the table of kernels cannot describe `%s`", kernel->name);
        finding->offset = offset;
        finding->obstacle = namesake;
    }
}

static void apply(struct pass *pass)
{
    GHashTable *needs = gather_needs(pass);
    if (g_hash_table_size(needs) == 0)
        return;
    GPtrArray *families = find_families(pass, needs);
    place_families(pass, families);
    FOR_EACH (struct header_family *, family, families)
        serve_family(pass, family);
    check_namesakes(pass);
}

const struct rule view_support = {
    .name = "view-support",
    .level = LEVEL_ERROR,
    .summary = "The generated headers must hold the twins in use and describe the kernels as they are",
    .explanation =
        "They change when a kernel's parameters do, and belong in version control. A run writes both again,\n"
        "and adds the `#include` to each file that lacks it.\n"
        "\n"
        "```diff\n"
        "-    {\"scale\", 2, 3, {{0, 2, 4}}},\n"
        "+    {\"scale\", 3, 4, {{0, 3, 4}}},\n"
        "```\n",
    .apply = apply,
};
