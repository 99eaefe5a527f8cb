/* The files that an input names, if it is an ffconcat list, an HLS playlist or a DASH manifest.
 * libav does not tell them, and no output may replace them. */
#pragma once

#include "base/path_list.h"

/* Lists `path` itself, the files that it names, and those that they name in turn. It may also list
 * a file whose name only happens to stand in the text. */
bool playlist_read(struct path_list *playlist, const char *path, struct error *error);
