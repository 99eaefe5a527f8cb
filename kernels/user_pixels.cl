/* The helpers of a user's per-pixel function, and the kernel that calls it. */

#if CAMFILTER_IMAGE_FRAMES
#define PICTURE read_only image2d_t
#else
typedef struct {
    global const uint *camfilter_pixels;
    int camfilter_width, camfilter_height;
} PICTURE;
#endif

#define CAMFILTER_SIZE_OF get_size

static float3 filter(CAMFILTER_TAKES PICTURE source, int x, int y);

#if CAMFILTER_IMAGE_FRAMES

CAMFILTER_INLINE int2 get_size(PICTURE source)
{
    return get_image_dim(source);
}

CAMFILTER_INLINE float3 get_pixel(PICTURE source, int x, int y)
{
    return read_imagef(source, camfilter_nearest, (int2)(x, y)).xyz;
}

CAMFILTER_KERNEL camfilter_pixels(PICTURE source, write_only image2d_t target,
                                  CAMFILTER_TAKES int width, int height)
{
    int x = get_global_id(0), y = get_global_id(1);
    if (x >= width || y >= height)
        return;
    float3 levels =
        convert_float3(camfilter_levels(filter(CAMFILTER_PASSES source, x, y).xyzz).xyz);
    float alpha = read_imagef(source, camfilter_nearest, (int2)(x, y)).w;
    write_imagef(target, (int2)(x, y), (float4)(levels * (1.0f / 255), alpha));
}

#else

CAMFILTER_INLINE int2 get_size(PICTURE source)
{
    return (int2)(source.camfilter_width, source.camfilter_height);
}

CAMFILTER_INLINE float3 get_pixel(PICTURE source, int x, int y)
{
    x = CAMFILTER_WITHIN(x, source.camfilter_width);
    y = CAMFILTER_WITHIN(y, source.camfilter_height);
    uchar4 pixel = as_uchar4(source.camfilter_pixels[y * source.camfilter_width + x]);
#if CAMFILTER_WHOLE_ROWS
    float4 levels =
        __builtin_convertvector(pixel.zyxw, float4); /* PoCL's function takes it apart */
#else
    float4 levels = convert_float4(pixel.zyxw);
#endif
    return (levels * (1.0f / 255)).xyz;
}

#if !CAMFILTER_LANES /* or else user_wide.cl has the kernel */

CAMFILTER_INLINE uint camfilter_pixel(CAMFILTER_TAKES PICTURE source, int x, int y)
{
    uint colour =
        as_uint(as_uchar16(camfilter_levels(filter(CAMFILTER_PASSES source, x, y).xyzz)).s8401);
    return (source.camfilter_pixels[y * source.camfilter_width + x] & 0xff000000) | colour;
}

CAMFILTER_KERNEL camfilter_pixels(global const uint *restrict source, global uint *restrict target,
                                  CAMFILTER_TAKES int width, int height)
{
    PICTURE picture = {source, width, height};
    int y = get_global_id(1);
#if CAMFILTER_WHOLE_ROWS
    for (int x = 0; x < width; x++)
#else
    int x = get_global_id(0);
    if (x < width && y < height)
#endif
        target[y * width + x] = camfilter_pixel(CAMFILTER_PASSES picture, x, y);
}

#endif
#endif
