/* Has libjpeg write a picture's planes straight into a frame. */
#pragma once

#include "base/frame.h"

#include <stdio.h>

#include <jpeglib.h>

/* The format of the picture's own planes, or BGRA if we have none like it. */
enum pixel_format planes_format(const struct jpeg_decompress_struct *jpeg);

/* Decodes the whole picture. The frame has its size, and the format that planes_format() gave. */
void planes_read(struct jpeg_decompress_struct *jpeg, struct frame *frame);
