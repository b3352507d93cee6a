/* Each row is a host file, an edit of the first text in it, and the file that must come of it. */
#include "kernels/build_options.h"
#include "kernels/literals.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <string.h>

#include <cmocka.h>

struct row {
    const char *host;
    const char *after, *removed, *inserted; /* in the text: what precedes the edit, what it replaces, and with what */
    const char *result;                     /* or the start of the refusal */
};

#define SIXTEEN_BYTES "1,2,3,4,5,6,7,8,9,11,12,14,15,16,17,18,"

static const struct row ROWS[] = {
    {"s = \"a;\\tb\\x41\\101;\";", "bAA", "", "\"\\", "s = \"a;\\tb\\x41\\101\\\"\\\\;\";"},
    {"s = \"a\\x41;\";", "aA", "", "b", "s = \"a\\x41\" \"b;\";"},
    {"s = \"\\u00e9;x\";", ";", "x", "y", "s = \"\\u00e9;y\";"},
    {"s = \"ab\" /* c */ \"cd;\";", "a", "bc", "X", "s = \"aX\" /* c */ \"d;\";"},
    {"s =\n  \"{\\n\"\n  \"}\\n\";", "{", "", "\nx;", "s =\n  \"{\\n\"\n  \"x;\\n\"\n  \"}\\n\";"},
    {"s =\r\n \"{\\n\"\r\n \"}\";", "{", "", "\nx;", "s =\r\n \"{\\n\"\r\n \"x;\\n\"\r\n \"}\";"},
    {"s = \"{\\r\\n\\\n}\";", "{", "", "\nx;", "s = \"{\\r\\n\\\nx;\\r\\n\\\n}\";"},
    {"s = \"{\\n}\"; int n;", "{", "", "\nx;", "s = \"{\\nx;\\n}\"; int n;"},
    {"s = R\"k({\\n})k\";", "{", "", "\"\n", "s = R\"k({\"\n\\n})k\";"},
    {"s = \"\\x7b\\x7d\";", "{", "", "a", "s = \"\\x7b\\x61\\x7d\";"},
    {"#define T \"int\"\ns = \"(\" T \" x);\";", "(", "int", "long", "the host program supplies"},
    {"#define Q(x) #x\ns = Q(f(a););", "f(a", "", ", b", "#define Q(x) #x\ns = Q(f(a, b););"},
    {"#define Q(x) #x\ns = Q(int a;);", "int a", "", ", b", "the argument of a stringify macro cannot hold a bare"},
    {"#define Q(...) #__VA_ARGS__\ns = Q(int a;);", "int a", "", ", b",
     "#define Q(...) #__VA_ARGS__\ns = Q(int a, b;);"},
    {"#define Q(x) #x\ns = Q(int a;);", ";", "", "\n#define A", "the argument of a stringify macro cannot hold a dir"},
    {"b = {" SIXTEEN_BYTES "\n 65,66,67,68,69,70,71,0};", "A", "B", "ab",
     "b = {" SIXTEEN_BYTES "\n 65,97,98,67,68,69,70,71,0};"},
    {"b = {" SIXTEEN_BYTES "/* x */65,66,67,68,69,70,71,0};", "A", "B", "b", "the byte array holds comments"},
};

static struct source *first_text(struct arena *arena, struct source *host)
{
    struct project project = {.arena = arena, .settings = settings_new(arena)};
    struct macros *macros = macros_new(arena);
    GPtrArray *sources = arena_list(arena);
    macros_add(macros, host);
    g_ptr_array_add(sources, host);
    const struct literal *literal = find_literals(&project, macros, sources)->pdata[0];
    return embedding_decode(arena, g_array_copy(literal->pieces), "/host.c#text");
}

