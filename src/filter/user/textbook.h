/* Running a textbook kernel: on real images in either memory layout, one work-item a pixel. */
#pragma once

#include "filter/filter.h"

/* A filter type's `enqueue`. */
bool textbook_enqueue(struct filter *filter, struct queue *queue, const struct surface *from,
                      const struct surface *to, struct error *error);
