/* The OpenCL 1.2 API, and its status codes as errors. */
#pragma once

#include "base/error.h"

#ifndef CL_TARGET_OPENCL_VERSION
#define CL_TARGET_OPENCL_VERSION 120
#endif
#include <CL/cl.h>

/* Returns true for CL_SUCCESS. `action` completes "OpenCL cannot ...". */
bool opencl_check(cl_int status, const char *action, struct error *error);

void opencl_release_memory(cl_mem *memory);
