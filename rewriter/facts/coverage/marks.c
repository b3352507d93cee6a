/* Puts each gap into its function's tree as a NODE_UNSEEN, with a name for everything that its words may mean. */
#include "facts/coverage/coverage.h"
#include "facts/coverage/gaps.h"
#include "facts/coverage/settled.h"
#include "facts/link/link.h"
#include "model/handle.h"

#include <string.h>

struct marker {
    struct project *project;
    struct unit *unit;
    GHashTable *locals; /* of `function`: name -> NODE_VARIABLEs */
    const struct node *function;
    GPtrArray *storing;  /* its active branches that may put a handle into a local */
    GHashTable *written; /* the tokens at which a copy of a function may write */
};

/* A variable, field or function of any unit, for code that names what its own unit never uses. */
struct outsider {
    struct symbol *symbol;
    struct unit *unit;
};

static GHashTable *outsiders_of(struct project *project)
{
    static const char question;
    void **slot = project_memo(project, (struct memo_key){&question, NULL, NULL, 0});
    if (*slot)
        return *slot;
    *slot = arena_table(project_scratch(project));
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    FOR_EACH (struct unit *, unit, project->hosts) {
        FOR_EACH (struct symbol *, symbol, unit->symbols) {
            bool is_shared = symbol->kind == SYMBOL_FIELD || (symbol->key && symbol->definition);
            if (!is_shared || symbol->is_system ||
                !g_hash_table_add(seen, symbol->kind == SYMBOL_FIELD        ? link_identity(project, unit, symbol)
                                        : symbol->at.source == unit->source ? (void *)symbol
                                                                            : (void *)symbol->key))
                continue;
            struct outsider *outsider = ARENA_NEW(project_scratch(project), struct outsider);
            *outsider = (struct outsider){symbol, unit};
            g_ptr_array_add(table_list(project_scratch(project), *slot, symbol->name), outsider);
        }
    }
    return *slot;
}

static bool is_member_name(const struct token *token)
{
    return token_is(token_previous(token), ".") || token_is(token_previous(token), "->");
}

/* The language and the rows of known calls say that these leave a variable as it is. */
static bool is_only_read(const struct token *word, const struct symbol *symbol)
{
    static const char READERS[] = "printf fprintf sizeof if";
    if (symbol->type->is_const && token_is_any(token_next(word), "= { ("))
        return false; /* another build's declaration of it */
    if (symbol->type->is_const || token_is(token_previous(word), "sizeof") ||
        (symbol->type->kind == TYPE_POINTER && token_is(token_next(word), "->")))
        return true;
    unsigned position = 0;
    const struct token *callee = token_callee(word, &position);
    const struct known_call *known = callee && callee->kind == TOKEN_WORD ? known_call_named(token_name(callee)) : NULL;
    bool is_address = token_is(token_previous(word), "&") || symbol->type->kind == TYPE_ARRAY;
    if (known && position < strlen(known->roles))
        return !is_address || strchr("vrw", known->roles[position]);
    return !is_address && token_is_any(callee, READERS);
}

/* Each copy of a function has locals of its own, so what one branch stores meets another's uses only in a parse that
 * takes both. */
static bool is_parsed_with_stores(const struct marker *marker, const struct branch *branch)
{
    static const char question;
    void **slot = project_memo(marker->project, (struct memo_key){&question, marker->function, branch, 0});
    if (!*slot) {
        bool is_parsed = true;
        FOR_EACH (const struct branch *, storing, marker->storing)
            is_parsed = is_parsed && branches_are_parsed_together(marker->unit, storing, branch);
        *slot = GINT_TO_POINTER(1 + is_parsed);
    }
    return *slot == GINT_TO_POINTER(2);
}

static bool is_local(const struct symbol *symbol)
{
    return symbol->kind == SYMBOL_LOCAL || symbol->kind == SYMBOL_PARAMETER;
}

