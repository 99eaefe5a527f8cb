#include "filter/ffmpeg_eq.h"

#include "base/text.h"
#include "filter/chain.h"

#include <math.h>
#include <string.h>
#include <strings.h>

enum { CONTRAST, BRIGHTNESS, SATURATION, GAMMA, NAMES };
static const char *const names[NAMES + 1] = {"contrast", "brightness", "saturation", "gamma", ""};

/* The exposure that moves middle gray as far as adding `brightness` to it does. */
static double stops_for(double brightness)
{
    return round(220 * log2(fmax(1 + 2 * brightness, 0.21))) / 100;
}

void ffmpeg_eq_translate(const char *arguments, char *ours, size_t capacity)
{
    char copy[CHAIN_TEXT], colour[CHAIN_TEXT] = "";
    const char *gamma = NULL;
    snprintf(copy, sizeof copy, "%s", arguments);
    char *rest = *copy ? copy : NULL;
    for (int place = 0; rest; place += place < NAMES) {
        char *value = strsep(&rest, ":");
        const char *name = strchr(value, '=') ? text_trim(strsep(&value, "=")) : names[place];
        double number;
        if (strcasecmp(name, names[GAMMA]) == 0)
            gamma = value;
        else if (strcasecmp(name, names[BRIGHTNESS]) == 0 &&
                 text_to_number(text_trim(value), &number))
            text_append(colour, sizeof colour, ":exposure=%g", stops_for(number));
        else
            text_append(colour, sizeof colour, ":%s=%s", name, value);
    }
    snprintf(ours, capacity, "%s%s", *colour ? "color=" : "none", colour + (*colour != '\0'));
    if (gamma)
        text_append(ours, capacity, ",gamma=%s", gamma);
}
