/* Reads a file's packets ahead of a conversion, without decoding them, to learn what an output's
 * header needs to know. Where the file cannot be read, these give the usual answer. */
#pragma once

#include "adapters/libav/libav.h"

/* libav.h describes these functions. */
double prescan_even_rate(const struct video_file *file);
bool prescan_verify(const struct video_reader_params *params, struct error *error);

/* Sets gaps[i] if stream i of the first `count` is sound that pauses. */
void prescan_sound_gaps(const struct video_file *file, bool *gaps, int count);
