#include "proofs/alignment/aliases.h"
#include "proofs/alignment/multiple.h"
#include "proofs/alignment/spellings.h"

#include <string.h>

enum { ALIAS_DEPTH = 4 };

static struct type_alias read_typedef(const struct token *keyword)
{
    const struct token *name = NULL, *token = token_next(keyword);
    for (; token && !token_is(token, ";"); token = token_next(token)) {
        if (token->kind == TOKEN_WORD && !token_is(token, "__attribute__"))
            name = token;
        else if (token_is_any(token, "( { ["))
            token = token_partner(token);
    }
    return token ? (struct type_alias){name, span_join(keyword->span, token->span)} : (struct type_alias){0};
}

static void read_aliases(struct source *source, GArray *aliases)
{
    FOR_EACH (const struct macro *, macro, source_macros(source)) {
        struct type_alias alias = {token_from(source, macro->whole.begin), macro->body};
        g_array_append_val(aliases, alias);
    }
    for (const struct token *keyword = word_from(source, 0, "typedef"); keyword;
         keyword = word_from(source, keyword->span.end, "typedef")) {
        struct type_alias alias = read_typedef(keyword);
        if (alias.name)
            g_array_append_val(aliases, alias);
    }
}

const GArray *source_aliases(struct project *project, struct source *source)
{
    static const char QUESTION;
    GArray **aliases = (GArray **)project_memo(project, (struct memo_key){&QUESTION, source, NULL, 0});
    if (!*aliases) {
        *aliases = g_array_new(FALSE, FALSE, sizeof(struct type_alias));
        read_aliases(source, arena_adopt(project->arena, *aliases, (GDestroyNotify)g_array_unref));
    }
    return *aliases;
}

bool alias_is_default(const struct type_alias *alias)
{
    for (const struct branch *branch = branch_around(alias->name->span); branch; branch = branch->parent)
        for (const struct branch *test = branch; test && !branch->is_guard; test = test->earlier)
            if (span_has_word(test->directive->operands, token_name(alias->name)))
                return true;
    return false;
}

/* The one word of an alias that is neither `typedef` nor its name; NULL unless there is just one. */
static const struct token *aliased_word(const struct type_alias *alias)
{
    const struct token *word = NULL;
    FOR_EACH_TOKEN_IN (token, alias->body) {
        if (token == alias->name || token_is_any(token, "typedef ;"))
            continue;
        if (word)
            return NULL;
        word = token;
    }
    return word;
}

/* Of the words that C and OpenCL share, only `long` differs in size. */
static uint32_t least_size(const GArray *aliases, const char *name, unsigned depth)
{
    const char *bare = name + (g_str_has_prefix(name, "cl_") ? strlen("cl_") : 0);
    if (strcmp(name, "long") != 0 && builtin_name_size(bare))
        return builtin_name_size(bare);
    uint32_t least = 0;
    for (unsigned i = 0; i < aliases->len && least != 1; i++) {
        const struct type_alias *alias = &g_array_index(aliases, struct type_alias, i);
        if (!token_is(alias->name, name))
            continue;
        const struct token *word = depth && !alias_is_default(alias) ? aliased_word(alias) : NULL;
        uint32_t size = word ? least_size(aliases, token_name(word), depth - 1) : 1;
        least = least ? MIN(least, size) : size;
    }
    return MAX(least, 1);
}

/* NULL where more than the type may differ: in a macro's body, or in a statement with an #if inside. */
static const char *measured_name(const struct node *size)
{
    const struct node *statement = node_statement(size);
    if ((size->place != PLACE_FILE && size->place != PLACE_ARGUMENT) ||
        !token_is(token_from(size->spelling.source, size->spelling.begin), "sizeof") || !statement ||
        span_has_directive(statement->expansion))
        return NULL;
    if (size->count)
        return size->children[0]->type->alias;
    const struct token *word = token_next(token_next(token_from(size->spelling.source, size->spelling.begin)));
    return token_is(token_next(word), ")") ? token_name(word) : NULL;
}

uint32_t multiple_of_rival_sizes(struct project *project, const struct node *size)
{
    static const char QUESTION;
    const char *name = measured_name(size);
    void **memo = project_memo(project, (struct memo_key){&QUESTION, size->unit, name, 0});
    if (name && !*memo) {
        g_autoptr(GArray) aliases = g_array_new(FALSE, FALSE, sizeof(struct type_alias));
        FOR_EACH (struct source *, source, size->unit->sources)
            read_aliases(source, aliases);
        *memo = GUINT_TO_POINTER(least_size(aliases, name, settings_budget(project->settings, ALIAS_DEPTH)));
    }
    return name ? MIN(GPOINTER_TO_UINT(*memo), multiple_of_constant(size->value)) : 1;
}