/* The edited host, or the refusal. */
static const char *translated(struct arena *arena, struct source *host, struct edit edit)
{
    GPtrArray *edits = arena_list(arena), *result = arena_list(arena);
    struct edit *failed;
    g_ptr_array_add(edits, &edit);
    const char *problem = embedding_translate(arena, edit.span.source, edits, result, &failed, &(const char *){NULL});
    if (problem)
        return problem;
    edits_settle(result, arena_list(arena));
    return arena_adopt(arena, g_string_free(edits_splice(host, result), FALSE), g_free);
}

static void edits_reach_their_spelling(void **state)
{
    for (const struct row *row = ROWS; row < ROWS + G_N_ELEMENTS(ROWS); row++) {
        struct source *host = source_new(*state, "/host.c", "host.c", row->host, strlen(row->host));
        struct source *text = first_text(*state, host);
        const char *found = strstr(text->bytes, row->after);
        assert_non_null(found);
        uint32_t begin = found + strlen(row->after) - text->bytes;
        struct span span = {text, begin, begin + strlen(row->removed)};
        assert_string_equal(span_text(span), row->removed);
        const char *result =
            translated(*state, host, (struct edit){.span = span, .text = row->inserted, .side = EDIT_PLAIN});
        if (!g_str_has_prefix(row->result, "the ") || !g_str_has_prefix(result, row->result))
            assert_string_equal(result, row->result);
    }
}

static void copies_keep_the_hosts_macros(void **state)
{
    const char *bytes = "#define T \"int\"\ns = \"(\" T \" *x);\";";
    struct source *host = source_new(*state, "/host.c", "host.c", bytes, strlen(bytes));
    struct source *text = first_text(*state, host);
    assert_string_equal(text->bytes, "(int *x);");
    assert_string_equal(span_text(embedding_locate((struct span){text, 1, 4})), "T");
    assert_null(embedding_copy((struct span){text, 2, 6}));
    struct edit edit = {.span = {text, 9, 9}, .text = embedding_copy((struct span){text, 1, 6}), .side = EDIT_PLAIN};
    assert_string_equal(translated(*state, host, edit), "#define T \"int\"\ns = \"(\" T \" *x);\" T \" *\";");
}

static const char *described(struct arena *arena, const char *text)
{
    const struct build_options *options = build_options_read(arena, text);
    const char *line = options && options->standard ? options->standard : "";
    FOR_EACH (const struct define *, define, options ? options->defines : NULL)
        line = arena_printf(arena, "%s[%s%s=%s]", line, define->name, define->parameters,
                            define->value ? define->value : "?");
    FOR_EACH (const char *, folder, options ? options->folders : NULL)
        line = arena_printf(arena, "%s<%s>", line, folder);
    return line;
}

static void build_options_are_read(void **state)
{
    static const char *const rows[][2] = {
        {"-w -DA -D B=2 -DC= -I inc -I\"a b\"", "[A=1][B=2][C=]<inc><a b>"},
        {"-cl-std=CL2.0 -DT=\"unsigned int\" -DF(x)=x", "-cl-std=CL2.0[T=unsigned int][F(x)=x]"},
        {"-DT=%s -DN=%zu -I%s -D%s", "[T=?][N=?]"},
        {" -DT=", "[T=?]"},
        {"-cl-std=CL3.1", "-cl-std=CL3.0"},
        {"-cl-std=CL1.1 -cl-std=CL%d.%d", ""},
        {"#define T float\n#pragma OPENCL EXTENSION all : enable\n#define N %d\n%s", "[T=float][N=?]"},
        {"#define T ", "[T=?]"},
        {"#define T float\nT half_of(T x);", ""},
        {"a 2-D image", ""},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(rows); i++)
        assert_string_equal(described(*state, rows[i][0]), rows[i][1]);
}

int main(void)
{
    struct arena *arena = arena_new();
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_prestate(edits_reach_their_spelling, arena),
        cmocka_unit_test_prestate(copies_keep_the_hosts_macros, arena),
        cmocka_unit_test_prestate(build_options_are_read, arena),
    };
    int failures = cmocka_run_group_tests(tests, NULL, NULL);
    arena_free(arena);
    return failures;
}
