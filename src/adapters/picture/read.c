/* Tells a picture's format from its first bytes, and has that format's module read it. */
#include "adapters/picture/picture.h"

#include "base/io.h"
#include "base/numbers.h"
#include "base/path.h"
#include "base/system.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#define READ_EXTENSIONS                                                                            \
    PICTURE_EXTENSIONS " .gif .heic .heif .hif .avif .apng .dib .pbm .pgm .ppm .pnm .pam .qoi"
/* Pictures in other formats, so that a folder never leaves them out in silence. */
#define UNREAD_EXTENSIONS                                                                          \
    ".jxl .jp2 .j2k .jpx .jxr .tga .pcx .psd .xcf .exr .hdr .pfm .dpx .dds .sgi .ras .ico .xpm "   \
    ".xbm .svg .fits .dcm " RAW_EXTENSIONS
/* Most of these are TIFF files, whose first picture is only a preview. */
#define RAW_EXTENSIONS ".dng .cr2 .cr3 .crw .nef .nrw .arw .sr2 .raf .orf .rw2 .pef .srw .3fr .x3f"

enum { HEAD_BYTES = 32 };

/* A format is known by some bytes at the start of the file, and perhaps more at another place. */
static const struct signature {
    const char *module, *purpose, *start;
    int at, bytes;
    const char *more;
} signatures[] = {
    {"png", "PNG pictures", "\x89PNG\r\n\x1a\n", 0, 0, ""},
    {"jpeg", "JPEG pictures", "\xff\xd8", 0, 0, ""},
    {"webp", "WebP pictures", "RIFF", 8, 4, "WEBP"},
    {"tiff", "TIFF pictures", "II", 2, 2, "*\0"},
    {"tiff", "TIFF pictures", "II", 2, 2, "+\0"},
    {"tiff", "TIFF pictures", "MM", 2, 2, "\0*"},
    {"tiff", "TIFF pictures", "MM", 2, 2, "\0+"},
    {"gif", "GIF pictures", "GIF8", 5, 1, "a"},
    {"heif", "HEIC pictures", "", 4, 7, "ftyphei"},
    {"heif", "HEIC pictures", "", 4, 7, "ftyphev"},
    {"heif", "HEIC pictures", "", 4, 7, "ftypmif"},
    {"heif", "HEIC pictures", "", 4, 7, "ftypmsf"},
    {"avif", "AVIF pictures", "", 4, 7, "ftypavi"},
    {"bitmap", "BMP pictures", "BM", 15, 3, "\0\0\0"},
    {"bitmap", "QOI pictures", "qoif", 4, 1, "\0"},
};
static const struct signature pnm = {"bitmap", "PNM pictures", "", 0, 0, ""};

/* Gives NULL if the file is in none of the formats. */
static const struct signature *find_signature(int descriptor)
{
    char head[HEAD_BYTES + 1] = {0};
    ssize_t count = pread(descriptor, head, HEAD_BYTES, 0);
    for (const struct signature *one = signatures; one < signatures + COUNT_OF(signatures); one++)
        if (count >= one->at + one->bytes && strncmp(head, one->start, strlen(one->start)) == 0 &&
            memcmp(head + one->at, one->more, (size_t)one->bytes) == 0)
            return one;
    return sscanf(head, "P%*1[1-7]%*[ \t\r\n]%1[0-9#W]", (char[2]){0}) == 1 ? &pnm : NULL;
}

/* A large file is mapped, so that one past the size limit is refused unread. Others are copied,
 * since a mapped file that another program cuts short would end this one with a signal. */
static bool read_with(const struct picture_module *module, struct picture_codec *codec,
                      int descriptor, bool with_pixels, struct error *error)
{
    enum { MAX_COPIED_BYTES = 64 << 20, MAX_FILE_BYTES = INT_MAX - 64 };
    struct stat status = {0};
    fstat(descriptor, &status);
    size_t bytes = (size_t)status.st_size;
    if (with_pixels && bytes > MAX_FILE_BYTES)
        return error_fail(error, "it is over the limit of 2 GiB; save it compressed");
    if (bytes > MAX_COPIED_BYTES) {
        struct buffer file = {mmap(NULL, bytes, PROT_READ, MAP_PRIVATE, descriptor, 0), bytes, 0};
        if (file.data == MAP_FAILED)
            return error_memory(error);
        bool done = module->read(&file, with_pixels, &codec->picture, error);
        munmap(file.data, bytes);
        return done;
    }
    if (!buffer_resize(&codec->file, bytes, error))
        return false;
    ssize_t got = io_read_all(descriptor, codec->file.data, bytes);
    if (got < 0)
        return error_fail(error, "%s; check the disk", strerror(errno));
    codec->file.bytes = (size_t)got;
    return module->read(&codec->file, with_pixels, &codec->picture, error);
}

