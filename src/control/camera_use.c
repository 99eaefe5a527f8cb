#include "control/camera_use.h"

#include "base/text.h"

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

struct source_choice camera_use_choice(struct camera_use *use, struct source *source)
{
    struct source_choice choice = {0};
    int number = source->node_number ? source->node_number(source) : -1;
    if (number < 0)
        return source->choice ? source->choice(source) : choice;
    if ((!*use->link.path || number != use->node.number) && node_read(&use->node, number))
        use->link = node_stable_path(&use->node);
    if (number == use->node.number) {
        text_append(choice.name, sizeof choice.name, "%s", use->node.name);
        text_append(choice.input, sizeof choice.input, "%s", use->link.path);
    }
    return choice;
}
