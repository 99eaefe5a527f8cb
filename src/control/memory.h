/* What a run takes over from the last one, and keeps for the next. A window with no -f, preset or
 * -o keeps its chain. A run with --remember keeps all that its user sets, in a file of its own, so
 * that trying filters in a window never changes a call. Main thread. */
#pragma once

#include "control/camera_use.h"
#include "control/settings/saved_state.h"

struct controller;

/* A zeroed one remembers nothing. */
struct memory {
    const struct options *options; /* NULL unless the run remembers */
    enum saved_file file;
    cJSON *recalled; /* the file as it was at the start */
    bool damaged;
    bool gave_chain; /* the run starts with the chain of last time */
    bool must_hide;  /* something that may have hidden the room is lost */

    cJSON *seen;       /* the run's state at the start or the last writing */
    bool seen_private; /* it hid the room or the whole picture */
    double last_write;
    bool behind;    /* the run may have changed since */
    int tried_node; /* the last one that was looked at for the remembered controls */
};

void memory_open(struct memory *memory, const struct options *options);
/* Writes what has yet to be written. */
void memory_close(struct memory *memory, struct controller *controller);

/* Whether the run has --remember. */
bool memory_is_for_calls(const struct memory *memory);

/* These are for opening the run. The identity has no name, and the text is empty, where nothing is
 * remembered or the command line has the last word. */
struct camera_identity memory_camera(const struct memory *memory);
struct mode_text memory_mode(const struct memory *memory);
/* The name for -i of a camera that only PipeWire reaches, or NULL. */
const char *memory_pipewire_camera(const struct memory *memory);
bool memory_has_virtual_camera_off(const struct memory *memory);
/* Changes the chain that the options give into the one to start with. */
void memory_recall_chain(struct memory *memory, struct chain *chain, struct frame_shape source,
                         struct notices *notices);
/* Call the first just before the frames start, and the second just after. */
void memory_recall_switches(struct memory *memory, struct controller *controller);
void memory_begin(struct memory *memory, struct controller *controller);

/* Call it after anything that may have changed the run. It writes at once, unless it has just done
 * so and the change does not decide what others see. */
void memory_keep(struct memory *memory, struct controller *controller);
/* Call it on each turn of the main loop. Returns when to call it again at the latest. */
double memory_poll(struct memory *memory, struct controller *controller);

/* ---- What memory.c does for memory_writing.c ---- */

/* A member of the file as it was at the start, or NULL. */
const cJSON *memory_recalled(const struct memory *memory, const char *name);
/* The chain that the settings give is kept too, to tell when its user has edited them. The service
 * has it from its command line, and another run may have it from the file, so each has a member. */
const char *memory_given_name(const struct memory *memory);
bool memory_given_has_changed(const struct memory *memory);
/* Sets the controls once the camera that they were set on is there, which may be much later. */
void memory_recall_controls(struct memory *memory, struct source *source);
