#include "control/viewer.h"

#include "base/clock.h"
#include "base/text.h"
#include "control/camera_use.h"
#include "control/settings/saved_state.h"
#include "sink/sound/microphone.h"
#include "window/display.h"

#include <math.h>
#include <string.h>

/* The HUD and the status line follow the frames this often. Once those stop, they are set until
 * they say so. */
static const double hud_seconds = 0.09, line_seconds = 0.5, hud_idle_seconds = 0.6;
/* Nothing wakes the main thread when a program starts to read the virtual camera. */
static const double readers_seconds = 0.5;
static const double drawing_poll_seconds = 0.0005, hint_seconds = 6;

static struct outcome *outcome_of(const struct viewer *viewer)
{
    return viewer->pipeline->params.outcome;
}

/* Whether it has changed. */
static bool compose_title(struct viewer *viewer)
{
    struct pipeline *pipeline = viewer->pipeline;
    char title[sizeof viewer->title] = "";
    text_append(title, sizeof title, "camfilter - %s%s%s%s - %s",
                pipeline->filtering.hidden ? "hidden - " : "",
                pause_is_on(&pipeline->pause) ? "paused - " : "",
                recorder_recording(&pipeline->recorder) ? "recording - " : "",
                pipeline->source.name, chain_title(&pipeline->chains[SIDE_MAIN]).text);
    text_mend(title);
    bool changed = strcmp(title, viewer->title) != 0;
    memcpy(viewer->title, title, sizeof title);
    return changed;
}

struct opening {
    struct viewer *viewer;
    struct window_params params;
    struct error *error;
};

static void open_window(void *argument)
{
    struct opening *opening = argument;
    opening->viewer->window = window_open(&opening->params, opening->error);
}

static void set_previewing(struct viewer *viewer, bool on)
{
    struct pipeline *pipeline = viewer->pipeline;
    pipeline->filtering.previewing = on;
    pipeline->filtering.split = false;
    if (viewer->is_visitor)
        report_set_on_screen(&pipeline->report, on);
    filtering_refresh(&pipeline->filtering);
}

bool viewer_open(struct viewer *viewer, struct frame_shape picture, struct error *error)
{
    const struct options *options = viewer->options;
    compose_title(viewer);
    struct saved_window last = saved_state_read_window(options);
    struct opening opening = {viewer, viewer->callbacks, error};
    opening.params.title = viewer->title;
    opening.params.width = frame_shape_width_for(picture, 0);
    opening.params.height = picture.height;
    opening.params.last_size = (struct box){0, 0, last.width, last.height};
    opening.params.fullscreen = options->fullscreen;
    opening.params.overlay = !options->no_overlay;
    viewer->display_lost = !display_guard(open_window, &opening);
    if (viewer->display_lost)
        return error_fail(error, "OpenGL cannot open a window; install or update the graphics "
                                 "driver, or do without one by --no-window");
    if (!viewer->window)
        return false;
    log_write(&options->log, LOG_DETAIL, "OpenGL: %s", window_renderer(viewer->window));
    if (!viewer->keypoints.waiter)
        keypoints_init(&viewer->keypoints, &options->log, &outcome_of(viewer)->waiter);
    if (options->keypoints)
        keypoints_toggle(&viewer->keypoints, viewer->window);
    viewer->shown = false;
    viewer->labels = (struct split_labels){0};
    set_previewing(viewer, true);
    return true;
}

void viewer_remember(const struct viewer *viewer)
{
    if (!viewer->window)
        return;
    struct box size = window_chosen_size(viewer->window);
    struct node node;
    bool has_node = camera_use_node(viewer->pipeline->params.source, &node);
    saved_state_write_window(viewer->options, has_node ? &node : NULL, size.width, size.height);
}

static void let_go_of_frames(struct viewer *viewer)
{
    if (viewer->is_visitor)
        set_previewing(viewer, false);
    viewer->keypoints.on = false;
    viewer->keypoints.caption[0] = '\0';
    frame_release(&viewer->keypoints.latest);
}

void viewer_release(struct viewer *viewer)
{
    if (!viewer->window)
        return;
    let_go_of_frames(viewer);
    window_release_frames(viewer->window);
}

void viewer_close(struct viewer *viewer)
{
    window_close(&viewer->window);
}

void viewer_note_loss(struct viewer *viewer)
{
    struct error error;
    error_set(&error, EXIT_FAILED,
              "the window is lost; start again, or do without one by --no-window");
    if (viewer->is_visitor)
        log_write(&viewer->options->log, LOG_NOTICE, "the window is lost; carrying on without it");
    else
        outcome_fail(outcome_of(viewer), &error);
    viewer_remember(viewer);
    let_go_of_frames(viewer);
    viewer->window = NULL;
    viewer->display_lost = true;
}

void viewer_draw(struct viewer *viewer)
{
    struct preview_pair *pair = preview_take(&viewer->pipeline->preview);
    if (!pair)
        return;
    split_labels_update(&viewer->labels, pair, viewer->window);
    double start = clock_now();
    struct error error;
    if (window_show(viewer->window, pair->frames, &error))
        report_drawn(&viewer->pipeline->report, pair->frames[SIDE_MAIN], clock_ms_since(start));
    else
        outcome_fail(outcome_of(viewer), &error);
    keypoints_offer(&viewer->keypoints, pair->frames[SIDE_MAIN]);
    preview_release(pair);
}

/* The hint is the window's own, and joins the notice that is up. A newer notice replaces both. */
static void begin_hint(struct viewer *viewer)
{
    struct notice *hint = &viewer->hint;
    *hint = notices_latest(&outcome_of(viewer)->notices);
    viewer->hinted_notice = hint->until;
    text_append(hint->text, sizeof hint->text, "%spress h for the keys, or u for the control panel",
                *hint->text ? " · " : "");
    hint->until = clock_now() + hint_seconds;
    hint->answers_action = false;
}

