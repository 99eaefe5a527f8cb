#include "pipeline/readers.h"

#include "base/text.h"

bool readers_open(struct readers *readers, struct sink *const *sinks, int sink_count,
                  struct error *error)
{
    *readers = (struct readers){.notice = "the camera is off until a program opens",
                                .lock = PTHREAD_MUTEX_INITIALIZER};
    for (int i = 0; i < sink_count; i++) {
        if (!sinks[i]->is_camera)
            continue;
        if (!sinks[i]->has_readers)
            return error_fail(error,
                              "cannot watch %s for readers; raise fs.inotify.max_user_instances, "
                              "or leave out --on-demand",
                              sinks[i]->camera_name);
        text_append(readers->notice, sizeof readers->notice, "%s %s", readers->count ? " or" : "",
                    sinks[i]->camera_name);
        readers->cameras[readers->count++] = sinks[i];
    }
    return readers->count > 0 ||
           error_usage(error, "--on-demand is for a virtual camera; add -o virtual");
}

void readers_close(struct readers *readers)
{
    pthread_mutex_lock(&readers->lock);
    readers->count = 0;
    pthread_mutex_unlock(&readers->lock);
}

bool readers_want_frames(struct readers *readers)
{
    pthread_mutex_lock(&readers->lock);
    bool there = readers->count == 0 || readers->waived;
    for (int i = 0; i < readers->count; i++)
        there |= readers->cameras[i]->has_readers(readers->cameras[i]);
    pthread_mutex_unlock(&readers->lock);
    return there;
}
