/* Y4M or raw frames on standard output. */
#include "base/io.h"
#include "base/system.h"
#include "sink/backlog.h"
#include "sink/kinds.h"
#include "sink/y4m.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

struct pipe_sink {
    struct sink sink;
    bool raw;
    struct y4m y4m;
    long frames;
};

static bool explain(const struct pipe_sink *pipe, struct error *error)
{
    if (errno == EPIPE)
        return error_fail(error,
                          "the reader of standard output went away at frame %ld; check that "
                          "program, or stop in time with --frames",
                          pipe->frames);
    return error_fail(error, "cannot write frame %ld to standard output: %s; send it elsewhere",
                      pipe->frames, strerror(errno));
}

static bool write_frame(struct sink *sink, struct frame *frame, struct error *error)
{
    struct pipe_sink *pipe = (struct pipe_sink *)sink;
    pipe->frames++;
    if (pipe->raw ? !io_write_all(STDOUT_FILENO, frame->data, frame_shape_bytes(frame->shape))
                  : !y4m_write(&pipe->y4m, STDOUT_FILENO, frame, sink->live))
        return explain(pipe, error);
    if (sink->live)
        backlog_await_empty(STDOUT_FILENO);
    return true;
}

static bool close_sink(struct sink *sink, enum sink_ending ending, struct error *error)
{
    struct pipe_sink *pipe = (struct pipe_sink *)sink;
    bool ended = y4m_end(&pipe->y4m, STDOUT_FILENO, ending == SINK_COMPLETE && !sink->live) ||
                 explain(pipe, error);
    free(sink);
    return ended;
}

static bool check(const struct sink_params *params, struct error *error)
{
    if (isatty(STDOUT_FILENO))
        return error_usage(error, "standard output is a terminal; send it to a pipe or a file");
    return sink_check_not_input("/dev/stdout", params->inputs, error);
}

struct sink *pipe_sink_open(const struct sink_params *params, struct error *error)
{
    struct pipe_sink *pipe = check(params, error) ? error_allocate(sizeof *pipe, error) : NULL;
    if (!pipe)
        return NULL;
    pipe->raw = params->shape.format != PIXEL_NONE;
    pipe->y4m = y4m_begin(params);
    pipe->sink = (struct sink){.write = write_frame,
                               .close = close_sink,
                               .shape = pipe->raw ? params->shape : y4m_shape(params),
                               .keeps_size = true};
    pipe->sink.shape.pixel_aspect = params->source.pixel_aspect;
    pipe->sink.shape.transparent = pipe->sink.shape.format == PIXEL_BGRA;
    system_widen_pipe(STDOUT_FILENO);
    return &pipe->sink;
}