/* Shows the most pressing notice. Returns when to call it again at the latest. */
static double update_notice(struct viewer *viewer)
{
    struct pipeline *pipeline = viewer->pipeline;
    struct notice notice = notices_latest(&outcome_of(viewer)->notices);
    if (*notice.text && notice.until != viewer->hinted_notice)
        viewer->hint.until = 0;
    if (clock_now() < viewer->hint.until)
        notice = viewer->hint;
    struct error problem = file_watcher_problem(&pipeline->file_watcher);
    const char *const texts[] = {notice.answers_action ? notice.text : "", pipeline->source.absence,
                                 problem.text, notice.text, viewer->keypoints.caption};
    int first = 0;
    while (first + 1 < COUNT_OF(texts) && !*texts[first])
        first++;
    window_set_text(viewer->window, OVERLAY_NOTICE, texts[first]);
    return *notice.text ? notice.until : INFINITY;
}

static void set_hud(struct viewer *viewer, bool idle)
{
    struct pipeline *pipeline = viewer->pipeline;
    const struct source_state *source = &pipeline->source;
    const struct chain *chain = &pipeline->chains[SIDE_MAIN];
    struct engine *engine = pipeline->engines.current;
    struct hud hud = {.device = engine->compute.device.name,
                      .paused = pause_is_on(&pipeline->pause)};
    report_fill_hud(&pipeline->report, &hud);
    enum build_state build = pipeline_build_state(pipeline, NULL);
    bool building =
        build == BUILD_BUSY || builder_state(&engine->builder, SIDE_LEFT, NULL) == BUILD_BUSY;
    const char *state = pipeline->filtering.hidden ? "Hidden: "
                        : build == BUILD_FAILED    ? "Failed: "
                        : building                 ? "Building: "
                                                   : "";
    struct chain measured = pipeline_measured_chain(pipeline);
    text_append(hud.chain, sizeof hud.chain, "%s%s", state,
                chain->count ? chain_title_measured(chain, &measured).text : "No filter");
    text_append(hud.source, sizeof hud.source, "%s", source->name);
    text_append(hud.mode, sizeof hud.mode, "%d×%d %s, %.4g fps", hud.width, hud.height,
                pixel_format_name(source->shape.format), source->rate);
    window_set_hud(viewer->window, &hud);
    viewer->hud_set = clock_now();
    viewer->hud_idle = idle && hud.rate == 0 && !building;
}

/* Returns when to call it again at the latest. */
static double update_hud(struct viewer *viewer, bool drawn, bool changed)
{
    if (!viewer->shown || !window_view(viewer->window)->on[VIEW_OVERLAY]) {
        viewer->hud_idle = false; /* so that it is set as soon as it shows */
        return INFINITY;
    }
    double age = clock_now() - viewer->hud_set;
    bool quick = window_view(viewer->window)->on[VIEW_TIMING] || viewer->hud_idle;
    if (changed || (drawn && age >= (quick ? hud_seconds : line_seconds)))
        set_hud(viewer, false);
    else if (drawn)
        viewer->hud_idle = false;
    else if (!viewer->hud_idle && age >= hud_idle_seconds + hud_seconds)
        set_hud(viewer, true);
    return viewer->hud_idle ? INFINITY : viewer->hud_set + hud_idle_seconds + hud_seconds;
}

/* Returns when to call it again at the latest. */
static double update_marks(struct viewer *viewer)
{
    const struct destinations *destinations = viewer->destinations;
    bool recording = recorder_recording(&viewer->pipeline->recorder) != 0;
    for (int i = 0; viewer->pipeline->params.live && i < destinations->count; i++)
        recording |= destinations->sinks[i]->on_disk && !destinations->sinks[i]->single;
    struct marks marks = {.recording = recording,
                          .with_sound =
                              recording && microphone_state(destinations->params.microphone).open,
                          .has_camera = destinations_camera(destinations) != NULL,
                          .on_air = destinations_are_read(destinations)};
    window_set_marks(viewer->window, marks);
    return marks.has_camera ? clock_now() + readers_seconds : INFINITY;
}

double viewer_serve(struct viewer *viewer)
{
    struct pipeline *pipeline = viewer->pipeline;
    struct outcome *outcome = outcome_of(viewer);
    bool waiting = slot_is_full(&pipeline->preview.slot);
    bool drawn = waiting && window_is_ready(viewer->window);
    double again = waiting && !drawn ? clock_now() + drawing_poll_seconds : INFINITY;
    if (drawn)
        viewer_draw(viewer);
    /* A visitor may close while frames flow, so none of them can be in its memory. */
    if (drawn && !viewer->is_visitor)
        preview_restock(&pipeline->preview, viewer->window, &pipeline->engines.current->compute);
    /* The first words load the fonts, which must not delay the first frame. */
    if (drawn && !viewer->shown)
        begin_hint(viewer);
    viewer->shown |= drawn;

    struct error error;
    if (!window_handle_events(viewer->window, &error))
        outcome_fail(outcome, &error);
    if (!keypoints_update(&viewer->keypoints, viewer->window, &error))
        notices_tell(&outcome->notices, LOG_ERROR, "%s", error.text);
    bool changed = compose_title(viewer);
    if (changed)
        window_set_title(viewer->window, viewer->title);
    again = fmin(again, fmin(update_notice(viewer), update_hud(viewer, drawn, changed)));
    again = fmin(again, update_marks(viewer));
    waiter_watch(&outcome->waiter, window_prepare_sleep(viewer->window, &again));
    return again;
}
