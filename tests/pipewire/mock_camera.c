/* A PipeWire camera for tests, which sends the bytes of a file as every frame.
 *
 *     mock_camera PROPERTIES OFFER...
 *
 * PROPERTIES are the node's, as a JSON object. Those that begin with "mock." steer the mock:
 *
 *     mock.damage     every other frame is zeros, marked in its "chunk" or "header", or is "short"
 *     mock.transform  the number of a SPA_META_TRANSFORMATION_
 *     mock.split      the offset at which a second block of the buffer begins
 *     mock.matrix     the number of a SPA_VIDEO_COLOR_MATRIX_
 *     mock.range      if true, sizes are offered as a range from 16x16 on
 *
 * An OFFER is "FORMAT WIDTH HEIGHT RATE STRIDE FILE", with PipeWire's name of the format or MJPG.
 * With a rate of 0 it offers none, as libcamera does, and sends 30 frames a second. */
#include <pipewire/pipewire.h>
#include <spa/debug/types.h>
#include <spa/param/video/format-utils.h>
#include <spa/param/video/type-info.h>
#include <stdio.h>
#include <stdlib.h>

enum { MOST_OFFERS = 16, MOST_BYTES = 8 << 20 };

struct offer {
    uint32_t format; /* 0 for MJPEG */
    struct spa_rectangle size;
    struct spa_fraction rate;
    int stride;
    const char *file;
};

struct mock {
    struct pw_loop *loop;
    struct pw_stream *stream;
    struct spa_source *timer;
    struct pw_properties *properties;
    struct offer offers[MOST_OFFERS];
    int offer_count;
    const struct offer *agreed;
    uint8_t frame[MOST_BYTES];
    uint32_t bytes, sent;
};

static uint32_t setting(const struct mock *mock, const char *key)
{
    return pw_properties_get_uint32(mock->properties, key, 0);
}

static void fill(struct mock *mock, struct spa_buffer *buffer)
{
    const char *damage =
        mock->sent++ % 2 ? pw_properties_get(mock->properties, "mock.damage") : NULL;
    uint32_t split = setting(mock, "mock.split");
    uint32_t edges[] = {0, split ? split : mock->bytes, mock->bytes};
    for (uint32_t i = 0; i < buffer->n_datas && i < 2; i++) {
        uint32_t bytes = edges[i + 1] - edges[i];
        if (damage)
            memset(buffer->datas[i].data, 0, bytes);
        else
            memcpy(buffer->datas[i].data, mock->frame + edges[i], bytes);
        *buffer->datas[i].chunk =
            (struct spa_chunk){.size = spa_streq(damage, "short") ? bytes - 1 : bytes,
                               .stride = mock->agreed->stride,
                               .flags = spa_streq(damage, "chunk") ? SPA_CHUNK_FLAG_CORRUPTED : 0};
    }
    struct spa_meta_header *header =
        spa_buffer_find_meta_data(buffer, SPA_META_Header, sizeof *header);
    if (header)
        *header = (struct spa_meta_header){
            .flags = spa_streq(damage, "header") ? SPA_META_HEADER_FLAG_CORRUPTED : 0, .pts = -1};
    struct spa_meta_videotransform *turn =
        spa_buffer_find_meta_data(buffer, SPA_META_VideoTransform, sizeof *turn);
    if (turn)
        turn->transform = setting(mock, "mock.transform");
}

static void on_tick(void *data, uint64_t expirations)
{
    (void)expirations;
    struct mock *mock = data;
    if (pw_stream_get_state(mock->stream, NULL) != PW_STREAM_STATE_STREAMING)
        return;
    struct pw_buffer *buffer = pw_stream_dequeue_buffer(mock->stream);
    if (buffer) {
        fill(mock, buffer->buffer);
        pw_stream_queue_buffer(mock->stream, buffer);
    }
    pw_stream_trigger_process(mock->stream);
}

static const struct spa_pod *meta(struct spa_pod_builder *builder, uint32_t type, int bytes)
{
    return spa_pod_builder_add_object(builder, SPA_TYPE_OBJECT_ParamMeta, SPA_PARAM_Meta,
                                      SPA_PARAM_META_type, SPA_POD_Id(type), SPA_PARAM_META_size,
                                      SPA_POD_Int(bytes));
}

