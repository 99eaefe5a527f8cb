/* ANALYSIS_PEOPLE. It is the network's look at the whole frame. That misses someone far away, so if
 * it finds nobody large, parts of the frame are searched too. */
#include "analysis/analysis.h"
#include "analysis/person_look.h"

#include <math.h>

enum { RESULT, WATCHED = NETWORK_BUFFERS, WINDOW, BUFFERS };

/* However little changes, the whole frame gets a look once in this many. */
enum { WATCH_FRAMES = 8 };

/* What kernels/person_watch.cl answers. */
enum { DUE_NOT, DUE_FORCED, DUE_CHANGED };

/* The parts overlap, and cover the frame in two rows. */
enum { PARTS = 6, PARTS_ACROSS = 3 };
static const float part_side = 0.6f, least_side = 1.0f / 3;

static const float hint = 0.1f, sure = 0.9f;
static const float doubt = 0.4f; /* what is left of a small find that was not confirmed */
enum { LEAST_FIND = 20 };        /* the sure cells that are worth a second look */
/* Two looks agree by 0.5 to 0.8 on a person, and by less than 0.35 on furniture. */
static const float new_agreement = 0.45f, kept_agreement = 0.38f;

struct map {
    float cells[PEOPLE_CELLS];
};

struct search {
    struct window tracked; /* round someone far away, or zeros */
    int next_part;
    int parts_left; /* to search, one a frame, since the picture last changed */
    struct map whole, best, latest;
};

struct searcher {
    struct filter *filter;
    const struct frame_context *frame;
    struct network network;
    struct error *error;
};

/* Waits for the device, and gives the result to the host too. */
static bool look(const struct searcher *searcher, struct window window, struct map *map)
{
    cl_command_queue queue = searcher->frame->queue->handle;
    const cl_mem *buffers = searcher->filter->buffers;
    return opencl_check(clEnqueueFillBuffer(queue, buffers[WINDOW], &window, sizeof window, 0,
                                            sizeof window, 0, NULL, NULL),
                        "look for people", searcher->error) &&
           person_look(searcher->filter, searcher->frame, &searcher->network, buffers[WINDOW],
                       buffers[RESULT], searcher->error) &&
           opencl_check(clEnqueueReadBuffer(queue, buffers[RESULT], CL_TRUE, 0, sizeof *map, map, 0,
                                            NULL, NULL),
                        "look for people", searcher->error);
}

static int count_above(const struct map *map, float level)
{
    int count = 0;
    for (int i = 0; i < PEOPLE_CELLS; i++)
        count += map->cells[i] > level;
    return count;
}

static bool has_someone_large(const struct map *map)
{
    int sure_cells = count_above(map, sure);
    return sure_cells > PEOPLE_CELLS / 14 ||
           (sure_cells > PEOPLE_CELLS / 100 && count_above(map, 0.5f) > PEOPLE_CELLS / 10);
}

/* A person has many sure cells and few doubtful ones. */
static int promise_of(const struct map *map)
{
    int sure_cells = count_above(map, sure);
    return sure_cells < LEAST_FIND ? -PEOPLE_CELLS : 3 * sure_cells - count_above(map, hint);
}

static float agreement_of(const struct map *a, const struct map *b)
{
    int both = 0, either = 1;
    for (int i = 0; i < PEOPLE_CELLS; i++) {
        both += (a->cells[i] > sure) & (b->cells[i] > sure);
        either += (a->cells[i] > hint) | (b->cells[i] > hint);
    }
    return (float)both / (float)either;
}

/* It has the frame's shape, and stays inside the frame. */
static struct window window_at(float middle_x, float middle_y, float side)
{
    return (struct window){fminf(fmaxf(middle_x - side / 2, 0), 1 - side),
                           fminf(fmaxf(middle_y - side / 2, 0), 1 - side), side, side};
}

static struct window window_round(const struct map *map)
{
    int left = PEOPLE_COLUMNS, top = PEOPLE_ROWS, right = 0, bottom = 0;
    for (int i = 0; i < PEOPLE_CELLS; i++) {
        if (map->cells[i] > 0.5f) {
            left = min_int(left, i % PEOPLE_COLUMNS);
            right = max_int(right, i % PEOPLE_COLUMNS + 1);
            top = min_int(top, i / PEOPLE_COLUMNS);
            bottom = i / PEOPLE_COLUMNS + 1;
        }
    }
    float side =
        1.15f * fmaxf((float)(right - left) / PEOPLE_COLUMNS, (float)(bottom - top) / PEOPLE_ROWS);
    return window_at((float)(left + right) / (2 * PEOPLE_COLUMNS),
                     (float)(top + bottom) / (2 * PEOPLE_ROWS), fminf(fmaxf(side, least_side), 1));
}

