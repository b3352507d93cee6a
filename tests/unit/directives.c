#include "model/condition.h"
#include "unit.h"

static const struct branch *branch_at(struct source *source, const char *word)
{
    return branch_around(word_from(source, 0, word)->span);
}

static void branches_form_a_tree(void **state)
{
    struct source *source = text_source(*state, "a\n#if A\nb\n# ifdef B // x\nc\n#elif C\nd\n#endif\ne\n#else\nf\n"
                                                "#endif\ng\n#endif\n#if \\\r\n D\nh");
    assert_null(branch_at(source, "a"));
    assert_null(branch_at(source, "g"));
    assert_ptr_equal(branch_at(source, "b"), branch_at(source, "e"));
    assert_ptr_equal(branch_at(source, "B"), branch_at(source, "e"));
    assert_ptr_equal(branch_at(source, "C"), branch_at(source, "e"));
    assert_ptr_equal(branch_at(source, "d")->earlier, branch_at(source, "c"));
    assert_ptr_equal(branch_at(source, "d")->parent->later, branch_at(source, "f"));
    assert_true(branch_is_within(branch_at(source, "d"), branch_at(source, "b")));
    assert_false(branch_is_within(branch_at(source, "d"), branch_at(source, "f")));
    assert_string_equal(span_text(branch_at(source, "c")->directive->span), "# ifdef B");
    assert_string_equal(span_text(branch_at(source, "h")->directive->operands), "D");
    assert_null(branch_at(source, "h")->end);
}

static void macros_and_inclusions_are_listed(void **state)
{
    struct source *source = text_source(*state, "#include <CL/cl.h>\n#include \"a b\\c.h\"\n#include NAME\n#\n#define\n"
                                                "#define F(x, ...) x + \\\n 1\n#define F (x)\n#define E\n#define G(");
    assert_int_equal(source_inclusions(source)->len, 2);
    assert_string_equal(((struct directive *)source_inclusions(source)->pdata[0])->name, "CL/cl.h");
    assert_string_equal(((struct directive *)source_inclusions(source)->pdata[1])->name, "a b\\c.h");
    assert_int_equal(source_macros(source)->len, 3);
    const struct macro *first = source_macros_named(source, "F")->pdata[0];
    const struct macro *second = source_macros_named(source, "F")->pdata[1];
    assert_string_equal(span_text(first->body), "x + \\\n 1");
    assert_non_null(first->parameters);
    assert_null(second->parameters);
    assert_string_equal(span_text(second->body), "(x)");
}

static void a_default_is_no_include_guard(void **state)
{
    assert_true(branch_at(text_source(*state, "#ifndef H\n#define H\na\n#endif\n"), "a")->is_guard);
    assert_true(branch_at(text_source(*state, "#if !defined(H)\n#define H 1\na\n#endif"), "a")->is_guard);
    assert_false(branch_at(text_source(*state, "#ifndef N\n#define N 4\na\n#endif\n"), "a")->is_guard);
    assert_false(branch_at(text_source(*state, "#ifndef H\n#define H\na\n#endif\nb"), "a")->is_guard);
}

static enum verdict on_and_off(const char *name, const void *context)
{
    (void)context;
    return strcmp(name, "ON") == 0 ? VERDICT_YES : strcmp(name, "OFF") == 0 ? VERDICT_NO : VERDICT_UNKNOWN;
}

static const struct fixed_macros FIXED = {on_and_off, NULL};

