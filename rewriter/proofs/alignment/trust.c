#include "proofs/alignment/trust.h"
#include "facts/link/link.h"
#include "model/token.h"
#include "proofs/alignment/access.h"

#include <string.h>

static void mark_raw(struct trust *trust, const struct type *type)
{
    while (type && type->kind == TYPE_ARRAY)
        type = type->element;
    if (!type || type->kind != TYPE_RECORD || !g_hash_table_add(trust->raw_records, (void *)type->name))
        return;
    FOR_EACH (const struct symbol *, field, type->fields)
        mark_raw(trust, field->type);
    FOR_EACH (const struct type *, base, type->bases)
        mark_raw(trust, base);
}

static bool calls_one_of(const struct node *node, const char *const *names)
{
    return node_is(node, NODE_CALL) && node->symbol && g_strv_contains(names, node->symbol->name);
}

/* A record is filled as bytes when its address is given to code that is not seen, as to fread, or when memory of
 * another type is taken for one. */
static void find_raw_use(struct trust *trust, const struct node *node)
{
    static const char *const HARMLESS[] = {"malloc", "calloc", "realloc", "free", "memset", NULL};
    if (!node->type || (node->type->kind != TYPE_POINTER && node->type->kind != TYPE_ARRAY))
        return;
    const struct node *user = node_user(node), *operand = node_bare(node);
    bool is_lent = node_is(user, NODE_CALL) && user->symbol && user->symbol->is_system &&
                   !calls_one_of(user, HARMLESS) && !(call_has_receiver(user) && node_position(node) == 1);
    bool is_recast = node->kind == NODE_CAST && !calls_one_of(operand, HARMLESS) && !node_is_null(operand);
    bool is_converted = operand->type && operand->type->element && operand->type->element->kind == TYPE_VOID &&
                        !calls_one_of(operand, HARMLESS) && !node_is_null(operand) &&
                        (node_is(user, NODE_VARIABLE) || node_is(user, NODE_ASSIGN));
    if (is_lent || is_recast)
        mark_raw(trust, node->type->element);
    if (is_converted && user->type)
        mark_raw(trust, user->type->element);
}

static struct trust *trust_of(struct project *project)
{
    struct trust *trust = &project->alignment->trust;
    if (trust->hidden_words)
        return trust;
    *trust = (struct trust){arena_text_table(project->arena), arena_text_table(project->arena)};
    FOR_EACH (const struct unit *, unit, project->hosts) {
        FOR_EACH (const struct span *, skipped, unit->skipped)
            FOR_EACH_TOKEN_IN (token, *skipped)
                if (token->kind == TOKEN_WORD && !link_covers(project, token->span))
                    g_hash_table_add(trust->hidden_words, (void *)span_text(token->span));
        FOR_EACH (const struct node *, root, unit->roots)
            FOR_EACH_NODE (node, root)
                find_raw_use(trust, node);
    }
    return trust;
}

/* A library's callers may set whatever it exports. */
static bool is_in_library(const struct unit *unit)
{
    FOR_EACH (const struct program *, program, unit->programs)
        if (!program->main)
            return true;
    return false;
}

static bool is_hidden_in(const struct node *function, const char *name)
{
    FOR_EACH (const struct span *, skipped, function->unit->skipped)
        if (span_contains(function->expansion, *skipped) && span_has_word(*skipped, name))
            return true;
    FOR_EACH (const struct diagnostic *, diagnostic, function->unit->diagnostics)
        if (diagnostic->is_error && span_contains(function->expansion, diagnostic->at) &&
            span_has_word(span_line(diagnostic->at), name))
            return true;
    return false;
}

bool parameter_is_seen(const struct node *parameter)
{
    return !is_hidden_in(parameter->parent, parameter->symbol->name);
}

bool all_writes_are_seen(struct project *project, const struct node *reference)
{
    const struct symbol *variable = reference->symbol;
    const struct node *home = node_function(variable->definition);
    if (variable->is_system || variable->type->is_volatile)
        return false;
    if (reference->unit->language == LANGUAGE_OPENCL)
        return variable->kind != SYMBOL_FIELD;
    if (home)
        return !is_hidden_in(home, variable->name);
    const struct trust *trust = trust_of(project);
    if (g_hash_table_contains(trust->hidden_words, variable->name))
        return false;
    if (variable->kind != SYMBOL_FIELD)
        return !variable->key || variable->type->is_const || !is_in_library(reference->unit);
    return variable->owner && !variable->owner->is_union && !is_in_library(reference->unit) &&
           !g_hash_table_contains(trust->raw_records, variable->owner->name);
}

bool all_callers_are_seen(struct project *project, const struct node *function)
{
    const struct symbol *symbol = function->symbol;
    /* The standard library calls constructors and lambdas from inside its templates. */
    if (symbol->is_virtual || symbol->is_constructor || strcmp(symbol->name, "operator()") == 0)
        return false;
    if (link_is_address_taken(project, function) || (symbol->key && is_in_library(function->unit)))
        return false;
    return !g_hash_table_contains(trust_of(project)->hidden_words, symbol->name);
}
