#include "app/run.h"

#include "app/notices.h"
#include "app/opener.h"
#include "app/steering.h"
#include "app/tour.h"
#include "app/viewer.h"
#include "base/clock.h"
#include "window/display.h"

#include <math.h>
#include <string.h>

static const double stop_seconds = 0.3;

static bool open_source(struct run *run, struct error *error)
{
    run->source = opener_open(run->options, &run->outcome.waiter, error);
    if (!run->source)
        return false;
    memcpy(run->seen.name, run->source->name, SOURCE_NAME);
    if (run->source->notice)
        notices_announce(run, run->source->notice);
    return true;
}

static bool open_sinks(struct run *run, struct error *error)
{
    const struct options *options = run->options;
    const struct source *source = run->source;
    run->filtered = source->shape;
    /* In a folder, the first picture does not speak for the others. */
    if (!chain_reshape(&run->chain, &run->filtered, error) && !source->origin.folder)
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
    params.origin.fields = chain_field_order(&run->chain, source->shape, source->origin.fields);
    if (source->origin.fields && !params.origin.fields)
        log_write(&options->log, LOG_NOTICE,
                  "the chain mixes the fields of this interlaced video, so the result is not "
                  "marked as interlaced; deinterlace it first, as with ffmpeg -vf bwdif");
    album_init(&run->album,
               &(struct album_params){.sink = params, .tell = notices_relay, .context = run});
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
        run->live |= run->sinks[i]->is_camera;
        single &= run->sinks[i]->single;
    }
    run->previewing = run->live ? !options->no_window : options->window;
    run->frame_limit = single && !run->live ? 1 : options->frames;
    if (!run->live && run->source->endless && run->frame_limit == 0 && options->duration == 0)
        return error_usage(error, "the %s never ends; add --frames N or --duration SECONDS",
                           run->source->name);
    return true;
}

static void do_without_display(struct run *run, const struct error *reason)
{
    const struct options *options = run->options;
    run->touring = options->output_count == 0 && !options->stats && !options->print_latency;
    log_write(&options->log, LOG_NOTICE, "%s%s", reason->text,
              run->touring ? " and nothing to write; timing three filters for a second each"
                           : "; carrying on without a window");
}

static void make_stream(struct run *run)
{
    struct stream_params params = {
        .source = run->source,
        .tags = run->options->input_shape,
        .engines = &run->engines,
        .sinks = run->sinks,
        .sink_count = run->options->output_count,
        .live = run->live,
        .frames = run->frame_limit,
        .seconds = run->options->duration,
        .preview = run->previewing ? &run->preview : NULL,
        .album = &run->album,
        .demand = &run->demand,
        .pause = &run->pause,
        .report = &run->report,
        .outcome = &run->outcome,
    };
    stream_init(&run->stream, &params);
    run->stream_made = true;
}

/* OpenCL's drivers, the source and OpenGL each take a tenth of a second or more to start, so the
 * first load while the source opens, and the device opens while the window does. */
static void *load_drivers(void *nothing)
{
    struct device_list list;
    struct error again; /* opening the device meets it too */
    device_list_read(&list, &again);
    return nothing;
}

struct device_opening {
    struct run *run;
    struct error error;
    bool done;
};

static void *open_device(void *argument)
{
    struct device_opening *opening = argument;
    thread_join(&opening->run->driver_loader, INFINITY);
    opening->done = steering_open(opening->run, &opening->error);
    return NULL;
}

static bool open_device_and_window(struct run *run, struct error *error)
{
    struct device_opening opening = {.run = run};
    if (!thread_start(&run->device_opener, "device", open_device, &opening, error))
        return false;
    struct error reason;
    bool displayless = run->previewing && !display_check(&reason);
    run->previewing &= !displayless;
    bool window_opened = !run->previewing || viewer_open(run, error);
    thread_join(&run->device_opener, INFINITY);
    if (!opening.done)
        *error = opening.error;
    else if (displayless)
        do_without_display(run, &reason);
    return opening.done && window_opened;
}

bool run_open(struct run *run, const struct options *options, struct error *error)
{
    *run = (struct run){.options = options,
                        .outcome.log = &options->log,
                        .chain = options->chain,
                        .announcing = PTHREAD_MUTEX_INITIALIZER};
    preview_init(&run->preview);
    pause_init(&run->pause);
    if (!waiter_open(&run->outcome.waiter, error) ||
        !thread_start(&run->driver_loader, "drivers", load_drivers, NULL, error) ||
        !open_source(run, error) || !open_sinks(run, error) || !choose_way_of_running(run, error))
        return false;
    if (!open_device_and_window(run, error) ||
        !report_open(&run->report, options, run->previewing, &run->outcome, error))
        return false;
    make_stream(run);
    if (run->touring)
        tour_begin(run);
    else
        steering_request(run);
    run->stream_started = true;
    return stream_start(&run->stream, error);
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
    if (atomic_load(&run->stream.delivery.delivered) > 0 ||
        atomic_load(&run->outcome.status) != EXIT_DONE)
        return;
    for (int i = 0; i < run->options->output_count; i++) {
        struct error error;
        error_set(&error, run->live ? EXIT_DONE : EXIT_FAILED,
                  "no frame came from %s, so '%s' is not written", run->seen.name,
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
        if (!run->stream.delivery.outputs[i].thread.running &&
            !sink_close(&run->sinks[i], ending, &error))
            outcome_note_loss(&run->outcome, &error);
}

bool run_finish(struct run *run)
{
    outcome_end(&run->outcome);
    thread_join(&run->device_opener, INFINITY);
    thread_join(&run->driver_loader, INFINITY);
    viewer_remember(run);
    double deadline = clock_now() + stop_seconds;
    engines_stop(&run->engines, 0);
    bool stream_stopped = !run->stream_made || stream_stop(&run->stream, deadline);
    note_empty_files(run);
    demand_close(&run->demand);
    close_sinks(run);
    album_finish(&run->album);
    if (run->stream.thread.running && !report_seize(&run->report))
        return false;
    bool summarise = run->previewing && run->options->log.level > LOG_ERROR;
    report_close(&run->report, summarise);
    return stream_stopped && engines_stop(&run->engines, clock_now() + 0.02) &&
           keypoints_stop(&run->keypoints, clock_now() + 0.02) &&
           reloader_stop(&run->reloader, clock_now() + 0.02);
}

void run_close(struct run *run)
{
    album_destroy(&run->album);
    if (run->stream_made)
        stream_destroy(&run->stream);
    viewer_close(run);
    file_set_free(&run->inputs);
    source_close(&run->source);
    engines_close(&run->engines);
    waiter_close(&run->outcome.waiter);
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
                  atomic_load(&run->stream.delivery.delivered),
                  run->source->origin.fleeting ? "the output ends there"
                                               : "an unfinished file is not kept, so run it again");
        outcome_note_failure(&run->outcome, &error);
    }
    outcome_end(&run->outcome);
}
