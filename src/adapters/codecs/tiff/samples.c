#include "adapters/codecs/tiff/samples.h"

#include "adapters/picture/profile.h"
#include "base/numbers.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_CHANNELS = 5 };

struct samples {
    struct tiff_file *file;
    int photometric, bits, format, per_pixel;
    bool planar, tiled, premultiplied;
    int colours, channels;    /* the channels are the colours, and then alpha if there is any */
    int places[MAX_CHANNELS]; /* which of a pixel's samples each channel is */
    uint16_t *palette[3];
    int palette_shift;
    struct cmyk cmyk;
    double white;
    float least, most; /* of the colours that have been read, with white as 1 */

    uint32_t block_width, block_height; /* of a strip or a tile */
    size_t row_bytes, plane_bytes;
    struct buffer block;
    float rows[MAX_CHANNELS][FRAME_MAX_SIDE];
};

static double half_to_double(int half)
{
    int exponent = half >> 10 & 31;
    double size = ldexp((half & 1023) + (exponent ? 1024 : 0), max_int(exponent, 1) - 25);
    return half >> 15 ? -size : size;
}

/* libtiff leaves whole words in the host's byte order, and other depths packed from the top bit. */
static double sample_at(const struct samples *samples, const uint8_t *row, size_t index)
{
    size_t bits = (size_t)samples->bits;
    union {
        uint64_t integer;
        float single;
        double precise;
    } word = {0};
    if (bits % 8 == 0)
        memcpy(&word, row + index * bits / 8, bits / 8);
    for (size_t at = index * bits; bits % 8 && at < (index + 1) * bits; at++)
        word.integer = word.integer << 1 | ((row[at / 8] & 128 >> at % 8) != 0);
    if (samples->format == SAMPLEFORMAT_IEEEFP)
        return bits == 64   ? word.precise
               : bits == 32 ? word.single
                            : half_to_double((int)word.integer);
    bool negative = samples->format == SAMPLEFORMAT_INT && word.integer >> (bits - 1);
    return negative ? 0 : (double)word.integer;
}

static void read_channel(struct samples *samples, int channel, uint32_t y, int width)
{
    const uint8_t *row = samples->block.data + y * samples->row_bytes +
                         (samples->planar ? (size_t)channel * samples->plane_bytes : 0);
    size_t step = samples->planar ? 1 : (size_t)samples->per_pixel;
    size_t index = samples->planar ? 0 : (size_t)samples->places[channel];
    float *levels = samples->rows[channel], scale = (float)(1 / samples->white);
    if (samples->bits == 8 && samples->format != SAMPLEFORMAT_INT) {
        for (int x = 0; x < width; x++, index += step)
            levels[x] = (float)row[index] * scale;
        return;
    }
    for (int x = 0; x < width; x++, index += step) {
        levels[x] = (float)(sample_at(samples, row, index) / samples->white);
        if (isfinite(levels[x]) && channel < samples->colours) {
            samples->least = levels[x] < samples->least ? levels[x] : samples->least;
            samples->most = levels[x] > samples->most ? levels[x] : samples->most;
        }
    }
}

/* LogLuv, in which OpenCV saves floats by default, decodes to CIE XYZ. */
static void xyz_to_rgb(struct samples *samples, int width)
{
    float *first = samples->rows[0], *second = samples->rows[1], *third = samples->rows[2];
    for (int i = 0; i < width; i++) {
        float x = first[i], y = second[i], z = third[i];
        first[i] = 3.2405F * x - 1.5372F * y - 0.4985F * z;
        second[i] = -0.9693F * x + 1.876F * y + 0.0416F * z;
        third[i] = 0.0556F * x - 0.204F * y + 1.0573F * z;
    }
}

/* A NaN becomes 0. */
static uint8_t to_byte(float level)
{
    return (uint8_t)(level >= 1 ? 255 : level > 0 ? (double)level * 255 + 0.5 : 0);
}

static void convert_row(struct samples *samples, int width, uint8_t *bgra)
{
    const float *alpha =
        samples->channels > samples->colours ? samples->rows[samples->colours] : NULL;
    if (samples->photometric == PHOTOMETRIC_LOGLUV)
        xyz_to_rgb(samples, width);
    bool cmyk = samples->colours == 4;
    uint8_t inversion = samples->photometric == PHOTOMETRIC_MINISWHITE ? 255 : 0;
    for (int i = 0; i < max_int(samples->colours, 3); i++) {
        const float *levels = samples->rows[min_int(i, samples->colours - 1)];
        uint8_t *to = bgra + (cmyk ? i : 2 - i);
        for (int x = 0; x < width; x++, to += 4)
            if (samples->palette[0])
                *to = (uint8_t)(samples->palette[i][lround(levels[x] * samples->white)] >>
                                samples->palette_shift);
            else
                *to = to_byte(alpha && samples->premultiplied ? levels[x] / alpha[x] : levels[x]) ^
                      inversion;
    }
    if (cmyk)
        cmyk_to_bgra(samples->cmyk, bgra, (size_t)width);
    for (int x = 0; x < width; x++)
        bgra[4 * x + 3] = alpha ? to_byte(alpha[x]) : 255;
}

