/* The names of the files in an output folder, and the frames that an earlier run left there. */
#pragma once

#include "base/path.h"
#include "sink/sink.h"

/* A picture keeps its name, or becomes a PNG if its format cannot be written. `file` is one of the
 * origin's. For any other frame it is NULL, and the name is the frame's number. */
bool picture_folder_path(const struct sink_params *params, const char *file, long number,
                         struct path *path, struct error *error);

/* Removes the numbered frames after the first that camfilter has written into the folder, or
 * refuses them unless the run may overwrite. Other files stay, whatever their names. */
bool picture_folder_clear(const struct sink_params *params, struct error *error);
