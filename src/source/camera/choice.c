#include "source/camera/choice.h"

#include "base/text.h"

#include <string.h>
#include <unistd.h>

#define FOR_NODES(node) for ((node)->number = -1; node_next(node);)

/* A node that cannot be opened counts, so that the user hears why. */
bool camera_is_colour(const struct node *node)
{
    if (node->loopback)
        return false;
    enum node_kind kind = node_kind(node);
    return kind == NODE_CAMERA || kind == NODE_LOCKED;
}

static bool first_after(int number, struct node *node)
{
    for (node->number = number; node_next(node);)
        if (camera_is_colour(node))
            return true;
    return false;
}

bool camera_after(int number, struct node *node)
{
    return (first_after(number, node) || first_after(-1, node)) && node->number != number;
}

void camera_explain_libcamera(const struct node *node, struct error *error)
{
    error_set(error, EXIT_FAILED,
              "%s (%s) is part of a camera that only libcamera can start; use -i pipewire",
              node->name, node->path);
}

static bool first_of_kind(enum node_kind kind, struct node *node)
{
    FOR_NODES (node)
        if (node_kind(node) == kind)
            return true;
    return false;
}

static enum camera_state choose_default(struct node *node, struct error *error)
{
    if (first_after(-1, node))
        return CAMERA_READY;
    if (first_of_kind(NODE_LIBCAMERA, node)) {
        camera_explain_libcamera(node, error);
        return CAMERA_ONLY_LIBCAMERA;
    }
    if (first_of_kind(NODE_INFRARED, node)) {
        error_set(error, EXIT_FAILED,
                  "the only camera, %s, is infrared or gray; plug in a colour one, or use it all "
                  "the same with -i %s",
                  node->name, node->path);
        return CAMERA_ONLY_INFRARED;
    }
    error_set(error, EXIT_FAILED,
              "no camera is connected; plug one in, or choose a source with -i, such as -i demo");
    return CAMERA_NONE;
}

static bool has_name(const struct node *node, const char *wish)
{
    return strcasestr(node->name, wish) || strcasestr(node->function, wish);
}

/* Counts the devices of that name and kind, and lists their paths. `chosen` is the first. */
static int find_by_name(const char *wish, enum node_kind kind, struct node *chosen,
                        char paths[NODE_TEXT])
{
    int devices = 0;
    struct node node;
    FOR_NODES (&node) {
        bool further_stream = devices > 0 && strcmp(node.name, chosen->name) == 0 &&
                              strcmp(node.port, chosen->port) == 0;
        if (!has_name(&node, wish) || further_stream ||
            !(kind == NODE_CAMERA ? node.loopback || camera_is_colour(&node)
                                  : node_kind(&node) == kind))
            continue;
        text_append(paths, NODE_TEXT, "%s%s", devices ? ", " : "", node.path);
        if (devices++ == 0)
            *chosen = node;
    }
    return devices;
}

/* An infrared camera often has the name of the colour one beside it. */
static bool choose_by_name(const char *wish, struct node *chosen, struct error *error)
{
    char paths[NODE_TEXT] = "";
    int devices = find_by_name(wish, NODE_CAMERA, chosen, paths);
    if (devices == 0)
        devices = find_by_name(wish, NODE_INFRARED, chosen, paths);
    if (devices > 1)
        return error_usage(error, "'%s' is in the name of several cameras; give -i one of %s", wish,
                           paths);
    if (devices == 1)
        return true;
    if (find_by_name(wish, NODE_LIBCAMERA, chosen, paths) == 0)
        return error_fail(
            error, "no camera has '%s' in its name; plug it in, or see --list-cameras", wish);
    camera_explain_libcamera(chosen, error);
    return false;
}

/* udev gives a link in by-id to whichever of a device's cameras comes last. */
static void prefer_colour(struct node *node)
{
    struct node other;
    FOR_NODES (&other)
        if (node_shares_id(node, &other) && node_kind(node) == NODE_INFRARED &&
            camera_is_colour(&other))
            *node = other;
}

