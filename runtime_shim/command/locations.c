/* addr2line is slow to start on a large program, so it is run once for each file with all its addresses. */
#include "command/locations.h"

#include "track/state.h"

#include <fcntl.h>
#include <inttypes.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

typedef struct {
    uint64_t address;
    size_t lookup;
    int depth;
} Query;

static bool is_own_code(const char *file)
{
    const char *name = basename(file);
    return *file != '?' && !strstr(file, "/CL/") && !strstr(file, "/include/c++/") &&
           strncmp(file, "/usr/include/", strlen("/usr/include/")) != 0 &&
           strncmp(name, "clmigrate_view", strlen("clmigrate_view")) != 0;
}

static const char *relative(const char *file)
{
    char here[PATH_MAX];
    size_t length = getcwd(here, sizeof here) ? strlen(here) : 0;
    if (length && !strncmp(file, here, length) && file[length] == '/')
        file += length + 1;
    return strncmp(file, "./", 2) ? file : file + 2;
}

/* A line reads FILE:LINE, perhaps with a remark after it. */
static bool read_location(char *text, Location *location)
{
    char *colon = strrchr(text, ':');
    unsigned long line = colon ? strtoul(colon + 1, NULL, 10) : 0;
    if (!line)
        return false;
    *colon = '\0';
    if (!is_own_code(text))
        return false;
    snprintf(location->file, sizeof location->file, "%.*s", (int)sizeof location->file - 1, relative(text));
    location->line = (unsigned)line;
    return true;
}

/* Its answers are left in the file that is returned. */
static FILE *run_addr2line(const char *module, const Query *queries, size_t count)
{
    FILE *input = tmpfile(), *output = tmpfile();
    for (size_t i = 0; input && i < count; i++)
        fprintf(input, "%" PRIx64 "\n", queries[i].address);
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

/* Each answer is its address, then a line for each function inlined there, innermost first. */
static void read_answers(FILE *answers, const Query *queries, size_t count, const Lookup *lookups, int *depths)
{
    char text[PATH_MAX];
    size_t seen = 0;
    while (fgets(text, sizeof text, answers)) {
        if (!strncmp(text, "0x", 2)) {
            seen++;
        } else if (seen && seen <= count) {
            const Query *query = &queries[seen - 1];
            if (query->depth < depths[query->lookup] && read_location(text, lookups[query->lookup].location))
                depths[query->lookup] = query->depth;
        }
    }
}

/* `depths` holds the frame that each location has come from so far. */
static void locate_in_module(const char *path, uint64_t module, const Lookup *lookups, size_t count, int *depths)
{
    Query *queries = allocate(count * SITE_DEPTH * sizeof *queries);
    size_t query_count = 0;
    for (size_t i = 0; i < count; i++)
        for (int depth = 0; depth < depths[i] && lookups[i].place->frames[depth].address; depth++)
            if (lookups[i].place->frames[depth].module == module)
                queries[query_count++] = (Query){lookups[i].place->frames[depth].address, i, depth};
    FILE *answers = query_count ? run_addr2line(path, queries, query_count) : NULL;
    if (answers) {
        read_answers(answers, queries, query_count, lookups, depths);
        fclose(answers);
    }
    free(queries);
}

void locate(const Journal *journal, const Lookup *lookups, size_t count)
{
    int *depths = allocate(count * sizeof *depths);
    for (size_t i = 0; i < count; i++) {
        uint64_t module = lookups[i].place->frames[0].module, address = lookups[i].place->frames[0].address;
        Location *location = lookups[i].location;
        depths[i] = SITE_DEPTH;
        *location = (Location){0};
        if (address && module < journal->module_count)
            snprintf(location->file, sizeof location->file, "%s+0x%" PRIx64, basename(journal->modules[module]),
                     address);
    }
    for (uint32_t module = 0; module < journal->module_count; module++)
        if (strncmp(basename(journal->modules[module]), "libc.so", strlen("libc.so")) != 0)
            locate_in_module(journal->modules[module], module, lookups, count, depths);
    free(depths);
}
