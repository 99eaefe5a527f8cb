/* An open device, with the two choices that shape every kernel: memory layout and lanes. */
#pragma once

#include "base/pixel_format.h"
#include "compute/device.h"

enum memory_layout { MEMORY_AUTO, MEMORY_IMAGE, MEMORY_BUFFER };

/* These are the ways in which kernels/lanes.cl can work on several samples at once. */
enum lane_kind {
    LANES_STANDARD, /* standard OpenCL C, for any device */
    LANES_VECTOR,   /* clang's vectors, as wide as the CPU's registers */
    LANES_PACKED,   /* two samples a register, by NVIDIA's PTX */
};

struct compute_params {
    const char *device; /* the text of --device */
    enum memory_layout memory;
    bool standard_lanes; /* even where the device has faster ones */
};

/* Constant once open, so any thread may use it. */
struct compute {
    struct device device;
    cl_context context;
    enum memory_layout memory; /* never MEMORY_AUTO */
    enum lane_kind lanes;
    int lane_pixels;            /* pixels that one operation works on */
    bool shares_frames;         /* pinned frames are our own pages, which kernels can reach */
    cl_command_queue map_queue; /* maps pinned frames, beside the queues that filter */
};

bool compute_open(struct compute *compute, const struct compute_params *params,
                  struct error *error);
/* Accepts a zeroed or half-open one. */
void compute_close(struct compute *compute);

/* Creates an in-order queue that records the times of its commands. */
cl_command_queue compute_create_queue(const struct compute *compute, struct error *error);

/* Allocates uninitialised device memory. On a CPU it lies in huge pages. */
cl_mem compute_create_buffer(const struct compute *compute, size_t bytes, cl_int *status);

/* Tells whether kernels read and write pinned frames of this format directly. Raw formats are
 * always buffers, but BGRA has to be moved into and out of an image, whose layout is the
 * driver's. */
bool compute_works_in_place(const struct compute *compute, enum pixel_format format);

/* Gives the number of neighbouring pixels that a kernel loads at once: a chunk. */
int compute_chunk_pixels(const struct compute *compute);

/* Tells whether frames of this size are within our limit and the device's. */
bool compute_check_size(const struct compute *compute, int width, int height, struct error *error);

const char *memory_layout_name(enum memory_layout memory);
const char *lane_kind_name(enum lane_kind lanes);
