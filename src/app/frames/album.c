#include "app/frames/album.h"

#include "base/system.h"
#include "base/user_folder.h"
#include "sink/partial_file.h"

#include <math.h>
#include <stdio.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

static void tell(const struct album *album, enum log_level level, const char *what,
                 const char *detail)
{
    char text[sizeof(struct path) + 64];
    snprintf(text, sizeof text, "%s%s", what, detail);
    album->params.tell(album->params.context, level, text);
}

static bool reserve_name(bool recording, struct path *path, struct error *error)
{
    char name[64];
    struct tm now;
    strftime(name, sizeof name, "camfilter-%Y-%m-%d-%H%M%S",
             localtime_r(&(time_t){time(NULL)}, &now));
    struct path folder, stem;
    return user_folder_find(recording ? USER_VIDEOS : USER_PICTURES, &folder, error) &&
           path_join(&stem, folder.text, name, error) &&
           partial_file_reserve(stem.text, recording ? ".mp4" : ".png", path, error);
}

static bool write_file(struct album_job *job, const char *path, struct error *error)
{
    struct sink_params params = job->album->params.sink;
    params.name = path;
    params.overwrite = true;
    params.warming_up = false;
    struct sink *sink = sink_open(&params, error);
    if (!sink)
        return false;
    sink->live = true;
    if (job->recording)
        tell(job->album, LOG_NOTICE, "recording to ", path);
    struct error second;
    bool written = sink_drain(sink, &job->slot, error);
    return sink_close(&sink, SINK_COMPLETE, written ? error : &second) && written;
}

static void *run_job(void *argument)
{
    struct album_job *job = argument;
    system_yield_to_others();
    struct path path;
    struct error error;
    bool reserved = reserve_name(job->recording, &path, &error);
    bool done = reserved && write_file(job, path.text, &error);
    pthread_mutex_lock(&job->album->lock);
    job->hungry = false;
    pthread_mutex_unlock(&job->album->lock);
    struct frame *unwritten;
    slot_take(&job->slot, 0, &unwritten);
    frame_release(&unwritten);

    struct stat status;
    bool kept = reserved && stat(path.text, &status) == 0 && status.st_size > 0;
    if (reserved && !kept)
        unlink(path.text);
    if (!done)
        tell(job->album, LOG_ERROR,
             job->recording ? "recording stopped: " : "no snapshot: ", error.text);
    else
        tell(job->album, LOG_NOTICE, kept ? "saved " : "no frame came, so nothing was saved",
             kept ? path.text : "");
    return NULL;
}

void album_init(struct album *album, const struct album_params *params)
{
    *album = (struct album){.params = *params, .lock = PTHREAD_MUTEX_INITIALIZER};
}

/* These three run under the lock. */
static void stop(struct album_job *job)
{
    job->hungry = false;
    slot_close(&job->slot);
}

static void feed(struct album_job *job, struct frame *frame)
{
    slot_put(&job->slot, frame);
    if (!job->recording)
        stop(job);
}

static struct album_job *recording_job(struct album *album)
{
    for (struct album_job *job = album->jobs; job < album->jobs + ALBUM_JOBS; job++)
        if (job->hungry && job->recording)
            return job;
    return NULL;
}

void album_offer(struct album *album, struct frame *frame, const struct chain *chain)
{
    pthread_mutex_lock(&album->lock);
    frame_release(&album->latest);
    album->latest = frame_retain(frame);
    album->latest_chain = *chain;
    for (struct album_job *job = album->jobs; job < album->jobs + ALBUM_JOBS; job++)
        if (job->hungry)
            feed(job, frame);
    pthread_mutex_unlock(&album->lock);
}

static bool join(struct album_job *job, double deadline)
{
    bool was_running = job->thread.running;
    if (!thread_join(&job->thread, deadline))
        return false;
    if (was_running)
        slot_destroy(&job->slot);
    return true;
}

/* Under the lock. */
static struct album_job *start_job(struct album *album, bool recording)
{
    struct error error = {.text = "the earlier ones are still being saved; try again"};
    for (struct album_job *job = album->jobs; job < album->jobs + ALBUM_JOBS; job++) {
        if (!join(job, 0))
            continue;
        *job = (struct album_job){.album = album, .recording = recording};
        slot_init(&job->slot, SLOT_NEWEST);
        job->hungry = thread_start(&job->thread, "album", run_job, job, &error);
        if (job->hungry)
            return job;
        slot_destroy(&job->slot);
        break;
    }
    tell(album, LOG_ERROR, recording ? "no recording: " : "no snapshot: ", error.text);
    return NULL;
}

void album_snapshot(struct album *album, const struct chain *chain)
{
    pthread_mutex_lock(&album->lock);
    struct album_job *job = start_job(album, false);
    if (job && album->latest && chain_equal(chain, &album->latest_chain))
        feed(job, album->latest);
    pthread_mutex_unlock(&album->lock);
}

void album_toggle_recording(struct album *album)
{
    pthread_mutex_lock(&album->lock);
    struct album_job *job = recording_job(album);
    if (job)
        stop(job);
    else
        start_job(album, true);
    pthread_mutex_unlock(&album->lock);
}

bool album_is_recording(struct album *album)
{
    pthread_mutex_lock(&album->lock);
    bool recording = recording_job(album) != NULL;
    pthread_mutex_unlock(&album->lock);
    return recording;
}

void album_finish(struct album *album)
{
    pthread_mutex_lock(&album->lock);
    for (struct album_job *job = album->jobs; job < album->jobs + ALBUM_JOBS; job++)
        if (job->hungry)
            stop(job);
    pthread_mutex_unlock(&album->lock);
    for (struct album_job *job = album->jobs; job < album->jobs + ALBUM_JOBS; job++)
        join(job, INFINITY);
}

void album_destroy(struct album *album)
{
    frame_release(&album->latest);
}
