#include "filter/parameter.h"

#include "base/numbers.h"
#include "base/text.h"
#include "filter/colour_names.h"
#include "filter/size_value.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <strings.h>

#define APPEND(result, ...) text_append((result).text, sizeof(result).text, __VA_ARGS__)

static bool is_within(const struct filter_parameter *parameter, double value)
{
    return value >= parameter->minimum && value <= parameter->maximum;
}

static bool read_number(const struct filter_parameter *parameter, const char *text, double *value)
{
    for (int i = 0; i < COUNT_OF(parameter->words) && parameter->words[i]; i++) {
        *value = parameter->kind == PARAMETER_CHOICE ? i : PARAMETER_WORD(i);
        if (strcasecmp(text, parameter->words[i]) == 0)
            return true;
    }
    bool on;
    int colour;
    if (parameter->kind == PARAMETER_SWITCH && text_to_switch(text, &on))
        *value = on;
    else if (parameter->kind == PARAMETER_COLOUR && colour_parse(text, &colour))
        *value = colour;
    else
        return parameter_is_numeric(parameter) && text_to_number(text, value) &&
               is_within(parameter, *value) &&
               (parameter->kind == PARAMETER_NUMBER || *value == floor(*value)) &&
               (parameter->kind != PARAMETER_WINDOW || fmod(*value, 2) == 1);
    return true;
}

static bool explain_even(const struct filter_parameter *parameter, const char *filter, double size,
                         struct error *error)
{
    struct parameter_text hint = {""};
    if (2 * size < parameter->maximum)
        APPEND(hint, ", or %s=radius=%g for a radius as in ffmpeg", filter, size);
    return error_usage(error, "%s size %g is even, but a window needs a centre; use %s=%g%s",
                       filter, size, filter, size + 1, hint.text);
}

bool parameter_has_default(const struct filter_parameter *parameter)
{
    return parameter->kind != PARAMETER_SIZE && parameter->kind != PARAMETER_FILE;
}

bool parameter_is_numeric(const struct filter_parameter *parameter)
{
    return parameter->kind == PARAMETER_WINDOW || parameter->kind == PARAMETER_NUMBER ||
           parameter->kind == PARAMETER_WHOLE;
}

bool value_equal(struct value a, struct value b)
{
    return a.number == b.number && a.size.width == b.size.width && a.size.height == b.size.height &&
           a.is_shape == b.is_shape && a.file == b.file;
}

bool parameter_parse(const struct filter_parameter *parameter, const char *filter, bool radius,
                     const char *text, struct value *value, struct error *error)
{
    struct filter_parameter given = *parameter;
    if (radius)
        given = (struct filter_parameter){.name = "radius",
                                          .kind = PARAMETER_WHOLE,
                                          .minimum = floor(parameter->minimum / 2),
                                          .maximum = floor(parameter->maximum / 2)};
    struct value parsed = {.given = true};
    double *number = &parsed.number;
    if (given.kind == PARAMETER_SIZE ? size_value_parse(&given, text, &parsed)
                                     : read_number(&given, text, number)) {
        *number = radius ? 2 * *number + 1 : *number;
        *value = parsed;
        return true;
    }
    if (given.kind == PARAMETER_WINDOW && text_to_number(text, number) && *number > 0 &&
        *number < given.maximum && fmod(*number, 2) == 0)
        return explain_even(parameter, filter, *number, error);
    return error_usage(error, "%s %s '%s' is not valid; use %s", filter, given.name, text,
                       parameter_range(&given).text);
}

