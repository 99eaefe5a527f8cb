#include "control/run.h"

#include "base/clock.h"
#include "base/user_folder.h"
#include "control/commands/table.h"
#include "control/destinations.h"
#include "control/opener.h"
#include "control/panel.h"
#include "control/progress.h"
#include "control/settings/presets.h"
#include "control/socket/server.h"
#include "control/tour.h"
#include "filter/chain_edit.h"
#include "window/display.h"

#include <math.h>
#include <stdlib.h>

_Static_assert((int)OPTIONS_MAX_OUTPUTS == (int)DELIVERY_MAX_OUTPUTS, "each output gets a thread");

static const double tick_seconds = 0.05, stop_seconds = 0.3;

struct run {
    const struct options *options;
    struct outcome outcome;
    struct source *source;
    struct destinations destinations;
    struct pipeline pipeline; /* it has been initialised once it has a source */
    struct controller controller;
    struct server server;
    struct tour tour;
    struct progress progress;
    bool started;
    enum anticipation { NO_FILTERS, FIRST_FILTER, ALL_FILTERS } anticipated;
};

/* Libraries set variables while they load, which is only safe before other threads read them. For
 * the same reason, those that the command `window` changes have to exist. */
static void prepare_environment(void)
{
    struct path usual;
    struct error ignored; /* opening the device meets a failure again */
    setenv("DISPLAY", "", false);
    if (user_folder_resolve(&usual, NULL, "~/.Xauthority", &ignored))
        setenv("XAUTHORITY", usual.text, false);
    struct device_list list;
    device_list_read(&list, &ignored);
}

static bool make_pipeline(struct run *run, struct error *error)
{
    const struct options *options = run->options;
    struct sink *const *sinks = run->destinations.sinks;
    bool live = run->source->real_time || (options->output_count == 0 && !options->no_window);
    bool single = options->output_count > 0;
    for (int i = 0; i < options->output_count; i++) {
        live |= sinks[i]->is_camera;
        single &= sinks[i]->single;
    }
    struct pipeline_params params = {
        .source = run->source,
        .tags = options->input_shape,
        .compute = {.device = options->device, .memory = options->memory},
        .sinks = sinks,
        .sink_names = run->destinations.names,
        .sink_count = options->output_count,
        .recording = run->destinations.params,
        .live = live,
        .on_demand = options->on_demand,
        .has_window = live ? !options->no_window : options->window,
        .awaits_mending = run->controller.memory.gave_chain,
        .frames = single && !live ? 1 : options->frames,
        .seconds = options->duration,
        .outcome = &run->outcome,
    };
    if (!live && run->source->endless && params.frames == 0 && params.seconds == 0)
        return error_usage(error, "the %s never ends; add --frames N or --duration SECONDS",
                           run->source->name);
    if (!live && (options->socket || options->panel || options->remember))
        return error_usage(error, "a conversion takes no commands; leave out --%s",
                           options->socket  ? "socket"
                           : options->panel ? "panel"
                                            : "remember");
    bool made = pipeline_init(&run->pipeline, &params, error);
    chain_copy(&run->pipeline.chains[SIDE_MAIN], &run->controller.starting);
    return made;
}

/* A run can do without commands, unless it was told where to listen. */
static bool listen_for_commands(struct run *run, struct error *error)
{
    const struct options *options = run->options;
    if (!run->pipeline.params.live)
        return true;
    if (server_open(&run->server, &run->controller, options->socket, error))
        log_write(&options->log, LOG_DETAIL, "commands: %s", run->server.path.text);
    else if (!options->socket)
        log_write(&options->log, *run->server.path.text ? LOG_NOTICE : LOG_DETAIL,
                  "--send cannot reach this run: %s", error->text);
    run->controller.socket = run->server.listener > 0 ? run->server.path.text : NULL;
    return run->controller.socket || !(options->socket || options->panel);
}

struct device_opening {
    struct pipeline *pipeline;
    struct error error;
    bool done;
};

static void *open_device(void *argument)
{
    struct device_opening *opening = argument;
    opening->done = pipeline_open_device(opening->pipeline, &opening->error);
    return NULL;
}