static void switches_take_the_last_branch(void **state)
{
    static const char *const cases[][2] = {
        {"#ifdef A", "-DA=1 "},
        {"#ifndef A", "-UA "},
        {"#if 0", NULL},
        {"#if 1\n#else", NULL},
        {"#if defined(A) && !defined B", "-DA=1 -UB "},
        {"#if defined(OFF) || (A && ON)", "-DA=1 "},
        {"#if !(A || B)", "-UA -UB "},
        {"#if A\n#elif B\n#else", "-UB -UA "},
        {"#if N > 4\n#elif N > 2", "-DN=3 "},
        {"#if N > 8\n#if N > 2", "-DN=9 "},
        {"#ifdef N\n#if N == 4", "-DN=4 "},
        {"#if defined(N) && N >= 1", "-DN=1 "},
        {"#if 4 <= N", "-DN=5 "},
        {"#if N % 4 == 0", "-DN=4 "},
        {"#if KIND == FLOAT", "-DKIND=FLOAT "},
        {"#if ON >= 200 && __has_include(<a.h>)", ""},
        {"#ifdef A\n#ifndef A", NULL},
        {"#if (", ""},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        const GPtrArray *branches = source_branches(text_source(*state, cases[i][0]));
        const GPtrArray *switches = branch_switches(*state, branches->pdata[branches->len - 1], &FIXED);
        const char *flags = "";
        FOR_EACH (const struct macro_switch *, choice, switches)
            flags = arena_printf(*state, "%s%s ", flags, switch_flag(*state, choice));
        assert_string_equal(switches ? flags : "none", cases[i][1] ? cases[i][1] : "none");
    }
}

static struct answer holds(struct arena *arena, const char *text)
{
    return condition_holds(source_branches(text_source(arena, text))->pdata[0], &FIXED);
}

static void only_fixed_macros_settle_a_condition(void **state)
{
    assert_true(surely(holds(*state, "#if ON || A")));
    assert_true(surely(holds(*state, "#ifndef OFF")));
    assert_true(surely_not(holds(*state, "#if A && OFF >= 2 + 1")));
    assert_true(is_unknown(holds(*state, "#if ON > 1")));
    assert_true(is_unknown(holds(*state, "#if OFF ? 1 : A")));
    assert_true(is_unknown(holds(*state, "#if 1 / 0")));
}

static void branches_exclude_each_other_only_by_proof(void **state)
{
    static const struct {
        const char *text;
        bool excludes;
    } cases[] = {
        {"#if F(1)\na\n#else\n#if B\nb\n#endif\n#endif", true},
        {"#ifdef A\na\n#endif\n#if !defined(A) && B\nb\n#endif", true},
        {"#if X == 1\na\n#endif\n#if X == 2\nb\n#endif", true},
        {"#if X > 5\na\n#endif\n#if X > 1\n#else\nb\n#endif", true},
        {"#if X > 1\na\n#endif\n#if X > 5\nb\n#endif", false},
        {"#if X != 0\na\n#endif\n#if X < 1\nb\n#endif", false},
        {"#ifdef X\na\n#endif\n#if !X\nb\n#endif", false},
        {"#if A || B\na\n#endif\n#ifndef A\nb\n#endif", false},
        {"#if X == Y\na\n#endif\n#if X == Z\nb\n#endif", false},
        {"#if X % 7 == 0 && X > 0\na\n#endif\n#if X % 5 == 0\nb\n#endif", false},
        {"#ifndef A\na\n#define A\n#endif\n#ifdef A\nb\n#endif", false},
        {"#ifndef A\n#define A\n#if B\na\n#endif\n#endif\n#ifdef A\nb\n#endif", false},
        {"#if X > 0xffffffff\na\n#endif\n#if B\nb\n#endif", false},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        struct source *source = text_source(*state, cases[i].text);
        if (branches_exclude_each_other(branch_at(source, "a"), branch_at(source, "b")) != cases[i].excludes)
            fail_msg("%s", cases[i].text);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        UNIT_TEST(branches_form_a_tree),
        UNIT_TEST(macros_and_inclusions_are_listed),
        UNIT_TEST(a_default_is_no_include_guard),
        UNIT_TEST(switches_take_the_last_branch),
        UNIT_TEST(only_fixed_macros_settle_a_condition),
        UNIT_TEST(branches_exclude_each_other_only_by_proof),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
