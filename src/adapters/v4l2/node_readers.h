/* Tells whether other programs are reading a loopback node. v4l2loopback 0.12 has no event for
 * that, so this counts how often the node is opened and closed. The event of later versions adds
 * a reader that was there first and is hidden from this user. One thread at a time. */
#pragma once

#include "base/error.h"

struct node_readers {
    char path[32];
    int events, watch;
    int count;
    int node;       /* for the driver's event, or -1 */
    bool streaming; /* as that event last said */
    double changed; /* when the first reader came, or the last one left */
    bool present;
};

/* Open it after this process has opened the node. */
bool node_readers_open(struct node_readers *readers, const char *path, struct error *error);
void node_readers_close(struct node_readers *readers);

/* Never waits. Programs that only glance at the node, or leave it for a moment, change nothing. */
bool node_readers_exist(struct node_readers *readers);
