#include "pipeline/engine/person_test.h"

#include "analysis/analysis.h"

#include <string.h>

enum { WIDTH = 320, HEIGHT = 180, WALL_LEVEL = 160, CELLS = PEOPLE_ROWS * PEOPLE_COLUMNS };

/* The mask is only run, since it is made from the coarse map. */
static bool analyse(const struct frame_context *wall, float *people, struct error *error)
{
    struct filter coarse = {0}, mask = {0};
    struct frame_context frame = *wall;
    const struct compute *compute = frame.queue->compute;
    bool done =
        filter_open(&coarse, &(struct filter_spec){.type = &analysis_people}, false, compute,
                    error) &&
        filter_open(&mask, &(struct filter_spec){.type = &analysis_mask}, false, compute, error) &&
        filter_enqueue(&coarse, &frame, error);
    frame.analyses[ANALYSIS_PEOPLE] = done ? coarse.buffers[0] : NULL;
    done = done && filter_enqueue(&mask, &frame, error) &&
           opencl_check(clEnqueueReadBuffer(frame.queue->handle, coarse.buffers[0], CL_TRUE, 0,
                                            CELLS * sizeof *people, people, 0, NULL, NULL),
                        "read where people are", error);
    done = queue_finish(frame.queue, error) && done;
    filter_close(&coarse);
    filter_close(&mask);
    return done;
}

bool person_test_run(const struct compute_params *params, struct error *error)
{
    uint8_t pixels[WIDTH * HEIGHT * 4];
    float people[CELLS] = {0};
    memset(pixels, WALL_LEVEL, sizeof pixels);
    struct compute compute;
    struct queue queue = {0};
    struct surface wall = {0};
    bool done = compute_open(&compute, params, error) && queue_open(&queue, &compute, error) &&
                surface_reserve(&wall, &compute, WIDTH, HEIGHT, error) &&
                surface_upload(&wall, &queue, pixels, error) &&
                analyse(&(struct frame_context){.queue = &queue, .from = &wall}, people, error);
    queue_close(&queue);
    surface_release(&wall);
    compute_close(&compute);
    double sum = 0;
    for (int i = 0; i < CELLS; i++)
        sum += people[i];
    return done && (sum < CELLS / 4.0 ||
                    error_fail(error, "it takes a blank wall for a person on this device; update "
                                      "its driver, or choose another --device"));
}
