/* One picture, or a folder with one for each frame. */
#include "picture/picture.h"
#include "sink/draft.h"
#include "sink/exposure.h"

#include <stdio.h>
#include <stdlib.h>

struct picture_sink {
    struct sink sink;
    struct sink_params params;
    struct picture_codec codec;
    long frames;
    bool loss_said;

    struct exposure exposure;
    struct frame *unsettled; /* the best there is, should the run end early */
};

static bool save(struct picture_sink *pictures, const struct frame *frame, const char *path,
                 struct error *error)
{
    struct picture_file file;
    struct draft draft;
    if (!draft_plan(&draft, path, &pictures->params, error) ||
        !picture_encode(&pictures->codec, frame, path, &file, error) || !draft_begin(&draft, error))
        return false;
    if (file.lost && !pictures->loss_said)
        log_write(pictures->params.log, LOG_NOTICE,
                  "'%s' is written without the picture's %s; a .png keeps it", path, file.lost);
    pictures->loss_said |= file.lost != NULL;
    bool written = draft_write(&draft, file.contents->data, file.contents->bytes, error);
    return draft_end(&draft, written ? SINK_COMPLETE : SINK_ABANDONED, error) && written;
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
    struct path path;
    return (pictures->frames++ > 0 || path_make_folder(pictures->params.name, error)) &&
           path_for(&pictures->params, sink->live ? NULL : frame->file, pictures->frames, &path,
                    error) &&
           save(pictures, frame, path.text, error);
}

static bool close_sink(struct sink *sink, enum sink_ending ending, struct error *error)
{
    struct picture_sink *pictures = (struct picture_sink *)sink;
    bool saved = !pictures->unsettled || ending != SINK_COMPLETE ||
                 save(pictures, pictures->unsettled, pictures->params.name, error);
    frame_release(&pictures->unsettled);
    picture_codec_close(&pictures->codec);
    free(pictures);
    return saved;
}

static struct sink *create(const struct sink_params *params, bool single, struct error *error)
{
    struct picture_sink *pictures = error_allocate(sizeof *pictures, error);
    if (!pictures)
        return NULL;
    pictures->params = *params;
    pictures->sink = (struct sink){.write = single ? write_picture : write_into_folder,
                                   .close = close_sink,
                                   .shape.format = PIXEL_BGRA,
                                   .single = single,
                                   .on_disk = true};
    return &pictures->sink;
}

struct sink *picture_sink_open(const struct sink_params *params, struct error *error)
{
    struct draft draft;
    struct sink *sink =
        draft_plan(&draft, params->name, params, error) ? create(params, true, error) : NULL;
    if (sink)
        sink->on_disk = !draft.special;
    return sink;
}

/* All names that are known are checked now, so that a refusal leaves no work half done. */
static bool check_folder(const struct sink_params *params, struct error *error)
{
    const struct origin *origin = &params->origin;
    for (int i = 0; i < (origin->pictures ? origin->file_count : 1); i++) {
        struct path path;
        struct draft draft;
        if (!path_for(params, origin->pictures ? origin->files[i] : NULL, 1, &path, error) ||
            !draft_plan(&draft, path.text, params, error))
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
