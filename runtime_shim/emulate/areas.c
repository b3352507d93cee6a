/* The end of an area comes first, then the ways to make one. */
#include "emulate/areas.h"

#include "emulate/partings.h"
#include "emulate/stages.h"
#include "emulate/turns.h"
#include "track/state.h"

#include <stdatomic.h>
#include <stdlib.h>

static Sharing *sharings;
static atomic_bool any_slice;

/* Nothing can read the root any more, so writes that its stages still hold are dropped. */
static void end_sharing(Area *root)
{
    Sharing *sharing = root->sharing;
    while (sharing->stages)
        stage_remove(&sharing->stages);
    claims_clear(&sharing->writers);
    claims_clear(&sharing->late_writers);
    turns_clear(sharing);
    *sharing->link = sharing->next;
    if (sharing->next)
        sharing->next->link = sharing->link;
    free(sharing);
    root->sharing = NULL;
}

static bool is_watched(const Area *area)
{
    while (area && !area->has_destructor)
        area = area->parent;
    return area != NULL;
}

static void part_after(Area *area, Claim **users)
{
    for (const Claim *user = claims_current(users); user; user = user->next)
        parting_add(area->object.handle, stream_marker(user->stream));
    claims_clear(users);
}

void area_watch(Area *area)
{
    area->has_destructor = true;
    part_after(area, &area->bequeathed);
}

static void area_released(Object *object)
{
    Area *area = (Area *)object;
    if (is_watched(area))
        part_after(area, &area->users);
    for (const Claim *user = claims_current(&area->users); user; user = user->next)
        for (Area *heir = area->parent; heir; heir = heir->parent)
            claims_add(&heir->bequeathed, user->stream, user->range);
    claims_clear(&area->users);
    claims_clear(&area->bequeathed);
    if (area->sharing)
        end_sharing(area);
    if (area->recipe)
        release_buffer_later(area->parent->object.handle);
    record_release(area->devices);
    record_release(area->parent);
    area->devices = NULL;
    area->parent = NULL;
}

static void area_destroy(Object *object)
{
    Area *area = (Area *)object;
    while (area->maps) {
        OpenMap *map = area->maps;
        area->maps = map->next;
        free(map);
    }
    free(area->recipe);
    if (area->root != area)
        object_drop(area->root);
}

Area *area_add_root(cl_mem handle, size_t size, cl_mem_flags flags)
{
    Area *area = table_add(&records, OBJECT_MEMORY, handle, sizeof *area);
    area->object.released = area_released;
    area->object.destroy = area_destroy;
    area->root = area;
    area->range.end = size;
    area->access = flags & (KERNEL_ACCESS | HOST_ACCESS);
    area->exposed = flags & CL_MEM_USE_HOST_PTR;
    return area;
}

static Area *adopt(cl_mem handle)
{
    cl_mem_object_type type;
    cl_mem_flags flags;
    size_t size;
    if (below.clGetMemObjectInfo(handle, CL_MEM_TYPE, sizeof type, &type, NULL) || type != CL_MEM_OBJECT_BUFFER ||
        below.clGetMemObjectInfo(handle, CL_MEM_FLAGS, sizeof flags, &flags, NULL) ||
        below.clGetMemObjectInfo(handle, CL_MEM_SIZE, sizeof size, &size, NULL))
        return NULL;
    Area *area = area_add_root(handle, size, flags);
    area->adopted = area->exposed = true;
    return area;
}

Area *area_as_parent(cl_mem handle)
{
    Area *area = area_of(handle);
    if (area)
        area->object.references++;
    else if (!handle || !(area = adopt(handle)))
        return NULL;
    if (!area->root->devices) {
        cl_context context = NULL;
        below.clGetMemObjectInfo(handle, CL_MEM_CONTEXT, sizeof context, &context, NULL);
        area->root->devices = device_set_of(context);
    }
    return area;
}

static cl_mem_flags own_or_inherited(cl_mem_flags own, cl_mem_flags inherited, cl_mem_flags group)
{
    return own & group ? own & group : inherited & group;
}

Area *area_add_child(cl_mem handle, Area *parent, size_t origin, size_t size, cl_mem_flags flags)
{
    Area *area = area_add_root(handle, size, 0);
    area->root = object_hold(parent->root);
    area->parent = parent;
    parent->object.references++;
    area->range = (Range){parent->range.start + origin, parent->range.start + origin + size};
    area->access =
        own_or_inherited(flags, parent->access, KERNEL_ACCESS) | own_or_inherited(flags, parent->access, HOST_ACCESS);
    return area;
}

/* Commands on the root were not followed until now, so any queue that is busy may be writing to it. */
static void begin_sharing(Area *root)
{
    Sharing *sharing = root->sharing = allocate(sizeof *sharing);
    *sharing = (Sharing){.root = root, .next = sharings, .link = &sharings};
    if (sharings)
        sharings->link = &sharing->next;
    sharings = sharing;
    any_slice = true;
    for (Stream *stream = streams_first(); stream; stream = stream->next)
        if (stream->devices == root->devices && !stream->is_aside && stream->finished < stream->enqueued)
            claims_add(&sharing->writers, stream, root->range);
    for (const Claim *claim = claims_current(&root->devices->draining); claim; claim = claim->next)
        claims_add(&sharing->writers, claim->stream, root->range);
}

void area_emulate(Area *area, Site made)
{
    area->emulated = true;
    area->object.made = made;
    if (!area->root->sharing)
        begin_sharing(area->root);
}

bool slices_were_made(void)
{
    return any_slice;
}

Sharing *sharings_first(void)
{
    return sharings;
}
