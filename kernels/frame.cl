/* Reading and writing frames, as images (IMAGE_FRAMES) or as buffers of rows without padding.
 * Reads outside the frame give the nearest pixel, and writes outside it are left out. */

#if IMAGE_FRAMES
#define SOURCE read_only image2d_t
#define TARGET write_only image2d_t
constant sampler_t nearest =
    CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_NEAREST;
#else
#define SOURCE global const uint *restrict
#define TARGET global uint *restrict
#endif

/* CPUs load a vector from any address, GPUs only from a multiple of its size. */
#if VECTOR_LANES
typedef run stored_run __attribute__((aligned(4)));
#else
typedef run stored_run;
#endif

INLINE uint read_pixel(SOURCE source, int2 size, int x, int y)
{
#if IMAGE_FRAMES
    /* Adding 2^23 rounds to a whole number in the low bits, at a quarter of a conversion's cost. */
    uint4 levels = as_uint4(read_imagef(source, nearest, (int2)(x, y)) * 255.0f + 0x1p23f);
    return as_uint(convert_uchar4(levels.zyxw));
#else
    return source[clamp(y, 0, size.y - 1) * size.x + clamp(x, 0, size.x - 1)];
#endif
}

INLINE void write_pixel(TARGET target, int2 size, int x, int y, uint pixel)
{
    if (x >= size.x || y >= size.y)
        return;
#if IMAGE_FRAMES
    uint4 levels = convert_uint4(as_uchar4(pixel).zyxw) | as_uint(0x1p23f);
    write_imagef(target, (int2)(x, y), (as_float4(levels) - 0x1p23f) * (1.0f / 255));
#else
    target[y * size.x + x] = pixel;
#endif
}

/* Whether the runs at `x`, a multiple of 4, can be moved whole. */
INLINE bool run_is_whole(int2 size, int x)
{
    return !IMAGE_FRAMES && x >= 0 && x + RUN <= size.x && (VECTOR_LANES || size.x % RUN == 0);
}

/* Decide `whole` outside a loop over rows, so that its loads overlap. */
INLINE run read_run(SOURCE source, int2 size, int x, int y, bool whole)
{
#if !IMAGE_FRAMES
    if (whole)
        return *(global const stored_run *)(source + clamp(y, 0, size.y - 1) * size.x + x);
#endif
    if (VECTOR_LANES && (x + RUN <= 0 || x >= size.x))
        return (run)(read_pixel(source, size, x, y));
    run value;
    for_unrolled (int i = 0; i < RUN; i++)
        WORD(value, i) = read_pixel(source, size, x + i, y);
    return value;
}

INLINE void write_run(TARGET target, int2 size, int x, int y, run value)
{
#if !IMAGE_FRAMES
    if (run_is_whole(size, x) && y < size.y) {
        *(global stored_run *)(target + y * size.x + x) = value;
        return;
    }
#endif
    for_unrolled (int i = 0; i < RUN; i++)
        write_pixel(target, size, x + i, y, WORD(value, i));
}
