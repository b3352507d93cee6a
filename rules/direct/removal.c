#include "direct/removal.h"

#include "direct/expression.h"
#include "edit/layout.h"
#include "facts/link/link.h"
#include "model/token.h"

/* What becomes of one statement. */
struct change {
    struct statement statement;
    struct finding *finding;
    bool is_deleted;
    bool is_absorbed;     /* by the deletion of something around it */
    GPtrArray *variables; /* taken out of a declaration that stays */
    GPtrArray *texts;
};

struct removal {
    struct pass *pass;
    GPtrArray *changes;
    GPtrArray *dropped; /* else branches */
    GHashTable *gone;   /* node to the finding that takes it out, or to NULL if it is kept */
    GPtrArray *orphans; /* the NODE_NAMEs and NODE_GOTOs among those, in order */
};

struct removal *removal_new(struct pass *pass)
{
    struct removal *removal = ARENA_NEW(pass->arena, struct removal);
    *removal = (struct removal){pass, arena_list(pass->arena), arena_list(pass->arena), arena_table(pass->arena),
                                arena_list(pass->arena)};
    return removal;
}

static struct change *change_of(struct removal *removal, struct finding *finding, struct statement statement)
{
    FOR_EACH (struct change *, change, removal->changes)
        if (change->statement.first == statement.first)
            return change;
    struct arena *arena = removal->pass->arena;
    struct change *change = ARENA_NEW(arena, struct change);
    *change = (struct change){statement, finding, false, false, arena_list(arena), arena_list(arena)};
    g_ptr_array_add(removal->changes, change);
    return change;
}

void removal_forget(struct removal *removal, struct finding *finding, const struct node *node)
{
    FOR_EACH_NODE (part, node)
        if (!g_hash_table_contains(removal->gone, part) && g_hash_table_insert(removal->gone, part, finding) &&
            (part->kind == NODE_NAME || part->kind == NODE_GOTO))
            g_ptr_array_add(removal->orphans, part);
}

void removal_keep(struct removal *removal, const struct node *node)
{
    FOR_EACH_NODE (part, node)
        g_hash_table_insert(removal->gone, part, NULL);
}

bool removal_has(const struct removal *removal, const struct node *node)
{
    return g_hash_table_lookup(removal->gone, node) != NULL;
}

void removal_delete(struct removal *removal, struct finding *finding, struct statement statement)
{
    struct change *change = change_of(removal, finding, statement);
    if (change->is_deleted)
        return;
    change->is_deleted = true;
    for (const struct node *node = statement.first; statement_holds(statement, node);
         node = node_after(node, node->parent))
        removal_forget(removal, finding, node);
}

static bool can_undeclare(const struct node *variable)
{
    const struct node *declaration = variable->parent;
    struct statement statement = statement_of(variable);
    return statement.first == declaration && statement.last == declaration && declaration->place == PLACE_FILE &&
           span_contains(statement.span, variable->name) && !span_has_directive(statement.span);
}

bool removal_undeclare(struct removal *removal, struct finding *finding, const struct node *variable)
{
    if (removal_has(removal, variable))
        return true;
    if (!can_undeclare(variable))
        return false;
    struct change *change = change_of(removal, finding, statement_of(variable));
    list_add_once(change->variables, variable);
    change->is_deleted = change->variables->len == variable->parent->count;
    removal_forget(removal, finding, variable);
    return true;
}

void removal_write(struct removal *removal, struct finding *finding, struct statement statement, const char *text)
{
    GPtrArray *texts = change_of(removal, finding, statement)->texts;
    if (!g_ptr_array_find_with_equal_func(texts, text, g_str_equal, NULL))
        g_ptr_array_add(texts, (void *)text);
}

void removal_drop_else(struct removal *removal, struct finding *finding, const struct node *choice)
{
    const struct node *otherwise = choice->children[3];
    if (otherwise->kind == NODE_EMPTY || !list_add_once(removal->dropped, otherwise))
        return;
    struct span span = statement_of(otherwise).span;
    struct span keyword = token_before(span.source, span.begin)->span;
    span.begin = layout_starts_line(keyword) ? keyword.begin : token_before(span.source, keyword.begin)->span.end;
    FOR_EACH (struct change *, change, removal->changes)
        change->is_absorbed |= node_within(change->statement.first, otherwise);
    span_delete(finding, span);
    removal_forget(removal, finding, otherwise);
}

/* The assignment that does nothing with a variable but store into it or into a part of it. */
static const struct node *store_at(const struct node *reference)
{
    const struct node *node = reference;
    while (expression_selected_from(node->parent) == node && node->parent->kind != NODE_CALL &&
           node->type->kind != TYPE_POINTER)
        node = node->parent;
    const struct node *user = node->parent;
    bool stores = (user->kind == NODE_ASSIGN && user->children[0] == node) || node_is_step(user);
    return stores && node_is_statement(user) ? user : NULL;
}

