#include "base/thread.h"
#include "jpeg/guard.h"
#include "jpeg/picture.h"
#include "jpeg/planes.h"
#include "jpeg/shortcut.h"

#include <math.h>

/* One frame. A second thread decodes it from the row of blocks `split` on, if it can. */
struct job {
    const uint8_t *data;
    size_t bytes;
    struct frame *frame;
    struct thread helper;
    int split;
    bool helped;
};

/* A decoder that was kept would use one frame's Huffman tables for a next that has none. */
static void read_header(struct jpeg_decompress_struct *jpeg, const struct job *job)
{
    jpeg_create_decompress(jpeg);
    jpeg_mem_src(jpeg, job->data, job->bytes);
    jpeg_read_header(jpeg, TRUE);
    jpeg->raw_data_out = planes_format(jpeg) != PIXEL_BGRA;
    jpeg->out_color_space = jpeg->raw_data_out ? jpeg->jpeg_color_space : JCS_EXT_BGRA;
}

static bool read_lower_part(struct jpeg_decompress_struct *jpeg, struct guard *guard,
                            const struct job *job)
{
    if (setjmp(guard->escape))
        return false;
    read_header(jpeg, job);
    jpeg_start_decompress(jpeg);
    int made_up;
    if (!shortcut_take(jpeg, job->split, &made_up))
        return false;
    planes_read(jpeg, NULL, 0, made_up);
    planes_read(jpeg, job->frame, job->split, (int)jpeg->total_iMCU_rows);
    return true;
}

/* Whatever stops it, the first thread meets too as it goes on, and judges. */
static void *help(void *argument)
{
    struct job *job = argument;
    struct guard guard;
    struct error ignored;
    struct jpeg_decompress_struct jpeg = {.err = guard_init(&guard, &ignored)};
    job->helped = read_lower_part(&jpeg, &guard, job);
    jpeg_destroy_decompress(&jpeg);
    return NULL;
}

static void read_planes(struct jpeg_decompress_struct *jpeg, struct job *job)
{
    job->split = shortcut_choose_row(jpeg);
    if (job->split > 0)
        thread_start_beside(&job->helper, help, job);
    planes_read(jpeg, job->frame, 0, job->split);
    thread_join(&job->helper, INFINITY);
    if (!job->helped)
        planes_read(jpeg, job->frame, job->split, (int)jpeg->total_iMCU_rows);
}

static enum jpeg_result read_frame(struct jpeg_decompress_struct *jpeg, struct guard *guard,
                                   struct job *job, struct pool *pool)
{
    if (setjmp(guard->escape))
        return JPEG_DAMAGED;
    read_header(jpeg, job);
    struct frame_shape shape = {.format = planes_format(jpeg),
                                .width = (int)jpeg->image_width,
                                .height = (int)jpeg->image_height,
                                .matrix = MATRIX_601,
                                .range = RANGE_FULL};
    if (!frame_size_check(shape.width, shape.height, guard->error))
        return JPEG_DAMAGED;
    job->frame = pool_acquire(pool, shape, guard->error);
    if (!job->frame)
        return JPEG_FAILED;
    jpeg_start_decompress(jpeg);
    if (jpeg->raw_data_out)
        read_planes(jpeg, job);
    else
        picture_read_rows(jpeg, job->frame->data);
    return JPEG_DECODED;
}

static enum jpeg_result decode(const uint8_t *data, size_t bytes, struct pool *pool,
                               struct frame **frame, struct error *error)
{
    struct guard guard;
    struct jpeg_decompress_struct jpeg = {.err = guard_init(&guard, error)};
    struct job job = {.data = data, .bytes = bytes};
    enum jpeg_result result = read_frame(&jpeg, &guard, &job, pool);
    thread_join(&job.helper, INFINITY);
    jpeg_destroy_decompress(&jpeg);
    if (result != JPEG_DECODED)
        frame_release(&job.frame);
    *frame = job.frame;
    return result;
}

const struct jpeg_module camfilter_jpeg = {
    .decode = decode, .decompress = picture_decompress, .compress = picture_compress};
