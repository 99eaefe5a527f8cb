#include "app/frames/demand.h"

#include "base/text.h"

bool demand_open(struct demand *demand, struct sink *const *sinks, int sink_count,
                 struct error *error)
{
    *demand = (struct demand){.notice = "the camera is off until a program opens",
                              .lock = PTHREAD_MUTEX_INITIALIZER};
    for (int i = 0; i < sink_count; i++) {
        if (!sinks[i]->is_camera)
            continue;
        if (!sinks[i]->has_readers)
            return error_fail(error,
                              "cannot watch %s for readers; raise fs.inotify.max_user_instances, "
                              "or leave out --on-demand",
                              sinks[i]->camera_name);
        text_append(demand->notice, sizeof demand->notice, "%s %s", demand->count ? " or" : "",
                    sinks[i]->camera_name);
        demand->cameras[demand->count++] = sinks[i];
    }
    return demand->count > 0 ||
           error_usage(error, "--on-demand is for a virtual camera; add -o virtual");
}

void demand_close(struct demand *demand)
{
    pthread_mutex_lock(&demand->lock);
    demand->count = 0;
    pthread_mutex_unlock(&demand->lock);
}

bool demand_is_there(struct demand *demand)
{
    pthread_mutex_lock(&demand->lock);
    bool there = demand->count == 0;
    for (int i = 0; i < demand->count; i++)
        there |= demand->cameras[i]->has_readers(demand->cameras[i]);
    pthread_mutex_unlock(&demand->lock);
    return there;
}
