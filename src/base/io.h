/* Whole reads and writes, also on descriptors that a parent process left non-blocking. */
#pragma once

#include "base/error.h"

#include <sys/types.h>

/* Fills any of the three standard descriptors that is closed, so that no file that is opened later
 * takes its place. Reading or writing it still fails. Call it first of all. */
void io_reserve_standard_descriptors(void);

void io_wait_readable(int descriptor);

/* Waits for at least one byte. Returns 0 at the end of input, or -1 with errno set. */
ssize_t io_read_some(int descriptor, void *data, size_t bytes);

/* Returns less than `bytes` only at the end of input, or -1 with errno set on failure. */
ssize_t io_read_all(int descriptor, void *data, size_t bytes);

/* Sets errno on failure. */
bool io_write_all(int descriptor, const void *data, size_t bytes);

/* These say why an output file cannot be written, and return false. `code` is an errno. */
bool io_fail_write(const char *path, int code, struct error *error);
bool io_fail_exists(const char *path, struct error *error);
