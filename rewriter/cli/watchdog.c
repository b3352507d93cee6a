/* A timer on the process's own CPU time, so the parser's workers and a suspended run do not count. */
#include "cli/watchdog.h"

#include "cli/options.h"

#include <fcntl.h>
#include <signal.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

/* docs/performance.md states these for users. */
enum { MOST_SECONDS = 600, MOST_MIB = 4096, WATCH_NANOSECONDS = 100 * 1000 * 1000 };

struct watchdog {
    timer_t timer;
    bool is_running;
    int statm; /* the peak that getrusage gives may be that of the process which started this one */
    long seconds, pages;
    const char *too_slow, *too_large;
};

static long resident_pages(int statm)
{
    char text[64] = "";
    const char *digit = pread(statm, text, sizeof text - 1, 0) > 0 ? strchr(text, ' ') : NULL;
    long pages = 0;
    while (digit && *++digit >= '0')
        pages = pages * 10 + (*digit - '0');
    return pages;
}

static void watch(int number, siginfo_t *signal, void *context)
{
    (void)number;
    (void)context;
    const struct watchdog *watchdog = signal->si_code == SI_TIMER ? signal->si_value.sival_ptr : NULL;
    struct timespec used;
    if (!watchdog || clock_gettime(CLOCK_PROCESS_CPUTIME_ID, &used) != 0)
        return;
    const char *message = resident_pages(watchdog->statm) >= watchdog->pages ? watchdog->too_large
                          : used.tv_sec >= watchdog->seconds                 ? watchdog->too_slow
                                                                             : NULL;
    if (!message)
        return;
    ssize_t written = write(STDERR_FILENO, message, strlen(message));
    (void)written;
    _exit(STATUS_FAILED);
}

static const char *message_for(struct arena *arena, long limit, const char *unit)
{
    const char *message = error_message(arena,
                                        "there is no answer within the limit of %ld %s, and no file was changed; leave "
                                        "folders out with --exclude, or raise --budget",
                                        limit, unit);
    return arena_printf(arena, "%s\n", message);
}

struct watchdog *watchdog_start(struct arena *arena, const struct settings *settings)
{
    /* A low budget asks for less proof, and not for no answer. */
    enum { LEAST_SECONDS = 60, LEAST_MIB = 1024 };
    struct watchdog *watchdog = ARENA_NEW(arena, struct watchdog);
    watchdog->seconds = MAX(settings_budget(settings, MOST_SECONDS), LEAST_SECONDS);
    long mib = MAX(settings_budget(settings, MOST_MIB), LEAST_MIB);
    watchdog->pages = (mib << 20) / sysconf(_SC_PAGESIZE);
    watchdog->statm = open("/proc/self/statm", O_RDONLY | O_CLOEXEC);
    watchdog->too_slow = message_for(arena, watchdog->seconds, "s of CPU time");
    watchdog->too_large = message_for(arena, mib, "MiB of memory");
    sigaction(SIGVTALRM, &(struct sigaction){.sa_sigaction = watch, .sa_flags = SA_SIGINFO | SA_RESTART}, NULL);
    struct sigevent event = {.sigev_notify = SIGEV_SIGNAL, .sigev_signo = SIGVTALRM, .sigev_value.sival_ptr = watchdog};
    watchdog->is_running = timer_create(CLOCK_PROCESS_CPUTIME_ID, &event, &watchdog->timer) == 0;
    if (watchdog->is_running)
        timer_settime(watchdog->timer, 0, &(struct itimerspec){{0, WATCH_NANOSECONDS}, {0, WATCH_NANOSECONDS}}, NULL);
    return watchdog;
}

void watchdog_stop(struct watchdog *watchdog)
{
    if (watchdog->is_running)
        timer_delete(watchdog->timer);
    if (watchdog->statm >= 0)
        close(watchdog->statm);
}
