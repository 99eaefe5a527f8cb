/* BGRA to floats from 0 to 1: R, G and B in turn, or one for gray. */

#ifdef FORMAT_grayf32
#define CHANNELS 1
#else
#define CHANNELS 3
#endif

/* The nearest float to level / 255, which OpenCL's division need not give. The first product is
 * exact, and the second is what it lacks. */
#define UNIT(level) ((level)*0x10101p-24f + (level) * (0x1p-24f / 255))

typedef MOVED_AS(float4) moved_float4;

INLINE void store_floats(global float *to, int room, bool whole, float4 value)
{
    if (whole) {
        *(global moved_float4 *)to = value;
        return;
    }
    for_unrolled (int i = 0; i < 4; i++)
        if (i < room)
            to[i] = ((float *)&value)[i];
}

INLINE void pack_chunks(global uchar *raw, int2 size, int encoding, int x, int y, bool whole,
                        const chunk rows[ROW_STEP])
{
    constant raw_factors *by = factors_of(encoding);
    global float *tensor = (global float *)raw;
    chunk value = rows[0];
    floats blue = channel_of(value, 0), green = channel_of(value, 1);
    floats red = channel_of(value, 2);
    if (CHANNELS == 1)
        red = floats_of(
            to_channel(red * by->red + green * (1 - by->red - by->blue) + blue * by->blue, 0));
    red = UNIT(red), green = UNIT(green), blue = UNIT(blue);

    for_unrolled (int quad = 0; quad < CHUNK / 4; quad++) {
        float4 r = ((float4 *)&red)[quad], g = ((float4 *)&green)[quad],
               b = ((float4 *)&blue)[quad];
        global float *to = tensor + ((size_t)y * size.x + x + 4 * quad) * CHANNELS;
        int room = (size.x - x - 4 * quad) * CHANNELS;
        store_floats(to, room, whole, CHANNELS == 1 ? r : (float4)(r.x, g.x, b.x, r.y));
        if (CHANNELS == 3) {
            store_floats(to + 4, room - 4, whole, (float4)(g.y, b.y, r.z, g.z));
            store_floats(to + 8, room - 8, whole, (float4)(b.z, r.w, g.w, b.w));
        }
    }
}
