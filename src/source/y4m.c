/* Y4M with 8 bits a sample, read straight into frames. That spares loading libav, which takes as
 * long as filtering a dozen HD frames, and two copies of each. libav reads the other sorts. */
#include "base/clock.h"
#include "base/io.h"
#include "base/path.h"
#include "base/relay.h"
#include "base/system.h"
#include "source/kinds.h"

#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { LINE_BYTES = 256 };
static const char signature[] = "YUV4MPEG2 ", frame_line[] = "FRAME\n";

struct y4m_source {
    struct source source;
    const char *file;
    int descriptor;
    struct relay relay;
    size_t header_bytes;
    long frames;
    bool damaged;
};

static bool read_sampling(const char *name, struct source *source)
{
    static const struct {
        const char *name;
        enum pixel_format format;
    } samplings[] = {{"420", PIXEL_I420},      {"420jpeg", PIXEL_I420}, {"420mpeg2", PIXEL_I420},
                     {"420paldv", PIXEL_I420}, {"422", PIXEL_I422},     {"444", PIXEL_I444},
                     {"mono", PIXEL_GRAY}};
    source->origin.colour_at_left = strcmp(name, "420mpeg2") == 0;
    source->shape.format = PIXEL_NONE;
    for (int i = 0; i < COUNT_OF(samplings); i++)
        if (strcmp(name, samplings[i].name) == 0)
            source->shape.format = samplings[i].format;
    return source->shape.format != PIXEL_NONE;
}

/* Reads a whole number from 1 to `limit` that is followed by `ending`. Gives 0 for anything else.
 */
static int read_count(const char *text, char ending, int limit)
{
    char *end;
    long count = strtol(text, &end, 10);
    return *end == ending && count > 0 && count <= limit ? (int)count : 0;
}

static double read_ratio(const char *text)
{
    int first = read_count(text, ':', INT_MAX);
    int second = first ? read_count(strchr(text, ':') + 1, '\0', INT_MAX) : 0;
    return second ? (double)first / second : 0;
}

/* Reads one word of the header. Returns false if it names a sampling that only libav reads. */
static bool read_field(const char *field, struct source *source)
{
    struct frame_shape *shape = &source->shape;
    const char *value = field + 1;
    if (*field == 'W')
        shape->width = read_count(value, '\0', FRAME_MAX_SIDE);
    else if (*field == 'H')
        shape->height = read_count(value, '\0', FRAME_MAX_SIDE);
    else if (*field == 'F')
        source->rate = read_ratio(value);
    else if (*field == 'A')
        shape->pixel_aspect = read_ratio(value);
    else if (*field == 'I')
        source->origin.fields = *value == 't'   ? FIELDS_TOP_FIRST
                                : *value == 'b' ? FIELDS_BOTTOM_FIRST
                                                : FIELDS_NONE;
    else if (*field == 'C')
        return read_sampling(value, source);
    else if (strcmp(field, "XCOLORRANGE=FULL") == 0)
        shape->range = RANGE_FULL;
    else if (strcmp(field, "XCOLORRANGE=LIMITED") == 0)
        shape->range = RANGE_LIMITED;
    return true;
}

/* Consumes the header only if the rest can be read here, so that libav can still start with it. */
static bool peek_header(struct y4m_source *y4m)
{
    char line[LINE_BYTES + 1] = "", *rest;
    system_peek(y4m->descriptor, line, LINE_BYTES);
    y4m->header_bytes = strcspn(line, "\n") + 1;
    if (strncmp(line, signature, strlen(signature)) != 0 || line[y4m->header_bytes - 1] != '\n')
        return false;
    line[y4m->header_bytes - 1] = '\0';
    for (char *field = strtok_r(line, " ", &rest); field; field = strtok_r(NULL, " ", &rest))
        if (!read_field(field, &y4m->source))
            return false;
    struct frame_shape shape = y4m->source.shape;
    double aspect = frame_shape_pixel_aspect(shape), rate = y4m->source.rate;
    return shape.format != PIXEL_NONE && shape.width > 0 && shape.height > 0 && aspect > 0.01 &&
           aspect < 100 && rate > 0.01 && rate < 1000 &&
           io_read_all(y4m->descriptor, line, y4m->header_bytes) > 0;
}

