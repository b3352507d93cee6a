/* Host writes through a map that was made for reading.
 *
 * The bytes are sealed when the host first knows that the map has ended, which is before it may
 * touch them, and are compared at the unmap. */
#include "checks/check.h"

#include "track/state.h"

static uint64_t hash_of(const Map *map)
{
    return digest(0, map->pointer, range_size(map->range));
}

static void mapped(Map *map)
{
    if (!map->writable && map->host_only && !map->seal.taken && stamp_precedes(map->stamp, NULL))
        map->seal = (Seal){true, hash_of(map)};
}

static void host_waited(const Clock *clock)
{
    (void)clock;
    for (const Memory *root = mapped_roots(); root; root = root->next_mapped)
        for (Map *map = root->maps; map && memory_needs_map(root); map = map->next)
            mapped(map);
}

/* Where memory is shared with the device, a command's writes show through the map too. */
static void using_memory(const Command *command, const Use *use, const Clock *clock)
{
    (void)command;
    (void)clock;
    if (use->access != ACCESS_MAP_WRITE && use->access < ACCESS_MAY_WRITE)
        return;
    for (Map *map = use->memory->root->maps; map; map = map->next)
        map->host_only &= !ranges_overlap(map->range, use->range);
}

/* A map is the usual way to get pinned memory, and a download into it is no write by the host. */
static void writing_to_host(const void *pointer, size_t size)
{
    Range written = {(uintptr_t)pointer, (uintptr_t)pointer + size};
    for (const Memory *root = mapped_roots(); root; root = root->next_mapped)
        for (Map *map = root->maps; map; map = map->next) {
            uintptr_t start = (uintptr_t)map->pointer;
            map->host_only &= !ranges_overlap((Range){start, start + range_size(map->range)}, written);
        }
}

static void unmapping(const Memory *memory, Map *map)
{
    if (!map)
        return;
    Subject subject = about_this_call();
    subject.related = &map->site;
    if (map->host_only && map->seal.taken && memory_needs_map(memory) && hash_of(map) != map->seal.hash)
        report(&read_map_written_check, subject, "the host wrote through a map that has only CL_MAP_READ");
    map->host_only = false;
}

const Check read_map_written_check = {
    .name = "read-map-written",
    .level = LEVEL_ERROR,
    .summary = "The host writes through a read-only map",
    .explanation = "A discrete GPU does not copy a read-only map back, so the writes are lost; a device that shares\n"
                   "memory with the host keeps them. Add CL_MAP_WRITE to the map's flags.\n",
    .mapped = mapped,
    .host_waited = host_waited,
    .using_memory = using_memory,
    .writing_to_host = writing_to_host,
    .unmapping = unmapping,
};
