#include "base/numbers.h"
#include "png/format.h"

#include <stdlib.h>

struct reading {
    const uint8_t *next, *end; /* the chunks that are left */
    int width, height, channels;
    struct inflate_state inflater;
    uint8_t band[BAND_BYTES + 4];       /* with room to read a word at its last pixel */
    uint32_t no_row[FRAME_MAX_SIDE];    /* above the first */
    uint32_t residuals[FRAME_MAX_SIDE]; /* of one row, as BGRA */
};

static uint32_t number_at(const uint8_t *place)
{
    uint32_t number;
    memcpy(&number, place, sizeof number);
    return ntohl(number);
}

/* The contents of the next chunk, if it has this name and is sound. Before it may come others that
 * do not shape the pixels, whose names start with a small letter. */
static const uint8_t *take_chunk(struct reading *reading, const char *name, uint32_t *bytes)
{
    while (reading->end - reading->next >= CHUNK_FRAME) {
        const uint8_t *chunk = reading->next, *contents = chunk + CHUNK_HEAD;
        *bytes = number_at(chunk);
        if (*bytes > reading->end - chunk - CHUNK_FRAME)
            break;
        reading->next += CHUNK_FRAME + *bytes;
        if (memcmp(chunk + 4, name, 4) == 0)
            return number_at(contents + *bytes) == chunk_checksum(chunk, *bytes) ? contents : NULL;
        if (chunk[4] < 'a' || memcmp(chunk + 4, "tRNS", 4) == 0)
            break;
    }
    return NULL;
}

static bool read_header(struct reading *reading)
{
    uint32_t bytes;
    const uint8_t *header = take_chunk(reading, "IHDR", &bytes);
    if (!header || bytes != HEADER_BYTES)
        return false;
    int depth = header[8], sort = header[9], methods = header[10] | header[11] | header[12];
    reading->width = (int)number_at(header);
    reading->height = (int)number_at(header + 4);
    reading->channels = (sort & HAS_COLOUR ? 3 : 1) + (sort & HAS_ALPHA ? 1 : 0);
    return depth == 8 && (sort & ~(HAS_COLOUR | HAS_ALPHA)) == 0 && methods == 0;
}

/* Fills the band with this many bytes, or fewer where the data ends. -1 for damage. */
static long inflate_band(struct reading *reading, size_t bytes)
{
    struct inflate_state *inflater = &reading->inflater;
    inflater->next_out = reading->band;
    inflater->avail_out = (uint32_t)bytes;
    while (isal_inflate(inflater) == ISAL_DECOMP_OK) {
        if (inflater->avail_out == 0 || inflater->block_state == ISAL_BLOCK_FINISH)
            return inflater->next_out - reading->band;
        inflater->next_in = (uint8_t *)take_chunk(reading, "IDAT", &inflater->avail_in);
        if (!inflater->next_in)
            break;
    }
    return -1;
}

/* Each channel is predicted by itself, so they can take their final places first. */
static void spread(const uint8_t *stored, int channels, int width, uint32_t *bgra)
{
    for (int x = 0; x < width; x++, stored += channels) {
        uint32_t word = number_at(stored);
        bgra[x] =
            channels >= 3 ? word >> 8 | word << 24 : (word >> 24) * 0x010101 | (word >> 16) << 24;
    }
}

/* A pixel's channels in 16 bits each, so that one operation serves them all. */
union wide {
    uint64_t all;
    int16_t each[4];
};

static const uint64_t low_bytes = 0x00ff00ff00ff00ff;

static uint64_t widen(uint64_t pixel)
{
    return (pixel | pixel << 24) & low_bytes;
}

static inline uint64_t predict(enum predictor by, union wide left, union wide above,
                               union wide corner)
{
    if (by == BY_PAETH) {
        union wide nearest;
        for (int i = 0; i < 4; i++)
            nearest.each[i] = paeth(left.each[i], above.each[i], corner.each[i]);
        return nearest.all;
    }
    return by == BY_MEAN    ? (left.all + above.all) >> 1 & low_bytes
           : by == BY_ABOVE ? above.all
           : by == BY_LEFT  ? left.all
                            : 0;
}

static inline void restore_by(enum predictor by, const struct reading *reading,
                              const uint32_t *upper, uint32_t *row)
{
    uint32_t opaque = reading->channels % 2 ? 0xff000000 : 0;
    union wide left = {0}, corner = {0};
    for (int x = 0, width = reading->width; x < width; x++) {
        union wide above = {widen(upper[x])};
        left.all = (widen(reading->residuals[x]) + predict(by, left, above, corner)) & low_bytes;
        corner = above;
        row[x] = (uint32_t)(left.all | left.all >> 24) | opaque;
    }
}

/* Each case gets a loop of its own. */
static bool restore(int by, const struct reading *reading, const uint32_t *upper, uint32_t *row)
{
    switch (by) {
    case BY_NOTHING:
        restore_by(BY_NOTHING, reading, upper, row);
        return true;
    case BY_LEFT:
        restore_by(BY_LEFT, reading, upper, row);
        return true;
    case BY_ABOVE:
        restore_by(BY_ABOVE, reading, upper, row);
        return true;
    case BY_MEAN:
        restore_by(BY_MEAN, reading, upper, row);
        return true;
    case BY_PAETH:
        restore_by(BY_PAETH, reading, upper, row);
        return true;
    default:
        return false;
    }
}

static bool read_rows(struct reading *reading, uint32_t *row)
{
    int row_bytes = 1 + reading->width * reading->channels;
    const uint32_t *upper = reading->no_row;
    isal_inflate_init(&reading->inflater);
    reading->inflater.crc_flag = ISAL_ZLIB;
    for (int left = reading->height, rows; left > 0; left -= rows) {
        rows = min_int(left, BAND_BYTES / row_bytes);
        int bytes = rows * row_bytes;
        if (inflate_band(reading, (size_t)bytes) != bytes)
            return false;
        for (int at = 0; at < bytes; at += row_bytes, upper = row, row += reading->width) {
            spread(reading->band + at + 1, reading->channels, reading->width, reading->residuals);
            if (!restore(reading->band[at], reading, upper, row))
                return false;
        }
    }
    /* The stream's checksum comes last. */
    return inflate_band(reading, 1) == 0 && take_chunk(reading, "IEND", &(uint32_t){0});
}

bool png_decompress(const struct buffer *file, struct buffer *pixels, bool *gray)
{
    struct reading *reading = calloc(1, sizeof *reading);
    if (!reading)
        return false;
    reading->next = file->data + SIGNATURE_BYTES;
    reading->end = file->data + file->bytes;
    struct error unsaid;
    bool done =
        read_header(reading) &&
        buffer_resize(pixels, (size_t)reading->width * (size_t)reading->height * 4, &unsaid) &&
        read_rows(reading, (uint32_t *)pixels->data);
    *gray = reading->channels == 1;
    free(reading);
    return done;
}