static void add_mention(struct marker *marker, struct node *unseen, GPtrArray *mentions, const struct gap_word *word,
                        struct outsider meant)
{
    struct node *mention = ARENA_NEW(marker->project->arena, struct node);
    *mention = (struct node){.kind = NODE_NAME,
                             .type = type_referent(meant.symbol->type),
                             .symbol = meant.symbol,
                             .spelling = word->token->span,
                             .expansion = word->written->span,
                             .parent = unseen,
                             .unit = meant.unit};
    mention->is_parsed_elsewhere = branch_is_parsed(marker->unit, word->branch);
    bool is_seen_reading = mention->is_parsed_elsewhere && word->token == word->written &&
                           !g_hash_table_contains(marker->written, &word->token->span);
    if (mention->is_parsed_elsewhere && is_local(meant.symbol))
        mention->is_parsed_elsewhere = is_parsed_with_stores(marker, word->branch);
    mention->is_only_read = is_seen_reading || is_only_read(word->token, meant.symbol);
    g_ptr_array_add(mentions, mention);
}

static bool add_locals(struct marker *marker, struct node *unseen, GPtrArray *mentions, const struct gap_word *word)
{
    unsigned before = mentions->len;
    FOR_EACH (const struct node *, local,
              is_member_name(word->token) ? NULL : g_hash_table_lookup(marker->locals, token_name(word->token)))
        if (span_contains(variable_scope(local->symbol)->expansion, unseen->spelling) ||
            span_contains(unseen->spelling, local->expansion))
            add_mention(marker, unseen, mentions, word, (struct outsider){local->symbol, local->unit});
    return mentions->len > before;
}

static bool defines_method(struct span text, const char *class)
{
    for (const struct token *name = word_from(text.source, text.begin, class); name && name->span.begin < text.end;
         name = word_from(text.source, name->span.end, class))
        if (token_is_any(token_next(name), ":: <"))
            return true;
    return false;
}

static bool may_mean(const struct marker *marker, const struct token *word, const struct symbol *symbol)
{
    if (symbol->kind != SYMBOL_FIELD && !symbol->is_method)
        return !is_member_name(word);
    const struct symbol *function = marker->function ? marker->function->symbol : NULL;
    if (is_member_name(word) || !symbol->owner)
        return true;
    if (function)
        return function->owner &&
               (type_is_class(function->owner, symbol->owner->name) || strchr(function->owner->name, '('));
    /* Outside the parsed functions, a method stands in its class or has the class's name before it. */
    const char *colon = strrchr(symbol->owner->name, ':');
    const struct branch *branch = branch_around(word->span);
    return marker->unit->language == LANGUAGE_CXX && !token_is(token_next(word), ";") &&
           (symbol->at.source == word->span.source ||
            defines_method(branch ? branch->code : (struct span){word->span.source, 0, word->span.begin},
                           colon ? colon + 1 : symbol->owner->name));
}

/* A unit's own symbols hide the others' of that name, but for the fields of other records in its headers. */
static bool is_hidden(const struct marker *marker, const GPtrArray *own, const struct outsider *outsider)
{
    const struct symbol *field = outsider->symbol;
    if (field->kind != SYMBOL_FIELD || !list_has(marker->unit->sources, field->at.source))
        return own != NULL;
    FOR_EACH (const struct symbol *, symbol, own)
        if (symbol->qualified == field->qualified)
            return true;
    return false;
}

static void add_named(struct marker *marker, struct node *unseen, GPtrArray *mentions, const struct gap_word *word)
{
    const char *name = token_name(word->token);
    if (add_locals(marker, unseen, mentions, word))
        return;
    const GPtrArray *own = symbols_named(marker->project, marker->unit, name);
    FOR_EACH (struct symbol *, symbol, own)
        if (may_mean(marker, word->token, symbol))
            add_mention(marker, unseen, mentions, word, (struct outsider){symbol, unit_base(marker->unit)});
    FOR_EACH (const struct outsider *, outsider, g_hash_table_lookup(outsiders_of(marker->project), name))
        if (!is_hidden(marker, own, outsider) && may_mean(marker, word->token, outsider->symbol) &&
            (outsider->symbol->kind == SYMBOL_FUNCTION
                 ? token_is(token_next(word->token), "(") ||
                       lists_meet(outsider->unit->programs, marker->unit->programs)
                 : lists_meet(outsider->unit->programs, marker->unit->programs)))
            add_mention(marker, unseen, mentions, word, *outsider);
}

