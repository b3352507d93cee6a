#include <stdlib.h>

struct region {
    size_t origin, size;
};
struct tile {
    struct region region;
    int ids[2];
    const char *name;
};
enum { FIRST = 2, SECOND };
static const int width = 4 * SECOND;
int counter = 7;

int walk(float rows[], int (*step)(int))
{
    struct tile elided = {1, 2, 3, 4,
                          "a\0b"
                          "\n"},
                named = {.name = NULL, .region.size = counter};
    for (;;)
        break;
    for (int i = 0;; i++)
        if (i > width)
            goto done;
        else
            rows[i] += step(i);
    switch (counter) {
    case FIRST:
        exit(1);
    default:;
    }
    do
        counter--;
    while (counter);
done:
    return (int)sizeof elided + (&named)->ids[1] + (struct region){0, 8}.size;
}

#if 0
int unused;
#endif