/* The device and OpenGL each take a tenth of a second or more to start, so they do that at once. */
static bool open_device_and_window(struct run *run, struct error *error)
{
    const struct options *options = run->options;
    struct device_opening opening = {.pipeline = &run->pipeline};
    struct thread thread = {0};
    if (!thread_start(&thread, "device", open_device, &opening, error))
        return false;
    struct error reason;
    bool wanted = run->pipeline.params.has_window, displayless = wanted && !display_check(&reason);
    bool window_opened =
        !wanted || displayless ||
        viewer_open(&run->controller.viewer, run->destinations.params.source, error);
    thread_join(&thread, INFINITY);
    if (!opening.done)
        *error = opening.error;
    run->tour.on = displayless && options->output_count == 0 && !options->remember &&
                   !options->stats && !options->print_latency;
    if (opening.done && displayless)
        log_write(&options->log, LOG_NOTICE, "%s%s", reason.text,
                  run->tour.on ? " and nothing to write; timing three filters for a second each"
                               : "; carrying on without a window");
    return opening.done && window_opened;
}

static bool open_run(struct run *run, struct error *error)
{
    const struct options *options = run->options;
    struct pipeline *pipeline = &run->pipeline;
    struct controller *controller = &run->controller;
    controller->options = controller->viewer.options = options;
    controller->pipeline = controller->viewer.pipeline = pipeline;
    controller->viewer.destinations = controller->destinations = &run->destinations;
    controller->viewer.callbacks = (struct window_params){.on_key = command_on_key,
                                                          .list_keys = command_list_keys,
                                                          .on_close = command_on_close,
                                                          .context = controller};
    chain_copy(&controller->starting, &options->chain);
    microphone_init(&controller->microphone, &run->outcome);
    if (!outcome_open(&run->outcome, &options->log, error) ||
        (options->panel && !panel_check(error)))
        return false;
    prepare_environment();
    struct memory *memory = &controller->memory;
    memory_open(memory, options);
    if (!(run->source = opener_open(options, memory, &run->outcome.waiter, error)))
        return false;
    if (run->source->notice)
        notices_tell(&run->outcome.notices, LOG_NOTICE, "%s", run->source->notice);
    memory_recall_chain(memory, &controller->starting, run->source->shape, &run->outcome.notices);
    controller->current = controller->starting.count - 1;
    run->destinations.starts_without_cameras = memory_has_virtual_camera_off(memory);
    if (!destinations_open(&run->destinations, options, run->source, &controller->starting,
                           &controller->microphone, error) ||
        !make_pipeline(run, error) ||
        !destinations_choose_microphone(&run->destinations, options, pipeline->params.live,
                                        error) ||
        !listen_for_commands(run, error) || !open_device_and_window(run, error))
        return false;
    struct report_params report = {
        .stats = options->stats,
        .overwrite = options->overwrite,
        .print_all = options->print_latency,
        .video_on_stdout = options->video_on_stdout,
        .live = pipeline->params.live,
        .outcome = &run->outcome,
    };
    if (!report_open(&pipeline->report, &report, error))
        return false;
    report_set_on_screen(&pipeline->report, controller->viewer.window != NULL);
    if (run->tour.on)
        tour_begin(controller);
    else
        pipeline_request(pipeline, &controller->starting);
    run->started = true;
    memory_recall_switches(memory, controller);
    if (!pipeline_start(pipeline, error))
        return false;
    memory_begin(memory, controller);
    return !options->panel || panel_start(controller->socket, error);
}

/* The keys' filters are built after the first frame. Without a window, only a GPU needs that: a CPU
 * device loads a program from its cache at once. But a call must not wait for the first build of
 * what hides the room. */
static void anticipate_keys(struct run *run)
{
    struct pipeline *pipeline = &run->pipeline;
    bool takes_commands = run->server.listener > 0 && pipeline->delivery.delivered > 0;
    bool all = run->controller.viewer.shown ||
               (takes_commands && device_is_gpu(&pipeline->engines.current->compute.device));
    bool some = takes_commands && destinations_camera(&run->destinations);
    enum anticipation wanted = all ? ALL_FILTERS : some ? FIRST_FILTER : NO_FILTERS;
    if (run->anticipated >= wanted)
        return;
    struct chain filters = command_key_filters();
    while (!all && filters.count > 1)
        chain_remove(&filters, 0);
    pipeline_anticipate(pipeline, &filters);
    run->anticipated = wanted;
}

static void serve(void *argument)
{
    struct run *run = argument;
    struct viewer *viewer = &run->controller.viewer;
    while (!run->outcome.ending) {
        double again = pipeline_poll(&run->pipeline);
        again = fmin(again, server_serve(&run->server));
        again = fmin(again, controller_poll(&run->controller));
        if (run->tour.on)
            tour_advance(&run->tour, &run->controller);
        progress_update(&run->progress, run->pipeline.delivery.delivered);
        if (run->tour.on || run->progress.shown)
            again = fmin(again, clock_now() + tick_seconds);
        if (viewer->window)
            again = fmin(again, viewer_serve(viewer));
        anticipate_keys(run);
        if (waiter_wait(&run->outcome.waiter, again))
            controller_quit(&run->controller);
    }
    if (viewer->window)
        viewer_draw(viewer);
}

