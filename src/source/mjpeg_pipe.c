/* JPEG pictures, one after another, on standard input. */
#include "base/clock.h"
#include "base/io.h"
#include "base/jpeg_splitter.h"
#include "source/kinds.h"
#include "source/standard_input.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

struct mjpeg_pipe {
    struct source source;
    struct jpeg_splitter splitter;
    long pictures;
};

static enum source_result read_more(struct mjpeg_pipe *pipe, struct error *error)
{
    struct jpeg_splitter *splitter = &pipe->splitter;
    uint8_t *room = jpeg_splitter_make_room(splitter, pipe->source.name, error);
    if (!room)
        return SOURCE_FAILED;
    ssize_t got = io_read_some(STDIN_FILENO, room, JPEG_SPLITTER_CHUNK);
    bool only_other_bytes = splitter->filled > 0 && !splitter->in_picture && pipe->pictures == 0;
    if (got < 0 || (got == 0 && only_other_bytes)) {
        error_set(error, EXIT_FAILED, "cannot read standard input: %s; pipe MJPEG into it",
                  got < 0 ? strerror(errno) : "it has no JPEG picture");
        return SOURCE_FAILED;
    }
    splitter->filled += (size_t)got;
    return got > 0 ? SOURCE_FRAME : SOURCE_END;
}

static enum source_result read_frame(struct source *source, struct pool *pool, struct frame **frame,
                                     struct error *error)
{
    struct mjpeg_pipe *pipe = (struct mjpeg_pipe *)source;
    struct jpeg_splitter *splitter = &pipe->splitter;
    size_t bytes;
    while (!(bytes = jpeg_splitter_scan(splitter))) {
        enum source_result result = read_more(pipe, error);
        if (result == SOURCE_END && splitter->in_picture) {
            bytes = splitter->filled; /* The decoder will tell whether the picture is whole. */
            break;
        }
        if (result != SOURCE_FRAME)
            return result;
    }
    *frame = pool_acquire_bytes(pool, source->shape, bytes, error);
    if (!*frame)
        return SOURCE_FAILED;
    (*frame)->captured = clock_now();
    memcpy((*frame)->data, splitter->data, bytes);
    jpeg_splitter_drop(splitter, bytes);
    (*frame)->decode_ms = clock_ms_since((*frame)->captured);
    pipe->pictures++;
    return SOURCE_FRAME;
}

static void close_source(struct source *source)
{
    jpeg_splitter_free(&((struct mjpeg_pipe *)source)->splitter);
    free(source);
}

struct source *mjpeg_pipe_open(const struct source_params *params, struct error *error)
{
    struct source *source = standard_input_create_source(params, sizeof(struct mjpeg_pipe), error);
    if (source) {
        source->read = read_frame;
        source->close = close_source;
    }
    return source;
}
