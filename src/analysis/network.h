/* Runs the person network on a device. */
#pragma once

#include "analysis/network_plan.h"
#include "filter/filter.h"

/* The filter that runs it has `network` as its first kernel. Its buffers follow its result. */
enum { NETWORK_BUFFERS = 3 };

struct network {
    struct network_plan plan;
    struct network_tiling tiling;
    int height;
    struct queue *queue;
    cl_kernel kernel;
    cl_mem weights, layers;

    /* The queue's working memory, and the places in it of the BGRA picture that the caller has to
     * write, and of the result. */
    cl_mem tensors;
    int picture, result;
};

/* Writes the network's part of a program. Before it go kernels/cells.cl and a tiling with 1 item
 * for vector lanes, or else 256. */
void network_write_source(const struct compute *compute, FILE *source);

/* Makes it ready for one frame. The height must stay for as long as the filter's buffers do. */
bool network_open(struct network *network, struct filter *filter, struct queue *queue, int height,
                  struct error *error);

bool network_enqueue(const struct network *network, struct error *error);

/* For a launch between timed ones. On a GPU its event would cost more than most of these take. */
bool network_launch_untimed(struct queue *queue, const struct launch *launch, struct error *error);
