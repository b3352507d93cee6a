/* Looks for a place where a const pointer could become writable with no cast. Compilers only warn of that, and
 * NVIDIA's build log does not show the warning. The only writable pointers allowed are kernels' own parameters. */
#include "emulate/constness.h"
#include "emulate/words.h"

#include <stdio.h>

enum { NAMES_ROOM = 1024 };

struct reading {
    const char *text;
    int braces, brackets; /* how many are open; brackets include parentheses, and count within the statement */
    bool in_directive, in_kernel, in_value, in_statement;
    char writable[NAMES_ROOM]; /* the present kernel's parameters, for is_among */
};

static const char *skip_space(const char *at)
{
    return at + strspn(at, " \t\r\n");
}

static void start_statement(struct reading *reading)
{
    reading->in_value = reading->in_statement = false;
    reading->brackets = 0;
}

static bool add_writable(struct reading *reading, const char *star)
{
    const char *name = skip_space(star + 1);
    while (is_among(name, end_of_name(name), " const volatile restrict "))
        name = skip_space(end_of_name(name));
    size_t used = strlen(reading->writable), room = NAMES_ROOM - used;
    return is_in_name(*name) && *name != '_' && end_of_name(name)[-1] != '_' &&
           (size_t)snprintf(reading->writable + used, room, "%.*s ", (int)(end_of_name(name) - name), name) < room;
}

/* In a function, a `*` that is not in brackets, a value or first in its statement declares a pointer. */
static bool star_is_sink(struct reading *reading, const char *star)
{
    if (star[1] == '=' || is_qualified(reading->text, star, " const constant local "))
        return false;
    if (!reading->braces && !reading->in_directive)
        return !reading->in_value && !(reading->in_kernel && add_writable(reading, star));
    return is_qualified(reading->text, star, " global ") ||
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

static bool starts_with(const char *name, const char *prefix)
{
    return !strncmp(name, prefix, strlen(prefix));
}

/* A built-in function that writes through a pointer must be given one of the kernel's writable parameters. */
static bool call_is_sink(const struct reading *reading, const char *name, const char *open)
{
    bool writes_first = starts_with(name, "atom") || starts_with(name, "async_work_group") ||
                        starts_with(name, "intel_sub_group_block_write");
    if (!writes_first && !starts_with(name, "vstore") &&
        !is_among(name, end_of_name(name), " fract frexp lgamma_r modf remquo sincos "))
        return false;
    const char *pointer = *open != '(' ? "" : writes_first ? open + 1 : last_argument(open);
    pointer += strspn(pointer, " \t\r\n&(");
    return reading->in_directive || !is_among(pointer, end_of_name(pointer), reading->writable);
}

static bool is_named_again(const char *text, const char *name)
{
    size_t size = (size_t)(end_of_name(name) - name);
    const char *end = name + strlen(name);
    for (const char *at = text; (at = memmem(at, (size_t)(end - at), name, size)); at += size)
        if (at != name && (at == text || !is_in_name(at[-1])) && *skip_space(at + size) == '(')
            return true;
    return false;
}

static bool name_is_sink(struct reading *reading, const char *name)
{
    const char *end = end_of_name(name), *next = skip_space(end);
    bool is_outside = !reading->braces && !reading->in_directive;
    reading->in_kernel |= is_outside && is_among(name, end, " kernel ");
    reading->in_value |= is_among(name, end, " return ");
    reading->in_statement |= !is_among(name, end, " else do ");
    /* The first part of a `for` is a statement. */
    reading->brackets -= is_among(name, end, " for ");
    if (is_outside)
        return reading->in_kernel && *next == '(' && !reading->brackets && !is_among(name, end, " attribute ") &&
               is_named_again(reading->text, name);
    bool is_assigned = *next == '=' && next[1] != '=' && name[-1] != '*';
    return (is_assigned && (reading->in_directive || is_among(name, end, reading->writable))) ||
           call_is_sink(reading, name, next);
}

static void read_mark(struct reading *reading, const char *at)
{
    reading->braces += (*at == '{') - (*at == '}');
    reading->brackets += (*at == '(' || *at == '[') - (*at == ')' || *at == ']');
    if (reading->brackets <= 0 && strchr("=<,", *at))
        reading->in_value = *at != ',';
    bool ends_directive = reading->in_directive && *at == '\n' && at[-1] != '\\';
    reading->in_directive = !ends_directive && (reading->in_directive || *at == '#');
    if (ends_directive || strchr(";{}", *at))
        start_statement(reading);
    if (!reading->braces && strchr(";}", *at)) {
        reading->in_kernel = false;
        reading->writable[1] = '\0';
    }
}

bool text_has_const_sink(const char *text)
{
    struct reading reading = {.text = text, .writable = " "};
    for (const char *at = text; *at; at = is_in_name(*at) ? end_of_name(at) : at + 1) {
        if (is_in_name(*at) ? name_is_sink(&reading, at) : *at == '*' && star_is_sink(&reading, at))
            return true;
        read_mark(&reading, at);
    }
    return reading.braces != 0;
}
