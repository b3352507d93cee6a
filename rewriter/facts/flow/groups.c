#include "facts/flow/groups.h"
#include "facts/values/values.h"

static struct site *leader_of(GHashTable *leaders, struct site *site)
{
    for (struct site *next; (next = g_hash_table_lookup(leaders, site));)
        site = next;
    return site;
}

/* Two sites meet where one expression may be a slice of either, in whichever frame or unit. */
static void meet_at(GHashTable *leaders, GHashTable *first_users, struct site *site, struct node *argument)
{
    struct site *other = g_hash_table_lookup(first_users, argument);
    if (!other)
        g_hash_table_insert(first_users, argument, site);
    else if (leader_of(leaders, other) != leader_of(leaders, site))
        g_hash_table_insert(leaders, leader_of(leaders, site), leader_of(leaders, other));
}

static void add_each_once(GPtrArray *list, GHashTable *members, const GPtrArray *items)
{
    FOR_EACH (void *, item, items)
        if (g_hash_table_add(members, item))
            g_ptr_array_add(list, item);
}

static GPtrArray *group_programs(struct project *project, const struct group *group)
{
    GPtrArray *programs = arena_list(project->arena);
    FOR_EACH (const struct site *, site, group->sites)
        FOR_EACH (const struct value *, slice, site->values)
            list_merge(programs, programs_served(slice->frame, slice->origin));
    FOR_EACH (const struct use *, use, group->uses)
        if (!lists_meet(programs, use->call->unit->programs))
            list_merge(programs, programs_served(use->frame, use->call));
    FOR_EACH (const struct binding *, binding, group->bindings)
        if (!lists_meet(programs, binding->call->unit->programs))
            list_merge(programs, programs_served(binding->frame, binding->call));
    return programs;
}

static void fill_group(struct project *project, struct group *group)
{
    g_autoptr(GHashTable) members = g_hash_table_new(NULL, NULL);
    group->uses = arena_list(project->arena);
    group->bindings = arena_list(project->arena);
    group->parameters = arena_list(project->arena);
    group->doubts = arena_list(project->arena);
    group->real_uses = arena_list(project->arena);
    group->is_migrated = true;
    FOR_EACH (const struct site *, site, group->sites) {
        add_each_once(group->uses, members, site->uses);
        add_each_once(group->bindings, members, site->bindings);
        group->is_migrated &= site->is_view;
    }
    group->programs = group_programs(project, group);
    FOR_EACH (const struct binding *, binding, group->bindings) {
        FOR_EACH (struct kernel_parameter *, parameter, binding->parameters) {
            if (parameter->kind == PARAMETER_GLOBAL && g_hash_table_add(members, parameter)) {
                g_ptr_array_add(group->parameters, parameter);
                add_each_once(group->parameters, members, parameter->tied);
            }
        }
    }
}

GPtrArray *gather_groups(struct project *project)
{
    g_autoptr(GHashTable) leaders = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) first_users = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) led = g_hash_table_new(NULL, NULL);
    FOR_EACH (struct site *, site, project->sites) {
        FOR_EACH (const struct use *, use, site->uses)
            meet_at(leaders, first_users, site, use->argument);
        FOR_EACH (const struct binding *, binding, site->bindings)
            meet_at(leaders, first_users, site,
                    value_origin(project, binding->frame,
                                 node_address_of(binding->argument) ? node_address_of(binding->argument)
                                                                    : binding->argument)
                        .node);
    }
    GPtrArray *groups = arena_list(project->arena);
    FOR_EACH (struct site *, site, project->sites) {
        struct group *group = g_hash_table_lookup(led, leader_of(leaders, site));
        if (!group) {
            g_ptr_array_add(groups, group = ARENA_NEW(project->arena, struct group));
            g_hash_table_insert(led, leader_of(leaders, site), group);
            group->sites = arena_list(project->arena);
        }
        g_ptr_array_add(group->sites, site);
    }
    FOR_EACH (struct group *, group, groups)
        fill_group(project, group);
    return groups;
}
