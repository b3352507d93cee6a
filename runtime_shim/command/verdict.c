/* Text first, then JSON. */
#include "command/verdict.h"

#include "command/json.h"

#include <inttypes.h>

static const char *const difference_names[] = {
    [DIFFERENCE_MISSING] = "missing-launch", [DIFFERENCE_EXTRA] = "extra-launch",
    [DIFFERENCE_KERNEL] = "other-launch",    [DIFFERENCE_INPUT] = "input",
    [DIFFERENCE_OUTPUT] = "output",
};

bool verdict_is_fault(const Verification *verification)
{
    return verification->comparison.difference || session_failed(&verification->sessions[MIGRATED]) ||
           verification->findings[MIGRATED].count;
}

static void write_mismatch(FILE *out, const Comparison *comparison)
{
    const TraceSlice *slice = &comparison->slice, *moved = &comparison->migrated_slice;
    const Mismatch *mismatch = &comparison->mismatch;
    if (slice->argument != NO_ARGUMENT)
        fprintf(out, ", argument %d", slice->argument);
    if (*slice->parameter)
        fprintf(out, " (%s)", slice->parameter);
    fprintf(out, ": bytes %zu to %zu of the parent differ %s the launch\n", mismatch->first, mismatch->last,
            comparison->difference == DIFFERENCE_INPUT ? "before" : "after");
    fprintf(out, "  %zu of the %zu that differ lie outside the slice, which is bytes %" PRIu64 " to %" PRIu64 "\n",
            comparison->outside, mismatch->count, slice->start, slice->end - 1);
    if (moved->start != slice->start)
        fprintf(out, "  the migrated program's slice starts at byte %" PRIu64 "\n", moved->start);
    if (comparison->difference == DIFFERENCE_INPUT)
        fputs("  no earlier launch is the cause: look at the transfers and maps since the last one\n", out);
}

static void write_difference(FILE *out, const Comparison *comparison, const Location *location)
{
    write_location(out, location);
    fprintf(out, "error: launch %" PRIu64 ", kernel %s", comparison->launch,
            *comparison->kernel ? comparison->kernel : comparison->migrated_kernel);
    if (comparison->difference == DIFFERENCE_MISSING)
        fputs(": the migrated program never makes this launch\n", out);
    else if (comparison->difference == DIFFERENCE_EXTRA)
        fputs(": the original never makes this launch\n", out);
    else if (comparison->difference == DIFFERENCE_KERNEL)
        fprintf(
            out,
            ": the migrated program launches %s here, and the name, the buffer arguments or a parent's size differ\n",
            comparison->migrated_kernel);
    else
        write_mismatch(out, comparison);
}

static void write_caveats(FILE *out, const Verification *verification)
{
    const Comparison *comparison = &verification->comparison;
    uint64_t unread = verification->findings[ORIGINAL].totals.uninspected;
    if (unread < verification->findings[MIGRATED].totals.uninspected)
        unread = verification->findings[MIGRATED].totals.uninspected;
    if (comparison->unstable_launches)
        fprintf(out,
                "clmigrate: warning: the original is nondeterministic from launch %" PRIu64
                ", kernel %s; the bytes that it affects were left out of %" PRIu64 " launch%s\n",
                comparison->first_unstable, comparison->unstable_kernel, comparison->unstable_launches,
                plural(comparison->unstable_launches, "es"));
    if (unread)
        fprintf(out,
                "clmigrate: warning: %" PRIu64 " launch%s could not be compared in full: a buffer was mapped, or the "
                "launch came from a callback or waited for a user event\n",
                unread, plural(unread, "es"));
    write_gaps(out, &verification->findings[MIGRATED]);
    if (verification->emulated)
        fputs("clmigrate: note: the original does not work on this device, so it ran with its misaligned sub-buffers "
              "emulated\n",
              out);
    if (verification->zero_filled)
        fputs("clmigrate: warning: the original works only if memory that it never wrote is zero\n", out);
}

static void write_totals(FILE *out, const char *name, const Totals *totals)
{
    fprintf(out, "%-8s %10" PRIu64 " %13" PRIu64 " %11.3f ms\n", name, totals->launches, totals->sub_buffers,
            (double)totals->nanoseconds / 1e6);
}

