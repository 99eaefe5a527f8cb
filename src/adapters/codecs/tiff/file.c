#include "adapters/codecs/tiff/file.h"

#include <stdio.h>
#include <string.h>

static int on_error(TIFF *tiff, void *context, const char *part, const char *format, va_list values)
{
    (void)tiff, (void)part;
    struct tiff_file *file = context;
    if (!file->complaint[0])
        vsnprintf(file->complaint, sizeof file->complaint, format, values);
    return true;
}

/* The decoders of JPEG, fax and PackBits data only warn of damage, and make up the lost pixels. */
static int on_warning(TIFF *tiff, void *context, const char *part, const char *format,
                      va_list values)
{
    struct tiff_file *file = context;
    char text[sizeof file->complaint];
    vsnprintf(text, sizeof text, format, values);
    file->undeclared_extras |= strstr(text, "as ExtraSamples") != NULL;
    file->unlisted_blocks |= part && !strcmp(part, "TIFFFetchStripThing");
    bool lossy = part && (!strcmp(part, "JPEGLib") || !strncmp(part, "Fax", 3) ||
                          !strncmp(part, "PackBits", 8));
    if (tiff && lossy && !strstr(text, "extraneous") && !file->complaint[0])
        memcpy(file->complaint, text, sizeof text);
    return true;
}

static tmsize_t read_bytes(thandle_t handle, void *data, tmsize_t wanted)
{
    struct tiff_file *file = handle;
    if (file->position > file->contents.bytes)
        return 0;
    size_t left = file->contents.bytes - file->position;
    size_t bytes = (size_t)wanted < left ? (size_t)wanted : left;
    memcpy(data, file->contents.data + file->position, bytes);
    file->position += bytes;
    return (tmsize_t)bytes;
}

static tmsize_t write_bytes(thandle_t handle, void *data, tmsize_t bytes)
{
    struct tiff_file *file = handle;
    struct buffer *contents = &file->contents;
    size_t end = file->position + (size_t)bytes;
    if (end > contents->capacity)
        return -1;
    for (; contents->bytes < file->position; contents->bytes++)
        contents->data[contents->bytes] = 0;
    memcpy(contents->data + file->position, data, (size_t)bytes);
    file->position = end;
    contents->bytes = end > contents->bytes ? end : contents->bytes;
    return bytes;
}

static toff_t count_bytes(thandle_t handle)
{
    return ((struct tiff_file *)handle)->contents.bytes;
}

static toff_t seek(thandle_t handle, toff_t offset, int from)
{
    struct tiff_file *file = handle;
    file->position = offset + (from == SEEK_END   ? count_bytes(file)
                               : from == SEEK_CUR ? file->position
                                                  : 0);
    return file->position;
}

static int do_not_close(thandle_t handle)
{
    (void)handle;
    return 0;
}

/* Unless the file is mapped, libtiff 4.5 refuses some uncompressed tiles. */
static int map(thandle_t handle, void **data, toff_t *bytes)
{
    *data = ((struct tiff_file *)handle)->contents.data;
    *bytes = count_bytes(handle);
    return true;
}

bool tiff_file_open(struct tiff_file *file, struct buffer contents, const char *mode)
{
    *file = (struct tiff_file){.contents = contents};
    TIFFOpenOptions *options = TIFFOpenOptionsAlloc();
    if (!options)
        return false;
    TIFFOpenOptionsSetErrorHandlerExtR(options, on_error, file);
    TIFFOpenOptionsSetWarningHandlerExtR(options, on_warning, file);
    file->tiff = TIFFClientOpenExt("TIFF", mode, file, read_bytes, write_bytes, seek, do_not_close,
                                   count_bytes, map, NULL, options);
    TIFFOpenOptionsFree(options);
    return file->tiff;
}

int tiff_file_photometric(const struct tiff_file *file)
{
    int compression = tiff_file_short(file, TIFFTAG_COMPRESSION);
    bool fax = compression >= COMPRESSION_CCITTRLE && compression <= COMPRESSION_CCITTFAX4;
    uint16_t value = tiff_file_short(file, TIFFTAG_SAMPLESPERPIXEL) >= 3 ? PHOTOMETRIC_RGB
                     : fax                                               ? PHOTOMETRIC_MINISWHITE
                                                                         : PHOTOMETRIC_MINISBLACK;
    TIFFGetField(file->tiff, TIFFTAG_PHOTOMETRIC, &value);
    return value;
}

int tiff_file_short(const struct tiff_file *file, uint32_t tag)
{
    uint16_t value = 0;
    TIFFGetFieldDefaulted(file->tiff, tag, &value);
    return value;
}
