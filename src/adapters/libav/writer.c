#include "adapters/libav/writer.h"

#include "adapters/libav/metadata.h"
#include "adapters/libav/pixels.h"
#include "adapters/libav/tracks.h"
#include "adapters/libav/video_encoder.h"
#include "base/io.h"

#include <libavutil/avstring.h>
#include <math.h>

/* In AVI, a last frame that lasts more than these seconds is written again at its end. */
static const double long_hold = 0.5;

struct video_writer {
    struct video_writer_params params;
    const struct container *container;
    AVFormatContext *output;
    struct encoder encoder;
    struct pixels pixels;
    struct tracks tracks;
    struct sound microphone;
    double start; /* the time of a frame that would lie at 0 in the file */
    double end;   /* where the frames so far end in the file */
    long frames;
};

static bool check(const struct video_writer *writer, int code, struct error *error)
{
    AVIOContext *file = writer->output ? writer->output->pb : NULL;
    if (file && file->error < 0)
        return io_fail_write(writer->params.name, AVUNERROR(file->error), error);
    if (code == NETWORK_UNTRUSTED)
        return network_explain(writer->params.origin->video->params.name, code, error);
    if (code == TRACKS_LOST)
        return error_fail(error,
                          "cannot fetch the sound of %s, which takes a second connection; "
                          "download the file first",
                          writer->params.origin->video->params.name);
    if (code == AVERROR_ENCODER_NOT_FOUND)
        return error_fail(error,
                          "this FFmpeg has no encoder that works for '%s'; install one with "
                          "libx264, libvpx and libopus, or write .y4m",
                          writer->params.name);
    return code >= 0 || error_fail(error, "cannot encode '%s': %s; try another format",
                                   writer->params.name, av_err2str(code));
}

static int write_header(struct video_writer *writer)
{
    AVDictionary *options = NULL;
    /* Without the options for growing files, an MP4 plays only once its index has been written, by
     * going back to its start. */
    if (writer->params.recording || writer->params.origin->read_once ||
        !writer->output->pb->seekable) {
        const struct growing *growing = writer->container->growing;
        av_dict_parse_string(
            &options, writer->params.with_microphone ? growing->with_microphone : growing->usual,
            "=", ":", 0);
        writer->output->flush_packets = 1;
    }
    /* MP4 names a projection only in boxes that are not part of its standard. */
    writer->output->strict_std_compliance = FF_COMPLIANCE_UNOFFICIAL;
    int code = avformat_write_header(writer->output, &options);
    av_dict_free(&options);
    return code;
}

static int write_date(struct video_writer *writer)
{
    const char *date = writer->params.origin->date;
    return !*date && writer->params.recording
               ? av_dict_set(&writer->output->metadata, "creation_time", "now", 0)
               : metadata_write_date(writer->output, date);
}

static int start(struct video_writer *writer, struct frame_shape shape)
{
    const struct video_writer_params *params = &writer->params;
    int code =
        avformat_alloc_output_context2(&writer->output, NULL, writer->container->muxer, NULL);
    if (code < 0 ||
        (code = video_encoder_open(&writer->encoder, writer->output, writer->container, params,
                                   shape)) < 0 ||
        (code = write_date(writer)) < 0)
        return code;
    if (params->with_microphone &&
        (code = sound_open_for_samples(&writer->microphone, writer->output, writer->container)) < 0)
        return code;
    const struct video_file *file = params->origin->video;
    if (file && file->facts.has_sound && params->recording)
        log_write(params->log, LOG_NOTICE, "'%s' is a recording, so the sound of %s is left out",
                  params->name, file->params.name);
    if (file && file->facts.has_extras && !params->recording &&
        (code = tracks_open(&writer->tracks, params, writer->container, writer->output)) < 0)
        return code;
    writer->output->url = av_asprintf("file:%s", params->path);
    code = writer->output->url
               ? avio_open(&writer->output->pb, writer->output->url, AVIO_FLAG_WRITE)
               : AVERROR(ENOMEM);
    return code < 0 ? code : write_header(writer);
}

bool writer_holds_alpha(const char *name)
{
    return container_for(name)->holds_alpha;
}

struct video_writer *writer_open(const struct video_writer_params *params,
                                 const struct frame *first, struct error *error)
{
    struct video_writer *writer = error_allocate(sizeof *writer, error);
    if (!writer)
        return NULL;
    *writer = (struct video_writer){.params = *params,
                                    .container = container_for(params->name),
                                    .start = params->recording ? first->time : 0};
    if (check(writer, start(writer, first->shape), error))
        return writer;
    writer_close(writer);
    return NULL;
}

/* Without a frame, the pixels of the last one are written again. */
static bool write_at(struct video_writer *writer, const struct frame *frame, double time,
                     double duration, struct error *error)
{
    struct encoder *encoder = &writer->encoder;
    double tick = av_q2d(encoder->context->time_base);
    int64_t stamp = llround(time / tick);
    if (writer->frames > 0 && stamp <= encoder->last_stamp) {
        if (writer->params.recording)
            return true; /* A second frame in one tick would slow the recording down. */
        stamp = encoder->last_stamp + 1;
    }
    if (!check(writer, av_frame_make_writable(encoder->frame), error) ||
        (frame && !pixels_export(&writer->pixels, frame, encoder->frame, error)))
        return false;
    encoder->frame->pts = encoder->last_stamp = stamp;
    encoder->last_duration = FFMAX(llround(duration / tick), 1);
    writer->end = time + duration;
    writer->frames++;
    int code = encoder_write(encoder, encoder->frame);
    return check(writer, code < 0 ? code : tracks_write_until(&writer->tracks, time), error);
}

bool writer_write(struct video_writer *writer, const struct frame *frame, struct error *error)
{
    return write_at(writer, frame, frame->time - writer->start, frame->duration, error);
}

bool writer_repeat(struct video_writer *writer, double time, double duration, struct error *error)
{
    return write_at(writer, NULL, time - writer->start, duration, error);
}

bool writer_write_sound(struct video_writer *writer, const float *samples, int count,
                        struct error *error)
{
    return check(writer, sound_write_samples(&writer->microphone, samples, count), error);
}

/* A format without time stamps would end with the start of its last frame. */
static int hold_last_frame(struct video_writer *writer)
{
    struct encoder *encoder = &writer->encoder;
    double seconds = (double)encoder->last_duration * av_q2d(encoder->context->time_base);
    if (!writer->container->fixed_rate || encoder->last_duration < 2 || seconds <= long_hold)
        return 0;
    encoder->frame->pts = encoder->last_stamp += encoder->last_duration - 1;
    encoder->last_duration = 1;
    return encoder_write(encoder, encoder->frame);
}

bool writer_finish(struct video_writer *writer, struct error *error)
{
    int code = hold_last_frame(writer);
    if (code >= 0 && writer->params.with_microphone)
        code = sound_finish(&writer->microphone);
    if (code >= 0 && (code = encoder_write(&writer->encoder, NULL)) >= 0 &&
        (code = tracks_finish(&writer->tracks, writer->end)) >= 0)
        code = av_write_trailer(writer->output);
    return check(writer, code, error);
}

void writer_close(struct video_writer *writer)
{
    tracks_close(&writer->tracks);
    sound_close(&writer->microphone);
    pixels_close(&writer->pixels);
    encoder_close(&writer->encoder);
    if (writer->output)
        avio_closep(&writer->output->pb);
    avformat_free_context(writer->output);
    free(writer);
}
