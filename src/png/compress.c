#include "png/format.h"

#include <stdlib.h>

/* A row has a pixel of zeros before it, and room for a word at its last pixel. */
enum { ROW_MARGIN = 4, ROW_BYTES = 4 * FRAME_MAX_SIDE + 2 * ROW_MARGIN };

struct writing {
    uint8_t *next, *end; /* the room in the file */
    struct isal_zstream deflater;
    uint8_t working_memory[ISAL_DEF_LVL1_DEFAULT];
    uint8_t band[BAND_BYTES];
    uint8_t rows[2][ROW_BYTES];
};

static void put_number(uint8_t *place, size_t number)
{
    memcpy(place, &(uint32_t){htonl((uint32_t)number)}, 4);
}

/* Frames the contents that are in place already. */
static void close_chunk(struct writing *writing, const char *name, size_t bytes)
{
    put_number(writing->next, bytes);
    memcpy(writing->next + 4, name, 4);
    put_number(writing->next + CHUNK_HEAD + bytes, chunk_checksum(writing->next, bytes));
    writing->next += CHUNK_FRAME + bytes;
}

static void put_header(struct writing *writing, struct frame_shape shape, int channels)
{
    writing->next = mempcpy(writing->next, "\x89PNG\r\n\x1a\n", SIGNATURE_BYTES);
    uint8_t *header = memset(writing->next + CHUNK_HEAD, 0, HEADER_BYTES);
    put_number(header, (size_t)shape.width);
    put_number(header + 4, (size_t)shape.height);
    header[8] = 8;
    header[9] = (channels >= 3 ? HAS_COLOUR : 0) | (channels == 4 ? HAS_ALPHA : 0);
    close_chunk(writing, "IHDR", HEADER_BYTES);
}

/* Each pixel's unwanted bytes are overwritten by the next. */
static void gather(const uint32_t *bgra, int width, int channels, uint8_t *row)
{
    for (int x = 0; x < width; x++, row += channels)
        put_number(row, bgra[x] << 8 | bgra[x] >> 24);
}

/* Paeth's predictor suits photographs and drawings alike. */
static void put_residuals(const uint8_t *restrict row, const uint8_t *restrict upper, int bytes,
                          int channels, uint8_t *restrict stored)
{
    *stored++ = BY_PAETH;
    for (int i = 0; i < bytes; i++)
        stored[i] = (uint8_t)(row[i] - paeth(row[i - channels], upper[i], upper[i - channels]));
}

static bool put_band(struct writing *writing, int bytes, bool last)
{
    struct isal_zstream *deflater = &writing->deflater;
    uint8_t *contents = writing->next + CHUNK_HEAD;
    deflater->next_in = writing->band;
    deflater->avail_in = (uint32_t)bytes;
    deflater->end_of_stream = last;
    deflater->next_out = contents;
    deflater->avail_out = (uint32_t)(writing->end - contents);
    if (isal_deflate(deflater) != COMP_OK || deflater->avail_out < 3 * CHUNK_FRAME)
        return false;
    if (deflater->next_out > contents)
        close_chunk(writing, "IDAT", (size_t)(deflater->next_out - contents));
    return true;
}

static bool put_rows(struct writing *writing, const struct frame *frame, int channels)
{
    isal_deflate_init(&writing->deflater);
    writing->deflater.level = 1;
    writing->deflater.level_buf = writing->working_memory;
    writing->deflater.level_buf_size = sizeof writing->working_memory;
    writing->deflater.gzip_flag = IGZIP_ZLIB;

    int width = frame->shape.width, row_bytes = 1 + width * channels, filled = 0;
    const uint32_t *bgra = (const uint32_t *)frame->data;
    for (int y = 0; y < frame->shape.height; y++, bgra += width, filled += row_bytes) {
        if (filled + row_bytes > BAND_BYTES) {
            if (!put_band(writing, filled, false))
                return false;
            filled = 0;
        }
        uint8_t *row = writing->rows[y % 2] + ROW_MARGIN;
        gather(bgra, width, channels, row);
        put_residuals(row, writing->rows[1 - y % 2] + ROW_MARGIN, row_bytes - 1, channels,
                      writing->band + filled);
    }
    return put_band(writing, filled, true);
}

bool png_compress(const struct frame *frame, int channels, struct buffer *file, struct error *error)
{
    /* Far more than noise grows by. Pages that are not written cost nothing. */
    size_t plain_bytes = (size_t)(1 + frame->shape.width * channels) * (size_t)frame->shape.height;
    struct writing *writing = buffer_resize(file, plain_bytes / 2 * 3 + 4096, error)
                                  ? error_allocate(sizeof *writing, error)
                                  : NULL;
    if (!writing)
        return false;
    writing->next = file->data;
    writing->end = file->data + file->bytes;
    put_header(writing, frame->shape, channels);
    bool done = put_rows(writing, frame, channels);
    if (done)
        close_chunk(writing, "IEND", 0);
    file->bytes = (size_t)(writing->next - file->data);
    free(writing);
    return done || error_fail(error, "ISA-L cannot compress the picture; write a .tif");
}
