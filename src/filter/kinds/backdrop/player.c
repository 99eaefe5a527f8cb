#include "filter/kinds/backdrop/player.h"

#include "base/clock.h"
#include "base/thread.h"
#include "compute/pinned.h"
#include "filter/kinds/backdrop/file.h"

#include <math.h>
#include <stdlib.h>

enum { AHEAD = 4 }; /* frames, which last while the file is opened again for its next round */
enum { MOST_SKIPPED = 7 }; /* in a row, so that a decoder that is too slow still shows some */

/* In seconds. A live video that has fallen further behind goes on from where it is. */
static const double longest_lag = 1, closing_time = 1;

struct player {
    struct backdrop_file *file;
    struct frame_shape shape;
    int width;
    struct thread thread;
    pthread_mutex_t lock;
    pthread_cond_t changed;

    /* Only the player's thread uses these. */
    struct pool decoded, scaled;
    struct cover *cover;
    double end; /* of the last frame that was read. Times count on from round to round. */

    /* Guarded by `lock`. Frame number n waits in `ahead[n % AHEAD]`. */
    struct frame *ahead[AHEAD];
    long made, taken;
    double passed; /* a live run has no use for frames that end before this */
    bool closed, ended, failed;
    struct error failure;

    /* Only the caller uses these. */
    struct frame *shown;
    double position, last_time;
};

/* Waits for a free place. Returns false once the player is closed. */
static bool await_room(struct player *player, double *passed)
{
    pthread_mutex_lock(&player->lock);
    while (!player->closed && player->made - player->taken == AHEAD)
        thread_wait(&player->changed, &player->lock, INFINITY);
    bool open = !player->closed;
    *passed = player->passed;
    pthread_mutex_unlock(&player->lock);
    return open;
}

static bool hand_on(struct player *player, const struct frame *from, struct error *error)
{
    size_t bytes = frame_shape_bytes(player->shape) + COVER_SPARE_BYTES;
    struct frame *frame = pool_acquire_bytes(&player->scaled, player->shape, bytes, error);
    if (!frame)
        return false;
    frame->time = from->time;
    frame->duration = from->duration;
    if (!player->file->libav->cover_scale(&player->cover, from, frame, player->width, error)) {
        frame_release(&frame);
        return false;
    }
    pthread_mutex_lock(&player->lock);
    player->ahead[player->made++ % AHEAD] = frame;
    frame->sequence = player->made;
    pthread_cond_broadcast(&player->changed);
    pthread_mutex_unlock(&player->lock);
    return true;
}

/* Plays the video once, or until the player is closed, and counts its frames. */
static bool play_round(struct player *player, struct video_reader *reader, long *count,
                       struct error *error)
{
    const struct libav_module *libav = player->file->libav;
    double shift = 0, passed;
    int skipped = 0;
    for (*count = 0; await_room(player, &passed); ++*count) {
        struct frame *frame;
        if (!libav->reader_read(reader, &player->decoded, &frame, error))
            return false;
        if (!frame)
            return libav->reader_verify(reader, error);
        if (*count == 0)
            shift = player->end - frame->time;
        frame->time += shift;
        player->end = frame->time + frame->duration;
        skipped = player->end < passed && skipped < MOST_SKIPPED ? skipped + 1 : 0;
        if (!skipped)
            backdrop_file_flatten(frame);
        bool good =
            libav->reader_verify(reader, error) && (skipped || hand_on(player, frame, error));
        frame_release(&frame);
        if (!good)
            return false;
    }
    *count = 0;
    return true;
}

/* A video of one frame is played once, like a picture. */
static bool play_video(struct player *player, struct error *error)
{
    const struct libav_module *libav = player->file->libav;
    bool good = true;
    for (long count = 2; good && count > 1;) {
        struct video_reader *reader =
            libav->reader_open(&player->file->video, &(struct video_facts){0}, error);
        good = reader && play_round(player, reader, &count, error);
        if (reader)
            libav->reader_close(reader);
    }
    return good;
}