/* A sparse file leaves out the blocks that hold only zeros. */
static bool read_block(struct samples *samples, uint32_t x, uint32_t y, uint32_t rows)
{
    TIFF *tiff = samples->file->tiff;
    tmsize_t bytes =
        (tmsize_t)(samples->row_bytes * (samples->tiled ? samples->block_height : rows));
    for (int i = 0; i < (samples->planar ? samples->channels : 1); i++) {
        uint16_t plane = (uint16_t)samples->places[i];
        uint32_t index = samples->tiled ? TIFFComputeTile(tiff, x, y, 0, plane)
                                        : TIFFComputeStrip(tiff, y, plane);
        uint8_t *data =
            memset(samples->block.data + (size_t)i * samples->plane_bytes, 0, (size_t)bytes);
        if (TIFFGetStrileOffset(tiff, index) == 0 && TIFFGetStrileByteCount(tiff, index) == 0)
            continue;
        if ((samples->tiled ? TIFFReadEncodedTile : TIFFReadEncodedStrip)(tiff, index, data,
                                                                          bytes) != bytes)
            return false;
    }
    return !samples->file->complaint[0];
}

static bool read_blocks(struct samples *samples, struct picture *picture, struct error *error)
{
    uint32_t width = (uint32_t)picture->shape.width, height = (uint32_t)picture->shape.height;
    for (uint32_t top = 0; top < height; top += samples->block_height) {
        uint32_t rows = (uint32_t)min_int((int)samples->block_height, (int)(height - top));
        for (uint32_t left = 0; left < width; left += samples->block_width) {
            int columns = min_int((int)samples->block_width, (int)(width - left));
            if (!read_block(samples, left, top, rows))
                return picture_fail_damaged(samples->file->complaint, error);
            for (uint32_t y = 0; y < rows; y++) {
                for (int i = 0; i < samples->channels; i++)
                    read_channel(samples, i, y, columns);
                convert_row(samples, columns,
                            picture->pixels.data + 4 * ((size_t)(top + y) * width + left));
            }
        }
    }
    return true;
}

/* No tag says what white is in floats, and 32-bit integers mostly hold narrower numbers. So where
 * the values show another range than the format's own, the picture is read again with that. */
static bool read_in_range(struct samples *samples, struct picture *picture, struct error *error)
{
    if (!read_blocks(samples, picture, error))
        return false;
    bool floats = samples->format == SAMPLEFORMAT_IEEEFP;
    double least = samples->least * samples->white, most = samples->most * samples->white;
    if (floats ? least >= -0.5 && most <= 2 : samples->bits < 32 || most > 65535.5)
        return true;
    if (floats && (most < 16 || most > 300 || least < -most / 4))
        return error_fail(error,
                          "its floats run from %g to %g, and it does not say which is white; "
                          "scale them to run from 0 to 1",
                          least, most);
    samples->white = floats || most < 255.5 ? 255 : 65535;
    return read_blocks(samples, picture, error);
}

/* OpenCV, and so camfilter 0.2, wrote alpha without declaring it. */
static void find_alpha(struct samples *samples)
{
    uint16_t count = 0, *kinds = NULL;
    TIFFGetFieldDefaulted(samples->file->tiff, TIFFTAG_EXTRASAMPLES, &count, &kinds);
    bool implied =
        samples->file->undeclared_extras && samples->per_pixel == 4 && samples->colours == 3;
    for (samples->channels = 0; samples->channels < samples->colours; samples->channels++)
        samples->places[samples->channels] = samples->channels;
    for (int i = 0; i < count && samples->colours + i < samples->per_pixel; i++) {
        if (kinds[i] != EXTRASAMPLE_UNSPECIFIED || implied) {
            samples->places[samples->channels++] = samples->colours + i;
            samples->premultiplied = kinds[i] == EXTRASAMPLE_ASSOCALPHA;
            return;
        }
    }
}

