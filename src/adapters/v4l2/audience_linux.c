#include "adapters/v4l2/audience.h"

#include "adapters/v4l2/node.h"
#include "base/clock.h"

#include <errno.h>
#include <fcntl.h>
#include <linux/videodev2.h>
#include <stdalign.h>
#include <stdio.h>
#include <string.h>
#include <sys/inotify.h>
#include <unistd.h>

static const double arrival_seconds = 0.15, departure_seconds = 1.5;

enum { CLIENT_USAGE = V4L2_EVENT_PRIVATE_START + 0x08E00001 }; /* an event of the driver's own */

static int subscribe(const char *path)
{
    struct v4l2_event_subscription wish = {.type = CLIENT_USAGE,
                                           .flags = V4L2_EVENT_SUB_FL_SEND_INITIAL};
    int node = open(path, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
    if (node < 0 || node_ask(node, VIDIOC_SUBSCRIBE_EVENT, &wish))
        return node;
    close(node);
    return -1;
}

bool audience_open(struct audience *audience, const char *path, struct error *error)
{
    int events = inotify_init1(IN_NONBLOCK | IN_CLOEXEC);
    *audience = (struct audience){.events = events, .node = subscribe(path)};
    snprintf(audience->path, sizeof audience->path, "%s", path);
    /* Equal events in a row are merged into one. The folder's events keep the node's apart. */
    if (events < 0 || (audience->watch = inotify_add_watch(events, path, IN_OPEN | IN_CLOSE)) < 0 ||
        inotify_add_watch(events, "/dev", IN_OPEN | IN_CLOSE) < 0) {
        error_set(error, EXIT_FAILED,
                  "cannot watch %s for readers: %s; raise fs.inotify.max_user_instances, or leave "
                  "out --on-demand",
                  path, strerror(errno));
        audience_close(audience);
        return false;
    }
    audience->readers = node_find_holders(path).count;
    return true;
}

void audience_close(struct audience *audience)
{
    if (audience->events >= 0)
        close(audience->events);
    if (audience->node >= 0)
        close(audience->node);
}

static void count(struct audience *audience, const struct inotify_event *event)
{
    bool had_readers = audience->readers > 0;
    if (event->wd == audience->watch && event->mask & IN_OPEN)
        audience->readers++;
    else if (event->wd == audience->watch && event->mask & IN_CLOSE && had_readers)
        audience->readers--;
    else if (event->mask & IN_Q_OVERFLOW)
        audience->readers = node_find_holders(audience->path).count;
    if (had_readers != (audience->readers > 0))
        audience->changed = clock_now();
}

bool audience_is_present(struct audience *audience)
{
    alignas(struct inotify_event) char events[4096];
    for (ssize_t bytes; (bytes = read(audience->events, events, sizeof events)) > 0;) {
        for (const char *next = events; next < events + bytes;) {
            const struct inotify_event *event = (const struct inotify_event *)next;
            count(audience, event);
            next += sizeof *event + event->len;
        }
    }
    for (struct v4l2_event event; node_ask(audience->node, VIDIOC_DQEVENT, &event);)
        audience->streaming = event.u.data[0] != 0;
    double unchanged = clock_now() - audience->changed;
    if (audience->streaming || (audience->readers > 0 && unchanged >= arrival_seconds))
        audience->present = true;
    else if (audience->readers == 0 && unchanged >= departure_seconds)
        audience->present = false;
    return audience->present;
}
