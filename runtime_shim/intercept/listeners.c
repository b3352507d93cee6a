#include "intercept/listeners.h"

#include "checks/check.h"
#include "track/journal.h"
#include "track/state.h"

#include <stdio.h>

enum { MOST_REASONS = 16 };

static void tell_sliced(const Site *made, const cl_buffer_region *region)
{
    shim_lock();
    journal_totals()->emulated++;
    NOTIFY(sliced, made, region);
    shim_unlock();
}

static void tell_copied(const Site *made, size_t bytes)
{
    shim_lock();
    journal_totals()->copied += bytes;
    NOTIFY(copied, made, bytes);
    shim_unlock();
}

static void tell_fell_short(bool refused, const char *reason)
{
    shim_lock();
    NOTIFY(emulation_fell_short, refused, reason);
    shim_unlock();
}

const EmulationListener listener_for_checks = {tell_sliced, tell_copied, tell_fell_short};

static void print_refusal(bool refused, const char *reason)
{
    static const char *printed[MOST_REASONS];
    for (int i = 0; refused && i < MOST_REASONS && printed[i] != reason; i++)
        if (!printed[i]) {
            printed[i] = reason;
            fprintf(stderr, "clmigrate: error: a call on an emulated sub-buffer fails: %s\n", reason);
            return;
        }
}

const EmulationListener listener_for_production = {.fell_short = print_refusal};
