/* A picture, or a folder of them in natural order. */
#include "adapters/picture/picture.h"
#include "base/clock.h"
#include "base/path.h"
#include "base/path_list.h"
#include "base/thread.h"
#include "source/kinds.h"

#include <dirent.h>
#include <errno.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Unless it has a rate, a live run shows each picture for a second, in this many frames, so that
 * keys act on the one that is up. */
enum { SHOWINGS = 10 };

/* This is a picture that is being read. Only its thread may touch it until that is joined. */
struct reading {
    struct thread thread;
    const char *path;
    struct picture_codec codec;
    bool good;
    struct error error;
};

struct pictures {
    struct source source;
    const struct log *log;
    bool folder, rate_given;
    struct path_list files;
    int next, showings;

    struct reading readings[PICTURE_MAX_CODECS];
    int at_once; /* how many of them take the paths in turn */
    int bad;     /* how many could not be read */
    bool looped; /* all have been read once, so their messages are not repeated */
    bool deep_said;
};

static void remark(struct pictures *pictures, const struct reading *reading)
{
    if (reading->codec.picture.deep && !pictures->deep_said)
        source_say_depth(pictures->log, reading->path);
    pictures->deep_said |= reading->codec.picture.deep;
    if (reading->codec.picture.several && !pictures->looped)
        log_write(pictures->log, LOG_NOTICE, "'%s' holds several pictures; only its first is read",
                  reading->path);
}

static void *decode(void *argument)
{
    struct reading *reading = argument;
    reading->good = picture_read(&reading->codec, reading->path, &reading->error);
    return NULL;
}

static struct reading *reading_for(struct pictures *pictures, int index)
{
    return &pictures->readings[index % pictures->at_once];
}

/* Starts decoding those of the next pictures that are not decoded or under way already. */
static bool read_ahead(struct pictures *pictures, struct error *error)
{
    int end = min_int(pictures->next + pictures->at_once, pictures->files.count);
    for (int i = pictures->next; i < end; i++) {
        struct reading *reading = reading_for(pictures, i);
        if (reading->path == pictures->files.paths[i])
            continue;
        reading->path = pictures->files.paths[i];
        if (!thread_start(&reading->thread, "picture", decode, reading, error))
            return false;
    }
    return true;
}

/* Moves on to the next picture that can be read. */
static enum source_result prepare(struct pictures *pictures, struct error *error)
{
    for (; pictures->next < pictures->files.count; pictures->next++) {
        struct reading *reading = reading_for(pictures, pictures->next);
        if (!read_ahead(pictures, error))
            return SOURCE_FAILED;
        bool fresh = reading->thread.running;
        thread_join(&reading->thread, INFINITY);
        if (reading->good && fresh)
            remark(pictures, reading);
        if (reading->good)
            return SOURCE_FRAME;
        *error = reading->error;
        if (!pictures->folder)
            return SOURCE_FAILED;
        if (!pictures->looped) {
            log_write(pictures->log, LOG_ERROR, "%s", error->text);
            pictures->bad++;
        }
    }
    return SOURCE_END;
}

static struct frame_shape upright_shape(const struct picture *picture)
{
    return orientation_apply(picture->orientation, picture->shape);
}

static enum source_result read_frame(struct source *source, struct pool *pool,
                                     struct frame **result, struct error *error)
{
    struct pictures *pictures = (struct pictures *)source;
    double start = clock_now();
    enum source_result prepared = prepare(pictures, error);
    if (prepared != SOURCE_FRAME)
        return prepared;
    const struct picture *picture = &reading_for(pictures, pictures->next)->codec.picture;
    struct frame *frame = pool_acquire(pool, upright_shape(picture), error);
    if (!frame)
        return SOURCE_FAILED;
    orientation_copy(picture->orientation, picture->pixels.data, picture->shape.width * 4, 4,
                     frame->data, frame_shape_layout(frame->shape).planes[0]);
    frame->file = pictures->files.paths[pictures->next];
    bool showing = source->live && !pictures->rate_given;
    if (showing)
        source->rate = SHOWINGS;
    pictures->next += !showing || ++pictures->showings % SHOWINGS == 0;
    frame->gray = picture->gray;
    if (!source->live && pictures->at_once == 1)
        pictures->at_once = picture_count_codecs(picture->shape);
    frame->captured = start;
    frame->decode_ms = clock_ms_since(start);
    *result = frame;
    return SOURCE_FRAME;
}

