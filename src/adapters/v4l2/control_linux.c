#include "adapters/v4l2/control.h"

#include "adapters/v4l2/node.h"
#include "base/text.h"

#include <ctype.h>
#include <inttypes.h>
#include <linux/videodev2.h>
#include <stdio.h>

/* "White Balance, Automatic" becomes white_balance_automatic. */
static void make_name(char name[CONTROL_TEXT], const char *label)
{
    *name = '\0';
    const char *gap = "";
    for (int i = 0; i < CONTROL_TEXT && label[i]; i++) {
        int letter = tolower((unsigned char)label[i]);
        bool kept = isalnum(letter);
        if (kept)
            text_append(name, CONTROL_TEXT, "%s%c", gap, letter);
        gap = !kept && *name ? "_" : "";
    }
}

static void read_choices(int descriptor, struct control *control)
{
    for (int64_t value = control->minimum;
         value <= control->maximum && control->choice_count < CONTROL_CHOICES; value++) {
        struct v4l2_querymenu item = {.id = control->id, .index = (__u32)value};
        if (!node_ioctl(descriptor, VIDIOC_QUERYMENU, &item))
            continue;
        struct control_choice *choice = &control->choices[control->choice_count++];
        choice->value = value;
        if (control->type == V4L2_CTRL_TYPE_MENU)
            make_name(choice->name, (const char *)item.name);
        else
            snprintf(choice->name, CONTROL_TEXT, "(%lld)", item.value);
    }
}

static enum control_kind kind_of(uint32_t type)
{
    switch (type) {
    case V4L2_CTRL_TYPE_BOOLEAN:
        return CONTROL_SWITCH;
    case V4L2_CTRL_TYPE_MENU:
    case V4L2_CTRL_TYPE_INTEGER_MENU:
        return CONTROL_MENU;
    case V4L2_CTRL_TYPE_BUTTON:
        return CONTROL_BUTTON;
    case V4L2_CTRL_TYPE_STRING:
        return CONTROL_STRING;
    default:
        return CONTROL_NUMBER;
    }
}

bool control_next(int descriptor, struct control *control)
{
    struct v4l2_query_ext_ctrl about = {.id = control->id};
    do {
        about = (struct v4l2_query_ext_ctrl){.id = about.id | V4L2_CTRL_FLAG_NEXT_CTRL |
                                                   V4L2_CTRL_FLAG_NEXT_COMPOUND};
        if (!node_ioctl(descriptor, VIDIOC_QUERY_EXT_CTRL, &about))
            return false;
    } while (about.type == V4L2_CTRL_TYPE_CTRL_CLASS || about.type >= V4L2_CTRL_COMPOUND_TYPES ||
             about.nr_of_dims > 0 || about.flags & V4L2_CTRL_FLAG_DISABLED);

    *control = (struct control){
        .id = about.id,
        .type = about.type,
        .kind = kind_of(about.type),
        .minimum = about.minimum,
        .maximum = about.maximum,
        .step = (int64_t)about.step,
        .default_value = about.default_value,
        .read_only = about.flags & V4L2_CTRL_FLAG_READ_ONLY,
        .inactive = about.flags & V4L2_CTRL_FLAG_INACTIVE,
    };
    make_name(control->name, about.name);
    if (control->kind == CONTROL_MENU)
        read_choices(descriptor, control);
    return true;
}

static bool exchange(int descriptor, unsigned long request, const struct control *control,
                     struct control_value *value)
{
    bool wide = control->type == V4L2_CTRL_TYPE_INTEGER64;
    struct v4l2_ext_control one = {.id = control->id, .value = (__s32)value->number};
    if (wide)
        one.value64 = value->number;
    if (control->kind == CONTROL_STRING) {
        one.size = sizeof value->string;
        one.string = value->string;
    }
    if (!node_ioctl(descriptor, request, &(struct v4l2_ext_controls){.count = 1, .controls = &one}))
        return false;
    value->number = wide ? one.value64 : one.value;
    if (control->type == V4L2_CTRL_TYPE_BITMASK)
        value->number = (__u32)one.value;
    text_mend(value->string);
    return true;
}

bool control_get(int descriptor, const struct control *control, struct control_value *value)
{
    *value = (struct control_value){0};
    return exchange(descriptor, VIDIOC_G_EXT_CTRLS, control, value);
}

bool control_set(int descriptor, const struct control *control, struct control_value value)
{
    return exchange(descriptor, VIDIOC_S_EXT_CTRLS, control, &value);
}

struct control_range control_describe(const struct control *control)
{
    struct control_range range = {""};
    for (int i = 0; i < control->choice_count; i++)
        text_append(range.text, sizeof range.text, "%s%" PRId64 " %s", i ? ", " : "",
                    control->choices[i].value, control->choices[i].name);
    if (control->kind == CONTROL_SWITCH || control->kind == CONTROL_BUTTON)
        text_append(range.text, sizeof range.text,
                    control->kind == CONTROL_SWITCH ? "0 off, 1 on" : "1 to press it");
    if (control->kind == CONTROL_NUMBER || control->kind == CONTROL_STRING)
        text_append(range.text, sizeof range.text, "%" PRId64 " to %" PRId64 "%s", control->minimum,
                    control->maximum, control->kind == CONTROL_STRING ? " characters" : "");
    if (control->kind == CONTROL_NUMBER && control->step > 1)
        text_append(range.text, sizeof range.text, " in steps of %" PRId64, control->step);
    return range;
}
