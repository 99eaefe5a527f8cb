#include "adapters/jpeg/file.h"

#include "adapters/jpeg/guard.h"
#include "adapters/picture/exif.h"
#include "adapters/picture/profile.h"

#include <jerror.h>
#include <stdlib.h>
#include <string.h>

enum { QUALITY = 95, EXIF_MARKER = JPEG_APP0 + 1, PROFILE_MARKER = JPEG_APP0 + 2 };

static jpeg_saved_marker_ptr find_marker(const struct jpeg_decompress_struct *jpeg,
                                         const char *name)
{
    jpeg_saved_marker_ptr marker = jpeg->marker_list;
    size_t bytes = strlen(name) + 1;
    while (marker && (marker->data_length < bytes || memcmp(marker->data, name, bytes) != 0))
        marker = marker->next;
    return marker;
}

/* Finds the picture's end marker, or gives NULL. The decoder must have read the header. */
static const uint8_t *find_end(const struct jpeg_decompress_struct *jpeg)
{
    return memmem(jpeg->src->next_input_byte, jpeg->src->bytes_in_buffer, "\xff\xd9", 2);
}

/* A second picture right after the first means an MJPEG video. A photo that is followed by a depth
 * map or a preview has an MPF marker, and does not count. */
static bool another_picture_follows(const struct jpeg_decompress_struct *jpeg)
{
    enum { MAX_GAP = 256 };
    const uint8_t *end = find_end(jpeg);
    if (!end || find_marker(jpeg, "MPF"))
        return false;
    size_t rest = jpeg->src->bytes_in_buffer - (size_t)(end - jpeg->src->next_input_byte);
    return memmem(end, rest < MAX_GAP ? rest : MAX_GAP, "\xff\xd8\xff", 3);
}

/* libjpeg notices a plain scan that ends early. It misses that with arithmetic coding, and takes a
 * progressive picture that lacks its last scans for a coarse one. */
static bool lacks_detail(const struct jpeg_decompress_struct *jpeg)
{
    bool lacking = jpeg->arith_code;
    for (int i = 0; jpeg->progressive_mode && i < jpeg->num_components; i++)
        for (int k = 0; k < DCTSIZE2; k++)
            lacking |= jpeg->coef_bits[i][k] != 0;
    return lacking;
}

static bool read_metadata(struct jpeg_decompress_struct *jpeg, struct picture *picture,
                          struct error *error)
{
    picture->gray = jpeg->num_components == 1;
    picture->several = picture->plays = another_picture_follows(jpeg);
    JOCTET *profile = NULL;
    unsigned bytes = 0;
    bool done = !jpeg_read_icc_profile(jpeg, &profile, &bytes) ||
                picture_set_profile(picture, profile, bytes, error);
    free(profile);
    jpeg_saved_marker_ptr exif = find_marker(jpeg, "Exif");
    return done && (!exif || exif_read(exif->data, exif->data_length, picture, error));
}

/* JPEG files store CMYK inverted. */
static void convert_cmyk(struct picture *picture)
{
    for (size_t i = 0; i < picture->pixels.bytes; i++)
        picture->pixels.data[i] ^= 255;
    struct cmyk cmyk = cmyk_open(picture);
    cmyk_to_bgra(cmyk, picture->pixels.data, picture->pixels.bytes / 4);
    cmyk_close(cmyk);
}

static bool explain_failure(const struct guard *guard, struct error *error)
{
    int code = guard->messages.msg_code;
    if (code == JERR_OUT_OF_MEMORY)
        return error_memory(error);
    if (code == JERR_BAD_PRECISION || code == JERR_SOF_UNSUPPORTED || code == JERR_NOT_COMPILED ||
        code == JERR_CONVERSION_NOTIMPL || code == JERR_FRACT_SAMPLE_NOTIMPL)
        return picture_fail_unsupported("lossless, 12-bit or other rare sorts of JPEG", error);
    return picture_fail_damaged(code == JWRN_HIT_MARKER ? "cut short" : guard->error->text, error);
}

