#include "driver/stages.h"
#include "unit.h"

static struct finding *new_finding(struct arena *arena, GPtrArray *edits)
{
    struct finding *finding = ARENA_NEW(arena, struct finding);
    *finding = (struct finding){.edits = edits, .arena = arena};
    return finding;
}

static struct file_change *spliced(struct arena *arena, struct source *source, GPtrArray *edits, GPtrArray *conflicts)
{
    edits_settle(edits, conflicts);
    g_autoptr(GString) text = edits_splice(source, edits);
    struct file_change *change = ARENA_NEW(arena, struct file_change);
    *change = (struct file_change){source, text_source(arena, text->str), edits, NULL};
    return change;
}

static void wraps_nest_and_repeats_fold(void **state)
{
    struct source *source = text_source(*state, "a+b");
    GPtrArray *edits = arena_list(*state), *conflicts = arena_list(*state);
    for (int includer = 0; includer < 2; includer++) {
        struct finding *finding = new_finding(*state, edits);
        edit_wrap(finding, (struct span){source, 2, 3}, "f(", ")");
        edit_wrap(finding, (struct span){source, 0, 1}, "g(", ")");
        edit_wrap(finding, (struct span){source, 0, 3}, "h[", "]");
        edit_replace(finding, (struct span){source, 0, 1}, "x");
        edit_after(finding, (struct span){source, 0, 3}, ";");
        edit_after(finding, (struct span){source, 0, 3}, ";");
    }
    assert_string_equal(spliced(*state, source, edits, conflicts)->after->bytes, "h[g(x)+f(b)];;");
    assert_int_equal(conflicts->len, 0);
}

static void overlaps_are_conflicts(void **state)
{
    struct source *source = text_source(*state, "abcd");
    GPtrArray *edits = arena_list(*state), *conflicts = arena_list(*state);
    edit_replace(new_finding(*state, edits), (struct span){source, 0, 3}, "x");
    edit_replace(new_finding(*state, edits), (struct span){source, 2, 2}, "y");
    edits_settle(edits, conflicts);
    assert_int_equal(conflicts->len, 2);
}

static void new_lines_end_like_their_neighbours(void **state)
{
    struct source *source = text_source(*state, "a\r\nb\nc");
    GPtrArray *edits = arena_list(*state);
    for (uint32_t at = 0; at < source->size; at++)
        if (g_ascii_isalpha(source->bytes[at]))
            edit_before(new_finding(*state, edits), (struct span){source, at, at}, "x\n");
    assert_string_equal(spliced(*state, source, edits, NULL)->after->bytes, "x\r\na\r\nx\nb\nx\nc");
    assert_int_equal(change_shift(&(struct file_change){.before = source, .edits = edits}, 3), 8);
}

static struct file_change *random_change(struct arena *arena, GRand *random, struct source *source)
{
    static const char *const TEXTS[] = {"", "x", "y\n", "zzzz"};
    GPtrArray *edits = arena_list(arena), *conflicts = arena_list(arena);
    for (int i = g_rand_int_range(random, 0, 6); i > 0; i--) {
        uint32_t begin = g_rand_int_range(random, 0, (int)source->size + 1), size = g_rand_int_range(random, 0, 4);
        edit_replace(new_finding(arena, edits), (struct span){source, begin, MIN(begin + size, source->size)},
                     TEXTS[g_rand_int_range(random, 0, G_N_ELEMENTS(TEXTS))]);
    }
    return spliced(arena, source, edits, conflicts);
}

static void two_changes_compose_into_one(void **state)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    for (int i = 0; i < 2000; i++) {
        struct source *source = text_source(*state, "abc\r\ndefg\nhijklmnop");
        struct file_change *first = random_change(*state, random, source),
                           *second = random_change(*state, random, first->after);
        g_autoptr(GString) text = edits_splice(source, changes_compose(*state, first, second)->edits);
        assert_string_equal(text->str, second->after->bytes);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {UNIT_TEST(wraps_nest_and_repeats_fold), UNIT_TEST(overlaps_are_conflicts),
                                       UNIT_TEST(new_lines_end_like_their_neighbours),
                                       UNIT_TEST(two_changes_compose_into_one)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
