/* Makes the folder, sets the child's environment, runs it, and removes the folder. */
#include "command/session.h"

#include "command/command.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <libgen.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

enum { LOG_TAIL = 2000 };

static volatile sig_atomic_t child;

static void path_in(char *path, const Session *session, const char *name)
{
    snprintf(path, PATH_MAX, "%s/%s", session->folder, name);
}

/* LD_PRELOAD has no quoting, so the library is named by a link whose path has no space or colon. */
static bool make_folder(Session *session)
{
    const char *parent = getenv("TMPDIR");
    if (!parent || *parent != '/' || strpbrk(parent, " :$") || strlen(parent) > sizeof session->folder / 2)
        parent = "/tmp";
    snprintf(session->folder, sizeof session->folder, "%s/clmigrate-XXXXXX", parent);
    if (mkdtemp(session->folder))
        return true;
    *session->folder = '\0';
    return complain("cannot make a folder in %s: %s", parent, strerror(errno));
}

/* Better now than after a long run. */
static bool has_room(const Session *session)
{
    char path[PATH_MAX];
    path_in(path, session, "trial");
    int file = open(path, O_WRONLY | O_CREAT | O_CLOEXEC, 0600);
    int error = file < 0 ? errno : posix_fallocate(file, 0, sizeof(Journal));
    if (file >= 0)
        close(file);
    unlink(path);
    return !error ||
           complain("cannot write in %s: %s; set TMPDIR to a folder with room", session->folder, strerror(error));
}

static bool link_library(const Session *session)
{
    char self[PATH_MAX], library[PATH_MAX + sizeof SHIM_FILE], link[PATH_MAX];
    if (!realpath("/proc/self/exe", self))
        return complain("cannot find the program's own folder: %s", strerror(errno));
    snprintf(library, sizeof library, "%s/%s", dirname(self), SHIM_FILE);
    path_in(link, session, SHIM_FILE);
    return (access(library, R_OK) == 0 && symlink(library, link) == 0) ||
           complain("cannot use %s: %s", library, strerror(errno));
}

static bool write_abi(const Session *session, const Abi *abi)
{
    char path[PATH_MAX];
    if (!abi->count)
        return true;
    path_in(path, session, "abi");
    FILE *file = fopen(path, "wbe");
    bool written = file && fwrite(abi->rows, sizeof *abi->rows, abi->count, file) == abi->count;
    return (file && fclose(file) == 0 && written) || complain("cannot write %s: %s", path, strerror(errno));
}

static void set_variable(const char *name, const char *value)
{
    if (value)
        setenv(name, value, 1);
    else
        unsetenv(name);
}

static void prepend_variable(const char *name, const char *value)
{
    const char *old = getenv(name);
    char *joined;
    if (asprintf(&joined, "%s%s%s", value, old && *old ? ":" : "", old ? old : "") < 0)
        return;
    setenv(name, joined, 1);
    free(joined);
}

static void set_environment(const Session *session, const Setup *setup)
{
    char library[PATH_MAX], fill[4], perturb[4], bytes[48];
    path_in(library, session, SHIM_FILE);
    if (setup->loading & LOADED_AS_LAYER)
        prepend_variable("OPENCL_LAYERS", library);
    if (setup->loading & LOADED_BY_PRELOAD)
        prepend_variable("LD_PRELOAD", library);
    prepend_variable("ASAN_OPTIONS", "verify_asan_link_order=0"); /* or it stops at any preloaded library */

    snprintf(fill, sizeof fill, "%u", setup->fill);
    set_variable(SHIM_FOLDER, session->folder);
    set_variable(SHIM_VIEWS, "1");
    set_variable(SHIM_ALIGN, setup->align);
    set_variable(SHIM_IGNORE, setup->ignored);
    set_variable(SHIM_GUARD, setup->guard ? "1" : NULL);
    set_variable(SHIM_WAIT, setup->wait ? "1" : NULL);
    set_variable(SHIM_EMULATE, setup->emulate ? "1" : NULL);
    set_variable(SHIM_TIMEOUT, setup->timeout);
    set_variable(SHIM_TRACE, setup->trace ? fill : NULL);
    snprintf(bytes, sizeof bytes, "%" PRIu64 " %" PRIu64, setup->bytes_from, setup->byte_budget);
    set_variable(SHIM_TRACE_BYTES, setup->trace ? bytes : NULL);

    /* glibc fills new blocks with this byte's complement, so what a program uploads unwritten is fixed too. */
    snprintf(perturb, sizeof perturb, "%u", setup->fill ^ 0xFFu);
    if (setup->trace && setup->fill)
        setenv("MALLOC_PERTURB_", perturb, 1);
}

