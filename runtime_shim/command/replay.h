/* Plays a session's traces back, one process after another, rebuilding the contents of its buffers.
 *
 * Call replay_to_launch and replay_past_launch in turn, and replay_close at the end. Both return
 * false when the traces have ended or `damaged` is set. No content of a trace is trusted. */
#ifndef SHIM_REPLAY_H
#define SHIM_REPLAY_H

#include "command/session.h"
#include "trace/format.h"

typedef struct {
    size_t size;
    unsigned char *bytes;   /* NULL once freed */
    unsigned char *created; /* the contents it was created with, if the host gave any */

    uint64_t digest, digest_moment; /* at that moment of the replay, it has this in place of `bytes` */

    /* For the comparison, which sets them; the replay frees the first. */
    unsigned char *unstable;
    size_t real_size, real_phase;
} Contents;

typedef struct {
    TraceLaunch *launch;
    size_t slice_count;
} Shape;

/* Start with only the first three fields set, or with `largest` and the `file` of a single trace. */
typedef struct {
    size_t largest; /* buffer that is believed */
    const Session *session;
    int processes, next_process;
    FILE *file;
    bool damaged;
    Contents *buffers;
    size_t buffer_count;
    Shape *shapes;
    size_t shape_count;
    TraceLaunch *launch; /* of one of the shapes */
    size_t slice_count;
    uint64_t moment;       /* it grows with each step */
    uint64_t launch_count; /* in this process */
} Replay;

/* To just before the next launch, and to just after it. */
bool replay_to_launch(Replay *replay);
bool replay_past_launch(Replay *replay);
void replay_close(Replay *replay);

/* The parent of one of the current launch's slices, or NULL if the shim could not read it. */
Contents *replay_parent(const Replay *replay, size_t slice);

/* Whether the trace has only a digest of the contents now. replay_digest serves either way. */
bool replay_lacks_bytes(const Replay *replay, const Contents *contents);
uint64_t replay_digest(const Replay *replay, const Contents *contents);

#endif
