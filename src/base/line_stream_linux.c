#include "base/line_stream.h"

#include "base/clock.h"
#include "base/io.h"
#include "base/thread.h"

#include <errno.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

enum { LINE_BYTES = 16 << 10, BACKLOG_BYTES = 256 << 10 };

/* A closing stream waits this long for its reader. */
static const double closing_seconds = 1;

struct line_stream {
    int descriptor;
    struct outcome *outcome;
    struct thread writer;
    char line[LINE_BYTES]; /* the buffer of the FILE */
    pthread_mutex_t lock;
    pthread_cond_t changed;

    /* Guarded by `lock`. */
    char backlog[BACKLOG_BYTES];
    size_t bytes;
    long left_out;
    double give_up_at; /* 0 until the stream closes */
    int failure;       /* an errno */
};

/* Writes whole lines where it can, and so few that a pipe with any room takes them at once. */
static bool write_some(struct line_stream *stream)
{
    size_t bytes = stream->bytes < PIPE_BUF ? stream->bytes : PIPE_BUF;
    const char *last = memrchr(stream->backlog, '\n', bytes);
    bytes = last ? (size_t)(last + 1 - stream->backlog) : bytes;
    pthread_mutex_unlock(&stream->lock);
    bool has_room = poll(&(struct pollfd){stream->descriptor, POLLOUT, 0}, 1, 100) > 0;
    int failure = has_room && !io_write_all(stream->descriptor, stream->backlog, bytes) ? errno : 0;
    pthread_mutex_lock(&stream->lock);
    if (has_room)
        memmove(stream->backlog, stream->backlog + bytes, stream->bytes -= bytes);
    stream->failure = failure;
    return failure == 0;
}

static void *write_backlog(void *argument)
{
    struct line_stream *stream = argument;
    pthread_mutex_lock(&stream->lock);
    while (stream->give_up_at == 0 || (stream->bytes > 0 && clock_now() < stream->give_up_at)) {
        if (stream->bytes == 0)
            pthread_cond_wait(&stream->changed, &stream->lock);
        else if (!write_some(stream))
            break;
    }
    pthread_mutex_unlock(&stream->lock);
    return NULL;
}

static ssize_t take_line(void *cookie, const char *text, size_t bytes)
{
    struct line_stream *stream = cookie;
    if (!stream->writer.running)
        return !waiter_await_room(&stream->outcome->waiter, stream->descriptor) ||
                       io_write_all(stream->descriptor, text, bytes)
                   ? (ssize_t)bytes
                   : 0;
    pthread_mutex_lock(&stream->lock);
    if (stream->bytes + bytes <= BACKLOG_BYTES) {
        memcpy(stream->backlog + stream->bytes, text, bytes);
        stream->bytes += bytes;
    } else {
        stream->left_out++;
    }
    int failure = stream->failure;
    pthread_mutex_unlock(&stream->lock);
    pthread_cond_signal(&stream->changed);
    errno = failure;
    return failure ? 0 : (ssize_t)bytes;
}

static int close_stream(void *cookie)
{
    struct line_stream *stream = cookie;
    pthread_mutex_lock(&stream->lock);
    double deadline = stream->give_up_at = clock_now() + closing_seconds;
    pthread_mutex_unlock(&stream->lock);
    pthread_cond_signal(&stream->changed);
    /* A terminal may block a write although it had room. The thread then keeps the memory. */
    if (!thread_join(&stream->writer, deadline + closing_seconds))
        return 0;
    int failure = stream->failure;
    if (!failure && (stream->left_out > 0 || stream->bytes > 0) &&
        poll(&(struct pollfd){fileno(stderr), POLLOUT, 0}, 1, 0) > 0)
        log_write(
            stream->outcome->log, LOG_NOTICE,
            "lines of latency were left out, since their reader had stopped; send them to a file");
    free(stream);
    errno = failure;
    return failure ? EOF : 0;
}

FILE *line_stream_open(int descriptor, bool lossless, struct outcome *outcome, struct error *error)
{
    struct line_stream *stream = error_allocate(sizeof *stream, error);
    if (!stream)
        return NULL;
    stream->descriptor = descriptor;
    stream->outcome = outcome;
    pthread_mutex_init(&stream->lock, NULL);
    pthread_cond_init(&stream->changed, NULL);
    FILE *file = fopencookie(stream, "w",
                             (cookie_io_functions_t){.write = take_line, .close = close_stream});
    if (!file) {
        free(stream);
        (void)error_memory(error);
        return NULL;
    }
    setvbuf(file, stream->line, _IOFBF, sizeof stream->line);
    struct stat status;
    bool has_no_reader = fstat(descriptor, &status) == 0 && S_ISREG(status.st_mode);
    if (lossless || has_no_reader ||
        thread_start(&stream->writer, "lines", write_backlog, stream, error))
        return file;
    fclose(file);
    return NULL;
}