/* Old writers put 8-bit levels into a palette that should have 16. */
static bool find_palette(struct samples *samples)
{
    uint16_t **palette = samples->palette;
    if (samples->bits > 16 || samples->format == SAMPLEFORMAT_IEEEFP ||
        !TIFFGetField(samples->file->tiff, TIFFTAG_COLORMAP, palette, palette + 1, palette + 2))
        return false;
    for (int i = 0; i < 1 << samples->bits; i++)
        if ((palette[0][i] | palette[1][i] | palette[2][i]) > 255)
            samples->palette_shift = 8;
    return true;
}

static bool describe_samples(struct samples *samples, struct error *error)
{
    const struct tiff_file *file = samples->file;
    int photometric = samples->photometric = tiff_file_photometric(file);
    if (photometric == PHOTOMETRIC_LOGLUV)
        TIFFSetField(file->tiff, TIFFTAG_SGILOGDATAFMT, SGILOGDATAFMT_FLOAT);
    int bits = samples->bits = tiff_file_short(file, TIFFTAG_BITSPERSAMPLE);
    int format = samples->format = tiff_file_short(file, TIFFTAG_SAMPLEFORMAT);
    samples->per_pixel = tiff_file_short(file, TIFFTAG_SAMPLESPERPIXEL);
    bool rgb = photometric == PHOTOMETRIC_RGB || photometric == PHOTOMETRIC_LOGLUV;
    samples->colours = photometric == PHOTOMETRIC_SEPARATED ? 4 : rgb ? 3 : 1;
    /* OpenCV, too, takes three samples that are called gray for colours. */
    if (photometric == PHOTOMETRIC_MINISBLACK && samples->per_pixel == 3 && file->undeclared_extras)
        samples->colours = 3;
    bool floats = format == SAMPLEFORMAT_IEEEFP;
    if (format > SAMPLEFORMAT_VOID || bits < 1 ||
        (floats ? bits != 16 && bits != 32 && bits != 64 : bits > 32 && bits != 64))
        return picture_fail_unsupported("TIFF samples of this type and depth", error);
    bool other_inks = samples->colours == 4 && tiff_file_short(file, TIFFTAG_INKSET) != INKSET_CMYK;
    if (samples->per_pixel < samples->colours || other_inks ||
        (photometric == PHOTOMETRIC_PALETTE && !find_palette(samples)))
        return picture_fail_unsupported("TIFF pictures with these colour channels", error);
    samples->white = floats ? 1 : fmax(ldexp(1, bits - (format == SAMPLEFORMAT_INT)) - 1, 1);
    find_alpha(samples);
    return true;
}

static bool allocate_block(struct samples *samples, struct frame_shape shape, struct error *error)
{
    TIFF *tiff = samples->file->tiff;
    samples->planar = tiff_file_short(samples->file, TIFFTAG_PLANARCONFIG) == PLANARCONFIG_SEPARATE;
    samples->tiled = TIFFIsTiled(tiff);
    samples->block_width = (uint32_t)shape.width;
    TIFFGetField(tiff, TIFFTAG_TILEWIDTH, &samples->block_width);
    TIFFGetFieldDefaulted(tiff, samples->tiled ? TIFFTAG_TILELENGTH : TIFFTAG_ROWSPERSTRIP,
                          &samples->block_height);
    if (!samples->tiled && samples->block_height > (uint32_t)shape.height)
        samples->block_height = (uint32_t)shape.height;
    samples->row_bytes = samples->tiled ? TIFFTileRowSize64(tiff) : TIFFScanlineSize64(tiff);
    samples->plane_bytes = samples->row_bytes * samples->block_height;
    /* Tiles may overhang a picture, but a made-up size must not take all memory. */
    if (samples->block_width > FRAME_MAX_SIDE || samples->block_height > FRAME_MAX_SIDE ||
        samples->plane_bytes == 0 ||
        samples->plane_bytes > (64 << 20) + 16 * frame_shape_bytes(shape))
        return picture_fail_unsupported("TIFF strips or tiles of this size", error);
    return buffer_resize(&samples->block,
                         samples->plane_bytes * (size_t)(samples->planar ? samples->channels : 1),
                         error);
}

bool samples_read(struct tiff_file *file, struct picture *picture, struct error *error)
{
    struct samples *samples = error_allocate(sizeof *samples, error);
    if (!samples)
        return false;
    samples->file = file;
    bool done = describe_samples(samples, error) && allocate_block(samples, picture->shape, error);
    if (done && samples->colours == 4)
        samples->cmyk = cmyk_open(picture);
    done = done && read_in_range(samples, picture, error);
    picture->gray = samples->colours == 1;
    picture->shape.transparent = samples->channels > samples->colours;
    cmyk_close(samples->cmyk);
    buffer_free(&samples->block);
    free(samples);
    return done;
}
