/* The little JSON that the commands need, since a GPU machine may have no library for it.
 *
 * The reader is a cursor: the caller asks for what it expects and skips the rest. After the first
 * mistake `failed` is set, and every function returns false or nothing. */
#ifndef SHIM_JSON_H
#define SHIM_JSON_H

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

typedef struct {
    const char *at; /* into text that ends with NUL */
    bool failed;
} Json;

/* Loop conditions: `for (int n = 0; json_member(json, n, key, sizeof key); n++)`. The body reads one value. */
bool json_member(Json *json, int index, char *key, size_t room);
bool json_element(Json *json, int index);

/* A string that is too long is cut short, and an escape outside ASCII becomes '?'. */
void json_string(Json *json, char *text, size_t room);
uint64_t json_natural(Json *json);
void json_skip(Json *json);

/* Whether all went well and only space is left. */
bool json_ended(Json *json);

/* Writes a quoted string. Bytes that are not UTF-8 become U+FFFD. */
void json_write_string(FILE *out, const char *text);

/* Writes `, "key": "text"`, with null for empty text. */
void json_write_member(FILE *out, const char *key, const char *text);

#endif
