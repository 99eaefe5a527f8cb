#include "pipeline/engine/transparency.h"

#include "base/numbers.h"
#include "base/random.h"
#include "embedded.h"

#include <stdlib.h>

/* The first three scale the colours by alpha or leave them. The others make the pictures with
 * which a filter is probed: alpha as a gray picture, all black and all white. */
#define ACTIONS "enum { KEEP, MULTIPLY, DIVIDE, SHOW_ALPHA, FILL_BLACK, FILL_WHITE };\n"
enum action { KEEP, MULTIPLY, DIVIDE, SHOW_ALPHA, FILL_BLACK, FILL_WHITE };

enum { CONVERT, COMBINE };

static bool write_source(struct filter *filter, const struct compute *compute, FILE *source)
{
    return filter_write(filter, tiling_for_copy(compute), source, ACTIONS, embedded_lanes_float_cl,
                        embedded_transparency_cl);
}

static bool launch_convert(const struct filter *program, const struct frame_context *frame,
                           enum action action, bool opaque, struct error *error)
{
    struct launch launch = filter_launch(program, frame);
    launch_add(&launch, (int)action);
    launch_add(&launch, opaque);
    return queue_launch(frame->queue, &launch, error);
}

static bool flatten(struct filter *filter, const struct frame_context *frame, struct error *error)
{
    return launch_convert(filter, frame, MULTIPLY, true, error);
}

const struct filter_type transparency_program = {
    .name = "transparency",
    .kernel_names = KERNEL_NAMES([CONVERT] = "convert", [COMBINE] = "combine"),
    .write_source = write_source,
    .enqueue = flatten,
};

static bool convert(struct transparency *transparency, struct queue *queue,
                    const struct surface *from, const struct surface *to, enum action action,
                    bool opaque, struct error *error)
{
    struct filter *program = &transparency->program;
    if (!program->kernels &&
        !filter_open(program, &(struct filter_spec){.type = &transparency_program}, false,
                     queue->compute, error)) {
        filter_close(program);
        return false;
    }
    return launch_convert(program, &(struct frame_context){.queue = queue, .from = from, .to = to},
                          action, opaque, error);
}

bool transparency_convert(struct transparency *transparency, struct queue *queue,
                          const struct surface *from, enum alpha_form from_form,
                          const struct surface *to, enum alpha_form to_form, struct error *error)
{
    bool was_straight = from_form == FORM_STRAIGHT, is_straight = to_form == FORM_STRAIGHT;
    enum action action = was_straight == is_straight ? KEEP : was_straight ? MULTIPLY : DIVIDE;
    return convert(transparency, queue, from, to, action, to_form == FORM_OPAQUE, error);
}

bool transparency_filter(struct transparency *transparency, struct filter *filter,
                         const struct frame_context *frame, struct error *error)
{
    struct queue *queue = frame->queue;
    const struct surface *from = frame->from, *to = frame->to;
    struct surface *probe = &transparency->probe, *responses = transparency->responses;
    bool done = surface_reserve(probe, queue->compute, from->width, from->height, error);
    for (int i = 0; done && i < TRANSPARENCY_PROBES; i++) {
        struct frame_context probing = *frame;
        probing.from = i == 0 ? from : probe;
        probing.to = &responses[i];
        done = surface_reserve(&responses[i], queue->compute, to->width, to->height, error) &&
               (i == 0 || convert(transparency, queue, from, probe,
                                  (enum action)(SHOW_ALPHA + i - 1), true, error)) &&
               filter_enqueue(filter, &probing, error);
    }
    if (!done)
        return false;
    struct launch launch = filter_launch(&transparency->program, frame);
    launch.kernel = transparency->program.kernels[COMBINE];
    for (int i = 0; i < TRANSPARENCY_PROBES; i++)
        launch.memory[i] = responses[i].memory;
    launch.memory[TRANSPARENCY_PROBES] = to->memory;
    return queue_launch(queue, &launch, error);
}

/* Whether a black pixel has come out a tenth of the way from the filter's black to its white. */
static bool has_spread(const uint8_t *specks, const uint8_t *result, const uint8_t *black,
                       const uint8_t *white, size_t bytes)
{
    for (size_t i = 0; i < bytes; i++) {
        int span = white[i] - black[i];
        if (i % 4 < 3 && specks[i] == 0 && abs(span) >= 32 &&
            10 * (result[i] - black[i]) * span > span * span)
            return true;
    }
    return false;
}

bool transparency_test_spreading(struct transparency *transparency, struct filter *filter,
                                 const struct frame_context *frame, bool *spreads,
                                 struct error *error)
{
    struct queue *queue = frame->queue;
    struct surface *probe = &transparency->probe, *response = transparency->responses;
    struct frame_context probing = *frame;
    probing.from = probe;
    probing.to = response;
    int width = frame->from->width, height = frame->from->height;
    size_t count = (size_t)width * (size_t)height;
    uint32_t *pictures = error_allocate(4 * count * sizeof *pictures, error);
    uint64_t random = 1;
    for (size_t i = 0; pictures && i < count; i++)
        pictures[i] = random_below(&random, 2) ? 0xffffffff : 0xff000000;
    bool done = pictures && surface_reserve(probe, queue->compute, width, height, error) &&
                surface_reserve(response, queue->compute, width, height, error) &&
                surface_upload(probe, queue, pictures, error);
    for (size_t i = 0; done && i < 3; i++)
        done = (i == 0 || convert(transparency, queue, frame->from, probe,
                                  i == 1 ? FILL_BLACK : FILL_WHITE, true, error)) &&
               filter_enqueue(filter, &probing, error) &&
               surface_download(response, queue, pictures + (i + 1) * count, error);
    done = queue_finish(queue, error) && done;
    const uint8_t *bytes = (const uint8_t *)pictures;
    *spreads = done && has_spread(bytes, bytes + 4 * count, bytes + 8 * count, bytes + 12 * count,
                                  4 * count);
    free(pictures);
    return done;
}

void transparency_close(struct transparency *transparency)
{
    filter_close(&transparency->program);
    surface_release(&transparency->probe);
    for (int i = 0; i < TRANSPARENCY_PROBES; i++)
        surface_release(&transparency->responses[i]);
    *transparency = (struct transparency){0};
}
