#include "adapters/pulse/stream.h"

#include "base/clock.h"
#include "base/numbers.h"

#include <stdio.h>
#include <string.h>

/* The server is asked to send this many samples at a time, which is a hundredth of a second. */
enum { FRAGMENT_SAMPLES = SOUND_RATE / 100 };

/* A session manager may connect a stream to another source, whatever it has been asked. */
static bool check_source(const struct pulse *pulse, struct error *error)
{
    const char *name = pa_stream_get_state(pulse->stream) == PA_STREAM_READY
                           ? pa_stream_get_device_name(pulse->stream)
                           : NULL;
    return (name && strcmp(name, pulse->stream_source) == 0) ||
           error_fail(error, "the microphone has gone away; plug it in again, or choose another");
}

bool stream_open(struct pulse *pulse, const char *name, struct error *error)
{
    const pa_sample_spec format = {PA_SAMPLE_FLOAT32NE, SOUND_RATE, 1};
    const pa_buffer_attr buffer = {.maxlength = UINT32_MAX,
                                   .fragsize = FRAGMENT_SAMPLES * sizeof(float)};
    snprintf(pulse->stream_source, sizeof pulse->stream_source, "%s", name);
    pa_proplist *properties = pa_proplist_new();
    pa_proplist_sets(properties, "node.dont-fallback", "true");
    pulse->stream =
        pa_stream_new_with_proplist(pulse->context, "Recording", &format, NULL, properties);
    pa_proplist_free(properties);
    if (!pulse->stream || pa_stream_connect_record(pulse->stream, name, &buffer,
                                                   PA_STREAM_DONT_MOVE | PA_STREAM_ADJUST_LATENCY |
                                                       PA_STREAM_AUTO_TIMING_UPDATE) < 0)
        return connection_fail(pulse, error);
    for (double asked = clock_now(); pa_stream_get_state(pulse->stream) == PA_STREAM_CREATING;)
        if (!connection_await_answer(pulse, asked, error))
            return false;
    return check_source(pulse, error);
}

/* Appends the fragments that have come, and returns false if one has no room. A hole is silence. */
static bool take_fragments(struct pulse *pulse, struct pulse_chunk *chunk)
{
    const void *data;
    size_t bytes;
    while (pa_stream_peek(pulse->stream, &data, &bytes) == 0 && bytes > 0) {
        int count = min_int((int)(bytes / sizeof(float)), COUNT_OF(pulse->samples));
        if (chunk->count + count > COUNT_OF(pulse->samples))
            return false;
        if (data)
            memcpy(pulse->samples + chunk->count, data, (size_t)count * sizeof(float));
        else
            memset(pulse->samples + chunk->count, 0, (size_t)count * sizeof(float));
        chunk->count += count;
        pa_stream_drop(pulse->stream);
    }
    return true;
}

bool stream_read(struct pulse *pulse, double deadline, struct pulse_chunk *chunk,
                 struct error *error)
{
    *chunk = (struct pulse_chunk){.samples = pulse->samples};
    /* libpulse reads one fragment in a turn. Only the last that is waiting tells the time. */
    do {
        if (!connection_turn(pulse, chunk->count ? 0 : deadline, error) ||
            !check_source(pulse, error))
            return false;
    } while (take_fragments(pulse, chunk) &&
             (pulse->busy || (chunk->count == 0 && clock_now() < deadline)));
    const pa_timing_info *timing = pa_stream_get_timing_info(pulse->stream);
    chunk->heard = clock_now() - (timing ? (double)timing->source_usec * 1e-6 : 0);
    return true;
}
