/* A PipeWire microphone for tests, with a clock of its own.
 *
 *     mock_microphone NAME PITCH DRIFT
 *
 * It hears a hum of PITCH hertz, and a louder beep at each whole second of the monotonic clock. Its
 * clock runs fast by the share DRIFT, and it drives the graph as a sound card does. */
#include "base/clock.h"

#include <math.h>
#include <pipewire/pipewire.h>
#include <spa/param/audio/format-utils.h>
#include <stdlib.h>

enum { RATE = 48000, QUANTUM = 1024, BEEP_PITCH = 2000 };
static const double hum_level = 0.1, beep_level = 0.7, beep_seconds = 0.05;

struct mock {
    struct pw_loop *loop;
    struct pw_stream *stream;
    struct spa_source *timer;
    double pitch, sample_seconds;
    double time; /* at which the next sample is heard */
};

static float hear(const struct mock *mock, double time)
{
    bool beeps = fmod(time, 1) < beep_seconds;
    return (float)(hum_level * sin(2 * M_PI * mock->pitch * time) +
                   (beeps ? beep_level * sin(2 * M_PI * BEEP_PITCH * time) : 0));
}

static void set_timer(struct mock *mock, double time)
{
    struct timespec due = clock_timespec(fmax(time, 0));
    pw_loop_update_timer(mock->loop, mock->timer, time > 0 ? &due : NULL, NULL, true);
}

/* A mock that has been held up catches up in short steps, which its reader has time to follow. */
static void on_tick(void *argument, uint64_t expirations)
{
    (void)expirations;
    struct mock *mock = argument;
    struct pw_buffer *buffer = pw_stream_dequeue_buffer(mock->stream);
    if (buffer) {
        struct spa_data *data = buffer->buffer->datas;
        for (int i = 0; i < QUANTUM; i++)
            ((float *)data->data)[i] = hear(mock, mock->time + i * mock->sample_seconds);
        *data->chunk = (struct spa_chunk){.size = QUANTUM * sizeof(float), .stride = sizeof(float)};
        pw_stream_queue_buffer(mock->stream, buffer);
    }
    pw_stream_trigger_process(mock->stream);
    double quantum_seconds = QUANTUM * mock->sample_seconds;
    mock->time += quantum_seconds;
    set_timer(mock, fmax(mock->time + quantum_seconds, clock_now() + quantum_seconds / 2));
}

static void on_state_changed(void *argument, enum pw_stream_state old, enum pw_stream_state state,
                             const char *error)
{
    (void)old;
    (void)error;
    struct mock *mock = argument;
    mock->time = clock_now();
    set_timer(mock,
              state == PW_STREAM_STATE_STREAMING ? mock->time + QUANTUM * mock->sample_seconds : 0);
}

int main(int count, char **arguments)
{
    static const struct pw_stream_events events = {.version = PW_VERSION_STREAM_EVENTS,
                                                   .state_changed = on_state_changed};
    static struct mock mock;
    if (count != 4)
        return 2;
    mock.pitch = strtod(arguments[2], NULL);
    mock.sample_seconds = 1 / (RATE * (1 + strtod(arguments[3], NULL)));
    pw_init(NULL, NULL);
    struct pw_main_loop *loop = pw_main_loop_new(NULL);
    mock.loop = pw_main_loop_get_loop(loop);
    mock.timer = pw_loop_add_timer(mock.loop, on_tick, &mock);
    struct pw_properties *properties =
        pw_properties_new(PW_KEY_MEDIA_CLASS, "Audio/Source", PW_KEY_NODE_NAME, arguments[1], NULL);
    pw_properties_setf(properties, PW_KEY_NODE_DESCRIPTION, "The %s microphone", arguments[1]);
    pw_properties_setf(properties, PW_KEY_NODE_FORCE_QUANTUM, "%d", QUANTUM);
    mock.stream = pw_stream_new_simple(mock.loop, "mock", properties, &events, &mock);

    uint8_t room[1024];
    struct spa_pod_builder builder = SPA_POD_BUILDER_INIT(room, sizeof room);
    const struct spa_pod *format = spa_format_audio_raw_build(
        &builder, SPA_PARAM_EnumFormat,
        &SPA_AUDIO_INFO_RAW_INIT(.format = SPA_AUDIO_FORMAT_F32, .rate = RATE, .channels = 1,
                                 .position = {SPA_AUDIO_CHANNEL_MONO}));
    if (pw_stream_connect(mock.stream, PW_DIRECTION_OUTPUT, PW_ID_ANY,
                          PW_STREAM_FLAG_DRIVER | PW_STREAM_FLAG_MAP_BUFFERS, &format, 1) < 0)
        return 1;
    return pw_main_loop_run(loop) < 0;
}
