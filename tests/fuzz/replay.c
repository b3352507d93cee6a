/* Stands in for libFuzzer: gives a target each file that is named, whole and cut short at 64 places. */
#include "fuzz.h"

#include <glib.h>
#include <stdio.h>

enum { CUTS = 64 };

int main(int count, char **paths)
{
    for (int i = 1; i < count; i++) {
        g_autofree char *bytes = NULL;
        size_t size;
        if (!g_file_get_contents(paths[i], &bytes, &size, NULL)) {
            fprintf(stderr, "cannot read %s\n", paths[i]);
            return 1;
        }
        for (size_t cut = 0; cut <= CUTS; cut++) {
            size_t length = size * cut / CUTS;
            g_autofree uint8_t *exact = g_memdup2(bytes, MAX(length, 1));
            LLVMFuzzerTestOneInput(exact, length);
        }
    }
    if (count < 2)
        fputs("this target has no seeds\n", stderr);
    return count < 2;
}
