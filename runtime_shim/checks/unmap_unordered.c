/* A command that may start before the unmap of its memory has ended.
 *
 * A command behind a user event is only a suspect: it is cleared if the host has waited for the unmap
 * by the time it sets the last such event. */
#include "checks/check.h"

#include "track/state.h"

#include <stdlib.h>

enum { MOST_SUSPECTS = 1024 };

typedef struct {
    Subject subject;
    Site site, unmap_site;
    Stamp unmap;
    uint64_t gates;
} Suspect;

static Suspect *suspects;
static size_t suspect_count;

static void accuse(Subject subject, const char *call)
{
    subject.doubtful |= order_has_unseen();
    report(&unmap_unordered_check, subject, "nothing orders %s after the unmap of its memory", call);
}

static bool conflicts(const Map *unmap, const Use *use)
{
    bool by_region = memory_is_svm(use->memory) || use->access < ACCESS_READ;
    bool overlaps =
        by_region ? ranges_overlap(unmap->range, use->range) : ranges_overlap(unmap->object, use->memory->range);
    return overlaps && (unmap->writable || use->access >= ACCESS_MAY_WRITE);
}

static void judge(Subject subject, const Map *unmap, const Clock *clock)
{
    subject.related = &unmap->site;
    if (!clock_gated(clock)) {
        accuse(subject, innermost->call.name);
    } else if (suspect_count < MOST_SUSPECTS) {
        suspects = reallocate(suspects, (suspect_count + 1) * sizeof *suspects);
        suspects[suspect_count++] = (Suspect){subject, site_here(), unmap->site, unmap->stamp, clock->gates};
    }
}

static void using_memory(const Command *command, const Use *use, const Clock *clock)
{
    const Map *unmap = use->memory->root->unmaps;
    if (!unmap || use->access == ACCESS_UNMAP || !memory_needs_map(use->memory))
        return;
    for (; unmap; unmap = unmap->next) {
        if (unmap->stamp.lane == NO_LANE || stamp_may_precede(unmap->stamp, clock) || !conflicts(unmap, use))
            continue;
        Subject subject = about_use(command, use);
        subject.doubtful = !unmap->writable && use->access == ACCESS_MAY_WRITE;
        judge(subject, unmap, clock);
    }
}

static void gate_opened(uint64_t gate)
{
    size_t kept = 0;
    for (size_t i = 0; i < suspect_count; i++) {
        Suspect *suspect = &suspects[i];
        suspect->gates &= ~gate;
        if (suspect->gates) {
            suspects[kept++] = *suspect;
        } else if (!stamp_may_precede(suspect->unmap, NULL)) {
            suspect->subject.site = &suspect->site;
            suspect->subject.related = &suspect->unmap_site;
            accuse(suspect->subject, suspect->site.call);
        }
    }
    suspect_count = kept;
}

const Check unmap_unordered_check = {
    .name = "unmap-unordered",
    .level = LEVEL_ERROR,
    .summary = "A command is not ordered after the unmap of its memory",
    .explanation = "An unmap is a command like any other, and on a discrete GPU it carries the data. The check goes\n"
                   "by queue order, events, barriers and host waits, so it fires even when the timing was lucky.\n"
                   "On another queue, wait for the unmap's event and flush its queue: a barrier does not help.\n"
                   "On an out-of-order queue, a barrier or the event will do.\n",
    .using_memory = using_memory,
    .gate_opened = gate_opened,
};
