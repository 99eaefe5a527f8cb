/* Median by counting, one bit at a time from the highest: a bit of the median is set if more than
 * half of the window is at least what the median would then be.
 *
 * A word holds the same bit of 32 samples, namely four channels of a pixel in each of a block's
 * eight strips. So plain logic works on 32 windows at once, and a count is a word for each binary
 * digit. The host defines RADIUS, DIGITS, the tiling, and COUNT in terms of the macros below. */

#define STRIPS 8
#define STRIP_HEIGHT (BLOCK_HEIGHT / STRIPS)
#define PATCH_WIDTH (BLOCK_WIDTH + 2 * RADIUS)
#define PATCH_HEIGHT (STRIP_HEIGHT + 2 * RADIUS)
#define PLANE (PATCH_WIDTH * PATCH_HEIGHT) /* one for each bit */
#define TAPS ((2 * RADIUS + 1) * (2 * RADIUS + 1))

/* Counts start from this, so that their highest digit is set by more than half of the taps. */
#define HEAD_START ((1 << (DIGITS - 1)) - (TAPS + 1) / 2)

/* Written out, the rounds keep each plane for the next, which takes a register for each tap. */
#if RADIUS <= 2
#define for_bits for_unrolled
#else
#define for_bits for_rolled
#endif

/* bitselect(), which compilers merge less well with the logic around it. */
#define pick(clear, set, mask) (((clear) & ~(mask)) | ((set) & (mask)))

/* Turns eight pixels into a word for each bit of their samples, and back. */
INLINE void transpose(uint words[8])
{
    for_unrolled (int stage = 0; stage < 3; stage++) {
        int step = 1 << stage;
        uint upper = stage == 0 ? 0xaaaaaaaa : stage == 1 ? 0xcccccccc : 0xf0f0f0f0;
        for_unrolled (int i = 0; i < 8; i++) {
            if (i & step)
                continue;
            uint first = words[i], second = words[i + step];
            words[i] = pick(first, second << step, upper);
            words[i + step] = pick(first >> step, second, upper);
        }
    }
}

/* Adds two bits to a digit, and returns the carry. */
INLINE uint add_bits(uint *digit, uint a, uint b)
{
    uint differ = a ^ b, carry = pick(a, *digit, differ);
    *digit ^= differ;
    return carry;
}

/* A tap's bit is the first carry. A carry waits at a digit until another comes to be added. */
#define TAP(tap, x, y)                                                                             \
    tied[tap] = first ? ~0U : tied[tap] & (plane[PLANE + (y)*PATCH_WIDTH + (x)] ^ ~higher);        \
    carry = tied[tap] & plane[(y)*PATCH_WIDTH + (x)];
#define ADD(digit) carry = add_bits(&count[digit], waiting[digit], carry);
#define WAIT(digit) waiting[digit] = carry;

/* `tied` marks the samples whose bits have been the median's so far, and `above` counts those that
 * are known to be greater. `higher` is the bit that the last round found. */
INLINE uint find_bit(local const uint *plane, bool first, uint higher, uint tied[TAPS],
                     uint above[DIGITS])
{
    uint count[DIGITS], waiting[DIGITS], carry;
    for_unrolled (int i = 0; i < DIGITS; i++)
        count[i] = above[i];
    COUNT
    carry = 0;
    for_unrolled (int i = 0; i < DIGITS; i++)
        carry = add_bits(&count[i], TAPS >> i & 1 ? waiting[i] : 0, carry);
    uint bit = count[DIGITS - 1];
    for_unrolled (int i = 0; i < DIGITS - 1; i++)
        above[i] = pick(count[i], above[i], bit);
    return bit;
}

INLINE void find_medians(local const uint *corner, uint words[8])
{
    uint tied[TAPS], above[DIGITS];
    for_unrolled (int i = 0; i < DIGITS; i++)
        above[i] = -(HEAD_START >> i & 1);
    words[0] = find_bit(corner + 7 * PLANE, true, 0, tied, above);
    for_bits (int bit = 6; bit >= 0; bit--) {
        /* Moving the words up needs no index that would keep them out of registers. */
        for_unrolled (int i = 7; i > 0; i--)
            words[i] = words[i - 1];
        words[0] = find_bit(corner + bit * PLANE, false, words[1], tied, above);
    }
    transpose(words);
}

kernel GROUP_SIZE(GROUP_ITEMS, 1) void filter(SOURCE source, TARGET target, int width, int height)
{
    local uint patch[8 * PLANE];
    int2 size = (int2)(width, height);

    for_cells (column, PATCH_WIDTH, row, PATCH_HEIGHT) {
        uint words[8];
        for_unrolled (int i = 0; i < STRIPS; i++)
            words[i] = read_pixel(source, size, BLOCK_LEFT - RADIUS + column,
                                  BLOCK_TOP - RADIUS + row + i * STRIP_HEIGHT);
        transpose(words);
        for_unrolled (int bit = 0; bit < 8; bit++)
            patch[bit * PLANE + row * PATCH_WIDTH + column] = words[bit];
    }
    group_barrier();

    for_cells (column, BLOCK_WIDTH, row, STRIP_HEIGHT) {
        int x = BLOCK_LEFT + column, y = BLOCK_TOP + row;
        if (x >= width || y >= height)
            continue;
        uint medians[STRIPS] = {0};
        find_medians(patch + row * PATCH_WIDTH + column, medians);
        for_unrolled (int i = 0; i < STRIPS; i++)
            write_pixel(target, size, x, y + i * STRIP_HEIGHT, medians[i]);
    }
}
