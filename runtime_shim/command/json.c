/* The cursor, then the writing of strings. */
#include "command/json.h"

#include <ctype.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>

enum { DEEPEST = 64, ESCAPE_DIGITS = 4 };

static char peek(Json *json)
{
    json->at += strspn(json->at, " \t\r\n");
    return json->failed ? '\0' : *json->at;
}

static bool take(Json *json, char wanted)
{
    bool found = peek(json) == wanted;
    json->at += found;
    return found;
}

static void expect(Json *json, char wanted)
{
    json->failed = !take(json, wanted);
}

static bool next_item(Json *json, int index, char open, char close)
{
    if (index == 0)
        expect(json, open);
    if (take(json, close))
        return false;
    if (index > 0)
        expect(json, ',');
    return !json->failed;
}

bool json_element(Json *json, int index)
{
    return next_item(json, index, '[', ']');
}

bool json_member(Json *json, int index, char *key, size_t room)
{
    if (!next_item(json, index, '{', '}'))
        return false;
    json_string(json, key, room);
    expect(json, ':');
    return !json->failed;
}

static char read_escape(Json *json)
{
    static const char letters[] = "\"\\/bfnrt", meanings[] = "\"\\/\b\f\n\r\t";
    const char *letter = *json->at ? strchr(letters, *json->at) : NULL;
    if (letter) {
        json->at++;
        return meanings[letter - letters];
    }
    if (*json->at != 'u' || strspn(json->at + 1, "0123456789abcdefABCDEF") < ESCAPE_DIGITS) {
        json->failed = true;
        return '?';
    }
    char digits[ESCAPE_DIGITS + 1] = "";
    memcpy(digits, json->at + 1, ESCAPE_DIGITS);
    json->at += 1 + ESCAPE_DIGITS;
    unsigned long code = strtoul(digits, NULL, 16);
    return code && code < 0x80 ? (char)code : '?';
}

void json_string(Json *json, char *text, size_t room)
{
    size_t length = 0;
    expect(json, '"');
    while (!json->failed && *json->at && *json->at != '"') {
        char byte = *json->at++;
        if (byte == '\\')
            byte = read_escape(json);
        if (length + 1 < room)
            text[length++] = byte;
    }
    text[length] = '\0';
    expect(json, '"');
}

uint64_t json_natural(Json *json)
{
    if (!isdigit((unsigned char)peek(json))) {
        json->failed = true;
        return 0;
    }
    char *end;
    errno = 0;
    uint64_t value = strtoull(json->at, &end, 10);
    json->at = end;
    json->failed = errno != 0;
    return value;
}

static void skip_value(Json *json, int depth)
{
    char first = peek(json), ignored[1];
    size_t word = strspn(json->at, "+-.0123456789Eaeflnrstu");
    if (first == '{' && depth < DEEPEST)
        for (int n = 0; json_member(json, n, ignored, sizeof ignored); n++)
            skip_value(json, depth + 1);
    else if (first == '[' && depth < DEEPEST)
        for (int n = 0; json_element(json, n); n++)
            skip_value(json, depth + 1);
    else if (first == '"')
        json_string(json, ignored, sizeof ignored);
    else if (first && word)
        json->at += word;
    else
        json->failed = true;
}

void json_skip(Json *json)
{
    skip_value(json, 0);
}

bool json_ended(Json *json)
{
    return !peek(json) && !json->failed;
}

/* The length of the multi-byte UTF-8 character at `at`, or 0 if there is none. */
static size_t character_length(const unsigned char *at)
{
    size_t length = *at > 0xF4 ? 0 : *at >= 0xF0 ? 4 : *at >= 0xE0 ? 3 : *at >= 0xC2 ? 2 : 0;
    unsigned low = *at == 0xE0   ? 0xA0
                   : *at == 0xF0 ? 0x90
                                 : 0x80,
             high = *at == 0xED   ? 0x9F
                    : *at == 0xF4 ? 0x8F
                                  : 0xBF;
    for (size_t i = 1; i < length; i++, low = 0x80, high = 0xBF)
        if (at[i] < low || at[i] > high)
            return 0;
    return length;
}

void json_write_string(FILE *out, const char *text)
{
    fputc('"', out);
    for (const unsigned char *at = (const unsigned char *)text; *at;) {
        size_t length = *at < 0x80 ? 1 : character_length(at);
        if (*at == '"' || *at == '\\')
            fprintf(out, "\\%c", *at);
        else if (*at < ' ' || !length)
            fprintf(out, "\\u%04x", length ? *at : 0xFFFD);
        else
            fwrite(at, 1, length, out);
        at += length ? length : 1;
    }
    fputc('"', out);
}

void json_write_member(FILE *out, const char *key, const char *text)
{
    fprintf(out, ", \"%s\": ", key);
    if (*text)
        json_write_string(out, text);
    else
        fputs("null", out);
}
