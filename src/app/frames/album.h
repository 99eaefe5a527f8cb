/* Snapshots and recordings, in the user's pictures and videos folders. Each is written by a thread
 * of its own from the preview's frames, so that neither the device nor the window does more. */
#pragma once

#include "base/slot.h"
#include "base/thread.h"
#include "filter/chain.h"
#include "sink/sink.h"

enum { ALBUM_JOBS = 8 };

struct album_params {
    struct sink_params sink; /* all but the name */
    /* Says where one went or why it failed. Called on any thread. */
    void (*tell)(void *context, enum log_level level, const char *text);
    void *context;
};

struct album {
    struct album_params params;
    pthread_mutex_t lock;

    /* Guarded by `lock`. Only the main thread starts and joins jobs. */
    struct album_job {
        struct album *album;
        struct thread thread;
        struct slot slot;
        bool recording;
        bool hungry; /* it takes frames */
    } jobs[ALBUM_JOBS];
    struct frame *latest;
    struct chain latest_chain;
};

void album_init(struct album *album, const struct album_params *params);

/* From the filter thread: a BGRA frame that went through the chain asked for. */
void album_offer(struct album *album, struct frame *frame, const struct chain *chain);

/* Saves the latest frame if it went through `chain`, or else the next that is offered. */
void album_snapshot(struct album *album, const struct chain *chain);
void album_toggle_recording(struct album *album);
bool album_is_recording(struct album *album);

/* Waits until all is saved. Accepts a zeroed one. Frames may still be offered afterwards. */
void album_finish(struct album *album);
/* Releases the last frame, once no more are offered. */
void album_destroy(struct album *album);
