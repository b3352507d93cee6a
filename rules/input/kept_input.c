/* A file that cannot be read or parsed is still part of the program. All that is known of it is its words, so a kernel
 * is at risk if the file sets arguments and either names that kernel or takes its kernels from elsewhere. */
#include "input/input.h"

#include "edit/embedding.h"
#include "scan/scan.h"
#include "scan/search.h"

#include <string.h>

extern const struct rule kept_unparsed;

/* Every reason for keeping a site is reported in one way, under the name of the rule that is running. */
static void apply(struct pass *pass)
{
    kept_unparsed.apply(pass);
}

const struct rule kept_input = {
    .name = "kept-input",
    .level = LEVEL_WARNING,
    .summary = "A site is kept because a file that it depends on cannot be read",
    .explanation =
        "The file holds a part of the group, or may set the arguments of one of its kernels. Changing the rest\n"
        "would leave that file behind. An `input-` message names the cause; remove it and run again. If the\n"
        "file is no part of the program, list it under `exclude` in `.clmigrate.yaml`.\n",
    .apply = apply,
};

static struct obstacle input_obstacle(struct pass *pass, struct span at, const char *cause)
{
    return (struct obstacle){kept_input.name, at,
                             arena_printf(pass->arena, "%s cannot be used: %s", at.source->name, cause),
                             "repair that file and run again", NULL};
}

static bool lies_in(struct span span, const char *path)
{
    return span.source && embedding_locate(span).source->path == path;
}

static bool has_part_in(const struct group *group, const char *path)
{
    bool has_part = false;
    FOR_EACH (const struct site *, site, group->sites)
        has_part |= lies_in(site->at, path);
    FOR_EACH (const struct use *, use, group->uses)
        has_part |= lies_in(use->call->expansion, path);
    FOR_EACH (const struct binding *, binding, group->bindings)
        has_part |= lies_in(binding->call->expansion, path);
    return has_part;
}

static bool may_set_arguments(struct arena *arena, const GString *text)
{
    return search_finds(search_new(arena, "SetKernelArg|setArg|KernelFunctor"), text);
}

void keep_groups_touching(struct pass *pass, struct span at, const char *cause)
{
    const char *path = at.source->path;
    if (file_kind(path) == FILE_OTHER)
        return;
    struct obstacle obstacle = input_obstacle(pass, at, cause);
    g_autoptr(GString) text = g_string_new("");
    search_read(text, path);
    bool is_setter = file_kind(path) != FILE_KERNEL && may_set_arguments(pass->arena, text);
    bool creates_kernels =
        is_setter && search_finds(search_new(pass->arena, "CreateKernel\\b|\\bKernel\\s*\\w*\\s*\\("), text);
    FOR_EACH (const struct offset *, offset, pass->plan->offsets) {
        const struct kernel *kernel = offset->parameter->kernel;
        bool is_named = memmem(text->str, text->len, kernel->name, strlen(kernel->name)) != NULL;
        if (offset->is_new && (lies_in(kernel->at, path) || (is_setter && (is_named || !creates_kernels))))
            plan_refuse_offset(pass->plan, offset->parameter, obstacle);
    }
    FOR_EACH (struct group *, group, pass->plan->groups)
        if (!group->is_migrated && group->form != FORM_KEPT && has_part_in(group, path))
            plan_keep_group(pass->plan, group, obstacle);
}