static void redirect(const Session *session, Output output)
{
    char log[PATH_MAX];
    path_in(log, session, "output.0");
    if (output == OUTPUT_LOGGED) {
        dup2(open("/dev/null", O_RDONLY | O_CLOEXEC), STDIN_FILENO);
        dup2(open(log, O_WRONLY | O_CREAT | O_CLOEXEC, 0600), STDERR_FILENO);
    }
    if (output != OUTPUT_SHOWN)
        dup2(STDERR_FILENO, STDOUT_FILENO);
}

/* The pipe closes when the exec succeeds, and carries errno when it does not. */
static void become_program(const Session *session, const Setup *setup, int failure_pipe)
{
    set_environment(session, setup);
    redirect(session, setup->output);
    execvp(setup->command[0], setup->command);
    int error = errno;
    _exit(write(failure_pipe, &error, sizeof error) < 0 ? EXIT_FAILURE : EXIT_TROUBLE);
}

/* The terminal signals the program itself; any other sender knows only of us. */
static void pass_signal(int number, siginfo_t *info, void *context)
{
    (void)context;
    if (info->si_code != SI_KERNEL)
        kill(child, number);
}

/* An interrupt ends the program and not the command, so that the findings so far are reported. */
static int wait_for_child(void)
{
    static const int passed[] = {SIGHUP, SIGINT, SIGQUIT, SIGTERM};
    struct sigaction action = {.sa_sigaction = pass_signal, .sa_flags = SA_SIGINFO | SA_RESTART};
    struct sigaction old[sizeof passed / sizeof *passed];
    int status = 0;
    for (size_t i = 0; i < sizeof passed / sizeof *passed; i++)
        sigaction(passed[i], &action, &old[i]);
    waitpid(child, &status, 0);
    for (size_t i = 0; i < sizeof passed / sizeof *passed; i++)
        sigaction(passed[i], &old[i], NULL);
    return status;
}

static bool run_program(Session *session, const Setup *setup)
{
    int ends[2], error = 0;
    fflush(NULL);
    signal(SIGCHLD, SIG_DFL); /* if it is ignored, the child's status is lost */
    if (pipe2(ends, O_CLOEXEC) != 0 || (child = fork()) < 0)
        return complain("cannot start a process: %s", strerror(errno));
    if (child == 0)
        become_program(session, setup, ends[1]);
    close(ends[1]);
    bool started = read(ends[0], &error, sizeof error) == 0;
    close(ends[0]);
    time_t start = time(NULL);
    int status = wait_for_child();
    session->seconds = (unsigned)(time(NULL) - start);
    session->exit_status = WIFEXITED(status) ? WEXITSTATUS(status) : 0;
    session->signal = WIFSIGNALED(status) ? WTERMSIG(status) : 0;
    return started || complain("cannot run %s: %s", setup->command[0], strerror(error));
}

bool session_run(Session *session, const Setup *setup)
{
    *session = (Session){0};
    return make_folder(session) && has_room(session) && link_library(session) && write_abi(session, &setup->abi) &&
           run_program(session, setup);
}

void session_close(Session *session)
{
    DIR *folder = opendir(session->folder);
    if (!folder)
        return;
    for (const struct dirent *entry; (entry = readdir(folder));)
        unlinkat(dirfd(folder), entry->d_name, 0);
    closedir(folder);
    rmdir(session->folder);
    *session->folder = '\0';
}

FILE *session_open(const Session *session, const char *name, int number)
{
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/%s.%d", session->folder, name, number);
    return fopen(path, "rbe");
}

void session_show_log(const Session *session, FILE *out)
{
    FILE *log = session_open(session, "output", 0);
    if (!log)
        return;
    char line[LOG_TAIL];
    bool cut = fseek(log, -LOG_TAIL, SEEK_END) == 0;
    for (; fgets(line, sizeof line, log); cut = false)
        if (!cut)
            fprintf(out, "  | %.*s\n", (int)strcspn(line, "\r\n"), line);
    fclose(log);
}

const char *session_ending(const Session *session)
{
    static char text[96];
    if (session->signal)
        snprintf(text, sizeof text, "was killed by signal %d (%s)", session->signal, strsignal(session->signal));
    else
        snprintf(text, sizeof text, "exited with status %d", session->exit_status);
    return text;
}
