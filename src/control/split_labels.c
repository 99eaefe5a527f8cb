#include "control/split_labels.h"

#include "base/clock.h"
#include "base/text.h"

#include <string.h>

static const double steady_seconds = 0.5;

void split_labels_update(struct split_labels *labels, const struct preview_pair *pair,
                         struct window *window)
{
    for (enum side side = 0; side < SIDES; side++) {
        struct split_side *own = &labels->sides[side];
        if (strcmp(own->name, pair->labels[side]) != 0) {
            *own = (struct split_side){0};
            memcpy(own->name, pair->labels[side], sizeof own->name);
        }
        own->ms[own->count++] = pair->filter_ms[side];
        if (own->count < SPLIT_SAMPLES && clock_now() < own->due)
            continue;
        double ms = numbers_percentile(own->ms, own->count, 0.5);
        char text[TEXT_BOX_BYTES] = "";
        if (*own->name)
            text_append(text, sizeof text, "%.480s\t%.*f ms", own->name, text_box_decimals(ms), ms);
        window_set_text(window, side == SIDE_LEFT ? OVERLAY_LEFT_LABEL : OVERLAY_RIGHT_LABEL, text);
        own->count = 0;
        own->due = clock_now() + steady_seconds;
    }
}
