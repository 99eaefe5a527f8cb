/* For filters that build on the Gaussian. */
#pragma once

#include "filter/filter.h"

int gaussian_size_for(double sigma);

/* A `sigma` of 0 follows the size. Below 0.3, what is written may be a plain copy. */
bool gaussian_write_source(struct filter *filter, const struct compute *compute, int size,
                           double sigma, FILE *source);
