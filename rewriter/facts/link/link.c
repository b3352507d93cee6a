/* Resolves names across units, then indexes every reference in one walk. */
#include "facts/link/symbols.h"

#include "facts/coverage/coverage.h"
#include "model/directive.h"
#include "model/path.h"
#include "model/token.h"

#include <string.h>

static struct span defined_at(const struct node *definition)
{
    return definition->name.source ? definition->name : definition->expansion;
}

/* An inline function is lowered in every unit that includes it; one copy serves the units that lack it. */
static void add_definition(struct project *project, GHashTable *table, const char *key, struct node *definition)
{
    struct span at = definition->expansion;
    void **alike = project_memo(project, (struct memo_key){table, key, at.source, (int64_t)at.begin << 32 | at.end});
    *alike = *alike ? *alike : arena_list(project_scratch(project));
    FOR_EACH (const struct node *, other, *alike)
        if (other->symbol->key == definition->symbol->key && span_equal(defined_at(other), defined_at(definition)))
            return;
    g_ptr_array_add(*alike, definition);
    g_ptr_array_add(table_list(project->link->arena, table, key), definition);
}

static void index_definitions(struct project *project, struct unit *unit)
{
    struct link *link = project->link;
    FOR_EACH (struct node *, root, unit->roots) {
        const struct symbol *symbol = root->symbol;
        if (!symbol || symbol->original || (root->kind == NODE_FUNCTION && !function_body(root)))
            continue;
        /* A `main` that only another build has, as for a self-test, leaves a library a library. */
        if (function_is_main(root) && root->unit == unit)
            g_hash_table_insert(link->mains, unit, root);
        if (symbol->key)
            add_definition(project, link->definitions, symbol->key, root);
        FOR_EACH (const struct symbol *, base, symbol->overridden)
            add_definition(project, link->overriders, base->key ? base->key : base->qualified, root);
    }
}

static unsigned closeness(const struct unit *a, const struct unit *b)
{
    return path_closeness(a->source->path, b->source->path);
}

/* A definition is another program's when the user has a nearer one, and it has a nearer `main` than the user. */
static bool serves_another_program(struct project *project, const struct unit *user, const struct unit *definer,
                                   const GPtrArray *candidates)
{
    GHashTable *mains = project->link->mains;
    user = unit_base(user);
    definer = unit_base(definer);
    if (definer != user && g_hash_table_contains(mains, user) && g_hash_table_contains(mains, definer))
        return true;
    bool has_nearer = false;
    FOR_EACH (const struct node *, other, candidates)
        has_nearer |= closeness(other->unit, user) > closeness(definer, user);
    FOR_EACH (const struct unit *, unit, has_nearer ? project->hosts : NULL)
        if (g_hash_table_contains(mains, unit) && closeness(unit, definer) > closeness(user, definer))
            return true;
    return false;
}

const GPtrArray *first_definitions(struct project *project, const struct unit *unit, const struct symbol *symbol)
{
    struct link *link = project->link;
    GPtrArray *found = g_hash_table_lookup(link->resolved, symbol);
    if (found)
        return found;
    found = table_list(link->arena, link->resolved, symbol);
    if (symbol->definition && (symbol->kind != SYMBOL_FUNCTION || function_body(symbol->definition))) {
        g_ptr_array_add(found, symbol->definition);
        return found;
    }
    const GPtrArray *candidates = g_hash_table_lookup(link->definitions, symbol->key);
    FOR_EACH (struct node *, candidate, candidates)
        if (!serves_another_program(project, unit, candidate->unit, candidates))
            g_ptr_array_add(found, candidate);
    return found;
}

static const GPtrArray *with_copies(struct arena *arena, const GPtrArray *definitions)
{
    GPtrArray *all = NULL;
    FOR_EACH (const struct node *, definition, definitions) {
        if (definition->symbol->copies && !all)
            list_merge(all = arena_list(arena), definitions);
        if (all)
            list_merge(all, definition->symbol->copies);
    }
    return all ? all : definitions;
}

static bool says_weak(const struct token *token)
{
    return token->kind == TOKEN_WORD && strcasestr(token_name(token), "weak");
}

/* A macro or a _Pragma may make any name weak, also one that it puts together. */
static bool hides_weak(struct source *source)
{
    for (int i = 0; i <= 1; i++)
        for (const struct token *word = word_from(source, 0, i ? "weak" : "__weak__"); word;
             word = word_from(source, word->span.end, token_name(word)))
            if (word->in_directive && directive_holding(word->span)->macro)
                return true;
    return strstr(source->bytes, "_Pragma(\"weak ");
}

