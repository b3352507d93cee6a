/* Looks for a place where a const pointer could become writable with no cast. Compilers only warn of that, and
 * NVIDIA's build log does not show the warning. The only writable pointers allowed are kernels' own parameters. */
#include "emulate/constness.h"
#include "emulate/words.h"

#include <stdio.h>

/* Each kernel costs a search of the whole text, so their number is bounded. */
enum { NAMES_ROOM = 1024, MOST_KERNELS = 1024 };

struct reading {
    const char *text;
    int braces, brackets; /* how many are open; brackets include parentheses, and count within the statement */
    int kernels;
    char quote; /* of the literal that is open */
    bool in_directive, in_kernel, in_value, in_statement;
    bool in_declaration;       /* the statement has had two names in a row */
    char writable[NAMES_ROOM]; /* the present kernel's parameters, for is_among */
};

static const char *skip_space(const char *at)
{
    return at + strspn(at, " \t\r\n");
}

static void start_statement(struct reading *reading)
{
    reading->in_value = reading->in_statement = reading->in_declaration = false;
    reading->brackets = 0;
}

static const char *name_after(const char *star)
{
    const char *name = skip_space(star + 1);
    while (is_among(name, end_of_name(name), " const volatile restrict "))
        name = skip_space(end_of_name(name));
    return name;
}

/* To is_among, `out_` would be `out`. */
static bool is_plain(const char *name)
{
    return is_in_name(*name) && *name != '_' && end_of_name(name)[-1] != '_';
}

static bool is_writable(const struct reading *reading, const char *name)
{
    return is_plain(name) && is_among(name, end_of_name(name), reading->writable);
}

static bool add_writable(struct reading *reading, const char *star)
{
    const char *name = name_after(star);
    size_t used = strlen(reading->writable), room = NAMES_ROOM - used;
    return is_plain(name) &&
           (size_t)snprintf(reading->writable + used, room, "%.*s ", (int)(end_of_name(name) - name), name) < room;
}

static bool declares_in_macro(const struct reading *reading)
{
    return reading->in_directive && reading->in_declaration && !reading->in_value;
}

/* A parameter that is declared as an array is a pointer, and a typedef can make one. */
static bool array_is_sink(const struct reading *reading, const char *open)
{
    bool declares = declares_in_macro(reading) || (!reading->braces && !reading->in_directive && !reading->in_value);
    return declares && (open == reading->text || open[-1] != ']') &&
           !is_qualified(reading->text, open, " const constant local ");
}

/* In a function, a `*` that is not in brackets, a value or first in its statement declares a pointer. */
static bool star_is_sink(struct reading *reading, const char *star)
{
    if (star[1] == '=')
        return false;
    if (is_qualified(reading->text, star, " const constant local "))
        return is_writable(reading, name_after(star)); /* it hides the parameter */
    if (!reading->braces && !reading->in_directive)
        return !reading->in_value && !(reading->in_kernel && add_writable(reading, star));
    return declares_in_macro(reading) || is_qualified(reading->text, star, " global ") ||
           (reading->in_statement && !reading->in_value && (reading->brackets <= 0 || star[-1] == '('));
}

static const char *last_argument(const char *open)
{
    const char *last = open + 1;
    for (int depth = 1; depth && *++open;) {
        depth += (*open == '(') - (*open == ')');
        last = depth == 1 && *open == ',' ? open + 1 : last;
    }
    return last;
}

/* A built-in function that writes through a pointer must be given one of the kernel's writable parameters. */
static bool call_is_sink(const struct reading *reading, const char *name, const char *open)
{
    if (starts_with(name, "__builtin_") || starts_with(name, "__sync_") || starts_with(name, "__atomic_") ||
        starts_with(name, "atomic_compare_exchange"))
        return true;
    bool writes_first = starts_with(name, "atom") || starts_with(name, "async_work_group") ||
                        starts_with(name, "intel_sub_group_block_write");
    if (!writes_first && !starts_with(name, "vstore") &&
        !is_among(name, end_of_name(name), " fract frexp lgamma_r modf read_pipe remquo sincos "))
        return false;
    const char *pointer = *open != '(' ? "" : writes_first ? open + 1 : last_argument(open);
    pointer += strspn(pointer, " \t\r\n&(");
    return reading->in_directive || !is_writable(reading, pointer) || pointer[strcspn(pointer, "?,;")] == '?';
}

