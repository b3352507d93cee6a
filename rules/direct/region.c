/* Turns each region into an offset. An origin is evaluated once, where it was.
 *
 * A local region that serves only these creations becomes the offset variable itself. Any other stays, and its origin
 * is copied where the sub-buffer was created. */
#include "direct/expression.h"
#include "direct/slice.h"
#include "edit/layout.h"
#include "facts/link/link.h"
#include "model/token.h"

#include <string.h>

struct conversion {
    struct removal *removal;
    struct pass *pass;
    const GPtrArray *slices;
    GPtrArray *named; /* struct naming */
};

struct naming {
    const char *name;
    const struct node *scope;
};

/* Handles of one name in separate blocks get offsets of one name. */
static const char *name_offset(struct conversion *conversion, const char *base, const struct node *scope)
{
    struct arena *arena = conversion->pass->arena;
    const char *wanted = arena_printf(arena, "%s%soffset", base, g_str_has_suffix(base, "_") ? "" : "_");
    struct naming *naming = ARENA_NEW(arena, struct naming);
    for (int number = 2; !naming->name; number++) {
        *naming = (struct naming){name_unused(scope, wanted), scope};
        FOR_EACH (struct naming *, other, conversion->named)
            if (g_strcmp0(other->name, naming->name) == 0 &&
                (node_within(scope, other->scope) || node_within(other->scope, scope)))
                naming->name = NULL;
        wanted = arena_printf(arena, "%s_offset%d", base, number);
    }
    g_ptr_array_add(conversion->named, naming);
    return naming->name;
}

static bool reaches_kernel(const struct slice *slice)
{
    FOR_EACH (struct operand *, operand, slice->operands)
        if (operand->setter.binding)
            return true;
    return false;
}

static bool is_region(const struct type *type)
{
    type = type_referent(type);
    return type && type->kind == TYPE_RECORD && g_str_has_suffix(type->name, "cl_buffer_region");
}

/* The origin in a region's braces, as text. False unless all the rest can be dropped. */
static bool origin_in_list(const struct node *list, const struct node **origin)
{
    list = node_bare(list);
    if (node_is(list, NODE_CALL) && list->symbol && list->symbol->is_constructor && call_argument_count(list) == 1)
        list = node_bare(call_argument_at(list, 0));
    *origin = NULL;
    for (unsigned index = 0; node_is(list, NODE_LIST) && index < list->count; index++) {
        const struct node *entry = list->children[index], *value = node_child(entry, 0);
        if (entry->kind == NODE_ENTRY && g_str_equal(entry->symbol->name, "origin") && expression_is_written(value))
            *origin = value;
        else if (entry->kind != NODE_ENTRY ||
                 (g_str_equal(entry->symbol->name, "origin") ? !node_is_null(value) : !expression_is_pure(value)))
            return false;
    }
    return node_is(list, NODE_LIST);
}

/* `head` and a value, whose later lines stand under its first. */
static const char *assignment_text(struct arena *arena, const char *head, const char *value)
{
    g_auto(GStrv) lines = g_strsplit(value, "\n", -1);
    for (char **line = lines; *line; line++)
        g_strchug(*line);
    g_autofree char *between = g_strdup_printf("\n%*s", (int)strlen(head) + 3, "");
    g_autofree char *joined = g_strjoinv(between, lines);
    return arena_printf(arena, "%s = %s;", head, joined);
}

static void write_origin(struct conversion *conversion, struct finding *finding, struct statement statement,
                         const char *head, const struct node *origin)
{
    removal_keep(conversion->removal, origin);
    removal_write(conversion->removal, finding, statement,
                  assignment_text(conversion->pass->arena, head, origin ? expression_text(origin) : "0"));
}

