/* OpenMP's threads spin while they wait, so two on one core would cost whole time slices. */
#pragma once

#include <sched.h>

/* Gives each of them a core of its own. Returns the cores that the process may use. */
cpu_set_t cores_assign(void);
/* Lets them run on all of those again. */
void cores_release(const cpu_set_t *allowed);
