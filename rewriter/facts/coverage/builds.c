/* Parses a host again with the flags that switch its OpenCL branches on, and merges what is new into its unit. */
#include "facts/coverage/coverage.h"
#include "facts/coverage/gaps.h"
#include "frontend/frontend.h"
#include "model/condition.h"
#include "model/known_call.h"

#include <string.h>

enum { BUILDS_OF_A_UNIT = 4 };

/* A parse to be made. */
struct build {
    struct unit *unit;
    GPtrArray *switches;
};

static bool may_hold_handles(const struct type *type, unsigned depth)
{
    if (!type || !depth)
        return false;
    bool holds = type_is_memory(type) || type_is_handle(type, "_cl_kernel") || type_is_class(type, "cl::Kernel") ||
                 may_hold_handles(type->element, depth - 1);
    FOR_EACH (const struct type *, argument, holds ? NULL : type->arguments)
        holds = holds || may_hold_handles(argument, depth - 1);
    FOR_EACH (const struct symbol *, field, holds ? NULL : type->fields)
        holds = holds || may_hold_handles(field->type, depth - 1);
    return holds;
}

/* It calls what takes a buffer or a kernel, names what holds one, or spells what may be a kernel's name. */
static bool is_opencl_work(struct project *project, const struct unit *unit, const struct token *token,
                           GHashTable *locals)
{
    static const char MEMBERS[] = "createSubBuffer setArg";
    if (token->kind == TOKEN_STRING)
        return g_hash_table_size(locals) &&
               strspn(token->span.source->bytes + token->span.begin + 1, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "_") +
                       2 ==
                   token->span.end - token->span.begin;
    const struct known_call *known = known_call_named(token_name(token));
    if (known)
        return strpbrk(known->roles, "mk") || known->kind == CALL_CREATE_KERNEL;
    FOR_EACH (const struct symbol *, symbol, symbols_named(project, unit, token_name(token)))
        if (may_hold_handles(symbol->type, 4))
            return true;
    return token_is_any(token, MEMBERS) || g_hash_table_contains(locals, token_name(token));
}

static void add_wanted_branches(struct project *project, const struct unit *unit, const struct gap *gap,
                                GPtrArray *branches)
{
    static const char question;
    void **locals = project_memo(project, (struct memo_key){&question, gap->function, NULL, 0});
    if (!*locals) {
        *locals = arena_table(project->arena);
        FOR_EACH_NODE (node, gap->function)
            if (node->kind == NODE_VARIABLE && node->symbol && may_hold_handles(node->type, 4))
                g_hash_table_add(*locals, (void *)node->symbol->name);
    }
    for (unsigned i = 0; i < gap->words->len; i++) {
        const struct gap_word *word = &g_array_index(gap->words, struct gap_word, i);
        if (word->branch && is_opencl_work(project, unit, word->token, *locals))
            list_add_once(branches, word->branch);
    }
}

/* The compiler's and the platform's macros cannot be switched here, nor one that the unit's own files define. */
static bool can_be_switched(struct project *project, const struct unit *unit, const struct macro_switch *choice)
{
    FOR_EACH (const struct definition *, definition, definitions_named(rivalry_of(project, unit), choice->name))
        if (definition->macro && !definition->macro->directive->within)
            return false;
    return choice->name[0] != '_' && !g_str_has_prefix(choice->name, "CL_VERSION") && !strstr(choice->name, "WIN32");
}

static GPtrArray *switches_for(struct project *project, const struct unit *unit, const struct branch *branch)
{
    GPtrArray *switches = branch_switches(project->arena, branch, NULL);
    const struct branch *outermost_skipped = branch;
    while (outermost_skipped->parent && !branch_is_parsed(unit, outermost_skipped->parent))
        outermost_skipped = outermost_skipped->parent;
    for (unsigned i = switches ? switches->len : 0; i-- > 0;) {
        const struct macro_switch *choice = switches->pdata[i];
        if (can_be_switched(project, unit, choice))
            continue;
        if (choice->value &&
            span_has_word(span_join(outermost_skipped->directive->span, branch->directive->span), choice->name))
            return NULL;
        g_ptr_array_remove_index(switches, i);
    }
    return switches && switches->len ? switches : NULL;
}

/* Whether two lists give no macro two values; and, if `wholly`, whether the first has all of the second. */
static bool switches_agree(const GPtrArray *first, const GPtrArray *second, bool wholly)
{
    FOR_EACH (const struct macro_switch *, choice, second) {
        bool is_found = false;
        FOR_EACH (const struct macro_switch *, other, first) {
            if (other->name == choice->name && g_strcmp0(other->value, choice->value) != 0)
                return false;
            is_found |= other->name == choice->name;
        }
        if (wholly && !is_found)
            return false;
    }
    return true;
}

