/* Building kernels. Every program starts with the device's settings and the shared headers,
 * kernels/lanes.cl and kernels/frame.cl. */
#pragma once

#include "compute/compute.h"

/* In the error of a failed build, this text precedes the compiler's messages. */
#define PROGRAM_LOG_FOLLOWS "It says: "

/* Builds a program, which can take seconds unless it is cached. The caller releases the program. */
cl_program program_build(const struct compute *compute, const char *source, struct error *error);
/* Gives the program only if it is cached, and otherwise NULL. */
cl_program program_load(const struct compute *compute, const char *source);
/* Works like program_build(), but adds neither the settings nor the headers. */
cl_program program_build_alone(const struct compute *compute, const char *source,
                               struct error *error);

/* The caller releases the kernel, which keeps its program alive. */
cl_kernel program_create_kernel(cl_program program, const char *name, struct error *error);
