/* Preloaded into clmigrate, this makes one step of a write go wrong. Steps are the calls below, counted from the
 * creation of the journal. FAULT_STEP says which, and FAULT what happens: `kill`, `full`, or the path of a file that
 * someone then edits. The file FAULT_MARK is created if the step is reached. */
#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define REAL(function) ((__typeof__(function) *)dlsym(RTLD_NEXT, #function))

static long steps_taken = -1;

static const char *setting(const char *name)
{
    const char *value = getenv(name);
    return value ? value : "";
}

static void append(const char *path, const char *text)
{
    FILE *file = fopen(path, "a");
    if (!file || fputs(text, file) < 0 || fclose(file) != 0)
        abort();
}

static bool step_fails(void)
{
    if (steps_taken < 0 || steps_taken++ != strtol(setting("FAULT_STEP"), NULL, 10))
        return false;
    append(setting("FAULT_MARK"), "");
    if (strcmp(setting("FAULT"), "kill") == 0)
        raise(SIGKILL);
    if (strcmp(setting("FAULT"), "full") == 0) {
        errno = ENOSPC;
        return true;
    }
    append(setting("FAULT"), "/* edited meanwhile */\n");
    return false;
}

int open(const char *path, int flags, ...)
{
    if (!(flags & O_CREAT))
        return REAL(open)(path, flags);
    va_list arguments;
    va_start(arguments, flags);
    int mode = va_arg(arguments, int);
    va_end(arguments);
    if (steps_taken < 0 && strstr(path, "/.clmigrate-preparing"))
        steps_taken = 0;
    return step_fails() ? -1 : REAL(open)(path, flags, mode);
}

/* One byte less than was asked for, so that the next step finds a file half written. */
ssize_t write(int descriptor, const void *bytes, size_t size)
{
    if (steps_taken < 0)
        return REAL(write)(descriptor, bytes, size);
    return step_fails() ? -1 : REAL(write)(descriptor, bytes, size > 1 ? size - 1 : size);
}

int rename(const char *from, const char *to)
{
    return step_fails() ? -1 : REAL(rename)(from, to);
}

int unlink(const char *path)
{
    return strcmp(setting("FAULT"), "kill") == 0 && step_fails() ? -1 : REAL(unlink)(path);
}
