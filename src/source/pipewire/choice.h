/* PipeWire's cameras, and which of them the user means. */
#pragma once

#include "adapters/pipewire/cameras.h"

/* A listing has the daemon's cameras as they were at the last update. Starts as zeros. */
struct pipewire_listing {
    const struct pipewire_module *module;
    struct pipewire_session *session;
    struct pipewire_survey survey;
};

/* Fails, with the remedy, if the module does not load or no daemon answers; the survey is then
 * empty. Where there is no daemon that takes a few milliseconds. `wish` may be NULL. */
bool pipewire_listing_update(struct pipewire_listing *listing, const struct mode *wish,
                             struct error *error);
/* Also accepts a listing that was never updated, or whose update failed. */
void pipewire_listing_close(struct pipewire_listing *listing);

/* Tells whether this text of --input is "pipewire" or "pipewire:NAME". */
bool pipewire_is_meant(const char *input);

/* Tells whether it can be chosen without being named: a real camera that gives colour pictures. */
bool pipewire_camera_is_usual(const struct pipewire_camera *camera);

/* `input` is "pipewire:NAME" or NAME, or else "pipewire" or NULL for the preferred usual camera. */
const struct pipewire_camera *pipewire_choose(const struct pipewire_survey *survey,
                                              const char *input, struct error *error);

/* Tells whether a daemon runs and has a usual camera. */
bool pipewire_has_camera(void);
