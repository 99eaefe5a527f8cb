/* Which node is the camera that the user means. */
#pragma once

#include "adapters/v4l2/kind.h"

/* `wish` is a number, a path, part of a name, or NULL for the first colour camera. */
bool camera_choose(const char *wish, struct node *node, struct error *error);

/* Tells whether `wish` is a number, a node's path, or in the name of a node. With NULL, whether
 * there is a colour camera. */
bool camera_is_meant(const char *wish);

/* Whether it may be opened unasked: it is neither virtual, infrared, nor in need of libcamera. */
bool camera_is_colour(const struct node *node);

/* Finds the next colour camera after this number, wrapping round. Fails if there is no other. */
bool camera_after(int number, struct node *node);

/* An identity recognises a camera when it returns under another number. */
struct camera_identity {
    struct node node; /* as it was last seen */
    bool has_twin;    /* only the port tells it from another one */
};

struct camera_identity camera_identify(const struct node *node);
bool camera_matches(const struct camera_identity *identity, const struct node *node);
bool camera_find(const struct camera_identity *identity, struct node *node);
/* Works like camera_find(), but fills `error` if the camera is gone. */
bool camera_locate(const struct camera_identity *identity, struct node *node, struct error *error);

/* Fails, with the reason, unless the node gives pictures that we can read. */
bool camera_check(const struct node *node, struct error *error);
/* Fails, naming the holder, if another program has claimed the pictures. Slow if so. */
bool camera_check_free(const struct node *node, int descriptor, struct error *error);
void camera_explain_libcamera(const struct node *node, struct error *error);

enum camera_state {
    CAMERA_READY,
    CAMERA_BUSY,
    CAMERA_LOCKED,         /* it cannot be opened, for lack of permission as a rule */
    CAMERA_ONLY_LIBCAMERA, /* only PipeWire reaches it */
    CAMERA_ONLY_INFRARED,
    CAMERA_NONE, /* `node` is left unset */
};

/* Tells the state of the default camera, without turning it on. Unless it is ready, `error` has the
 * cause and the remedy. */
enum camera_state camera_survey(struct node *node, struct error *error);
