#include "adapters/pipewire/reader.h"

#include "adapters/pipewire/formats.h"
#include "adapters/pipewire/session.h"
#include "adapters/pipewire/unpack.h"
#include "base/clock.h"

#include <errno.h>
#include <inttypes.h>
#include <poll.h>
#include <stdlib.h>

struct pipewire_reader {
    struct pipewire_session *session;
    /* This is an eventfd, since thread_interrupt() cannot end a wait on a condition. */
    int news;

    /* Guarded by the session's lock. */
    struct pw_stream *stream;
    struct spa_hook listener;
    struct mode mode;
    struct pw_buffer *newest; /* NULL once it has been read */
    double arrived;
    char failure[256]; /* why the stream is over, or empty */
};

static struct spa_system *system_of(const struct pipewire_reader *reader)
{
    return pw_thread_loop_get_loop(reader->session->loop)->system;
}

static void wake(struct pipewire_reader *reader)
{
    spa_system_eventfd_write(system_of(reader), reader->news, 1);
}

static void fail(struct pipewire_reader *reader, const char *reason)
{
    if (!*reader->failure)
        snprintf(reader->failure, sizeof reader->failure, "%s", reason);
    wake(reader);
}

static void on_state_changed(void *data, enum pw_stream_state old, enum pw_stream_state state,
                             const char *message)
{
    (void)old;
    if (state == PW_STREAM_STATE_ERROR || state == PW_STREAM_STATE_UNCONNECTED)
        fail(data, message && *message ? message : "it has ended the stream");
}

static void on_remove_buffer(void *data, struct pw_buffer *buffer)
{
    struct pipewire_reader *reader = data;
    if (reader->newest == buffer)
        reader->newest = NULL;
}

static void give_back(struct pipewire_reader *reader)
{
    if (reader->newest)
        pw_stream_queue_buffer(reader->stream, reader->newest);
    reader->newest = NULL;
}

static void on_param_changed(void *data, uint32_t id, const struct spa_pod *format)
{
    struct pipewire_reader *reader = data;
    if (id != SPA_PARAM_Format || !format)
        return;
    give_back(reader);
    if (!formats_read(format, &reader->mode)) {
        fail(reader, "its format or size is not one that camfilter reads");
        return;
    }
    uint8_t room[512];
    struct spa_pod_builder builder = SPA_POD_BUILDER_INIT(room, sizeof room);
    const struct spa_pod *params[3];
    params[0] = spa_pod_builder_add_object(
        &builder, SPA_TYPE_OBJECT_ParamBuffers, SPA_PARAM_Buffers, SPA_PARAM_BUFFERS_buffers,
        SPA_POD_CHOICE_RANGE_Int(8, 1, 32), SPA_PARAM_BUFFERS_dataType,
        SPA_POD_CHOICE_FLAGS_Int(1 << SPA_DATA_MemFd | 1 << SPA_DATA_MemPtr));
    params[1] = formats_ask_meta(&builder, SPA_META_Header, sizeof(struct spa_meta_header));
    params[2] =
        formats_ask_meta(&builder, SPA_META_VideoTransform, sizeof(struct spa_meta_videotransform));
    pw_stream_update_params(reader->stream, params, SPA_N_ELEMENTS(params));
}

static void on_process(void *data)
{
    struct pipewire_reader *reader = data;
    for (struct pw_buffer *buffer; (buffer = pw_stream_dequeue_buffer(reader->stream));) {
        give_back(reader);
        reader->newest = buffer;
        reader->arrived = clock_now();
    }
    wake(reader);
}

