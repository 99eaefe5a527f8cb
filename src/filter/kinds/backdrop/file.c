#include "filter/kinds/backdrop/file.h"

#include "adapters/picture/picture.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static bool allocate(void *context, struct frame *frame, struct error *error)
{
    (void)context;
    frame->data = error_allocate(frame->capacity + COVER_SPARE_BYTES, error);
    return frame->data != NULL;
}

static void free_frame(void *context, struct frame *frame)
{
    (void)context;
    free(frame->data);
}

const struct frame_allocator backdrop_file_allocator = {.allocate = allocate, .free = free_frame};

void backdrop_file_flatten(struct frame *frame)
{
    if (!frame->shape.transparent)
        return;
    for (uint8_t *pixel = frame->data, *end = pixel + frame->bytes; pixel < end; pixel += 4)
        for (int i = 0; i < 3; i++)
            pixel[i] = (uint8_t)((pixel[i] * pixel[3] + 127) / 255);
}

static bool read_picture(struct backdrop_file *file, struct error *error)
{
    struct picture_codec codec = {0};
    const struct picture *stored = &codec.picture;
    file->pool.allocator = backdrop_file_allocator;
    if (picture_read(&codec, file->resource.path.text, error))
        file->picture =
            pool_acquire(&file->pool, orientation_apply(stored->orientation, stored->shape), error);
    if (file->picture) {
        orientation_copy(stored->orientation, stored->pixels.data, stored->shape.width * 4, 4,
                         file->picture->data, frame_shape_layout(file->picture->shape).planes[0]);
        backdrop_file_flatten(file->picture);
    }
    picture_codec_close(&codec);
    return file->picture != NULL;
}

static bool check_video(struct backdrop_file *file, struct error *error)
{
    const char *path = file->resource.path.text;
    snprintf(file->title, sizeof file->title, "'%.290s'", path);
    file->video =
        (struct video_reader_params){.location = file->location.text, .name = file->title};
    if (!path_print(&file->location, error, "file:%s", path))
        return false;
    struct video_reader *reader =
        file->libav->reader_open(&file->video, &(struct video_facts){0}, error);
    if (!reader)
        return false;
    bool intact = file->libav->reader_verify(reader, error);
    file->libav->reader_close(reader);
    return intact && file->libav->prescan_verify(&file->video, error);
}

static bool read_file(struct resource *resource, struct error *error)
{
    struct backdrop_file *file = (struct backdrop_file *)resource;
    const char *path = resource->path.text;
    if (access(path, R_OK) != 0)
        return error_fail(error, "cannot read '%s': %s; check its name and permissions", path,
                          strerror(errno));
    if (!path_is_file(path))
        return error_fail(error, "'%s' is not a file; give one picture or one video", path);
    file->libav = module_load("libav", "background pictures and videos", error);
    return file->libav && (picture_is_meant(path) ? read_picture : check_video)(file, error);
}

static void free_file(struct resource *resource)
{
    struct backdrop_file *file = (struct backdrop_file *)resource;
    frame_release(&file->picture);
    pool_clear(&file->pool);
}

const struct resource_kind backdrop_file_kind = {
    .bytes = sizeof(struct backdrop_file),
    .read = read_file,
    .free = free_file,
    .fallback = "the room is blurred instead",
};
