/* What a window that is opened with no -i returns to: the last camera and the last size. It is kept
 * in a file of its own, which only camfilter writes. A damaged one is ignored. */
#pragma once

#include "control/settings/options.h"
#include "source/camera/choice.h"
#include "source/source.h"

/* Zeros are what is not known. */
struct saved_state {
    struct camera_identity camera; /* with a name, a model and a port */
    int width, height;
};

/* All zeros where the options name a source, or rule out a window or the state. */
struct saved_state saved_state_read(const struct options *options);

/* Call it when a window closes. The size is zeros if the window is to follow the picture. A
 * failure is only mentioned. */
void saved_state_write(const struct options *options, const struct source *source, int width,
                       int height);
