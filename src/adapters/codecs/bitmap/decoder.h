/* Decodes a file that is one picture with one of libavcodec's decoders. */
#pragma once

#include "adapters/picture/format.h"

/* `name` is that of a decoder, such as "bmp". It must give gray, RGB or a palette. */
bool decoder_read(const char *name, const struct buffer *file, struct picture *picture,
                  struct error *error);

/* Scales a sample whose white is `top` to 8 bits. */
static inline uint8_t decoder_level(uint32_t sample, uint32_t top)
{
    return (uint8_t)(top == 255 ? sample : ((uint64_t)sample * 255 + top / 2) / top);
}
