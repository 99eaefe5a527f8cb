/* What the self-test runs, and the right value of each sample. */
#pragma once

#include "base/frame.h"

struct self_test_case {
    const char *title, *chain;
    enum pixel_format from, to;
    /* Before rounding. Channels are blue, green, red and alpha, or else Y, U and V. */
    double (*expected)(const struct frame *input, int x, int y, int channel);
    double tolerance;
};

enum { SELF_TEST_CASES = 7 };
extern const struct self_test_case self_test_cases[SELF_TEST_CASES];

/* A channel of the nearest pixel, in any of the cases' formats. */
int self_test_sample(const struct frame *frame, int x, int y, int channel);
