/* Starts a decoder in the middle of a picture, so that two threads can share it.
 *
 * At a restart marker that takes only finding the marker. Without them, the codes before are
 * stepped over, which is several times quicker than decoding. The decoder then reads a made-up row
 * of blocks, which leaves it with the right DC levels and at the right bit, and goes on from there.
 *
 * Rows here are rows of blocks, as one call of jpeg_read_raw_data() gives them. */
#pragma once

#include <stdbool.h>
#include <stdio.h>

#include <jpeglib.h>

/* For a decoder that has just been started: a row a little past the middle, or 0 for none. */
int shortcut_choose_row(const struct jpeg_decompress_struct *jpeg);

/* Has such a decoder go on at that row, after `*made_up` rows that are to be thrown away. False if
 * the data does not allow it. */
bool shortcut_take(struct jpeg_decompress_struct *jpeg, int row, int *made_up);
