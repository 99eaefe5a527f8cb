#include "app/run.h"

#include "app/keys.h"
#include "app/notices.h"
#include "app/opener.h"
#include "app/tour.h"
#include "app/warm.h"
#include "base/clock.h"
#include "base/text.h"
#include "window/display.h"

#include <math.h>
#include <string.h>

static const double stop_seconds = 0.3;

struct title {
    char text[CHAIN_TEXT + 512];
};

static struct title title_of(const struct run *run)
{
    struct title title;
    snprintf(title.text, sizeof title.text, "camfilter - %s%s - %s",
             run->recording ? "recording - " : "", run->source_name, chain_title(&run->chain).text);
    return title;
}

static bool open_source(struct run *run, struct error *error)
{
    run->source = opener_open(run->options, &run->outcome.waiter, error);
    if (!run->source)
        return false;
    memcpy(run->source_name, run->source->name, SOURCE_NAME);
    if (run->source->notice)
        notices_announce(run, run->source->notice);
    return true;
}

static void on_album_news(void *context, enum log_level level, const char *text)
{
    notices_tell(context, level, text);
}

static bool open_sinks(struct run *run, struct error *error)
{
    const struct options *options = run->options;
    const struct source *source = run->source;
    run->filtered = source->shape;
    /* In a folder, the first picture does not speak for the others. */
    if (!chain_reshape(&run->chain, &run->filtered, error) && source->origin.file_count < 2)
        return false;
    if (!file_set_make(&run->inputs, source->origin.files, source->origin.file_count, error) ||
        (options->stats && !sink_check_not_input(options->stats, &run->inputs, error)))
        return false;
    struct sink_params params = {
        .shape = options->output_shape,
        .source = run->filtered,
        .rate = source->rate,
        .source_node = source->node,
        .origin = source->origin,
        .inputs = &run->inputs,
        .warming_up = source->real_time,
        .limited = options->frames > 0 || options->duration > 0,
        .gray = chain_makes_gray(&run->chain),
        .overwrite = options->overwrite,
        .log = &options->log,
    };
    album_init(&run->album,
               &(struct album_params){.sink = params, .tell = on_album_news, .context = run});
    for (int i = 0; i < options->output_count; i++) {
        params.name = options->outputs[i];
        run->sinks[i] = sink_open(&params, error);
        if (!run->sinks[i])
            return false;
    }
    return !options->on_demand ||
           demand_open(&run->demand, run->sinks, options->output_count, error);
}

static bool choose_way_of_running(struct run *run, struct error *error)
{
    const struct options *options = run->options;
    run->live = run->source->real_time || (options->output_count == 0 && !options->no_window);
    bool single = options->output_count > 0;
    for (int i = 0; i < options->output_count; i++) {
        run->live |= run->sinks[i]->node != NULL;
        single &= run->sinks[i]->single;
    }
    run->previewing = run->live ? !options->no_window
                                : options->window || options->fullscreen || options->keypoints;
    run->frame_limit = single && !run->live ? 1 : options->frames;
    if (!run->live && run->source->endless && run->frame_limit == 0 && options->duration == 0)
        return error_usage(error, "the %s never ends; add --frames N or --duration SECONDS",
                           run->source->name);
    return true;
}

static void check_display(struct run *run)
{
    const struct options *options = run->options;
    struct error reason;
    if (!run->previewing || display_check(&reason))
        return;
    run->previewing = false;
    run->touring = options->output_count == 0 && !options->stats && !options->print_latency;
    log_write(&options->log, LOG_NOTICE, "%s%s", reason.text,
              run->touring ? " and nothing to write; timing three filters for a second each"
                           : "; carrying on without a window");
}

static bool open_device(struct run *run, struct error *error)
{
    const struct options *options = run->options;
    struct compute *compute = &run->compute;
    struct frame_shape shape = run->source->shape;
    struct compute_params params = {.device = options->device, .memory = options->memory};
    if (!compute_open(compute, &params, error) ||
        !compute_check_size(compute, shape.width, shape.height, error))
        return false;
    log_write(&options->log, LOG_DETAIL, "OpenCL: %s, %s frames, %s lanes", compute->device.name,
              memory_layout_name(compute->memory), lane_kind_name(compute->lanes));
    return true;
}