static bool can_delete_store(const struct node *store)
{
    struct statement statement = statement_of(store);
    return statement.first == store && statement.last == store && !statement_is_unbraced(statement) &&
           expression_is_pure(store->children[0]) && expression_is_pure(node_child(store, 1));
}

/* Takes out a local that is no longer read, with its stores; false if something there has to stay. */
static bool delete_variable(struct removal *removal, struct finding *finding, const struct symbol *variable,
                            const GPtrArray *stores)
{
    const struct node *definition = variable->definition;
    if (variable->kind != SYMBOL_LOCAL || !expression_is_pure(node_child(definition, 0)) ||
        !can_undeclare(definition) || hidden_word(removal->pass->project, definition, variable->name).source)
        return false;
    FOR_EACH (struct node *, store, stores)
        if (!can_delete_store(store))
            return false;
    FOR_EACH (struct node *, store, stores)
        removal_delete(removal, finding, statement_of(store));
    return removal_undeclare(removal, finding, definition);
}

/* Whether a compiler would call it unused: a local, or a static of the file that it compiles. */
static bool must_be_used(const struct symbol *symbol, const struct unit *unit)
{
    if (!symbol || !symbol->definition || symbol->is_system)
        return false;
    if (symbol->kind == SYMBOL_LOCAL || symbol->kind == SYMBOL_PARAMETER)
        return symbol->type->kind != TYPE_RECORD || !symbol->type->is_system || unit->language == LANGUAGE_C ||
               !g_str_has_prefix(symbol->type->name, "cl::");
    return !symbol->key && symbol->at.source == unit->source && !symbol->is_instance && !symbol->is_method;
}

/* Whether a name is still read; if not, `stores` holds the assignments to it that are left. */
static bool is_read(const struct removal *removal, const struct node *orphan, GPtrArray *stores)
{
    const struct symbol *symbol = orphan->symbol;
    if (symbol->kind == SYMBOL_FUNCTION) {
        FOR_EACH (struct node *, call, link_callers(removal->pass->project, symbol->definition))
            if (!removal_has(removal, call))
                return true;
        return link_is_address_taken(removal->pass->project, symbol->definition);
    }
    FOR_EACH (struct node *, reference, link_references(removal->pass->project, orphan->unit, symbol)) {
        if (removal_has(removal, reference))
            continue;
        if (!store_at(reference) || symbol->kind == SYMBOL_GLOBAL || symbol->type->kind == TYPE_REFERENCE)
            return true;
        g_ptr_array_add(stores, (void *)store_at(reference));
    }
    return false;
}

static void settle_name(struct removal *removal, struct finding *finding, const struct node *orphan)
{
    g_autoptr(GPtrArray) stores = g_ptr_array_new();
    const struct symbol *symbol = orphan->symbol;
    if (!must_be_used(symbol, orphan->unit) || removal_has(removal, symbol->definition) ||
        is_read(removal, orphan, stores) || delete_variable(removal, finding, symbol, stores))
        return;
    struct statement statement = statement_of(orphan);
    FOR_EACH (struct change *, change, removal->changes)
        statement = !change->is_absorbed && statement_holds(change->statement, orphan) ? change->statement : statement;
    removal_write(removal, finding, statement, arena_printf(removal->pass->arena, "(void)%s;", symbol->name));
    removal_keep(removal, symbol->kind == SYMBOL_FUNCTION ? orphan->parent : orphan);
}

static bool has_label(const struct node *statement)
{
    FOR_EACH_NODE (node, statement)
        if (node->kind == NODE_LABEL || node->kind == NODE_CASE)
            return true;
    return false;
}

static void absorb(struct removal *removal, const struct node *outer)
{
    FOR_EACH (struct change *, inner, removal->changes)
        inner->is_absorbed |= node_within(inner->statement.first->parent, outer);
}

/* Takes out a label that only jumps led to, with the failure handling under it; false if that is reached otherwise. */
static bool delete_handler(struct removal *removal, struct finding *finding, const struct node *label)
{
    struct statement statement = statement_of(label), before = statement_previous(statement);
    if (statement.first != label || !statement_leaves(before.last) || removal_has(removal, before.last) ||
        has_label(label->children[0]) || span_has_directive(statement.span))
        return false;
    do {
        absorb(removal, statement.first);
        removal_delete(removal, finding, statement);
        statement = statement_next(statement);
    } while (statement.first && !has_label(statement.first) && statement.first->kind != NODE_DECLARATION &&
             !span_has_directive(statement.span));
    return true;
}