/* First as few parses as will do. A branch that does not parse spoils those beside it, which are then tried apart. */
static void plan_builds(struct project *project, struct unit *unit, bool apart, GHashTable *claimed, GPtrArray *builds)
{
    g_autoptr(GPtrArray) branches = g_ptr_array_new();
    FOR_EACH (const struct gap *, gap, gaps_of_other_builds(project, unit))
        add_wanted_branches(project, unit, gap, branches);
    unsigned first = builds->len, room = settings_budget(project->settings, BUILDS_OF_A_UNIT);
    FOR_EACH (struct branch *, branch, branches) {
        /* One includer's parse shows a header's code; a macro is another matter in each file that uses it. */
        const struct unit *owner = g_hash_table_lookup(claimed, branch);
        if (branch_is_parsed(unit, branch) || (owner && owner != unit && !span_has_word(branch->code, "define")))
            continue;
        g_hash_table_insert(claimed, branch, owner ? (void *)owner : unit);
        GPtrArray *switches = switches_for(project, unit, branch);
        struct build *build = NULL;
        for (unsigned i = first; switches && !build && i < builds->len; i++)
            build =
                switches_agree(((struct build *)builds->pdata[i])->switches, switches, apart) ? builds->pdata[i] : NULL;
        if (build && !switches_agree(build->switches, switches, true)) {
            g_ptr_array_extend(build->switches, switches, NULL, NULL);
        } else if (!build && switches && unit->builds->len + builds->len - first < room) {
            g_ptr_array_add(builds, build = ARENA_NEW(project->arena, struct build));
            *build = (struct build){unit, switches};
        }
    }
}

static bool nodes_match(const struct node *a, const struct node *b)
{
    return a->kind == b->kind && a->op == b->op && a->count == b->count && a->value == b->value &&
           span_equal(a->expansion, b->expansion) && a->text_size == b->text_size &&
           (!a->text_size || memcmp(a->text, b->text, a->text_size) == 0) &&
           (a->symbol ? b->symbol && a->symbol->name == b->symbol->name : !b->symbol) &&
           (a->type ? b->type && a->type->name == b->type->name : !b->type);
}

static bool trees_match(const struct node *a, const struct node *b)
{
    const struct node *other = b;
    FOR_EACH_NODE (node, a) {
        if (!other || !nodes_match(node, other))
            return false;
        other = node_next(other, b);
    }
    return true;
}

static void append_type(GString *text, const struct type *type, unsigned depth)
{
    if (!type || !depth)
        return;
    g_string_append_printf(text, "(%d %s", type->kind, type->name);
    append_type(text, type->element, depth - 1);
    FOR_EACH (const struct type *, argument, type->arguments)
        append_type(text, argument, depth - 1);
}

static bool is_lambda(const struct symbol *symbol)
{
    return symbol->owner && strchr(symbol->owner->name, '(');
}

/* What tells a function or a global from the others of its file in any build; NULL for all else. */
static char *entity_name(const struct symbol *symbol)
{
    bool is_global = symbol->kind == SYMBOL_GLOBAL && !node_function(symbol->definition);
    if (symbol->is_system || (!is_global && symbol->kind != SYMBOL_FUNCTION))
        return NULL;
    GString *name = g_string_new(symbol->key ? symbol->key : symbol->qualified);
    if (!symbol->key && !is_global &&
        (symbol->is_instance || (symbol->definition && symbol->definition->unit->language == LANGUAGE_CXX))) {
        append_type(name, symbol->type, 4);
        append_type(name, symbol->owner, 4);
    }
    return g_string_free(name, FALSE);
}

/* The unit's symbol for each of the build's that it has too. */
static GHashTable *match_symbols(const struct unit *unit, const struct unit *build)
{
    g_autoptr(GHashTable) by_name = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    GHashTable *matches = g_hash_table_new(NULL, NULL);
    FOR_EACH (struct symbol *, symbol, unit->symbols) {
        char *name = symbol->original ? NULL : entity_name(symbol);
        if (name)
            g_hash_table_insert(by_name, name, symbol);
    }
    FOR_EACH (struct symbol *, symbol, build->symbols) {
        g_autofree char *name = entity_name(symbol);
        struct symbol *match = name ? g_hash_table_lookup(by_name, name) : NULL;
        if (match && (match->definition || !symbol->definition))
            g_hash_table_insert(matches, symbol, match);
    }
    return matches;
}

static bool is_new(const struct node *root, GHashTable *matches)
{
    const struct symbol *match = g_hash_table_lookup(matches, root->symbol);
    FOR_EACH (const struct node *, copy, match ? match->copies : NULL)
        if (trees_match(root, copy))
            return false;
    return !match || !trees_match(root, match->definition);
}

