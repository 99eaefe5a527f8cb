/* What a video says about itself: its date, title, chapters and projection. Only what is listed in
 * metadata.c is carried into an output, so places, devices and thumbnails never are. Functions
 * return libav's codes. */
#pragma once

#include <libavformat/avformat.h>
#include <stdbool.h>

/* Writes when the video was taken as ISO 8601 text, or leaves `date` empty. */
void metadata_read_date(const AVFormatContext *input, const AVStream *video, char *date,
                        size_t bytes);
/* An empty date writes nothing. */
int metadata_write_date(AVFormatContext *output, const char *date);

/* Tells whether the input has a title, chapters or other metadata to copy. */
bool metadata_exist(const AVFormatContext *input, const AVStream *video);
/* Copies the title, the author and the like. */
int metadata_copy(AVDictionary **to, const AVDictionary *from);
/* Tells whether the picture is 360-degree or 3D video. */
bool metadata_have_projection(const AVStream *video);
int metadata_copy_projection(AVStream *to, const AVStream *from);
/* Copies the chapters that start before `end` seconds, with times from the input's start. */
int metadata_copy_chapters(AVFormatContext *output, const AVFormatContext *input, double end);
