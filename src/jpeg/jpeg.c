#include "jpeg/guard.h"
#include "jpeg/picture.h"

#include <string.h>

enum { MAX_BAND_ROWS = MAX_SAMP_FACTOR * DCTSIZE };

static bool is_sampled(const struct jpeg_decompress_struct *jpeg, int across, int down)
{
    for (int i = 0; i < jpeg->num_components; i++)
        if (jpeg->comp_info[i].h_samp_factor * (i ? across : 1) != jpeg->max_h_samp_factor ||
            jpeg->comp_info[i].v_samp_factor * (i ? down : 1) != jpeg->max_v_samp_factor)
            return false;
    return true;
}

static enum pixel_format format_of(const struct jpeg_decompress_struct *jpeg)
{
    if (jpeg->jpeg_color_space == JCS_GRAYSCALE)
        return PIXEL_GRAY;
    if (jpeg->jpeg_color_space != JCS_YCbCr)
        return PIXEL_BGRA;
    return is_sampled(jpeg, 2, 1)   ? PIXEL_I422
           : is_sampled(jpeg, 2, 2) ? PIXEL_I420
           : is_sampled(jpeg, 1, 1) ? PIXEL_I444
                                    : PIXEL_BGRA;
}

/* One plane's part of a row of blocks. libjpeg writes whole blocks, so rows that those overhang go
 * to spare memory. */
struct band {
    struct frame_plane plane;
    int height;
    bool overhangs;
    JSAMPARRAY spare;
    JSAMPROW rows[MAX_BAND_ROWS];
};

static uint8_t *row_in(const struct frame *frame, const struct band *band, int y)
{
    return frame->data + band->plane.offset + (size_t)y * band->plane.row_bytes;
}

static void aim_band(struct band *band, const struct frame *frame, int index)
{
    for (int i = 0, y = index * band->height; i < band->height; i++, y++)
        band->rows[i] =
            band->overhangs || y >= band->plane.rows ? band->spare[i] : row_in(frame, band, y);
}

static void trim_band(const struct band *band, struct frame *frame, int index)
{
    for (int i = 0, y = index * band->height; i < band->height && y < band->plane.rows; i++, y++)
        memcpy(row_in(frame, band, y), band->spare[i], band->plane.row_bytes);
}

static void read_planes(struct jpeg_decompress_struct *jpeg, struct frame *frame)
{
    struct frame_layout layout = frame_shape_layout(frame->shape);
    struct band bands[FRAME_MAX_PLANES];
    JSAMPARRAY planes[FRAME_MAX_PLANES];
    for (int i = 0; i < layout.plane_count; i++) {
        JDIMENSION width = jpeg->comp_info[i].width_in_blocks * DCTSIZE;
        bands[i] = (struct band){
            .plane = layout.planes[i],
            .height = jpeg->comp_info[i].v_samp_factor * DCTSIZE,
            .overhangs = width != layout.planes[i].row_bytes,
            .spare = jpeg->mem->alloc_sarray((j_common_ptr)jpeg, JPOOL_IMAGE, width, MAX_BAND_ROWS),
        };
        planes[i] = bands[i].rows;
    }
    for (int index = 0; jpeg->output_scanline < jpeg->output_height; index++) {
        for (int i = 0; i < layout.plane_count; i++)
            aim_band(&bands[i], frame, index);
        jpeg_read_raw_data(jpeg, planes, MAX_BAND_ROWS);
        for (int i = 0; i < layout.plane_count; i++)
            if (bands[i].overhangs)
                trim_band(&bands[i], frame, index);
    }
}

static enum jpeg_result read_picture(struct jpeg_decompress_struct *jpeg, struct guard *guard,
                                     const uint8_t *data, size_t bytes, struct pool *pool,
                                     struct frame **frame)
{
    if (setjmp(guard->escape))
        return JPEG_DAMAGED;
    jpeg_create_decompress(jpeg);
    jpeg_mem_src(jpeg, data, bytes);
    jpeg_read_header(jpeg, TRUE);
    struct frame_shape shape = {.format = format_of(jpeg),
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
        read_planes(jpeg, *frame);
    else
        picture_read_rows(jpeg, (*frame)->data);
    return JPEG_DECODED;
}

static enum jpeg_result decode(const uint8_t *data, size_t bytes, struct pool *pool,
                               struct frame **frame, struct error *error)
{
    /* A decoder that was kept would use one frame's Huffman tables for a next that has none. */
    struct guard guard;
    struct jpeg_decompress_struct jpeg = {.err = guard_init(&guard, error)};
    *frame = NULL;
    enum jpeg_result result = read_picture(&jpeg, &guard, data, bytes, pool, frame);
    jpeg_destroy_decompress(&jpeg);
    if (result != JPEG_DECODED)
        frame_release(frame);
    return result;
}

const struct jpeg_module camfilter_jpeg = {
    .decode = decode, .decompress = picture_decompress, .compress = picture_compress};
