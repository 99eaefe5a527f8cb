#include "control/camera_use.h"

#include "base/text.h"
#include "source/pipewire/choice.h"

#include <string.h>

bool camera_use_parse_mode(const char *text, struct mode *mode, struct error *error)
{
    struct mode_text copy = {""};
    text_append(copy.text, sizeof copy.text, "%s", text);
    char *rest = copy.text, *size = strsep(&rest, " "), *rate = strsep(&rest, " ");
    *mode = (struct mode){0};
    if (rest)
        pixel_format_parse(rest, &mode->shape, error);
    return (text_to_size(size, &mode->shape.width, &mode->shape.height) &&
            (!rate || (text_to_number(rate, &mode->rate) && mode->rate >= 0)))
               ? frame_size_check(mode->shape.width, mode->shape.height, error)
               : error_usage(error, "'%s' is not a mode; write it like 1280x720 30 mjpeg, or auto",
                             text);
}

bool camera_use_node(const struct source *source, struct node *node)
{
    int number = source->node_number ? source->node_number(source) : -1;
    return number >= 0 && node_read(node, number);
}

static struct node_link find_in_pipewire(const char *description)
{
    struct node_link link = {""};
    struct pipewire_listing listing = {0};
    pipewire_listing_update(&listing, NULL, &(struct error){0});
    for (int i = 0; !*link.path && i < listing.survey.count; i++)
        if (strcmp(listing.survey.cameras[i].description, description) == 0)
            text_append(link.path, sizeof link.path, "pipewire:%s", listing.survey.cameras[i].name);
    pipewire_listing_close(&listing);
    return link;
}

const char *camera_use_path(struct camera_use *use, const struct pipeline *pipeline)
{
    const struct source *source = pipeline->params.source;
    int number = source->node_number ? source->node_number(source) : -1;
    if (!source->is_camera ||
        (number == use->link_number && strcmp(use->link_name, pipeline->source.name) == 0))
        return use->link.path;
    struct node node;
    use->link = camera_use_node(source, &node) ? node_stable_path(&node)
                                               : find_in_pipewire(pipeline->source.name);
    use->link_number = number;
    use->changed |= use->switching;
    use->switching = false;
    memcpy(use->link_name, pipeline->source.name, SOURCE_NAME);
    return use->link.path;
}
