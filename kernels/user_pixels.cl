/* The helpers of a user's per-pixel function, and the kernel that calls it. */

#if CAMFILTER_IMAGE_FRAMES
#define PICTURE read_only image2d_t
#else
typedef struct {
    global const uint *camfilter_pixels;
    int camfilter_width, camfilter_height;
} PICTURE;
#endif

static float3 filter(PICTURE source, int x, int y);

#if CAMFILTER_IMAGE_FRAMES

CAMFILTER_INLINE int2 get_size(PICTURE source)
{
    return get_image_dim(source);
}

CAMFILTER_INLINE float3 get_pixel(PICTURE source, int x, int y)
{
    return read_imagef(source, camfilter_nearest, (int2)(x, y)).xyz;
}

CAMFILTER_KERNEL camfilter_pixels(PICTURE source, write_only image2d_t target, int width,
                                  int height)
{
    int x = get_global_id(0), y = get_global_id(1);
    if (x >= width || y >= height)
        return;
    float3 colour = filter(source, x, y);
    float3 levels =
        (float3)(camfilter_level(colour.x), camfilter_level(colour.y), camfilter_level(colour.z));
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
    x = min(max(x, 0), source.camfilter_width - 1);
    y = min(max(y, 0), source.camfilter_height - 1);
    int pixel = source.camfilter_pixels[y * source.camfilter_width + x];
    return (float3)(pixel >> 16 & 0xff, pixel >> 8 & 0xff, pixel & 0xff) * (1.0f / 255);
}

CAMFILTER_KERNEL camfilter_pixels(global const uint *restrict source, global uint *restrict target,
                                  int width, int height)
{
    int x = get_global_id(0), y = get_global_id(1);
    if (x >= width || y >= height)
        return;
    PICTURE picture = {source, width, height};
    float3 colour = filter(picture, x, y);
    target[y * width + x] = (source[y * width + x] & 0xff000000) | camfilter_level(colour.x) << 16 |
                            camfilter_level(colour.y) << 8 | camfilter_level(colour.z);
}

#endif
