/* Raw frames on standard input. */
#include "base/clock.h"
#include "base/io.h"
#include "base/relay.h"
#include "source/kinds.h"
#include "source/standard_input.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

struct raw_pipe {
    struct source source;
    struct relay relay;
    long frames;
};

static enum source_result explain_short_read(const struct raw_pipe *pipe, ssize_t got,
                                             struct error *error)
{
    struct frame_shape shape = pipe->source.shape;
    if (got == 0)
        return SOURCE_END;
    if (got < 0)
        error_set(error, EXIT_FAILED, "cannot read standard input: %s; pipe frames into it",
                  strerror(errno));
    else
        error_set(error, EXIT_FAILED,
                  "standard input ended inside frame %ld, after %zd of %zu bytes; check that it "
                  "really is %dx%d %s",
                  pipe->frames + 1, got, frame_shape_bytes(shape), shape.width, shape.height,
                  pixel_format_name(shape.format));
    return SOURCE_FAILED;
}

static enum source_result read_frame(struct source *source, struct pool *pool,
                                     struct frame **result, struct error *error)
{
    struct raw_pipe *pipe = (struct raw_pipe *)source;
    struct frame *frame = pool_acquire(pool, source->shape, error);
    if (!frame)
        return SOURCE_FAILED;
    io_wait_readable(STDIN_FILENO);
    frame->captured = clock_now();
    size_t bytes = frame_shape_bytes(source->shape);
    ssize_t got = relay_read_all(&pipe->relay, frame->data, bytes);
    if (got != (ssize_t)bytes) {
        frame_release(&frame);
        return explain_short_read(pipe, got, error);
    }
    frame->decode_ms = clock_ms_since(frame->captured);
    pipe->frames++;
    *result = frame;
    return SOURCE_FRAME;
}

static void close_source(struct source *source)
{
    relay_close(&((struct raw_pipe *)source)->relay);
    free(source);
}

struct source *raw_pipe_open(const struct source_params *params, struct error *error)
{
    struct source *source = standard_input_create_source(params, sizeof(struct raw_pipe), error);
    if (source) {
        relay_open(&((struct raw_pipe *)source)->relay, STDIN_FILENO);
        source->read = read_frame;
        source->close = close_source;
    }
    return source;
}
