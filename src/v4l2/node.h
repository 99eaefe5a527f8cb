/* The machine's video nodes, /dev/videoN: what they are, and who else has them open. */
#pragma once

#include "base/error.h"

enum { NODE_NUMBERS = 256, NODE_TEXT = 256 };

/* Known without opening the node, which would wake a sleeping camera. */
struct node {
    int number;
    char path[24];
    char name[64];
    char model[NODE_TEXT]; /* all that the device says about itself, serial number included */
    char port[NODE_TEXT];  /* where it is attached */
    bool usb, loopback;
};

enum node_kind {
    NODE_CAMERA,   /* it gives pictures now */
    NODE_METADATA, /* a camera's second node */
    NODE_PLANAR,   /* a camera with only the multi-planar interface, which OpenCV 4.6 lacks */
    NODE_OTHER,    /* a codec, an output, or a loopback node with no writer */
    NODE_LOCKED,   /* it cannot be opened */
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
/* A path that stays the same between boots, or else the node's own. */
struct node_link node_stable_path(const struct node *node);

/* A descriptor for close(), or -1. */
int node_open(const struct node *node, struct error *error);
enum node_kind node_kind(const struct node *node);
/* The V4L2_CAP_ flags of this node alone. */
unsigned node_abilities(int descriptor);
/* Whether another descriptor has claimed the pictures. */
bool node_is_busy(int descriptor);

struct node_holders {
    int count;            /* descriptors */
    char text[NODE_TEXT]; /* "zoom (process 1234)", or "another program" */
};
/* The other processes that have the node open, as far as this user may see them. Slow. */
struct node_holders node_find_holders(const char *path);

/* ioctl(), repeated after a signal. Sets errno on failure. */
bool node_ask(int descriptor, unsigned long request, void *argument);
