/* The module "png". libpng decodes the pixels. It would read the chunks after them only by decoding
 * too, so metadata is taken from the chunks directly. */
#include "adapters/picture/exif.h"
#include "adapters/picture/profile.h"
#include "adapters/picture/rgba.h"
#include "adapters/png/chunks.h"
#include "adapters/png/compress.h"
#include "base/tone_map.h"

#include <png.h>
#include <string.h>
#include <zlib.h>

static void give_up(png_structp png, png_const_charp cause)
{
    picture_fail_damaged(cause, png_get_error_ptr(png));
    png_longjmp(png, 1);
}

/* Many good files cause warnings, so those are ignored. */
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

static bool read_rows(png_structp png, png_infop info, struct picture *picture)
{
    if (setjmp(png_jmpbuf(png)))
        return false;
    png_set_keep_unknown_chunks(png, PNG_HANDLE_CHUNK_NEVER, NULL, -1); /* skips the metadata */
    png_read_info(png, info);
    picture->deep = png_get_bit_depth(png, info) > 8;
    picture->shape.transparent = png_get_color_type(png, info) & PNG_COLOR_MASK_ALPHA ||
                                 png_get_valid(png, info, PNG_INFO_tRNS);
    png_set_expand(png);
    png_set_scale_16(png);
    png_set_gray_to_rgb(png);
    png_set_bgr(png);
    png_set_add_alpha(png, UINT16_MAX, PNG_FILLER_AFTER);
    int passes = png_set_interlace_handling(png);
    png_read_update_info(png, info);
    struct frame_plane plane = frame_shape_layout(picture->shape).planes[0];
    for (int row = 0; row < passes * plane.rows; row++)
        png_read_row(png, picture->pixels.data + (size_t)(row % plane.rows) * plane.row_bytes,
                     NULL);
    return true;
}

static bool read_pixels(const struct buffer *file, struct picture *picture, struct error *error)
{
    struct buffer rest = *file;
    png_structp png = png_create_read_struct(PNG_LIBPNG_VER_STRING, error, give_up, ignore_warning);
    png_infop info = png_create_info_struct(png);
    png_set_read_fn(png, &rest, take_bytes);
    bool done = info ? read_rows(png, info, picture) : error_memory(error);
    png_destroy_read_struct(&png, &info, NULL);
    return done;
}

/* A profile that does not inflate is ignored, as viewers do. */
static bool inflate_profile(struct chunk chunk, struct buffer *profile, struct error *error)
{
    uLongf bytes = 4 << 20;
    size_t start = strnlen((const char *)chunk.data, chunk.bytes) + 2; /* past name and method */
    if (!buffer_resize(profile, bytes, error))
        return false;
    bool whole = start < chunk.bytes &&
                 uncompress(profile->data, &bytes, chunk.data + start, chunk.bytes - start) == Z_OK;
    profile->bytes = whole ? bytes : 0;
    return true;
}

static int code_at(struct chunk codes, size_t at)
{
    return codes.data && at < codes.bytes ? codes.data[at] : 0;
}

static bool read_colours(const struct buffer *file, struct picture *picture, struct error *error)
{
    struct chunk profile = chunk_find(file, "iCCP"), codes = chunk_find(file, "cICP");
    if (profile.data && !inflate_profile(profile, &picture->profile, error))
        return false;
    if (profile.data || codes.data || chunk_find(file, "sRGB").data)
        return profile_follow_codes(picture, code_at(codes, 0), code_at(codes, 1), error);
    struct primaries primaries = profile_primaries(1);
    struct chunk points = chunk_find(file, "cHRM");
    for (size_t i = 0; points.data && i < 8; i++)
        primaries.xy[i] = chunk_number(points, 4 * i) / 1e5;
    uint32_t gamma = chunk_number(chunk_find(file, "gAMA"), 0);
    return profile_make(picture, primaries, gamma ? 1e5 / gamma : 0, error);
}

/* Screenshots of HDR screens say in a cICP chunk that they are HDR. */
static bool map_tones(const struct buffer *file, struct picture *picture, struct error *error)
{
    struct chunk codes = chunk_find(file, "cICP");
    struct rgba_rows rows = {.data = picture->pixels.data,
                             .stride = 4 * picture->shape.width,
                             .bits = 8,
                             .blue_first = true,
                             .primaries = code_at(codes, 0),
                             .transfer = code_at(codes, 1)};
    return !tone_map_is_hdr(rows.transfer) || rgba_copy(&rows, picture, error);
}

static bool read_file(const struct buffer *file, bool with_pixels, struct picture *picture,
                      struct error *error)
{
    struct chunk header = chunk_find(file, "IHDR"), end = chunk_find(file, "IEND");
    if (!picture_set_size(picture, chunk_number(header, 0), chunk_number(header, 4), with_pixels,
                          error))
        return false;
    if (!end.data)
        return picture_fail_damaged("cut short", error);
    size_t rest = file->bytes - (size_t)(end.data - file->data);
    bool followed =
        rest >= 4 + SIGNATURE_BYTES && !memcmp(end.data + 4, PNG_SIGNATURE, SIGNATURE_BYTES);
    picture->several = picture->plays = followed || chunk_number(chunk_find(file, "acTL"), 0) > 1;
    picture->gray = !(chunk_number(header, 6) & PNG_COLOR_MASK_COLOR);
    picture->ours = png_is_ours(file);
    struct chunk exif = chunk_find(file, "eXIf");
    return (!exif.data || exif_read(exif.data, exif.bytes, picture, error)) &&
           read_colours(file, picture, error) &&
           (!with_pixels || (read_pixels(file, picture, error) && map_tones(file, picture, error)));
}

MODULE_TABLE const struct picture_module camfilter_png = {read_file, png_compress};