static bool read_file(struct jpeg_decompress_struct *jpeg, struct guard *guard,
                      const struct buffer *file, bool with_pixels, struct picture *picture,
                      struct error *error)
{
    if (setjmp(guard->escape))
        return explain_failure(guard, error);
    jpeg_create_decompress(jpeg);
    jpeg_mem_src(jpeg, file->data, file->bytes);
    jpeg_save_markers(jpeg, EXIF_MARKER, UINT16_MAX);
    jpeg_save_markers(jpeg, PROFILE_MARKER, UINT16_MAX);
    jpeg_read_header(jpeg, TRUE);
    if (!read_metadata(jpeg, picture, error) ||
        !picture_set_size(picture, jpeg->image_width, jpeg->image_height, with_pixels, error))
        return false;
    if (!with_pixels)
        return true;
    jpeg->out_color_space = jpeg->num_components == 4 ? JCS_CMYK : JCS_EXT_BGRA;
    bool ended = find_end(jpeg);
    jpeg_start_decompress(jpeg);
    if (!ended && lacks_detail(jpeg))
        return picture_fail_damaged("cut short", error);
    jpeg_file_read_rows(jpeg, picture->pixels.data);
    if (jpeg->out_color_space == JCS_CMYK)
        convert_cmyk(picture);
    return true;
}

void jpeg_file_read_rows(struct jpeg_decompress_struct *jpeg, uint8_t *pixels)
{
    while (jpeg->output_scanline < jpeg->output_height) {
        JSAMPROW row = pixels + (size_t)jpeg->output_scanline * jpeg->output_width * 4;
        jpeg_read_scanlines(jpeg, &row, 1);
    }
}

bool jpeg_file_read(const struct buffer *file, bool with_pixels, struct picture *picture,
                    struct error *error)
{
    struct guard guard;
    struct error cause;
    struct jpeg_decompress_struct jpeg = {.err = guard_init(&guard, &cause)};
    bool done = read_file(&jpeg, &guard, file, with_pixels, picture, error);
    jpeg_destroy_decompress(&jpeg);
    return done;
}

static bool write_file(struct jpeg_compress_struct *jpeg, struct guard *guard,
                       const struct picture *picture, uint8_t **data, unsigned long *bytes)
{
    struct exif_block exif;
    if (!exif_write(picture, &exif, guard->error))
        return false;
    if (setjmp(guard->escape))
        return false;
    jpeg_create_compress(jpeg);
    jpeg_mem_dest(jpeg, data, bytes);
    jpeg->image_width = (JDIMENSION)picture->shape.width;
    jpeg->image_height = (JDIMENSION)picture->shape.height;
    jpeg->input_components = 4;
    jpeg->in_color_space = JCS_EXT_BGRA;
    jpeg_set_defaults(jpeg);
    jpeg_set_colorspace(jpeg, picture->gray ? JCS_GRAYSCALE : JCS_YCbCr);
    jpeg_set_quality(jpeg, QUALITY, TRUE);
    jpeg_start_compress(jpeg, TRUE);
    if (exif.bytes)
        jpeg_write_marker(jpeg, EXIF_MARKER, exif.data, (unsigned)exif.bytes);
    if (picture->profile.bytes)
        jpeg_write_icc_profile(jpeg, picture->profile.data, (unsigned)picture->profile.bytes);
    while (jpeg->next_scanline < jpeg->image_height) {
        JSAMPROW row = picture->pixels.data + (size_t)jpeg->next_scanline * jpeg->image_width * 4;
        jpeg_write_scanlines(jpeg, &row, 1);
    }
    jpeg_finish_compress(jpeg);
    return true;
}

bool jpeg_file_write(const struct picture *picture, struct buffer *file, struct error *error)
{
    /* Where the buffer is too small, libjpeg allocates another. */
    uint8_t *data = file->data;
    unsigned long bytes = file->capacity;
    struct guard guard;
    struct jpeg_compress_struct jpeg = {.err = guard_init(&guard, error)};
    bool done = write_file(&jpeg, &guard, picture, &data, &bytes);
    jpeg_destroy_compress(&jpeg);
    if (done && data != file->data) {
        buffer_free(file);
        *file = (struct buffer){.data = data, .capacity = bytes};
    }
    file->bytes = done ? bytes : 0;
    return done;
}
