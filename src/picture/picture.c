#include "picture/picture.h"

#include "base/io.h"
#include "base/numbers.h"
#include "base/path.h"
#include "base/system.h"
#include "jpeg/jpeg.h"
#include "opencv/codecs/codecs.h"
#include "picture/png_reader.h"
#include "picture/profile.h"
#include "png/png.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

/* The most that OpenCV decodes from, and enough to tell the size of nearly any file. */
enum { MAX_FILE_BYTES = INT_MAX, HEAD_BYTES = 4096 };

static bool open_opencv(struct picture_codec *codec, struct error *error)
{
    if (!codec->module && !(codec->module = module_load("codecs", "pictures", error)))
        return false;
    if (!codec->opencv)
        codec->opencv = codec->module->create();
    return codec->opencv || error_memory(error);
}

static bool open_jpeg(struct picture_codec *codec, struct error *error)
{
    return codec->jpeg || (codec->jpeg = module_load("jpeg", "JPEG pictures", error));
}

static bool open_png(struct picture_codec *codec, struct error *error)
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

static bool read_file(struct picture_codec *codec, const char *path, struct buffer *profile,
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

static void divide_by_alpha(uint8_t *pixel, size_t bytes)
{
    for (const uint8_t *end = pixel + bytes; pixel < end; pixel += 4)
        for (int i = 0, alpha = pixel[3]; i < 3 && alpha > 0 && alpha < 255; i++)
            pixel[i] = (uint8_t)min_int((pixel[i] * 255 + alpha / 2) / alpha, 255);
}

/* The bits that every pixel has set, and those that any has. */
struct bits {
    uint32_t all, any;
};

static struct bits bits_of(const uint8_t *data, size_t bytes)
{
    struct bits bits = {UINT32_MAX, 0};
    for (size_t at = 0; at < bytes; at += 4) {
        uint32_t pixel;
        memcpy(&pixel, data + at, 4);
        bits.all &= pixel;
        bits.any |= pixel;
    }
    return bits;
}

/* Many programs write a BMP's fourth byte as zero, and mean nothing by it. */
static void fill_unused_alpha(uint8_t *data, size_t bytes)
{
    if (bits_of(data, bytes).any >> 24 == 0)
        for (size_t at = 3; at < bytes; at += 4)
            data[at] = 255;
}

static bool opencv_decode(struct picture_codec *codec, struct picture *picture, struct error *error)
{
    struct opencv_decoded decoded;
    if (!open_opencv(codec, error))
        return false;
    if (!codec->module->decode(codec->opencv, codec->file.data, codec->file.bytes, &decoded))
        return error_fail(error, "it is damaged, or of a sort that OpenCV does not read; save it "
                                 "again as a still PNG");
    picture->shape.width = decoded.width;
    picture->shape.height = decoded.height;
    picture->data = decoded.data;
    picture->gray = decoded.gray;
    picture->deep = decoded.deep;
    if (picture->header.premultiplied && !decoded.deep)
        divide_by_alpha(decoded.data, frame_shape_bytes(picture->shape));
    if (picture->header.kind == PICTURE_BMP)
        fill_unused_alpha(decoded.data, frame_shape_bytes(picture->shape));
    return true;
}

static bool jpeg_decode(struct picture_codec *codec, struct picture *picture, struct error *error)
{
    if (!open_jpeg(codec, error))
        return false;
    struct error how;
    if (!codec->jpeg->decompress(&codec->file, &codec->pixels, &picture->shape, &picture->gray,
                                 &how))
        return error_fail(error, "%s; get another copy", how.text);
    picture->data = codec->pixels.data;
    return true;
}

/* libpng takes the rare sorts, and has the last word on damage. */
static bool png_decode(struct picture_codec *codec, struct picture *picture, struct error *error)
{
    if (!open_png(codec, error))
        return false;
    if (!codec->png->decompress(&codec->file, &codec->pixels, &picture->gray))
        return png_reader_decode(&codec->file, &codec->pixels, picture, error);
    picture->data = codec->pixels.data;
    return true;
}

static bool decode(struct picture_codec *codec, struct picture *picture, struct error *error)
{
    const struct picture_header *header = &picture->header;
    if (header->cut_short || header->width == 0 || header->height == 0)
        return error_fail(error, "it is damaged or cut short; get another copy");
    picture->shape = (struct frame_shape){
        .format = PIXEL_BGRA, .width = header->width, .height = header->height};
    if (header->kind == PICTURE_PNG)
        return png_decode(codec, picture, error);
    return header->kind == PICTURE_JPEG ? jpeg_decode(codec, picture, error)
                                        : opencv_decode(codec, picture, error);
}

bool picture_read(struct picture_codec *codec, const char *path, struct picture *picture,
                  struct error *error)
{
    *picture = (struct picture){0};
    struct error cause;
    return (read_file(codec, path, NULL, &picture->header, &cause) &&
            decode(codec, picture, &cause)) ||
           error_fail(error, "cannot read '%s': %s", path, cause.text);
}

static bool is_opaque(const struct frame *frame)
{
    return bits_of(frame->data, frame_shape_bytes(frame->shape)).all >> 24 == 255;
}

/* A gray source stays gray, unless a filter has coloured it. */
static bool is_gray(const struct frame *frame)
{
    const uint8_t *pixel = frame->data, *end = pixel + frame_shape_bytes(frame->shape);
    while (frame->gray && pixel < end && pixel[0] == pixel[1] && pixel[1] == pixel[2])
        pixel += 4;
    return pixel == end;
}

static bool opencv_encode(struct picture_codec *codec, const struct frame *frame, const char *path,
                          int channels, struct error *error)
{
    struct opencv_encoding encoding = {.extension = path_extension(path),
                                       .bgra = frame->data,
                                       .width = frame->shape.width,
                                       .height = frame->shape.height,
                                       .channels = channels};
    if (!open_opencv(codec, error))
        return false;
    size_t bytes;
    const uint8_t *file = codec->module->encode(codec->opencv, &encoding, &bytes);
    if (!file)
        return error_fail(error, "OpenCV cannot write a %dx%d picture as '%s'; write a .png",
                          encoding.width, encoding.height, path);
    if (!buffer_resize(&codec->file, bytes, error))
        return false;
    memcpy(codec->file.data, file, bytes);
    return true;
}

/* Read again here, so that frames need not carry it. `path` is NULL for other frames. */
static bool read_profile(struct picture_codec *codec, const char *path, struct error *error)
{
    struct picture_header header;
    struct error cause;
    codec->profile.bytes = 0;
    return !path || !path_is_file(path) ||
           (buffer_resize(&codec->profile, PROFILE_MAX_BYTES, &cause) &&
            read_file(codec, path, &codec->profile, &header, &cause)) ||
           error_fail(error, "cannot read the colour profile of '%s': %s", path, cause.text);
}

bool picture_encode(struct picture_codec *codec, const struct frame *frame, const char *path,
                    struct picture_file *file, struct error *error)
{
    bool jpeg = path_has_extension(path, PICTURE_JPEG_EXTENSIONS);
    bool png = path_has_extension(path, ".png");
    bool transparent = !is_opaque(frame),
         alpha = transparent && !jpeg && !path_has_extension(path, ".bmp");
    bool gray = !alpha && is_gray(frame);
    if (!read_profile(codec, frame->file, error))
        return false;
    bool profile = profile_suits(&codec->profile, gray);
    bool embedded = profile && (jpeg || png);
    *file = (struct picture_file){.contents = embedded ? &codec->tagged : &codec->file};
    if (profile && !embedded && !profile_is_srgb(&codec->profile))
        file->lost = "colour profile";
    if (transparent && !alpha)
        file->lost = "transparency";

    int channels = gray ? 1 : 3 + alpha;
    bool encoded =
        jpeg  ? open_jpeg(codec, error) && codec->jpeg->compress(frame, gray, &codec->file, error)
        : png ? open_png(codec, error) && codec->png->compress(frame, channels, &codec->file, error)
              : opencv_encode(codec, frame, path, channels, error);
    return encoded &&
           (!embedded || profile_embed(&codec->profile, &codec->file, &codec->tagged, error));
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
