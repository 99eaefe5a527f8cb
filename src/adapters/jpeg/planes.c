#include "adapters/jpeg/planes.h"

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

enum pixel_format planes_format(const struct jpeg_decompress_struct *jpeg)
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

/* A band is one plane's part of a row of blocks. libjpeg writes whole blocks, so where they
 * overhang the plane it writes into spare memory, and the part that fits is copied from there. */
struct band {
    uint8_t *start;
    struct frame_plane plane;
    int height;
    bool overhangs;
    JSAMPARRAY spare;
    JSAMPROW rows[MAX_BAND_ROWS];
};

static uint8_t *row_in(const struct band *band, int y)
{
    return band->start + band->plane.offset + (size_t)y * band->plane.row_bytes;
}

static void aim_band(struct band *band, int index)
{
    for (int i = 0, y = index * band->height; i < band->height; i++, y++)
        band->rows[i] = band->overhangs || y >= band->plane.rows ? band->spare[i] : row_in(band, y);
}

static void trim_band(const struct band *band, int index)
{
    for (int i = 0, y = index * band->height; i < band->height && y < band->plane.rows; i++, y++)
        memcpy(row_in(band, y), band->spare[i], band->plane.row_bytes);
}

void planes_read(struct jpeg_decompress_struct *jpeg, struct frame *frame)
{
    struct frame_layout layout = frame_shape_layout(frame->shape);
    struct band bands[FRAME_MAX_PLANES];
    JSAMPARRAY planes[FRAME_MAX_PLANES];
    int count = jpeg->num_components;
    for (int i = 0; i < count; i++) {
        JDIMENSION width = jpeg->comp_info[i].width_in_blocks * DCTSIZE;
        int height = jpeg->comp_info[i].v_samp_factor * DCTSIZE;
        bands[i] = (struct band){
            .start = frame->data,
            .plane = layout.planes[i],
            .height = height,
            .overhangs = width != layout.planes[i].row_bytes,
            .spare =
                jpeg->mem->alloc_sarray((j_common_ptr)jpeg, JPOOL_IMAGE, width, (JDIMENSION)height),
        };
        planes[i] = bands[i].rows;
    }
    for (int index = 0; index < (int)jpeg->total_iMCU_rows; index++) {
        for (int i = 0; i < count; i++)
            aim_band(&bands[i], index);
        jpeg_read_raw_data(jpeg, planes, MAX_BAND_ROWS);
        for (int i = 0; i < count; i++)
            if (bands[i].overhangs)
                trim_band(&bands[i], index);
    }
}
