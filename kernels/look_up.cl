/* Replaces blue, green and red by their entries in a table of 256 levels. */

#ifdef X86

/* A byte shuffle picks from 16 entries, and gives 0 for a negative index. So with the index lowered
 * by 16 each time, the rows up to its own take part, and as differences they XOR to its entry. */
typedef char shuffled __attribute__((ext_vector_type(4 * LANES)));
typedef struct {
    chunk rows[16];
} levels;

INLINE void levels_load(levels *table, global const uchar *entries)
{
    global const uint *words = (global const uint *)entries;
    for (int row = 0; row < 16; row++)
        for_unrolled (int i = 0; i < CHUNK; i++)
            table->rows[row][i] =
                words[4 * row + i % 4] ^ (row % 8 ? words[4 * row - 4 + i % 4] : 0);
}

INLINE chunk look_up(const levels *table, chunk value)
{
    shuffled index = __builtin_astype(value & 0x7f7f7f7f, shuffled), halves[2] = {0};
    for_unrolled (int row = 0; row < 8; row++, index -= (char)16)
        for_unrolled (int i = 0; i < 2; i++)
            halves[i] ^= X86(pshufb)(__builtin_astype(table->rows[8 * i + row], shuffled), index);
    shuffled upper = __builtin_astype(value, shuffled) < (char)0;
    return __builtin_astype((halves[1] & upper) | (halves[0] & ~upper), chunk);
}

#else

typedef global const uchar *levels;
#define levels_load(table, entries) (*(table) = (entries))

INLINE chunk look_up(const levels *table, chunk value)
{
    for_unrolled (int i = 0; i < CHUNK; i++) {
        uchar4 pixel = as_uchar4(WORD(value, i));
        WORD(value, i) = (*table)[pixel.x] | (*table)[pixel.y] << 8 | (*table)[pixel.z] << 16;
    }
    return value;
}

#endif

typedef levels look_up_tables;
#define look_up_load levels_load

INLINE chunk look_up_apply(const levels *table, chunk value, int2 size, int x, int y)
{
    return (look_up(table, value) & 0xffffff) | (value & 0xff000000);
}