static void before_build(void *context, const struct chain *chain)
{
    warm_in_child(&((struct run *)context)->compute, chain);
}

static void on_build_failure(void *context, const struct error *error, bool mendable)
{
    struct run *run = context;
    if (!mendable || !run->live) {
        outcome_fail(&run->outcome, error);
        return;
    }
    struct error told = *error;
    text_append(told.text, sizeof told.text, "; outputs wait until you change it or the filters");
    notices_tell(run, LOG_ERROR, told.text);
}

static void on_reload(void *context, bool failed, const char *text)
{
    struct run *run = context;
    if (failed) {
        /* The window shows it for as long as it holds. */
        log_write(&run->options->log, LOG_ERROR, "%s", text);
        waiter_wake(&run->outcome.waiter);
    } else {
        notices_announce(run, text);
    }
}

static void request_chain(struct run *run)
{
    builder_request(&run->builder, &run->chain);
    struct error error;
    if (!reloader_follow(&run->reloader, &run->chain, &error))
        outcome_fail(&run->outcome, &error);
}

static bool start_builder(struct run *run, struct error *error)
{
    struct builder_params params = {.compute = &run->compute,
                                    .before_build = before_build,
                                    .on_failure = on_build_failure,
                                    .context = run};
    run->builder_started = true;
    if (!builder_start(&run->builder, &params, error))
        return false;
    if (run->live)
        reloader_init(&run->reloader, &(struct reloader_params){&run->builder, on_reload, run});
    if (run->touring)
        tour_begin(run);
    else
        request_chain(run);
    return true;
}

static bool start_stream(struct run *run, struct error *error)
{
    struct stream_params params = {
        .source = run->source,
        .tags = run->options->input_shape,
        .compute = &run->compute,
        .builder = &run->builder,
        .sinks = run->sinks,
        .sink_count = run->options->output_count,
        .live = run->live,
        .preview = run->previewing,
        .frames = run->frame_limit,
        .seconds = run->options->duration,
        .album = &run->album,
        .demand = &run->demand,
        .report = &run->report,
        .outcome = &run->outcome,
    };
    run->stream_started = true;
    return stream_start(&run->stream, &params, error);
}

static void on_key(void *context, int key)
{
    keys_press(context, key);
}

static void on_close(void *context)
{
    run_quit(context);
}

static bool open_window(struct run *run, struct error *error)
{
    if (!run->previewing)
        return true;
    struct title title = title_of(run);
    struct window_params params = {
        .title = title.text,
        .width = frame_shape_width_for(run->filtered, 0),
        .height = run->filtered.height,
        .fullscreen = run->options->fullscreen,
        .on_key = on_key,
        .on_close = on_close,
        .context = run,
    };
    run->window = window_open(&params, error);
    if (!run->window)
        return false;
    log_write(&run->options->log, LOG_DETAIL, "OpenGL: %s", window_renderer(run->window));
    keypoints_init(&run->keypoints, &run->options->log, &run->outcome.waiter);
    if (run->options->keypoints)
        keypoints_toggle(&run->keypoints, run->window);
    return true;
}

bool run_open(struct run *run, const struct options *options, struct error *error)
{
    *run = (struct run){.options = options,
                        .outcome.log = &options->log,
                        .chain = options->chain,
                        .announcing = PTHREAD_MUTEX_INITIALIZER};
    if (!waiter_open(&run->outcome.waiter, error) || !open_source(run, error) ||
        !open_sinks(run, error) || !choose_way_of_running(run, error) || !open_device(run, error))
        return false;
    check_display(run);
    return report_open(&run->report, options, run->compute.device.name, run->previewing,
                       &run->outcome, error) &&
           start_builder(run, error) && open_window(run, error) && start_stream(run, error);
}

