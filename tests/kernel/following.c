/* `follow` as a filter, on maps of the test's own. tests/unit/test_follow.c has its operator. */
#include "filter/kinds/follow_people.h"
#include "rig.h"
#include "trial.h"

#include <stdlib.h>

enum { WIDTH = 256, HEIGHT = 144 };

struct shooting {
    struct trial *trial;
    struct step step;
    uint8_t room[HEIGHT][WIDTH][4], result[HEIGHT][WIDTH][4];
};

/* Films somebody who stands at this column of the map, or nobody for -1. Blue and green tell where
 * in the room a pixel is. */
static void shoot(struct shooting *shooting, double time, int column)
{
    float map[PEOPLE_CELLS];
    for (int i = 0; i < PEOPLE_CELLS; i++)
        map[i] = (float)(column >= 0 && abs(i % PEOPLE_COLUMNS - column) < 8 &&
                         i / PEOPLE_COLUMNS >= 30);
    for (int i = 0; i < WIDTH * HEIGHT; i++)
        memcpy(shooting->room[i / WIDTH][i % WIDTH],
               (uint8_t[]){(uint8_t)(i % WIDTH), (uint8_t)(i / WIDTH), 0, 255}, 4);
    struct frame_context frame = {.queue = &shooting->trial->queue, .time = time};
    frame.analyses[ANALYSIS_PEOPLE] = rig_buffer(frame.queue, map, sizeof map);
    rig_filter_in(frame, &shooting->step, (struct picture){**shooting->room, WIDTH, HEIGHT},
                  **shooting->result);
    opencl_release_memory(&frame.analyses[ANALYSIS_PEOPLE]);
}

/* So small a picture allows a factor of 1.25, which leaves out 51 columns. */
static void assert_view_starts_at(const struct shooting *shooting, unsigned left)
{
    assert_in_range(shooting->result[0][0][0] + 1, left, left + 2);
    assert_in_range(shooting->result[0][WIDTH - 1][0], left + 203, left + 205);
}

KERNEL_TEST(follow_over_frames)
{
    struct trial *trial = *state;
    if (trial->scope == TINY)
        skip();
    struct error error;
    struct filter_spec spec = {.type = &filter_follow};
    struct shooting *shooting = error_allocate(sizeof *shooting, &error);
    struct filter *filter = &shooting->step.parts[STEP_FILTER];
    shooting->trial = trial;
    filter_spec_complete(&spec);
    assert_works(filter_open(filter, &spec, false, &trial->compute, &error));

    shoot(shooting, 100, 100);
    assert_view_starts_at(shooting, 51);
    for (int tenths = 1; tenths <= 20; tenths++)
        shoot(shooting, 100 + tenths / 10.0, 20);
    assert_view_starts_at(shooting, 0);

    /* The next picture of a folder is framed at once. */
    filter->age = 0;
    shoot(shooting, 0, 100);
    assert_view_starts_at(shooting, 51);

    for (int seconds = 1; seconds <= 6; seconds++)
        shoot(shooting, seconds, -1);
    assert_true(memcmp(shooting->room, shooting->result, sizeof shooting->room) == 0);
    step_close(&shooting->step);
    free(shooting);
}