static struct window next_part(struct search *search)
{
    if (search->tracked.width > 0) {
        struct window last = search->tracked;
        return window_at(last.x + last.width / 2, last.y + last.height / 2,
                         fmaxf(last.width, part_side));
    }
    int part = search->next_part, row = part / PARTS_ACROSS;
    search->next_part = (part + 1) % PARTS;
    return window_at((float)(part % PARTS_ACROSS) / (PARTS_ACROSS - 1), (float)(1 - row),
                     part_side);
}

/* A first frame has all parts searched, and a later one the next. A closer look takes furniture for
 * people, so the best find counts only if a mirrored look at it agrees. */
static bool search_parts(const struct searcher *searcher, struct search *search)
{
    float needed = search->tracked.width > 0 ? kept_agreement : new_agreement;
    search->best = search->whole;
    for (int i = 0; i < (searcher->filter->age == 0 ? PARTS : 1); i++) {
        if (!look(searcher, next_part(search), &search->latest))
            return false;
        if (promise_of(&search->latest) > promise_of(&search->best))
            search->best = search->latest;
    }
    search->tracked = (struct window){0};
    if (count_above(&search->best, sure) >= LEAST_FIND) {
        struct window window = window_round(&search->best);
        if (!look(searcher,
                  (struct window){window.x + window.width, window.y, -window.width, window.height},
                  &search->latest))
            return false;
        if (agreement_of(&search->best, &search->latest) >= needed)
            search->tracked = window;
    }
    float *cells = search->whole.cells;
    for (int i = 0; i < PEOPLE_CELLS; i++)
        cells[i] = fmaxf(cells[i] * doubt, search->tracked.width > 0 ? search->latest.cells[i] : 0);
    return opencl_check(clEnqueueWriteBuffer(searcher->frame->queue->handle,
                                             searcher->filter->buffers[RESULT], CL_TRUE, 0,
                                             sizeof search->whole, &search->whole, 0, NULL, NULL),
                        "look for people", searcher->error);
}

/* It waits for the device, which costs much less than a look that is not needed. */
static bool watch(struct filter *filter, const struct frame_context *frame, cl_int *due,
                  struct error *error)
{
    bool forced = filter->age % WATCH_FRAMES == 0;
    return person_run(filter, frame, WATCH, one_group,
                      (struct launch){.memory = {frame->from->memory, filter->buffers[RESULT],
                                                 filter->buffers[WATCHED]},
                                      VALUES(frame->from->width, frame->from->height, forced)},
                      error) &&
           opencl_check(clEnqueueReadBuffer(frame->queue->handle, filter->buffers[WATCHED], CL_TRUE,
                                            0, sizeof *due, due, 0, NULL, NULL),
                        "look for people", error);
}

static bool enqueue(struct filter *filter, const struct frame_context *frame, struct error *error)
{
    cl_int due;
    if (!person_keep_buffer(filter, RESULT, frame->queue, PEOPLE_BYTES, error) ||
        !person_keep_buffer(filter, WATCHED, frame->queue, PEOPLE_BYTES, error) ||
        !person_keep_buffer(filter, WINDOW, frame->queue, sizeof(struct window), error) ||
        !watch(filter, frame, &due, error))
        return false;
    struct search *search = filter->state;
    if (due == DUE_CHANGED)
        search->parts_left = PARTS;
    if (due == DUE_NOT && search->parts_left == 0)
        return true;

    /* This rounds down, as a picture that is stretched upward makes people out of furniture. */
    int steps = NETWORK_WIDTH / NETWORK_HEIGHT_STEP * frame->from->height / frame->from->width;
    int rows = clamp_int(steps * NETWORK_HEIGHT_STEP, NETWORK_HEIGHT_STEP, NETWORK_MAX_HEIGHT);
    struct searcher searcher = {.filter = filter, .frame = frame, .error = error};
    if (!network_open(&searcher.network, filter, frame->queue, rows, error) ||
        !look(&searcher, (struct window){0, 0, 1, 1}, &search->whole))
        return false;
    bool is_large = has_someone_large(&search->whole);
    if (is_large || filter->age == 0)
        search->tracked = (struct window){0};
    bool done = is_large || search_parts(&searcher, search);
    search->parts_left =
        is_large || search->tracked.width > 0 ? 0 : max_int(search->parts_left - 1, 0);
    return done;
}

const struct filter_type analysis_people = {
    .name = "people",
    .kernel_names = person_kernel_names,
    .buffer_count = BUFFERS,
    .state_bytes = sizeof(struct search),
    .write_source = person_write_source,
    .enqueue = enqueue,
};
