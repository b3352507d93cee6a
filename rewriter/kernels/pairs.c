/* The `_raw`/`_offset` pairs that kernels already have, and the ties between parameters. */
#include "kernels/outline.h"
#include "kernels/survey.h"

#include <string.h>

static bool steps_in_bytes(const struct node *pointer)
{
    const struct type *type = pointer->type;
    if (type->kind == TYPE_INTEGER)
        return true; /* the address as a number */
    return type->kind == TYPE_POINTER && (type->element->kind == TYPE_VOID || type->element->size == 1);
}

/* Whether a node adds the offset to the pointer as a number of bytes. */
static bool applies(const struct node *node, const struct symbol *raw, const struct symbol *offset)
{
    bool is_sum = (node->kind == NODE_BINARY && node->op == OP_ADD) ||
                  (node->kind == NODE_INDEX && node_address_of(node_user(node)) == node);
    for (unsigned side = 0; is_sum && side < 2; side++)
        if (node_variable(node->children[side]) == raw && node_variable(node->children[!side]) == offset)
            return steps_in_bytes(node->children[side]);
    return false;
}

/* The sum in one definition, or NULL. */
static const struct node *find_sum(const struct node *function, int raw, int offset)
{
    const struct node *pointer = node_child(function, raw), *number = node_child(function, offset);
    FOR_EACH_NODE (node, function_body(function))
        if (applies(node, pointer->symbol, number->symbol))
            return node;
    return NULL;
}

/* The sum as the kernel rule spells it, for a kernel that has no tree or whose tree lost the statement to an error. */
static bool spells_sum(const struct kernel_parameter *raw, const struct kernel_parameter *offset)
{
    const char *const sum[] = {"char", "*", ")", raw->name, "+", offset->name, ")"};
    size_t matched = 0;
    for (const struct token *token = token_from(raw->at.source, raw->at.end);
         token && !token_is(token, "}") && matched < G_N_ELEMENTS(sum); token = token_next(token))
        matched = token_is(token, sum[matched]) ? matched + 1 : token_is(token, sum[0]);
    return matched == G_N_ELEMENTS(sum);
}

static void join_if_applied(struct kernel_parameter *raw, struct kernel_parameter *offset, const char *stem)
{
    const struct node *sum = NULL;
    FOR_EACH (const struct node *, function, raw->kernel->definitions)
        sum = sum ? sum : find_sum(function, raw->index, offset->index);
    const struct node *declaration = offset->declarations->len ? offset->declarations->pdata[0] : NULL;
    bool is_wide =
        !declaration || (declaration->type->kind == TYPE_INTEGER && declaration->type->size == sizeof(uint64_t));
    if (!is_wide || (!sum && !spells_sum(raw, offset)))
        return;
    const struct node *user = sum ? node_user(sum) : NULL;
    const char *local = user && user->kind == NODE_VARIABLE ? user->symbol->name : stem;
    raw->name = offset->name = g_str_has_prefix(stem, local) ? local : stem;
    raw->partner = offset;
    offset->partner = raw;
    offset->kind = PARAMETER_OFFSET;
}

void find_pairs(struct kernel *kernel)
{
    FOR_EACH (struct kernel_parameter *, raw, kernel->parameters) {
        if (raw->kind != PARAMETER_GLOBAL || !g_str_has_suffix(raw->name, "_raw"))
            continue;
        g_autofree char *stem = g_strndup(raw->name, strlen(raw->name) - strlen("_raw"));
        g_autofree char *wanted = g_strconcat(stem, "_offset", NULL);
        FOR_EACH (struct kernel_parameter *, offset, kernel->parameters)
            if (offset->kind == PARAMETER_SCALAR && strcmp(offset->name, wanted) == 0)
                join_if_applied(raw, offset, g_intern_string(stem));
    }
}

static void tie(struct kernel_parameter *a, struct kernel_parameter *b)
{
    if (a->tied == b->tied)
        return;
    FOR_EACH (struct kernel_parameter *, joining, b->tied) {
        g_ptr_array_add(a->tied, joining);
        joining->tied = a->tied;
    }
}

/* Parameters whose name is one token in the project's files change together. */
static void tie_by_spelling(struct kernel_survey *survey, GHashTable *spellings, struct kernel_parameter *parameter)
{
    FOR_EACH (const struct node *, declaration, parameter->declarations) {
        struct span *place = ARENA_NEW(survey->arena, struct span);
        *place = embedding_locate(declaration->name);
        if (!place->source || embedding_is_fixed(declaration->name))
            continue;
        struct kernel_parameter *first = g_hash_table_lookup(spellings, place);
        if (first)
            tie(first, parameter);
        else
            g_hash_table_insert(spellings, place, parameter);
    }
}

static struct kernel_parameter *counterpart(const struct kernel *kernel, const struct kernel_parameter *parameter)
{
    FOR_EACH (struct kernel_parameter *, other, kernel->parameters)
        if (other->kind == PARAMETER_GLOBAL && other->name == parameter->name)
            return other;
    return NULL;
}

/* Variants and copies of one kernel. A variant may call the parameter at one position by another name. */
static void tie_namesakes(const struct kernel *a, const struct kernel *b)
{
    if (a->text != b->text && !list_has(a->text->copies, b->text))
        return;
    FOR_EACH (struct kernel_parameter *, parameter, a->parameters) {
        struct kernel_parameter *other = counterpart(b, parameter);
        if (!other && a->parameters->len == b->parameters->len &&
            !counterpart(a, b->parameters->pdata[parameter->index]))
            other = b->parameters->pdata[parameter->index];
        if (parameter->kind == PARAMETER_GLOBAL && other && other->kind == PARAMETER_GLOBAL)
            tie(parameter, other);
    }
}

void tie_parameters(struct kernel_survey *survey)
{
    GHashTable *spellings = span_table(survey->arena), *namesakes = arena_table(survey->arena);
    FOR_EACH (struct kernel *, kernel, survey->project->kernels) {
        FOR_EACH (struct kernel_parameter *, parameter, kernel->parameters) {
            parameter->tied = arena_list(survey->arena);
            g_ptr_array_add(parameter->tied, parameter);
            if (parameter->kind == PARAMETER_GLOBAL)
                tie_by_spelling(survey, spellings, parameter);
        }
        GPtrArray *earlier = table_list(survey->arena, namesakes, kernel->name);
        FOR_EACH (const struct kernel *, other, earlier)
            tie_namesakes(other, kernel);
        g_ptr_array_add(earlier, kernel);
    }
}
