#include "proofs/alignment/spaces.h"
#include "proofs/alignment/describe.h"

#include <string.h>

enum { MOST_ALIASES = 8 }; /* in one chain */

static bool names_global(struct span text)
{
    return span_has_word(text, "__global") || span_has_word(text, "global");
}

/* What a parse's options define a name as, or NULL. */
static const char *option_value(const struct unit *unit, const char *name)
{
    FOR_EACH (const char *, flag, unit->flags)
        if (g_str_has_prefix(flag, "-D") && g_str_has_prefix(flag + 2, name) && flag[2 + strlen(name)] == '=')
            return strchr(flag, '=') + 1;
    return NULL;
}

static const char *macro_in(struct project *project, const struct unit *unit, struct span text, unsigned depth);

static const char *macro_behind(struct project *project, const struct unit *unit, const char *name, unsigned depth)
{
    const char *value = option_value(unit, name), *found = NULL;
    if (value)
        return strstr(value, "global") && option_is_open(project, name) ? name : NULL;
    bool is_defined = false;
    FOR_EACH (struct source *, source, unit->sources) {
        const GArray *aliases = source_aliases(project, source);
        for (unsigned i = 0; i < aliases->len && !found; i++) {
            const struct type_alias *alias = &g_array_index(aliases, struct type_alias, i);
            if (token_name(alias->name) != name)
                continue;
            is_defined = true;
            found = names_global(alias->body) && default_is_open(project, alias) && alias->name->in_directive
                        ? name
                        : macro_in(project, unit, alias->body, depth + 1);
        }
    }
    /* A word that nothing defines got `__global` as its stand-in, for its name. */
    return is_defined ? found : strstr(name, "GLOBAL") ? name : NULL;
}

static const char *macro_in(struct project *project, const struct unit *unit, struct span text, unsigned depth)
{
    const char *found = NULL;
    if (!text.source || names_global(text) || depth > MOST_ALIASES)
        return NULL;
    FOR_EACH_TOKEN_IN (token, text)
        if (!found && token->kind == TOKEN_WORD && !token_is(token_next(token), ";"))
            found = macro_behind(project, unit, token_name(token), depth);
    return found;
}

const char *open_space_macro(struct project *project, const struct node *pointer)
{
    return macro_in(project, pointer->unit, declared_type_span(pointer->symbol), 0);
}

static bool is_stored_through(const struct node *declaration, const char *name)
{
    const struct node *function = node_function(declaration);
    FOR_EACH_NODE (node, function) {
        const struct node *pointer =
            node->kind == NODE_ASSIGN ? lvalue_pointer(node_unparen(node_child(node, 0))) : NULL;
        const struct node *source = pointer ? pointer_source(pointer) : NULL;
        if (node_is(source, NODE_NAME) && source->symbol && source->symbol->name == name && node->place == PLACE_FILE &&
            branch_around(node->expansion) == branch_around(function->expansion))
            return true;
    }
    return false;
}

bool may_become_constant(struct project *project, const struct kernel_parameter *parameter)
{
    FOR_EACH (const struct node *, declaration, parameter->declarations)
        if (open_space_macro(project, declaration) && !is_stored_through(declaration, parameter->name))
            return true;
    return false;
}
