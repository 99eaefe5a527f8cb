/* Running a textbook kernel: on real images in either memory layout, one work-item a pixel. */
#pragma once

#include "filter/filter.h"

bool textbook_enqueue(struct filter *filter, const struct frame_context *frame,
                      struct error *error);
