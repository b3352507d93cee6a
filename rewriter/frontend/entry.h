/* An entry is a result together with what it depends on, under a checksum. Workers answer with entries and the cache
 * keeps them, so a result is used again only while every file that shaped it is as it was. */
#ifndef FRONTEND_ENTRY_H
#define FRONTEND_ENTRY_H

#include "model/source.h"

enum dependency_kind {
    DEPENDS_ON_CONTENT, /* one of the project's files; the stamp is its content_stamp */
    DEPENDS_ON_STATUS,  /* a system file; the stamp is its status_stamp */
    DEPENDS_ON_ABSENCE, /* a header that would have been found there first */
};

struct dependency {
    enum dependency_kind kind;
    uint64_t stamp;
    const char *path;
};

uint64_t content_stamp(const char *bytes, size_t size);
uint64_t status_stamp(const char *path); /* 0 if there is no such file */

/* The same, but 0 for a file that changed so lately that another change might get the same time. */
uint64_t settled_stamp(const char *path);

void dependency_append(GByteArray *dependencies, struct dependency dependency);

/* Takes the first one off. False at the end. */
struct dependencies {
    const uint8_t *next, *end;
};
bool dependency_next(struct dependencies *rest, struct dependency *dependency);

bool statuses_hold(struct dependencies dependencies); /* taking each as one on status */

GBytes *entry_new(const GByteArray *dependencies, GBytes *result);

/* The entry's result, which the caller frees, or NULL if it is damaged. The dependencies point into the entry. */
GBytes *entry_open(GBytes *entry, struct dependencies *dependencies);

/* A reader sees the old file or the new one. Saving may fail: a cache that cannot be written is only slow. */
GBytes *entry_load(const char *path);
bool entry_save(const char *path, GBytes *entry);

#endif
