/* Scales pictures and videos so that they fill a frame of another shape. */
#pragma once

#include "adapters/libav/libav.h"

/* libav.h describes these functions. */
bool cover_scale(struct cover **cover, const struct frame *from, struct frame *to, int width,
                 struct error *error);
void cover_close(struct cover *cover);
