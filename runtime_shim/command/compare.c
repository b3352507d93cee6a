/* Read from the bottom: for each launch, match its shape, then compare each parent before and after it.
 *
 * Two runs of a racy kernel agree in some bytes by chance. So where the original's runs differ, the
 * whole slice that the kernel could write is left out, until the two agree on the parent again. */
#include "command/compare.h"

#include <stdlib.h>
#include <string.h>

enum { UNSTABLE_GRAIN = 64 };

typedef struct {
    Comparison *result;
    Replay *replays;
    const Tolerance *tolerance;
    bool after, compared, unstable;
} Walk;

static const TraceSlice *slice_of(const Walk *walk, int run, size_t index)
{
    return &walk->replays[run].launch->slices[index];
}

static size_t slice_count(const Walk *walk)
{
    return walk->replays[ORIGINAL].slice_count;
}

static bool share_parent(const Walk *walk, size_t a, size_t b)
{
    return slice_of(walk, ORIGINAL, a)->buffer == slice_of(walk, ORIGINAL, b)->buffer &&
           slice_of(walk, MIGRATED, a)->buffer == slice_of(walk, MIGRATED, b)->buffer;
}

static void mark_instability(Walk *walk, size_t index, Contents *original, const Contents *repeat)
{
    if (!memcmp(original->bytes, repeat->bytes, original->size)) {
        mark_stable(original);
        return;
    }
    for (size_t i = index; walk->after && i < slice_count(walk); i++) {
        const TraceSlice *slice = slice_of(walk, ORIGINAL, i);
        if (share_parent(walk, index, i) && slice->writable &&
            find_mismatch(original, repeat, slice->start, slice->end, walk->tolerance).count)
            mark_unstable(original, slice->start, slice->end);
    }
    Mismatch rest = find_mismatch(original, repeat, 0, original->size, walk->tolerance);
    if (rest.count)
        mark_unstable(original, rest.first & ~(size_t)(UNSTABLE_GRAIN - 1), (rest.last | (UNSTABLE_GRAIN - 1)) + 1);
    walk->unstable |= original->unstable != NULL;
}

/* Of the arguments that share the parent: one that has moved, else a writable one, else the nearest. */
static size_t likeliest_slice(const Walk *walk, size_t index, size_t at, size_t size)
{
    size_t best = index, least = SIZE_MAX;
    for (size_t i = index; i < slice_count(walk); i++) {
        const TraceSlice *slice = slice_of(walk, ORIGINAL, i);
        size_t cost = at < slice->start ? slice->start - at : at >= slice->end ? at + 1 - slice->end : 0;
        cost += slice->writable ? 0 : size;
        cost += slice->start == slice_of(walk, MIGRATED, i)->start ? 2 * size : 0;
        if (share_parent(walk, index, i) && cost < least) {
            least = cost;
            best = i;
        }
    }
    return best;
}

/* The comparison ends here, so the slice can be masked to count what lies outside it. */
static void describe_mismatch(const Walk *walk, size_t index, Contents *original, const Contents *migrated)
{
    Comparison *result = walk->result;
    size_t culprit = likeliest_slice(walk, index, result->mismatch.first, original->size);
    result->slice = *slice_of(walk, ORIGINAL, culprit);
    result->migrated_slice = *slice_of(walk, MIGRATED, culprit);
    mark_unstable(original, result->slice.start, result->slice.end);
    result->outside = find_mismatch(original, migrated, 0, original->size, walk->tolerance).count;
}

static bool lacks_bytes(const Walk *walk, size_t index)
{
    for (int run = 0; run < RUNS; run++)
        if (replay_lacks_bytes(&walk->replays[run], replay_parent(&walk->replays[run], index)))
            return true;
    return false;
}

static Difference compare_digests(Walk *walk, size_t index, Contents *original)
{
    uint64_t expected = replay_digest(&walk->replays[ORIGINAL], original);
    for (int run = REPEAT; run < RUNS; run++)
        if (replay_digest(&walk->replays[run], replay_parent(&walk->replays[run], index)) != expected)
            return DIFFERENCE_DIGEST;
    mark_stable(original);
    walk->compared = true;
    return DIFFERENCE_NONE;
}

