/* A filter's parameter, declared as data, and its value as text. */
#pragma once

#include "filter/resource.h"

enum parameter_kind {
    PARAMETER_WINDOW, /* an odd width, which may also be given as `radius=` */
    PARAMETER_NUMBER,
    PARAMETER_WHOLE,
    PARAMETER_SIZE,   /* WxH, for size_value_resolve(); it has no default */
    PARAMETER_CHOICE, /* the place of one of `words` */
    PARAMETER_SWITCH, /* 1 for on and 0 for off */
    /* 0xRRGGBB, or PARAMETER_WORD() of one of `words`. With a `file_kind` it may be a file too, and
     * the number is then that of the first word. */
    PARAMETER_COLOUR,
    PARAMETER_FILE, /* it has no default */
};

/* What the keys for larger and smaller do. */
enum parameter_step {
    STEP_NONE,
    STEP_LEADS, /* by its `stride`; without one, a window by 2 and others by a fifth or a quarter */
    STEP_FOLLOWS, /* in proportion to the radius of the window that leads */
};

/* The value of a number that is left to the filter, for which `words[0]` stands. */
enum { PARAMETER_AUTOMATIC = -1 };
#define PARAMETER_WORD(index) (PARAMETER_AUTOMATIC - (index))

struct filter_parameter {
    const char *name, *help;
    enum parameter_kind kind;
    double minimum, maximum, default_value;
    enum parameter_step step;
    const char *words[5];
    const struct resource_kind *file_kind;
    double stride;        /* steps go to the next multiple of this, and so through zero */
    bool takes_shape;     /* a size may be a shape, such as 16:9 */
    bool takes_free_side; /* a size may have -1 or -2 for one side */
};

struct dimensions {
    int width, height;
};

/* The parameter's kind tells which of the first three members counts. */
struct value {
    double number;
    struct dimensions size;
    struct resource *file;
    bool is_shape; /* the size stands for proportions */
    bool given;    /* by the user, and neither derived nor the default */
};

struct parameter_text {
    char text[96];
};

bool parameter_has_default(const struct filter_parameter *parameter);
bool parameter_is_numeric(const struct filter_parameter *parameter);
bool value_equal(struct value a, struct value b);

/* For all but files. `filter` names the owner in messages. With `radius`, the text is a window's
 * radius. */
bool parameter_parse(const struct filter_parameter *parameter, const char *filter, bool radius,
                     const char *text, struct value *value, struct error *error);

/* For all but files. It reads back as the same value. */
struct parameter_text parameter_format(const struct filter_parameter *parameter,
                                       struct value value);
struct parameter_text parameter_format_default(const struct filter_parameter *parameter);

/* "an odd number from 3 to 255". */
struct parameter_text parameter_range(const struct filter_parameter *parameter);

/* The next larger (+1) or smaller (-1) value; the same one at the limit. */
struct value parameter_next(const struct filter_parameter *parameter, struct value value,
                            int direction);
