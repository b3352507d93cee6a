/* Programs that name a kernel and set arguments only in code that no syntax tree shows, as when their OpenCL header is
 * not found. A program with a setter that is seen is not stopped here: the forms look after its hidden ones. */
#include "model/condition.h"
#include "proofs/gate/stops.h"
#include "scan/scan.h"

#include <string.h>

bool is_switched_off(struct span at)
{
    for (const struct branch *branch = branch_around(at); branch; branch = branch->parent)
        if (surely_not(condition_holds(branch, NULL)))
            return true;
    return false;
}

static const struct token *first_setter(struct source *source)
{
    static const char *const SETTERS[] = {"clSetKernelArg", "clSetKernelArgSVMPointer", "setArg", "KernelFunctor",
                                          "make_kernel"};
    for (size_t i = 0; i < G_N_ELEMENTS(SETTERS); i++)
        for (const struct token *word = word_from(source, 0, SETTERS[i]); word;
             word = word_from(source, word->span.end, SETTERS[i]))
            if (!is_switched_off(word->span))
                return word;
    return NULL;
}

/* Adds the kernels that a string names, with a place of it. */
static void add_named(struct stops *stops, struct source *source, GHashTable *by_name, GHashTable *named)
{
    FOR_EACH_TOKEN (token, source) {
        const char *quote = source->bytes + token->span.begin;
        if (token->kind != TOKEN_STRING || *quote != '"')
            continue;
        g_autofree char *name = g_strndup(quote + 1, token->span.end - token->span.begin - 2);
        FOR_EACH (struct kernel *, kernel, g_hash_table_lookup(by_name, name))
            if (!is_switched_off(token->span))
                g_ptr_array_add(table_list(stops->arena, named, kernel), (void *)token);
    }
}

bool is_set_in(struct project *project, const struct program *program, const struct kernel *kernel)
{
    FOR_EACH (const struct kernel_parameter *, parameter, kernel->parameters)
        FOR_EACH (const struct binding *, binding, bindings_of(project, parameter))
            if (parameter->kind == PARAMETER_GLOBAL &&
                list_has(programs_served(binding->frame, binding->call), program))
                return true;
    return false;
}

static struct obstacle *parse_obstacle(struct project *project, struct span at, const struct kernel *kernel,
                                       const struct diagnostic *error)
{
    return obstacle_new(project->arena, "kept-unparsed", at, "mend the error, or give the missing -I and -D options",
                        "%s may launch the kernel `%s`, and does not parse: %s", at.source->name, kernel->name,
                        error->message);
}

/* Why the code around a kernel's name may be in no tree; NULL if all is seen. */
static struct obstacle *hidden_cause(struct project *project, const struct unit *unit, const struct kernel *kernel,
                                     struct span name)
{
    if (unit_skips(unit, name))
        return obstacle_new(project->arena, "kept-unparsed", name, "give the -D options that switch the branch on",
                            "%s may launch the kernel `%s` in an inactive #if branch", name.source->name, kernel->name);
    FOR_EACH (const struct diagnostic *, error, unit->diagnostics)
        if (error->is_error)
            return parse_obstacle(project, name, kernel, error);
    return NULL;
}

/* The parser takes an unknown type for `int`, so that a buffer's setter is lost, or seems to set a number. */
static const struct diagnostic *lacks_opencl_types(const struct unit *unit)
{
    const struct diagnostic *cause = NULL;
    FOR_EACH (const struct diagnostic *, error, unit->diagnostics) {
        cause = cause || !error->is_error ? cause : error;
        if (error->is_error && (strstr(error->message, "name 'cl_kernel'") || strstr(error->message, "name 'cl_mem'") ||
                                strstr(error->message, "identifier 'cl_kernel'")))
            return cause;
    }
    return NULL;
}

/* A header that nothing includes is parsed by itself, and is not meant to be. */
static void search_typeless(struct stops *stops, const struct unit *unit)
{
    enum file_kind kind = file_kind(unit->source->path);
    const struct diagnostic *error = kind == FILE_C || kind == FILE_CXX ? lacks_opencl_types(unit) : NULL;
    const struct token *setter = error ? first_setter(unit->source) : NULL;
    FOR_EACH (const struct kernel *, kernel, setter ? stops->project->kernels : NULL)
        if (lists_meet(kernel->text->programs, unit->programs))
            stop_kernel(stops, kernel, parse_obstacle(stops->project, setter->span, kernel, error));
}

static void search_program(struct stops *stops, const struct program *program, GHashTable *by_name)
{
    struct project *project = stops->project;
    g_autoptr(GHashTable) homes = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) named = g_hash_table_new(NULL, NULL);
    bool has_setter = false;
    FOR_EACH (struct unit *, unit, program->units) {
        FOR_EACH (struct source *, source, unit->sources) {
            if (g_hash_table_contains(homes, source))
                continue;
            g_hash_table_insert(homes, source, unit);
            has_setter = has_setter || first_setter(source);
            add_named(stops, source, by_name, named);
        }
    }
    FOR_EACH (const struct kernel *, kernel, has_setter ? project->kernels : NULL) {
        const GPtrArray *names = g_hash_table_lookup(named, kernel);
        if (!names || !list_has(kernel->text->programs, program) || is_set_in(project, program, kernel))
            continue;
        FOR_EACH (const struct token *, name, names) {
            struct obstacle *cause =
                hidden_cause(project, g_hash_table_lookup(homes, name->span.source), kernel, name->span);
            if (cause)
                stop_kernel(stops, kernel, cause);
        }
    }
}

void stop_for_unparsed_hosts(struct stops *stops)
{
    GHashTable *by_name = arena_text_table(stops->arena);
    FOR_EACH (struct kernel *, kernel, stops->project->kernels)
        g_ptr_array_add(table_list(stops->arena, by_name, kernel->name), kernel);
    FOR_EACH (const struct program *, program, stops->project->programs)
        search_program(stops, program, by_name);
    FOR_EACH (const struct unit *, unit, stops->project->hosts)
        search_typeless(stops, unit);
}
