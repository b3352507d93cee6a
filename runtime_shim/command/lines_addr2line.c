/* addr2line is slow to start on a large program, so it is run once with all the addresses. */
#include "command/lines.h"

#include <fcntl.h>
#include <inttypes.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

/* Its answers are left in the file that is returned. */
static FILE *run_addr2line(const char *module, const LineSearch *search)
{
    FILE *input = tmpfile(), *output = tmpfile();
    for (size_t i = 0; input && i < search->count; i++)
        fprintf(input, "%" PRIx64 "\n", search->addresses[i]);
    pid_t child = input && output && fseek(input, 0, SEEK_SET) == 0 ? fork() : -1;
    if (child == 0) {
        dup2(fileno(input), STDIN_FILENO);
        dup2(fileno(output), STDOUT_FILENO);
        dup2(open("/dev/null", O_WRONLY), STDERR_FILENO);
        unsetenv("DEBUGINFOD_URLS");
        execlp("addr2line", "addr2line", "--addresses", "--inlines", "-e", module, (char *)NULL);
        _exit(EXIT_FAILURE);
    }
    if (child > 0 && waitpid(child, NULL, 0) == child)
        rewind(output);
    if (input)
        fclose(input);
    return output;
}

/* Each answer is its address, then lines that read FILE:LINE, perhaps with a remark after it. */
void lines_by_addr2line(const char *module, const LineSearch *search)
{
    FILE *answers = run_addr2line(module, search);
    char text[PATH_MAX];
    for (size_t seen = 0; answers && fgets(text, sizeof text, answers);) {
        char *colon = strrchr(text, ':');
        if (!strncmp(text, "0x", 2)) {
            seen++;
        } else if (seen && seen <= search->count && colon && *text != '?') {
            *colon = '\0';
            search->found(search->data, seen - 1, text, (unsigned)strtoul(colon + 1, NULL, 10));
        }
    }
    if (answers)
        fclose(answers);
}
