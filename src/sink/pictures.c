/* One picture, or a folder with one for each frame. */
#include "adapters/picture/picture.h"
#include "base/thread.h"
#include "sink/exposure.h"
#include "sink/kinds.h"
#include "sink/partial_file.h"
#include "sink/picture_folder.h"

#include <math.h>
#include <stdlib.h>

/* This is a picture that is being written. Only its thread may touch it until that is joined. */
struct saving {
    struct thread thread;
    struct picture_sink *owner;
    struct frame *frame;
    struct partial_file partial;
    struct picture_codec codec;
    bool failed;
    struct error error;
};

struct picture_sink {
    struct sink sink;
    struct sink_params params;
    struct saving savings[PICTURE_MAX_CODECS];
    long frames;
    atomic_bool transparency_said, profile_said, date_said;
    bool renaming_said;

    struct exposure exposure;
    struct frame *unsettled; /* the newest frame while a camera's exposure settles */
};

static void say_loss(const struct partial_file *partial, atomic_bool *said, const char *what)
{
    if (!atomic_exchange(said, true))
        log_write(partial->log, LOG_NOTICE, "'%s' is written without the picture's %s%s",
                  partial->name.text, what,
                  path_has_extension(partial->name.text, ".png") ? "" : "; a .png keeps it");
}

static bool encode_and_write(struct saving *saving, struct error *error)
{
    struct picture_sink *owner = saving->owner;
    struct partial_file *partial = &saving->partial;
    struct picture_losses lost;
    if (!picture_encode(&saving->codec, saving->frame, owner->params.origin.date,
                        partial->name.text, &lost, error) ||
        !partial_file_begin(partial, error))
        return false;
    if (lost.transparency)
        say_loss(partial, &owner->transparency_said, "transparency");
    if (lost.profile)
        say_loss(partial, &owner->profile_said, "colour profile");
    if (lost.date)
        say_loss(partial, &owner->date_said, "date");
    const struct buffer *file = &saving->codec.file;
    bool written = partial_file_write(partial, file->data, file->bytes, error);
    return partial_file_end(partial, written ? SINK_COMPLETE : SINK_ABANDONED, error) && written;
}

static void *save_frame(void *argument)
{
    struct saving *saving = argument;
    saving->failed = !encode_and_write(saving, &saving->error);
    frame_release(&saving->frame);
    return NULL;
}

static bool begin(struct saving *saving, struct frame *frame, const char *path, struct error *error)
{
    if (!partial_file_plan(&saving->partial, path, &saving->owner->params, error))
        return false;
    saving->frame = frame_retain(frame);
    if (thread_start(&saving->thread, "picture", save_frame, saving, error))
        return true;
    frame_release(&saving->frame);
    return false;
}

/* Waits until the last picture that was begun with `saving` is written. */
static bool finish(struct saving *saving, struct error *error)
{
    bool begun = saving->thread.running;
    thread_join(&saving->thread, INFINITY);
    if (begun && saving->failed)
        *error = saving->error;
    return !begun || !saving->failed;
}

static bool save(struct picture_sink *pictures, struct frame *frame, const char *path,
                 struct error *error)
{
    return begin(pictures->savings, frame, path, error) && finish(pictures->savings, error);
}

static bool write_picture(struct sink *sink, struct frame *frame, struct error *error)
{
    struct picture_sink *pictures = (struct picture_sink *)sink;
    frame_release(&pictures->unsettled);
    if (pictures->params.warming_up && !exposure_has_settled(&pictures->exposure, frame)) {
        pictures->unsettled = frame_retain(frame);
        return true;
    }
    sink->full = true;
    return save(pictures, frame, pictures->params.name, error);
}

/* An earlier run's frames are removed only once the first new frame is written, so that a run
 * which fails at once loses nothing. Without -y, they stop the run before it writes. */