static bool may_be_weak(const struct node *definition)
{
    FOR_EACH (struct source *, source, definition->unit->sources)
        if (declaration_has(source, definition->symbol->name, says_weak) || hides_weak(source))
            return true;
    return false;
}

/* Whether a program of the user's holds a definition. One copy of a header's stands for those of all programs. */
static bool is_linked_with(const struct unit *user, const struct node *definition)
{
    if (definition->expansion.source == definition->unit->source)
        return lists_meet(user->programs, definition->unit->programs);
    FOR_EACH (const struct program *, program, user->programs)
        FOR_EACH (const struct unit *, unit, program->units)
            if (list_has(unit->sources, definition->expansion.source))
                return true;
    return false;
}

/* The programs are found from the nearest definitions, so only then can the others be judged. A linker takes the
 * program's own definition before an archive's, and any other before a weak one. */
static const GPtrArray *with_replacements(struct project *project, const struct unit *unit, const struct symbol *symbol)
{
    const struct link *link = project->link;
    const GPtrArray *nearest = first_definitions(project, unit, symbol);
    const GPtrArray *rivals =
        symbol->kind == SYMBOL_FUNCTION ? g_hash_table_lookup(link->definitions, symbol->key) : NULL;
    if (!rivals || rivals->len <= nearest->len)
        return nearest;
    static const char question;
    void **all = project_memo(project, (struct memo_key){&question, symbol, nearest, 0});
    if (*all)
        return *all;
    const bool is_weak = nearest->len == 1 && may_be_weak(nearest->pdata[0]);
    list_merge(*all = arena_list(project->arena), nearest);
    FOR_EACH (struct node *, rival, rivals)
        if (rival->expansion.source == rival->unit->source &&
            (is_linked_with(unit, rival) || (is_weak && !g_hash_table_contains(link->mains, unit_base(rival->unit)))))
            list_add_once(*all, rival);
    return *all;
}

const GPtrArray *link_definitions(struct project *project, const struct unit *unit, const struct symbol *symbol)
{
    return with_copies(project->arena, with_replacements(project, unit, symbol));
}

const GPtrArray *link_callees(struct project *project, const struct node *call)
{
    static const GPtrArray none;
    const struct symbol *function = call->symbol;
    if (!function || function->kind != SYMBOL_FUNCTION)
        return &none;
    const GPtrArray *overriders =
        g_hash_table_lookup(project->link->overriders, function->key ? function->key : function->qualified);
    if (!overriders)
        return link_definitions(project, call->unit, function);
    void **slot = project_memo(project, (struct memo_key){&none, function, call->unit, 0});
    if (*slot)
        return *slot;
    g_autoptr(GPtrArray) linked = g_ptr_array_new();
    FOR_EACH (struct node *, overrider, overriders)
        if (!serves_another_program(project, call->unit, overrider->unit, overriders) ||
            is_linked_with(call->unit, overrider))
            g_ptr_array_add(linked, overrider);
    GPtrArray *all = arena_list(project->arena);
    list_merge(all, link_definitions(project, call->unit, function));
    list_merge(all, linked);
    return *slot = (void *)with_copies(project->arena, all);
}

/* Globals of one name that are each given a value belong to different programs, whatever code those share. */
static const struct source *home_of(struct project *project, const struct unit *unit, const struct symbol *symbol)
{
    bool is_clear =
        symbol->kind == SYMBOL_GLOBAL && symbol->key && !g_hash_table_contains(project->link->ambiguous, symbol->key);
    FOR_EACH (const struct node *, definition, is_clear ? first_definitions(project, unit, symbol) : NULL)
        if (definition->count)
            return definition->expansion.source;
    return component_of(project->link, unit)->source;
}

/* The key of the function that a static local is in, if that is in a header: all its copies share the variable. */
static const char *inline_function_around(const struct symbol *symbol)
{
    const struct node *function = symbol->kind == SYMBOL_GLOBAL ? node_function(symbol->definition) : NULL;
    return function && function->expansion.source != function->unit->source ? function->symbol->key : NULL;
}

