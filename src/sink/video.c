/* A compressed video file: a conversion's with its sound, or a recording. */
#include "adapters/libav/libav.h"
#include "adapters/picture/picture.h"
#include "base/system.h"
#include "sink/backlog.h"
#include "sink/kinds.h"
#include "sink/partial_file.h"
#include "sink/sound/soundtrack.h"

#include <stdlib.h>

struct video_sink {
    struct sink sink;
    struct sink_params params;
    const struct libav_module *libav;
    struct partial_file partial;
    struct video_writer *writer;
    struct soundtrack soundtrack;
};

/* Ends a step of a recording. One that has failed is closed only when the run ends, and must not
 * keep the microphone open until then. */
static bool keep(struct video_sink *video, bool written, struct error *error)
{
    if (written)
        backlog_await_empty(video->partial.descriptor);
    if (written && partial_file_keep(&video->partial, error))
        return true;
    soundtrack_end(&video->soundtrack);
    return false;
}

static bool idle(struct sink *sink, struct error *error)
{
    struct video_sink *video = (struct video_sink *)sink;
    return keep(video, soundtrack_continue(&video->soundtrack, false, error), error);
}

static bool begin_sound(struct video_sink *video, const struct frame *first)
{
    if (soundtrack_begin(&video->soundtrack, video->params.microphone, first))
        video->sink.idle = idle;
    else if (!video->params.announced)
        log_write(video->params.log, LOG_NOTICE,
                  "'%s' is a silent recording; --microphone default adds sound",
                  video->partial.name.text);
    return video->soundtrack.ring != NULL;
}

static bool begin(struct video_sink *video, const struct frame *first, struct error *error)
{
    if (!partial_file_begin(&video->partial, error))
        return false;
    struct picture_codec codec = {0};
    picture_say_lost_profile(&codec, first, video->partial.name.text, video->params.log);
    picture_codec_close(&codec);
    /* The encoder's own threads inherit this, so none of them holds up the preview or a call. */
    if (video->sink.live)
        system_yield_to_others();
    bool with_microphone = video->sink.live && begin_sound(video, first);
    struct video_writer_params params = {.path = video->partial.written.text,
                                         .name = video->partial.name.text,
                                         .rate = video->params.rate,
                                         .origin = &video->params.origin,
                                         .recording = video->sink.live,
                                         .with_microphone = with_microphone,
                                         .limited = video->params.limited,
                                         .log = video->params.log};
    video->writer = video->libav->writer_open(&params, first, error);
    video->soundtrack.libav = video->libav;
    video->soundtrack.writer = video->writer;
    return video->writer != NULL;
}

static bool write_frame(struct sink *sink, struct frame *frame, struct error *error)
{
    struct video_sink *video = (struct video_sink *)sink;
    bool written = (video->writer || begin(video, frame, error)) &&
                   video->libav->writer_write(video->writer, frame, error) &&
                   soundtrack_follow(&video->soundtrack, frame, error);
    return sink->live ? keep(video, written, error) : written;
}

static bool close_sink(struct sink *sink, enum sink_ending ending, struct error *error)
{
    struct video_sink *video = (struct video_sink *)sink;
    bool finishing = video->writer && !sink->broken && ending != SINK_ABANDONED;
    bool finished = !finishing || (soundtrack_continue(&video->soundtrack, true, error) &&
                                   video->libav->writer_finish(video->writer, error));
    soundtrack_end(&video->soundtrack);
    if (video->writer)
        video->libav->writer_close(video->writer);
    /* What came from a pipe is written so that it plays unfinished. */
    bool plays = video->writer && video->params.origin.read_once;
    if ((sink->broken || !finished) && !(ending == SINK_PARTIAL && plays))
        ending = SINK_ABANDONED;
    struct error second;
    bool ended = partial_file_end(&video->partial, ending, finished ? error : &second);
    free(video);
    return finished && ended;
}

/* A YUV source keeps its matrix, which spares its colours a change. */
static struct frame_shape shape_for(struct frame_shape source, bool holds_alpha)
{
    if (source.transparent && holds_alpha)
        return (struct frame_shape){
            .format = PIXEL_BGRA, .pixel_aspect = source.pixel_aspect, .transparent = true};
    enum colour_matrix matrix = frame_shape_tagged(source).matrix;
    return (struct frame_shape){.format = PIXEL_I420,
                                .matrix = matrix == MATRIX_UNTAGGED ? MATRIX_709 : matrix,
                                .pixel_aspect = source.pixel_aspect};
}

struct sink *video_sink_open(const struct sink_params *params, struct error *error)
{
    struct video_sink *video = error_allocate(sizeof *video, error);
    if (!video || !partial_file_plan(&video->partial, params->name, params, error) ||
        !(video->libav = module_load("libav", "video files", error))) {
        free(video);
        return NULL;
    }
    video->params = *params;
    if (params->origin.tone_mapped)
        log_write(params->log, LOG_NOTICE,
                  "'%s' is tone-mapped from HDR; to keep HDR, give only video files as outputs",
                  params->name);
    video->sink = (struct sink){
        .write = write_frame,
        .close = close_sink,
        .shape = shape_for(params->source, video->libav->writer_holds_alpha(params->name)),
        .keeps_size = true,
        .holds_sound = true,
        .on_disk = !video->partial.special};
    return &video->sink;
}
