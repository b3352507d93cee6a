/* Finds the exits by which a value leaves the analysed code. */
#include "facts/flow/builder.h"
#include "facts/link/link.h"

static void collect_held(const struct cell *cell, GHashTable *seen, GPtrArray *values)
{
    cell = cell_everywhere((struct cell *)cell);
    FOR_EACH (struct referent *, object, cell && g_hash_table_add(seen, (void *)cell) ? cell->values : NULL)
        if (g_hash_table_add(seen, object))
            g_ptr_array_add(values, object);
}

void collect_reachable(const struct cell *cell, GHashTable *seen, GPtrArray *values)
{
    unsigned next = values->len;
    collect_held(cell, seen, values);
    for (; next < values->len; next++)
        collect_held(((struct referent *)values->pdata[next])->contents, seen, values);
}

/* The way back from a value to the exits: to the cells that hold it, the addresses of those cells, the cells that hold
 * those, and the types that have such a cell as a field. Far fewer values are asked about than there are exits. */
struct way_out {
    GPtrArray *outer;    /* struct way_out */
    GArray *exits;       /* positions in flow->exits */
    const void *visitor; /* the value whose search last came by */
};

static void free_way(void *memory)
{
    struct way_out *way = memory;
    g_clear_pointer(&way->outer, g_ptr_array_unref);
    g_clear_pointer(&way->exits, g_array_unref);
}

/* Returns whether the part is met for the first time. With no `outer`, it is that of an exit. */
static bool join_way(struct flow *flow, const void *part, const void *outer, unsigned exit)
{
    struct way_out *way = g_hash_table_lookup(flow->ways_out, part);
    bool is_new = !way;
    if (is_new)
        g_hash_table_insert(flow->ways_out, (void *)part,
                            way = arena_adopt(flow->arena, ARENA_NEW(flow->arena, struct way_out), free_way));
    if (outer) {
        way->outer = way->outer ? way->outer : g_ptr_array_new();
        g_ptr_array_add(way->outer, g_hash_table_lookup(flow->ways_out, outer));
    } else {
        way->exits = way->exits ? way->exits : g_array_new(FALSE, FALSE, sizeof exit);
        g_array_append_val(way->exits, exit);
    }
    return is_new;
}

static bool is_handle(const struct value *value)
{
    return value->kind != VALUE_UNKNOWN && value->kind < VALUE_STRING;
}

static void join_cell(struct flow *flow, struct cell *first, const void *outer, unsigned exit)
{
    first = cell_everywhere(first);
    if (!first || !first->values || !join_way(flow, first, outer, exit))
        return;
    g_autoptr(GPtrArray) cells = g_ptr_array_new();
    g_ptr_array_add(cells, first);
    FOR_EACH (const struct cell *, cell, cells)
        FOR_EACH (const struct referent *, object, cell->values) {
            bool leads_on = object->contents && object->contents->values;
            if ((leads_on || is_handle(&object->value)) && join_way(flow, object, cell, 0) && leads_on &&
                join_way(flow, object->contents, object, 0))
                g_ptr_array_add(cells, object->contents);
        }
}

/* Unseen code can read the fields of a record only if a header shows them. */
static void join_type(struct flow *flow, const struct unit *unit, const struct type *type, const void *outer,
                      unsigned exit)
{
    if (!type || !join_way(flow, type, outer, exit))
        return;
    join_type(flow, unit, type->element, type, 0);
    FOR_EACH (const struct type *, argument, type->arguments)
        join_type(flow, unit, argument, type, 0);
    FOR_EACH (const struct symbol *, field, type->fields) {
        if (field->at.source == unit->source)
            continue;
        join_cell(flow, g_hash_table_lookup(flow->shared, link_identity(flow->project, unit, field)), type, 0);
        join_type(flow, unit, field->type, type, 0);
    }
}

static void map_ways_out(struct flow *flow)
{
    flow->escapes = arena_table(flow->arena);
    flow->ways_out = arena_table(flow->arena);
    for (unsigned i = 0; i < flow->exits->len; i++) {
        const struct exit *exit = flow->exits->pdata[i];
        join_cell(flow, exit->cell, NULL, i);
        join_type(flow, exit->escape.at.node->unit, exit->type, NULL, i);
    }
}

static void find_escapes(struct flow *flow, const struct value *value, GPtrArray *escapes)
{
    struct way_out *first = is_handle(value) ? g_hash_table_lookup(flow->ways_out, value) : NULL;
    if (!first)
        return;
    bool *is_reached = g_new0(bool, flow->exits->len);
    g_autoptr(GPtrArray) ways = g_ptr_array_new();
    g_ptr_array_add(ways, first);
    FOR_EACH (const struct way_out *, way, ways) {
        for (unsigned i = 0; way->exits && i < way->exits->len; i++)
            is_reached[g_array_index(way->exits, unsigned, i)] = true;
        FOR_EACH (struct way_out *, outer, way->outer)
            if (outer->visitor != value) {
                outer->visitor = value;
                g_ptr_array_add(ways, outer);
            }
    }
    for (unsigned i = 0; i < flow->exits->len; i++)
        if (is_reached[i])
            g_ptr_array_add(escapes, &((struct exit *)flow->exits->pdata[i])->escape);
    g_free(is_reached);
}