static void *play(void *argument)
{
    struct player *player = argument;
    const struct frame *picture = player->file->picture;
    struct error error = {0};
    bool good = picture ? hand_on(player, picture, &error) : play_video(player, &error);
    player->file->libav->cover_close(player->cover);
    pool_clear(&player->decoded);
    pthread_mutex_lock(&player->lock);
    player->ended = true;
    player->failed = !good;
    player->failure = error;
    pthread_cond_broadcast(&player->changed);
    pthread_mutex_unlock(&player->lock);
    return NULL;
}

struct player *player_open(struct resource *file, const struct frame_context *frame,
                           struct error *error)
{
    struct player *player = error_allocate(sizeof *player, error);
    if (!player)
        return NULL;
    player->file = (struct backdrop_file *)resource_retain(file);
    player->width = frame->from->width;
    player->shape = (struct frame_shape){.format = PIXEL_BGRA,
                                         .width = mask_pitch(player->width),
                                         .height = frame->from->height,
                                         .pixel_aspect = frame->pixel_aspect};
    player->decoded.allocator = backdrop_file_allocator;
    player->scaled.allocator = pinned_allocator(frame->queue->compute);
    player->last_time = frame->time;
    pthread_mutex_init(&player->lock, NULL);
    pthread_cond_init(&player->changed, NULL);
    if (!thread_start(&player->thread, "backdrop", play, player, error))
        player_close(&player);
    return player;
}

void player_close(struct player **closing)
{
    struct player *player = *closing;
    *closing = NULL;
    if (!player)
        return;
    pthread_mutex_lock(&player->lock);
    player->closed = true;
    pthread_cond_broadcast(&player->changed);
    pthread_mutex_unlock(&player->lock);
    if (!thread_join(&player->thread, clock_now() + closing_time))
        return;
    for (int i = 0; i < AHEAD; i++)
        frame_release(&player->ahead[i]);
    frame_release(&player->shown);
    pool_clear(&player->scaled);
    resource_release(&(struct resource *){&player->file->resource});
    pthread_cond_destroy(&player->changed);
    pthread_mutex_destroy(&player->lock);
    free(player);
}

bool player_suits(const struct player *player, const struct resource *file,
                  const struct frame_context *frame)
{
    return &player->file->resource == file && player->shape.pixel_aspect == frame->pixel_aspect;
}

/* Takes the frames that are due. The middle of the step counts, so that rounded or uneven times do
 * not make a video of the camera's rate repeat and skip frames. Tells whether the next one is known
 * to be not due yet. */
static bool take_due(struct player *player, double step)
{
    for (; player->taken < player->made; player->taken++) {
        struct frame **next = &player->ahead[player->taken % AHEAD];
        if (player->shown && (*next)->time > player->position + fmin(step, (*next)->duration) / 2)
            return true;
        frame_release(&player->shown);
        player->shown = *next;
        *next = NULL;
        pthread_cond_broadcast(&player->changed);
    }
    return false;
}

bool player_advance(struct player *player, const struct frame_context *frame, double patience,
                    struct frame **picture, struct error *error)
{
    double step = player->shown ? fmax(frame->time - player->last_time, 0) : 0;
    double deadline = frame->live ? clock_now() + patience : INFINITY;
    player->last_time = frame->time;
    player->position += step;

    pthread_mutex_lock(&player->lock);
    while (!take_due(player, step) && !player->ended && !(frame->live && player->shown) &&
           thread_wait(&player->changed, &player->lock, deadline))
        continue;
    bool used_up = player->taken == player->made, failed = used_up && player->failed;
    if (frame->live && player->shown) {
        double end = player->shown->time + player->shown->duration;
        if (used_up && player->position > end + longest_lag)
            player->position = end;
        player->passed = player->position;
    }
    if (failed)
        *error = player->failure;
    pthread_mutex_unlock(&player->lock);
    *picture = player->shown;
    return !failed;
}
