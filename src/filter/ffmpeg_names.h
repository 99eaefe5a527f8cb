/* The filters of ffmpeg that mean the same as one of ours. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

/* If one filter's text is in ffmpeg's terms, as in "scale=640:480", writes it in ours, which
 * may take two filters. */
bool ffmpeg_names_translate(const char *theirs, char *ours, size_t capacity);
