#include "control/keypoints.h"

#include "adapters/opencv/features/features.h"
#include "base/clock.h"
#include "base/system.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

/* AKAZE takes over 100 bytes for each pixel. */
enum { MOST_PIXELS = 4096 * 2160 };

static bool publish(struct keypoints *keypoints, struct frame_shape shape,
                    const struct keypoint *points, int count, const char *caption,
                    struct error *error)
{
    struct finding *finding = &keypoints->finding;
    size_t bytes = (size_t)count * sizeof *points;
    pthread_mutex_lock(&keypoints->lock);
    finding->fresh = buffer_resize(&finding->points, bytes, error);
    bool stored = finding->fresh;
    if (stored && count > 0)
        memcpy(finding->points.data, points, bytes);
    finding->width = shape.width;
    finding->height = shape.height;
    snprintf(finding->caption, sizeof finding->caption, "%s", caption);
    pthread_mutex_unlock(&keypoints->lock);
    waiter_wake(keypoints->waiter);
    return stored;
}

static bool search(struct keypoints *keypoints, const struct features_module *module,
                   struct opencv_detector *detector, const struct frame *frame, struct error *error)
{
    struct frame_shape shape = frame->shape;
    if (shape.width * shape.height > MOST_PIXELS)
        return error_fail(error,
                          "a %dx%d picture is too large for keypoints; add resize=WxH to the "
                          "filters, with 4096x2160 pixels at most",
                          shape.width, shape.height);
    const struct keypoint *points;
    int count;
    double start = clock_thread_seconds();
    if (!module->detect(detector, frame->data, shape.width, shape.height, &points, &count))
        return error_memory(error);
    char caption[sizeof keypoints->caption];
    snprintf(caption, sizeof caption, "%d keypoint%s in %.0f ms", count, count == 1 ? "" : "s",
             (clock_thread_seconds() - start) * 1e3);
    log_write(keypoints->log, LOG_DETAIL, "AKAZE: %s", caption);
    return publish(keypoints, shape, points, count, caption, error);
}

static bool search_frames(struct keypoints *keypoints, struct error *error)
{
    /* Before giving way, since the frame path may need the loader's lock. */
    const struct features_module *module = module_load("features", "keypoints", error);
    if (!module)
        return false;
    struct opencv_detector *detector = module->create();
    if (!detector)
        return error_memory(error);
    system_run_when_idle();
    bool done = true;
    for (struct frame *frame; done && slot_take(&keypoints->slot, INFINITY, &frame) == SLOT_OK;) {
        done = search(keypoints, module, detector, frame, error);
        frame_release(&frame);
    }
    module->destroy(detector);
    return done;
}

static void *work(void *argument)
{
    struct keypoints *keypoints = argument;
    if (!search_frames(keypoints, &keypoints->failure)) {
        atomic_store(&keypoints->failed, true);
        waiter_wake(keypoints->waiter);
    }
    return NULL;
}

void keypoints_init(struct keypoints *keypoints, const struct log *log, struct waiter *waiter)
{
    *keypoints =
        (struct keypoints){.log = log, .waiter = waiter, .lock = PTHREAD_MUTEX_INITIALIZER};
    slot_init(&keypoints->slot, SLOT_NEWEST);
}

static void drop_waiting_frame(struct keypoints *keypoints)
{
    struct frame *frame;
    slot_take(&keypoints->slot, 0, &frame);
    frame_release(&frame);
}

bool keypoints_stop(struct keypoints *keypoints, double deadline)
{
    if (!keypoints->waiter)
        return true;
    slot_close(&keypoints->slot);
    drop_waiting_frame(keypoints);
    frame_release(&keypoints->latest);
    if (!thread_join(&keypoints->thread, deadline))
        return false;
    slot_destroy(&keypoints->slot);
    buffer_free(&keypoints->finding.points);
    return true;
}

void keypoints_toggle(struct keypoints *keypoints, struct window *window)
{
    keypoints->on = !keypoints->on;
    keypoints->caption[0] = '\0';
    if (!keypoints->on) {
        drop_waiting_frame(keypoints);
        window_set_keypoints(window, NULL, 0, 0, 0, &(struct error){0});
        return;
    }
    if (keypoints->latest)
        slot_put(&keypoints->slot, keypoints->latest);
    if (!keypoints->thread.running &&
        !thread_start(&keypoints->thread, "keypoints", work, keypoints, &keypoints->failure))
        atomic_store(&keypoints->failed, true);
    waiter_wake(keypoints->waiter);
}

void keypoints_offer(struct keypoints *keypoints, struct frame *frame)
{
    frame_release(&keypoints->latest);
    keypoints->latest = frame_retain(frame);
    if (keypoints->on)
        slot_put(&keypoints->slot, frame);
}

bool keypoints_update(struct keypoints *keypoints, struct window *window, struct error *error)
{
    if (atomic_exchange(&keypoints->failed, false)) {
        thread_join(&keypoints->thread, INFINITY);
        if (keypoints->on)
            keypoints_toggle(keypoints, window);
        *error = keypoints->failure;
        return false;
    }
    /* The holder of the lock may be waiting for idle time, and wakes us afterwards. */
    if (!keypoints->thread.running || pthread_mutex_trylock(&keypoints->lock) != 0)
        return true;
    struct finding *finding = &keypoints->finding;
    bool set = true;
    if (finding->fresh && keypoints->on) {
        set = window_set_keypoints(window, (const struct keypoint *)finding->points.data,
                                   (int)(finding->points.bytes / sizeof(struct keypoint)),
                                   finding->width, finding->height, error);
        memcpy(keypoints->caption, finding->caption, sizeof keypoints->caption);
    }
    finding->fresh = false;
    pthread_mutex_unlock(&keypoints->lock);
    if (!set)
        keypoints_toggle(keypoints, window);
    return set;
}
