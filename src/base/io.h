/* Whole reads and writes, also on descriptors that a parent process left non-blocking. */
#pragma once

#include <stdbool.h>
#include <sys/types.h>

void io_wait_readable(int descriptor);

/* Less than `bytes` only at the end of input; -1 with errno set on failure. */
ssize_t io_read_all(int descriptor, void *data, size_t bytes);

/* Sets errno on failure. */
bool io_write_all(int descriptor, const void *data, size_t bytes);
