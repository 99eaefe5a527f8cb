#include "adapters/pipewire/outbox.h"

#include "adapters/pipewire/formats.h"
#include "base/clock.h"

enum { USUAL_BUFFERS = 8 };

static int stride_of(struct frame_shape shape)
{
    return (int)frame_shape_layout(shape).planes[0].row_bytes;
}

static void on_param_changed(void *data, uint32_t id, const struct spa_pod *format)
{
    struct outbox *outbox = data;
    if (id != SPA_PARAM_Format || !format)
        return;
    uint8_t room[512];
    struct spa_pod_builder builder = SPA_POD_BUILDER_INIT(room, sizeof room);
    const struct spa_pod *params[2];
    params[0] = spa_pod_builder_add_object(
        &builder, SPA_TYPE_OBJECT_ParamBuffers, SPA_PARAM_Buffers, SPA_PARAM_BUFFERS_buffers,
        SPA_POD_CHOICE_RANGE_Int(USUAL_BUFFERS, 2, OUTBOX_MOST_BUFFERS), SPA_PARAM_BUFFERS_blocks,
        SPA_POD_Int(1), SPA_PARAM_BUFFERS_size, SPA_POD_Int((int)frame_shape_bytes(outbox->shape)),
        SPA_PARAM_BUFFERS_stride, SPA_POD_Int(stride_of(outbox->shape)), SPA_PARAM_BUFFERS_dataType,
        SPA_POD_CHOICE_FLAGS_Int(1 << SPA_DATA_MemFd));
    params[1] = formats_ask_meta(&builder, SPA_META_Header, sizeof(struct spa_meta_header));
    pw_stream_update_params(outbox->stream, params, SPA_N_ELEMENTS(params));
}

static void replace(struct outbox *outbox, const struct pw_buffer *old, struct pw_buffer *new)
{
    for (int i = 0; i < OUTBOX_MOST_BUFFERS; i++) {
        if (outbox->buffers[i] == old) {
            outbox->buffers[i] = new;
            return;
        }
    }
}

static void on_add_buffer(void *data, struct pw_buffer *buffer)
{
    replace(data, NULL, buffer);
}

static void on_remove_buffer(void *data, struct pw_buffer *buffer)
{
    replace(data, buffer, NULL);
}

/* A frame that is still queued when the last reader leaves must not reach the next reader. */
static void on_state_changed(void *data, enum pw_stream_state old, enum pw_stream_state state,
                             const char *message)
{
    (void)message;
    struct outbox *outbox = data;
    struct pw_time time;
    if (old == PW_STREAM_STATE_STREAMING && state == PW_STREAM_STATE_PAUSED &&
        pw_stream_get_time_n(outbox->stream, &time, sizeof time) == 0 && time.queued_buffers > 0)
        pw_stream_flush(outbox->stream, false);
}

void outbox_attach(struct outbox *outbox, struct pw_stream *stream)
{
    static const struct pw_stream_events events = {.version = PW_VERSION_STREAM_EVENTS,
                                                   .state_changed = on_state_changed,
                                                   .param_changed = on_param_changed,
                                                   .add_buffer = on_add_buffer,
                                                   .remove_buffer = on_remove_buffer};
    *outbox = (struct outbox){.shape = outbox->shape, .stream = stream};
    pw_stream_add_listener(stream, &outbox->listener, &events, outbox);
}

/* A buffer that a reader still holds is refused, and goes to the back of the queue. */
static struct pw_buffer *dequeue_free(struct outbox *outbox)
{
    struct pw_buffer *buffer = NULL;
    for (int i = 0; !buffer && i < OUTBOX_MOST_BUFFERS; i++)
        buffer = pw_stream_dequeue_buffer(outbox->stream);
    return buffer;
}

/* A reader that hangs or was killed never gives its buffers back, which would freeze the picture
 * for all the others. */
static void cancel_holds(struct outbox *outbox)
{
    for (int i = 0; i < OUTBOX_MOST_BUFFERS && outbox->buffers[i]; i++) {
        struct spa_meta_busy *busy =
            spa_buffer_find_meta_data(outbox->buffers[i]->buffer, SPA_META_Busy, sizeof *busy);
        if (busy)
            __atomic_store_n(&busy->count, 0, __ATOMIC_SEQ_CST);
    }
}

static void fill(struct outbox *outbox, struct spa_buffer *buffer, const uint8_t *data,
                 double captured)
{
    struct spa_data *block = &buffer->datas[0];
    size_t bytes = frame_shape_bytes(outbox->shape);
    bool fits = block->data && block->maxsize >= bytes;
    if (fits)
        memcpy(block->data, data, bytes);
    *block->chunk = (struct spa_chunk){.size = fits ? (uint32_t)bytes : 0,
                                       .stride = stride_of(outbox->shape),
                                       .flags = fits ? 0 : SPA_CHUNK_FLAG_CORRUPTED};
    /* Readers drop a frame that is not later than the one before, as a repeated one would be. */
    int64_t stamp = (int64_t)(captured * 1e9), now = (int64_t)(clock_now() * 1e9);
    outbox->stamp = stamp > outbox->stamp ? stamp : now;
    struct spa_meta_header *header =
        spa_buffer_find_meta_data(buffer, SPA_META_Header, sizeof *header);
    if (header)
        *header = (struct spa_meta_header){.pts = outbox->stamp, .seq = outbox->sequence++};
}

void outbox_send(struct outbox *outbox, const uint8_t *data, double captured)
{
    /* Each cycle of the graph moves one buffer, so one that is queued behind another would delay
     * every later frame. */
    struct pw_time time;
    pw_stream_get_time_n(outbox->stream, &time, sizeof time);
    if (time.queued_buffers == 0) {
        struct pw_buffer *buffer = dequeue_free(outbox);
        if (!buffer) {
            cancel_holds(outbox);
            buffer = dequeue_free(outbox);
        }
        if (buffer) {
            fill(outbox, buffer->buffer, data, captured);
            pw_stream_queue_buffer(outbox->stream, buffer);
        }
    }
    pw_stream_trigger_process(outbox->stream);
}
