/* camfilter-bench --offload: from which size on is an OpenCL device faster than the host? */
#pragma once

#include "plan.h"

bool offload_run(const struct plan *plan, struct error *error);
