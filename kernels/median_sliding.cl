/* Median by a histogram of each window, which slides down the frame: one row of samples enters,
 * and one leaves. It needs many work-items and fast local memory, and its cost grows slowly with
 * the size, which is an argument.
 *
 * A histogram has 16 coarse bins and then 256 fine ones, so that two short searches find a rank.
 * Two neighbouring windows keep their counts in the halves of one word, and so share updates. */

#define HISTOGRAMS (BLOCK_WIDTH / 2 * 4) /* for each pair of windows and each channel */
#define BINS (16 + 256)
#define SPAN (BLOCK_WIDTH + MAX_SIZE - 1)

INLINE void tally(local uint *histogram, uint level, uint change)
{
    atomic_add(histogram + (level >> 4) * HISTOGRAMS, change);
    atomic_add(histogram + (16 + level) * HISTOGRAMS, change);
}

/* The work-items that share a histogram take the row's samples in turn. */
INLINE void tally_row(local uint *histogram, local const uchar *samples, int window, uint sign)
{
    for (int i = ITEM / HISTOGRAMS; i <= window; i += GROUP_ITEMS / HISTOGRAMS)
        tally(histogram, samples[4 * i], sign * (i == 0 ? 1 : i == window ? 0x10000 : 0x10001));
}

/* Which of 16 bins holds the sample of this rank. Leaves its rank within that bin. */
INLINE uint find_bin(local const ushort *counts, uint *rank)
{
    uint bin = 0, total = 0, below = 0;
    for_unrolled (int i = 0; i < 15; i++) {
        total += counts[2 * i * HISTOGRAMS];
        bin += total <= *rank;
        below = total <= *rank ? total : below;
    }
    *rank -= below;
    return bin;
}

INLINE uchar find_median(local const ushort *counts, int window)
{
    uint rank = window * window / 2;
    uint coarse = 16 * find_bin(counts, &rank);
    return coarse + find_bin(counts + 2 * (16 + coarse) * HISTOGRAMS, &rank);
}

kernel GROUP_SIZE(GROUP_ITEMS, 1) void filter(SOURCE source, TARGET target, int width, int height,
                                              int window, int band)
{
    local uint histograms[BINS * HISTOGRAMS], entering[SPAN], leaving[SPAN], medians[BLOCK_WIDTH];
    int2 size = (int2)(width, height);
    int item = ITEM, radius = window / 2;
    int left = BLOCK_LEFT, top = get_group_id(1) * band;
    int bottom = min(top + band, height);
    local uint *histogram = histograms + item % HISTOGRAMS;
    int first_sample = item % HISTOGRAMS / 4 * 8 + item % 4;

    for (int i = item; i < BINS * HISTOGRAMS; i += GROUP_ITEMS)
        histograms[i] = 0;

    /* Each turn finishes the row before and prepares its own, which takes two barriers for both. */
    for (int y = top - 2 * radius; y <= bottom; y++) {
        for (int i = GROUP_ITEMS - 1 - item; i < BLOCK_WIDTH + 2 * radius; i += GROUP_ITEMS) {
            entering[i] = read_pixel(source, size, left - radius + i, y + radius);
            leaving[i] = read_pixel(source, size, left - radius + i, y - radius - 1);
        }
        int side = item / HISTOGRAMS;
        if (y > top && side < 2)
            ((local uchar *)medians)[first_sample + 4 * side] =
                find_median((local const ushort *)histogram + side, window);
        barrier(CLK_LOCAL_MEM_FENCE);

        if (y > top && item < BLOCK_WIDTH)
            write_pixel(target, size, left + item, y - 1, medians[item]);
        tally_row(histogram, (local const uchar *)entering + first_sample, window, 1);
        if (y > top)
            tally_row(histogram, (local const uchar *)leaving + first_sample, window, -1);
        barrier(CLK_LOCAL_MEM_FENCE);
    }
}