static unsigned deeds_of(const struct token *word)
{
    if (token_is(word, "return") || token_is(word, "throw"))
        return UNSEEN_RETURNS;
    if (token_is(word, "break") || token_is(word, "continue") || token_is(word, "goto"))
        return token_is(word, "goto") ? UNSEEN_GOES_TO : UNSEEN_BREAKS;
    g_autofree char *method = g_strconcat("cl::CommandQueue::", token_name(word), NULL);
    bool is_known = known_call_named(is_member_name(word) ? method : token_name(word)) || token_is(word, "setArg");
    return is_known ? UNSEEN_CALLS_OPENCL : 0;
}

const GPtrArray *unseen_mentions(struct project *project, const char *word)
{
    return g_hash_table_lookup(project->unseen_words, g_intern_string(word));
}

/* The innermost written block around a place, or else the function's body. */
static struct node *block_around(const struct node *function, struct span at)
{
    struct node *block = function_body(function);
    for (struct node *node = block; node;) {
        bool holds = span_contains(node->expansion, at) && !span_equal(node->expansion, at);
        if (holds && node->kind == NODE_BLOCK && node->place == PLACE_FILE && node->parent->kind != NODE_STATEMENTS)
            block = node;
        node = holds ? node_next(node, block) : node_after(node, block);
    }
    return block;
}

void unseen_insert(struct arena *arena, struct node *function, struct node *unseen)
{
    struct node *block = block_around(function, unseen->spelling);
    struct span at = unseen->spelling;
    unsigned index = 0;
    while (index < block->count && block->children[index]->expansion.source == at.source &&
           block->children[index]->expansion.end <= at.begin)
        index++;
    const struct node *next = node_child(block, index);
    /* Inside a statement it has no text of its own, and no place in the order. */
    if (next && next->expansion.begin < at.end && next->expansion.source == at.source) {
        unseen->expansion = span_start(next->expansion);
        unseen->is_unsettled = true;
    }
    bool is_full = (block->count & (block->count - 1)) == 0 || !block->has_unseen;
    struct node **children = block->children;
    if (is_full) {
        block->children = ARENA_ARRAY(arena, struct node *, 2 << g_bit_storage(block->count));
        for (unsigned i = 0; i < block->count; i++)
            block->children[i] = children[i];
    }
    memmove((void *)(block->children + index + 1), (void *)(block->children + index),
            (block->count++ - index) * sizeof *children);
    block->children[index] = unseen;
    block->has_unseen = function->has_unseen = true;
    unseen->parent = block;
}

struct node *unseen_new(struct project *project, struct unit *unit, struct span at, const char *cause)
{
    static const char question;
    struct type **nothing = (struct type **)project_memo(project, (struct memo_key){.question = &question});
    if (!*nothing) {
        *nothing = ARENA_NEW(project->arena, struct type);
        **nothing = (struct type){.kind = TYPE_VOID, .name = g_intern_string("void")};
    }
    struct node *unseen = ARENA_NEW(project->arena, struct node);
    *unseen = (struct node){
        .kind = NODE_UNSEEN, .text = cause, .type = *nothing, .spelling = at, .expansion = at, .unit = unit};
    return unseen;
}

static void note_store(struct marker *marker, const struct node *node)
{
    bool may_store = node->symbol && is_local(node->symbol) && !node_is(node->parent, NODE_UNSEEN) &&
                     node->symbol->type->kind != TYPE_INTEGER && node->symbol->type->kind != TYPE_FLOAT &&
                     (node->kind == NODE_VARIABLE || node_may_be_written(node));
    const struct branch *branch = may_store ? branch_around(node->expansion) : NULL;
    if (branch && span_contains(marker->function->expansion, branch->directive->span))
        list_add_once(marker->storing, branch);
}

static void enter_function(struct marker *marker, const struct node *function)
{
    if (marker->function == function)
        return;
    marker->function = function;
    g_hash_table_remove_all(marker->locals);
    g_ptr_array_set_size(marker->storing, 0);
    FOR_EACH_NODE (node, function) {
        if (node->kind == NODE_VARIABLE && node->symbol)
            g_ptr_array_add(table_list(project_scratch(marker->project), marker->locals, node->symbol->name), node);
        note_store(marker, node);
    }
}

