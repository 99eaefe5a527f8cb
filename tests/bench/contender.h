/* One way of filtering a frame: a column of the benchmark's table. */
#pragma once

#include "reference/reference.h"

enum role {
    ROLE_OURS,       /* our kernel, on a frame that is already on the device */
    ROLE_FLOOR,      /* a kernel that only copies that frame */
    ROLE_PEER,       /* another library, likewise */
    ROLE_WHOLE_PATH, /* from host memory and back; not compared with the above */
};

struct job {
    struct filter_spec spec;
    struct picture picture;
};

enum readiness { READY, UNSUITED, BROKEN };

/* The first member of each kind of contender. */
struct contender {
    char name[48];
    enum role role;
    bool on_gpu;
    bool approximate; /* but for the median, its results are only checked to be close */

    /* Gets ready for the job, and does it once into `result`. */
    enum readiness (*prepare)(struct contender *contender, const struct job *job, uint8_t *result,
                              struct error *error);
    /* Does the job `repeats` times, waits for the last, and tells how long that took. */
    bool (*run)(struct contender *contender, int repeats, double *ms, struct error *error);
    void (*close)(struct contender *contender);
};

struct contender *ours_open(const struct compute_params *params, enum role role,
                            struct error *error);

enum opencv_path { OPENCV_CPU, OPENCV_OPENCL, OPENCV_OPENCL_WITH_TRANSFERS };

/* The OpenCV of a Python interpreter, which may be any version. `device` names the GPU. */
struct contender *opencv_open(const char *python, enum opencv_path path, const char *device,
                              struct error *error);

struct contender *npp_open(struct error *error);