static void on_param_changed(void *data, uint32_t id, const struct spa_pod *format)
{
    struct mock *mock = data;
    if (id != SPA_PARAM_Format || !format)
        return;
    struct offer got = {0};
    spa_pod_parse_object(format, SPA_TYPE_OBJECT_Format, NULL, SPA_FORMAT_VIDEO_format,
                         SPA_POD_OPT_Id(&got.format), SPA_FORMAT_VIDEO_size,
                         SPA_POD_OPT_Rectangle(&got.size));
    mock->agreed = mock->offers;
    for (int i = 0; i < mock->offer_count; i++)
        if (mock->offers[i].format == got.format && mock->offers[i].size.width == got.size.width)
            mock->agreed = &mock->offers[i];
    FILE *file = fopen(mock->agreed->file, "rb");
    if (!file)
        abort();
    mock->bytes = (uint32_t)fread(mock->frame, 1, sizeof mock->frame, file);
    fclose(file);

    uint8_t room[1024];
    struct spa_pod_builder builder = SPA_POD_BUILDER_INIT(room, sizeof room);
    const struct spa_pod *params[3];
    params[0] = spa_pod_builder_add_object(
        &builder, SPA_TYPE_OBJECT_ParamBuffers, SPA_PARAM_Buffers, SPA_PARAM_BUFFERS_buffers,
        SPA_POD_CHOICE_RANGE_Int(4, 2, 8), SPA_PARAM_BUFFERS_blocks,
        SPA_POD_Int(setting(mock, "mock.split") ? 2 : 1), SPA_PARAM_BUFFERS_size,
        SPA_POD_Int((int)mock->bytes), SPA_PARAM_BUFFERS_stride, SPA_POD_Int(mock->agreed->stride),
        SPA_PARAM_BUFFERS_dataType, SPA_POD_CHOICE_FLAGS_Int(1 << SPA_DATA_MemFd));
    params[1] = meta(&builder, SPA_META_Header, sizeof(struct spa_meta_header));
    params[2] = meta(&builder, SPA_META_VideoTransform, sizeof(struct spa_meta_videotransform));
    pw_stream_update_params(mock->stream, params, SPA_N_ELEMENTS(params));
    struct timespec period = {.tv_nsec = SPA_NSEC_PER_SEC / 30};
    pw_loop_update_timer(mock->loop, mock->timer, &period, &period, false);
}

static struct offer parse_offer(char *text)
{
    const char *format = strsep(&text, " ");
    uint32_t numbers[4];
    for (int i = 0; i < 4; i++)
        numbers[i] = (uint32_t)strtoul(strsep(&text, " "), NULL, 10);
    return (struct offer){spa_streq(format, "MJPG")
                              ? 0
                              : spa_debug_type_find_type_short(spa_type_video_format, format),
                          {numbers[0], numbers[1]},
                          {numbers[2], 1},
                          (int)numbers[3],
                          text};
}

static const struct spa_pod *describe(const struct mock *mock, const struct offer *offer,
                                      struct spa_pod_builder *builder)
{
    struct spa_pod_frame frame;
    spa_pod_builder_push_object(builder, &frame, SPA_TYPE_OBJECT_Format, SPA_PARAM_EnumFormat);
    spa_pod_builder_add(
        builder, SPA_FORMAT_mediaType, SPA_POD_Id(SPA_MEDIA_TYPE_video), SPA_FORMAT_mediaSubtype,
        SPA_POD_Id(offer->format ? SPA_MEDIA_SUBTYPE_raw : SPA_MEDIA_SUBTYPE_mjpg), 0);
    if (offer->format)
        spa_pod_builder_add(builder, SPA_FORMAT_VIDEO_format, SPA_POD_Id(offer->format), 0);
    struct spa_rectangle least = {16, 16};
    if (pw_properties_get_bool(mock->properties, "mock.range", false))
        spa_pod_builder_add(builder, SPA_FORMAT_VIDEO_size,
                            SPA_POD_CHOICE_RANGE_Rectangle(&least, &least, &offer->size), 0);
    else
        spa_pod_builder_add(builder, SPA_FORMAT_VIDEO_size, SPA_POD_Rectangle(&offer->size), 0);
    if (offer->rate.num)
        spa_pod_builder_add(builder, SPA_FORMAT_VIDEO_framerate, SPA_POD_Fraction(&offer->rate), 0);
    if (setting(mock, "mock.matrix"))
        spa_pod_builder_add(builder, SPA_FORMAT_VIDEO_colorMatrix,
                            SPA_POD_Id(setting(mock, "mock.matrix")), 0);
    return spa_pod_builder_pop(builder, &frame);
}

int main(int count, char **arguments)
{
    static const struct pw_stream_events events = {.version = PW_VERSION_STREAM_EVENTS,
                                                   .param_changed = on_param_changed};
    static struct mock mock;
    if (count < 3 || count > 2 + MOST_OFFERS)
        return 2;
    pw_init(NULL, NULL);
    struct pw_main_loop *loop = pw_main_loop_new(NULL);
    mock.loop = pw_main_loop_get_loop(loop);
    mock.properties = pw_properties_new_string(arguments[1]);
    mock.timer = pw_loop_add_timer(mock.loop, on_tick, &mock);
    mock.stream = pw_stream_new_simple(mock.loop, "mock", pw_properties_copy(mock.properties),
                                       &events, &mock);

    uint8_t room[8192];
    struct spa_pod_builder builder = SPA_POD_BUILDER_INIT(room, sizeof room);
    const struct spa_pod *params[MOST_OFFERS];
    for (int i = 0; i < count - 2; i++) {
        mock.offers[mock.offer_count++] = parse_offer(arguments[2 + i]);
        params[i] = describe(&mock, &mock.offers[i], &builder);
    }
    if (pw_stream_connect(mock.stream, PW_DIRECTION_OUTPUT, PW_ID_ANY,
                          PW_STREAM_FLAG_DRIVER | PW_STREAM_FLAG_MAP_BUFFERS, params,
                          (uint32_t)mock.offer_count) < 0)
        return 1;
    return pw_main_loop_run(loop) < 0;
}
