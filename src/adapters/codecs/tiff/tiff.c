/* The module "tiff": libtiff. */
#include "adapters/codecs/tiff/samples.h"
#include "adapters/picture/exif.h"

#include <stdio.h>

/* libtiff converts YCbCr, Lab and LogL itself, to opaque RGBA. */
static bool read_converted(struct tiff_file *file, struct picture *picture, struct error *error)
{
    uint32_t width = (uint32_t)picture->shape.width, height = (uint32_t)picture->shape.height;
    uint32_t *pixels = (uint32_t *)picture->pixels.data;
    char reason[1024];
    if (!TIFFRGBAImageOK(file->tiff, reason) || tiff_file_short(file, TIFFTAG_SAMPLESPERPIXEL) > 3)
        return picture_fail_unsupported("TIFF pictures with these colour channels", error);
    /* Asked for the file's own orientation, it leaves the rows as they are stored. */
    int orientation = tiff_file_short(file, TIFFTAG_ORIENTATION);
    if (!TIFFReadRGBAImageOriented(file->tiff, width, height, pixels, orientation, true) ||
        file->complaint[0])
        return picture_fail_damaged(file->complaint, error);
    for (size_t i = 0; i < (size_t)width * height; i++)
        pixels[i] = 0xff000000 | __builtin_bswap32(pixels[i]) >> 8;
    return true;
}

static bool read_pixels(struct tiff_file *file, struct picture *picture, struct error *error)
{
    int photometric = tiff_file_photometric(file);
    if (!TIFFIsCODECConfigured((uint16_t)tiff_file_short(file, TIFFTAG_COMPRESSION)))
        return picture_fail_unsupported("this compression of TIFF", error);
    if (file->unlisted_blocks)
        return picture_fail_damaged("parts of it are missing", error);
    picture->deep = tiff_file_short(file, TIFFTAG_BITSPERSAMPLE) > 8;
    file->complaint[0] = '\0'; /* it was about tags that libtiff does without */
    return photometric <= PHOTOMETRIC_SEPARATED || photometric == PHOTOMETRIC_LOGLUV
               ? samples_read(file, picture, error)
               : read_converted(file, picture, error);
}

static void read_text(TIFF *tiff, uint32_t tag, char *text, size_t capacity)
{
    const char *value = NULL;
    if (TIFFGetField(tiff, tag, &value) && value)
        snprintf(text, capacity, "%s", value);
}

/* Call this last, since it makes libtiff leave the picture's directory. */
static void read_date(TIFF *tiff, struct picture *picture)
{
    uint64_t offset;
    if (!TIFFGetField(tiff, TIFFTAG_EXIFIFD, &offset) || !TIFFReadEXIFDirectory(tiff, offset))
        return;
    struct exif_date date = {0};
    read_text(tiff, EXIFTAG_DATETIMEORIGINAL, date.time, sizeof date.time);
    read_text(tiff, EXIFTAG_SUBSECTIMEORIGINAL, date.subsecond, sizeof date.subsecond);
    read_text(tiff, EXIFTAG_OFFSETTIMEORIGINAL, date.offset, sizeof date.offset);
    exif_set_date(picture, &date);
}

static bool is_preview(TIFF *tiff)
{
    uint32_t kind = 0;
    return TIFFGetField(tiff, TIFFTAG_SUBFILETYPE, &kind) && kind & FILETYPE_REDUCEDIMAGE;
}

static bool read_page(struct tiff_file *file, bool with_pixels, struct picture *picture,
                      struct error *error)
{
    TIFF *tiff = file->tiff;
    while (is_preview(tiff) && !TIFFLastDirectory(tiff))
        if (!TIFFReadDirectory(tiff))
            return picture_fail_damaged(file->complaint, error);
    if (is_preview(tiff) && TIFFGetField(tiff, TIFFTAG_SUBIFD, &(uint16_t){0}, &(uint64_t *){0}))
        return picture_fail_unsupported("a camera's raw files", error);
    uint32_t width = 0, height = 0, bytes = 0;
    const void *profile = NULL;
    TIFFGetField(tiff, TIFFTAG_IMAGEWIDTH, &width);
    TIFFGetField(tiff, TIFFTAG_IMAGELENGTH, &height);
    TIFFGetField(tiff, TIFFTAG_ICCPROFILE, &bytes, &profile);
    picture->orientation = exif_orientation(tiff_file_short(file, TIFFTAG_ORIENTATION));
    picture->several = !TIFFLastDirectory(tiff);
    if (!picture_set_size(picture, width, height, with_pixels, error) ||
        (profile && !picture_set_profile(picture, profile, bytes, error)) ||
        (with_pixels && !read_pixels(file, picture, error)))
        return false;
    read_date(tiff, picture);
    return true;
}