static bool save_first_frame(struct picture_sink *pictures, struct frame *frame, const char *path,
                             struct error *error)
{
    const struct sink_params *params = &pictures->params;
    return (params->overwrite || picture_folder_clear(params, error)) &&
           save(pictures, frame, path, error) &&
           (!params->overwrite || picture_folder_clear(params, error));
}

static bool write_into_folder(struct sink *sink, struct frame *frame, struct error *error)
{
    struct picture_sink *pictures = (struct picture_sink *)sink;
    const struct sink_params *params = &pictures->params;
    /* A live run encodes on one thread, which leaves the other processors to the preview. */
    int at_once = sink->live ? 1 : picture_count_codecs(frame->shape);
    struct saving *saving = &pictures->savings[pictures->frames % at_once];
    const char *file = sink->live ? NULL : frame->file;
    bool first = pictures->frames++ == 0;
    struct path path;
    if (!finish(saving, error) || (first && !path_make_folder(params->name, error)) ||
        !picture_folder_path(params, file, pictures->frames, &path, error))
        return false;
    if (file && !pictures->renaming_said && !path_has_extension(file, PICTURE_EXTENSIONS)) {
        log_write(params->log, LOG_NOTICE, "pictures such as '%s' are written as PNG: '%s'", file,
                  path.text);
        pictures->renaming_said = true;
    }
    if (first && !file)
        return save_first_frame(pictures, frame, path.text, error);
    return begin(saving, frame, path.text, error) && (!sink->live || finish(saving, error));
}

static bool close_sink(struct sink *sink, enum sink_ending ending, struct error *error)
{
    struct picture_sink *pictures = (struct picture_sink *)sink;
    bool saved = !pictures->unsettled || ending != SINK_COMPLETE ||
                 save(pictures, pictures->unsettled, pictures->params.name, error);
    frame_release(&pictures->unsettled);
    for (int i = 0; i < PICTURE_MAX_CODECS; i++) {
        /* A broken sink has reported a failure already, and later ones mostly share its cause. */
        saved &= finish(&pictures->savings[i], error) || sink->broken;
        picture_codec_close(&pictures->savings[i].codec);
    }
    free(pictures);
    return saved;
}

static struct sink *create(const struct sink_params *params, bool single, struct error *error)
{
    struct picture_sink *pictures = error_allocate(sizeof *pictures, error);
    if (!pictures)
        return NULL;
    pictures->params = *params;
    for (int i = 0; i < PICTURE_MAX_CODECS; i++)
        pictures->savings[i].owner = pictures;
    /* Alpha is asked for in every format: picture_encode() flattens it where it must. */
    pictures->sink = (struct sink){.write = single ? write_picture : write_into_folder,
                                   .close = close_sink,
                                   .shape = {.format = PIXEL_BGRA, .transparent = true},
                                   .single = single,
                                   .on_disk = true};
    return &pictures->sink;
}

struct sink *picture_sink_open(const struct sink_params *params, struct error *error)
{
    struct partial_file partial;
    struct sink *sink = partial_file_plan(&partial, params->name, params, error)
                            ? create(params, true, error)
                            : NULL;
    if (sink)
        sink->on_disk = !partial.special;
    return sink;
}

/* All names that are known are checked now, so that a refusal leaves no work half done. */
static bool check_folder(const struct sink_params *params, struct error *error)
{
    const struct origin *origin = &params->origin;
    for (int i = 0; i < (origin->pictures ? origin->file_count : 1); i++) {
        struct path path;
        struct partial_file partial;
        if (!picture_folder_path(params, origin->pictures ? origin->files[i] : NULL, 1, &path,
                                 error) ||
            !partial_file_plan(&partial, path.text, params, error))
            return false;
    }
    return true;
}

struct sink *folder_sink_open(const struct sink_params *params, struct error *error)
{
    return !path_is_folder(params->name) || check_folder(params, error)
               ? create(params, false, error)
               : NULL;
}
