/* A GPU's driver is trusted once it has passed the self-test. The test runs in a child process,
 * since a driver may also crash or hang in it. Its verdict is kept in the cache for each device,
 * driver version, memory layout and version of the kernels. */
#pragma once

#include "base/log.h"
#include "compute/compute.h"

/* True at once for a device that is no GPU. With `retry`, an earlier failure does not count. */
bool driver_trust_check(struct compute *compute, bool retry, const struct log *log,
                        struct error *error);

/* The child's side, for `--test-driver`. */
bool driver_trust_test_here(const struct compute_params *params, struct error *error);