static bool read_file(const struct buffer *contents, bool with_pixels, struct picture *picture,
                      struct error *error)
{
    struct tiff_file file;
    if (!tiff_file_open(&file, *contents, "r"))
        return picture_fail_damaged(file.complaint, error);
    bool done = read_page(&file, with_pixels, picture, error);
    TIFFClose(file.tiff);
    return done;
}

/* The date has a directory of its own, which the picture's then points to. */
static void write_date(TIFF *tiff, struct exif_date date)
{
    uint64_t offset = 0;
    TIFFCreateEXIFDirectory(tiff);
    TIFFSetField(tiff, EXIFTAG_DATETIMEORIGINAL, date.time);
    if (date.subsecond[0])
        TIFFSetField(tiff, EXIFTAG_SUBSECTIMEORIGINAL, date.subsecond);
    if (date.offset[0])
        TIFFSetField(tiff, EXIFTAG_OFFSETTIMEORIGINAL, date.offset);
    TIFFWriteCustomDirectory(tiff, &offset);
    TIFFFreeDirectory(tiff);
    TIFFCreateDirectory(tiff);
    TIFFSetField(tiff, TIFFTAG_EXIFIFD, offset);
}

static bool write_page(TIFF *tiff, const struct picture *picture)
{
    struct exif_date date = exif_date_of(picture);
    if (date.time[0])
        write_date(tiff, date);
    int channels = picture_count_channels(picture);
    TIFFSetField(tiff, TIFFTAG_IMAGEWIDTH, picture->shape.width);
    TIFFSetField(tiff, TIFFTAG_IMAGELENGTH, picture->shape.height);
    TIFFSetField(tiff, TIFFTAG_BITSPERSAMPLE, 8);
    TIFFSetField(tiff, TIFFTAG_SAMPLESPERPIXEL, channels);
    TIFFSetField(tiff, TIFFTAG_PLANARCONFIG, PLANARCONFIG_CONTIG);
    TIFFSetField(tiff, TIFFTAG_PHOTOMETRIC,
                 channels == 1 ? PHOTOMETRIC_MINISBLACK : PHOTOMETRIC_RGB);
    TIFFSetField(tiff, TIFFTAG_COMPRESSION, COMPRESSION_LZW);
    TIFFSetField(tiff, TIFFTAG_PREDICTOR, PREDICTOR_HORIZONTAL);
    TIFFSetField(tiff, TIFFTAG_ROWSPERSTRIP, TIFFDefaultStripSize(tiff, 0));
    if (channels == 4)
        TIFFSetField(tiff, TIFFTAG_EXTRASAMPLES, 1, &(uint16_t){EXTRASAMPLE_UNASSALPHA});
    if (picture->profile.bytes)
        TIFFSetField(tiff, TIFFTAG_ICCPROFILE, (uint32_t)picture->profile.bytes,
                     picture->profile.data);
    uint8_t row[4 * FRAME_MAX_SIDE + 4];
    for (int y = 0; y < picture->shape.height; y++) {
        picture_pack_row(picture, y, channels, row);
        if (TIFFWriteScanline(tiff, row, (uint32_t)y, 0) < 0)
            return false;
    }
    return TIFFWriteDirectory(tiff);
}

static bool write_file(const struct picture *picture, struct buffer *contents, struct error *error)
{
    /* LZW grows noise by half at most. Memory pages that are never written cost nothing. */
    if (!buffer_resize(contents, 2 * picture->pixels.bytes + picture->profile.bytes + 4096, error))
        return false;
    contents->bytes = 0;
    struct tiff_file file;
    bool done = tiff_file_open(&file, *contents, "w") && write_page(file.tiff, picture);
    if (file.tiff)
        TIFFClose(file.tiff);
    contents->bytes = file.contents.bytes;
    return (done && !file.complaint[0]) ||
           error_fail(error, "libtiff cannot write the picture (%s); write a .png", file.complaint);
}

MODULE_TABLE const struct picture_module camfilter_tiff = {read_file, write_file};