struct symbol *link_identity(struct project *project, const struct unit *unit, const struct symbol *symbol)
{
    struct link *link = project->link;
    const char *key = inline_function_around(symbol) ? inline_function_around(symbol) : symbol->key;
    bool is_shared = symbol->kind == SYMBOL_FIELD || (symbol->kind == SYMBOL_GLOBAL && key);
    struct symbol *identity = is_shared ? g_hash_table_lookup(link->identities, symbol) : (struct symbol *)symbol;
    if (identity)
        return identity;
    /* C lets two files spell out the same struct, so a field goes by its name and not by its place. */
    g_autofree char *name = g_strdup_printf("%s %s %s", home_of(project, unit, symbol)->path,
                                            symbol->kind == SYMBOL_FIELD ? symbol->qualified : key, symbol->name);
    const char *shared = g_intern_string(name);
    identity = g_hash_table_lookup(link->identities, shared);
    if (!identity)
        g_hash_table_insert(link->identities, (void *)shared, identity = (struct symbol *)symbol);
    g_hash_table_insert(link->identities, (void *)symbol, identity);
    return identity;
}

static bool is_callee(const struct node *name)
{
    const struct node *user = node_user(name);
    return node_is(user, NODE_CALL) && user->symbol == name->symbol && node_bare(node_child(user, 0)) == name;
}

static void index_reference(struct project *project, struct node *node)
{
    struct link *link = project->link;
    if (node->symbol->kind != SYMBOL_FUNCTION) {
        g_ptr_array_add(table_list(link->arena, link->references, link_identity(project, node->unit, node->symbol)),
                        node);
    } else if (!is_callee(node)) {
        FOR_EACH (struct node *, function, link_definitions(project, node->unit, node->symbol))
            g_hash_table_add(link->address_taken, function);
    }
}

/* A function from the configuration that is to be taken for an OpenCL call. */
static const struct known_call *configured_row(struct project *project, const struct symbol *function)
{
    FOR_EACH (const struct wrapper_setting *, wrapper,
              function && !function->definition ? project->settings->wrappers : NULL) {
        const struct known_call *like =
            pattern_matches(wrapper->function, function->qualified) ? known_call_named(wrapper->like) : NULL;
        if (like) {
            struct known_call *row = ARENA_NEW(project->arena, struct known_call);
            *row = (struct known_call){"a configured wrapper", like->kind, wrapper->roles};
            return row;
        }
    }
    return NULL;
}

static void index_node(struct project *project, struct node *node)
{
    if (node->kind == NODE_CALL) {
        FOR_EACH (struct node *, function, link_callees(project, node))
            g_ptr_array_add(table_list(project->link->arena, project->link->callers, function), node);
    } else if (node->symbol && (node->kind == NODE_NAME || node->kind == NODE_MEMBER || node->kind == NODE_ENTRY ||
                                node->kind == NODE_LAMBDA)) {
        index_reference(project, node);
    }
}

static void index_known_call(struct project *project, struct node *call)
{
    /* The flow resolves a pointer afresh each time. */
    call->known = call->is_resolved ? NULL : call->known;
    call->is_resolved = false;
    call->known = call_known(call);
    call->known = call->known ? call->known : configured_row(project, call->symbol);
    if (call->known) {
        g_ptr_array_add(project->link->known_calls, call);
        g_hash_table_add(project->link->covered, &call->children[0]->spelling);
    }
}

static bool implements(struct project *project, const struct node *function, const struct known_call *row,
                       unsigned depth)
{
    enum { DEEPEST_STUB = 3 };
    if (!function || !function->symbol)
        return false;
    if (!function->symbol->is_method && known_call_named(function->symbol->qualified) == row)
        return true;
    const GPtrArray *callers = depth < DEEPEST_STUB ? link_callers(project, function) : NULL;
    FOR_EACH (const struct node *, caller, callers)
        if (!implements(project, node_function(caller), row, depth + 1))
            return false;
    return callers && callers->len && !link_is_address_taken(project, function);
}

/* A loader's stub is the function that its callers know, so the call that it passes on is no work of the program's. */
static void drop_loader_calls(struct project *project)
{
    GPtrArray *all = project->link->known_calls;
    project->link->known_calls = arena_list(project->arena);
    FOR_EACH (struct node *, call, all)
        g_ptr_array_add(implements(project, node_function(call), call->known, 0) ? project->link->loader_calls
                                                                                 : project->link->known_calls,
                        call);
}

static struct node *next_seen(const struct node *node, const struct node *root)
{
    return node->kind == NODE_UNSEEN ? node_after(node, root) : node_next(node, root);
}

static void cover_host(struct project *project, const struct unit *unit)
{
    FOR_EACH (struct node *, root, unit->roots) {
        for (struct node *node = root; node; node = next_seen(node, root)) {
            if (node->name.source)
                g_hash_table_add(project->link->covered, &node->name);
            if (node->kind == NODE_CALL)
                index_known_call(project, node);
        }
    }
    FOR_EACH (struct symbol *, symbol, unit->symbols)
        if (symbol->at.source)
            g_hash_table_add(project->link->covered, &symbol->at);
}

