/* A JPEG Huffman table, arranged for stepping over coefficients and for writing a few. */
#pragma once

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

#include <jpeglib.h>

enum { HUFFMAN_MAX_BITS = 16, HUFFMAN_QUICK_BITS = 11, HUFFMAN_END_OF_BLOCK = 0 };

/* A stride's last symbol starts at most this many coefficients in. */
enum { HUFFMAN_STRIDE_LEAD = 8 };

/* A symbol's low four bits count the value bits after its code, and its high four the zeros before
 * that value. */
struct huffman_step {
    uint8_t bits;         /* code and value together; 0 for no code */
    uint8_t coefficients; /* how many it stands for */
    uint8_t symbol, unused;
};

struct huffman {
    struct huffman_step quick[1 << HUFFMAN_QUICK_BITS];   /* by the next bits, for short codes */
    struct huffman_step strides[1 << HUFFMAN_QUICK_BITS]; /* as many symbols as those bits show */
    uint16_t codes[256];                                  /* by symbol */
    uint8_t lengths[256];                                 /* 0 for a symbol that it lacks */
    const JHUFF_TBL *table;
    int code_ends[HUFFMAN_MAX_BITS + 1], symbol_ends[HUFFMAN_MAX_BITS + 1]; /* by length */
};

/* libjpeg must have accepted the table, which has to stay. */
void huffman_init(struct huffman *huffman, const JHUFF_TBL *table);

struct huffman_step huffman_find_long(const struct huffman *huffman, uint64_t bits);

/* For the codes at the top of `bits`. `table` is its `quick` or its `strides`. */
static inline struct huffman_step huffman_find(const struct huffman *huffman,
                                               const struct huffman_step *table, uint64_t bits)
{
    struct huffman_step step = table[bits >> (64 - HUFFMAN_QUICK_BITS)];
    return step.bits ? step : huffman_find_long(huffman, bits);
}
