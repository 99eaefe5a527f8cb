#include "pipeline/recorder.h"

#include "base/system.h"
#include "base/user_folder.h"
#include "sink/partial_file.h"
#include "sink/sound/microphone.h"
#include "sink/table.h"

#include <math.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

/* Points `job` at each of the recorder's jobs. */
#define FOR_JOBS(recorder)                                                                         \
    for (struct recorder_job *job = (recorder)->jobs; job < (recorder)->jobs + RECORDER_JOBS; job++)

static void advance(struct recorder_job *job, enum recorder_phase phase, enum exit_status status,
                    const char *words, const char *detail)
{
    struct recorder *recorder = job->output.context;
    pthread_mutex_lock(&recorder->lock);
    job->phase = phase;
    job->needs_frames &= phase != RECORDER_ENDED;
    error_set(&job->news, status, "%s%s", words, detail);
    pthread_mutex_unlock(&recorder->lock);
    notices_tell(recorder->notices, status == EXIT_DONE ? LOG_NOTICE : LOG_ERROR, "%s%s", words,
                 detail);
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

static struct sink *open_file(struct output *output, struct error *error)
{
    struct recorder_job *job = (struct recorder_job *)output;
    system_yield_to_others();
    struct path path;
    if (!reserve_name(job->recording, &path, error))
        return NULL;
    job->path = path;
    struct sink_params params = ((struct recorder *)output->context)->sink;
    params.name = job->path.text;
    params.overwrite = true;
    params.warming_up = false;
    params.announced = true;
    struct sink *sink = sink_open(&params, error);
    if (sink && job->recording)
        advance(job, RECORDER_WRITING, EXIT_DONE,
                microphone_is_on(params.microphone) ? "recording to "
                                                    : "the microphone is off: silent recording to ",
                job->path.text);
    return sink;
}

static void close_file(struct output *output, struct error *failure)
{
    struct recorder_job *job = (struct recorder_job *)output;
    struct error closing;
    if (!sink_close(&output->sink, SINK_COMPLETE, &closing) && !failure)
        failure = &closing;
    struct frame *unwritten;
    slot_take(&output->slot, 0, &unwritten);
    frame_release(&unwritten);

    struct stat status;
    bool kept = stat(job->path.text, &status) == 0 && status.st_size > 0;
    if (!kept)
        unlink(job->path.text);
    if (failure)
        advance(job, RECORDER_ENDED, EXIT_FAILED,
                job->recording ? "recording stopped: " : "no snapshot: ", failure->text);
    else if (kept)
        advance(job, RECORDER_ENDED, EXIT_DONE, "saved ", job->path.text);
    else
        advance(job, RECORDER_ENDED, EXIT_FAILED, "no frame came, so nothing was saved", "");
}

void recorder_init(struct recorder *recorder, const struct sink_params *sink,
                   struct notices *notices)
{
    *recorder =
        (struct recorder){.sink = *sink, .notices = notices, .lock = PTHREAD_MUTEX_INITIALIZER};
}

/* Under the lock. */
static void stop(struct recorder_job *job)
{
    if (job->needs_frames)
        slot_close(&job->output.slot);
    job->needs_frames = false;
}

static bool join(struct recorder_job *job, double deadline)
{
    bool was_running = job->output.thread.running;
    if (!thread_join(&job->output.thread, deadline))
        return false;
    if (was_running)
        slot_destroy(&job->output.slot);
    return true;
}

long recorder_start(struct recorder *recorder, bool recording, struct error *error)
{
    struct recorder_job *oldest = NULL;
    FOR_JOBS (recorder)
        if (join(job, 0) && (!oldest || job->number < oldest->number))
            oldest = job;
    if (!oldest)
        return error_fail(error, "the earlier files are still being saved; try again");
    pthread_mutex_lock(&recorder->lock);
    *oldest = (struct recorder_job){
        .output = {.open = open_file, .on_end = close_file, .context = recorder},
        .number = ++recorder->started,
        .recording = recording};
    bool started = oldest->needs_frames = output_start(&oldest->output, true, error);
    pthread_mutex_unlock(&recorder->lock);
    return started ? recorder->started : 0;
}

long recorder_recording(struct recorder *recorder)
{
    long number = 0;
    pthread_mutex_lock(&recorder->lock);
    FOR_JOBS (recorder)
        number = job->needs_frames && job->recording ? job->number : number;
    pthread_mutex_unlock(&recorder->lock);
    return number;
}

void recorder_stop_recording(struct recorder *recorder)
{
    pthread_mutex_lock(&recorder->lock);
    FOR_JOBS (recorder)
        if (job->recording)
            stop(job);
    pthread_mutex_unlock(&recorder->lock);
}

enum recorder_phase recorder_progress(struct recorder *recorder, long number, struct error *news)
{
    enum recorder_phase phase = RECORDER_ENDED;
    *news = (struct error){0};
    pthread_mutex_lock(&recorder->lock);
    FOR_JOBS (recorder) {
        if (job->number == number) {
            phase = job->phase;
            *news = job->news;
        }
    }
    pthread_mutex_unlock(&recorder->lock);
    return phase;
}

bool recorder_needs_frames(struct recorder *recorder)
{
    bool needed = false;
    pthread_mutex_lock(&recorder->lock);
    FOR_JOBS (recorder)
        needed |= job->needs_frames;
    pthread_mutex_unlock(&recorder->lock);
    return needed;
}

void recorder_offer(struct recorder *recorder, struct frame *for_snapshots,
                    struct frame *for_recording)
{
    pthread_mutex_lock(&recorder->lock);
    FOR_JOBS (recorder) {
        struct frame *frame = job->recording ? for_recording : for_snapshots;
        if (job->needs_frames && frame)
            slot_put(&job->output.slot, frame);
        if (!job->recording)
            stop(job);
    }
    pthread_mutex_unlock(&recorder->lock);
}

void recorder_finish(struct recorder *recorder)
{
    pthread_mutex_lock(&recorder->lock);
    FOR_JOBS (recorder)
        stop(job);
    pthread_mutex_unlock(&recorder->lock);
    FOR_JOBS (recorder)
        join(job, INFINITY);
}
