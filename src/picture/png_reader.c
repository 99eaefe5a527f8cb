#include "picture/png_reader.h"

#include <png.h>
#include <string.h>

static void give_up(png_structp png, png_const_charp cause)
{
    error_set(png_get_error_ptr(png), EXIT_FAILED, "it is damaged (%s); get another copy", cause);
    png_longjmp(png, 1);
}

/* Many a good file has some. */
static void ignore_warning(png_structp png, png_const_charp text)
{
    (void)png, (void)text;
}

static void take_bytes(png_structp png, png_bytep data, size_t bytes)
{
    struct buffer *rest = png_get_io_ptr(png);
    if (bytes > rest->bytes)
        png_error(png, "cut short");
    memcpy(data, rest->data, bytes);
    rest->data += bytes;
    rest->bytes -= bytes;
}

static bool read_rows(png_structp png, png_infop info, uint8_t *pixels, struct picture *picture)
{
    if (setjmp(png_jmpbuf(png)))
        return false;
    png_set_keep_unknown_chunks(png, PNG_HANDLE_CHUNK_NEVER, NULL, -1); /* all but the pixels' */
    png_read_info(png, info);
    picture->gray = png_get_color_type(png, info) == PNG_COLOR_TYPE_GRAY;
    picture->deep = png_get_bit_depth(png, info) > 8;
    png_set_expand(png);
    png_set_scale_16(png);
    png_set_gray_to_rgb(png);
    png_set_bgr(png);
    png_set_add_alpha(png, UINT16_MAX, PNG_FILLER_AFTER);
    int passes = png_set_interlace_handling(png);
    png_read_update_info(png, info);
    struct frame_plane plane = frame_shape_layout(picture->shape).planes[0];
    if (png_get_rowbytes(png, info) != plane.row_bytes)
        png_error(png, "two sizes");
    for (int row = 0; row < passes * plane.rows; row++)
        png_read_row(png, pixels + (size_t)(row % plane.rows) * plane.row_bytes, NULL);
    return true;
}

bool png_reader_decode(const struct buffer *file, struct buffer *pixels, struct picture *picture,
                       struct error *error)
{
    if (!buffer_resize(pixels, frame_shape_bytes(picture->shape), error))
        return false;
    picture->data = pixels->data;
    struct buffer rest = *file;
    png_structp png = png_create_read_struct(PNG_LIBPNG_VER_STRING, error, give_up, ignore_warning);
    png_infop info = png_create_info_struct(png);
    png_set_read_fn(png, &rest, take_bytes);
    bool done = info ? read_rows(png, info, pixels->data, picture) : error_memory(error);
    png_destroy_read_struct(&png, &info, NULL);
    return done;
}
