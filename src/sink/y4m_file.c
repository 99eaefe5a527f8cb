/* A Y4M file. */
#include "base/io.h"
#include "sink/partial_file.h"
#include "sink/y4m.h"

#include <errno.h>
#include <math.h>
#include <stdlib.h>

struct y4m_file {
    struct sink sink;
    struct partial_file partial;
    struct y4m y4m;
    double start;
    struct frame *last;
};

static bool append(struct y4m_file *file, const struct frame *frame, struct error *error)
{
    return (y4m_write(&file->y4m, file->partial.descriptor, frame) ||
            io_fail_write(file->partial.name.text, errno, error)) &&
           (!file->sink.live || partial_file_keep(&file->partial, error));
}

/* The format has no time stamps, so a recording repeats and skips frames to keep its speed. */
static bool record(struct y4m_file *file, struct frame *frame, struct error *error)
{
    if (!file->last)
        file->start = frame->time;
    long place = lround((frame->time - file->start) * file->y4m.rate);
    while (file->last && file->y4m.frames < place)
        if (!append(file, file->last, error))
            return false;
    frame_release(&file->last);
    file->last = frame_retain(frame);
    return file->y4m.frames > place || append(file, frame, error);
}

static bool write_frame(struct sink *sink, struct frame *frame, struct error *error)
{
    struct y4m_file *file = (struct y4m_file *)sink;
    if (file->partial.descriptor < 0 && !partial_file_begin(&file->partial, error))
        return false;
    return sink->live ? record(file, frame, error) : append(file, frame, error);
}

static bool close_sink(struct sink *sink, enum sink_ending ending, struct error *error)
{
    struct y4m_file *file = (struct y4m_file *)sink;
    bool ended = partial_file_end(&file->partial, ending, error);
    frame_release(&file->last);
    free(file);
    return ended;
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
    return &file->sink;
}
