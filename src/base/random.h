/* Repeatable random numbers. Any value of `state` is a good seed. */
#pragma once

#include <stdint.h>

/* Gives the next number of SplitMix64, from 0 up to but not including 1. */
static inline double random_unit(uint64_t *state)
{
    uint64_t bits = *state += 0x9e3779b97f4a7c15U;
    bits = (bits ^ bits >> 30) * 0xbf58476d1ce4e5b9U;
    bits = (bits ^ bits >> 27) * 0x94d049bb133111ebU;
    return (double)((bits ^ bits >> 31) >> 11) * 0x1p-53;
}

static inline int random_below(uint64_t *state, int limit)
{
    return (int)(random_unit(state) * limit);
}
