/* Opening and closing the virtual cameras of a run while its frames flow. */
#include "control/destinations.h"

#include "control/camera_use.h"
#include "control/virtual_switch.h"

/* The camera gets the size and the rate that the picture has now. */
static bool switch_on(struct destinations *destinations, int index, const struct pipeline *pipeline,
                      struct error *error)
{
    struct node node;
    bool has_node = camera_use_node(pipeline->params.source, &node);
    struct sink_params params = destinations->params;
    params.name = destinations->names[index];
    params.source = pipeline->source.shape;
    params.rate = pipeline->source.rate;
    params.source_node = has_node ? node.path : "";
    return chain_reshape(&pipeline->chains[SIDE_MAIN], &params.source, error) &&
           virtual_switch_on(destinations->sinks[index], &params, error);
}

static bool add_camera(struct destinations *destinations, struct pipeline *pipeline,
                       struct error *error)
{
    int index = destinations->count;
    if (index == OPTIONS_MAX_OUTPUTS)
        return error_fail(error, "the run has %d outputs already; start it with fewer", index);
    struct sink **sink = &destinations->sinks[index];
    destinations->names[index] = "virtual";
    bool added = (*sink = virtual_switch_create(error)) &&
                 switch_on(destinations, index, pipeline, error) &&
                 delivery_add(&pipeline->delivery, *sink, error);
    if (!added)
        sink_close(sink, SINK_ABANDONED, &(struct error){0});
    destinations->count += added;
    return added;
}

bool destinations_switch_cameras(struct destinations *destinations, struct pipeline *pipeline,
                                 bool on, struct error *error)
{
    bool done = true, has_camera = false;
    for (int i = 0; i < destinations->count; i++) {
        struct sink *sink = destinations->sinks[i];
        has_camera |= sink->is_camera;
        if (!sink->is_camera || on == (virtual_switch_camera(sink) != NULL))
            continue;
        done &= on ? switch_on(destinations, i, pipeline, error) : virtual_switch_off(sink, error);
        delivery_set_shape(&pipeline->delivery, i, sink->shape);
    }
    if (on && !has_camera)
        done = add_camera(destinations, pipeline, error);
    filtering_refresh(&pipeline->filtering);
    return done;
}

const struct sink *destinations_camera(const struct destinations *destinations)
{
    for (int i = 0; i < destinations->count; i++)
        if (virtual_switch_camera(destinations->sinks[i]))
            return virtual_switch_camera(destinations->sinks[i]);
    return NULL;
}

bool destinations_are_read(const struct destinations *destinations)
{
    for (int i = 0; i < destinations->count; i++) {
        struct sink *camera = virtual_switch_camera(destinations->sinks[i]);
        if (camera && (!camera->has_readers || camera->has_readers(camera)))
            return true;
    }
    return false;
}
