#include "filter/size_value.h"

#include "base/frame.h"
#include "base/numbers.h"
#include "base/text.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* A shape's sides are kept in thousandths. */
static const double shape_unit = 1000;

static int rounded_side(double length, int multiple)
{
    return multiple *
           (int)fmin(fmax(round(length / multiple), 1), (double)FRAME_MAX_SIDE / multiple);
}

static int fitted_side(double length, int room)
{
    return length > room - 1 ? room : min_int(rounded_side(length, 2), room);
}

struct dimensions size_value_resolve(struct value value, struct frame_shape input)
{
    struct dimensions size = value.size;
    if (!value.is_shape && size.width > 0 && size.height > 0)
        return size;
    if (input.width <= 0)
        return (struct dimensions){0};
    double pixel = input.pixel_aspect > 0 ? input.pixel_aspect : 1;
    if (value.is_shape) {
        double ratio = size.width / pixel / size.height;
        return (struct dimensions){fitted_side(input.height * ratio, input.width),
                                   fitted_side(input.width / ratio, input.height)};
    }
    double ratio = input.width * pixel / input.height;
    if (size.width < 0)
        size.width = rounded_side(size.height * ratio, -size.width);
    else
        size.height = rounded_side(size.width / ratio, -size.height);
    return size;
}

static bool side_is_within(const struct filter_parameter *parameter, double side, double other)
{
    return (side >= parameter->minimum && side <= parameter->maximum && side == floor(side)) ||
           (parameter->takes_free_side && (side == -1 || side == -2) && other > 0);
}

static bool set_size(const struct filter_parameter *parameter, double across, double down,
                     struct value *value)
{
    if (!side_is_within(parameter, across, down) || !side_is_within(parameter, down, across))
        return false;
    value->size = (struct dimensions){(int)across, (int)down};
    return true;
}

bool size_value_parse(const struct filter_parameter *parameter, const char *text,
                      struct value *value)
{
    char first[32];
    size_t length = strcspn(text, "xX:/");
    double across, down;
    if (!text[length] || length >= sizeof first)
        return false;
    snprintf(first, length + 1, "%s", text);
    if (!text_to_number(first, &across) || strpbrk(text + length + 1, "xX") ||
        !text_to_number(text + length + 1, &down))
        return false;
    value->is_shape =
        parameter->takes_shape &&
        (text[length] == '/' || (text[length] == ':' && size_value_is_usual_shape(across, down)));
    if (!value->is_shape)
        return text[length] != '/' && set_size(parameter, across, down, value);
    if (fmin(across, down) < 1 / shape_unit || fmax(across, down) > FRAME_MAX_SIDE)
        return false;
    value->size =
        (struct dimensions){(int)lround(across * shape_unit), (int)lround(down * shape_unit)};
    return true;
}

struct parameter_text size_value_format(struct value value)
{
    struct parameter_text result;
    double unit = value.is_shape ? shape_unit : 1;
    double across = value.size.width / unit, down = value.size.height / unit;
    char sign = (char)(!value.is_shape ? 'x' : size_value_is_usual_shape(across, down) ? ':' : '/');
    snprintf(result.text, sizeof result.text, "%.10g%c%.10g", across, sign, down);
    return result;
}

static double scaled_side(int side, double factor)
{
    return side < 0 ? side : round(side * factor);
}

struct value size_value_scale(const struct filter_parameter *parameter, struct value value,
                              double factor)
{
    if (!value.is_shape)
        set_size(parameter, scaled_side(value.size.width, factor),
                 scaled_side(value.size.height, factor), &value);
    return value;
}

bool size_value_is_usual_shape(double across, double down)
{
    return fmin(across, down) > 0 && fmin(across, down) <= 16 && fmax(across, down) <= 32;
}
