/* Colours as users write them. A colour is the number 0xRRGGBB. */
#pragma once

#include <stdbool.h>

/* Takes the names of CSS, which are ffmpeg's too, and #rgb, #rrggbb, 0xrrggbb and rrggbb. */
bool colour_parse(const char *text, int *colour);

/* NULL if it has none. */
const char *colour_name(int colour);