static void mark_gap(struct marker *marker, const struct gap *gap)
{
    struct project *project = marker->project;
    struct node *unseen = unseen_new(project, marker->unit, gap->at, gap->cause);
    GPtrArray *mentions = arena_list(project->arena);
    enter_function(marker, gap->function);
    unseen->is_unsettled = gap->is_unordered;
    unseen->is_parsed_elsewhere = true;
    for (unsigned i = 0; i < gap->words->len; i++) {
        const struct gap_word *word = &g_array_index(gap->words, struct gap_word, i);
        if (word->token->kind != TOKEN_WORD)
            continue;
        unseen->is_parsed_elsewhere &= branch_is_parsed(marker->unit, word->branch);
        unseen->value |= deeds_of(word->token);
        add_named(marker, unseen, mentions, word);
    }
    if (!mentions->len && !unseen->value)
        return;
    unseen->children = (struct node **)mentions->pdata;
    unseen->count = mentions->len;
    if (gap->function)
        unseen_insert(project->arena, gap->function, unseen);
    g_ptr_array_add(unit_base(marker->unit)->unseen, unseen);
}

static void list_words(struct project *project, const struct unit *unit, const struct gap *gap)
{
    for (unsigned i = 0; i < gap->words->len; i++) {
        const struct gap_word *word = &g_array_index(gap->words, struct gap_word, i);
        if (word->token->kind == TOKEN_WORD && !branch_is_parsed(unit, word->branch) &&
            !link_covers(project, word->written->span))
            g_ptr_array_add(table_list(project->arena, project->unseen_words, token_name(word->token)),
                            (void *)&word->token->span);
    }
}

static void mark_gaps(struct marker *marker, const GPtrArray *gaps, GHashTable *done)
{
    FOR_EACH (struct gap *, gap, gaps) {
        /* What stands outside functions in a header is the same for every file that includes it. */
        bool is_first = g_hash_table_add(done, &gap->at);
        if (is_first)
            list_words(marker->project, marker->unit, gap);
        if (is_first || gap->function || gap->names_static)
            mark_gap(marker, gap);
    }
}

static void note_written(const struct unit *unit, GHashTable *written)
{
    FOR_EACH (const struct node *, root, unit->builds->len ? unit->roots : NULL)
        FOR_EACH_NODE (node, root->unit->base || root->symbol->copies ? root : NULL)
            if (node->name.source && (node->kind == NODE_VARIABLE || node_may_be_written(node)))
                g_hash_table_add(written, &node->name);
}

void mark_unseen_code(struct project *project)
{
    g_autoptr(GHashTable) locals = g_hash_table_new(NULL, NULL);
    GHashTable *done = span_table(project_scratch(project));
    project->unseen_words = project->unseen_words ? project->unseen_words : arena_table(project->arena);
    struct marker marker = {
        project, NULL, locals, NULL, arena_list(project_scratch(project)), span_table(project_scratch(project))};
    FOR_EACH (struct unit *, unit, project->hosts) {
        if (unit->unseen)
            continue;
        unit->unseen = arena_list(project->arena);
        note_written(unit, marker.written);
        for (unsigned i = 0; i <= unit->builds->len; i++) {
            marker.unit = i ? unit->builds->pdata[i - 1] : unit;
            if (unit_base(marker.unit) != unit)
                continue;
            const GPtrArray *lost = gaps_of_errors(project, marker.unit);
            unsettle_constants(project, marker.unit);
            mark_gaps(&marker, gaps_of_other_builds(project, marker.unit), done);
            mark_gaps(&marker, lost, done);
        }
    }
}

struct answer function_is_settled(const struct node *function)
{
    FOR_EACH_NODE (node, function->has_unseen ? function : NULL)
        if (node->kind == NODE_UNSEEN)
            return answer_unknown(node->spelling, arena_printf(node->spelling.source->arena, "`%s` holds %s",
                                                               function->symbol->name, node->text));
    return answer_of(true);
}
