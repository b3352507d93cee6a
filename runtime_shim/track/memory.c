/* Memory records, then the sorted table of SVM allocations, then maps. */
#include "track/memory.h"

#include "checks/check.h"
#include "trace/writer.h"
#include "track/state.h"

#include <stdlib.h>
#include <string.h>

static Memory **allocations, *mapped;
static size_t allocation_count;

static void free_maps(Map **list)
{
    while (*list) {
        Map *map = *list;
        *list = map->next;
        free(map);
    }
}

static void unlist_mapped(const Memory *root)
{
    for (Memory **link = &mapped; *link; link = &(*link)->next_mapped)
        if (*link == root) {
            *link = root->next_mapped;
            return;
        }
}

/* The driver frees a root once the program has released it and all of its children. */
static void end_root(Memory *root)
{
    NOTIFY(root_ended, root);
    if (root->maps) {
        NOTIFY(maps_abandoned, root);
        unlist_mapped(root);
    }
    free_maps(&root->maps);
    free_maps(&root->unmaps);
    trace_forget(root);
}

static void memory_released(Object *object)
{
    Memory *memory = (Memory *)object, *root = memory->root;
    if (root != memory && root->children)
        root->children--;
    if (!memory_alive(root))
        end_root(root);
}

static void memory_destroy(Object *object)
{
    Memory *memory = (Memory *)object;
    if (memory->root != memory)
        object_drop(memory->root);
}

static Memory *add_root(ObjectKind kind, void *handle, size_t size, cl_mem_flags flags, Site made)
{
    Memory *memory = object_add(kind, handle, sizeof *memory, made);
    memory->object.released = memory_released;
    memory->object.destroy = memory_destroy;
    memory->root = memory;
    memory->range.end = size;
    memory->flags = flags;
    return memory;
}

Memory *memory_add(cl_mem handle, size_t size, cl_mem_flags flags, Site made)
{
    return add_root(OBJECT_MEMORY, handle, size, flags, made);
}

void memory_set_parent(Memory *child, Memory *parent, size_t origin, size_t size)
{
    child->root = object_hold(parent->root);
    child->root->children++;
    child->range = (Range){parent->range.start + origin, parent->range.start + origin + size};
    child->flags |= parent->flags & CL_MEM_READ_ONLY;
}

bool memory_alive(const Memory *memory)
{
    return memory->object.references || memory->children;
}

bool memory_needs_map(const Memory *memory)
{
    return !memory_is_svm(memory) || !(memory->flags & CL_MEM_SVM_FINE_GRAIN_BUFFER);
}

/* How many allocations start at or before the pointer. */
static size_t allocations_up_to(const void *pointer)
{
    size_t low = 0, high = allocation_count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if ((uintptr_t)allocations[middle]->object.handle <= (uintptr_t)pointer)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static void svm_released(Object *object)
{
    size_t after = allocations_up_to(object->handle);
    memmove(&allocations[after - 1], &allocations[after], (allocation_count-- - after) * sizeof *allocations);
    end_root((Memory *)object);
}

Memory *svm_add(void *pointer, size_t size, cl_svm_mem_flags flags, Site made)
{
    object_release(OBJECT_SVM, pointer); /* in case a callback of clEnqueueSVMFree freed it unseen */
    Memory *memory = add_root(OBJECT_SVM, pointer, size, flags, made);
    memory->object.released = svm_released;
    size_t at = allocations_up_to(pointer);
    allocations = reallocate(allocations, (allocation_count + 1) * sizeof *allocations);
    memmove(&allocations[at + 1], &allocations[at], (allocation_count++ - at) * sizeof *allocations);
    return allocations[at] = memory;
}

Memory *svm_holding(const void *pointer)
{
    size_t count = allocations_up_to(pointer);
    Memory *memory = count ? allocations[count - 1] : NULL;
    return memory && (uintptr_t)pointer - (uintptr_t)memory->object.handle < memory->range.end ? memory : NULL;
}

Memory *const *svm_allocations(size_t *count)
{
    *count = allocation_count;
    return allocations;
}

Map *map_open(Memory *memory, Map map)
{
    Memory *root = memory->root;
    if (!root->maps) {
        root->next_mapped = mapped;
        mapped = root;
    }
    map.object = memory->range;
    map.host_only = !memory->opaque;
    map.next = root->maps;
    root->maps = allocate(sizeof map);
    *root->maps = map;
    return root->maps;
}

Map *map_find(const Memory *memory, const void *pointer)
{
    Map *map = memory->root->maps;
    while (map && (map->pointer != pointer || map->object.start != memory->range.start))
        map = map->next;
    return map;
}

/* Whatever follows the new unmap follows an earlier one in its lane, so the list stays short. */
static bool superseded(const Map *old, const Map *new)
{
    bool covered = old->object.start >= new->object.start && old->object.end <= new->object.end;
    return old->stamp.lane == NO_LANE || stamp_precedes(old->stamp, NULL) ||
           (old->stamp.lane == new->stamp.lane &&covered && old->writable <= new->writable);
}

void map_close(Memory *memory, Map *map, Stamp unmap, Site site)
{
    Memory *root = memory->root;
    Map **link = &root->maps;
    while (*link != map)
        link = &(*link)->next;
    *link = map->next;
    if (!root->maps)
        unlist_mapped(root);

    map->stamp = unmap;
    map->site = site;
    for (link = &root->unmaps; *link;) {
        Map *old = *link;
        if (superseded(old, map)) {
            *link = old->next;
            free(old);
        } else {
            link = &old->next;
        }
    }
    map->next = NULL;
    *link = map;
}

Memory *mapped_roots(void)
{
    return mapped;
}
