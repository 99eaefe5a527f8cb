/* Tells damage from harmless oddities, and jumps out of libjpeg when it meets damage or fails.
 * TurboJPEG's interface tells only a frame's first warning, so a camera's harmless stray bytes
 * would hide lost data after them. libjpeg's own tells each. */
#pragma once

#include "base/error.h"

#include <setjmp.h>
#include <stdio.h>

#include <jpeglib.h>

struct guard {
    struct jpeg_error_mgr messages;
    jmp_buf escape; /* set by the caller */
    struct error *error;
};

/* Put the result into the `err` member of libjpeg's compressor or decompressor. */
struct jpeg_error_mgr *guard_init(struct guard *guard, struct error *error);
