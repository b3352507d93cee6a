/* Prints what kernels finds in a folder: `list-kernels FOLDER [--verbose]`.
 *
 * A parameter is shown as NAME:KIND, then `=` and its partner's index, `*` and the number of parameters that it is
 * tied to, and the element sizes that its parses saw. */
#include "edit/embedding.h"
#include "facts/coverage/coverage.h"
#include "facts/link/link.h"
#include "kernels/kernels.h"
#include "scan/scan.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const char *const KINDS[] = {"scalar", "global", "constant", "local", "image", "offset"};

static void print_place(const struct project *project, struct span span)
{
    span = embedding_locate(span);
    printf("%s:%u", span.source->path + strlen(project->settings->root) + 1, span_position(span).line);
}

static void print_parameter(const struct kernel_parameter *parameter)
{
    printf(" %s:%s", parameter->name, KINDS[parameter->kind]);
    if (parameter->partner)
        printf("=%d", parameter->partner->index);
    if (parameter->tied->len > 1)
        printf("*%u", parameter->tied->len);
    int64_t shown = -1;
    FOR_EACH (const struct node *, declaration, parameter->kind == PARAMETER_GLOBAL ? parameter->declarations : NULL) {
        if (declaration->type->element->size != shown)
            printf("/%" G_GINT64_FORMAT, declaration->type->element->size);
        shown = declaration->type->element->size;
    }
}

static void print_kernel(const struct kernel *kernel)
{
    printf("  %s%s:", kernel->name, kernel->definitions->len ? "" : " (unparsed)");
    FOR_EACH (const struct kernel_parameter *, parameter, kernel->parameters)
        print_parameter(parameter);
    printf("%s%s\n", kernel->obstacle ? " -- " : "", kernel->obstacle ? kernel->obstacle : "");
}

static void print_text(const struct project *project, const struct kernel_text *text)
{
    unsigned errors = 0;
    FOR_EACH (const struct unit *, unit, text->units)
        FOR_EACH (const struct diagnostic *, diagnostic, unit->diagnostics)
            errors += diagnostic->is_error;
    print_place(project, (struct span){text->source, 0, 0});
    printf("%s parses=%u errors=%u carriers=%u copies=%u for", text->is_fragment ? " fragment" : "", text->units->len,
           errors, text->carriers->len, text->copies->len);
    FOR_EACH (const struct program *, program, text->programs) {
        putchar(' ');
        print_place(project, program->main ? program->main->expansion
                                           : (struct span){((struct unit *)program->units->pdata[0])->source, 0, 0});
    }
    putchar('\n');
    FOR_EACH (const struct kernel *, kernel, project->kernels)
        if (kernel->text == text)
            print_kernel(kernel);
}

int main(int count, char **arguments)
{
    g_autofree char *root = count > 1 ? realpath(arguments[1], NULL) : NULL;
    if (!root) {
        fputs("usage: list-kernels FOLDER [--verbose]\n", stderr);
        return EXIT_FAILURE;
    }
    struct arena *arena = arena_new();
    struct settings *settings = settings_new(arena);
    settings->root = root;
    settings->verbose = count > 2;
    settings->use_cache = false;
    g_ptr_array_add(settings->paths, root);

    struct project project = {
        .arena = arena, .settings = settings, .overlay = overlay_new(arena), .faults = arena_list(arena)};
    project.frontend = frontend_open(arena, settings);
    project.inventory = scan_tree(arena, settings);
    scan_sources(&project);
    project.hosts = frontend_parse(&project, scan_hosts(&project));
    parse_other_builds(&project);
    link_hosts(&project);
    find_kernels(&project);
    FOR_EACH (const struct kernel_text *, text, project.kernel_texts)
        print_text(&project, text);
    arena_free(arena);
    return EXIT_SUCCESS;
}