static bool start(struct pipewire_reader *reader, const struct pipewire_camera *camera,
                  const struct mode *mode, struct error *error)
{
    static const struct pw_stream_events events = {.version = PW_VERSION_STREAM_EVENTS,
                                                   .state_changed = on_state_changed,
                                                   .param_changed = on_param_changed,
                                                   .remove_buffer = on_remove_buffer,
                                                   .process = on_process};
    char serial[24];
    snprintf(serial, sizeof serial, "%" PRIu64, camera->serial);
    reader->news = spa_system_eventfd_create(system_of(reader), SPA_FD_CLOEXEC | SPA_FD_NONBLOCK);
    /* Left to itself, the session manager would put another camera in place of one that goes. */
    if (reader->news >= 0)
        reader->stream = pw_stream_new(
            reader->session->core, "camfilter input",
            pw_properties_new(PW_KEY_MEDIA_TYPE, "Video", PW_KEY_MEDIA_CATEGORY, "Capture",
                              PW_KEY_MEDIA_ROLE, "Camera", PW_KEY_NODE_NAME, "input.camfilter",
                              PW_KEY_TARGET_OBJECT, serial, "node.dont-fallback", "true", NULL));
    if (!reader->stream)
        return error_fail(error, "cannot make a PipeWire stream: %s; check `ulimit -n`",
                          strerror(errno));
    pw_stream_add_listener(reader->stream, &reader->listener, &events, reader);

    uint8_t room[1024];
    struct spa_pod_builder builder = SPA_POD_BUILDER_INIT(room, sizeof room);
    const struct spa_pod *offers[3];
    offers[0] = formats_offer(&builder, mode);
    offers[1] = formats_offer_any(&builder, false);
    offers[2] = formats_offer_any(&builder, true);
    int code = pw_stream_connect(reader->stream, PW_DIRECTION_INPUT, PW_ID_ANY,
                                 PW_STREAM_FLAG_AUTOCONNECT | PW_STREAM_FLAG_DONT_RECONNECT |
                                     PW_STREAM_FLAG_MAP_BUFFERS,
                                 offers, SPA_N_ELEMENTS(offers));
    if (code < 0)
        fail(reader, strerror(-code));
    return true;
}

struct pipewire_reader *reader_open(struct pipewire_session *session,
                                    const struct pipewire_camera *camera, const struct mode *mode,
                                    struct error *error)
{
    struct pipewire_reader *reader = error_allocate(sizeof *reader, error);
    if (!reader)
        return NULL;
    reader->session = session;
    pw_thread_loop_lock(session->loop);
    bool started = start(reader, camera, mode, error);
    pw_thread_loop_unlock(session->loop);
    if (started)
        return reader;
    reader_close(reader);
    return NULL;
}

static double time_of_capture(const struct spa_buffer *buffer, double arrived)
{
    const struct spa_meta_header *header =
        spa_buffer_find_meta_data(buffer, SPA_META_Header, sizeof *header);
    return clock_capture_time(header ? (double)header->pts * 1e-9 : 0, arrived);
}

static enum pipewire_result take(struct pipewire_reader *reader, struct pool *pool,
                                 struct frame **frame, struct error *error)
{
    if (*reader->failure || reader->session->state == SESSION_CLOSED) {
        error_set(error, EXIT_FAILED, "%s", *reader->failure ? reader->failure : "it has stopped");
        return PIPEWIRE_BROKEN;
    }
    if (!reader->newest)
        return PIPEWIRE_SILENT;
    double begun = clock_now();
    const struct spa_buffer *buffer = reader->newest->buffer;
    enum pipewire_result result = unpack_buffer(buffer, &reader->mode, pool, frame, error);
    if (result == PIPEWIRE_FRAME) {
        (*frame)->captured = time_of_capture(buffer, reader->arrived);
        (*frame)->decode_ms = clock_ms_since(begun);
    }
    give_back(reader);
    return result;
}

enum pipewire_result reader_read(struct pipewire_reader *reader, double seconds, struct pool *pool,
                                 struct frame **frame, struct mode *mode, struct error *error)
{
    double deadline = clock_now() + seconds;
    struct pollfd news = {.fd = reader->news, .events = POLLIN};
    enum pipewire_result result;
    do {
        uint64_t count;
        spa_system_eventfd_read(system_of(reader), reader->news, &count);
        pw_thread_loop_lock(reader->session->loop);
        result = take(reader, pool, frame, error);
        *mode = reader->mode;
        pw_thread_loop_unlock(reader->session->loop);
        seconds = deadline - clock_now();
    } while (result == PIPEWIRE_SILENT && seconds > 0 && poll(&news, 1, (int)(seconds * 1e3)) > 0);
    return result;
}

void reader_close(struct pipewire_reader *reader)
{
    pw_thread_loop_lock(reader->session->loop);
    /* Unless the buffer is returned, the camera goes on counting it as ours. */
    give_back(reader);
    if (reader->stream)
        pw_stream_destroy(reader->stream);
    pw_thread_loop_unlock(reader->session->loop);
    if (reader->news >= 0)
        spa_system_close(system_of(reader), reader->news);
    free(reader);
}
