/* The connection to the sound server, and waiting for its answers. */
#pragma once

#include "adapters/pulse/microphones.h"

#include <pulse/pulseaudio.h>

enum { PULSE_MOST_SOURCES = 128 };

struct pulse {
    struct pulse_params params;
    pa_mainloop *loop;
    pa_context *context;
    bool busy; /* The last turn had something to handle, so more may be waiting. */

    char default_name[PULSE_NAME_BYTES];
    struct pulse_source sources[PULSE_MOST_SOURCES];
    int source_count;

    pa_stream *stream;
    char stream_source[PULSE_NAME_BYTES];
    float samples[SOUND_RATE];
};

struct pulse *connection_open(const struct pulse_params *params, struct error *error);
void connection_close(struct pulse *pulse);

/* Handles what the server has sent, after a short wait for it that ends by `deadline`. */
bool connection_turn(struct pulse *pulse, double deadline, struct error *error);
/* The same while an answer is due to a request that was made at the time `asked`. */
bool connection_await_answer(struct pulse *pulse, double asked, struct error *error);
/* Explains the last failure of libpulse. It is always false. */
bool connection_fail(const struct pulse *pulse, struct error *error);
