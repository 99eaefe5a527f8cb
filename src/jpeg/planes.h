/* Has libjpeg write a picture's planes straight into a frame. */
#pragma once

#include "base/frame.h"

#include <stdio.h>

#include <jpeglib.h>

/* The format of the picture's own planes, or BGRA if we have none like it. */
enum pixel_format planes_format(const struct jpeg_decompress_struct *jpeg);

/* Decodes the next rows of blocks into the rows from `first` up to `end`. With no frame they are
 * thrown away. */
void planes_read(struct jpeg_decompress_struct *jpeg, struct frame *frame, int first, int end);
