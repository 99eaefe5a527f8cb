/* Y4M in a file or a named pipe. */
#include "adapters/libav/libav.h"
#include "adapters/picture/picture.h"
#include "base/io.h"
#include "sink/backlog.h"
#include "sink/kinds.h"
#include "sink/partial_file.h"
#include "sink/y4m.h"

#include <errno.h>
#include <stdlib.h>

struct y4m_file {
    struct sink sink;
    struct partial_file partial;
    struct y4m y4m;
};

static bool begin(struct partial_file *partial, const struct frame *first, struct error *error)
{
    struct picture_codec codec = {0};
    picture_say_lost_profile(&codec, first, partial->name.text, partial->log);
    picture_codec_close(&codec);
    return partial_file_begin(partial, error);
}

static bool write_frame(struct sink *sink, struct frame *frame, struct error *error)
{
    struct y4m_file *file = (struct y4m_file *)sink;
    struct partial_file *partial = &file->partial;
    if (partial->descriptor < 0 && !begin(partial, frame, error))
        return false;
    if (!y4m_write(&file->y4m, partial->descriptor, frame, sink->live))
        return io_fail_write(partial->name.text, errno, error);
    if (!sink->live)
        return true;
    backlog_await_empty(partial->descriptor);
    return partial_file_keep(partial, error);
}

static bool close_sink(struct sink *sink, enum sink_ending ending, struct error *error)
{
    struct y4m_file *file = (struct y4m_file *)sink;
    bool whole =
        y4m_end(&file->y4m, file->partial.descriptor, ending == SINK_COMPLETE && !sink->live) ||
        io_fail_write(file->partial.name.text, errno, error);
    struct error second;
    bool ended =
        partial_file_end(&file->partial, whole ? ending : SINK_ABANDONED, whole ? error : &second);
    free(file);
    return whole && ended;
}

struct sink *y4m_file_open(const struct sink_params *params, struct error *error)
{
    struct y4m_file *file = error_allocate(sizeof *file, error);
    if (!file || !partial_file_plan(&file->partial, params->name, params, error)) {
        free(file);
        return NULL;
    }
    file->sink = (struct sink){.write = write_frame,
                               .close = close_sink,
                               .shape = y4m_shape(params),
                               .keeps_size = true,
                               .on_disk = !file->partial.special};
    file->y4m = y4m_begin(params);
    const struct video_file *video = params->origin.video;
    if (video && video->facts.has_sound && !file->partial.special)
        log_write(params->log, LOG_NOTICE,
                  "'%s' cannot hold the sound, which is left out; write .mkv to keep it",
                  params->name);
    return &file->sink;
}
