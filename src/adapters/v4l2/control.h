/* A camera's controls, under the names that v4l2-ctl gives them. */
#pragma once

#include "base/error.h"

#include <stdint.h>

enum { CONTROL_TEXT = 32, CONTROL_CHOICES = 64 };

enum control_kind { CONTROL_NUMBER, CONTROL_SWITCH, CONTROL_MENU, CONTROL_BUTTON, CONTROL_STRING };

struct control {
    uint32_t id, type; /* the driver's */
    char name[CONTROL_TEXT];
    enum control_kind kind;
    int64_t minimum, maximum, step, default_value; /* for a string, these limit its length */
    bool read_only;
    bool inactive; /* an automatic setting overrides it */

    struct control_choice {
        int64_t value;
        char name[CONTROL_TEXT];
    } choices[CONTROL_CHOICES];
    int choice_count;
};

struct control_value {
    int64_t number;
    char string[256];
};

/* Goes through the controls from a zeroed one, leaving out arrays and structures. */
bool control_next(int descriptor, struct control *control);

/* control_get() and control_set() set errno on failure. */
bool control_get(int descriptor, const struct control *control, struct control_value *value);
bool control_set(int descriptor, const struct control *control, struct control_value value);

/* This lists a control's values: "0 to 255", or "1 manual_mode, 3 aperture_priority_mode". */
struct control_range {
    char text[1024];
};
struct control_range control_describe(const struct control *control);
