/* Finds the places that create slices, by token, and joins each to the calls that its slices reach. */
#include "facts/flow/sites.h"

#include "facts/flow/builder.h"
#include "facts/flow/libraries.h"
#include "facts/link/link.h"
#include "model/token.h"

bool token_is_called(const struct token *name)
{
    const struct token *before = token_previous(name);
    bool follows_type = before && before->in_directive == name->in_directive && !name->in_directive &&
                        (token_is(before, "*") || (before->kind == TOKEN_WORD && !token_is(before, "return") &&
                                                   !token_is(before, "else") && !token_is(before, "do")));
    return token_is(token_next(name), "(") && !follows_type && !token_is(before, "define");
}

static bool token_creates_slice(const struct token *token)
{
    const struct token *before = token_previous(token);
    if (token_is(token, "createSubBuffer"))
        return (token_is(before, ".") || token_is(before, "->")) && token_is(token_next(token), "(");
    return token_is(token, "clCreateSubBuffer") && token_is_called(token);
}

static struct site *site_at(struct project *project, GHashTable *sites, struct span at)
{
    struct site *site = g_hash_table_lookup(sites, &at);
    if (!site) {
        struct arena *arena = project->arena;
        site = ARENA_NEW(arena, struct site);
        *site =
            (struct site){at, false, false, arena_list(arena), arena_list(arena), arena_list(arena), arena_list(arena)};
        g_hash_table_insert(sites, &site->at, site);
        g_ptr_array_add(project->sites, site);
    }
    return site;
}

/* A loader may define the call's name as a macro; the site is then where that name is written. */
static struct span callee_token(const struct node *call)
{
    struct span written = node_child(call, 0)->spelling;
    if (span_is(written, "clCreateSubBuffer") || span_is(written, "clmCreateView"))
        return written;
    return call->name.source ? call->name : call->expansion;
}

/* The twin that a call names, or the only function that its pointer holds if that is one; else NULL. */
static const struct symbol *twin_called(struct project *project, const struct node *call)
{
    if (call->symbol)
        return call_is_twin(call) ? call->symbol : NULL;
    const struct symbol *twin = NULL;
    FOR_EACH (const struct value *, value,
              values_of_kind(project, flow_values(project, NULL, node_child(call, 0)), VALUE_FUNCTION)) {
        const struct symbol *function = value->origin->symbol;
        if (!function || !g_str_has_prefix(function->qualified, "clmCreate") || (twin && twin->name != function->name))
            return NULL;
        twin = function;
    }
    return twin;
}

static void add_parsed_site(struct project *project, GHashTable *sites, struct node *call)
{
    struct site *site = site_at(project, sites, callee_token(call));
    const struct symbol *twin = twin_called(project, call);
    site->is_view = twin;
    site->is_guarded = twin && g_str_has_suffix(twin->name, "reateSubBuffer");
    g_ptr_array_add(site->calls, call);
    FOR_EACH (struct frame *, frame, flow_frames(project, call))
        call_result(project->flow, (struct occurrence){call, frame});
    FOR_EACH (struct value *, slice, g_hash_table_lookup(project->flow->origins, call)) {
        g_ptr_array_add(site->values, slice);
        g_hash_table_insert(project->flow->slice_sites, slice, site);
    }
}

/* The function may also be called through a pointer of any name, so taking its address is a site that stays.
 * Returns whether there is such a site. */
static bool add_unparsed_sites(struct project *project, GHashTable *sites, struct source *source)
{
    bool has_calls = g_hash_table_size(project->flow->slice_sites) > 0, has_address = false;
    FOR_EACH_TOKEN (token, source) {
        if (token->kind != TOKEN_WORD || source->bytes[token->span.begin] != 'c' ||
            (token_is(token, "clCreateSubBuffer") &&
             (link_is_loader_call(project, token->span) || link_is_wrapped_call(project, token->span))))
            continue;
        bool is_covered = (token_is(token, "clCreateSubBuffer") || token_is(token, "createSubBuffer")) &&
                          link_covers(project, token->span);
        bool is_addressed = is_covered && !has_calls && token_is(token, "clCreateSubBuffer") &&
                            !token_is(token_next(token), "(") &&
                            (token_is(token_previous(token), "=") || token_is(token_previous(token), "&"));
        if (is_addressed || (token_creates_slice(token) && (!is_covered || token_is(token, "clCreateSubBuffer"))))
            site_at(project, sites, token->span);
        has_address |= is_addressed;
    }
    return has_address;
}

