/* Hands tasks to workers and watches them. A worker limits its own CPU time; its memory and its waiting are watched
 * from here. One that crashes or overruns is replaced. */
#include "frontend/pool.h"

#include "frontend/limits.h"
#include "frontend/progress.h"

#include <poll.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

enum {
    MOST_WORKERS = 64,
    WATCHES_PER_SECOND = 10,
    RETIREMENT_MIB = 350, /* malloc keeps what one large file needed */
    LOADER_FAILURE = 127,
};

struct worker {
    GPid process; /* 0 if it is not running */
    int socket;
    struct task *task;
    struct timespec cpu_time;
    unsigned idle_watches;
};

static struct worker workers[MOST_WORKERS];
static const char *failure;

const char *pool_program(void)
{
    g_autofree char *self = g_file_read_link("/proc/self/exe", NULL);
    g_autofree char *folder = g_path_get_dirname(self ? self : "");
    g_autofree char *path = g_canonicalize_filename("../" CLMIGRATE_PARTS "/clmigrate-parser", folder);
    return g_intern_string(path);
}

static bool start(struct worker *worker, bool is_verbose)
{
    g_autoptr(GError) error = NULL;
    int ends[2];
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0) {
        failure = "the parser could not be started: too many open files";
        return false;
    }
    GSpawnFlags flags = G_SPAWN_DO_NOT_REAP_CHILD | G_SPAWN_LEAVE_DESCRIPTORS_OPEN | G_SPAWN_STDOUT_TO_DEV_NULL |
                        (is_verbose ? 0 : G_SPAWN_STDERR_TO_DEV_NULL);
    char *command[] = {(char *)pool_program(), NULL};
    g_spawn_async_with_fds(NULL, command, NULL, flags, NULL, NULL, &worker->process, ends[1], -1, -1, &error);
    close(ends[1]);
    worker->socket = ends[0];
    if (!error)
        return true;
    g_autofree char *text = g_strdup_printf("the parser could not be started: %s", error->message);
    failure = g_intern_string(text);
    close(ends[0]);
    worker->process = 0;
    return false;
}

static int stop(struct worker *worker)
{
    int status = 0;
    kill(worker->process, SIGKILL);
    waitpid(worker->process, &status, 0);
    close(worker->socket);
    *worker = (struct worker){0};
    return status;
}

static const char *cause_of_death(int status)
{
    if (WIFEXITED(status) && WEXITSTATUS(status) == LOADER_FAILURE)
        return failure = "the parser could not load libclang; --verbose shows why";
    if (!WIFSIGNALED(status))
        return WEXITSTATUS(status) == EXIT_STACK_OVERFLOW ? NESTING_FAILURE : "the parser gave up on it";
    if (WTERMSIG(status) == SIGPROF)
        return TIME_FAILURE;
    g_autofree char *text = g_strdup_printf("the parser crashed on it (%s)", strsignal(WTERMSIG(status)));
    return g_intern_string(text);
}

static void fail(struct worker *worker, const char *cause)
{
    struct task *task = worker->task;
    int status = stop(worker);
    task->failure = cause ? cause : cause_of_death(status);
}

static void assign(struct worker *worker, struct task *task, bool is_verbose)
{
    if (failure || (!worker->process && !start(worker, is_verbose))) {
        task->failure = failure;
        return;
    }
    g_autoptr(GBytes) message = job_encode(task->job);
    worker->task = task;
    worker->idle_watches = 0;
    message_send(worker->socket, message);
}

static long resident_mib(const struct worker *worker)
{
    g_autofree char *path = g_strdup_printf("/proc/%d/statm", worker->process), *text = NULL;
    const char *resident = g_file_get_contents(path, &text, NULL, NULL) ? strchr(text, ' ') : NULL;
    return resident ? strtol(resident, NULL, 10) * sysconf(_SC_PAGESIZE) >> 20 : 0;
}

static void hear(struct worker *worker)
{
    worker->task->entry = message_receive(worker->socket);
    if (!worker->task->entry) {
        fail(worker, NULL);
        return;
    }
    worker->task = NULL;
    if (resident_mib(worker) > RETIREMENT_MIB)
        stop(worker);
}

/* Watches are counted rather than timed, so that a suspended run is not taken for a stalled one. */
static void watch(struct worker *worker)
{
    struct timespec before = worker->cpu_time;
    clockid_t clock;
    bool is_measured =
        clock_getcpuclockid(worker->process, &clock) == 0 && clock_gettime(clock, &worker->cpu_time) == 0;
    bool is_idle =
        is_measured && before.tv_sec == worker->cpu_time.tv_sec && before.tv_nsec == worker->cpu_time.tv_nsec;
    worker->idle_watches = is_idle ? worker->idle_watches + 1 : 0;
    if (worker->idle_watches > STALL_SECONDS_LIMIT * WATCHES_PER_SECOND)
        fail(worker, STALL_FAILURE);
    else if (resident_mib(worker) > MEMORY_MIB_LIMIT)
        fail(worker, MEMORY_FAILURE);
}

static void wait_for_news(unsigned count)
{
    static int64_t next_watch;
    struct pollfd sockets[MOST_WORKERS];
    for (unsigned i = 0; i < count; i++)
        sockets[i] = (struct pollfd){.fd = workers[i].task ? workers[i].socket : -1, .events = POLLIN};
    poll(sockets, count, 1000 / WATCHES_PER_SECOND);
    bool is_due = g_get_monotonic_time() >= next_watch;
    if (is_due)
        next_watch = g_get_monotonic_time() + G_TIME_SPAN_SECOND / WATCHES_PER_SECOND;
    for (unsigned i = 0; i < count; i++) {
        if (sockets[i].revents)
            hear(&workers[i]);
        else if (workers[i].task && is_due)
            watch(&workers[i]);
    }
}

void pool_run(const GPtrArray *tasks, const struct settings *settings)
{
    unsigned count = CLAMP(settings->jobs, 1, MOST_WORKERS);
    for (unsigned next = 0, busy = 0; busy || next < tasks->len;) {
        busy = 0;
        for (unsigned i = 0; i < count; i++) {
            if (!workers[i].task && next < tasks->len)
                assign(&workers[i], tasks->pdata[next++], settings->verbose);
            busy += workers[i].task != NULL;
        }
        const struct task *latest = tasks->pdata[next - 1];
        progress_update("parsing", next - busy, tasks->len, latest->job->source->name);
        if (busy)
            wait_for_news(count);
    }
    progress_clear();
}

const char *pool_failure(void)
{
    return failure;
}

void pool_stop(void)
{
    for (unsigned i = 0; i < MOST_WORKERS; i++)
        if (workers[i].process)
            stop(&workers[i]);
}
