#include "model/path.h"
#include "model/token.h"
#include "unit.h"

/* The tokens between bars, with a # after those of a directive. */
static const char *listed(struct arena *arena, const char *text)
{
    GString *list = g_string_new(NULL);
    struct source *source = text_source(arena, text);
    FOR_EACH_TOKEN (token, source)
        g_string_append_printf(list, "%s%s|", span_text(token->span), token->in_directive ? "#" : "");
    return arena_adopt(arena, g_string_free(list, FALSE), g_free);
}

static void comments_and_strings_hide_words(void **state)
{
    assert_string_equal(listed(*state, "a /* b */ \"c // \\\" d\" // e \\\r\n f\r\ng"), "a|\"c // \\\" d\"|g|");
    assert_string_equal(listed(*state, "R\"x()\" y)x\" '\"' z"), "R\"x()\" y)x\"|'\"'|z|");
}

static void an_open_quote_ends_with_its_line(void **state)
{
    assert_string_equal(listed(*state, "#error can't\nx"), "##|error#|can#|'#|t#|x|");
    assert_string_equal(listed(*state, "\"\\"), "\"|\\|");
}

static void a_directive_runs_over_continuations(void **state)
{
    assert_string_equal(listed(*state, "\xEF\xBB\xBF#define A \\\r\n 1'0e+3\r\nb>>=c"),
                        "##|define#|A#|1'0e+3#|b|>>=|c|");
}

static void arguments_split_at_outer_commas(void **state)
{
    struct source *source = text_source(*state, "(a /* , */, f(b, c), , {d, e})()");
    g_autoptr(GArray) arguments = token_arguments(token_from(source, 0));
    const char *wanted[] = {"a", "f(b, c)", "", "{d, e}"};
    assert_int_equal(arguments->len, G_N_ELEMENTS(wanted));
    for (unsigned i = 0; i < G_N_ELEMENTS(wanted); i++)
        assert_string_equal(span_text(g_array_index(arguments, struct span, i)), wanted[i]);
    g_autoptr(GArray) none = token_arguments(token_from(source, source->size - 2));
    assert_int_equal(none->len, 0);
    assert_null(token_arguments(token_from(text_source(*state, "(a, b"), 0)));
}

static void positions_skip_the_byte_order_mark(void **state)
{
    struct source *source = text_source(*state, "\xEF\xBB\xBFxy\r\nz");
    assert_int_equal(span_position((struct span){source, 4, 5}).column, 2);
    assert_int_equal(span_position((struct span){source, 7, 8}).line, 2);
    assert_string_equal(span_text(span_line((struct span){source, 4, 5})), "xy");
}

static void paths_are_relative_by_whole_folders(void **state)
{
    const char *cases[][3] = {{"/a/b", "/a/b/c.h", "c.h"},
                              {"/a/b", "/a/bc/d.h", "../bc/d.h"},
                              {"/a", "/x", "../x"},
                              {"/", "/x", "x"},
                              {"/a", "/a", "."}};
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++)
        assert_string_equal(arena_adopt(*state, path_relative(cases[i][0], cases[i][1]), g_free), cases[i][2]);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        UNIT_TEST(comments_and_strings_hide_words),     UNIT_TEST(an_open_quote_ends_with_its_line),
        UNIT_TEST(a_directive_runs_over_continuations), UNIT_TEST(arguments_split_at_outer_commas),
        UNIT_TEST(positions_skip_the_byte_order_mark),  UNIT_TEST(paths_are_relative_by_whole_folders),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
