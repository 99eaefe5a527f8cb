/* PoCL trusts every file in its cache, and aborts on one that a power cut has left empty or short.
 * These functions remove such files, and PoCL then makes them anew. Any thread. */
#pragma once

#include <stddef.h>
#include <stdint.h>

/* Checks the few files of one program, given its binary from PoCL. */
void pocl_repair_program(const uint8_t *binary, size_t bytes);

/* Checks the whole cache, once in a run. This is for a build from source, which takes far longer,
 * and whose files only PoCL can name. */
void pocl_repair_all(void);
