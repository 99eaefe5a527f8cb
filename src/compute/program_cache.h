/* Built programs on disk, for CPU devices. PoCL has a cache of its own, but preprocesses a source
 * to find it there, which takes 30 ms and more where loading a binary takes 2. */
#pragma once

#include "compute/compute.h"

/* Gives the program that was stored for this source and device, not yet built, or NULL. */
cl_program program_cache_load(const struct compute *compute, const char *source);

/* PoCL generates the program's machine code now, instead of at its first launch. */
void program_cache_store(const struct compute *compute, const char *source, cl_program program);
