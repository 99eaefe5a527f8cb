#include "adapters/v4l2/node_readers.h"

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
    if (node < 0 || node_ioctl(node, VIDIOC_SUBSCRIBE_EVENT, &wish))
        return node;
    close(node);
    return -1;
}

bool node_readers_open(struct node_readers *readers, const char *path, struct error *error)
{
    int events = inotify_init1(IN_NONBLOCK | IN_CLOEXEC);
    *readers = (struct node_readers){.events = events, .node = subscribe(path)};
    snprintf(readers->path, sizeof readers->path, "%s", path);
    /* inotify merges equal events in a row. Watching /dev too puts other events between them. */
    if (events < 0 || (readers->watch = inotify_add_watch(events, path, IN_OPEN | IN_CLOSE)) < 0 ||
        inotify_add_watch(events, "/dev", IN_OPEN | IN_CLOSE) < 0) {
        error_set(error, EXIT_FAILED,
                  "cannot watch %s for readers: %s; raise fs.inotify.max_user_instances, or leave "
                  "out --on-demand",
                  path, strerror(errno));
        node_readers_close(readers);
        return false;
    }
    readers->count = node_find_holders(path).count;
    return true;
}

void node_readers_close(struct node_readers *readers)
{
    if (readers->events >= 0)
        close(readers->events);
    if (readers->node >= 0)
        close(readers->node);
}

static void count_event(struct node_readers *readers, const struct inotify_event *event)
{
    bool had_readers = readers->count > 0;
    if (event->wd == readers->watch && event->mask & IN_OPEN)
        readers->count++;
    else if (event->wd == readers->watch && event->mask & IN_CLOSE && had_readers)
        readers->count--;
    else if (event->mask & IN_Q_OVERFLOW)
        readers->count = node_find_holders(readers->path).count;
    if (had_readers != (readers->count > 0))
        readers->changed = clock_now();
}

bool node_readers_exist(struct node_readers *readers)
{
    alignas(struct inotify_event) char events[4096];
    for (ssize_t bytes; (bytes = read(readers->events, events, sizeof events)) > 0;) {
        for (const char *next = events; next < events + bytes;) {
            const struct inotify_event *event = (const struct inotify_event *)next;
            count_event(readers, event);
            next += sizeof *event + event->len;
        }
    }
    for (struct v4l2_event event; node_ioctl(readers->node, VIDIOC_DQEVENT, &event);)
        readers->streaming = event.u.data[0] != 0;
    double unchanged = clock_now() - readers->changed;
    if (readers->streaming || (readers->count > 0 && unchanged >= arrival_seconds))
        readers->present = true;
    else if (readers->count == 0 && unchanged >= departure_seconds)
        readers->present = false;
    return readers->present;
}
