/* The machine's video nodes, /dev/videoN: what they are, and who else has them open. */
#pragma once

#include "base/error.h"

enum { NODE_NUMBERS = 256, NODE_TEXT = 256 };

/* Known without opening the node, which would wake a sleeping camera. */
struct node {
    int number;
    char path[24];
    char name[64];
    char function[64];     /* what a USB device calls the part that this node belongs to */
    char model[NODE_TEXT]; /* all that the device says about itself, serial number included */
    char port[NODE_TEXT];  /* where it is attached */
    bool usb, loopback;
    bool unwritten; /* a loopback node whose driver says that it has no writer */
};

/* False if there is no node of that number. */
bool node_read(struct node *node, int number);
/* Goes through the nodes in order, from a `number` of -1. False after the last. */
bool node_next(struct node *node);

/* The number of the node at `path`, which may be a link; -1 if it is none. */
int node_number_at(const char *path);
/* Whether `path` is a node, or is where udev puts them. */
bool node_is_path(const char *path);

struct node_link {
    char path[NODE_TEXT];
};
/* Whether udev wants the same link in /dev/v4l/by-id for both, as for two cameras in one USB
 * device. The link then leads to either. */
bool node_shares_id(const struct node *a, const struct node *b);
/* A path that stays the same between boots, or else the node's own. */
struct node_link node_stable_path(const struct node *node);

/* A descriptor for close(), or -1. */
int node_open(const struct node *node, struct error *error);
/* The V4L2_CAP_ flags of this node alone. */
unsigned node_abilities(int descriptor);
/* The V4L2_BUF_TYPE_ of its pictures. */
unsigned node_capture_type(int descriptor);
/* Gives up this descriptor's claim to the pictures. False if another descriptor has claimed them.
 */
bool node_release(int descriptor);

bool node_is_open_here(const struct node *node);
/* The descriptor that a library has just opened on the node, or -1. It is known by the lack of
 * close-on-exec, which it now gets: a child process would keep the camera busy. */
int node_adopt_descriptor(const struct node *node);

struct node_holders {
    int count;            /* descriptors */
    char text[NODE_TEXT]; /* "zoom (process 1234)", or "another program" */
};
/* The other processes that have the node open, as far as this user may see them. Slow. */
struct node_holders node_find_holders(const char *path);

/* ioctl(), repeated after a signal. Sets errno on failure. */
bool node_ioctl(int descriptor, unsigned long request, void *argument);