static Difference compare_parent(Walk *walk, size_t index)
{
    Contents *original = replay_parent(&walk->replays[ORIGINAL], index);
    const Contents *repeat = replay_parent(&walk->replays[REPEAT], index),
                   *migrated = replay_parent(&walk->replays[MIGRATED], index);
    if (!original || !repeat || !migrated)
        return DIFFERENCE_NONE;
    if (original->size != repeat->size)
        return DIFFERENCE_UNREPEATABLE;
    if (original->size != migrated->size)
        return DIFFERENCE_KERNEL;
    for (size_t i = index; i < slice_count(walk); i++)
        if (share_parent(walk, index, i))
            note_reals(original, slice_of(walk, ORIGINAL, i), walk->tolerance);
    if (lacks_bytes(walk, index))
        return compare_digests(walk, index, original);
    mark_instability(walk, index, original, repeat);
    walk->compared = true;
    walk->result->mismatch = find_mismatch(original, migrated, 0, original->size, walk->tolerance);
    if (!walk->result->mismatch.count)
        return DIFFERENCE_NONE;
    describe_mismatch(walk, index, original, migrated);
    return walk->after ? DIFFERENCE_OUTPUT : DIFFERENCE_INPUT;
}

static Difference compare_parents(Walk *walk)
{
    for (size_t index = 0; index < slice_count(walk); index++) {
        size_t first = 0;
        while (!share_parent(walk, first, index))
            first++;
        Difference difference = first == index ? compare_parent(walk, index) : DIFFERENCE_NONE;
        if (difference)
            return difference;
    }
    return DIFFERENCE_NONE;
}

static bool same_shape(const Walk *walk, int run)
{
    const Replay *original = &walk->replays[ORIGINAL], *other = &walk->replays[run];
    if (strcmp(original->launch->kernel, other->launch->kernel) != 0 || original->slice_count != other->slice_count)
        return false;
    for (size_t i = 0; i < slice_count(walk); i++) {
        const TraceSlice *a = slice_of(walk, ORIGINAL, i), *b = slice_of(walk, run, i);
        if (a->argument != b->argument || (run == REPEAT && (a->start != b->start || a->end != b->end)))
            return false;
    }
    return true;
}

static Difference compare_shapes(const Walk *walk, const bool *launched)
{
    if (walk->replays[ORIGINAL].damaged || walk->replays[REPEAT].damaged || walk->replays[MIGRATED].damaged)
        return DIFFERENCE_DAMAGED;
    if (launched[ORIGINAL] != launched[REPEAT] || (launched[ORIGINAL] && !same_shape(walk, REPEAT)))
        return DIFFERENCE_UNREPEATABLE;
    if (launched[ORIGINAL] != launched[MIGRATED])
        return launched[ORIGINAL] ? DIFFERENCE_MISSING : DIFFERENCE_EXTRA;
    return launched[ORIGINAL] && !same_shape(walk, MIGRATED) ? DIFFERENCE_KERNEL : DIFFERENCE_NONE;
}

static Difference compare_launch(Walk *walk)
{
    Difference difference = compare_parents(walk);
    for (int run = 0; run < RUNS && !difference; run++)
        if (!replay_past_launch(&walk->replays[run]))
            difference = DIFFERENCE_DAMAGED;
    walk->after = true;
    if (!difference)
        difference = compare_parents(walk);
    Comparison *result = walk->result;
    result->compared += walk->compared;
    if (walk->unstable && !result->unstable_launches++) {
        result->first_unstable = result->launch;
        memcpy(result->unstable_kernel, result->kernel, NAME_SIZE);
    }
    return difference;
}

static void note_launch(Comparison *result, const Replay *replays, const bool *launched)
{
    result->launch++;
    result->launch_in_process = replays[ORIGINAL].launch_count;
    result->place = (Place){0};
    *result->kernel = *result->migrated_kernel = '\0';
    if (launched[ORIGINAL])
        memcpy(result->kernel, replays[ORIGINAL].launch->kernel, NAME_SIZE);
    if (launched[MIGRATED]) {
        memcpy(result->migrated_kernel, replays[MIGRATED].launch->kernel, NAME_SIZE);
        result->place = replays[MIGRATED].launch->place;
        result->process = replays[MIGRATED].next_process - 1;
    }
}

void compare_traces(Comparison *comparison, Replay replays[RUNS], const Tolerance *tolerance)
{
    *comparison = (Comparison){0};
    for (bool more = true; more && !comparison->difference;) {
        Walk walk = {.result = comparison, .replays = replays, .tolerance = tolerance};
        bool launched[RUNS];
        for (int run = 0; run < RUNS; run++)
            launched[run] = replay_to_launch(&replays[run]);
        more = launched[ORIGINAL] || launched[REPEAT] || launched[MIGRATED];
        if (more)
            note_launch(comparison, replays, launched);
        comparison->difference = compare_shapes(&walk, launched);
        if (more && !comparison->difference)
            comparison->difference = compare_launch(&walk);
    }
}
