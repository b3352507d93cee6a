/* Hands tasks to workers and watches them. A worker limits its own CPU time; its memory and its waiting are watched
 * from here. One that crashes or overruns is replaced. */
#include "frontend/pool.h"

#include "frontend/limits.h"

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

struct pool {
    struct worker workers[MOST_WORKERS];
    unsigned count;
    bool is_verbose;
    GQueue waiting, finished; /* struct task */
    int64_t next_watch;
    const char *failure;
};

struct pool *pool_new(struct arena *arena, const struct settings *settings)
{
    struct pool *pool = ARENA_NEW(arena, struct pool);
    pool->count = CLAMP(settings->jobs, 1, MOST_WORKERS);
    pool->is_verbose = settings->verbose;
    return pool;
}

const char *pool_program(void)
{
    g_autofree char *self = g_file_read_link("/proc/self/exe", NULL);
    g_autofree char *folder = g_path_get_dirname(self ? self : "");
    g_autofree char *path = g_canonicalize_filename("../" CLMIGRATE_PARTS "/clmigrate-parser", folder);
    return g_intern_string(path);
}

static bool start(struct pool *pool, struct worker *worker)
{
    g_autoptr(GError) error = NULL;
    int ends[2];
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0) {
        pool->failure = "the parser could not be started: too many open files";
        return false;
    }
    GSpawnFlags flags = G_SPAWN_DO_NOT_REAP_CHILD | G_SPAWN_LEAVE_DESCRIPTORS_OPEN | G_SPAWN_STDOUT_TO_DEV_NULL |
                        (pool->is_verbose ? 0 : G_SPAWN_STDERR_TO_DEV_NULL);
    char *command[] = {(char *)pool_program(), NULL};
    g_spawn_async_with_fds(NULL, command, NULL, flags, NULL, NULL, &worker->process, ends[1], -1, -1, &error);
    close(ends[1]);
    worker->socket = ends[0];
    if (!error)
        return true;
    g_autofree char *text = g_strdup_printf("the parser could not be started: %s", error->message);
    pool->failure = g_intern_string(text);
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

static const char *cause_of_death(struct pool *pool, int status)
{
    if (WIFEXITED(status) && WEXITSTATUS(status) == LOADER_FAILURE)
        return pool->failure = "the parser could not load libclang; --verbose shows why";
    if (!WIFSIGNALED(status))
        return WEXITSTATUS(status) == EXIT_STACK_OVERFLOW ? NESTING_FAILURE : "the parser gave up on it";
    if (WTERMSIG(status) == SIGPROF)
        return TIME_FAILURE;
    g_autofree char *text = g_strdup_printf("the parser crashed on it (%s)", strsignal(WTERMSIG(status)));
    return g_intern_string(text);
}

static void fail(struct pool *pool, struct worker *worker, const char *cause)
{
    struct task *task = worker->task;
    int status = stop(worker), number = WIFSIGNALED(status) ? WTERMSIG(status) : 0;
    /* libclang can fault on what an earlier parse left in its memory, so a file gets a second try in a new worker. */
    if (!task->has_faulted && (number == SIGSEGV || number == SIGBUS || number == SIGILL)) {
        task->has_faulted = true;
        g_queue_push_head(&pool->waiting, task);
        return;
    }
    task->failure = cause ? cause : cause_of_death(pool, status);
    task->has_aborted = number == SIGABRT;
    g_queue_push_tail(&pool->finished, task);
}

static void assign(struct pool *pool, struct worker *worker, struct task *task)
{
    if (task->has_faulted && worker->process)
        stop(worker);
    if (pool->failure || (!worker->process && !start(pool, worker))) {
        task->failure = pool->failure;
        g_queue_push_tail(&pool->finished, task);
        return;
    }
    g_autoptr(GBytes) message = job_encode(&task->job);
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

static void hear(struct pool *pool, struct worker *worker)
{
    worker->task->entry = message_receive(worker->socket);
    if (!worker->task->entry) {
        fail(pool, worker, NULL);
        return;
    }
    g_queue_push_tail(&pool->finished, g_steal_pointer(&worker->task));
    if (resident_mib(worker) > RETIREMENT_MIB)
        stop(worker);
}

/* Watches are counted rather than timed, so that a suspended run is not taken for a stalled one. */
static void watch(struct pool *pool, struct worker *worker)
{
    struct timespec before = worker->cpu_time;
    clockid_t clock;
    bool is_measured =
        clock_getcpuclockid(worker->process, &clock) == 0 && clock_gettime(clock, &worker->cpu_time) == 0;
    bool is_idle =
        is_measured && before.tv_sec == worker->cpu_time.tv_sec && before.tv_nsec == worker->cpu_time.tv_nsec;
    worker->idle_watches = is_idle ? worker->idle_watches + 1 : 0;
    if (worker->idle_watches > STALL_SECONDS_LIMIT * WATCHES_PER_SECOND)
        fail(pool, worker, STALL_FAILURE);
    else if (resident_mib(worker) > MEMORY_MIB_LIMIT)
        fail(pool, worker, MEMORY_FAILURE);
}

static void wait_for_news(struct pool *pool)
{
    struct worker *workers = pool->workers;
    struct pollfd sockets[MOST_WORKERS];
    for (unsigned i = 0; i < pool->count; i++)
        sockets[i] = (struct pollfd){.fd = workers[i].task ? workers[i].socket : -1, .events = POLLIN};
    poll(sockets, pool->count, 1000 / WATCHES_PER_SECOND);
    bool is_due = g_get_monotonic_time() >= pool->next_watch;
    if (is_due)
        pool->next_watch = g_get_monotonic_time() + G_TIME_SPAN_SECOND / WATCHES_PER_SECOND;
    for (unsigned i = 0; i < pool->count; i++) {
        if (sockets[i].revents)
            hear(pool, &workers[i]);
        else if (workers[i].task && is_due)
            watch(pool, &workers[i]);
    }
}

void pool_add(struct pool *pool, struct task *task)
{
    g_queue_push_tail(&pool->waiting, task);
}

/* Returns whether any worker is busy. */
static bool hand_out(struct pool *pool)
{
    bool is_busy = false;
    for (struct worker *worker = pool->workers; worker < pool->workers + pool->count; worker++) {
        if (!worker->task && pool->waiting.length)
            assign(pool, worker, g_queue_pop_head(&pool->waiting));
        is_busy |= worker->task != NULL;
    }
    return is_busy;
}

struct task *pool_next(struct pool *pool)
{
    while (hand_out(pool) && !pool->finished.length)
        wait_for_news(pool);
    return g_queue_pop_head(&pool->finished);
}

const char *pool_failure(const struct pool *pool)
{
    return pool->failure;
}

void pool_stop(struct pool *pool)
{
    for (unsigned i = 0; i < pool->count; i++)
        if (pool->workers[i].process)
            stop(&pool->workers[i]);
}
