/* The table's functions for picture files. */
#pragma once

#include "jpeg/jpeg.h"

struct jpeg_decompress_struct;

bool picture_decompress(const struct buffer *file, struct buffer *pixels, struct frame_shape *shape,
                        bool *gray, struct error *error);
bool picture_compress(const struct frame *frame, bool gray, struct buffer *file,
                      struct error *error);

/* Reads all rows of a started decoder that gives four bytes a pixel. */
void picture_read_rows(struct jpeg_decompress_struct *jpeg, uint8_t *pixels);
