/* For filters that build on the Gaussian. They need one buffer, for the general program. */
#pragma once

#include "filter/filter.h"

/* A `sigma` of 0 follows the size. */
struct gaussian_window {
    int size;
    double sigma;
};

int gaussian_size_for(double sigma);

bool gaussian_write_source(struct filter *filter, const struct compute *compute,
                           struct gaussian_window window, FILE *source);
/* Enqueues a launch from filter_launch(), to which the caller may have added values. */
bool gaussian_enqueue(struct filter *filter, struct queue *queue, struct gaussian_window window,
                      struct launch *launch, struct error *error);
