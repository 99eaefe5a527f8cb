/* Whole reads and writes, also on descriptors that a parent process left non-blocking. */
#pragma once

#include <stdbool.h>
#include <sys/types.h>

void io_wait_readable(int descriptor);

/* Waits for at least one byte. 0 at the end of input; -1 with errno set on failure. */
ssize_t io_read_some(int descriptor, void *data, size_t bytes);

/* Less than `bytes` only at the end of input; -1 with errno set on failure. */
ssize_t io_read_all(int descriptor, void *data, size_t bytes);

/* Sets errno on failure. */
bool io_write_all(int descriptor, const void *data, size_t bytes);
