/* cmocka, and an arena for each test. */
#ifndef TESTS_UNIT_H
#define TESTS_UNIT_H

#include "model/source.h"

#include <setjmp.h>
#include <string.h>

#include <cmocka.h>

static inline int open_arena(void **state)
{
    *state = arena_new();
    return 0;
}

static inline int close_arena(void **state)
{
    arena_free(*state);
    return 0;
}

#define UNIT_TEST(test) cmocka_unit_test_setup_teardown(test, open_arena, close_arena)

static inline struct source *text_source(struct arena *arena, const char *text)
{
    return source_new(arena, "/project/a.c", "a.c", text, strlen(text));
}

#endif