static bool verify(struct source *source, struct error *error)
{
    const struct pictures *pictures = (struct pictures *)source;
    return pictures->bad == 0 ||
           error_fail(error, "%d of the %d pictures in '%s' could not be read, and %s left out",
                      pictures->bad, pictures->files.count, source->name,
                      pictures->bad == 1 ? "is" : "are");
}

static bool rewind_source(struct source *source, struct error *error)
{
    (void)error;
    struct pictures *pictures = (struct pictures *)source;
    pictures->next = 0;
    pictures->looped = true;
    return true;
}

static void close_source(struct source *source)
{
    struct pictures *pictures = (struct pictures *)source;
    for (int i = 0; i < pictures->at_once; i++) {
        thread_join(&pictures->readings[i].thread, INFINITY);
        picture_codec_close(&pictures->readings[i].codec);
    }
    path_list_free(&pictures->files);
    free(pictures);
}

static int is_visible(const struct dirent *entry)
{
    return entry->d_name[0] != '.';
}

static int compare_entries(const struct dirent **a, const struct dirent **b)
{
    return path_compare_naturally((*a)->d_name, (*b)->d_name);
}

static bool add_entries(struct pictures *pictures, const char *folder,
                        struct dirent *const *entries, int count, struct error *error)
{
    const char *stray = NULL;
    for (int i = 0; i < count; i++) {
        struct path path;
        if (!path_join(&path, folder, entries[i]->d_name, error))
            return false;
        if (!picture_is_in(path.text))
            stray = entries[i]->d_name;
        else if (!path_list_add(&pictures->files, path.text, error))
            return false;
    }
    if (pictures->files.count == 0)
        return error_fail(
            error, "'%s' holds no pictures; give a folder of PNG, JPEG or other picture files",
            folder);
    if (stray)
        log_write(pictures->log, LOG_NOTICE, "skipping what is no picture in '%s': '%s'%s", folder,
                  stray, count - pictures->files.count > 1 ? " and more" : "");
    return true;
}

static bool list(struct pictures *pictures, const char *name, struct error *error)
{
    if (!pictures->folder)
        return path_list_add(&pictures->files, name, error);
    struct dirent **entries;
    int count = scandir(name, &entries, is_visible, compare_entries);
    if (count < 0)
        return error_fail(error, "cannot list '%s': %s; check its permissions", name,
                          strerror(errno));
    bool added = add_entries(pictures, name, entries, count, error);
    for (int i = 0; i < count; i++)
        free(entries[i]);
    free(entries);
    return added;
}

static bool read_first(struct pictures *pictures, struct error *error)
{
    enum source_result result = prepare(pictures, error);
    return result == SOURCE_FRAME || (result == SOURCE_END && verify(&pictures->source, error));
}

struct source *pictures_open(const struct source_params *params, struct error *error)
{
    struct pictures *pictures = error_allocate(sizeof *pictures, error);
    if (!pictures)
        return NULL;
    struct source *source = &pictures->source;
    *pictures = (struct pictures){
        .source = {.read = read_frame,
                   .verify = verify,
                   .rewind = rewind_source,
                   .close = close_source,
                   .rate = source_rate_or_default(params->rate),
                   .stored = true},
        .log = params->log,
        .folder = path_is_folder(params->name),
        .rate_given = params->rate > 0,
        .at_once = 1,
    };
    snprintf(source->name, sizeof source->name, "%s", params->name);
    if (!list(pictures, params->name, error) || !read_first(pictures, error)) {
        close_source(source);
        return NULL;
    }
    const struct picture *first = &pictures->readings[0].codec.picture;
    source->shape = upright_shape(first);
    source->origin = (struct origin){.files = (const char *const *)pictures->files.paths,
                                     .file_count = pictures->files.count,
                                     .pictures = true,
                                     .folder = pictures->folder,
                                     .frames = pictures->files.count};
    if (!pictures->folder)
        snprintf(source->origin.date, sizeof source->origin.date, "%s", first->date);
    return source;
}
