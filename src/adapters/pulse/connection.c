#include "adapters/pulse/connection.h"

#include "base/clock.h"

#include <math.h>
#include <stdlib.h>

static const double turn_seconds = 0.02, answer_seconds = 2;

bool connection_fail(const struct pulse *pulse, struct error *error)
{
    return error_fail(error,
                      "no connection to the sound server (%s); start PipeWire with "
                      "pipewire-pulse, or PulseAudio",
                      pa_strerror(pa_context_errno(pulse->context)));
}

bool connection_turn(struct pulse *pulse, double deadline, struct error *error)
{
    if (pulse->params.is_cancelled && pulse->params.is_cancelled(pulse->params.context))
        return error_fail(error, "the microphone is no longer wanted");
    double seconds = fmin(fmax(deadline - clock_now(), 0), turn_seconds);
    int handled = pa_mainloop_prepare(pulse->loop, (int)ceil(seconds * 1e6)) >= 0 &&
                          pa_mainloop_poll(pulse->loop) >= 0
                      ? pa_mainloop_dispatch(pulse->loop)
                      : -1;
    pulse->busy = handled > 0;
    return (handled >= 0 && PA_CONTEXT_IS_GOOD(pa_context_get_state(pulse->context))) ||
           connection_fail(pulse, error);
}

bool connection_await_answer(struct pulse *pulse, double asked, struct error *error)
{
    if (clock_now() > asked + answer_seconds)
        return error_fail(error,
                          "the sound server does not answer; restart PipeWire or PulseAudio");
    return connection_turn(pulse, INFINITY, error);
}

static bool start(struct pulse *pulse, struct error *error)
{
    if (!(pulse->loop = pa_mainloop_new()) ||
        !(pulse->context = pa_context_new(pa_mainloop_get_api(pulse->loop), "camfilter")))
        return error_memory(error);
    if (pa_context_connect(pulse->context, NULL, PA_CONTEXT_NOAUTOSPAWN, NULL) < 0)
        return connection_fail(pulse, error);
    for (double asked = clock_now(); pa_context_get_state(pulse->context) != PA_CONTEXT_READY;)
        if (!connection_await_answer(pulse, asked, error))
            return false;
    return true;
}

struct pulse *connection_open(const struct pulse_params *params, struct error *error)
{
    struct pulse *pulse = error_allocate(sizeof *pulse, error);
    if (!pulse)
        return NULL;
    pulse->params = *params;
    if (start(pulse, error))
        return pulse;
    connection_close(pulse);
    return NULL;
}

void connection_close(struct pulse *pulse)
{
    if (!pulse)
        return;
    if (pulse->context) {
        pa_context_disconnect(pulse->context);
        if (pulse->stream)
            pa_stream_unref(pulse->stream);
        pa_context_unref(pulse->context);
    }
    if (pulse->loop)
        pa_mainloop_free(pulse->loop);
    free(pulse);
}
