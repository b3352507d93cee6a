/* Hands tasks to workers and waits for them. A worker that crashes or overruns is replaced by a new one. */
#include "frontend/pool.h"

#include "frontend/limits.h"

#include <poll.h>
#include <signal.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

enum { MOST_WORKERS = 64, POLL_MILLISECONDS = 100, LOADER_FAILURE = 127 };

struct worker {
    GPid process; /* 0 if it is not running */
    int socket;
    struct task *task;
    int64_t started;
};

static struct worker workers[MOST_WORKERS];
static const char *failure;

static char *worker_path(void)
{
    g_autofree char *self = g_file_read_link("/proc/self/exe", NULL);
    g_autofree char *folder = g_path_get_dirname(self ? self : "");
    return g_canonicalize_filename("../" CLMIGRATE_PARTS "/clmigrate-parser", folder);
}

static bool start(struct worker *worker)
{
    g_autofree char *path = worker_path();
    g_autoptr(GError) error = NULL;
    int ends[2];
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0) {
        failure = "the parser could not be started: too many open files";
        return false;
    }
    GSpawnFlags flags = G_SPAWN_DO_NOT_REAP_CHILD | G_SPAWN_LEAVE_DESCRIPTORS_OPEN | G_SPAWN_STDOUT_TO_DEV_NULL;
    g_spawn_async_with_fds(NULL, (char *[]){path, NULL}, NULL, flags, NULL, NULL, &worker->process, ends[1], -1, -1,
                           &error);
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
    close(worker->socket);
    kill(worker->process, SIGKILL);
    waitpid(worker->process, &status, 0);
    worker->process = 0;
    return status;
}

static void fail(struct worker *worker, const char *cause)
{
    int status = stop(worker);
    if (WIFEXITED(status) && WEXITSTATUS(status) == LOADER_FAILURE)
        cause = failure = "the parser could not load libclang";
    worker->task->failure = cause;
    worker->task = NULL;
}

static void assign(struct worker *worker, struct task *task)
{
    if (failure || (!worker->process && !start(worker))) {
        task->failure = failure;
        return;
    }
    g_autoptr(GBytes) message = job_encode(task->job);
    worker->task = task;
    worker->started = g_get_monotonic_time();
    message_send(worker->socket, message);
}

static void attend(struct worker *worker, bool has_spoken)
{
    if (has_spoken) {
        worker->task->answer = message_receive(worker->socket);
        if (worker->task->answer)
            worker->task = NULL;
        else
            fail(worker, "the parser crashed on it");
    } else if (g_get_monotonic_time() - worker->started > PARSE_SECONDS_LIMIT * G_TIME_SPAN_SECOND) {
        fail(worker, "parsing it takes too long");
    }
}

void pool_run(const GPtrArray *tasks, unsigned jobs)
{
    jobs = CLAMP(jobs, 1, MOST_WORKERS);
    for (unsigned next = 0, busy = 1; busy || next < tasks->len;) {
        struct pollfd sockets[MOST_WORKERS];
        busy = 0;
        for (unsigned i = 0; i < jobs; i++) {
            if (!workers[i].task && next < tasks->len)
                assign(&workers[i], tasks->pdata[next++]);
            sockets[i] = (struct pollfd){.fd = workers[i].task ? workers[i].socket : -1, .events = POLLIN};
            busy += workers[i].task != NULL;
        }
        poll(sockets, jobs, busy ? POLL_MILLISECONDS : 0);
        for (unsigned i = 0; i < jobs; i++)
            if (workers[i].task)
                attend(&workers[i], sockets[i].revents);
    }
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
