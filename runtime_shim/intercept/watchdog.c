#include "intercept/watchdog.h"

#include "checks/check.h"
#include "track/state.h"

#include <pthread.h>
#include <signal.h>
#include <unistd.h>

enum { SECONDS_BESIDE_HOST = 20, SECONDS_BESIDE_COMMANDS = 60, EXIT_STALLED = 2 };

static const Command *watched;
static unsigned seconds, limit;
static bool started;

static void *watch(void *unused)
{
    for (;;) {
        sleep(1);
        shim_lock();
        if (watched && seconds++ == limit) {
            NOTIFY(stalled, watched, limit);
            _exit(EXIT_STALLED);
        }
        shim_unlock();
    }
    return unused;
}

/* The program's signals are not for this thread. */
static void start_thread(void)
{
    sigset_t all, old;
    pthread_t thread;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &old);
    started = pthread_create(&thread, NULL, watch, NULL) == 0;
    pthread_sigmask(SIG_SETMASK, &old, NULL);
    if (started)
        pthread_detach(thread);
}

static bool shares_with_host(const Command *command)
{
    for (const Use *use = command->uses; command->kernel && use < command->uses + command->use_count; use++) {
        const Memory *root = use->memory->root;
        if (memory_is_svm(root) || root->maps || root->flags & CL_MEM_USE_HOST_PTR)
            return true;
    }
    return command->kernel && command->kernel->has_system_memory;
}

/* 0 for none. */
static unsigned limit_for(const Command *command, bool is_native)
{
    if (settings.timeout)
        return settings.timeout;
    if (is_native || shares_with_host(command))
        return SECONDS_BESIDE_HOST;
    return command->kernel && commands_can_overlap() ? SECONDS_BESIDE_COMMANDS : 0;
}

void watchdog_begin(const Command *command, bool is_native)
{
    shim_lock();
    limit = limit_for(command, is_native);
    watched = limit ? command : NULL;
    seconds = 0;
    if (watched && !started)
        start_thread();
    shim_unlock();
}

void watchdog_end(void)
{
    watched = NULL;
}

void watchdog_leave(void)
{
    watched = NULL;
    started = false;
}
