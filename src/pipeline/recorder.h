/* Snapshots and recordings, in the user's pictures and videos folders. Each is an output of its own
 * that takes BGRA frames, so with a window the device does no more for it. */
#pragma once

#include "base/outcome.h"
#include "base/path.h"
#include "pipeline/output.h"

enum { RECORDER_JOBS = 8 };

enum recorder_phase { RECORDER_OPENING, RECORDER_WRITING, RECORDER_ENDED };

struct recorder {
    struct sink_params sink; /* all but the name */
    struct notices *notices;
    pthread_mutex_t lock;

    /* Guarded by `lock`. Only the main thread starts and joins jobs. */
    struct recorder_job {
        struct output output; /* its context is the recorder */
        long number;
        bool recording, needs_frames;
        struct path path; /* the job's thread has it to itself */
        enum recorder_phase phase;
        struct error news; /* what the user was last told of it */
    } jobs[RECORDER_JOBS];
    long started;
};

void recorder_init(struct recorder *recorder, const struct sink_params *sink,
                   struct notices *notices);

/* Starts a recording, or a snapshot of the next frame. Returns the job's number, or 0. */
long recorder_start(struct recorder *recorder, bool recording, struct error *error);
/* The number of the recording that runs, or 0. */
long recorder_recording(struct recorder *recorder);
void recorder_stop_recording(struct recorder *recorder);
/* How far a job has come. `news` says where its file is, or has the status of a failure. */
enum recorder_phase recorder_progress(struct recorder *recorder, long number, struct error *news);

/* These two are for the filter thread, which offers only frames of the chain that was asked for. */
bool recorder_needs_frames(struct recorder *recorder);
/* The second frame may be NULL. */
void recorder_offer(struct recorder *recorder, struct frame *for_snapshots,
                    struct frame *for_recording);

/* Waits until all is saved. Accepts a zeroed one. Frames may still be offered afterwards. */
void recorder_finish(struct recorder *recorder);
