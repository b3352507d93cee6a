/* Names, in a kernel's text or of an extension's functions. */
#ifndef SHIM_WORDS_H
#define SHIM_WORDS_H

#include <ctype.h>
#include <stdbool.h>
#include <string.h>

static inline bool is_in_name(char character)
{
    return isalnum((unsigned char)character) || character == '_';
}

static inline const char *end_of_name(const char *at)
{
    while (is_in_name(*at))
        at++;
    return at;
}

static inline bool starts_with(const char *name, const char *prefix)
{
    return !strncmp(name, prefix, strlen(prefix));
}

/* `names` has a space before and after each. Underscores around a name do not count. */
static inline bool is_among(const char *start, const char *end, const char *names)
{
    start += strspn(start, "_");
    while (end > start && end[-1] == '_')
        end--;
    for (const char *at = names; at[1]; at = strchr(at + 1, ' '))
        if (end > start && !strncmp(at + 1, start, (size_t)(end - start)) && at[1 + (end - start)] == ' ')
            return true;
    return false;
}

static inline bool has_name(const char *start, const char *end, const char *names)
{
    for (const char *at = start; at < end; at = end_of_name(at) + 1)
        if (is_among(at, end_of_name(at), names))
            return true;
    return false;
}

/* Whether the words before a `*` include one of these. */
static inline bool is_qualified(const char *text, const char *star, const char *names)
{
    const char *start = star;
    while (start > text && (is_in_name(start[-1]) || start[-1] == ' ' || start[-1] == '\t'))
        start--;
    return has_name(start, star, names);
}

#endif
