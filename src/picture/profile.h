/* ICC colour profiles. Pixels are filtered as they are stored, so a written picture needs the
 * profile of the one that was read to look the same. */
#pragma once

#include "base/buffer.h"

/* A larger one is a printer's. */
enum { PROFILE_MAX_BYTES = 1 << 20 };

/* These two fill a buffer of that capacity, and do nothing for NULL. */
void profile_append(struct buffer *profile, const uint8_t *data, size_t bytes);
/* From the contents of a PNG's iCCP chunk. */
void profile_inflate(struct buffer *profile, const uint8_t *data, size_t bytes);

/* Whether it is whole, and describes this sort of pixel. */
bool profile_suits(const struct buffer *profile, bool gray);
/* Whether it only says what is assumed without one. */
bool profile_is_srgb(const struct buffer *profile);

/* Makes `tagged` a copy of a JPEG or PNG `file` that has the profile. */
bool profile_embed(const struct buffer *profile, const struct buffer *file, struct buffer *tagged,
                   struct error *error);