static bool read_open_file(struct picture_codec *codec, const char *path, int descriptor,
                           bool with_pixels, struct error *error)
{
    const struct signature *signature = find_signature(descriptor);
    if (path_has_extension(path, RAW_EXTENSIONS))
        return picture_fail_unsupported("a camera's raw files", error);
    if (!signature && path_has_extension(path, UNREAD_EXTENSIONS))
        return picture_fail_unsupported("this format among pictures", error);
    if (!signature)
        return error_fail(error, "it is %s; give a PNG, JPEG, WebP, TIFF, BMP, GIF, HEIC or AVIF",
                          lseek(descriptor, 0, SEEK_END) > 0 ? "no picture" : "empty");
    const struct picture_module *module = module_load(signature->module, signature->purpose, error);
    return module && read_with(module, codec, descriptor, with_pixels, error);
}

static int open_without_waiting(const char *path)
{
    return open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
}

static bool read_file(struct picture_codec *codec, const char *path, bool with_pixels,
                      struct error *error)
{
    struct picture *picture = &codec->picture;
    *picture = (struct picture){.profile = picture->profile, .pixels = picture->pixels};
    picture->profile.bytes = 0;
    int descriptor = open_without_waiting(path);
    if (descriptor < 0)
        return error_fail(error, "cannot read '%s': %s; check its name and permissions", path,
                          strerror(errno));
    struct error cause;
    bool done = read_open_file(codec, path, descriptor, with_pixels, &cause);
    close(descriptor);
    return done || error_fail(error, "cannot read '%s': %s", path, cause.text);
}

bool picture_read(struct picture_codec *codec, const char *path, struct error *error)
{
    struct picture *picture = &codec->picture;
    if (!read_file(codec, path, true, error))
        return false;
    if (picture->shape.transparent)
        picture->shape.transparent = picture_pixel_bits(picture).all >> 24 != 255;
    return true;
}

bool picture_describe(struct picture_codec *codec, const char *path, struct error *error)
{
    return read_file(codec, path, false, error);
}

/* MJPEG videos start like pictures too, and so do the files that a killed run leaves. */
static bool starts_like_picture(const char *path)
{
    if (!path_is_file(path) || path_has_extension(path, ".mjpeg .mjpg .part"))
        return false;
    int descriptor = open_without_waiting(path);
    bool known = descriptor >= 0 && find_signature(descriptor);
    if (descriptor >= 0)
        close(descriptor);
    return known;
}

bool picture_has_extension(const char *path)
{
    return path_has_extension(path, READ_EXTENSIONS " " UNREAD_EXTENSIONS);
}

bool picture_is_in(const char *path)
{
    return picture_has_extension(path) ? !path_is_folder(path) : starts_like_picture(path);
}

bool picture_is_meant(const char *path)
{
    if (path_has_extension(path, PICTURE_EXTENSIONS " " RAW_EXTENSIONS))
        return true;
    if (!starts_like_picture(path))
        return false;
    struct picture_codec codec = {0};
    struct error told_when_read;
    picture_describe(&codec, path, &told_when_read);
    bool plays = codec.picture.plays;
    picture_codec_close(&codec);
    return !plays;
}

int picture_count_codecs(struct frame_shape shape)
{
    enum { PIXELS_AT_ONCE = 1 << 27 };
    return clamp_int(PIXELS_AT_ONCE / (shape.width * shape.height), 1,
                     min_int(system_count_processors(), PICTURE_MAX_CODECS));
}

void picture_codec_close(struct picture_codec *codec)
{
    buffer_free(&codec->file);
    buffer_free(&codec->picture.pixels);
    buffer_free(&codec->picture.profile);
}