/* About how many frames a conversion has; 0 if that is not known. */
static long expected_frames(const struct run *run)
{
    const long limits[] = {run->pipeline.params.frames, run->source->origin.frames,
                           lround(run->options->duration * run->source->rate)};
    long least = 0;
    for (int i = 0; i < COUNT_OF(limits); i++)
        if (limits[i] > 0 && (least == 0 || limits[i] < least))
            least = limits[i];
    return least;
}

static void serve_until_the_end(struct run *run)
{
    if (!run->pipeline.params.live && !run->controller.viewer.window)
        run->progress = progress_begin(run->options, expected_frames(run));
    while (!display_guard(serve, run)) {
        run->controller.interrupted |= !run->controller.viewer.is_visitor;
        viewer_note_loss(&run->controller.viewer);
    }
    progress_end(&run->progress);
    if (run->tour.on)
        tour_cut_short(&run->controller);
}

static enum sink_ending ending_of(const struct run *run)
{
    if (!run->started)
        return SINK_ABANDONED;
    if (run->pipeline.params.live || run->outcome.status == EXIT_DONE)
        return SINK_COMPLETE;
    const struct capture *capture = &run->pipeline.capture;
    bool damaged = capture->fell_short || capture->damage.told;
    return run->source->origin.read_once || (damaged && !run->controller.interrupted)
               ? SINK_PARTIAL
               : SINK_ABANDONED;
}

static void note_empty_files(struct run *run)
{
    const struct pipeline *pipeline = &run->pipeline;
    if (pipeline->delivery.delivered > 0 || run->outcome.status != EXIT_DONE)
        return;
    for (int i = 0; i < run->options->output_count; i++) {
        struct error error;
        error_set(&error, pipeline->params.live ? EXIT_DONE : EXIT_FAILED,
                  "no frame came from %s, so '%s' is not written", pipeline->source.name,
                  run->options->outputs[i]);
        if (run->destinations.sinks[i]->on_disk)
            outcome_note_loss(&run->outcome, &error);
    }
}

/* An output whose thread is blocked is skipped. */
static void close_sinks(struct run *run)
{
    enum sink_ending ending = ending_of(run);
    struct error error;
    for (int i = 0; i < run->destinations.count; i++)
        if (!run->pipeline.delivery.outputs[i].thread.running &&
            !sink_close(&run->destinations.sinks[i], ending, &error))
            outcome_note_loss(&run->outcome, &error);
}

/* Stops the frames and finishes all files. False if the process must then end at once. */
static bool finish(struct run *run)
{
    struct pipeline *pipeline = &run->pipeline;
    struct viewer *viewer = &run->controller.viewer;
    outcome_end(&run->outcome);
    server_stop_listening(&run->server);
    memory_close(&run->controller.memory, &run->controller);
    viewer_remember(viewer);
    bool stopped = !pipeline->params.source || pipeline_stop(pipeline, clock_now() + stop_seconds);
    note_empty_files(run);
    close_sinks(run);
    stopped &= microphone_stop(&run->controller.microphone, clock_now() + tick_seconds);
    if (!pipeline->filtering.thread.running || report_seize(&pipeline->report))
        report_close(&pipeline->report,
                     pipeline->report.on_screen && run->options->log.level > LOG_ERROR);
    server_close(&run->server);
    return stopped && !viewer->display_lost &&
           keypoints_stop(&viewer->keypoints, clock_now() + 0.02);
}

static void free_run(void *argument)
{
    struct run *run = argument;
    run->controller.viewer.is_visitor = false;
    viewer_release(&run->controller.viewer);
    if (run->pipeline.params.source)
        pipeline_close(&run->pipeline);
    viewer_close(&run->controller.viewer);
    controller_free(&run->controller);
    destinations_free(&run->destinations);
    source_close(&run->source);
    engines_close(&run->pipeline.engines);
    waiter_close(&run->outcome.waiter);
}

enum exit_status run_main(const struct options *options)
{
    struct run run = {.options = options};
    struct error error;
    if (open_run(&run, &error))
        serve_until_the_end(&run);
    else
        outcome_fail(&run.outcome, &error);
    bool finished = finish(&run);
    enum exit_status status = (enum exit_status)run.outcome.status;
    if (status != EXIT_DONE && !run.controller.interrupted)
        presets_explain_failure(options);
    /* All output is flushed. exit() would tear the drivers down under a thread that is stuck. */
    if (!finished || !display_guard(free_run, &run))
        _Exit((int)status);
    return status;
}