static void index_unseen(struct project *project, struct node *unseen)
{
    for (unsigned i = 0; i < unseen->count; i++) {
        struct node *name = unseen->children[i];
        if (name->symbol->kind != SYMBOL_FUNCTION)
            index_reference(project, name);
        FOR_EACH (struct node *, function, name->is_parsed_elsewhere ? NULL : link_callees(project, name)) {
            GPtrArray *callers = table_list(project->link->arena, project->link->unseen_callers, function);
            if (!callers->len || callers->pdata[callers->len - 1] != unseen)
                g_ptr_array_add(callers, unseen);
        }
    }
}

/* A kernel's text is a program by itself, and is indexed when it is first asked about. */
static void index_kernel(struct project *project, const struct unit *unit)
{
    if (unit->language != LANGUAGE_OPENCL || !g_hash_table_add(project->link->kernels, (void *)unit))
        return;
    FOR_EACH (struct node *, root, unit->roots)
        FOR_EACH_NODE (node, root)
            index_node(project, node);
}

static void resolve_names(struct project *project)
{
    if (project->link)
        arena_clear(project->link->arena);
    struct arena *arena = arena_within(project->arena);
    struct link *link = project->link = ARENA_NEW(arena, struct link);
    *link = (struct link){
        .arena = arena,
        .definitions = arena_table(arena),
        .overriders = arena_table(arena),
        .resolved = arena_table(arena),
        .ambiguous = arena_table(arena),
        .mains = arena_table(arena),
        .components = arena_table(arena),
        .identities = arena_table(arena),
        .references = arena_table(arena),
        .callers = arena_table(arena),
        .address_taken = arena_table(arena),
        .unseen_callers = arena_table(arena),
        .kernels = arena_table(arena),
        .covered = span_table(arena),
        .known_calls = arena_list(arena),
        .loader_calls = arena_list(arena),
    };
    FOR_EACH (struct unit *, unit, project->hosts)
        index_definitions(project, unit);
    find_programs(project);
    FOR_EACH (const struct unit *, unit, project->hosts)
        cover_host(project, unit);
}

void link_hosts(struct project *project)
{
    resolve_names(project);
    mark_unseen_code(project);
    project_forget(project);
    if (fold_functions(project))
        resolve_names(project);
    FOR_EACH (const struct unit *, unit, project->hosts)
        FOR_EACH (struct node *, root, unit->roots)
            for (struct node *node = root; node; node = next_seen(node, root))
                index_node(project, node);
    drop_loader_calls(project);
    FOR_EACH (const struct unit *, unit, project->hosts)
        FOR_EACH (struct node *, unseen, unit->unseen)
            index_unseen(project, unseen);
}

static const GPtrArray *listed(GHashTable *table, const void *key)
{
    static const GPtrArray none;
    const GPtrArray *list = g_hash_table_lookup(table, key);
    return list ? list : &none;
}

const GPtrArray *link_callers(struct project *project, const struct node *function)
{
    index_kernel(project, function->unit);
    return listed(project->link->callers, function);
}

const GPtrArray *link_unseen_callers(struct project *project, const struct node *function)
{
    return listed(project->link->unseen_callers, function);
}

bool link_is_address_taken(struct project *project, const struct node *function)
{
    return g_hash_table_contains(project->link->address_taken, function);
}

const GPtrArray *link_references(struct project *project, const struct unit *unit, const struct symbol *symbol)
{
    index_kernel(project, unit);
    return listed(project->link->references, link_identity(project, unit, symbol));
}

const GPtrArray *link_known_calls(const struct project *project)
{
    return project->link->known_calls;
}

bool link_is_loader_call(const struct project *project, struct span name)
{
    FOR_EACH (const struct node *, call, project->link->loader_calls)
        if (span_equal(call->name, name))
            return true;
    return false;
}

bool link_is_wrapped_call(const struct project *project, struct span name)
{
    FOR_EACH (const struct node *, call, project->link->known_calls) {
        const struct directive *around = span_contains(call->expansion, name) ? directive_holding(call->name) : NULL;
        if (around && around->macro && span_is(name, around->name) && (!around->within || around->within->is_guard))
            return true;
    }
    return false;
}

void link_add_known_call(struct project *project, struct node *call, const struct known_call *known)
{
    if (!call_known(call) && !implements(project, node_function(call), known, 0)) {
        call->known = known;
        call->is_resolved = true;
        g_ptr_array_add(project->link->known_calls, call);
    }
}

bool link_covers(const struct project *project, struct span token)
{
    return g_hash_table_contains(project->link->covered, &token);
}
