/* What a kernel's own text, and its copies, have against a new offset. */
#include "edit/embedding.h"
#include "kernels/own_offsets.h"
#include "model/directive.h"
#include "proofs/gate/stops.h"

enum { PARAMETER_SPACE = 1024, WORD = 8 }; /* the least that a full-profile device has; a pointer or an offset */

static struct obstacle *refusal(struct project *project, const struct kernel_parameter *parameter, const char *cause,
                                const char *advice)
{
    return obstacle_new(project->arena, "kept-kernel", parameter->at, advice,
                        "kernel `%s` cannot take an offset for `%s`: %s", parameter->kernel->name, parameter->name,
                        cause);
}

struct obstacle *gate_lack_of_room(struct project *project, const struct kernel *kernel, unsigned offsets)
{
    int64_t size = 0;
    FOR_EACH (const struct kernel_parameter *, parameter, kernel->parameters) {
        const struct node *declaration = parameter->declarations->len ? parameter->declarations->pdata[0] : NULL;
        bool is_sized = declaration && parameter->kind == PARAMETER_SCALAR && declaration->type->alignment > 0;
        int64_t alignment = is_sized ? declaration->type->alignment : WORD;
        size = (size + alignment - 1) / alignment * alignment + (is_sized ? declaration->type->size : WORD);
    }
    if ((size + WORD - 1) / WORD * WORD + WORD * (int64_t)offsets <= PARAMETER_SPACE)
        return NULL;
    return obstacle_new(project->arena, "kept-kernel", kernel->at, "pass some of its scalars in a buffer",
                        "with offsets, the arguments of kernel `%s` would need more than the %d bytes that every "
                        "device has",
                        kernel->name, PARAMETER_SPACE);
}

/* The names (struct span *) of all that a unit's macros spell, but for its kernels' parameters. */
static GHashTable *other_names(struct project *project, const struct unit *unit)
{
    static const char QUESTION;
    void **memo = project_memo(project, (struct memo_key){.question = &QUESTION, .first = unit});
    if (*memo)
        return *memo;
    *memo = span_table(project->arena);
    FOR_EACH (const struct node *, root, unit->roots)
        FOR_EACH_NODE (node, root)
            if (node->name.source && node->place != PLACE_FILE &&
                !(node->parent == root && node->kind == NODE_VARIABLE && root->symbol->is_kernel))
                g_hash_table_add(*memo, &node->name);
    return *memo;
}

/* A macro may use a parameter's name in the body, or for a helper too. */
static bool shares_name(struct project *project, const struct node *declaration)
{
    return declaration->place != PLACE_FILE &&
           g_hash_table_contains(other_names(project, declaration->unit), &declaration->name);
}

/* Whether a macro means the same in every build, and wherever its text is written out. */
static bool is_plain_macro(const struct unit *unit, const struct macro *macro)
{
    const struct branch *branch = macro->directive->within;
    unsigned definitions = 0;
    FOR_EACH (struct source *, source, unit->sources)
        FOR_EACH (const struct directive *, directive, source_directives(source))
            definitions += directive->kind == DIRECTIVE_DEFINE && directive->name == macro->name;
    FOR_EACH_TOKEN_IN (token, macro->body)
        if (token_is(token, "##") || token_is(token, macro->name))
            return false;
    return definitions == 1 && !macro->parameters && (!branch || (branch->is_guard && !branch->parent)) &&
           !embedding_is_fixed(macro->body);
}

const struct macro *gate_macro_to_write_out(struct project *project, const struct node *declaration)
{
    const struct directive *home = directive_holding(declaration->name);
    const struct macro *macro = home ? home->macro : NULL;
    return macro && span_is(declaration->expansion, macro->name) && !embedding_is_fixed(declaration->expansion) &&
                   !span_equal(declaration->expansion, declaration->parent->expansion) &&
                   !span_contains(macro->body, declaration->parent->name) && shares_name(project, declaration) &&
                   is_plain_macro(declaration->unit, macro)
               ? macro
               : NULL;
}

/* Whether a parameter's name can be changed for it alone. */
static bool has_own_token(struct project *project, const struct kernel_parameter *parameter)
{
    FOR_EACH (const struct node *, declaration, parameter->declarations)
        if (!span_is(declaration->name, declaration->symbol->name) || embedding_is_fixed(declaration->name) ||
            (shares_name(project, declaration) && !gate_macro_to_write_out(project, declaration)))
            return false;
    return *parameter->name;
}

static const struct kernel_parameter *next_own(const struct kernel *kernel, unsigned *index)
{
    while (*index < kernel->parameters->len) {
        const struct kernel_parameter *parameter = kernel->parameters->pdata[(*index)++];
        if (parameter->kind != PARAMETER_OFFSET)
            return parameter;
    }
    return NULL;
}

bool kernels_should_agree(const struct kernel *a, const struct kernel *b)
{
    if (a->name != b->name || !list_has(a->text->copies, b->text) || a->has_conditional_parameters ||
        b->has_conditional_parameters)
        return false;
    for (unsigned i = 0, j = 0;;) {
        const struct kernel_parameter *first = next_own(a, &i), *second = next_own(b, &j);
        if (!first || !second || first->name != second->name)
            return first == second || (a->text->carriers->len > 0) != (b->text->carriers->len > 0);
    }
}

static const struct kernel_parameter *migrated_copy(const struct kernel_parameter *parameter)
{
    FOR_EACH (const struct kernel_parameter *, tied, parameter->partner ? NULL : parameter->tied)
        if (tied->partner && kernels_should_agree(parameter->kernel, tied->kernel))
            return tied;
    return NULL;
}

/* The hosts set the offset where the migrated copy has it, and a new one goes last. */
static const struct kernel_parameter *copy_in_other_order(const struct kernel_parameter *parameter)
{
    const struct kernel_parameter *copy = migrated_copy(parameter);
    int slot = (int)parameter->kernel->parameters->len;
    FOR_EACH (const struct kernel_parameter *, earlier, copy ? parameter->kernel->parameters : NULL)
        slot += earlier->index < parameter->index && migrated_copy(earlier);
    return copy && copy->partner->index != slot ? copy : NULL;
}

void add_own_obstacles(struct project *project, const struct kernel_parameter *parameter, GPtrArray *obstacles)
{
    if (parameter->kernel->obstacle)
        g_ptr_array_add(obstacles,
                        refusal(project, parameter, parameter->kernel->obstacle,
                                "give the kernel a `_raw`/`_offset` pair by hand; `--verbose` shows its parse errors"));
    else if (!has_own_token(project, parameter))
        g_ptr_array_add(obstacles,
                        refusal(project, parameter, "its name is supplied by a macro that has other uses for it",
                                "spell the parameter's name in the kernel's own list"));
    const struct kernel_parameter *own = own_offset_of(project->settings, parameter).parameter;
    if (own)
        g_ptr_array_add(obstacles,
                        refusal(project, parameter,
                                arena_printf(project->arena, "it has `%s`, as the configuration says", own->name),
                                "pass the parent, and add the origin to that offset"));
    const struct kernel_parameter *copy = copy_in_other_order(parameter);
    if (copy)
        g_ptr_array_add(obstacles,
                        refusal(project, parameter,
                                arena_printf(project->arena, "its copy in %s has that offset in another slot",
                                             embedding_locate(copy->at).source->name),
                                "make the two parameter lists the same"));
}
