/* The module "webp": libwebp. Pictures are written without loss. */
#include "adapters/picture/exif.h"

#include <string.h>
#include <webp/demux.h>
#include <webp/encode.h>
#include <webp/mux.h>

/* The result points into the file, and has no bytes if there is no such chunk. */
static WebPData find_chunk(const WebPDemuxer *demuxer, const char *name)
{
    WebPChunkIterator iterator;
    WebPData chunk =
        WebPDemuxGetChunk(demuxer, name, 1, &iterator) ? iterator.chunk : (WebPData){0};
    WebPDemuxReleaseChunkIterator(&iterator);
    return chunk;
}

static bool read_metadata(const WebPData *data, struct picture *picture, struct error *error)
{
    WebPDemuxer *demuxer = WebPDemux(data);
    if (!demuxer)
        return picture_fail_damaged("cut short, or with a broken header", error);
    picture->several = WebPDemuxGetI(demuxer, WEBP_FF_FRAME_COUNT) > 1;
    WebPData profile = find_chunk(demuxer, "ICCP"), exif = find_chunk(demuxer, "EXIF");
    WebPDemuxDelete(demuxer);
    return (!profile.size || picture_set_profile(picture, profile.bytes, profile.size, error)) &&
           (!exif.size || exif_read(exif.bytes, exif.size, picture, error));
}

/* The decoder for animations takes still pictures too, and places a frame on its canvas. */
static bool read_pixels(const WebPData *data, struct picture *picture, struct error *error)
{
    WebPAnimDecoder *decoder =
        WebPAnimDecoderNew(data, &(WebPAnimDecoderOptions){.color_mode = MODE_BGRA});
    if (!decoder)
        return error_memory(error);
    uint8_t *canvas;
    bool decoded = WebPAnimDecoderGetNext(decoder, &canvas, &(int){0});
    if (decoded)
        memcpy(picture->pixels.data, canvas, picture->pixels.bytes);
    WebPAnimDecoderDelete(decoder);
    picture->shape.transparent = true;
    return decoded || picture_fail_damaged("its pixels do not decode", error);
}

static bool read_file(const struct buffer *file, bool with_pixels, struct picture *picture,
                      struct error *error)
{
    WebPData data = {file->data, file->bytes};
    int width = 0, height = 0;
    WebPGetInfo(data.bytes, data.size, &width, &height);
    return picture_set_size(picture, width, height, with_pixels, error) &&
           read_metadata(&data, picture, error) &&
           (!with_pixels || read_pixels(&data, picture, error));
}

static bool add_chunk(WebPMux *mux, const char *name, const uint8_t *data, size_t bytes)
{
    return WebPMuxSetChunk(mux, name, &(WebPData){data, bytes}, false) == WEBP_MUX_OK;
}

static bool write_file(const struct picture *picture, struct buffer *file, struct error *error)
{
    int width = picture->shape.width, height = picture->shape.height;
    if (width > WEBP_MAX_DIMENSION || height > WEBP_MAX_DIMENSION)
        return error_fail(error, "WebP holds %d pixels a side at most, and not %dx%d; write a .png",
                          WEBP_MAX_DIMENSION, width, height);
    struct exif_block exif;
    if (!exif_write(picture, &exif, error))
        return false;
    uint8_t *plain = NULL;
    size_t bytes = WebPEncodeLosslessBGRA(picture->pixels.data, width, height, 4 * width, &plain);
    WebPMux *mux = bytes ? WebPMuxCreate(&(WebPData){plain, bytes}, false) : NULL;
    WebPData whole = {0};
    const struct buffer *profile = &picture->profile;
    bool done =
        mux && (!profile->bytes || add_chunk(mux, "ICCP", profile->data, profile->bytes)) &&
        (!exif.bytes ||
         add_chunk(mux, "EXIF", exif.data + sizeof EXIF_PREFIX, exif.bytes - sizeof EXIF_PREFIX)) &&
        WebPMuxAssemble(mux, &whole) == WEBP_MUX_OK && buffer_resize(file, whole.size, error);
    if (done)
        memcpy(file->data, whole.bytes, whole.size);
    WebPDataClear(&whole);
    WebPMuxDelete(mux);
    WebPFree(plain);
    return done || error_memory(error);
}

MODULE_TABLE const struct picture_module camfilter_webp = {read_file, write_file};