static struct symbol *region_of(const struct node *creation)
{
    struct symbol *region = node_variable(node_address_of(call_argument(creation, ROLE_REGION)));
    bool is_own = region && region->kind == SYMBOL_LOCAL && region->type->kind == TYPE_RECORD &&
                  is_region(region->type) && node_function(region->definition) == node_function(creation);
    return is_own ? region : NULL;
}

/* The statement that stores into a region or one of its fields at a reference, if it could store into an offset. */
static const struct node *store_into(const struct node *reference)
{
    const struct node *place = node_is(reference->parent, NODE_MEMBER) ? reference->parent : reference;
    const struct node *store = place->parent, *origin;
    if (store->kind != NODE_ASSIGN && assignment_target(store) != place)
        return NULL;
    struct statement statement = statement_of(store);
    if (statement.first != store || statement.last != store || !expression_is_written(place) ||
        statement.span.begin != place->spelling.begin || span_has_directive(statement.span))
        return NULL;
    if (place == reference)
        return origin_in_list(assignment_value(store), &origin) ? store : NULL;
    return g_str_equal(place->symbol->name, "origin") || expression_is_pure(store->children[1]) ? store : NULL;
}

static bool has_initialiser(const struct node *variable)
{
    return !token_is(token_from(variable->name.source, variable->name.end), ";");
}

/* Whether the region holds a slice's origin at each of its operands. */
static bool lasts_for(const struct slice *slice, const struct symbol *region, const GPtrArray *stores)
{
    FOR_EACH (struct node *, creation, slice->creations)
        if (region_of(creation) != region)
            return false;
    FOR_EACH (struct operand *, operand, slice->operands) {
        if (!node_within(operand->reference, variable_scope(region)))
            return false;
        FOR_EACH (struct node *, store, stores)
            FOR_EACH (struct node *, creation, slice->creations)
                if (control_reaches(slice->control, creation, store, slice->creations) &&
                    control_reaches(slice->control, store, operand->reference, slice->creations))
                    return false;
    }
    return true;
}

/* Lists the slices made from a region and the stores into it; false if anything else is done with it. */
static bool survey_region(const struct conversion *conversion, const struct symbol *region, GPtrArray *users,
                          GPtrArray *stores)
{
    struct project *project = conversion->pass->project;
    const struct node *definition = region->definition, *origin;
    FOR_EACH (struct node *, reference, link_references(project, definition->unit, region)) {
        const struct node *call = node_address_of(reference->parent) ? node_user(reference->parent) : NULL;
        const struct slice *user = NULL;
        FOR_EACH (struct slice *, slice, conversion->slices)
            user = list_has(slice->creations, call) ? slice : user;
        if (node_function(reference) != node_function(definition) || (!user && !store_into(reference)))
            return false;
        list_add_once(user ? users : stores, user ? (const void *)user : store_into(reference));
    }
    g_ptr_array_add(stores, (void *)definition);
    FOR_EACH (struct slice *, slice, users)
        if (!lasts_for(slice, region, stores))
            return false;
    return definition->name.source && definition->parent->count == 1 &&
           (!has_initialiser(definition) || origin_in_list(node_child(definition, 0), &origin)) &&
           !hidden_word(project, definition, region->name).source;
}

static void convert_store(struct conversion *conversion, const struct slice *slice, const struct node *store)
{
    const struct node *place = store->kind == NODE_ASSIGN ? store->children[0] : assignment_target(store), *origin;
    if (place->kind == NODE_MEMBER && g_str_equal(place->symbol->name, "origin")) {
        span_replace_keeping_comments(slice->finding, place->spelling, slice->offset);
        removal_forget(conversion->removal, slice->finding, place);
        return;
    }
    removal_delete(conversion->removal, slice->finding, statement_of(store));
    if (place->kind != NODE_MEMBER && origin_in_list(assignment_value(store), &origin))
        write_origin(conversion, slice->finding, statement_of(store), slice->offset, origin);
}

