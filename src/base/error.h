/* The one error convention: a function that can fail takes a `struct error *` last, and returns
 * false or NULL after filling it. Only the caller that gives up prints it. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

enum exit_status { EXIT_DONE = 0, EXIT_FAILED = 1, EXIT_USAGE = 2 };

struct error {
    enum exit_status status;
    char text[2048]; /* one line: the cause, then the remedy */
};

void error_set(struct error *error, enum exit_status status, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

/* These yield false, so that `return error_fail(...)` reports and fails in one step. */
#define error_fail(error, ...) (error_set(error, EXIT_FAILED, __VA_ARGS__), false)
#define error_usage(error, ...) (error_set(error, EXIT_USAGE, __VA_ARGS__), false)
#define error_memory(error) error_fail(error, "out of memory; close programs or use smaller frames")

/* Allocates zeroed memory, which the caller frees. */
void *error_allocate(size_t bytes, struct error *error);