void write_verdict(FILE *out, const Verification *verification)
{
    const Comparison *comparison = &verification->comparison;
    const Session *migrated = &verification->sessions[MIGRATED];
    if (comparison->difference)
        write_difference(out, comparison, &verification->location);
    for (size_t i = 0; i < verification->findings[MIGRATED].count; i++)
        write_finding(out, &verification->findings[MIGRATED].items[i]);
    if (session_failed(migrated)) {
        fprintf(out, "clmigrate: error: the migrated program %s\n", session_ending(migrated));
        session_show_log(migrated, out);
    }
    write_caveats(out, verification);
    fprintf(out, "%-8s %10s %13s %14s\n", "", "launches", "sub-buffers", "kernel time");
    write_totals(out, "before", &verification->findings[ORIGINAL].totals);
    write_totals(out, "after", &verification->findings[MIGRATED].totals);
    if (verdict_is_fault(verification))
        fputs("The migrated program does not behave like the original.\n", out);
    else
        fprintf(out, "No difference in %" PRIu64 " launch%s.\n", comparison->compared,
                plural(comparison->compared, "es"));
}

static void write_difference_json(FILE *out, const Comparison *comparison, const Location *location)
{
    const TraceSlice *slice = &comparison->slice;
    fprintf(out, "{\"launch\": %" PRIu64, comparison->launch);
    json_write_member(out, "kind", difference_names[comparison->difference]);
    json_write_member(out, "kernel", comparison->kernel);
    json_write_member(out, "migrated_kernel", comparison->migrated_kernel);
    write_location_json(out, location);
    if (comparison->difference >= DIFFERENCE_INPUT) {
        fprintf(out, ",\n    \"argument\": %d", slice->argument);
        json_write_member(out, "parameter", slice->parameter);
        fprintf(out, ", \"first_byte\": %zu, \"last_byte\": %zu, \"bytes\": %zu, \"bytes_outside_slice\": %zu,\n",
                comparison->mismatch.first, comparison->mismatch.last, comparison->mismatch.count, comparison->outside);
        fprintf(out,
                "    \"slice_start\": %" PRIu64 ", \"slice_size\": %" PRIu64 ", \"migrated_slice_start\": %" PRIu64,
                slice->start, slice->end - slice->start, comparison->migrated_slice.start);
    }
    fputc('}', out);
}

static void write_run_json(FILE *out, const char *name, const Verification *verification, int run)
{
    const Totals *totals = &verification->findings[run].totals;
    fprintf(out,
            "  \"%s\": {\"launches\": %" PRIu64 ", \"unread_launches\": %" PRIu64 ", \"sub_buffers\": %" PRIu64
            ", \"kernel_nanoseconds\": %" PRIu64 ", \"exit_status\": %d, \"signal\": %d},\n",
            name, totals->launches, totals->uninspected, totals->sub_buffers, totals->nanoseconds,
            verification->sessions[run].exit_status, verification->sessions[run].signal);
}

void write_verdict_json(FILE *out, const Verification *verification)
{
    const Comparison *comparison = &verification->comparison;
    fprintf(out, "{\n  \"version\": 1,\n  \"verdict\": \"%s\",\n",
            verdict_is_fault(verification) ? "different" : "same");
    fprintf(out, "  \"compared_launches\": %" PRIu64 ",\n  \"nondeterministic_launches\": %" PRIu64 ",\n",
            comparison->compared, comparison->unstable_launches);
    fprintf(out, "  \"emulated\": %s,\n", verification->emulated ? "true" : "false");
    fprintf(out, "  \"needs_zeroed_memory\": %s,\n  \"difference\": ", verification->zero_filled ? "true" : "false");
    if (comparison->difference)
        write_difference_json(out, comparison, &verification->location);
    fputs(comparison->difference ? ",\n" : "null,\n", out);
    write_run_json(out, "before", verification, ORIGINAL);
    write_run_json(out, "after", verification, MIGRATED);
    fputs("  ", out);
    write_findings_json(out, &verification->findings[MIGRATED]);
    fputs("\n}\n", out);
}
