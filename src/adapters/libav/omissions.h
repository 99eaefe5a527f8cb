/* The notices for tracks that an output does not get. */
#pragma once

#include "adapters/libav/libav.h"

#include <libavformat/avformat.h>

/* Says why the stream is left out, and how to keep it where there is a way. `late` is for one that
 * appeared only after the output's header was written. */
void omissions_say(const struct video_writer_params *params, const AVStream *stream, bool late);
