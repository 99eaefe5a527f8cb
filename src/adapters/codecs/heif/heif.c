/* The module "heif": HEIC through libheif, which also crops, turns and mirrors the picture. */
#include "adapters/picture/exif.h"
#include "adapters/picture/profile.h"
#include "adapters/picture/rgba.h"
#include "base/tone_map.h"

#include <libheif/heif.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>

static void load_decoders(void)
{
    heif_init(NULL);
}

static bool check(struct heif_error result, struct error *error)
{
    switch (result.code) {
    case heif_error_Ok:
        return true;
    case heif_error_Memory_allocation_error:
    case heif_error_Unsupported_feature:
    case heif_error_Unsupported_filetype:
    case heif_error_Plugin_loading_error:
        return error_fail(error,
                          "libheif cannot decode it (%s); convert it to PNG with another "
                          "program",
                          result.message);
    default:
        return picture_fail_damaged(result.message, error);
    }
}

/* EXIF data starts with the number of further bytes to skip. Its orientation only repeats what
 * libheif has applied already. */
static bool read_date(struct heif_image_handle *handle, struct picture *picture,
                      struct error *error)
{
    heif_item_id id;
    if (heif_image_handle_get_list_of_metadata_block_IDs(handle, "Exif", &id, 1) == 0)
        return true;
    size_t bytes = heif_image_handle_get_metadata_size(handle, id);
    uint8_t *data = error_allocate(bytes + 4, error);
    if (!data)
        return false;
    bool done = check(heif_image_handle_get_metadata(handle, id, data), error);
    size_t start = 4 + (size_t)(data[2] << 8 | data[3]);
    done = done && (start >= bytes || exif_read(data + start, bytes - start, picture, error));
    picture->orientation = (struct orientation){0};
    free(data);
    return done;
}

/* Reads the colour profile, and notes the H.273 codes of the colours in `rows`. */
static bool read_colours(struct heif_image_handle *handle, struct rgba_rows *rows,
                         struct picture *picture, struct error *error)
{
    struct heif_color_profile_nclx *codes;
    if (heif_image_handle_get_nclx_color_profile(handle, &codes).code == heif_error_Ok) {
        rows->primaries = (int)codes->color_primaries;
        rows->transfer = (int)codes->transfer_characteristics;
        heif_nclx_color_profile_free(codes);
    }
    size_t bytes = heif_image_handle_get_raw_color_profile_size(handle);
    return (bytes == 0 ||
            (buffer_resize(&picture->profile, bytes, error) &&
             check(heif_image_handle_get_raw_color_profile(handle, picture->profile.data),
                   error))) &&
           profile_follow_codes(picture, rows->primaries, rows->transfer, error);
}

static bool read_pixels(struct heif_image_handle *handle, struct rgba_rows *rows,
                        struct picture *picture, struct error *error)
{
    picture->shape.transparent = heif_image_handle_has_alpha_channel(handle);
    picture->deep = heif_image_handle_get_luma_bits_per_pixel(handle) > 8;
    /* Only tone mapping gains from more than 8 bits, which libheif 1.15 cannot mirror. */
    bool wide = picture->deep && tone_map_is_hdr(rows->transfer);
    struct heif_decoding_options *options = heif_decoding_options_alloc();
    options->convert_hdr_to_8bit = !wide;
    enum heif_chroma layout =
        wide ? heif_chroma_interleaved_RRGGBBAA_LE : heif_chroma_interleaved_RGBA;
    struct heif_image *image = NULL;
    bool done =
        check(heif_decode_image(handle, &image, heif_colorspace_RGB, layout, options), error);
    heif_decoding_options_free(options);
    if (!done)
        return false;
    int stride;
    rows->data = heif_image_get_plane_readonly(image, heif_channel_interleaved, &stride);
    rows->stride = stride;
    rows->bits = wide ? heif_image_get_bits_per_pixel_range(image, heif_channel_interleaved) : 8;
    rows->premultiplied = heif_image_handle_is_premultiplied_alpha(handle);
    done = picture_set_size(picture, heif_image_get_width(image, heif_channel_interleaved),
                            heif_image_get_height(image, heif_channel_interleaved), true, error) &&
           rgba_copy(rows, picture, error);
    heif_image_release(image);
    return done;
}

static bool read_file(const struct buffer *file, bool with_pixels, struct picture *picture,
                      struct error *error)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, load_decoders);
    const char *brand = file->bytes >= 12 ? (const char *)file->data + 8 : "none";
    picture->plays = !memcmp(brand, "msf", 3) || !memcmp(brand, "hev", 3); /* a sequence */
    struct rgba_rows rows = {0};
    struct heif_context *context = heif_context_alloc();
    struct heif_image_handle *handle = NULL;
    bool done =
        check(heif_context_read_from_memory_without_copy(context, file->data, file->bytes, NULL),
              error) &&
        check(heif_context_get_primary_image_handle(context, &handle), error) &&
        picture_set_size(picture, heif_image_handle_get_width(handle),
                         heif_image_handle_get_height(handle), false, error) &&
        read_date(handle, picture, error) && read_colours(handle, &rows, picture, error) &&
        (!with_pixels || read_pixels(handle, &rows, picture, error));
    picture->several = picture->plays || heif_context_get_number_of_top_level_images(context) > 1;
    heif_image_handle_release(handle);
    heif_context_free(context);
    return done;
}

MODULE_TABLE const struct picture_module camfilter_heif = {.read = read_file};
