#include "app/viewer.h"

#include "app/keys.h"
#include "app/notices.h"
#include "app/settings/saved_state.h"
#include "app/steering.h"
#include "base/clock.h"
#include "base/text.h"

#include <math.h>
#include <string.h>

/* The gauge follows the frames this often. Once they stop, it is set until it says so. */
static const double gauge_seconds = 0.09, gauge_idle_seconds = 0.6;
static const double drawing_poll_seconds = 0.0005;

/* Whether it has changed. */
static bool compose_title(struct run *run)
{
    char title[sizeof run->title] = "";
    text_append(title, sizeof title, "camfilter - %s%s%s - %s",
                pause_is_on(&run->pause) ? "paused - " : "",
                album_is_recording(&run->album) ? "recording - " : "", run->seen.name,
                chain_title(&run->chain).text);
    text_mend(title);
    bool changed = strcmp(title, run->title) != 0;
    memcpy(run->title, title, sizeof title);
    return changed;
}

static void on_key(void *context, int key, bool held)
{
    if (!held || keys_may_repeat(key))
        keys_press(context, key);
}

static void list_keys(void *context, struct menu *menu)
{
    keys_list(context, menu);
}

static void on_close(void *context)
{
    run_quit(context);
}

static void on_loss(void *context, const struct error *error)
{
    struct run *run = context;
    outcome_fail(&run->outcome, error);
    run->interrupted = true;
    run_finish(run);
}

bool viewer_open(struct run *run, struct error *error)
{
    const struct options *options = run->options;
    compose_title(run);
    struct saved_state last = saved_state_read(options);
    struct window_params params = {
        .title = run->title,
        .width = frame_shape_width_for(run->filtered, 0),
        .height = run->filtered.height,
        .last_size = {0, 0, last.width, last.height},
        .fullscreen = options->fullscreen,
        .overlay = !options->no_overlay,
        .on_key = on_key,
        .list_keys = list_keys,
        .on_close = on_close,
        .on_loss = on_loss,
        .context = run,
    };
    run->window = window_open(&params, error);
    if (!run->window)
        return false;
    log_write(&options->log, LOG_DETAIL, "OpenGL: %s", window_renderer(run->window));
    keypoints_init(&run->keypoints, &options->log, &run->outcome.waiter);
    if (options->keypoints)
        keypoints_toggle(&run->keypoints, run->window);
    return true;
}

void viewer_remember(const struct run *run)
{
    if (!run->window)
        return;
    struct box size = window_chosen_size(run->window);
    saved_state_write(run->options, run->source, size.width, size.height);
}

void viewer_close(struct run *run)
{
    if (run->window)
        window_release_frames(run->window);
    preview_destroy(&run->preview);
    window_close(&run->window);
}

void viewer_draw(struct run *run)
{
    struct preview_pair pair = preview_take(&run->preview);
    struct frame **frames = pair.frames;
    if (!frames[SIDE_MAIN])
        return;
    window_set_text(run->window, OVERLAY_LEFT_LABEL, pair.labels[SIDE_LEFT]);
    window_set_text(run->window, OVERLAY_RIGHT_LABEL, pair.labels[SIDE_MAIN]);
    double start = clock_now();
    struct error error;
    if (window_show(run->window, frames, &error))
        report_drawn(&run->report, frames[SIDE_MAIN], clock_ms_since(start));
    else
        outcome_fail(&run->outcome, &error);
    keypoints_offer(&run->keypoints, frames[SIDE_MAIN]);
    for (enum side side = 0; side < SIDES; side++)
        frame_release(&frames[side]);
}

static void set_gauge(struct run *run, bool idle)
{
    const struct presence_view *source = &run->seen;
    struct engine *engine = run->engines.current;
    struct gauge gauge = {.device = engine->compute.device.name,
                          .paused = pause_is_on(&run->pause),
                          .recording = album_is_recording(&run->album)};
    report_fill_gauge(&run->report, &gauge);
    bool building = builder_is_busy(&engine->builder);
    const char *state = builder_has_failed(&engine->builder) ? "Failed: "
                        : building                           ? "Building: "
                                                             : "";
    text_append(gauge.chain, sizeof gauge.chain, "%s%s", state,
                run->chain.count ? chain_title(&run->chain).text : "No filter");
    text_append(gauge.source, sizeof gauge.source, "%s", source->name);
    text_append(gauge.mode, sizeof gauge.mode, "%d×%d %s, %.4g fps", gauge.width, gauge.height,
                pixel_format_name(source->shape.format), source->rate);
    window_set_gauge(run->window, &gauge);
    run->gauge_set = clock_now();
    run->gauge_idle = idle && gauge.rate == 0 && !building;
}

/* Returns when to call it again at the latest. */
static double update_gauge(struct run *run, bool drawn, bool changed)
{
    if (!run->shown || !window_view(run->window)->on[VIEW_OVERLAY]) {
        run->gauge_idle = false; /* so that it is set as soon as it shows */
        return INFINITY;
    }
    double age = clock_now() - run->gauge_set;
    if (changed || (drawn && age >= gauge_seconds))
        set_gauge(run, false);
    else if (drawn)
        run->gauge_idle = false;
    else if (!run->gauge_idle && age >= gauge_idle_seconds + gauge_seconds)
        set_gauge(run, true);
    return run->gauge_idle ? INFINITY : run->gauge_set + gauge_idle_seconds + gauge_seconds;
}

/* Fonts and the keys' filters are loaded only now, so as not to delay the first frame. */
static void welcome(struct run *run)
{
    run->shown = true;
    notices_hint(run, "press h for the keys");
    steering_anticipate(run);
}

int viewer_serve(struct run *run, double *deadline)
{
    bool waiting = preview_has_frames(&run->preview);
    bool drawn = waiting && window_is_ready(run->window);
    if (drawn) {
        viewer_draw(run);
        preview_restock(&run->preview, run->window, &run->engines.current->compute);
    } else if (waiting) {
        *deadline = fmin(*deadline, clock_now() + drawing_poll_seconds);
    }
    if (drawn && !run->shown)
        welcome(run);
    window_handle_events(run->window);

    struct error error;
    if (!keypoints_update(&run->keypoints, run->window, &error))
        notices_tell(run, LOG_ERROR, error.text);
    bool changed = compose_title(run);
    if (changed)
        window_set_title(run->window, run->title);
    *deadline = fmin(*deadline, fmin(notices_update(run), update_gauge(run, drawn, changed)));
    return window_rest(run->window, deadline);
}
