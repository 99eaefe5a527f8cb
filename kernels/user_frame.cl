/* What a user's file is built with, in place of lanes.cl and frame.cl. Names that the manual does
 * not give to users start with camfilter_, so that all others are theirs. */

#define CAMFILTER_KERNEL kernel __attribute__((reqd_work_group_size(CAMFILTER_GROUP, 1))) void
#define CAMFILTER_INLINE static inline __attribute__((always_inline))
#define CAMFILTER_WITHIN(place, length)                                                            \
    ((place) < 0 ? 0 : (place) < (length) ? (place) : (length)-1)

/* A general program hands the table of values to every function, and one that reads the mask hands
 * that on. */
#if CAMFILTER_GENERAL && CAMFILTER_READS_MASK
#define CAMFILTER_TAKES constant int *camfilter_values, global const uchar *camfilter_mask,
#define CAMFILTER_PASSES camfilter_values, camfilter_mask,
#elif CAMFILTER_GENERAL
#define CAMFILTER_TAKES constant int *camfilter_values,
#define CAMFILTER_PASSES camfilter_values,
#elif CAMFILTER_READS_MASK
#define CAMFILTER_TAKES global const uchar *camfilter_mask,
#define CAMFILTER_PASSES camfilter_mask,
#else
#define CAMFILTER_TAKES
#define CAMFILTER_PASSES
#endif

constant sampler_t camfilter_nearest =
    CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_NEAREST;

/* Floats whose low bytes are the nearest levels from 0 to 255. NaN is 0. It changes `colour`. */
#define CAMFILTER_ROUNDED(colour)                                                                  \
    (colour = colour > 0.0f ? colour : 0.0f, colour = colour < 1.0f ? colour : 1.0f,               \
     colour * 255.0f + 0x1p23f)

CAMFILTER_INLINE uint4 camfilter_levels(float4 colour)
{
    return as_uint4(CAMFILTER_ROUNDED(colour)) & 0xff;
}

#if CAMFILTER_READS_MASK

CAMFILTER_INLINE global const uchar *camfilter_mask_row(global const uchar *mask, int2 size, int y)
{
    int pitch = (size.x + CAMFILTER_MASK_STEP - 1) / CAMFILTER_MASK_STEP * CAMFILTER_MASK_STEP;
    return mask + CAMFILTER_WITHIN(y, size.y) * pitch;
}

CAMFILTER_INLINE float camfilter_mask_at(global const uchar *mask, int2 size, int x, int y)
{
    return camfilter_mask_row(mask, size, y)[CAMFILTER_WITHIN(x, size.x)] * (1.0f / 255);
}

#define get_mask(source, x, y) camfilter_mask_at(camfilter_mask, CAMFILTER_SIZE_OF(source), x, y)

#endif