/* Reads the line before a frame. Any parameters after its word FRAME are skipped. */
static bool read_frame_line(struct y4m_source *y4m)
{
    char line[sizeof frame_line - 1] = "", *last = line + sizeof line - 1;
    ssize_t got = io_read_all(y4m->descriptor, line, sizeof line);
    bool named = memcmp(line, frame_line, sizeof line - 1) == 0;
    for (int i = 0; named && *last != '\n' && i < LINE_BYTES; i++)
        named = io_read_some(y4m->descriptor, last, 1) == 1;
    bool whole = named && *last == '\n';
    y4m->damaged |= got != 0 && !whole;
    return whole;
}

static enum source_result read_frame(struct source *source, struct pool *pool, struct frame **frame,
                                     struct error *error)
{
    struct y4m_source *y4m = (struct y4m_source *)source;
    if (!read_frame_line(y4m))
        return SOURCE_END;
    *frame = pool_acquire(pool, source->shape, error);
    if (!*frame)
        return SOURCE_FAILED;
    (*frame)->captured = clock_now();
    if (relay_read_all(&y4m->relay, (*frame)->data, (*frame)->bytes) != (ssize_t)(*frame)->bytes) {
        frame_release(frame);
        y4m->damaged = true;
        return SOURCE_END;
    }
    (*frame)->decode_ms = clock_ms_since((*frame)->captured);
    (*frame)->time = (double)y4m->frames++ / source->rate;
    (*frame)->gray = source->shape.format == PIXEL_GRAY;
    return SOURCE_FRAME;
}

static bool verify(struct source *source, struct error *error)
{
    const struct y4m_source *y4m = (struct y4m_source *)source;
    const char *quote = source->rewind ? "'" : "";
    return (!y4m->damaged && y4m->frames > 0) ||
           error_fail(error,
                      "%s%s%s is damaged or cut short, and gave %ld frame%s; check what wrote it",
                      quote, source->name, quote, y4m->frames, y4m->frames == 1 ? "" : "s");
}

static bool rewind_source(struct source *source, struct error *error)
{
    (void)error;
    struct y4m_source *y4m = (struct y4m_source *)source;
    lseek(y4m->descriptor, (off_t)y4m->header_bytes, SEEK_SET);
    y4m->frames = 0;
    y4m->damaged = false;
    return true;
}

static void close_source(struct source *source)
{
    struct y4m_source *y4m = (struct y4m_source *)source;
    relay_close(&y4m->relay);
    close(y4m->descriptor);
    free(y4m);
}

static void describe(struct y4m_source *y4m, const struct source_params *params, bool piped)
{
    struct source *source = &y4m->source;
    snprintf(source->name, sizeof source->name, "%s", piped ? "standard input" : params->name);
    source->rewind = piped ? NULL : rewind_source;
    source->stored = path_is_file(y4m->file);

    struct stat status = {0};
    fstat(y4m->descriptor, &status);
    struct fraction rate = numbers_fraction(source->rate);
    struct origin *origin = &source->origin;
    origin->files = &y4m->file;
    origin->file_count = 1;
    origin->frames = status.st_size / (long)(frame_shape_bytes(source->shape) + strlen(frame_line));
    origin->tick = (struct fraction){rate.denominator, rate.numerator};
    origin->y4m = true;
    /* ffmpeg puts HD video into Y4M with whatever matrix it had. Our own 4:4:4 is BT.601. */
    origin->matrix_unknown = params->shape.matrix == MATRIX_UNTAGGED &&
                             source->shape.format != PIXEL_I444 &&
                             origin_is_hd(source->shape.width, source->shape.height);
    origin->read_once = !source->stored;
}

struct source *y4m_source_try(const struct source_params *params)
{
    bool piped = strcmp(params->name, "-") == 0;
    /* Opening a named pipe twice would break its writer. */
    struct y4m_source *y4m = piped || path_is_file(params->name) ? calloc(1, sizeof *y4m) : NULL;
    if (!y4m)
        return NULL;
    struct source *source = &y4m->source;
    *source = (struct source){.read = read_frame, .verify = verify, .close = close_source};
    y4m->file = piped ? SOURCE_STANDARD_INPUT : params->name;
    y4m->descriptor =
        piped ? fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 0) : open(params->name, O_RDONLY | O_CLOEXEC);
    system_widen_pipe(y4m->descriptor);
    relay_open(&y4m->relay, y4m->descriptor);
    if (y4m->descriptor >= 0 && peek_header(y4m))
        describe(y4m, params, piped);
    else
        source_close(&source);
    return source;
}
