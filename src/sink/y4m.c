#include "sink/y4m.h"

#include "adapters/libav/libav.h"
#include "base/io.h"
#include "base/numbers.h"
#include "base/text.h"

#include <math.h>
#include <string.h>
#include <sys/stat.h>

/* A longer pause, in seconds, is taken for a damaged time stamp. Filling it would fill the disk. */
static const double longest_pause = 3600;

/* Y4M cannot name a matrix, so its readers assume BT.601. */
struct frame_shape y4m_shape(const struct sink_params *params)
{
    return (struct frame_shape){.format = params->origin.y4m && params->source.format != PIXEL_BGRA
                                              ? params->source.format
                                              : PIXEL_I444,
                                .pixel_aspect = params->source.pixel_aspect};
}

struct y4m y4m_begin(const struct sink_params *params)
{
    return (struct y4m){.params = *params, .rate = params->rate};
}

static const char *sampling_name(const struct y4m *y4m, enum pixel_format format)
{
    if (format == PIXEL_I420)
        return y4m->params.origin.colour_at_left ? "420mpeg2" : "420jpeg";
    return format == PIXEL_I422 ? "422" : format == PIXEL_GRAY ? "mono" : "444";
}

static bool append(struct y4m *y4m, int descriptor, const struct frame *frame)
{
    static const char scans[] = {
        [FIELDS_NONE] = 'p', [FIELDS_TOP_FIRST] = 't', [FIELDS_BOTTOM_FIRST] = 'b'};
    char lines[160] = "";
    struct frame_shape shape = frame_shape_tagged(frame->shape);
    if (y4m->frames++ == 0) {
        struct fraction rate = numbers_fraction(y4m->rate);
        struct fraction aspect = numbers_fraction(frame_shape_pixel_aspect(shape));
        text_append(lines, sizeof lines, "YUV4MPEG2 W%d H%d F%d:%d I%c A%d:%d C%s XCOLORRANGE=%s\n",
                    shape.width, shape.height, rate.numerator, rate.denominator,
                    scans[y4m->params.origin.fields], aspect.numerator, aspect.denominator,
                    sampling_name(y4m, shape.format),
                    shape.range == RANGE_FULL ? "FULL" : "LIMITED");
    }
    text_append(lines, sizeof lines, "FRAME\n");
    return io_write_all(descriptor, lines, strlen(lines)) &&
           io_write_all(descriptor, frame->data, frame_shape_bytes(shape));
}

static bool repeat_until(struct y4m *y4m, int descriptor, long place)
{
    while (y4m->frames < place)
        if (!append(y4m, descriptor, y4m->last))
            return false;
    return true;
}

/* The mean rate of uneven video leaves no room for its bursts of frames. Interlaced video is even,
 * and its packets may be single fields. */
static double rate_for_conversion(const struct sink_params *params)
{
    const struct origin *origin = &params->origin;
    struct error ignored;
    const struct libav_module *libav = origin->video && !origin->video->facts.origin.fields
                                           ? module_load("libav", "video files", &ignored)
                                           : NULL;
    double rate = libav ? libav->prescan_even_rate(origin->video) : 0;
    return rate > 0 ? rate : params->rate;
}

/* The reader of a live pipe wants the newest frame, and no repeats of older ones. */
static bool follows_times(const struct y4m *y4m, int descriptor, bool live)
{
    const struct origin *origin = &y4m->params.origin;
    struct stat status;
    return live ? fstat(descriptor, &status) == 0 && S_ISREG(status.st_mode)
                : origin->tick.numerator && !origin->y4m;
}

bool y4m_write(struct y4m *y4m, int descriptor, struct frame *frame, bool live)
{
    if (!y4m->last && (y4m->frames > 0 || !follows_times(y4m, descriptor, live)))
        return append(y4m, descriptor, frame);
    if (!y4m->last) {
        y4m->start = frame->time;
        y4m->rate = live ? y4m->rate : rate_for_conversion(&y4m->params);
    }
    double pause = frame->time - y4m->start - (double)y4m->frames / y4m->rate;
    if (pause > longest_pause) {
        log_write(y4m->params.log, LOG_NOTICE,
                  "a pause of %.0f seconds is left out of the Y4M output; write .mkv to keep it",
                  pause);
        y4m->start += pause;
    }
    long place = lround((frame->time - y4m->start) * y4m->rate);
    if (!repeat_until(y4m, descriptor, place))
        return false;
    frame_release(&y4m->last);
    y4m->last = frame_retain(frame);
    /* A recording skips a frame that comes early, to keep its speed. A conversion skips none. */
    return (live && y4m->frames > place) || append(y4m, descriptor, frame);
}

bool y4m_end(struct y4m *y4m, int descriptor, bool complete)
{
    const struct frame *last = y4m->last;
    bool done =
        !last || !complete || y4m->params.limited ||
        repeat_until(
            y4m, descriptor,
            lround((last->time + fmin(last->duration, longest_pause) - y4m->start) * y4m->rate));
    frame_release(&y4m->last);
    return done;
}
