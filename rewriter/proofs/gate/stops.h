/* What the gate's searches share. Each is one file, and adds what it finds for any of the project's kernels. */
#ifndef PROOFS_GATE_STOPS_H
#define PROOFS_GATE_STOPS_H

#include "proofs/gate/gate.h"

struct stops {
    struct project *project;
    struct arena *arena;
    GHashTable *by_kernel;       /* lists of struct obstacle */
    struct stops *without_twins; /* for what stands only against setters that are not twins */
};

/* Keeps one obstacle for each rule and file, as the first place says enough. Drops it if its file is vouched for. */
void stop_kernel(struct stops *stops, const struct kernel *kernel, struct obstacle *obstacle);

/* The real files (struct source) that hold a kernel, its text, or a copy of that. */
GPtrArray *kernel_files(struct arena *arena, const struct kernel *kernel);

void stop_for_other_hosts(struct stops *stops);    /* other_hosts.c */
void stop_for_damage(struct stops *stops);         /* damage.c */
void stop_for_unparsed_hosts(struct stops *stops); /* unparsed_hosts.c */
void stop_for_lending(struct stops *stops);        /* lending.c */
void stop_for_reflection(struct stops *stops);     /* reflection.c */
void stop_for_probing(struct stops *stops);        /* probing.c */
void stop_for_encoded_copies(struct stops *stops); /* encoded_copies.c */

/* unparsed_hosts.c: whether no build takes a place, as under `#if 0`; and whether a program is seen to set one of a
 * kernel's buffers. */
bool is_switched_off(struct span at);
bool is_set_in(struct project *project, const struct program *program, const struct kernel *kernel);

bool may_run(struct project *project, const struct node *node); /* reflection.c */

/* own_text.c: adds what the kernel's own text has against an offset for a parameter. */
void add_own_obstacles(struct project *project, const struct kernel_parameter *parameter, GPtrArray *obstacles);

#endif