bool camera_choose(const char *wish, struct node *node, struct error *error)
{
    long number;
    if (!wish)
        return choose_default(node, error) == CAMERA_READY;
    if (node_is_path(wish))
        number = node_number_at(wish);
    else if (!text_to_integer(wish, &number) || number >= NODE_NUMBERS)
        return choose_by_name(wish, node, error); /* 920 may be a model */
    if (number < 0 || !node_read(node, (int)number))
        return error_fail(error, "there is no camera %s; plug it in, or see --list-cameras", wish);
    if (strstr(wish, "/v4l/by-id/"))
        prefer_colour(node);
    return true;
}

bool camera_is_meant(const char *wish)
{
    struct node node;
    long number;
    if (!wish)
        return first_after(-1, &node);
    if (node_is_path(wish) || text_to_integer(wish, &number))
        return true;
    FOR_NODES (&node)
        if (has_name(&node, wish))
            return true;
    return false;
}

/* Two cameras in one USB device may differ only in their interface, with which the port ends. */
static bool is_same_model(const struct node *a, const struct node *b)
{
    const char *first = strrchr(a->port, ':'), *second = strrchr(b->port, ':');
    return strcmp(a->model, b->model) == 0 && (!first || !second || strcmp(first, second) == 0);
}

struct camera_identity camera_identify(const struct node *node)
{
    struct camera_identity identity = {.node = *node};
    struct node other;
    FOR_NODES (&other)
        identity.has_twin |= other.number != node->number && is_same_model(&other, node);
    return identity;
}

bool camera_matches(const struct camera_identity *identity, const struct node *node)
{
    bool may_move = node->usb && !identity->has_twin;
    return is_same_model(node, &identity->node) &&
           (may_move || strcmp(node->port, identity->node.port) == 0);
}

bool camera_find(const struct camera_identity *identity, struct node *node)
{
    bool found = false;
    struct node other;
    FOR_NODES (&other) {
        /* A twin that came later must not win over the one in the known port. */
        if (camera_matches(identity, &other) &&
            (!found || strcmp(other.port, identity->node.port) == 0)) {
            *node = other;
            found = true;
        }
    }
    return found;
}

bool camera_locate(const struct camera_identity *identity, struct node *node, struct error *error)
{
    return camera_find(identity, node) ||
           error_fail(error, "%s is unplugged; plug it in again", identity->node.name);
}

static bool explain_metadata(const struct node *node, struct error *error)
{
    struct node other, camera = {.path = "a camera"};
    FOR_NODES (&other)
        if (other.number < node->number && strcmp(other.port, node->port) == 0 &&
            node_kind(&other) != NODE_METADATA)
            camera = other;
    return error_fail(error,
                      "%s is a camera's metadata node, which gives no pictures; use %s from "
                      "--list-cameras",
                      node->path, camera.path);
}

bool camera_check(const struct node *node, struct error *error)
{
    switch (node_kind(node)) {
    case NODE_METADATA:
        return explain_metadata(node, error);
    case NODE_OTHER:
        if (node->loopback)
            return error_fail(
                error, "nothing is writing to the virtual camera %s; start its writer", node->path);
        return error_fail(error, "%s (%s) is not a camera; see --list-cameras", node->name,
                          node->path);
    default:
        return true; /* opening a locked one says why it is */
    }
}

bool camera_check_free(const struct node *node, int descriptor, struct error *error)
{
    return node_release(descriptor) ||
           error_fail(error, "%s (%s) is in use by %s; close that, or choose another camera",
                      node->name, node->path, node_find_holders(node->path).text);
}

enum camera_state camera_survey(struct node *node, struct error *error)
{
    enum camera_state state = choose_default(node, error);
    if (state != CAMERA_READY)
        return state;
    int descriptor = node_open(node, error);
    if (descriptor < 0)
        return CAMERA_LOCKED;
    if (!camera_check_free(node, descriptor, error))
        state = CAMERA_BUSY;
    close(descriptor);
    return state;
}
