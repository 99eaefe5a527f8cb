#include "jpeg/picture.h"

#include "jpeg/guard.h"

#include <stdlib.h>

enum { QUALITY = 95 };

/* JPEG files hold their inks inverted. */
static void inks_to_bgra(uint8_t *pixel, size_t bytes)
{
    for (const uint8_t *end = pixel + bytes; pixel < end; pixel += 4) {
        int red = pixel[0], green = pixel[1], blue = pixel[2], white = pixel[3];
        pixel[0] = (uint8_t)((blue * white + 127) / 255);
        pixel[1] = (uint8_t)((green * white + 127) / 255);
        pixel[2] = (uint8_t)((red * white + 127) / 255);
        pixel[3] = 255;
    }
}

static bool read_file(struct jpeg_decompress_struct *jpeg, struct guard *guard,
                      const struct buffer *file, struct buffer *pixels)
{
    if (setjmp(guard->escape))
        return false;
    jpeg_create_decompress(jpeg);
    jpeg_mem_src(jpeg, file->data, file->bytes);
    jpeg_read_header(jpeg, TRUE);
    if (!frame_size_check((int)jpeg->image_width, (int)jpeg->image_height, guard->error) ||
        !buffer_resize(pixels, (size_t)jpeg->image_width * jpeg->image_height * 4, guard->error))
        return false;
    jpeg->out_color_space = jpeg->num_components == 4 ? JCS_CMYK : JCS_EXT_BGRA;
    jpeg_start_decompress(jpeg);
    picture_read_rows(jpeg, pixels->data);
    if (jpeg->out_color_space == JCS_CMYK)
        inks_to_bgra(pixels->data, pixels->bytes);
    return true;
}

void picture_read_rows(struct jpeg_decompress_struct *jpeg, uint8_t *pixels)
{
    while (jpeg->output_scanline < jpeg->output_height) {
        JSAMPROW row = pixels + (size_t)jpeg->output_scanline * jpeg->output_width * 4;
        jpeg_read_scanlines(jpeg, &row, 1);
    }
}

bool picture_decompress(const struct buffer *file, struct buffer *pixels, struct frame_shape *shape,
                        bool *gray, struct error *error)
{
    struct guard guard;
    struct jpeg_decompress_struct jpeg = {.err = guard_init(&guard, error)};
    bool done = read_file(&jpeg, &guard, file, pixels);
    *shape = (struct frame_shape){
        .format = PIXEL_BGRA, .width = (int)jpeg.image_width, .height = (int)jpeg.image_height};
    *gray = jpeg.num_components == 1;
    jpeg_destroy_decompress(&jpeg);
    return done;
}

static bool write_file(struct jpeg_compress_struct *jpeg, struct guard *guard,
                       const struct frame *frame, bool gray, uint8_t **data, unsigned long *bytes)
{
    if (setjmp(guard->escape))
        return false;
    jpeg_create_compress(jpeg);
    jpeg_mem_dest(jpeg, data, bytes);
    jpeg->image_width = (JDIMENSION)frame->shape.width;
    jpeg->image_height = (JDIMENSION)frame->shape.height;
    jpeg->input_components = 4;
    jpeg->in_color_space = JCS_EXT_BGRA;
    jpeg_set_defaults(jpeg);
    jpeg_set_colorspace(jpeg, gray ? JCS_GRAYSCALE : JCS_YCbCr);
    jpeg_set_quality(jpeg, QUALITY, TRUE);
    jpeg_start_compress(jpeg, TRUE);
    while (jpeg->next_scanline < jpeg->image_height) {
        JSAMPROW row = frame->data + (size_t)jpeg->next_scanline * jpeg->image_width * 4;
        jpeg_write_scanlines(jpeg, &row, 1);
    }
    jpeg_finish_compress(jpeg);
    return true;
}

bool picture_compress(const struct frame *frame, bool gray, struct buffer *file,
                      struct error *error)
{
    /* Where the buffer is too small, libjpeg allocates another. */
    uint8_t *data = file->data;
    unsigned long bytes = file->capacity;
    struct guard guard;
    struct jpeg_compress_struct jpeg = {.err = guard_init(&guard, error)};
    bool done = write_file(&jpeg, &guard, frame, gray, &data, &bytes);
    jpeg_destroy_compress(&jpeg);
    if (done && data != file->data) {
        buffer_free(file);
        *file = (struct buffer){.data = data, .capacity = bytes};
    }
    file->bytes = done ? bytes : 0;
    return done;
}
