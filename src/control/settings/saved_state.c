#include "control/settings/saved_state.h"

#include "base/text.h"
#include "base/text_file.h"
#include "base/user_folder.h"
#include "sink/partial_file.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { FORMAT_VERSION = 1, FILE_BYTES = 64 << 10 };

static bool locate(enum saved_file file, struct path *path)
{
    return user_folder_own_file(USER_STATE, file == SAVED_CALL ? "call.json" : "state.json", path);
}

static double number_in(const cJSON *object, const char *name)
{
    return cJSON_GetNumberValue(cJSON_GetObjectItem(object, name));
}

/* A broken link, or a folder that cannot be entered, may stand for a file that had a blur. */
static bool may_exist(const char *path)
{
    return lstat(path, &(struct stat){0}) == 0 || (errno != ENOENT && errno != ENOTDIR);
}

cJSON *saved_state_load(enum saved_file file, bool *damaged)
{
    struct path path;
    struct error ignored;
    bool exists = locate(file, &path) && may_exist(path.text);
    char *text = exists
                     ? text_file_read(&(struct text_file){path.text, "", "", FILE_BYTES}, &ignored)
                     : NULL;
    cJSON *root = cJSON_Parse(text);
    free(text);
    *damaged = exists && number_in(root, "version") != FORMAT_VERSION;
    if (*damaged)
        cJSON_Delete(root);
    return *damaged ? NULL : root;
}

static void flush(const char *path)
{
    int descriptor = open(path, O_RDONLY | O_CLOEXEC);
    if (descriptor >= 0) {
        fsync(descriptor);
        close(descriptor);
    }
}

static bool write_file(const struct path *path, const cJSON *root, const struct log *log,
                       struct error *error)
{
    struct path folder = path_folder(path->text);
    char *text = cJSON_Print(root);
    bool written = (text || error_memory(error)) && path_make_folder(folder.text, error) &&
                   partial_file_save_text(path->text, text, true, log, error);
    cJSON_free(text);
    if (written) {
        flush(path->text);
        flush(folder.text);
    }
    return written;
}

void saved_state_store(enum saved_file file, cJSON *changes, const struct log *log)
{
    bool damaged;
    cJSON *root = saved_state_load(file, &damaged);
    if (!root) {
        root = cJSON_CreateObject();
        cJSON_AddNumberToObject(root, "version", FORMAT_VERSION);
    }
    /* Unless the changes bring a chain, the next run must still learn that one has been lost. */
    if (damaged)
        cJSON_AddNullToObject(root, "filters");
    bool differs = false;
    for (const cJSON *item = changes ? changes->child : NULL; item; item = item->next) {
        differs |= !cJSON_Compare(item, cJSON_GetObjectItem(root, item->string), true);
        cJSON_DeleteItemFromObject(root, item->string);
        cJSON_AddItemToObject(root, item->string, cJSON_Duplicate(item, true));
    }
    struct path path;
    struct error error;
    if (differs && locate(file, &path) && !write_file(&path, root, log, &error))
        log_write(log, LOG_NOTICE, "what you have set is not remembered: %s", error.text);
    cJSON_Delete(root);
    cJSON_Delete(changes);
}

static bool copy_text(const cJSON *object, const char *name, char *text, size_t capacity)
{
    const char *value = cJSON_GetStringValue(cJSON_GetObjectItem(object, name));
    return value && snprintf(text, capacity, "%s", value) > 0;
}

struct camera_identity saved_state_parse_camera(const cJSON *object)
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

cJSON *saved_state_describe_camera(const struct node *node)
{
    struct camera_identity identity = camera_identify(node);
    cJSON *camera = cJSON_CreateObject();
    cJSON_AddStringToObject(camera, "name", identity.node.name);
    cJSON_AddStringToObject(camera, "model", identity.node.model);
    cJSON_AddStringToObject(camera, "port", identity.node.port);
    cJSON_AddBoolToObject(camera, "twin", identity.has_twin);
    return camera;
}

static bool keeps_window(const struct options *options)
{
    return !options->input && !options->no_window && !options->no_config;
}

struct saved_window saved_state_read_window(const struct options *options)
{
    cJSON *root = keeps_window(options) ? saved_state_load(SAVED_WINDOW, &(bool){false}) : NULL;
    struct saved_window last = {.camera =
                                    saved_state_parse_camera(cJSON_GetObjectItem(root, "camera"))};
    double width = number_in(root, "width"), height = number_in(root, "height");
    if (width >= 1 && width <= FRAME_MAX_SIDE && height >= 1 && height <= FRAME_MAX_SIDE) {
        last.width = (int)width;
        last.height = (int)height;
    }
    cJSON_Delete(root);
    return last;
}

void saved_state_write_window(const struct options *options, const struct node *camera, int width,
                              int height)
{
    if (!keeps_window(options))
        return;
    cJSON *changes = cJSON_CreateObject();
    cJSON_AddNumberToObject(changes, "width", width);
    cJSON_AddNumberToObject(changes, "height", height);
    if (camera && !camera->loopback)
        cJSON_AddItemToObject(changes, "camera", saved_state_describe_camera(camera));
    saved_state_store(SAVED_WINDOW, changes, &options->log);
}
