/* A short test of a driver against results that the host works out: transfers both ways, the
 * conversions of cameras, calls and recordings, and the main filters. */
#pragma once

#include "compute/compute.h"

enum self_test_result {
    SELF_TEST_PASSED,
    SELF_TEST_WRONG,  /* a picture had wrong values */
    SELF_TEST_FAILED, /* the driver gave none, which may be a passing trouble */
};

/* Takes as long as the driver needs to compile the kernels. Unless it passes, `error` says why,
 * with no remedy. */
enum self_test_result self_test_run(struct compute *compute, struct error *error);
