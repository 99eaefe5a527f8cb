#include "app/frames/preview.h"

static bool allocate(void *memory, struct frame *frame, struct error *error)
{
    void *pages = mapped_allocate(memory, frame->capacity);
    if (!pages)
        return error_memory(error);
    if (pinned_adopt(frame, pages, error))
        return true;
    mapped_free(memory, pages);
    return false;
}

static void free_frame(void *memory, struct frame *frame)
{
    pinned_disown(frame);
    mapped_free(memory, frame->data);
}

void preview_init(struct preview *preview)
{
    *preview = (struct preview){.lock = PTHREAD_MUTEX_INITIALIZER,
                                .screen.allocator = {.allocate = allocate, .free = free_frame}};
}

void preview_destroy(struct preview *preview)
{
    for (enum side side = 0; side < SIDES; side++)
        frame_release(&preview->pair.frames[side]);
    pool_clear(&preview->screen);
}

void preview_put(struct preview *preview, const struct preview_pair *pair)
{
    pthread_mutex_lock(&preview->lock);
    for (enum side side = 0; side < SIDES; side++) {
        frame_release(&preview->pair.frames[side]);
        if (pair->frames[side])
            frame_retain(pair->frames[side]);
    }
    preview->pair = *pair;
    pthread_mutex_unlock(&preview->lock);
}

bool preview_has_frames(struct preview *preview)
{
    pthread_mutex_lock(&preview->lock);
    bool there = preview->pair.frames[SIDE_MAIN] != NULL;
    pthread_mutex_unlock(&preview->lock);
    return there;
}

struct preview_pair preview_take(struct preview *preview)
{
    pthread_mutex_lock(&preview->lock);
    struct preview_pair pair = preview->pair;
    preview->pair = (struct preview_pair){0};
    pthread_mutex_unlock(&preview->lock);
    return pair;
}

void preview_restock(struct preview *preview, struct window *window, const struct compute *compute)
{
    preview->screen.allocator.context = window_memory(window);
    preview->screen.allocator.owner = compute;
    size_t bytes = preview->screen.lacking;
    if (compute == preview->refused_on && bytes == preview->refused_bytes)
        return;
    struct error unheeded; /* ordinary frames do too, at the cost of a copy */
    if (bytes > 0 && !pool_restock(&preview->screen, &unheeded)) {
        preview->refused_on = compute;
        preview->refused_bytes = bytes;
    }
}
