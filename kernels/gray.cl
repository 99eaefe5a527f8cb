/* The weighted sum of red, green and blue, rounded exactly. */

INLINE chunk gray_of(chunk value)
{
    chunk millionths = (value & 0xff) * 114478 + (value >> 8 & 0xff) * 586611 +
                       (value >> 16 & 0xff) * 298912 + 500000;
    /* A million is 64 times 15625, and what is left after the shift fits a float. */
    chunk level = as_chunk((floats_of(millionths >> 6) - 7812) * (1.0f / 15625) + 0x1.8p23f) & 0xff;
    return level * 0x010101 | (value & ALPHA);
}

typedef int gray_tables;
#define gray_load(tables, data) (void)0
#define gray_apply(tables, value, size, x, y) gray_of(value)
