/* The microphones of PulseAudio, or of PipeWire through its PulseAudio server, as the table of the
 * module "pulse". A connection is for one thread. No call waits for the server without a limit. */
#pragma once

#include "base/module.h"

/* Sound comes in one channel, with this many samples a second. */
enum { SOUND_RATE = 48000 };
enum { PULSE_NAME_BYTES = 256 };

struct pulse;

struct pulse_source {
    char name[PULSE_NAME_BYTES], description[PULSE_NAME_BYTES];
    bool is_default;
    bool is_monitor; /* It has what the speakers play, and is no microphone. */
    bool is_muted;
};

struct pulse_params {
    /* Optional. It is asked many times a second during any wait, and ends that with a failure. */
    bool (*is_cancelled)(void *context);
    void *context;
};

/* All that has come since the last read. It lasts until the next call. */
struct pulse_chunk {
    const float *samples;
    int count;
    double heard; /* the last sample reached the microphone no later than this */
};

struct pulse_module {
    struct pulse *(*connect)(const struct pulse_params *params, struct error *error);
    /* Accepts NULL. It also closes the microphone. */
    void (*disconnect)(struct pulse *pulse);
    /* The sources last until the next call. */
    bool (*survey)(struct pulse *pulse, const struct pulse_source **sources, int *count,
                   struct error *error);

    /* Opens the source of exactly this name, once for each connection. */
    bool (*open)(struct pulse *pulse, const char *name, struct error *error);
    /* Gives an empty chunk if nothing has come by `deadline`. It fails when the source has gone,
     * and never gives the sound of another one. */
    bool (*read)(struct pulse *pulse, double deadline, struct pulse_chunk *chunk,
                 struct error *error);
};

extern MODULE_TABLE const struct pulse_module camfilter_pulse;
