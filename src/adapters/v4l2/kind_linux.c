#include "adapters/v4l2/kind.h"

#include "adapters/v4l2/infrared.h"

#include <linux/videodev2.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static const char *own_name(const struct node *node)
{
    return *node->function ? node->function : node->name;
}

static enum node_kind kind_of_camera(const struct node *node, int descriptor)
{
    if (!node->usb)
        return NODE_CAMERA;
    struct mode_list list;
    bool infrared = mode_list_read(&list, descriptor, &(struct mode){0}, &(struct error){0}) &&
                    infrared_is_likely(own_name(node), &list);
    free(list.modes);
    return infrared ? NODE_INFRARED : NODE_CAMERA;
}

static enum node_kind kind_of_open_node(const struct node *node, int descriptor)
{
    unsigned abilities = node_abilities(descriptor);
    if (!(abilities & (V4L2_CAP_VIDEO_CAPTURE | V4L2_CAP_VIDEO_CAPTURE_MPLANE)))
        return abilities & V4L2_CAP_META_CAPTURE ? NODE_METADATA : NODE_OTHER;
    /* A loopback node may claim to give pictures before it has any. */
    if (node->loopback)
        return !node->unwritten && mode_settle(descriptor, 0).frame_bytes ? NODE_CAMERA
                                                                          : NODE_OTHER;
    if (abilities & (V4L2_CAP_VIDEO_OUTPUT | V4L2_CAP_VIDEO_OUTPUT_MPLANE))
        return NODE_OTHER;
    return abilities & V4L2_CAP_IO_MC ? NODE_LIBCAMERA : kind_of_camera(node, descriptor);
}

/* Some systems keep an IPU's nodes from users, and the permission would be of no use. */
static enum node_kind kind_of_locked_node(const struct node *node)
{
    if (!node->usb && (strstr(node->name, "IPU") || strstr(node->name, "ipu3-")))
        return NODE_LIBCAMERA;
    return infrared_is_likely(own_name(node), &(struct mode_list){0}) ? NODE_INFRARED : NODE_LOCKED;
}

enum node_kind node_kind(const struct node *node)
{
    int descriptor = node_open(node, &(struct error){0});
    if (descriptor < 0)
        return kind_of_locked_node(node);
    enum node_kind kind = kind_of_open_node(node, descriptor);
    close(descriptor);
    return kind;
}