struct parameter_text parameter_format(const struct filter_parameter *parameter, struct value value)
{
    struct parameter_text result = {""};
    double number = value.number;
    if (parameter->kind == PARAMETER_SIZE)
        result = size_value_format(value);
    else if (parameter->kind == PARAMETER_CHOICE)
        APPEND(result, "%s", parameter->words[(int)number]);
    else if (parameter->kind == PARAMETER_SWITCH)
        APPEND(result, number != 0 ? "on" : "off");
    else if (parameter->words[0] && number <= PARAMETER_AUTOMATIC)
        APPEND(result, "%s", parameter->words[PARAMETER_AUTOMATIC - (int)number]);
    else if (parameter->kind == PARAMETER_COLOUR && colour_name((int)number))
        APPEND(result, "%s", colour_name((int)number));
    else if (parameter->kind == PARAMETER_COLOUR)
        APPEND(result, "#%06x", (unsigned)number);
    else
        for (int digits = 15;
             digits <= 17 && (!*result.text || strtod(result.text, NULL) != number); digits++)
            snprintf(result.text, sizeof result.text, "%.*g", digits, number);
    return result;
}

struct parameter_text parameter_format_default(const struct filter_parameter *parameter)
{
    return parameter_format(parameter, (struct value){.number = parameter->default_value});
}

struct parameter_text parameter_range(const struct filter_parameter *parameter)
{
    static const char *const kinds[PARAMETER_FILE + 1] = {
        [PARAMETER_WINDOW] = "an odd number",
        [PARAMETER_NUMBER] = "a number",
        [PARAMETER_WHOLE] = "a whole number",
        [PARAMETER_SIZE] = "WxH with sides",
    };
    struct parameter_text result = {""};
    if (kinds[parameter->kind])
        APPEND(result, "%s from %.15g to %.15g", kinds[parameter->kind], parameter->minimum,
               parameter->maximum);
    const char *choices[COUNT_OF(parameter->words) + 2];
    int count = 0;
    for (; count < COUNT_OF(parameter->words) && parameter->words[count]; count++)
        choices[count] = parameter->words[count];
    if (parameter->kind == PARAMETER_SWITCH)
        choices[count++] = "on or off";
    else if (parameter->kind == PARAMETER_COLOUR)
        choices[count++] = "a colour such as navy or #00b140";
    else if (parameter->takes_shape)
        choices[count++] = "a shape such as 16:9";
    else if (parameter->takes_free_side)
        choices[count++] = "-1 for one side to keep the shape";
    if (parameter->kind == PARAMETER_COLOUR && parameter->file_kind)
        choices[count++] = "a file";
    for (int i = 0; i < count; i++)
        APPEND(result, "%s%s", !*result.text ? "" : i + 1 == count ? " or " : ", ", choices[i]);
    return result;
}

/* Rounding keeps three strides of 0.1 from being written with 17 digits. */
static double next_multiple(double value, double stride, int direction)
{
    double strides = floor(direction * value / stride + 1e-6) + 1;
    return round(direction * strides * stride * 1e6) / 1e6;
}

static double next_number(const struct filter_parameter *parameter, double value, int direction,
                          double factor)
{
    /* Steps leave `auto` from the middle of the range. */
    if (parameter->words[0] && value == PARAMETER_AUTOMATIC)
        value = sqrt(parameter->minimum * parameter->maximum);
    double next = parameter->kind == PARAMETER_WINDOW ? value + 2 * direction
                                                      : round(value * factor * 100) / 100;
    if (value < 0)
        next = round(value / factor * 100) / 100;
    double steps_in_one = parameter->kind == PARAMETER_WHOLE ? 1 : 100;
    next = round(next * steps_in_one) / steps_in_one;
    if (next == value)
        next = round(value * steps_in_one + direction) / steps_in_one;
    if (parameter->stride > 0)
        next = next_multiple(value, parameter->stride, direction);
    /* Adding zero takes the sign from a negative zero. */
    return fmin(fmax(next, parameter->minimum), parameter->maximum) + 0.0;
}

struct value parameter_next(const struct filter_parameter *parameter, struct value value,
                            int direction)
{
    double factor = direction > 0 ? 1.25 : 0.8;
    if (parameter->kind == PARAMETER_SIZE)
        value = size_value_scale(parameter, value, factor);
    else
        value.number = next_number(parameter, value.number, direction, factor);
    value.given = true;
    return value;
}
