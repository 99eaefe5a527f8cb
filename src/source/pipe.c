/* Raw frames on standard input. */
#include "base/clock.h"
#include "base/io.h"
#include "base/path.h"
#include "base/relay.h"
#include "base/system.h"
#include "source/source.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

struct pipe_source {
    struct source source;
    struct relay relay;
    long frames;
};

static enum source_result explain_short_read(const struct pipe_source *pipe, ssize_t got,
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
    struct pipe_source *pipe = (struct pipe_source *)source;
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
    relay_close(&((struct pipe_source *)source)->relay);
    free(source);
}

static bool check_not_terminal(struct error *error)
{
    return !isatty(STDIN_FILENO) ||
           error_usage(error, "standard input is a terminal; pipe frames into it");
}

struct source *pipe_source_create(const struct source_params *params, size_t bytes,
                                  struct error *error)
{
    struct source *source = check_not_terminal(error) ? error_allocate(bytes, error) : NULL;
    if (!source)
        return NULL;
    static const char *const file = SOURCE_STANDARD_INPUT;
    bool stored = path_is_file(file);
    *source = (struct source){
        .name = "standard input",
        .shape = params->shape,
        .rate = params->rate > 0 ? params->rate : SOURCE_DEFAULT_RATE,
        .stored = stored,
        .origin = {.files = &file, .file_count = 1, .fleeting = !stored},
    };
    system_widen_pipe(STDIN_FILENO);
    return source;
}

struct source *pipe_source_open(const struct source_params *params, struct error *error)
{
    if (params->shape.format == PIXEL_MJPEG)
        return mjpeg_pipe_open(params, error);
    if (params->shape.format == PIXEL_NONE && params->shape.width == 0)
        return check_not_terminal(error) ? video_source_open(params, error) : NULL;
    if (params->shape.format == PIXEL_NONE || params->shape.width == 0) {
        error_set(error, EXIT_USAGE,
                  "raw frames do not say what they are; describe standard input as in "
                  "--input-format bgra --size 1280x720");
        return NULL;
    }
    struct source *source = pipe_source_create(params, sizeof(struct pipe_source), error);
    if (source) {
        relay_open(&((struct pipe_source *)source)->relay, STDIN_FILENO);
        source->read = read_frame;
        source->close = close_source;
    }
    return source;
}
