#include "offload/cores.h"

cpu_set_t cores_assign(void)
{
    cpu_set_t allowed;
    CPU_ZERO(&allowed);
    sched_getaffinity(0, sizeof allowed, &allowed);
    size_t next = 0;
#pragma omp parallel
    {
        cpu_set_t own;
        CPU_ZERO(&own);
#pragma omp critical
        for (; next < CPU_SETSIZE && CPU_COUNT(&own) == 0; next++)
            if (CPU_ISSET(next, &allowed))
                CPU_SET(next, &own);
        sched_setaffinity(0, sizeof own, &own);
    }
    return allowed;
}

void cores_release(const cpu_set_t *allowed)
{
#pragma omp parallel
    sched_setaffinity(0, sizeof *allowed, allowed);
}
