#include "control/settings/saved_state.h"

#include "base/text.h"
#include "base/text_file.h"
#include "base/user_folder.h"
#include "sink/partial_file.h"

#include <cJSON.h>
#include <stdlib.h>
#include <string.h>

enum { FORMAT_VERSION = 1, FILE_BYTES = 16 << 10 };

static bool locate(const struct options *options, struct path *path)
{
    return !options->input && !options->no_window && !options->no_config &&
           user_folder_own_file(USER_STATE, "state.json", path);
}

static char *read_text(const struct path *path)
{
    struct error ignored;
    return text_file_read(&(struct text_file){path->text, "", "", FILE_BYTES}, &ignored);
}

static double number_in(const cJSON *object, const char *name)
{
    return cJSON_GetNumberValue(cJSON_GetObjectItem(object, name));
}

static bool copy_text(const cJSON *object, const char *name, char *text, size_t capacity)
{
    const char *value = cJSON_GetStringValue(cJSON_GetObjectItem(object, name));
    return value && snprintf(text, capacity, "%s", value) > 0;
}

static struct camera_identity parse_camera(const cJSON *object)
{
    struct camera_identity camera = {.has_twin = cJSON_IsTrue(cJSON_GetObjectItem(object, "twin"))};
    struct node *node = &camera.node;
    if (!copy_text(object, "name", node->name, sizeof node->name) ||
        !copy_text(object, "model", node->model, sizeof node->model) ||
        !copy_text(object, "port", node->port, sizeof node->port))
        return (struct camera_identity){0};
    text_mend(node->name);
    return camera;
}

static struct saved_state parse(const char *text)
{
    struct saved_state state = {0};
    cJSON *root = text ? cJSON_Parse(text) : NULL;
    if (number_in(root, "version") == FORMAT_VERSION) {
        state.camera = parse_camera(cJSON_GetObjectItem(root, "camera"));
        double width = number_in(root, "width"), height = number_in(root, "height");
        if (width >= 1 && width <= FRAME_MAX_SIDE && height >= 1 && height <= FRAME_MAX_SIDE) {
            state.width = (int)width;
            state.height = (int)height;
        }
    }
    cJSON_Delete(root);
    return state;
}

/* For cJSON_free(). */
static char *format(const struct saved_state *state)
{
    cJSON *root = cJSON_CreateObject();
    cJSON_AddNumberToObject(root, "version", FORMAT_VERSION);
    cJSON_AddNumberToObject(root, "width", state->width);
    cJSON_AddNumberToObject(root, "height", state->height);
    if (*state->camera.node.name) {
        cJSON *camera = cJSON_AddObjectToObject(root, "camera");
        cJSON_AddStringToObject(camera, "name", state->camera.node.name);
        cJSON_AddStringToObject(camera, "model", state->camera.node.model);
        cJSON_AddStringToObject(camera, "port", state->camera.node.port);
        cJSON_AddBoolToObject(camera, "twin", state->camera.has_twin);
    }
    char *text = cJSON_Print(root);
    cJSON_Delete(root);
    return text;
}

struct saved_state saved_state_read(const struct options *options)
{
    struct path path;
    char *text = locate(options, &path) ? read_text(&path) : NULL;
    struct saved_state state = parse(text);
    free(text);
    return state;
}

void saved_state_write(const struct options *options, const struct source *source, int width,
                       int height)
{
    struct path path;
    if (!locate(options, &path))
        return;
    char *before = read_text(&path);
    struct saved_state state = parse(before);
    state.width = width;
    state.height = height;
    struct node node;
    if (source->node_number && node_read(&node, source->node_number(source)) && !node.loopback)
        state.camera = camera_identify(&node);

    char *after = format(&state);
    struct error error;
    if (after && (!before || strcmp(before, after) != 0) &&
        !(path_make_folder(path_folder(path.text).text, &error) &&
          partial_file_save_text(path.text, after, true, &options->log, &error)))
        log_write(&options->log, LOG_NOTICE, "the camera and window size are not remembered: %s",
                  error.text);
    cJSON_free(after);
    free(before);
}
