/* ffmpeg's `eq`, as `color` and `gamma`. */
#pragma once

#include <stddef.h>

/* Takes what follows "eq=". What has no counterpart is left for `color` to refuse. */
void ffmpeg_eq_translate(const char *arguments, char *ours, size_t capacity);
