/* One picture, or a folder with one for each frame. */
#include "base/thread.h"
#include "picture/picture.h"
#include "sink/exposure.h"
#include "sink/partial_file.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

/* One picture, which is its thread's until that is joined. */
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
    atomic_bool loss_said;

    struct exposure exposure;
    struct frame *unsettled; /* the best there is, should the run end early */
};

static bool encode_and_write(struct saving *saving, struct error *error)
{
    struct picture_file file;
    struct partial_file *partial = &saving->partial;
    if (!picture_encode(&saving->codec, saving->frame, partial->name.text, &file, error) ||
        !partial_file_begin(partial, error))
        return false;
    if (file.lost && !atomic_exchange(&saving->owner->loss_said, true))
        log_write(partial->log, LOG_NOTICE,
                  "'%s' is written without the picture's %s; a .png keeps it", partial->name.text,
                  file.lost);
    bool written = partial_file_write(partial, file.contents->data, file.contents->bytes, error);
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

/* Waits for the picture, if there is one. */
static bool finish(struct saving *saving, struct error *error)
{
    bool begun = saving->thread.running;
    thread_join(&saving->thread, INFINITY);
    if (begun && saving->failed)
        *error = saving->error;
    return !begun || !saving->failed;
}

static bool save(struct picture_sink *pictures, struct frame *frame, struct error *error)
{
    return begin(pictures->savings, frame, pictures->params.name, error) &&
           finish(pictures->savings, error);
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
    return save(pictures, frame, error);
}

/* Pictures keep their names and kinds. Other frames are numbered. */
static bool path_for(const struct sink_params *params, const char *file, long number,
                     struct path *path, struct error *error)
{
    char numbered[32];
    snprintf(numbered, sizeof numbered, "%06ld.png", number);
    return path_join(path, params->name, file ? path_name(file) : numbered, error);
}

static bool write_into_folder(struct sink *sink, struct frame *frame, struct error *error)
{
    struct picture_sink *pictures = (struct picture_sink *)sink;
    /* Live, one thread leaves the other processors to the preview. */
    int at_once = sink->live ? 1 : picture_count_codecs(frame->shape);
    struct saving *saving = &pictures->savings[pictures->frames % at_once];
    struct path path;
    return finish(saving, error) &&
           (pictures->frames++ > 0 || path_make_folder(pictures->params.name, error)) &&
           path_for(&pictures->params, sink->live ? NULL : frame->file, pictures->frames, &path,
                    error) &&
           begin(saving, frame, path.text, error) && (!sink->live || finish(saving, error));
}

static bool close_sink(struct sink *sink, enum sink_ending ending, struct error *error)
{
    struct picture_sink *pictures = (struct picture_sink *)sink;
    bool saved = !pictures->unsettled || ending != SINK_COMPLETE ||
                 save(pictures, pictures->unsettled, error);
    frame_release(&pictures->unsettled);
    for (int i = 0; i < PICTURE_MAX_CODECS; i++) {
        /* Of pictures that fail together, one is enough to tell. */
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
    pictures->sink = (struct sink){.write = single ? write_picture : write_into_folder,
                                   .close = close_sink,
                                   .shape.format = PIXEL_BGRA,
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
        if (!path_for(params, origin->pictures ? origin->files[i] : NULL, 1, &path, error) ||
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
