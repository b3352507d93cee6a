#include "proofs/ordering/mapping.h"

#include "facts/values/flags.h"

struct mapping mapping_of(struct project *project, const struct command *map)
{
    struct mapping mapping = {.map = map, .memory = map->memory, .pointers = arena_list(project->arena)};
    struct flags flags = flags_of(project, map->at.activation->frame, call_argument(map->at.node, ROLE_FLAGS));
    mapping.is_read_only = flags_lack(flags, MAP_WRITES) && flags.bits & MAP_READS;
    if (map->kind == CALL_SVM_MAP) {
        mapping.memory = map->pointer;
        g_ptr_array_add(mapping.pointers, map->pointer);
        return mapping;
    }
    mapping.value = value_made_by(project, map->at, VALUE_MAPPING);
    mapping.pointers = objects_of_result(project, map->at);
    return mapping;
}

/* The walks begin before the pointer is stored, so they do not watch it; they end where it is mapped anew. */
bool mapping_is_behind(struct project *project, const struct mapping *mapping, struct moment pointer, bool has_moved)
{
    const struct object *accessed = object_pointed_into(project, pointer);
    FOR_EACH (struct object *, held, mapping->pointers)
        if (relate(project, held, accessed, has_moved) == RELATION_SAME)
            return true;
    return false;
}

bool mapping_may_end(struct project *project, const struct mapping *mapping, const struct command *unmap,
                     bool has_moved)
{
    if (!command_is_unmap(unmap) || (unmap->kind == CALL_SVM_UNMAP) != (mapping->map->kind == CALL_SVM_MAP))
        return false;
    if (unmap->kind == CALL_SVM_UNMAP)
        return relate(project, mapping->memory, unmap->pointer, has_moved) >= RELATION_UNTOLD;
    enum relation buffers = relate(project, mapping->memory, unmap->memory, has_moved);
    /* With CL_MEM_USE_HOST_PTR, the program's own memory may be given in place of what the map returned. */
    bool is_any =
        unmap->pointer->may_be_unknown || !values_have(unmap->pointer->values, VALUE_MAPPING) || !mapping->value;
    return buffers >= RELATION_UNTOLD && (is_any || list_has(unmap->pointer->values, mapping->value));
}

/* By each mapping that they may be given, and under NULL if they may be given any. */
static GHashTable *unmaps_by_pointer(struct project *project)
{
    static const char question;
    static const enum call_kind KINDS[] = {CALL_UNMAP, CALL_SVM_UNMAP};
    void **slot = project_memo(project, (struct memo_key){&question, NULL, NULL, 0});
    if (*slot)
        return *slot;
    *slot = arena_table(project->arena);
    for (size_t i = 0; i < G_N_ELEMENTS(KINDS); i++) {
        FOR_EACH (struct moment *, at, moments_of_kind(project, KINDS[i])) {
            struct command *unmap = command_at(project, *at);
            bool is_any = unmap->pointer->may_be_unknown || !values_have(unmap->pointer->values, VALUE_MAPPING);
            if (is_any)
                g_ptr_array_add(table_list(project->arena, *slot, NULL), unmap);
            FOR_EACH (struct value *, value, is_any ? NULL : unmap->pointer->values)
                g_ptr_array_add(table_list(project->arena, *slot, value), unmap);
        }
    }
    return *slot;
}

enum unmapping mapping_unmapped(struct project *project, const struct mapping *mapping)
{
    enum unmapping found = UNMAPPED_NOWHERE;
    const void *const keys[] = {NULL, mapping->value};
    for (size_t i = 0; i < G_N_ELEMENTS(keys); i++) {
        FOR_EACH (struct command *, unmap, g_hash_table_lookup(unmaps_by_pointer(project), keys[i])) {
            const struct frame *frame = unmap->at.activation->frame;
            if (!mapping_may_end(project, mapping, unmap, true))
                continue;
            if (runs_unseen(project, frame) && !moment_is_within(mapping->map->at, frame->function))
                return UNMAPPED_UNSEEN;
            found = UNMAPPED_IN_SIGHT;
        }
    }
    return found;
}
