#include "frontend/progress.h"

#include <glib.h>
#include <stdbool.h>
#include <stdio.h>

static int64_t next_showing;
static bool is_shown;

void progress_show(unsigned done, unsigned total)
{
    int64_t now = g_get_monotonic_time();
    if (!next_showing)
        next_showing = now + G_TIME_SPAN_SECOND;
    if (now < next_showing)
        return;
    next_showing = now + G_TIME_SPAN_SECOND / 10;
    is_shown = true;
    fprintf(stderr, "\rclmigrate: parsed %u of %u files\033[K", done, total);
}

void progress_clear(void)
{
    if (is_shown)
        fputs("\r\033[K", stderr);
    is_shown = false;
}
