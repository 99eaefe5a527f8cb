/* What the fuzz targets share. */
#pragma once

#include "base/pool.h"
#include "laws/chain_laws.h"
#include "laws/require.h"

#include <stdint.h>

/* Each target defines it. Always 0. */
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t bytes);

/* Gives small frames only, so that a made-up size takes no time. */
extern const struct frame_allocator fuzz_allocator;

/* A copy with a zero after it, for free(). */
char *fuzz_copy(const uint8_t *data, size_t bytes);

/* Moves into a folder of this process's own, which is also its home. It holds the kernels `a.cl`
 * and `b:, c'.cl`. False if the input has a slash, by which it could name a file elsewhere. */
bool fuzz_confine(const uint8_t *data, size_t bytes);

void fuzz_write_file(const char *name, const void *data, size_t bytes);
