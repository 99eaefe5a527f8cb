/* The values of PARAMETER_SIZE: WxH, WxH with a side left free, and shapes such as 16:9. */
#pragma once

#include "base/pixel_format.h"
#include "filter/parameter.h"

/* The size that a value means for this input, or 0x0 if it depends on an input of unknown size.
 * A shape gives the largest size that fits, with even sides unless it has all of a side. A side of
 * -1 keeps the proportions in which the input is seen, and -2 does so with an even number. */
struct dimensions size_value_resolve(struct value value, struct frame_shape input);

bool size_value_parse(const struct filter_parameter *parameter, const char *text,
                      struct value *value);
struct parameter_text size_value_format(struct value value);
/* It stays the same if it is a shape, or would leave the parameter's range. */
struct value size_value_scale(const struct filter_parameter *parameter, struct value value,
                              double factor);

/* Whether two numbers with a colon between them mean a shape rather than pixels. */
bool size_value_is_usual_shape(double across, double down);
