/* Picture files to BGRA and back. A file is read as its content says and written as its name says,
 * by the module of that format. */
#pragma once

#include "adapters/picture/format.h"
#include "base/log.h"

/* These are the extensions of the formats that can be written. */
#define PICTURE_EXTENSIONS ".png .jpg .jpeg .jpe .jfif .webp .tif .tiff .bmp"

/* A codec holds the memory for reading or writing one file after another. Starts as zeros. One
 * thread at a time. */
struct picture_codec {
    struct buffer file;
    struct picture picture;
};

/* Tells whether the path has the extension of any picture format, readable or not. */
bool picture_has_extension(const char *path);
/* Tells whether a file is a picture by its content or its name, even one that cannot be read. */
bool picture_is_in(const char *path);
/* Whether a file that is given alone is read as a picture. An animated GIF is a video then. */
bool picture_is_meant(const char *path);

/* Fills the codec's `picture`. It is `transparent` only if some pixel is. */
bool picture_read(struct picture_codec *codec, const char *path, struct error *error);
/* Fills all of the codec's `picture` but its pixels. */
bool picture_describe(struct picture_codec *codec, const char *path, struct error *error);

/* Call this for an output that holds no colour profile. If the frame came from a picture whose
 * profile is not just sRGB, it gives a notice and returns true. */
bool picture_say_lost_profile(struct picture_codec *codec, const struct frame *frame,
                              const char *output, const struct log *log);

/* This lists what a picture loses in an output format. */
struct picture_losses {
    bool transparency, profile, date;
};

/* Encodes a BGRA frame into the codec's `file`, in the format that `path` is named like. A frame
 * that came from a picture keeps that one's profile and date, and any other gets `date`. */
bool picture_encode(struct picture_codec *codec, const struct frame *frame, const char *date,
                    const char *path, struct picture_losses *losses, struct error *error);

/* A folder's pictures are decoded, and encoded, on several threads with a codec each. This gives
 * the number that suits the processors, and the memory that pictures of this size take. */
enum { PICTURE_MAX_CODECS = 8 };
int picture_count_codecs(struct frame_shape shape);

void picture_codec_close(struct picture_codec *codec);
