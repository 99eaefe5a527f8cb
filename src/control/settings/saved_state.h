/* The files in which camfilter keeps its state from one run to the next. Only it writes them. */
#pragma once

#include "control/settings/options.h"
#include "source/camera/choice.h"

#include <cJSON.h>

enum saved_file {
    SAVED_WINDOW, /* the last window's camera, size and chain */
    SAVED_CALL,   /* all that --remember keeps */
};

/* The file's object, for cJSON_Delete(). It is NULL if there is none, and also for a file that
 * cannot be read, which sets `damaged`. */
cJSON *saved_state_load(enum saved_file file, bool *damaged);
/* Puts the members of `changes` into the file, leaves its others, and deletes `changes`. All of
 * that is on the disk afterwards, or none. A failure is only mentioned. */
void saved_state_store(enum saved_file file, cJSON *changes, const struct log *log);

/* The identity has no name if the object is not a camera's. */
struct camera_identity saved_state_parse_camera(const cJSON *object);
cJSON *saved_state_describe_camera(const struct node *node);

/* What a window that is opened with no -i returns to. Zeros are what is not known. */
struct saved_window {
    struct camera_identity camera;
    int width, height;
};

/* All zeros where the options name a source, or rule out a window or the state. */
struct saved_window saved_state_read_window(const struct options *options);
/* Call it when a window closes. `camera` may be NULL. The size is zeros if the window is to follow
 * the picture. */
void saved_state_write_window(const struct options *options, const struct node *camera, int width,
                              int height);
