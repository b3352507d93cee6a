/* Each `*` is judged by the words before it and the character after it. Comments count too: a false alarm
 * costs only a copy. */
#include "emulate/constness.h"

#include <ctype.h>
#include <string.h>

static bool is_in_words(char character)
{
    return isalnum((unsigned char)character) || isspace((unsigned char)character) || character == '_';
}

static bool has_word(const char *start, const char *end, const char *word)
{
    size_t length = strlen(word);
    for (const char *at = start; (at = memmem(at, (size_t)(end - at), word, length)); at += length)
        if ((at == start || !isalnum((unsigned char)at[-1])) && isspace((unsigned char)at[length]))
            return true;
    return false;
}

static bool ends_type(const char *star)
{
    static const char *const qualifiers[] = {"const", "volatile", "restrict", "__restrict"};
    const char *next = star + 1 + strspn(star + 1, " \t*");
    for (size_t i = 0; i < sizeof qualifiers / sizeof *qualifiers; i++)
        if (!strncmp(next, qualifiers[i], strlen(qualifiers[i])))
            next += strlen(qualifiers[i]) + strspn(next + strlen(qualifiers[i]), " \t");
    return *next == ')' || *next == '\n' || *next == '\r';
}

static bool names_writable_pointer(const char *text, const char *star)
{
    const char *start = star;
    while (start > text && is_in_words(start[-1]))
        start--;
    if (start + strspn(start, " \t\r\n") == star || has_word(start, star, "const") ||
        has_word(start, star, "constant") || has_word(start, star, "local"))
        return false;
    return ends_type(star) || has_word(start, star, "typedef");
}

bool text_honours_const(const char *text)
{
    for (const char *at = text; (at = strpbrk(at, "*#")); at++)
        if (*at == '*' ? names_writable_pointer(text, at)
                       : !strncmp(at + 1 + strspn(at + 1, " \t"), "include", strlen("include")))
            return false;
    return true;
}
