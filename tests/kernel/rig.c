#include "rig.h"

#include "check.h"

#include <stdlib.h>
#include <sys/mman.h>

enum { GUARD = 1 << 16, POISON = 0xa5 };

/* Memory between two ranges that cannot be touched. */
struct fenced {
    uint8_t *mapping, *data;
    size_t mapped;
};

static struct fenced fence(struct picture picture)
{
    size_t bytes = picture_bytes(picture), room = (bytes + GUARD - 1) / GUARD * GUARD;
    struct fenced fenced = {.mapped = room + 2 * (size_t)GUARD};
    fenced.mapping = mmap(NULL, fenced.mapped, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    assert_int_equal(mprotect(fenced.mapping + GUARD, room, PROT_READ | PROT_WRITE), 0);
    /* The data touches one of the two, by turns. */
    fenced.data = fenced.mapping + GUARD + (picture.height % 2 ? room - bytes : 0);
    memcpy(fenced.data, picture.pixels, bytes);
    return fenced;
}

static bool enqueue(struct step *step, struct frame_context frame, const struct surface *from,
                    const struct surface *to, struct error *error)
{
    frame.from = from;
    frame.to = to;
    return step_enqueue(step, &frame, error);
}

static void filter_buffers(struct frame_context frame, struct step *step, struct picture picture,
                           uint8_t *result)
{
    struct queue *queue = frame.queue;
    struct picture made = reference_result(&step->parts[STEP_FILTER].spec, picture, result);
    size_t bytes = picture_bytes(made), total = bytes + 2 * (size_t)GUARD;
    struct fenced input = fence(picture);
    struct error error;
    uint8_t *output = error_allocate(total, &error);
    memset(output, POISON, total);

    cl_context context = queue->compute->context;
    cl_mem_flags use =
        queue->compute->lanes == LANES_VECTOR ? CL_MEM_USE_HOST_PTR : CL_MEM_COPY_HOST_PTR;
    cl_mem guarded = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, total, output, NULL);
    struct surface from = {clCreateBuffer(context, use, picture_bytes(picture), input.data, NULL),
                           picture.width, picture.height};
    struct surface to = {.width = made.width, .height = made.height};
    to.memory = clCreateSubBuffer(guarded, 0, CL_BUFFER_CREATE_TYPE_REGION,
                                  &(cl_buffer_region){GUARD, bytes}, NULL);
    assert_works(enqueue(step, frame, &from, &to, &error) && queue_finish(queue, &error));
    assert_int_equal(
        clEnqueueReadBuffer(queue->handle, guarded, CL_TRUE, 0, total, output, 0, NULL, NULL),
        CL_SUCCESS);

    for (size_t i = 0; i < GUARD; i++)
        if (output[i] != POISON || output[total - 1 - i] != POISON)
            fail_msg("a guard byte of a %dx%d frame was written", picture.width, picture.height);
    memcpy(result, output + GUARD, bytes);
    surface_release(&from);
    surface_release(&to);
    opencl_release_memory(&guarded);
    munmap(input.mapping, input.mapped);
    free(output);
}

static void filter_images(struct frame_context frame, struct step *step, struct picture picture,
                          uint8_t *result)
{
    struct queue *queue = frame.queue;
    struct surface from = {0}, to = {0};
    struct error error;
    struct picture made = reference_result(&step->parts[STEP_FILTER].spec, picture, result);
    memset(result, POISON, picture_bytes(made));
    assert_works(surface_reserve(&from, queue->compute, picture.width, picture.height, &error) &&
                 surface_reserve(&to, queue->compute, made.width, made.height, &error) &&
                 surface_upload(&from, queue, picture.pixels, &error) &&
                 surface_upload(&to, queue, result, &error) &&
                 enqueue(step, frame, &from, &to, &error) &&
                 surface_download(&to, queue, result, &error) && queue_finish(queue, &error));
    surface_release(&from);
    surface_release(&to);
}

void rig_filter_in(struct frame_context frame, struct step *step, struct picture picture,
                   uint8_t *result)
{
    if (frame.queue->compute->memory == MEMORY_IMAGE)
        filter_images(frame, step, picture, result);
    else
        filter_buffers(frame, step, picture, result);
}

void rig_filter(struct queue *queue, struct step *step, struct picture picture, uint8_t *result)
{
    rig_filter_in((struct frame_context){.queue = queue}, step, picture, result);
}

cl_mem rig_buffer(const struct queue *queue, const void *contents, size_t bytes)
{
    cl_mem buffer = clCreateBuffer(queue->compute->context, CL_MEM_COPY_HOST_PTR, bytes,
                                   (void *)contents, NULL);
    assert_non_null(buffer);
    return buffer;
}
