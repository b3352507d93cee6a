/* Parses a host again under its other entries in the compile database, and with the flags that switch its OpenCL
 * branches on. What is new is merged into its unit. */
#include "facts/coverage/coverage.h"
#include "facts/coverage/gaps.h"
#include "facts/coverage/merge.h"
#include "model/condition.h"
#include "model/known_call.h"
#include "scan/scan.h"

#include <string.h>

enum { BUILDS_OF_A_UNIT = 4 };

/* A parse to be made. */
struct build {
    struct unit *unit;
    GPtrArray *switches;
    const char *name; /* its flags, interned */
};

/* A record's fields have names of their own. */
static bool may_hold_handles(const struct type *type, unsigned depth)
{
    if (!type || !depth)
        return false;
    bool holds = type_is_memory(type) || type_is_handle(type, "_cl_kernel") || type_is_class(type, "cl::Kernel") ||
                 may_hold_handles(type->element, depth - 1);
    FOR_EACH (const struct type *, argument, holds ? NULL : type->arguments)
        holds = holds || may_hold_handles(argument, depth - 1);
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
        *locals = arena_table(project_scratch(project));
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

bool branches_are_parsed_together(const struct unit *unit, const struct branch *a, const struct branch *b)
{
    unit = unit_base(unit);
    FOR_EACH (const struct unit *, build, unit->builds)
        if (build->base && takes_branch(build, a) && takes_branch(build, b))
            return true;
    return (takes_branch(unit, a) && takes_branch(unit, b)) || branches_exclude_each_other(a, b);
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
            *build = (struct build){unit, switches, NULL};
        }
    }
}

static struct parse_request *request_for(struct arena *arena, const struct build *build)
{
    struct parse_request *request = ARENA_NEW(arena, struct parse_request);
    *request = (struct parse_request){
        .source = build->unit->source, .language = build->unit->language, .flags = arena_list(arena)};
    g_ptr_array_extend(request->flags, (GPtrArray *)build->unit->flags, NULL, NULL);
    FOR_EACH (const struct macro_switch *, choice, build->switches) {
        g_ptr_array_add(request->flags, arena_printf(arena, "-U%s", choice->name));
        if (choice->value)
            g_ptr_array_add(request->flags, (void *)switch_flag(arena, choice));
    }
    return request;
}

static unsigned missing_headers(const struct unit *unit)
{
    unsigned count = 0;
    FOR_EACH (const struct inclusion *, inclusion, unit->inclusions)
        count += !inclusion->path;
    return count;
}

/* `tried` gets each build's name, with whether it lacks a header, and each pair of a name and a file. */
static void parse_builds(struct project *project, const GPtrArray *builds, GHashTable *tried)
{
    GPtrArray *requests = arena_list(project->arena);
    FOR_EACH (const struct build *, build, builds)
        g_ptr_array_add(requests, request_for(project->arena, build));
    const GPtrArray *units = builds->len ? frontend_parse(project, requests) : NULL;
    for (unsigned i = 0; i < builds->len; i++) {
        const struct build *build = builds->pdata[i];
        struct unit *unit = build->unit, *parsed = units->pdata[i];
        bool is_sound = !parsed->failure && unit_error_count(parsed) <= unit_error_count(unit);
        project_explain(project, "%s: %s with%s", unit->source->name, is_sound ? "parsed again" : "does not parse",
                        build->name);
        if (missing_headers(parsed) > missing_headers(unit))
            g_hash_table_insert(tried, (void *)build->name, parsed);
        g_ptr_array_add(unit->builds, parsed);
        if (is_sound)
            merge_build(project->arena, unit, parsed);
        else
            build_keep_only(parsed, NULL);
    }
}

/* One file goes first with each set of flags. If that finds a header missing, the others are not tried. */
static void try_builds(struct project *project, const GPtrArray *builds, GHashTable *tried)
{
    g_autoptr(GPtrArray) scouts = g_ptr_array_new(), followers = g_ptr_array_new();
    FOR_EACH (struct build *, build, builds) {
        g_autoptr(GString) name = g_string_new("");
        FOR_EACH (const struct macro_switch *, choice, build->switches)
            if (!strstr(name->str, arena_printf(project->arena, " %s", switch_flag(project->arena, choice))))
                g_string_append_printf(name, " %s", switch_flag(project->arena, choice));
        build->name = g_intern_string(name->str);
        g_string_append(name, build->unit->source->path);
        if (!g_hash_table_add(tried, (void *)g_intern_string(name->str)))
            continue;
        bool is_first = !g_hash_table_contains(tried, build->name);
        g_ptr_array_add(is_first ? scouts : followers, build);
        if (is_first)
            g_hash_table_insert(tried, (void *)build->name, NULL);
    }
    parse_builds(project, scouts, tried);
    for (unsigned i = followers->len; i-- > 0;)
        if (g_hash_table_lookup(tried, ((struct build *)followers->pdata[i])->name))
            g_ptr_array_remove_index(followers, i);
    parse_builds(project, followers, tried);
}

static bool has_slices(const struct project *project)
{
    FOR_EACH (const struct source *, source, project->sources)
        if (strstr(source->bytes, "reateSubBuffer") || strstr(source->bytes, "reateView") ||
            strstr(source->bytes, "_offset"))
            return true;
    return false;
}

/* To the unit, a header that only another build reads is one inactive stretch. */
static void add_unread_headers(struct arena *arena, struct unit *unit, const struct unit *build)
{
    FOR_EACH (struct source *, source, build->sources) {
        if (!list_add_once(unit->sources, source))
            continue;
        struct span *whole = ARENA_NEW(arena, struct span);
        *whole = (struct span){source, 0, source->size};
        g_ptr_array_add(unit->skipped, whole);
        unit->outer_skipped = NULL;
    }
}

/* These builds exist, so one with errors is merged too. It then does not count as showing the inactive branches. */
static void parse_listed_builds(struct project *project, const GPtrArray *units)
{
    g_autoptr(GPtrArray) requests = g_ptr_array_new(), owners = g_ptr_array_new();
    FOR_EACH (struct unit *, unit, units)
        FOR_EACH (struct parse_request *, request, scan_other_builds(project, unit)) {
            g_ptr_array_add(requests, request);
            g_ptr_array_add(owners, unit);
        }
    const GPtrArray *builds = frontend_parse(project, requests);
    for (unsigned i = 0; i < owners->len; i++) {
        struct unit *unit = owners->pdata[i], *parsed = builds->pdata[i];
        g_ptr_array_add(unit->builds, parsed);
        if (unit_error_count(parsed) > unit_error_count(unit))
            g_ptr_array_extend(parsed->skipped, unit->skipped, NULL, NULL);
        add_unread_headers(project->arena, unit, parsed);
        merge_build(project->arena, unit, parsed);
    }
}

void parse_other_builds(struct project *project)
{
    g_autoptr(GPtrArray) units = g_ptr_array_new();
    g_autoptr(GHashTable) claimed = g_hash_table_new(NULL, NULL), tried = g_hash_table_new(NULL, NULL);
    FOR_EACH (struct unit *, unit, project->hosts) {
        if (!unit->builds) {
            unit->builds = arena_list(project->arena);
            g_ptr_array_add(units, unit);
        }
    }
    parse_listed_builds(project, units);
    bool is_needed = has_slices(project);
    for (int apart = 0; is_needed && apart <= 1; apart++) {
        g_autoptr(GPtrArray) builds = g_ptr_array_new();
        FOR_EACH (struct unit *, unit, units)
            plan_builds(project, unit, apart, claimed, builds);
        try_builds(project, builds, tried);
    }
}
