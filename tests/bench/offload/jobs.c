/* A slow host would flatter the devices, so each loop is written for the compiler to vectorise. */
#include "offload/jobs.h"

#include "base/numbers.h"

#include <math.h>
#include <stdint.h>

#ifdef __x86_64__
#define WIDEST_VECTORS __attribute__((target_clones("arch=x86-64-v4", "arch=x86-64-v3", "default")))
#else
#define WIDEST_VECTORS
#endif
#define INLINE static inline __attribute__((always_inline))
#define for_unrolled _Pragma("GCC unroll 32") for
#ifdef __clang__
#define for_independent _Pragma("clang loop vectorize(assume_safety)") for
#else
#define for_independent _Pragma("GCC ivdep") for
#endif

enum { WINDOW = 5, REACH = WINDOW / 2, SAMPLES = WINDOW * WINDOW, KEPT = SAMPLES / 2 + 2 };

size_t offload_task_bytes(const struct offload_task *task)
{
    return (size_t)task->width * (size_t)task->height * 4;
}

INLINE const void *row_of(const struct offload_task *task, int input, int y)
{
    return (const uint32_t *)task->inputs[input] + clamp_int(y, 0, task->height - 1) * task->width;
}

WIDEST_VECTORS static void gray(const struct offload_task *task, int y, void *row)
{
    const uint32_t *from = row_of(task, 0, y);
    uint32_t *restrict to = row;
    for (int x = 0, width = task->width; x < width; x++) {
        uint32_t blue = from[x] & 0xff, green = from[x] >> 8 & 0xff, red = from[x] >> 16 & 0xff;
        uint32_t level = (19590 * red + 38444 * green + 7502 * blue + 32768) >> 16;
        to[x] = (from[x] & 0xff000000) | level * 0x010101;
    }
}

WIDEST_VECTORS static void square_root(const struct offload_task *task, int y, void *row)
{
    const float *from = row_of(task, 0, y);
    float *restrict to = row;
    for (int x = 0; x < task->width; x++)
        to[x] = sqrtf(from[x]);
}

WIDEST_VECTORS static void addition(const struct offload_task *task, int y, void *row)
{
    const float *first = row_of(task, 0, y), *second = row_of(task, 1, y);
    float *restrict to = row;
    for (int x = 0; x < task->width; x++)
        to[x] = first[x] + second[x];
}

WIDEST_VECTORS static void sines(const struct offload_task *task, int y, void *row)
{
    const float *from = row_of(task, 0, y);
    float *restrict to = row;
    for (int step = 1; step <= OFFLOAD_SINE_STEPS; step++)
        for (int x = 0; x < task->width; x++)
            to[x] =
                (step > 1 ? to[x] : 0) + sinf(from[x] * (float)step) * cosf(from[x] + (float)step);
}

INLINE void order(uint8_t *low, uint8_t *high)
{
    uint8_t a = *low, b = *high;
    *low = a < b ? a : b;
    *high = a < b ? b : a;
}

/* Of any 14 of the 25 samples, neither the least nor the greatest is the median. So each round
 * drops those two and takes in one more. `columns` are byte offsets from `at`. */
INLINE uint8_t median_at(const uint8_t *const rows[WINDOW], int at, const int columns[WINDOW])
{
    uint8_t samples[SAMPLES];
    for_unrolled (int i = 0; i < SAMPLES; i++)
        samples[i] = rows[i / WINDOW][at + columns[i % WINDOW]];
    for_unrolled (int low = 0; low < KEPT - 2; low++) {
        int high = KEPT - 1, half = (KEPT - low + 1) / 2;
        if (low > 0)
            samples[high] = samples[high + low];
        for_unrolled (int i = 0; i < KEPT; i++)
            if (low + i < high - i)
                order(&samples[low + i], &samples[high - i]);
        for_unrolled (int i = 1; i < KEPT; i++)
            if (i < half) {
                order(&samples[low], &samples[low + i]);
                order(&samples[high - i], &samples[high]);
            }
    }
    return samples[KEPT - 2];
}

WIDEST_VECTORS static void median(const struct offload_task *task, int y, void *row)
{
    const uint8_t *rows[WINDOW];
    for (int i = 0; i < WINDOW; i++)
        rows[i] = row_of(task, 0, y + i - REACH);
    uint8_t *restrict to = row;
    int width = task->width;
    for_independent (int at = 4 * REACH; at < 4 * (width - REACH); at++)
        to[at] = median_at(rows, at, (const int[]){-8, -4, 0, 4, 8});
    for (int x = 0; x < width; x = x == REACH - 1 ? max_int(width - REACH, REACH) : x + 1) {
        int columns[WINDOW];
        for (int i = 0; i < WINDOW; i++)
            columns[i] = 4 * clamp_int(x + i - REACH, 0, width - 1);
        for_independent (int channel = 0; channel < 4; channel++)
            to[4 * x + channel] = median_at(rows, channel, columns);
    }
}

const struct offload_job offload_jobs[OFFLOAD_JOBS] = {
    {"gray", 1, gray, .filter = "gray", .tolerance = 1},
    {"square root", 1, square_root, .function = "square_root", .tolerance = 1e-6},
    {"vector addition", 2, addition, .function = "addition"},
    {"sines and cosines", 1, sines, .function = "sines", .tolerance = 1e-4},
    {"median 5x5", 1, median, .filter = "median=5"},
};
