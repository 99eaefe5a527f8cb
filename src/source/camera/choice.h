/* Which node is the camera that the user means. */
#pragma once

#include "v4l2/node.h"

/* `wish` is a number, a path, part of a name, or NULL for the first real camera. */
bool camera_choose(const char *wish, struct node *node, struct error *error);

/* Whether `wish` is a number, a node's path, or in the name of a node. With NULL, whether there is
 * a real camera. */
bool camera_is_meant(const char *wish);

/* The real camera that follows this number, going round. False if there is no other. */
bool camera_after(int number, struct node *node);

/* A camera, to be recognised when it returns under another number. */
struct camera_identity {
    struct node node; /* as it was last seen */
    bool has_twin;    /* only the port tells it from another one */
};

struct camera_identity camera_identify(const struct node *node);
bool camera_matches(const struct camera_identity *identity, const struct node *node);
bool camera_find(const struct camera_identity *identity, struct node *node);

/* Fails, with the reason, unless the node gives pictures that we can read. */
bool camera_check(const struct node *node, struct error *error);
