/* What lets a textbook kernel run on images of 8-bit fractions, and the kernel that follows it and
 * restores alpha. The host turns its read_imageui(...) into
 * camfilter_levels(read_imagef(...)). */

#define CAMFILTER_SIZE_OF get_image_dim

#if CAMFILTER_IMAGE_FRAMES
CAMFILTER_KERNEL camfilter_finish(read_only image2d_t source, write_only image2d_t target,
                                  read_only image2d_t drawn, int width, int height)
{
    int2 place = (int2)(get_global_id(0), get_global_id(1));
    if (place.x < width && place.y < height)
        write_imagef(target, place,
                     (float4)(read_imagef(drawn, camfilter_nearest, place).xyz,
                              read_imagef(source, camfilter_nearest, place).w));
}
#else
CAMFILTER_KERNEL camfilter_finish(global const uint *restrict source, global uint *restrict target,
                                  int width, int height)
{
    int x = get_global_id(0), y = get_global_id(1), at = y * width + x;
    if (x < width && y < height)
        target[at] = (source[at] & 0xff000000) | (target[at] & 0xffffff);
}
#endif

CAMFILTER_INLINE int4 camfilter_signed_levels(float4 colour)
{
    return as_int4(camfilter_levels(colour));
}

/* OpenCL leaves a write outside the image undefined. */
CAMFILTER_INLINE void camfilter_write_float(write_only image2d_t image, int2 place, float4 colour)
{
    if (place.x >= 0 && place.y >= 0 && place.x < get_image_width(image) &&
        place.y < get_image_height(image))
        write_imagef(image, place, colour);
}

CAMFILTER_INLINE void camfilter_write_unsigned(write_only image2d_t image, int2 place, uint4 levels)
{
    camfilter_write_float(image, place, convert_float4(levels) * (1.0f / 255));
}

CAMFILTER_INLINE void camfilter_write_signed(write_only image2d_t image, int2 place, int4 levels)
{
    camfilter_write_float(image, place, convert_float4(levels) * (1.0f / 255));
}

#undef write_imagef
#undef write_imageui
#undef write_imagei
#define write_imagef camfilter_write_float
#define write_imageui camfilter_write_unsigned
#define write_imagei camfilter_write_signed

/* A use that the host has not turned must not compile. */
#undef read_imageui
#undef read_imagei
#define read_imageui read_imageui_must_be_called_by_its_own_name
#define read_imagei read_imagei_must_be_called_by_its_own_name