static void convert_region(struct conversion *conversion, struct slice *first, const struct symbol *region)
{
    g_autoptr(GPtrArray) users = g_ptr_array_new(), stores = g_ptr_array_new();
    const struct node *definition = region->definition, *origin;
    if (!survey_region(conversion, region, users, stores) ||
        !removal_undeclare(conversion->removal, first->finding, definition))
        return;

    const char *name =
        name_offset(conversion, users->len == 1 ? first->handle->name : region->name, variable_scope(region));
    bool for_kernel = false;
    FOR_EACH (struct slice *, slice, users) {
        slice->offset = name;
        for_kernel |= reaches_kernel(slice);
    }
    const char *head = arena_printf(conversion->pass->arena, "%s %s", for_kernel ? "cl_ulong" : "size_t", name);
    if (has_initialiser(definition) && origin_in_list(node_child(definition, 0), &origin))
        write_origin(conversion, first->finding, statement_of(definition), head, origin);
    else
        removal_write(conversion->removal, first->finding, statement_of(definition),
                      arena_printf(conversion->pass->arena, "%s;", head));
    FOR_EACH (struct node *, store, stores)
        if (store != definition)
            convert_store(conversion, first, store);
}

/* The origin of a region that stays, whichever way it is given. */
static const char *origin_text(struct arena *arena, const struct node *argument)
{
    const struct node *object = node_address_of(argument), *pointer = node_bare(argument);
    const char *text = expression_postfix(object ? object : pointer);
    const struct type *type = object ? object->type : pointer->type->element;
    if (text && is_region(type))
        return arena_printf(arena, "%s%sorigin", text, object ? "." : "->");
    type = type && object && type->kind == TYPE_ARRAY ? type->element : object ? NULL : type;
    return text && type && type->kind == TYPE_INTEGER && type->size == 8 ? arena_printf(arena, "%s[0]", text) : NULL;
}

static void copy_origin(struct conversion *conversion, const struct slice *slice, const struct node *creation,
                        const char *head)
{
    const struct node *argument = call_argument(creation, ROLE_REGION), *origin;
    if (origin_in_list(node_address_of(argument), &origin)) {
        write_origin(conversion, slice->finding, statement_of(creation), head, origin);
        return;
    }
    const char *text = origin_text(conversion->pass->arena, argument);
    if (!text) {
        slice_refuse(slice, node_place(argument), "the origin cannot be read from this region");
        return;
    }
    removal_keep(conversion->removal, argument);
    removal_write(conversion->removal, slice->finding, statement_of(creation),
                  assignment_text(conversion->pass->arena, head, text));
}

/* The offset is declared where the handle was, and set where it was created. */
static void mirror_handle(struct conversion *conversion, struct slice *slice)
{
    struct arena *arena = conversion->pass->arena;
    const struct node *definition = slice->handle->definition;
    slice->offset = name_offset(conversion, slice->handle->name, variable_scope(slice->handle));
    const char *head = arena_printf(arena, "%s %s", reaches_kernel(slice) ? "cl_ulong" : "size_t", slice->offset);
    if (list_has(slice->resets, definition))
        removal_write(conversion->removal, slice->finding, statement_of(definition),
                      arena_printf(arena, node_child(definition, 0) ? "%s = 0;" : "%s;", head));
    FOR_EACH (struct node *, creation, slice->creations)
        copy_origin(conversion, slice, creation, node_within(creation, definition) ? head : slice->offset);
}

void regions_convert(struct removal *removal, const GPtrArray *slices)
{
    struct pass *pass = ((struct slice *)slices->pdata[0])->pass;
    struct conversion conversion = {removal, pass, slices, arena_list(pass->arena)};
    FOR_EACH (struct slice *, slice, slices) {
        const struct symbol *region = region_of(slice->creations->pdata[0]);
        if (region && !slice->offset)
            convert_region(&conversion, slice, region);
        if (!slice->offset)
            mirror_handle(&conversion, slice);
    }
}