/* A lambda names the variables of the function around it, so the two are kept or dropped together. */
static void keep_new_roots(struct arena *arena, struct unit *build, GHashTable *matches)
{
    GPtrArray *all = build->roots, *kept = build->roots = arena_list(arena);
    g_autoptr(GPtrArray) changed = g_ptr_array_new();
    FOR_EACH (struct node *, root, all)
        if (root->symbol && is_new(root, matches))
            g_ptr_array_add(changed, root);
    FOR_EACH (struct node *, root, all) {
        bool is_kept = list_has(changed, root);
        FOR_EACH (const struct node *, other, root->symbol && !is_lambda(root->symbol) ? changed : NULL)
            is_kept |= is_lambda(other->symbol) && span_contains(root->expansion, other->expansion);
        if (is_kept && !is_lambda(root->symbol))
            g_ptr_array_add(kept, root);
    }
    FOR_EACH (struct node *, root, all) {
        bool is_kept = false;
        FOR_EACH (const struct node *, outer, root->symbol && is_lambda(root->symbol) ? kept : NULL)
            is_kept |= span_contains(outer->expansion, root->expansion);
        if (is_kept) {
            g_ptr_array_add(kept, root);
            g_hash_table_remove(matches, root->symbol);
        }
    }
}

static void merge(struct arena *arena, struct unit *unit, struct unit *build)
{
    g_autoptr(GHashTable) matches = match_symbols(unit, build);
    build->base = unit;
    keep_new_roots(arena, build, matches);
    FOR_EACH (struct node *, root, build->roots) {
        FOR_EACH_NODE (node, root) {
            struct symbol *match = g_hash_table_lookup(matches, node->symbol);
            if (match && node == root) {
                root->symbol->original = match;
                g_ptr_array_add(match->copies = match->copies ? match->copies : arena_list(arena), root);
            }
            if (match && node->kind != NODE_FUNCTION)
                node->symbol = match;
        }
        g_ptr_array_add(unit->roots, root);
    }
    FOR_EACH (struct symbol *, symbol, build->symbols)
        if (!g_hash_table_contains(matches, symbol) &&
            !(symbol->definition && is_lambda(symbol) && !list_has(build->roots, symbol->definition)))
            g_ptr_array_add(unit->symbols, symbol);
}

static void parse_builds(struct project *project, const GPtrArray *builds)
{
    GPtrArray *requests = arena_list(project->arena);
    FOR_EACH (const struct build *, build, builds) {
        struct parse_request *request = ARENA_NEW(project->arena, struct parse_request);
        *request = (struct parse_request){build->unit->source, build->unit->language, arena_list(project->arena), NULL};
        g_ptr_array_extend(request->flags, (GPtrArray *)build->unit->flags, NULL, NULL);
        FOR_EACH (const struct macro_switch *, choice, build->switches) {
            g_ptr_array_add(request->flags, arena_printf(project->arena, "-U%s", choice->name));
            if (choice->value)
                g_ptr_array_add(request->flags, (void *)switch_flag(project->arena, choice));
        }
        g_ptr_array_add(requests, request);
    }
    const GPtrArray *parsed = frontend_parse(project, requests);
    for (unsigned i = 0; i < parsed->len; i++) {
        struct unit *unit = ((struct build *)builds->pdata[i])->unit, *build = parsed->pdata[i];
        bool is_sound = !build->failure && unit_error_count(build) <= unit_error_count(unit);
        project_explain(project, "%s: %s with %s", unit->source->name, is_sound ? "parsed again" : "does not parse",
                        (char *)build->flags->pdata[build->flags->len - 1]);
        g_ptr_array_add(unit->builds, build);
        if (is_sound)
            merge(project->arena, unit, build);
    }
}

static bool has_slices(const struct project *project)
{
    FOR_EACH (const struct source *, source, project->sources)
        if (strstr(source->bytes, "reateSubBuffer") || strstr(source->bytes, "reateView") ||
            strstr(source->bytes, "_offset"))
            return true;
    return false;
}

void parse_other_builds(struct project *project)
{
    g_autoptr(GPtrArray) units = g_ptr_array_new();
    g_autoptr(GHashTable) claimed = g_hash_table_new(NULL, NULL);
    bool is_needed = has_slices(project);
    FOR_EACH (struct unit *, unit, project->hosts) {
        if (!unit->builds && is_needed)
            g_ptr_array_add(units, unit);
        unit->builds = unit->builds ? unit->builds : arena_list(project->arena);
    }
    for (int apart = 0; apart <= 1; apart++) {
        g_autoptr(GPtrArray) builds = g_ptr_array_new();
        FOR_EACH (struct unit *, unit, units)
            if (!apart || unit->builds->len)
                plan_builds(project, unit, apart, claimed, builds);
        if (builds->len)
            parse_builds(project, builds);
    }
}
