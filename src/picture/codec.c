#include "picture/codec.h"

#include "base/io.h"
#include "base/numbers.h"
#include "base/system.h"
#include "opencv/codecs/codecs.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

/* The most that OpenCV decodes from, and enough to tell the size of nearly any file. */
enum { MAX_FILE_BYTES = INT_MAX, HEAD_BYTES = 4096 };

bool codec_open_opencv(struct picture_codec *codec, struct error *error)
{
    if (!codec->module &&
        !(codec->module = module_load("codecs", "WebP, TIFF and BMP pictures", error)))
        return false;
    if (!codec->opencv)
        codec->opencv = codec->module->create();
    return codec->opencv || error_memory(error);
}

bool codec_open_jpeg(struct picture_codec *codec, struct error *error)
{
    return codec->jpeg || (codec->jpeg = module_load("jpeg", "JPEG pictures", error));
}

bool codec_open_png(struct picture_codec *codec, struct error *error)
{
    return codec->png || (codec->png = module_load("png", "PNG pictures", error));
}

static bool read_header(struct picture_codec *codec, int descriptor, size_t bytes,
                        struct buffer *profile, struct picture_header *header, struct error *error)
{
    if (!buffer_resize(&codec->file, bytes, error))
        return false;
    lseek(descriptor, 0, SEEK_SET);
    ssize_t got = io_read_all(descriptor, codec->file.data, bytes);
    if (got < 0)
        return error_fail(error, "%s; check the disk", strerror(errno));
    codec->file.bytes = (size_t)got;
    if (profile)
        profile->bytes = 0;
    if (!picture_header_read(&codec->file, profile, header))
        return error_fail(error, "it is %s; give a PNG, JPEG, WebP, TIFF or BMP picture",
                          got ? "no picture" : "empty");
    return frame_size_check(header->width, header->height, error);
}

/* A TIFF's size is often at its end. Mapped, the pixels before it are never read. */
static bool check_tiff_size(int descriptor, size_t bytes, struct error *error)
{
    struct buffer file = {.data = mmap(NULL, bytes, PROT_READ, MAP_PRIVATE, descriptor, 0),
                          .bytes = bytes};
    struct picture_header header = {0};
    if (file.data != MAP_FAILED) {
        picture_header_read(&file, NULL, &header);
        munmap(file.data, bytes);
    }
    return frame_size_check(header.width, header.height, error);
}

bool codec_read_file(struct picture_codec *codec, const char *path, struct buffer *profile,
                     struct picture_header *header, struct error *error)
{
    int descriptor = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (descriptor < 0)
        return error_fail(error, "%s; check its name and permissions", strerror(errno));
    struct stat status = {0};
    fstat(descriptor, &status);
    bool done = read_header(codec, descriptor, HEAD_BYTES, NULL, header, error) &&
                (status.st_size <= MAX_FILE_BYTES ||
                 error_fail(error, "it is over the limit of 2 GiB; save it compressed")) &&
                (header->kind != PICTURE_TIFF ||
                 check_tiff_size(descriptor, (size_t)status.st_size, error)) &&
                read_header(codec, descriptor, (size_t)status.st_size, profile, header, error);
    close(descriptor);
    return done;
}

struct pixel_bits pixel_bits_of(const uint8_t *data, size_t bytes)
{
    struct pixel_bits bits = {UINT32_MAX, 0};
    for (size_t at = 0; at < bytes; at += 4) {
        uint32_t pixel;
        memcpy(&pixel, data + at, 4);
        bits.all &= pixel;
        bits.any |= pixel;
    }
    return bits;
}

int picture_count_codecs(struct frame_shape shape)
{
    enum { PIXELS_AT_ONCE = 1 << 27 };
    return clamp_int(PIXELS_AT_ONCE / (shape.width * shape.height), 1,
                     min_int(system_count_processors(), PICTURE_MAX_CODECS));
}

void picture_codec_close(struct picture_codec *codec)
{
    if (codec->opencv)
        codec->module->destroy(codec->opencv);
    buffer_free(&codec->file);
    buffer_free(&codec->pixels);
    buffer_free(&codec->profile);
    buffer_free(&codec->tagged);
    *codec = (struct picture_codec){0};
}
