/* Has several builds of tiles.c take turns in one process and on one thread, so that a drifting machine affects them
 * all alike.
 *
 *     turns FORM.so...
 *
 * Prints the device's name once for each, then one row for each round: the form's number and the microseconds. */
#include "turns.h"

#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <ucontext.h>

enum { MOST_FORMS = 8, STACK_BYTES = 8 << 20 };

static ucontext_t scheduler, forms[MOST_FORMS];
static int (*mains[MOST_FORMS])(void);
static int current, finished, failures;

void end_turn(double microseconds)
{
    printf("%d\t%.3f\n", current, microseconds);
    swapcontext(&forms[current], &scheduler);
}

static void run_form(void)
{
    failures += mains[current]() != 0;
    finished++;
}

static void load_form(int form, const char *path)
{
    static char stacks[MOST_FORMS][STACK_BYTES];
    void *library = dlopen(path, RTLD_NOW | RTLD_LOCAL), *entry = library ? dlsym(library, "main") : NULL;
    if (!entry) {
        fprintf(stderr, "turns: cannot load %s\n", path);
        exit(1);
    }
    memcpy(&mains[form], &entry, sizeof entry);
    getcontext(&forms[form]);
    forms[form].uc_stack = (stack_t){.ss_sp = stacks[form], .ss_size = STACK_BYTES};
    forms[form].uc_link = &scheduler;
    makecontext(&forms[form], run_form, 0);
}

int main(int argc, char **argv)
{
    const int count = argc - 1;
    if (count < 1 || count > MOST_FORMS) {
        fputs("usage: turns FORM.so...\n", stderr);
        return 2;
    }
    for (int form = 0; form < count; form++)
        load_form(form, argv[form + 1]);
    /* All have the same number of rounds, so they finish in the same turn. */
    while (finished < count)
        for (current = 0; current < count; current++)
            swapcontext(&scheduler, &forms[current]);
    return failures != 0;
}
