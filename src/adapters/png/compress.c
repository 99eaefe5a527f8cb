#include "adapters/png/compress.h"

#include "adapters/picture/exif.h"
#include "adapters/png/chunks.h"

#include <arpa/inet.h>
#include <isa-l/igzip_lib.h>
#include <stdlib.h>
#include <string.h>
#include <zlib.h>

/* A row has a pixel of zeros before it, and a pixel's room after it. */
enum { ROW_MARGIN = 4, ROW_BYTES = 4 * FRAME_MAX_SIDE + 2 * ROW_MARGIN };
/* Rows are compressed this many bytes at a time, which stay in the processor's cache. */
enum { BAND_BYTES = 1 << 18 };
enum { PAETH_PREDICTOR = 4 };

struct writing {
    struct buffer *file;
    struct isal_zstream deflater;
    uint8_t working_memory[ISAL_DEF_LVL1_DEFAULT];
    uint8_t band[BAND_BYTES];
    uint8_t rows[2][ROW_BYTES];
};

static void put_header(struct buffer *file, struct frame_shape shape, int channels)
{
    enum { HAS_COLOUR = 2, HAS_ALPHA = 4 };
    memcpy(file->data, PNG_SIGNATURE, file->bytes = SIGNATURE_BYTES);
    const uint32_t size[] = {htonl((uint32_t)shape.width), htonl((uint32_t)shape.height)};
    const uint8_t sort[5] = {8, (channels >= 3 ? HAS_COLOUR : 0) | (channels == 4 ? HAS_ALPHA : 0)};
    memcpy(mempcpy(chunk_begin(file), size, sizeof size), sort, sizeof sort);
    chunk_end(file, "IHDR", sizeof size + sizeof sort);
}

static bool put_metadata(struct buffer *file, const struct picture *picture, struct error *error)
{
    if (picture->profile.bytes) {
        static const char name_and_method[] = "profile\0";
        uLongf bytes = compressBound(picture->profile.bytes);
        if (compress(mempcpy(chunk_begin(file), name_and_method, sizeof name_and_method), &bytes,
                     picture->profile.data, picture->profile.bytes) != Z_OK)
            return error_memory(error);
        chunk_end(file, "iCCP", sizeof name_and_method + bytes);
    }
    struct exif_block exif;
    if (!exif_write(picture, &exif, error))
        return false;
    if (exif.bytes) {
        memcpy(chunk_begin(file), exif.data + sizeof EXIF_PREFIX, exif.bytes - sizeof EXIF_PREFIX);
        chunk_end(file, "eXIf", exif.bytes - sizeof EXIF_PREFIX);
    }
    return true;
}

/* The neighbour that is nearest to left + above - corner, in a form without branches. */
static int16_t paeth(int16_t left, int16_t above, int16_t corner)
{
    int16_t low = (int16_t)(left < above ? left : above);
    int16_t high = (int16_t)(left < above ? above : left);
    int16_t turn = (int16_t)(3 * corner - above - left);
    return (int16_t)(turn <= low ? high : turn >= high ? low : corner);
}

/* Paeth's predictor suits photographs and drawings alike. */
static void put_residuals(const uint8_t *restrict row, const uint8_t *restrict upper, int bytes,
                          int channels, uint8_t *restrict stored)
{
    *stored++ = PAETH_PREDICTOR;
    for (int i = 0; i < bytes; i++)
        stored[i] = (uint8_t)(row[i] - paeth(row[i - channels], upper[i], upper[i - channels]));
}

static bool put_band(struct writing *writing, int bytes, bool last)
{
    struct isal_zstream *deflater = &writing->deflater;
    struct buffer *file = writing->file;
    uint8_t *contents = chunk_begin(file);
    deflater->next_in = writing->band;
    deflater->avail_in = (uint32_t)bytes;
    deflater->end_of_stream = last;
    deflater->next_out = contents;
    deflater->avail_out = (uint32_t)(file->data + file->capacity - contents);
    if (isal_deflate(deflater) != COMP_OK || deflater->avail_out < 3 * CHUNK_FRAME)
        return false;
    if (deflater->next_out > contents)
        chunk_end(file, "IDAT", (size_t)(deflater->next_out - contents));
    return true;
}

static bool put_rows(struct writing *writing, const struct picture *picture, int channels)
{
    isal_deflate_init(&writing->deflater);
    writing->deflater.level = 1;
    writing->deflater.level_buf = writing->working_memory;
    writing->deflater.level_buf_size = sizeof writing->working_memory;
    writing->deflater.gzip_flag = IGZIP_ZLIB;

    int row_bytes = 1 + picture->shape.width * channels, filled = 0;
    for (int y = 0; y < picture->shape.height; y++, filled += row_bytes) {
        if (filled + row_bytes > BAND_BYTES) {
            if (!put_band(writing, filled, false))
                return false;
            filled = 0;
        }
        uint8_t *row = writing->rows[y % 2] + ROW_MARGIN;
        picture_pack_row(picture, y, channels, row);
        put_residuals(row, writing->rows[1 - y % 2] + ROW_MARGIN, row_bytes - 1, channels,
                      writing->band + filled);
    }
    return put_band(writing, filled, true);
}

bool png_compress(const struct picture *picture, struct buffer *file, struct error *error)
{
    /* Even noise needs far less room. Memory pages that are never written cost nothing. */
    int channels = picture_count_channels(picture);
    size_t plain_bytes =
        (size_t)(1 + picture->shape.width * channels) * (size_t)picture->shape.height;
    if (!buffer_resize(file, (plain_bytes + picture->profile.bytes) / 2 * 3 + 4096, error))
        return false;
    put_header(file, picture->shape, channels);
    struct writing *writing =
        put_metadata(file, picture, error) ? error_allocate(sizeof *writing, error) : NULL;
    if (!writing)
        return false;
    writing->file = file;
    bool done = put_rows(writing, picture, channels);
    if (done)
        chunk_end(file, "IEND", 0);
    free(writing);
    return done || error_fail(error, "ISA-L cannot compress the picture; write a .tif");
}

/* Our files have the zlib header of fast compression, and Paeth's predictor on every row. Other
 * writers choose one for each row, or a simpler one, and hardly ever Paeth's for the first row. */
bool png_is_ours(const struct buffer *file)
{
    struct chunk header = chunk_find(file, "IHDR"), pixels = chunk_find(file, "IDAT");
    uint32_t sort = chunk_number(header, 6) & 0xffff;
    size_t channels = sort == 0x800 ? 1 : sort == 0x802 ? 3 : sort == 0x806 ? 4 : 0;
    uint32_t level = chunk_number(pixels, 0) >> 16; /* it depends on ISA-L's version */
    if (!channels || (level != 0x7801 && level != 0x785e))
        return false;
    uint8_t rows[1 << 15];
    uLongf bytes = sizeof rows;
    uncompress(rows, &bytes, pixels.data, pixels.bytes);
    size_t at = 0;
    while (at < bytes && rows[at] == PAETH_PREDICTOR)
        at += 1 + channels * chunk_number(header, 0);
    return bytes > 0 && at >= bytes;
}