/* A program's own loader may fill a pointer in a way that the flow cannot follow. The arguments still show the call. */
static bool creates_slice_by_pointer(struct project *project, const struct node *call)
{
    enum { CREATE_TYPE_REGION = 0x1220 };
    if (call->kind != NODE_CALL || call->symbol || call_argument_count(call) != 5 || call_known(call))
        return false;
    const struct node *kind = call_argument_at(call, 2);
    return kind->has_value && kind->value == CREATE_TYPE_REGION && type_is_memory(call->type) &&
           flow_callees(project, NULL, call)->len == 0;
}

static void add_pointer_sites(struct project *project, GHashTable *sites, const struct unit *unit)
{
    FOR_EACH (const struct node *, root, unit->roots)
        FOR_EACH_NODE (node, root)
            if (creates_slice_by_pointer(project, node) && callee_token(node).source)
                site_at(project, sites, callee_token(node));
}

static void add_use(struct project *project, const GPtrArray *values, struct use use)
{
    struct use *added = NULL;
    FOR_EACH (const struct value *, value, values) {
        struct site *site = site_of(project, value);
        if (!site || (added && site->uses->len && site->uses->pdata[site->uses->len - 1] == added))
            continue;
        if (!added)
            *(added = ARENA_NEW(project->arena, struct use)) = use;
        g_ptr_array_add(site->uses, added);
    }
}

static void add_uses_of(struct project *project, struct node *call)
{
    static const enum role ROLES[] = {ROLE_MEMORY, ROLE_TARGET, ROLE_MEMORY_LIST};
    const struct known_call *known = call_known(call);
    for (size_t i = 0; i < G_N_ELEMENTS(ROLES); i++) {
        struct node *argument = known_argument(known, call, ROLES[i]);
        FOR_EACH (struct frame *, frame, argument ? flow_frames(project, call) : NULL) {
            /* A list of buffers, or an image's description, is given by its address. */
            const GPtrArray *values = flow_values(project, frame, argument);
            bool is_indirect = !type_is_memory(argument->type) && !values_have(values, VALUE_SLICE);
            add_use(project, is_indirect ? flow_pointees(project, frame, argument) : values,
                    (struct use){call, argument, frame, known, ROLES[i]});
        }
    }
}

static void add_library_uses(struct project *project, struct site *site)
{
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    struct library_operand operand;
    FOR_EACH (const struct value *, slice, site->values) {
        FOR_EACH (struct escape *, escape, flow_escapes(project, slice)) {
            if (escape->kind != ESCAPE_CALL || !g_hash_table_add(seen, escape) ||
                !library_operand(project, escape->call, escape->at.node, &operand))
                continue;
            struct use *use = ARENA_NEW(project->arena, struct use);
            *use = (struct use){escape->call, escape->at.node, escape->at.frame, NULL, ROLE_MEMORY};
            g_ptr_array_add(site->uses, use);
        }
    }
}

static void add_binding(struct project *project, struct binding *binding)
{
    FOR_EACH (const struct value *, value, binding->values) {
        struct site *site = site_of(project, value);
        if (site && (site->bindings->len == 0 || site->bindings->pdata[site->bindings->len - 1] != binding))
            g_ptr_array_add(site->bindings, binding);
    }
}

static int compare_sites(gconstpointer a, gconstpointer b)
{
    return span_compare((*(struct site *const *)a)->at, (*(struct site *const *)b)->at);
}

void find_sites(struct project *project)
{
    GHashTable *sites = span_table(project->arena);
    project->sites = arena_list(project->arena);
    FOR_EACH (struct node *, call, link_known_calls(project))
        if (call_kind(call) == CALL_CREATE_SLICE)
            add_parsed_site(project, sites, call);
    solve(project->flow);
    bool has_address = false;
    FOR_EACH (struct source *, source, project->sources)
        has_address |= add_unparsed_sites(project, sites, source);
    FOR_EACH (const struct unit *, unit, has_address ? NULL : project->hosts)
        add_pointer_sites(project, sites, unit);
    g_ptr_array_sort(project->sites, compare_sites);

    FOR_EACH (struct node *, call, project->sites->len ? link_known_calls(project) : NULL)
        add_uses_of(project, call);
    FOR_EACH (struct site *, site, project->sites)
        add_library_uses(project, site);
    FOR_EACH (struct binding *, binding, project->bindings)
        add_binding(project, binding);
}

struct site *site_of(struct project *project, const struct value *slice)
{
    return slice->kind == VALUE_SLICE ? g_hash_table_lookup(project->flow->slice_sites, slice) : NULL;
}
