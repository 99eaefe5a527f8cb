/* JPEG picture files. They decode to the same pixels as in OpenCV, but damage is reported. */
#pragma once

#include "adapters/picture/format.h"

struct jpeg_decompress_struct;

bool jpeg_file_read(const struct buffer *file, bool with_pixels, struct picture *picture,
                    struct error *error);
bool jpeg_file_write(const struct picture *picture, struct buffer *file, struct error *error);

/* Reads all rows of a started decoder that gives four bytes a pixel. */
void jpeg_file_read_rows(struct jpeg_decompress_struct *jpeg, uint8_t *pixels);
