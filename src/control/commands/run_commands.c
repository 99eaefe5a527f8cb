/* The commands for the device, the outputs and the run as a whole. */
#include "control/cli/lists.h"
#include "control/commands/call.h"
#include "control/commands/status.h"
#include "control/panel.h"

#include <strings.h>

static struct pipeline *pipeline_of(const struct call *call)
{
    return call->controller->pipeline;
}

bool command_device(struct call *call, struct error *error)
{
    (void)error;
    engines_seek(&pipeline_of(call)->engines, controller_chain(call->controller));
    return call_say(call, "looking for the next OpenCL device");
}

bool command_hide(struct call *call, struct error *error)
{
    struct filtering *filtering = &pipeline_of(call)->filtering;
    bool on = filtering->hidden;
    if (!call_read_switch(call, &on, error))
        return false;
    filtering->hidden = on;
    filtering_refresh(filtering);
    return call_say(call, on ? "hidden; all outputs show the placeholder" : "the picture is back");
}

bool command_virtual(struct call *call, struct error *error)
{
    struct destinations *destinations = call->controller->destinations;
    bool on = destinations_camera(destinations) != NULL;
    return call_read_switch(call, &on, error) &&
           destinations_switch_cameras(destinations, pipeline_of(call), on, error) &&
           call_say(call, on ? "the virtual camera is on; choose camfilter in your call"
                             : "the virtual camera is off");
}

bool command_panel(struct call *call, struct error *error)
{
    const char *socket = call->controller->socket;
    if (!socket)
        return error_fail(error,
                          "the control panel needs a live run that takes commands; see --socket");
    return panel_start(socket, error) && call_say(call, "opening the control panel");
}

static bool start_job(struct call *call, bool recording, struct error *error)
{
    call->job = recorder_start(&pipeline_of(call)->recorder, recording, error);
    call->awaited = recording ? AWAIT_RECORDING : AWAIT_FILE;
    filtering_wake(&pipeline_of(call)->filtering);
    waiter_wake(&pipeline_of(call)->params.outcome->waiter);
    return call->job != 0;
}

bool command_snapshot(struct call *call, struct error *error)
{
    return start_job(call, false, error);
}

bool command_record(struct call *call, struct error *error)
{
    struct recorder *recorder = &pipeline_of(call)->recorder;
    call->job = recorder_recording(recorder);
    bool on = call->job != 0;
    if (!call_read_switch(call, &on, error))
        return false;
    if (on && !call->job)
        return start_job(call, true, error);
    if (!on)
        recorder_stop_recording(recorder);
    call->awaited = on ? AWAIT_RECORDING : call->job ? AWAIT_FILE : AWAIT_NOTHING;
    return true;
}

bool command_pause(struct call *call, struct error *error)
{
    struct pipeline *pipeline = pipeline_of(call);
    bool on = pause_is_on(&pipeline->pause);
    if (!call_read_switch(call, &on, error))
        return false;
    const struct viewer *viewer = &call->controller->viewer;
    if (on && (viewer->window ? !viewer->shown : pipeline->delivery.delivered == 0))
        pause_step(&pipeline->pause); /* to have a picture to hold */
    else
        pause_set(&pipeline->pause, on);
    filtering_wake(&pipeline->filtering);
    return call_say(call, on ? "paused; Space resumes, and . steps one frame" : "resumed");
}

bool command_step_frame(struct call *call, struct error *error)
{
    (void)error;
    pause_step(&pipeline_of(call)->pause);
    filtering_wake(&pipeline_of(call)->filtering);
    return true;
}

bool command_print_latency(struct call *call, struct error *error)
{
    (void)error;
    report_print_latency(&pipeline_of(call)->report);
    return call_say(call, "the latency is printed in the terminal");
}

bool command_trace_latency(struct call *call, struct error *error)
{
    struct report *report = &pipeline_of(call)->report;
    bool on = report->print_all;
    if (!call_read_switch(call, &on, error))
        return false;
    report->print_all = on;
    return call_say(call, on ? "printing every frame's latency" : "printing off");
}

bool command_status(struct call *call, struct error *error)
{
    call->data = status_describe(call->controller);
    call->gives_state = true;
    return call->data || error_memory(error);
}

bool command_list(struct call *call, struct error *error)
{
    const char *what = call->arguments[0];
    if (strcasecmp(what, "filters") == 0)
        call->data = list_filters_describe();
    else if (strcasecmp(what, "cameras") == 0)
        call->data = call_list_cameras(call);
    else if (strcasecmp(what, "controls") == 0)
        call->data = call_list_controls(call);
    else if (strcasecmp(what, "presets") == 0)
        call->data = list_presets_describe(call->controller->options);
    else
        return error_usage(
            error, "there is no list '%.80s'; use filters, cameras, controls or presets", what);
    return call->data || error_memory(error);
}

bool command_events(struct call *call, struct error *error)
{
    call->subscribes = true;
    return command_status(call, error);
}

bool command_quit(struct call *call, struct error *error)
{
    (void)error;
    controller_quit(call->controller);
    call->awaited = AWAIT_END;
    return true;
}