static enum sink_ending ending_of(struct run *run)
{
    if (!run->stream_started)
        return SINK_ABANDONED;
    if (run->live || atomic_load(&run->outcome.status) == EXIT_DONE)
        return SINK_COMPLETE;
    const struct capture *capture = &run->stream.capture;
    bool damaged = atomic_load(&capture->fell_short) || atomic_load(&capture->damage.told);
    return run->source->origin.fleeting || (damaged && !run->interrupted) ? SINK_PARTIAL
                                                                          : SINK_ABANDONED;
}

static void note_empty_files(struct run *run)
{
    if (atomic_load(&run->stream.delivered) > 0 || atomic_load(&run->outcome.status) != EXIT_DONE)
        return;
    for (int i = 0; i < run->options->output_count; i++) {
        struct error error;
        error_set(&error, run->live ? EXIT_DONE : EXIT_FAILED,
                  "no frame came from %s, so '%s' is not written", run->source_name,
                  run->options->outputs[i]);
        if (run->sinks[i]->on_disk)
            outcome_note_loss(&run->outcome, &error);
    }
}

/* But for one whose thread is stuck. */
static void close_sinks(struct run *run)
{
    enum sink_ending ending = ending_of(run);
    struct error error;
    for (int i = 0; i < run->options->output_count; i++)
        if (!run->stream.outputs[i].thread.running && !sink_close(&run->sinks[i], ending, &error))
            outcome_note_loss(&run->outcome, &error);
}

bool run_close(struct run *run)
{
    outcome_end(&run->outcome);
    double deadline = clock_now() + stop_seconds;
    bool builder_stopped = !run->builder_started || builder_stop(&run->builder, 0);
    bool stream_stopped = !run->stream_started || stream_stop(&run->stream, deadline);
    note_empty_files(run);
    close_sinks(run);
    album_finish(&run->album);
    if (run->stream.thread.running)
        return false;
    report_close(&run->report);
    if (!stream_stopped || !(builder_stopped || builder_stop(&run->builder, clock_now() + 0.02)))
        return false;
    if (!keypoints_stop(&run->keypoints, clock_now() + 0.02) ||
        !reloader_stop(&run->reloader, clock_now() + 0.02))
        return false;

    window_close(&run->window);
    album_destroy(&run->album);
    if (run->stream_started)
        stream_destroy(&run->stream);
    if (run->builder_started)
        builder_destroy(&run->builder);
    demand_close(&run->demand);
    file_set_free(&run->inputs);
    source_close(&run->source);
    compute_close(&run->compute);
    waiter_close(&run->outcome.waiter);
    return true;
}

void run_set_chain(struct run *run, const struct chain *chain)
{
    run->chain = *chain;
    chain_update(&run->chain);
    request_chain(run);
    report_print_chain(&run->report, &run->chain);
    run_update_title(run);
}

void run_update_kernels(struct run *run)
{
    if (!chain_update(&run->chain))
        return;
    request_chain(run);
    run_update_title(run);
}

void run_update_title(struct run *run)
{
    if (run->window)
        window_set_title(run->window, title_of(run).text);
}

long run_expected_frames(const struct run *run)
{
    const long limits[] = {run->frame_limit, run->source->origin.frames,
                           lround(run->options->duration * run->source->rate)};
    long least = 0;
    for (int i = 0; i < COUNT_OF(limits); i++)
        if (limits[i] > 0 && (least == 0 || limits[i] < least))
            least = limits[i];
    return least;
}

void run_quit(struct run *run)
{
    if (!run->live && !atomic_load(&run->outcome.ending)) {
        run->interrupted = true;
        struct error error;
        error_set(&error, EXIT_FAILED, "interrupted after %ld frames; %s",
                  atomic_load(&run->stream.delivered),
                  run->source->origin.fleeting ? "the output ends there"
                                               : "an unfinished file is not kept, so run it again");
        outcome_note_failure(&run->outcome, &error);
    }
    outcome_end(&run->outcome);
}
