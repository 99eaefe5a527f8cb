#include "jpeg/huffman.h"

enum { SIXTEEN_ZEROS = 0xf0 };

/* A table may have one symbol under several codes, so the symbol does not tell the length. */
static struct huffman_step step_of(uint8_t symbol, int length)
{
    bool ends = symbol % 16 == 0 && symbol != SIXTEEN_ZEROS;
    return (struct huffman_step){.bits = (uint8_t)(length + symbol % 16),
                                 .coefficients = (uint8_t)(ends ? DCTSIZE2 : symbol / 16 + 1),
                                 .symbol = symbol};
}

static struct huffman_step stride_of(const struct huffman *huffman, int bits)
{
    struct huffman_step stride = huffman->quick[bits];
    while (stride.bits && stride.bits < HUFFMAN_QUICK_BITS &&
           stride.coefficients <= HUFFMAN_STRIDE_LEAD) {
        struct huffman_step next =
            huffman->quick[(bits << stride.bits) % (1 << HUFFMAN_QUICK_BITS)];
        if (!next.bits || stride.bits + next.bits - next.symbol % 16 > HUFFMAN_QUICK_BITS)
            break;
        stride.bits += next.bits;
        stride.coefficients += next.coefficients;
    }
    return stride;
}

void huffman_init(struct huffman *huffman, const JHUFF_TBL *table)
{
    *huffman = (struct huffman){.table = table};
    const uint8_t *symbol = table->huffval;
    for (int length = 1, code = 0; length <= HUFFMAN_MAX_BITS; length++, code *= 2) {
        int spare = HUFFMAN_QUICK_BITS - length;
        for (int i = 0; i < table->bits[length]; i++, code++, symbol++) {
            huffman->codes[*symbol] = (uint16_t)code;
            huffman->lengths[*symbol] = (uint8_t)length;
            for (int rest = 0; spare >= 0 && rest < 1 << spare; rest++)
                huffman->quick[code << spare | rest] = step_of(*symbol, length);
        }
        huffman->code_ends[length] = code;
        huffman->symbol_ends[length] = (int)(symbol - table->huffval);
    }
    for (int bits = 0; bits < 1 << HUFFMAN_QUICK_BITS; bits++)
        huffman->strides[bits] = stride_of(huffman, bits);
}

struct huffman_step huffman_find_long(const struct huffman *huffman, uint64_t bits)
{
    for (int length = HUFFMAN_QUICK_BITS + 1; length <= HUFFMAN_MAX_BITS; length++) {
        int from_end = huffman->code_ends[length] - (int)(bits >> (64 - length));
        if (from_end > 0)
            return step_of(huffman->table->huffval[huffman->symbol_ends[length] - from_end],
                           length);
    }
    return (struct huffman_step){0};
}
