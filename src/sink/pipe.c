/* Raw frames on standard output. */
#include "base/io.h"
#include "base/system.h"
#include "sink/sink.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

struct pipe_sink {
    struct sink sink;
    long frames;
};

static bool write_frame(struct sink *sink, const struct frame *frame, struct error *error)
{
    struct pipe_sink *pipe = (struct pipe_sink *)sink;
    pipe->frames++;
    if (io_write_all(STDOUT_FILENO, frame->data, frame_shape_bytes(frame->shape)))
        return true;
    if (errno == EPIPE)
        return error_fail(error,
                          "the reader of standard output went away at frame %ld; check that "
                          "program, or stop in time with --frames",
                          pipe->frames);
    return error_fail(error, "cannot write frame %ld to standard output: %s; send it elsewhere",
                      pipe->frames, strerror(errno));
}

static bool close_sink(struct sink *sink, bool complete, struct error *error)
{
    (void)complete, (void)error;
    free(sink);
    return true;
}

static bool check(const struct sink_params *params, struct error *error)
{
    if (params->shape.format == PIXEL_NONE)
        return error_usage(error, "-o - writes raw frames; add --output-format, as in bgra");
    if (isatty(STDOUT_FILENO))
        return error_usage(error, "standard output is a terminal; send it to a pipe or a file");
    return true;
}

struct sink *pipe_sink_open(const struct sink_params *params, struct error *error)
{
    struct pipe_sink *pipe = check(params, error) ? error_allocate(sizeof *pipe, error) : NULL;
    if (!pipe)
        return NULL;
    pipe->sink = (struct sink){
        .write = write_frame, .close = close_sink, .shape = params->shape, .keeps_size = true};
    system_widen_pipe(STDOUT_FILENO);
    return &pipe->sink;
}
