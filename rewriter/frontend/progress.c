#include "frontend/progress.h"

#include <stdio.h>
#include <sys/ioctl.h>
#include <unistd.h>

enum { QUIET_TIME = G_USEC_PER_SEC, REDRAW_TIME = G_USEC_PER_SEC / 10, USUAL_WIDTH = 80 };

struct progress progress_start(const struct settings *settings)
{
    return (struct progress){.next_draw = settings->show_progress ? g_get_monotonic_time() + QUIET_TIME : 0};
}

/* A line that wrapped could not be taken away. */
static int terminal_width(void)
{
    struct winsize size;
    return ioctl(STDERR_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col ? size.ws_col : USUAL_WIDTH;
}

void progress_update(struct progress *progress, const char *activity, unsigned done, unsigned total, const char *name)
{
    if (!progress->next_draw || g_get_monotonic_time() < progress->next_draw)
        return;
    g_autofree char *line = g_strdup_printf("%s %u/%u %s", activity, done, total, name);
    for (char *at = line; *at; at++)
        if (!g_ascii_isprint(*at))
            *at = '?';
    fprintf(stderr, "\r\033[K%.*s", terminal_width() - 1, line);
    progress->next_draw = g_get_monotonic_time() + REDRAW_TIME;
    progress->is_drawn = true;
}

void progress_clear(struct progress *progress)
{
    if (progress->is_drawn)
        fputs("\r\033[K", stderr);
    progress->is_drawn = false;
}
