#include "adapters/jpeg/jpeg.h"

#include "adapters/jpeg/file.h"
#include "adapters/jpeg/guard.h"
#include "adapters/jpeg/planes.h"

static enum jpeg_result read_frame(struct jpeg_decompress_struct *jpeg, struct guard *guard,
                                   const uint8_t *data, size_t bytes, struct pool *pool,
                                   struct frame **frame)
{
    if (setjmp(guard->escape))
        return JPEG_DAMAGED;
    jpeg_create_decompress(jpeg);
    jpeg_mem_src(jpeg, data, bytes);
    jpeg_read_header(jpeg, TRUE);
    struct frame_shape shape = {.format = planes_format(jpeg),
                                .width = (int)jpeg->image_width,
                                .height = (int)jpeg->image_height,
                                .matrix = MATRIX_601,
                                .range = RANGE_FULL};
    if (!frame_size_check(shape.width, shape.height, guard->error))
        return JPEG_DAMAGED;
    *frame = pool_acquire(pool, shape, guard->error);
    if (!*frame)
        return JPEG_FAILED;
    jpeg->raw_data_out = shape.format != PIXEL_BGRA;
    jpeg->out_color_space = jpeg->raw_data_out ? jpeg->jpeg_color_space : JCS_EXT_BGRA;
    jpeg_start_decompress(jpeg);
    if (jpeg->raw_data_out)
        planes_read(jpeg, *frame);
    else
        jpeg_file_read_rows(jpeg, (*frame)->data);
    return JPEG_DECODED;
}

/* Each frame gets a new decoder. One that was kept would use a frame's Huffman tables for a later
 * frame that has none. */
static enum jpeg_result decode(const uint8_t *data, size_t bytes, struct pool *pool,
                               struct frame **frame, struct error *error)
{
    struct guard guard;
    struct jpeg_decompress_struct jpeg = {.err = guard_init(&guard, error)};
    *frame = NULL;
    enum jpeg_result result = read_frame(&jpeg, &guard, data, bytes, pool, frame);
    jpeg_destroy_decompress(&jpeg);
    if (result != JPEG_DECODED)
        frame_release(frame);
    return result;
}

const struct jpeg_module camfilter_jpeg = {.file = {jpeg_file_read, jpeg_file_write},
                                           .decode = decode};
