#include "adapters/pulse/sources.h"

#include "base/clock.h"
#include "base/text.h"

#include <stdio.h>
#include <string.h>

static void on_server(pa_context *context, const pa_server_info *server, void *argument)
{
    (void)context;
    struct pulse *pulse = argument;
    snprintf(pulse->default_name, sizeof pulse->default_name, "%s",
             server && server->default_source_name ? server->default_source_name : "");
}

static void on_source(pa_context *context, const pa_source_info *info, int end, void *argument)
{
    (void)context;
    struct pulse *pulse = argument;
    if (end || pulse->source_count == PULSE_MOST_SOURCES)
        return;
    struct pulse_source *source = &pulse->sources[pulse->source_count++];
    *source = (struct pulse_source){.is_default = strcmp(info->name, pulse->default_name) == 0,
                                    .is_monitor = info->monitor_of_sink != PA_INVALID_INDEX,
                                    .is_muted = info->mute};
    snprintf(source->name, sizeof source->name, "%s", info->name);
    snprintf(source->description, sizeof source->description, "%s",
             info->description ? info->description : info->name);
    text_mend(source->description);
}

static bool complete(struct pulse *pulse, pa_operation *operation, struct error *error)
{
    if (!operation)
        return connection_fail(pulse, error);
    bool answering = true;
    for (double asked = clock_now();
         answering && pa_operation_get_state(operation) == PA_OPERATION_RUNNING;)
        answering = connection_await_answer(pulse, asked, error);
    pa_operation_unref(operation);
    return answering;
}

bool sources_survey(struct pulse *pulse, const struct pulse_source **sources, int *count,
                    struct error *error)
{
    pulse->source_count = 0;
    bool done =
        complete(pulse, pa_context_get_server_info(pulse->context, on_server, pulse), error) &&
        complete(pulse, pa_context_get_source_info_list(pulse->context, on_source, pulse), error);
    *sources = pulse->sources;
    *count = pulse->source_count;
    return done;
}