const GPtrArray *flow_escapes(struct project *project, const struct value *value)
{
    struct flow *flow = project->flow;
    if (!flow->escapes)
        map_ways_out(flow);
    if (!g_hash_table_contains(flow->escapes, value))
        find_escapes(flow, value, table_list(flow->arena, flow->escapes, value));
    return g_hash_table_lookup(flow->escapes, value);
}

/* The cells that a value gets to without passing through memory that was merged for lack of room. */
static GHashTable *plain_reach(struct flow *flow, const struct value *value)
{
    static const char question;
    void **slot = project_memo(flow->project, (struct memo_key){&question, value, NULL, 0});
    if (*slot)
        return *slot;
    GHashTable *reached = *slot = arena_table(flow->arena);
    g_autoptr(GPtrArray) cells = g_ptr_array_new();
    g_ptr_array_add(cells, ((const struct referent *)value)->birth);
    g_hash_table_add(reached, cells->pdata[0]);
    FOR_EACH (const struct cell *, cell, cells)
        for (const struct outlet *outlet = cell->outlets; outlet; outlet = outlet->next) {
            struct cell *next = outlet->channel.other;
            if (outlet->channel.kind <= CHANNEL_DATA && next != flow->crowd->contents && cell_holds(next, value) &&
                g_hash_table_add(reached, next))
                g_ptr_array_add(cells, next);
        }
    return reached;
}

bool flow_escapes_plainly(struct project *project, const struct value *value, const struct escape *escape)
{
    GHashTable *reached = plain_reach(project->flow, value);
    struct cell *cell = cell_everywhere(((const struct exit *)escape)->cell);
    FOR_EACH (const struct referent *, pointer, cell ? cell->values : NULL)
        if (g_hash_table_contains(reached, pointer->contents))
            return true;
    return g_hash_table_contains(reached, cell);
}

/* The exits that the ways out lead to from the cells of the plain reach, without passing the merged memory. */
static GHashTable *unmerged_exits(struct flow *flow, const struct value *value)
{
    static const char question;
    void **slot = project_memo(flow->project, (struct memo_key){&question, value, NULL, 0});
    if (*slot)
        return *slot;
    GHashTable *exits = *slot = arena_table(flow->arena);
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    g_autoptr(GPtrArray) ways = g_ptr_array_new();
    g_hash_table_add(seen, g_hash_table_lookup(flow->ways_out, flow->crowd));
    GHashTableIter cells;
    g_hash_table_iter_init(&cells, plain_reach(flow, value));
    for (void *cell; g_hash_table_iter_next(&cells, &cell, NULL);) {
        struct way_out *way = g_hash_table_lookup(flow->ways_out, cell_everywhere(cell));
        if (way && g_hash_table_add(seen, way))
            g_ptr_array_add(ways, way);
    }
    FOR_EACH (const struct way_out *, way, ways) {
        for (unsigned i = 0; way->exits && i < way->exits->len; i++)
            g_hash_table_add(exits, flow->exits->pdata[g_array_index(way->exits, unsigned, i)]);
        FOR_EACH (struct way_out *, outer, way->outer)
            if (g_hash_table_add(seen, outer))
                g_ptr_array_add(ways, outer);
    }
    return exits;
}

bool flow_escapes_by_merging(struct project *project, const struct value *value, const struct escape *escape)
{
    return !flow_escapes_plainly(project, value, escape) &&
           !g_hash_table_contains(unmerged_exits(project->flow, value), escape);
}

static void add_loose_ends(struct project *project, const struct value *value, GPtrArray *names)
{
    FOR_EACH (const struct escape *, escape,
              value->kind == VALUE_SLICE || value->kind == VALUE_KERNEL ? flow_escapes(project, value) : NULL) {
        const struct symbol *symbol = escape->kind == ESCAPE_CALL ? escape->call->symbol
                                      : escape->kind == ESCAPE_SYNTAX || escape->kind == ESCAPE_UNSEEN
                                          ? NULL
                                          : node_bare(escape->at.node)->symbol;
        if (symbol && !symbol->is_system && !g_str_has_prefix(symbol->name, "operator"))
            list_add_once(names, symbol->name);
    }
}

GPtrArray *flow_loose_ends(struct project *project)
{
    GPtrArray *names = arena_list(project->arena);
    bool has_slices = false;
    FOR_EACH (const struct node *, call, link_known_calls(project))
        has_slices |= call_kind(call) == CALL_CREATE_SLICE;
    FOR_EACH (const struct node *, call, has_slices ? link_known_calls(project) : NULL)
        FOR_EACH (const struct value *, value, g_hash_table_lookup(project->flow->origins, call))
            add_loose_ends(project, value, names);
    return names;
}
