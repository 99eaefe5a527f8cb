/* The machine's video nodes, /dev/videoN: what they are, and who else has them open. */
#pragma once

#include "base/error.h"

enum { NODE_NUMBERS = 256, NODE_TEXT = 256 };

/* All of this is known without opening the node, which would wake a sleeping camera. */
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

/* Returns false if there is no node of that number. */
bool node_read(struct node *node, int number);
/* Steps to the next node, or returns false after the last. Start with a `number` of -1. */
bool node_next(struct node *node);

/* Gives the number of the node at `path`, which may be a link, or -1 if it is no node. */
int node_number_at(const char *path);
/* Tells whether `path` is a node, or is where udev puts them. */
bool node_is_path(const char *path);

struct node_link {
    char path[NODE_TEXT];
};
/* Tells whether udev wants the same link in /dev/v4l/by-id for both, as for two cameras in one USB
 * device. The link then leads to either. */
bool node_shares_id(const struct node *a, const struct node *b);
/* Gives a path that stays the same between boots, or else the node's own. */
struct node_link node_stable_path(const struct node *node);

/* Gives a descriptor for close(), or -1 on failure. */
int node_open(const struct node *node, struct error *error);
/* Gives the V4L2_CAP_ flags of this node, and not of its whole device. */
unsigned node_abilities(int descriptor);
/* Gives the V4L2_BUF_TYPE_ in which the node delivers pictures. */
unsigned node_capture_type(int descriptor);
/* Gives up this descriptor's claim to the pictures. Returns false if another descriptor has claimed
 * them. */
bool node_release(int descriptor);

bool node_is_open_here(const struct node *node);
/* Finds the descriptor that a library has just opened on the node, or gives -1. It is known by the
 * lack of close-on-exec, which it now gets: a child process would keep the camera busy. */
int node_adopt_descriptor(const struct node *node);

struct node_holders {
    int count;            /* descriptors */
    char text[NODE_TEXT]; /* "zoom (process 1234)", or "another program" */
};
/* Finds the other processes that have the node open, as far as this user may see. It is slow. */
struct node_holders node_find_holders(const char *path);

/* Calls ioctl(), and again if a signal interrupts it. Sets errno on failure. */
bool node_ioctl(int descriptor, unsigned long request, void *argument);
