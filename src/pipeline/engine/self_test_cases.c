#include "pipeline/engine/self_test_cases.h"

#include "base/numbers.h"

#include <math.h>

int self_test_sample(const struct frame *frame, int x, int y, int channel)
{
    struct frame_shape shape = frame->shape;
    x = clamp_int(x, 0, shape.width - 1);
    y = clamp_int(y, 0, shape.height - 1);
    if (shape.format == PIXEL_BGRA)
        return frame->data[4 * (y * shape.width + x) + channel];
    if (shape.format == PIXEL_YUYV)
        return frame->data[2 * y * shape.width + (channel ? x / 2 * 4 + 2 * channel - 1 : 2 * x)];
    struct frame_plane plane = frame_shape_layout(shape).planes[channel];
    if (channel > 0) {
        x /= 2;
        y /= pixel_format_row_step(shape.format);
    }
    return frame->data[plane.offset + (size_t)y * plane.row_bytes + (size_t)x];
}

static double unchanged(const struct frame *input, int x, int y, int channel)
{
    return self_test_sample(input, x, y, channel);
}

static double gaussian(const struct frame *input, int x, int y, int channel)
{
    static const int weights[] = {1, 4, 6, 4, 1};
    int sum = 0;
    for (int i = 0; i < 25; i++)
        sum += weights[i % 5] * weights[i / 5] *
               self_test_sample(input, x + i % 5 - 2, y + i / 5 - 2, channel);
    return sum / 256.0;
}

static double median(const struct frame *input, int x, int y, int channel)
{
    uint8_t counts[256] = {0};
    for (int i = 0; i < 25; i++)
        counts[self_test_sample(input, x + i % 5 - 2, y + i / 5 - 2, channel)]++;
    int level = 0;
    for (int seen = counts[0]; seen < 13; seen += counts[level])
        level++;
    return level;
}

/* These two are BT.601 in the limited range. */
static double from_yuv(const struct frame *input, int x, int y, int channel)
{
    double luma = (self_test_sample(input, x, y, 0) - 16) / 219.0;
    double blue = luma + 1.772 * (self_test_sample(input, x, y, 1) - 128) / 224;
    double red = luma + 1.402 * (self_test_sample(input, x, y, 2) - 128) / 224;
    const double channels[] = {blue, (luma - 0.299 * red - 0.114 * blue) / 0.587, red, 1};
    return 255 * fmin(fmax(channels[channel], 0), 1);
}

static double to_yuv(const struct frame *input, int x, int y, int channel)
{
    double blue = unchanged(input, x, y, 0) / 255, red = unchanged(input, x, y, 2) / 255;
    double luma = 0.299 * red + 0.587 * unchanged(input, x, y, 1) / 255 + 0.114 * blue;
    const double channels[] = {16 + 219 * luma, 128 + 224 * (blue - luma) / 1.772,
                               128 + 224 * (red - luma) / 1.402};
    return channels[channel];
}

static double to_422(const struct frame *input, int x, int y, int channel)
{
    return (to_yuv(input, x, y, channel) + to_yuv(input, channel ? x ^ 1 : x, y, channel)) / 2;
}

static double to_420(const struct frame *input, int x, int y, int channel)
{
    return (to_422(input, x, y, channel) + to_422(input, x, channel ? y ^ 1 : y, channel)) / 2;
}

const struct self_test_case self_test_cases[] = {
    {"reading YUYV", "none", PIXEL_YUYV, PIXEL_BGRA, from_yuv, 0.6},
    {"reading MJPEG's planes", "none", PIXEL_I422, PIXEL_BGRA, from_yuv, 0.6},
    {"writing YUYV", "none", PIXEL_BGRA, PIXEL_YUYV, to_422, 0.6},
    {"writing I420", "none", PIXEL_BGRA, PIXEL_I420, to_420, 0.6},
    {"the Gaussian", "gaussian=5", PIXEL_BGRA, PIXEL_BGRA, gaussian, 0.5},
    {"the median", "median=5", PIXEL_BGRA, PIXEL_BGRA, median, 0},
    /* It takes the picture apart and puts it together again, and finds nothing so faint in it. */
    {"denoising", "denoise=0.5", PIXEL_BGRA, PIXEL_BGRA, unchanged, 1},
};
