/* JPEG pictures, one after another, on standard input. */
#include "base/clock.h"
#include "base/io.h"
#include "source/source.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { MARK = 0xff, FIRST_RESTART = 0xd0, START = 0xd8, END = 0xd9, FIRST_SEGMENT = 0xc0 };
enum { CHUNK_BYTES = 1 << 18, MAX_PICTURE_BYTES = 1 << 28 };

struct mjpeg_pipe {
    struct source source;
    uint8_t *data;
    size_t capacity, filled;
    size_t scanned;  /* which may be past `filled`, inside a segment */
    bool in_picture; /* one starts at `data` */
    long pictures;
};

static void discard(struct mjpeg_pipe *pipe, size_t bytes)
{
    memmove(pipe->data, pipe->data + bytes, pipe->filled - bytes);
    pipe->filled -= bytes;
    pipe->scanned = 0;
}

/* The length of the first picture, or 0 if it goes on. One that was cut short ends where the next
 * starts. Segments are skipped whole, since they may hold a thumbnail with markers of its own. */
static size_t scan(struct mjpeg_pipe *pipe)
{
    while (pipe->scanned + 1 < pipe->filled) {
        const uint8_t *last = pipe->data + pipe->filled - 1, *from = pipe->data + pipe->scanned;
        const uint8_t *mark = memchr(from, MARK, (size_t)(last - from));
        size_t at = pipe->scanned = (size_t)((mark ? mark : last) - pipe->data);
        if (!mark)
            break;
        if (pipe->in_picture && (mark[1] == END || mark[1] == START))
            return mark[1] == END ? at + 2 : at;
        bool has_length = pipe->in_picture && mark[1] >= FIRST_SEGMENT && mark[1] != MARK &&
                          (mark[1] < FIRST_RESTART || mark[1] > END);
        if (has_length && mark + 3 > last)
            break;
        if (mark[1] == START) {
            discard(pipe, at);
            pipe->in_picture = true;
        }
        pipe->scanned += has_length ? 2 + (size_t)(mark[2] << 8 | mark[3]) : 1;
    }
    return 0;
}

static enum source_result read_more(struct mjpeg_pipe *pipe, struct error *error)
{
    if (pipe->filled > MAX_PICTURE_BYTES) {
        error_set(error, EXIT_FAILED,
                  "standard input has no whole JPEG picture in %d MiB; check that it is MJPEG",
                  MAX_PICTURE_BYTES >> 20);
        return SOURCE_FAILED;
    }
    if (pipe->filled + CHUNK_BYTES > pipe->capacity) {
        uint8_t *data = realloc(pipe->data, 2 * pipe->filled + CHUNK_BYTES);
        if (!data) {
            (void)error_memory(error);
            return SOURCE_FAILED;
        }
        pipe->data = data;
        pipe->capacity = 2 * pipe->filled + CHUNK_BYTES;
    }
    ssize_t got = io_read_some(STDIN_FILENO, pipe->data + pipe->filled, CHUNK_BYTES);
    if (got < 0 || (got == 0 && pipe->filled > 0 && !pipe->in_picture && pipe->pictures == 0)) {
        error_set(error, EXIT_FAILED, "cannot read standard input: %s; pipe MJPEG into it",
                  got < 0 ? strerror(errno) : "it has no JPEG picture");
        return SOURCE_FAILED;
    }
    pipe->filled += (size_t)got;
    return got > 0 ? SOURCE_FRAME : SOURCE_END;
}

static enum source_result read_frame(struct source *source, struct pool *pool, struct frame **frame,
                                     struct error *error)
{
    struct mjpeg_pipe *pipe = (struct mjpeg_pipe *)source;
    size_t bytes;
    while (!(bytes = scan(pipe))) {
        enum source_result result = read_more(pipe, error);
        if (result == SOURCE_END && pipe->in_picture) {
            bytes = pipe->filled; /* the decoder tells whether that is enough */
            break;
        }
        if (result != SOURCE_FRAME)
            return result;
    }
    *frame = pool_acquire_bytes(pool, source->shape, bytes, error);
    if (!*frame)
        return SOURCE_FAILED;
    (*frame)->captured = clock_now();
    memcpy((*frame)->data, pipe->data, bytes);
    discard(pipe, bytes);
    (*frame)->decode_ms = clock_ms_since((*frame)->captured);
    pipe->in_picture = false;
    pipe->pictures++;
    return SOURCE_FRAME;
}

static void close_source(struct source *source)
{
    free(((struct mjpeg_pipe *)source)->data);
    free(source);
}

struct source *mjpeg_pipe_open(const struct source_params *params, struct error *error)
{
    struct source *source = pipe_source_create(params, sizeof(struct mjpeg_pipe), error);
    if (source) {
        source->read = read_frame;
        source->close = close_source;
    }
    return source;
}
