#include "source/camera/settings.h"

#include "adapters/v4l2/control.h"
#include "base/text.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

static bool find(int descriptor, const char *setting, struct control *control, struct error *error)
{
    size_t length = strcspn(setting, "=");
    char similar[256] = "";
    for (*control = (struct control){0}; control_next(descriptor, control);) {
        if (strlen(control->name) == length && strncasecmp(control->name, setting, length) == 0)
            return true;
        if (memmem(control->name, strlen(control->name), setting, strcspn(setting, "=_")))
            text_append(similar, sizeof similar, "%s%s", *similar ? ", " : "try ", control->name);
    }
    return error_usage(error, "the camera has no control '%.*s'; %s%ssee --list-controls",
                       (int)length, setting, similar, *similar ? ", or " : "");
}

static bool read_value(const struct control *control, const char *text, struct control_value *value)
{
    *value = (struct control_value){0};
    long number;
    bool numeric = text_to_integer(text, &number);
    switch (control->kind) {
    case CONTROL_MENU:
        for (int i = 0; i < control->choice_count; i++) {
            value->number = control->choices[i].value;
            if (numeric ? number == value->number : strcasecmp(text, control->choices[i].name) == 0)
                return true;
        }
        return false;
    case CONTROL_STRING:
        text_append(value->string, sizeof value->string, "%s", text);
        number = (long)strlen(text);
        return number >= control->minimum && number <= control->maximum;
    case CONTROL_NUMBER:
        value->number = number;
        return numeric && number >= control->minimum && number <= control->maximum;
    default:
        value->number = strcmp(text, "1") == 0 || strcasecmp(text, "on") == 0;
        return value->number || strcmp(text, "0") == 0 || strcasecmp(text, "off") == 0;
    }
}

static bool explain_inactive(int descriptor, const struct control *inactive, struct error *error)
{
    char switches[256] = "";
    for (struct control control = {0}; control_next(descriptor, &control);)
        if (strstr(control.name, "auto"))
            text_append(switches, sizeof switches, "%s%s", *switches ? " or " : "", control.name);
    return error_usage(error,
                       "%s has no effect while the camera sets it by itself; turn off %s as well",
                       inactive->name, *switches ? switches : "the automatic setting");
}

/* Controls that an automatic setting overrides wait until the others have been set. */
enum round { ROUND_CHECK, ROUND_FREE, ROUND_REST, ROUNDS };

static bool apply(int descriptor, const char *setting, enum round round, bool *done,
                  struct error *error)
{
    struct control control;
    struct control_value value;
    if (!strchr(setting, '='))
        return error_usage(error, "'%s' is not NAME=VALUE; see --list-controls", setting);
    const char *text = strchr(setting, '=') + 1;
    if (!find(descriptor, setting, &control, error))
        return false;
    if (control.read_only)
        return error_usage(error, "%s can only be read; leave it out", control.name);
    if (!read_value(&control, text, &value))
        return error_usage(error, "%s cannot be '%s'; it takes %s", control.name, text,
                           control_describe(&control).text);
    if (round == ROUND_CHECK)
        return true;
    if (control.inactive)
        return round == ROUND_FREE || explain_inactive(descriptor, &control, error);
    *done = control_set(descriptor, &control, value);
    return *done || round == ROUND_FREE ||
           error_fail(error, "the camera refuses %s: %s; see --list-controls", setting,
                      strerror(errno));
}

static bool refuse_more(struct error *error)
{
    return error_usage(error, "too many controls; use %d at most", CAMERA_SETTINGS_CAPACITY);
}

bool camera_settings_apply(int descriptor, const char *const *settings, struct error *error)
{
    bool done[CAMERA_SETTINGS_CAPACITY] = {0};
    for (int i = 0; settings[i]; i++)
        if (i == CAMERA_SETTINGS_CAPACITY)
            return refuse_more(error);
    for (enum round round = ROUND_CHECK; round < ROUNDS; round++)
        for (int i = 0; settings[i]; i++)
            if (!done[i] && !apply(descriptor, settings[i], round, &done[i], error))
                return false;
    return true;
}

static void forget(struct camera_settings *settings, int index)
{
    char **texts = settings->texts;
    free(texts[index]);
    memmove(&texts[index], &texts[index + 1], (size_t)(settings->count-- - index) * sizeof *texts);
}

bool camera_settings_add(struct camera_settings *settings, const char *const *texts,
                         struct error *error)
{
    for (; texts && *texts; texts++) {
        size_t bytes = strlen(*texts) + 1;
        char *copy = error_allocate(bytes, error);
        if (!copy)
            return false;
        memcpy(copy, *texts, bytes);
        for (int i = settings->count; i-- > 0;)
            if (strncasecmp(settings->texts[i], copy, strcspn(copy, "=") + 1) == 0)
                forget(settings, i);
        if (settings->count == CAMERA_SETTINGS_CAPACITY) {
            free(copy);
            return refuse_more(error);
        }
        settings->texts[settings->count++] = copy;
    }
    return true;
}

bool camera_settings_change(struct camera_settings *settings, int descriptor,
                            const char *const *texts, struct error *error)
{
    if (!camera_settings_apply(descriptor, texts, error) ||
        !camera_settings_add(settings, texts, error))
        return false;
    for (int i = settings->count; i-- > 0;) {
        struct control control;
        if (find(descriptor, settings->texts[i], &control, &(struct error){0}) &&
            (control.inactive || control.kind == CONTROL_BUTTON))
            forget(settings, i);
    }
    return true;
}

/* A value can be set only while its automatic setting is off. So values go first, in case that is
 * off now, and again last, in case it is off by default. */
void camera_settings_reset(struct camera_settings *settings, int descriptor)
{
    for (int round = 0; round < 3; round++)
        for (struct control control = {0}; control_next(descriptor, &control);)
            if (!control.read_only && !control.inactive &&
                (round == 1 ? control.kind == CONTROL_SWITCH || control.kind == CONTROL_MENU
                            : control.kind == CONTROL_NUMBER))
                control_set(descriptor, &control,
                            (struct control_value){.number = control.default_value});
    camera_settings_clear(settings);
}

const char *const *camera_settings_texts(const struct camera_settings *settings)
{
    return (const char *const *)settings->texts;
}

void camera_settings_clear(struct camera_settings *settings)
{
    while (settings->count > 0)
        forget(settings, settings->count - 1);
}
