#include "pipeline/preview.h"

#include <stdlib.h>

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

void preview_release(void *pair)
{
    for (enum side side = 0; pair && side < SIDES; side++)
        frame_release(&((struct preview_pair *)pair)->frames[side]);
    free(pair);
}

void preview_init(struct preview *preview)
{
    *preview = (struct preview){.screen.allocator = {.allocate = allocate, .free = free_frame}};
    slot_init(&preview->slot, SLOT_NEWEST);
    preview->slot.release = preview_release;
}

void preview_destroy(struct preview *preview)
{
    slot_destroy(&preview->slot);
    pool_clear(&preview->screen);
}

void preview_put(struct preview *preview, const struct preview_pair *pair)
{
    struct preview_pair *copy = malloc(sizeof *copy);
    if (!copy)
        return;
    *copy = *pair;
    for (enum side side = 0; side < SIDES; side++)
        if (copy->frames[side])
            frame_retain(copy->frames[side]);
    slot_put_item(&preview->slot, copy);
}

struct preview_pair *preview_take(struct preview *preview)
{
    void *pair;
    slot_take_item(&preview->slot, 0, &pair);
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
