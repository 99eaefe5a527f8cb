/* How each kernel divides a frame on each kind of device, from measurements. */
#pragma once

#include "compute/surface.h"

enum method {
    METHOD_ONLY,           /* of a filter that has just one */
    METHOD_SAMPLED,        /* in floats, for images on the standard path */
    METHOD_THREE_BY_THREE, /* along whole rows, on CPUs */
    METHOD_MEDIAN_NETWORK,
    METHOD_MEDIAN_DESCENDING,
    METHOD_MEDIAN_BITS,
    METHOD_MEDIAN_SLIDING,
    METHOD_MEDIAN_COLUMNS,
};

/* A work-group takes one block of the frame, and its items take the block's tiles in turn. */
struct tiling {
    enum method method;
    int tile_width, tile_height;
    int block_width, block_height; /* in pixels */
    int group_items;
    int resident_groups; /* for histograms: how many work-groups a compute unit runs at once */
};

struct tiling tiling_for_copy(const struct compute *compute);
struct tiling tiling_for_conversion(const struct compute *compute);
/* For kernels that make each chunk by itself, but from many pixels around it. */
struct tiling tiling_for_neighbours(const struct compute *compute);
/* `taps` is 0 for areas. */
struct tiling tiling_for_resize(const struct compute *compute, int taps);
/* A `general` program also has its weights in local memory. */
struct tiling tiling_for_gaussian(const struct compute *compute, int size, bool general);
/* Only for vector lanes. */
struct tiling tiling_for_three_by_three(void);
struct tiling tiling_for_median(const struct compute *compute, int size);

/* For medians whose blocks have no fixed height: the one at which `strips` of them across the
 * frame are done soonest. */
int tiling_band(const struct tiling *tiling, const struct compute *compute, int strips, int height,
                int size);

/* For a kernel that takes (source, target, width, height), with a work-group for each block of the
 * target. Callers may add to it. */
struct launch tiling_launch(const struct tiling *tiling, cl_kernel kernel,
                            const struct surface *from, const struct surface *to);

struct tiling_text {
    char text[192];
};

/* Defines the tiling for the kernel that follows. */
struct tiling_text tiling_define(const struct tiling *tiling);