/* Any mention counts, since a macro can make a call of it. */
static bool is_named_again(const char *text, const char *name)
{
    size_t size = (size_t)(end_of_name(name) - name);
    const char *end = name + strlen(name);
    for (const char *at = text; (at = memmem(at, (size_t)(end - at), name, size)); at += size)
        if (at != name && (at == text || !is_in_name(at[-1])) && !is_in_name(at[size]))
            return true;
    return false;
}

static void read_name(struct reading *reading, const char *name)
{
    const char *end = end_of_name(name);
    reading->in_kernel |=
        !reading->braces && !reading->in_directive && !reading->brackets && is_among(name, end, " kernel ");
    reading->in_value |= is_among(name, end, " return ");
    reading->in_statement |= !is_among(name, end, " else do ");
    reading->in_declaration |= is_in_name(end[strspn(end, " \t")]) && !is_among(name, end, " define else do ");
    /* The first part of a `for` is a statement. */
    if (is_among(name, end, " for ")) {
        start_statement(reading);
        reading->in_statement = true;
        reading->brackets = -1;
    }
}

/* A call may stand outside every function, in a macro's argument or in the build options. */
static bool name_is_sink(struct reading *reading, const char *name)
{
    const char *end = end_of_name(name), *next = skip_space(end);
    read_name(reading, name);
    if (call_is_sink(reading, name, next) ||
        (is_among(name, end, " define ") && is_among(next, end_of_name(next), " const constant local ")))
        return true;
    if (!reading->braces && !reading->in_directive)
        return reading->in_kernel && *next == '(' && !reading->brackets && !is_among(name, end, " attribute ") &&
               (++reading->kernels > MOST_KERNELS || is_named_again(reading->text, name));
    next += strspn(next, " \t\r\n\\)");
    bool is_assigned = *next == '=' && next[1] != '=' && name[-1] != '*';
    return is_assigned && (reading->in_directive || is_writable(reading, name));
}

static bool continues_line(const char *newline)
{
    return newline[newline[-1] == '\r' ? -2 : -1] == '\\';
}

static void read_mark(struct reading *reading, const char *at)
{
    reading->braces += (*at == '{') - (*at == '}');
    reading->brackets += (*at == '(' || *at == '[') - (*at == ')' || *at == ']');
    if (reading->brackets <= 0 && strchr("=<,", *at))
        reading->in_value = *at != ',';
    reading->in_statement |= *at == ',';
    bool ends_directive = reading->in_directive && *at == '\n' && !continues_line(at);
    reading->in_directive = !ends_directive && (reading->in_directive || *at == '#');
    if (ends_directive || strchr(";{}", *at))
        start_statement(reading);
    if (!reading->braces && strchr(";}", *at)) {
        reading->in_kernel = false;
        reading->writable[1] = '\0';
    }
}

/* Names in a literal are still read, since the build options quote code. Returns the next token. */
static const char *read_token(struct reading *reading, const char *at)
{
    if (is_in_name(*at))
        return end_of_name(at);
    if (reading->quote && *at == '\\' && at[1])
        return at + 2;
    if (*at == reading->quote || *at == '\n')
        reading->quote = '\0';
    else if (!reading->quote && strchr("\"'", *at))
        reading->quote = *at;
    if (!reading->quote)
        read_mark(reading, at);
    return at + 1;
}

bool text_has_const_sink(const char *text)
{
    struct reading reading = {.text = text, .writable = " "};
    for (const char *at = text; *at; at = read_token(&reading, at))
        if ((is_in_name(*at) && name_is_sink(&reading, at)) || (*at == '*' && star_is_sink(&reading, at)) ||
            (*at == '[' && array_is_sink(&reading, at)))
            return true;
    return reading.braces != 0;
}
