#include "source/camera/choice.h"

#include "base/text.h"

#include <string.h>

#define FOR_NODES(node) for ((node)->number = -1; node_next(node);)

/* A node that cannot be opened counts, so that the user hears why. */
static bool is_camera(const struct node *node)
{
    enum node_kind kind = node_kind(node);
    return kind == NODE_CAMERA || kind == NODE_LOCKED;
}

static bool first_after(int number, struct node *node)
{
    for (node->number = number; node_next(node);)
        if (!node->loopback && is_camera(node))
            return true;
    return false;
}

bool camera_after(int number, struct node *node)
{
    return (first_after(number, node) || first_after(-1, node)) && node->number != number;
}

static bool choose_by_name(const char *wish, struct node *chosen, struct error *error)
{
    char paths[NODE_TEXT] = "";
    int devices = 0;
    struct node node;
    FOR_NODES (&node) {
        /* An infrared sensor is a further node of the same device. */
        if (!strcasestr(node.name, wish) || !(node.loopback || is_camera(&node)) ||
            (devices > 0 && strcmp(node.name, chosen->name) == 0 &&
             strcmp(node.port, chosen->port) == 0))
            continue;
        text_append(paths, sizeof paths, "%s%s", devices ? ", " : "", node.path);
        if (devices++ == 0)
            *chosen = node;
    }
    if (devices > 1)
        return error_usage(error, "'%s' is in the name of several cameras; give -i one of %s", wish,
                           paths);
    return devices == 1 ||
           error_fail(error, "no camera has '%s' in its name; plug it in, or see --list-cameras",
                      wish);
}

bool camera_choose(const char *wish, struct node *node, struct error *error)
{
    long number;
    if (!wish)
        return first_after(-1, node) ||
               error_fail(error, "no camera is connected; plug one in, or choose a source with -i, "
                                 "such as -i demo");
    if (node_is_path(wish))
        number = node_number_at(wish);
    else if (!text_to_integer(wish, &number) || number >= NODE_NUMBERS)
        return choose_by_name(wish, node, error); /* 920 may be a model */
    return (number >= 0 && node_read(node, (int)number)) ||
           error_fail(error, "there is no camera %s; plug it in, or see --list-cameras", wish);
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
        if (strcasestr(node.name, wish))
            return true;
    return false;
}

struct camera_identity camera_identify(const struct node *node)
{
    struct camera_identity identity = {.node = *node};
    struct node other;
    FOR_NODES (&other)
        identity.has_twin |= other.number != node->number && strcmp(other.model, node->model) == 0;
    return identity;
}

bool camera_matches(const struct camera_identity *identity, const struct node *node)
{
    bool may_move = node->usb && !identity->has_twin;
    return strcmp(node->model, identity->node.model) == 0 &&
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

static bool explain_metadata(const struct node *node, struct error *error)
{
    struct node other, camera = {.path = "a camera"};
    FOR_NODES (&other)
        if (other.number < node->number && strcmp(other.port, node->port) == 0 && is_camera(&other))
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
    case NODE_PLANAR:
        return error_fail(error,
                          "%s has only the multi-planar interface; read it with -i 'gst:v4l2src "
                          "device=%s'",
                          node->name, node->path);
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
