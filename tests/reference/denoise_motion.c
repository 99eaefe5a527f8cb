/* The twin of kernels/denoise_motion.cl and denoise_change.cl. */
#include "reference/denoise_model.h"

struct vector {
    double x, y;
};

struct match {
    struct vector offset, step;
    double mismatch, gain;
};

static bool same(struct vector a, struct vector b)
{
    return a.x == b.x && a.y == b.y;
}

static const struct vector nowhere = {0, 0};

static double cells_mismatch(const struct denoise_model *model, int left, int top, int past_left,
                             int past_top)
{
    double sum = 0;
    for (int y = 0; y < 8; y++)
        for (int x = 0; x < 8; x++)
            sum += square(*at(model->gains, 0, 4 * (top + y) + 2) *
                              *at(model->mean_past, past_left + x, past_top + y) -
                          *at(model->mean_now, left + x, top + y));
    return sum;
}

/* For the 8x8 cells from this one on. */
static struct vector search(const struct denoise_model *model, int x, int y)
{
    double unit = coarse_noise(model, *at(model->mean_now, x + 4, y + 4)), least = INFINITY;
    int left = clamp_int(x - 8, 0, model->mean_now.width - 23);
    int top = clamp_int(y - 8, 0, model->mean_now.height - 23);
    struct vector best = nowhere;
    if (cells_mismatch(model, x, y, x, y) < 6 * unit)
        return best;
    for (int down = top; down < top + 16; down++) {
        for (int across = left; across < left + 16; across++) {
            struct vector offset = {4 * (across - x), 4 * (down - y)};
            double cost = cells_mismatch(model, x, y, across, down) +
                          unit * (fabs(offset.x) + fabs(offset.y)) / 8;
            if (cost < least) {
                least = cost;
                best = offset;
            }
        }
    }
    return best;
}

static struct match try_offset(const struct denoise_model *model, int left, int top,
                               struct vector offset)
{
    struct plane past = model->past[0];
    struct vector pull = nowhere, own = nowhere;
    double mismatch = 0, mixed = 0;
    for (int i = 0; i < 256; i++) {
        int x = left + i % 16, y = top + i / 16, u = x + (int)offset.x, v = y + (int)offset.y;
        double off = *at(model->now[0], x, y) - *at(model->gains, 0, y) * *at(past, u, v);
        double across = (*at(past, u + 1, v) - *at(past, u - 1, v)) / 2;
        double down = (*at(past, u, v + 1) - *at(past, u, v - 1)) / 2;
        mismatch += off * off;
        pull = (struct vector){pull.x + across * off, pull.y + down * off};
        own = (struct vector){own.x + across * across, own.y + down * down};
        mixed += across * down;
    }
    own = (struct vector){own.x + 0.04 * mismatch + 1e-4, own.y + 0.04 * mismatch + 1e-4};
    double determinant = own.x * own.y - mixed * mixed;
    struct vector step = {(own.y * pull.x - mixed * pull.y) / determinant,
                          (own.x * pull.y - mixed * pull.x) / determinant};
    return (struct match){offset, step, mismatch, step.x * pull.x + step.y * pull.y};
}

static struct vector within_planes(const struct denoise_model *model, int x, int y,
                                   struct vector offset)
{
    return (struct vector){limited(offset.x, 8 - x, model->now[0].width - 24 - x),
                           limited(offset.y, 8 - y, model->now[0].height - 24 - y)};
}

static struct vector find_motion(const struct denoise_model *model, int x, int y,
                                 struct vector guess)
{
    if (!same(within_planes(model, x, y, nowhere), nowhere))
        return nowhere;
    double price =
        16 * model->tolerance * coarse_noise(model, *at(model->mean_now, x / 4 + 2, y / 4 + 2));
    struct match still = try_offset(model, x, y, nowhere), best = still;
    int steps = 2;
    if (!same(guess, nowhere)) {
        struct match guessed = try_offset(model, x, y, within_planes(model, x, y, guess));
        best = guessed.mismatch < still.mismatch - 2 * price ? guessed : still;
        steps--;
    }
    for (;; steps--) {
        struct vector motion =
            within_planes(model, x, y,
                          (struct vector){best.offset.x + limited(best.step.x, -2, 2),
                                          best.offset.y + limited(best.step.y, -2, 2)});
        if (steps == 0)
            return best.mismatch - best.gain < still.mismatch - price ? motion : nowhere;
        struct match tried =
            try_offset(model, x, y, (struct vector){rint(motion.x), rint(motion.y)});
        best = tried.mismatch < best.mismatch ? tried : best;
    }
}

static double spline(double distance)
{
    static const double terms[3][4] = {
        {209, -3, -453, 247}, {0, -156, 270, -114}, {0, 26, -45, 19}};
    if (distance >= 3)
        return 0;
    const double *term = terms[(int)distance];
    double t = distance - floor(distance);
    return (term[0] + t * (term[1] + t * (term[2] + t * term[3]))) / 209;
}

static double interpolated(struct plane plane, double x, double y)
{
    if (x == floor(x) && y == floor(y))
        return *at(plane, (int)x, (int)y);
    double sum = 0;
    for (int v = (int)y - 2; v <= (int)y + 3; v++)
        for (int u = (int)x - 2; u <= (int)x + 3; u++)
            sum += spline(fabs(u - x)) * spline(fabs(v - y)) * *at(plane, u, v);
    return sum;
}

static void follow_block(struct denoise_model *model, int left, int top, struct vector motion)
{
    for (int channel = 0; channel < 3; channel++) {
        int scale = channel ? 2 : 1, side = 16 / scale;
        double low = channel ? -WHITE / 2 : 0;
        for (int i = 0; i < side * side; i++) {
            int x = left / scale + i % side, y = top / scale + i / side;
            double moved =
                *at(model->gains, 0, scale * y) *
                interpolated(model->past[channel], x + motion.x / scale, y + motion.y / scale);
            *at(model->change[channel], x, y) =
                *at(model->now[channel], x, y) - limited(moved, low, low + WHITE);
        }
    }
    for (int y = top / 4; y < top / 4 + 4; y++)
        for (int x = left / 4; x < left / 4 + 4; x++)
            *at(model->moved_doubt, x, y) =
                *at(model->doubt, x + (int)rint(motion.x / 4), y + (int)rint(motion.y / 4)) +
                (same(motion, nowhere) ? 0 : 0.12);
}

void denoise_follow_motion(struct denoise_model *model)
{
    for (int top = 0; top < model->now[0].height; top += 32) {
        for (int left = 0; left < model->now[0].width; left += 32) {
            struct vector guess = search(model, left / 4, top / 4);
            for (int i = 0; i < 4; i++) {
                int x = left + i % 2 * 16, y = top + i / 2 * 16;
                follow_block(model, x, y, find_motion(model, x, y, guess));
            }
        }
    }
}
