/* The device and the scope of one run of test_kernels, and what its tests share. */
#pragma once

#include "bench/contender.h"
#include "check.h"
#include "pipeline/engine/built_chain.h"

enum scope { TINY, FEW, USUAL, ALL };

struct trial {
    enum scope scope;
    struct compute compute;
    struct queue queue;
    struct contender *opencv;
    uint64_t random;
    bool general; /* filters are opened with their general programs */
};

/* Defines a test, in any file of this folder. Its `*state` is the trial. */
#define KERNEL_TEST(name)                                                                          \
    static void name(void **state);                                                                \
    __attribute__((constructor)) static void add_##name(void)                                      \
    {                                                                                              \
        trial_add_test(#name, name);                                                               \
    }                                                                                              \
    static void name(void **state)
void trial_add_test(const char *name, CMUnitTestFunction test);

/* Runs the tests whose names match the pattern, or all for NULL, and counts the failures. */
int trial_run_tests(struct trial *trial, const char *pattern);

/* Builds the first filter of a -f text. */
struct step trial_open_step(const struct trial *trial, const char *text);

/* Compares the filter with its reference, and with OpenCV where that has it, on one frame of
 * contents_fill(). */
void trial_check_frame(struct trial *trial, struct step *step, int width, int height, int contents);
/* The same for a -f text, on frames of many sizes and contents. */
void trial_check_text(struct trial *trial, const char *text);