static void settle_label(struct removal *removal, struct finding *finding, const struct node *jump)
{
    const struct node *label = jump->symbol ? jump->symbol->definition : NULL;
    if (!label || removal_has(removal, label) || !span_contains(label->expansion, label->name))
        return;
    FOR_EACH_NODE (node, node_function(jump))
        if (node->kind == NODE_GOTO && node->symbol == jump->symbol && !removal_has(removal, node))
            return;
    FOR_EACH (struct span *, skipped, jump->unit->skipped)
        if (span_contains(node_function(jump)->expansion, *skipped) && span_has_word(*skipped, jump->symbol->name))
            return;
    if (delete_handler(removal, finding, label))
        return;
    struct span span = span_join(label->name, token_from(label->name.source, label->name.end)->span);
    if (layout_ends_line(span))
        span_delete(finding, span);
    else
        edit_replace(finding, span, "");
}

/* Whether a branch has lost all of its statements, or never had any. */
static bool is_emptied(const struct removal *removal, const struct node *branch)
{
    FOR_EACH (struct change *, change, removal->changes)
        if (change->texts->len && node_within(change->statement.first, branch))
            return false;
    for (unsigned index = 0; branch->kind == NODE_BLOCK && index < branch->count; index++)
        if (!removal_has(removal, branch->children[index]))
            return false;
    return branch->kind == NODE_BLOCK || branch->kind == NODE_EMPTY || removal_has(removal, branch);
}

/* Without its own `else`, an `if` would take that of one around it. */
static bool is_dangling(const struct node *choice)
{
    return token_is(token_from(choice->expansion.source, statement_of(choice).span.end), "else");
}

/* An `if`, `else` or `try` that has nothing left to do goes too. */
static void settle_branch(struct removal *removal, const struct change *change)
{
    const struct node *branch =
        statement_is_unbraced(change->statement) ? change->statement.first : change->statement.first->parent;
    const struct node *owner = branch->parent;
    struct statement statement = statement_of(owner);
    if (statement.first != owner ||
        !token_is(token_from(statement.span.source, statement.span.begin), owner->kind == NODE_TRY ? "try" : "if") ||
        span_has_directive(statement.span) || removal_has(removal, owner->children[owner->kind == NODE_IF]) ||
        !is_emptied(removal, branch))
        return;
    bool is_idle = owner->kind == NODE_TRY
                       ? branch == owner->children[0]
                       : owner->children[0]->kind == NODE_EMPTY && expression_is_pure(owner->children[1]) &&
                             is_emptied(removal, owner->children[2]) && is_emptied(removal, owner->children[3]);
    if (is_idle && !list_has(removal->dropped, node_child(owner, 3))) {
        absorb(removal, owner);
        removal_delete(removal, change->finding, statement);
    } else if (owner->kind == NODE_IF && branch == owner->children[3] && !is_dangling(owner)) {
        removal_drop_else(removal, change->finding, owner);
    }
}

static void make_change(const struct change *change)
{
    unsigned written = 0;
    if (change->is_deleted)
        statement_replace(change->finding, change->statement, change->texts->pdata[written++]);
    else if (change->variables->len)
        declarators_delete(change->finding, change->statement.first, change->variables);
    while (written < change->texts->len)
        statement_insert_after(change->finding, change->statement, change->texts->pdata[written++]);
}

void removal_finish(struct removal *removal)
{
    FOR_EACH (struct change *, change, removal->changes)
        if (change->is_deleted && !change->is_absorbed)
            settle_branch(removal, change);
    FOR_EACH (struct node *, orphan, removal->orphans) {
        struct finding *finding = g_hash_table_lookup(removal->gone, orphan);
        if (finding && orphan->kind == NODE_GOTO)
            settle_label(removal, finding, orphan);
        else if (finding)
            settle_name(removal, finding, orphan);
    }

    GPtrArray *changes = removal->changes;
    g_autoptr(GHashTable) done = g_hash_table_new(NULL, NULL);
    FOR_EACH (struct change *, change, changes) {
        const struct node *function = node_function(change->statement.first);
        if (change->is_absorbed)
            continue;
        if (!change->is_deleted || change->texts->len) {
            make_change(change);
        } else if (g_hash_table_add(done, (void *)function)) {
            g_autoptr(GArray) deleted = g_array_new(false, false, sizeof(struct statement));
            FOR_EACH (struct change *, other, changes)
                if (other->is_deleted && !other->is_absorbed && !other->texts->len &&
                    node_function(other->statement.first) == function)
                    g_array_append_val(deleted, other->statement);
            statements_delete(change->finding, deleted);
        }
    }
}
