#include "emulate/deferral.h"

#include "emulate/stages.h"

static bool stopped, deferred_since_settling;

/* Bytes that another queue may still write would be missed by the copy, or undone by its write-back. */
static bool others_write(Sharing *sharing, const Stream *stream, Range range)
{
    for (const Claim *claim = claims_current(&sharing->writers); claim; claim = claim->next)
        if (claim->stream != stream && ranges_overlap(claim->range, range))
            return true;
    return false;
}

bool deferral_allowed(Sharing *sharing, const Stream *stream, Range range)
{
    const Area *root = sharing->root;
    sharing->all_seen = sharing->all_seen || !passing_writes_exist();
    bool allowed = sharing->all_seen && !stopped && !gates_exist() && stream->in_order && !root->devices->several &&
                   !root->exposed && !root->map_count && !others_write(sharing, stream, range);
    deferred_since_settling |= allowed;
    return allowed;
}

void deferral_settle(void)
{
    if (!deferred_since_settling)
        return;
    deferred_since_settling = false;
    for (Sharing *sharing = sharings_first(); sharing; sharing = sharing->next)
        for (Stage *stage = sharing->stages; stage; stage = stage->next)
            stage_write_back(sharing, stage);
    for (Stream *stream = streams_first(); stream; stream = stream->next)
        stream_fence(stream);
}

/* A command that is not seen cannot be given a fence to wait for, so its queue waits. */
static void follow_fences(const Stream *stream)
{
    for (const Stream *other = streams_first(); other; other = other->next)
        if (other != stream && other->devices == stream->devices && other->fence && !event_ended(other->fence))
            below.clEnqueueBarrierWithWaitList(stream->object.handle, 1, &other->fence, NULL);
}

void deferral_stop(void)
{
    if (stopped)
        return;
    stopped = true;
    deferral_settle();
    for (const Stream *stream = streams_first(); stream; stream = stream->next)
        if (!stream->is_aside)
            follow_fences(stream);
}

void deferral_end_stream(Stream *stream)
{
    for (Sharing *sharing = sharings_first(); sharing; sharing = sharing->next)
        for (Stage **link = &sharing->stages; *link;)
            if ((*link)->stream == stream) {
                stage_write_back(sharing, *link);
                stage_remove(link);
            } else {
                link = &(*link)->next;
            }
    stream_fence(stream);
}
