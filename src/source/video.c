/* A video file, a stream, or Y4M on standard input: through libav, unless y4m.c takes it. */
#include "adapters/libav/libav.h"
#include "base/path.h"
#include "base/secret.h"
#include "source/kinds.h"
#include "source/playlist.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

struct video_source {
    struct source source;
    const struct libav_module *libav;
    struct video_file file; /* Outputs read it, so it stays as it was after the first opening. */
    struct video_reader *reader; /* NULL after a failure to open it again */
    const char *path;
    struct path_list playlist;
    struct path location;
    char title[300];
};

static void close_reader(struct video_source *video)
{
    if (video->libav && video->reader)
        video->libav->reader_close(video->reader);
    video->reader = NULL;
}

static bool open_reader(struct video_source *video, struct video_facts *facts, struct error *error)
{
    close_reader(video);
    video->reader = video->libav->reader_open(&video->file.params, facts, error);
    return video->reader != NULL;
}

static bool open_again(struct source *source, struct error *error)
{
    return open_reader((struct video_source *)source, &(struct video_facts){0}, error);
}

static enum source_result read_frame(struct source *source, struct pool *pool, struct frame **frame,
                                     struct error *error)
{
    struct video_source *video = (struct video_source *)source;
    if (!video->libav->reader_read(video->reader, pool, frame, error))
        return SOURCE_FAILED;
    /* A live run shows a picture from a server again and again, without fetching it again. */
    if (*frame && source->live && video->file.facts.still)
        video->libav->reader_repeat(video->reader);
    return *frame ? SOURCE_FRAME : SOURCE_END;
}

/* A stream has no end, so whatever stops it counts as SOURCE_AWAY. */
static enum source_result read_stream(struct source *source, struct pool *pool,
                                      struct frame **frame, struct error *error)
{
    struct video_source *video = (struct video_source *)source;
    if (!video->reader && !open_again(source, error))
        return SOURCE_AWAY;
    enum source_result result = read_frame(source, pool, frame, error);
    if (result != SOURCE_END)
        return result;
    close_reader(video);
    error_set(error, EXIT_FAILED, "lost %s; connecting again", video->title);
    return SOURCE_AWAY;
}

static void suspend(struct source *source)
{
    close_reader((struct video_source *)source);
}

static bool verify(struct source *source, struct error *error)
{
    struct video_source *video = (struct video_source *)source;
    return !video->reader || video->libav->reader_verify(video->reader, error);
}

static void close_source(struct source *source)
{
    struct video_source *video = (struct video_source *)source;
    close_reader(video);
    path_list_free(&video->playlist);
    free(video);
}

/* The prefix keeps libav from reading a protocol into a name with a colon. */
static bool locate(struct video_source *video, const char *name, struct error *error)
{
    struct source *source = &video->source;
    bool piped = strcmp(name, "-") == 0, remote = path_is_url(name);
    if (!path_print(&video->location, error, remote ? "%s" : "file:%s", name))
        return false;
    struct path shown = video->location;
    secret_hide(shown.text);
    snprintf(source->name, sizeof source->name, "%.255s",
             piped    ? "standard input"
             : remote ? shown.text
                      : name);
    snprintf(video->title, sizeof video->title, piped ? "%s" : "'%s'", source->name);
    video->path = piped ? SOURCE_STANDARD_INPUT : name;
    video->file.params.location = piped ? NULL : video->location.text;
    video->file.params.name = video->title;
    return true;
}

static bool describe_file(struct video_source *video, const struct log *log, struct error *error)
{
    struct source *source = &video->source;
    const struct video_facts *facts = &video->file.facts;
    bool remote = path_is_url(video->path);
    source->read = read_frame;
    source->verify = verify;
    source->stored = remote || path_is_file(video->path);
    if (!playlist_read(&video->playlist, video->path, error))
        return false;
    source->origin.files = (const char *const *)video->playlist.paths;
    source->origin.file_count = video->playlist.count;
    source->origin.read_once = !source->stored;
    if (source->stored && video->file.params.location) {
        source->rewind = open_again;
        source->origin.video = &video->file;
    } else if (facts->has_sound) {
        log_write(log, LOG_NOTICE, "the sound of %s is left out; give a file to keep it",
                  video->title);
    }
    return true;
}

static bool describe(struct video_source *video, const struct log *log, struct error *error)
{
    struct source *source = &video->source;
    const struct video_facts *facts = &video->file.facts;
    source->shape = facts->shape;
    source->rate = source_rate_or_default(facts->rate);
    source->origin = facts->origin;
    if (facts->real_time) {
        source->read = read_stream;
        source->suspend = suspend;
        source->origin.video = &video->file;
        source->real_time = source->endless = true;
    }
    if (facts->deep)
        source_say_depth(log, source->name);
    return facts->real_time || describe_file(video, log, error);
}

struct source *video_source_open(const struct source_params *params, struct error *error)
{
    struct source *y4m = y4m_source_try(params);
    if (y4m)
        return y4m;
    struct video_source *video = error_allocate(sizeof *video, error);
    if (!video)
        return NULL;
    video->source = (struct source){.close = close_source};
    video->file.params = (struct video_reader_params){.tags = params->shape,
                                                      .ca_file = params->ca_file,
                                                      .insecure = params->insecure,
                                                      .keeps_hdr = params->keeps_hdr};
    video->libav = module_load("libav", "video files and streams", error);
    video->file.facts.real_time = true; /* A URL that is waited for is taken for a stream. */
    bool patient = params->wait && path_is_url(params->name);
    if (!video->libav || !locate(video, params->name, error) ||
        !(open_reader(video, &video->file.facts, error) || patient) ||
        !describe(video, params->log, error)) {
        close_source(&video->source);
        return NULL;
    }
    return &video->source;
}
