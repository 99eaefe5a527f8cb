#include "adapters/v4l2/infrared.h"
#include "control/cli/listing.h"
#include "control/cli/lists.h"
#include "source/camera/choice.h"
#include "source/camera/mode_choice.h"
#include "source/pipewire/choice.h"

#include <stdlib.h>
#include <unistd.h>

struct entry {
    int index; /* -1 for a camera of PipeWire's */
    const char *name, *path, *stable_path;
    bool chosen, is_virtual, infrared;
    struct mode_list list;
    const struct mode *usual;
    struct error problem; /* with a status if there is one */
};

static void print_camera(const struct entry *entry)
{
    if (entry->index >= 0)
        printf("%d: ", entry->index);
    else
        printf("PipeWire: ");
    printf("%s%s%s\n", entry->name,
           entry->is_virtual ? "  (virtual)"
           : entry->infrared ? "  (infrared)"
                             : "",
           entry->chosen ? "  (chosen)" : "");
    printf("   path     %s\n", entry->stable_path);
    if (entry->problem.status != EXIT_DONE)
        printf("   unusable %s\n", entry->problem.text);
    if (entry->usual)
        printf("   default  %s\n", mode_describe(entry->usual).text);
    for (int i = 0, rate_count; i < entry->list.count; i += rate_count) {
        rate_count = mode_list_count_rates(&entry->list, i);
        const struct mode *modes = &entry->list.modes[i];
        printf("   %-8s %4dx%-4d ", mode_format_name(modes).text, modes->shape.width,
               modes->shape.height);
        for (int j = 0; j < rate_count && modes->rate > 0; j++)
            printf(" %.4g", modes[j].rate);
        puts(modes->rate > 0 ? " fps" : "");
    }
}

static void add_mode(cJSON *item, const struct mode *mode)
{
    cJSON_AddStringToObject(item, "format", mode_format_name(mode).text);
    cJSON_AddNumberToObject(item, "width", mode->shape.width);
    cJSON_AddNumberToObject(item, "height", mode->shape.height);
    cJSON_AddNumberToObject(item, "fps", mode->rate);
}

static void add_camera(cJSON *item, const struct entry *entry)
{
    cJSON_AddItemToObject(
        item, "index", entry->index >= 0 ? cJSON_CreateNumber(entry->index) : cJSON_CreateNull());
    cJSON_AddStringToObject(item, "name", entry->name);
    cJSON_AddBoolToObject(item, "chosen", entry->chosen);
    cJSON_AddBoolToObject(item, "virtual", entry->is_virtual);
    cJSON_AddBoolToObject(item, "infrared", entry->infrared);
    cJSON_AddStringToObject(item, "path", entry->path);
    cJSON_AddStringToObject(item, "stable_path", entry->stable_path);
    if (entry->problem.status != EXIT_DONE)
        cJSON_AddStringToObject(item, "unusable", entry->problem.text);
    if (entry->usual)
        add_mode(cJSON_AddObjectToObject(item, "default_mode"), entry->usual);
    cJSON *modes = cJSON_AddArrayToObject(item, "modes");
    for (int i = 0; i < entry->list.count; i++)
        add_mode(listing_add(modes), &entry->list.modes[i]);
}

static void show(const struct entry *entry, cJSON *items, bool json)
{
    if (json)
        add_camera(listing_add(items), entry);
    else
        print_camera(entry);
}

static void show_node(const struct node *node, bool infrared, bool chosen, cJSON *items, bool json)
{
    const struct mode any = {0};
    struct node_link link = node_stable_path(node);
    struct entry entry = {.index = node->number,
                          .name = node->name,
                          .path = node->path,
                          .stable_path = link.path,
                          .chosen = chosen,
                          .is_virtual = node->loopback,
                          .infrared = infrared};
    int descriptor = camera_check(node, &entry.problem) ? node_open(node, &entry.problem) : -1;
    if (descriptor >= 0 && mode_list_read(&entry.list, descriptor, &any, &entry.problem))
        entry.usual = mode_choose(&entry.list, &any);
    if (descriptor >= 0)
        close(descriptor);
    show(&entry, items, json);
    free(entry.list.modes);
}

/* Leaves out the cameras that are listed as nodes already. Returns how many it shows. */
static int show_pipewire(const struct options *options, cJSON *items)
{
    struct pipewire_listing listing = {0};
    const struct pipewire_survey *survey = &listing.survey;
    struct error reason;
    if (!pipewire_listing_update(&listing, NULL, &reason))
        log_write(&options->log, LOG_DETAIL, "%s", reason.text);
    bool meant = options->input ? pipewire_is_meant(options->input) : !camera_is_meant(NULL);
    const struct pipewire_camera *chosen =
        meant ? pipewire_choose(survey, options->input, &reason) : NULL;
    int count = 0;
    for (int i = 0; i < survey->count; i++) {
        const struct pipewire_camera *camera = &survey->cameras[i];
        bool listed = node_number_at(camera->device) >= 0;
        bool is_chosen = chosen && chosen->serial == camera->serial;
        if (!is_chosen && (listed || !camera->is_camera || camera->needs_libcamera))
            continue;
        char path[2 * PIPEWIRE_NAME];
        snprintf(path, sizeof path, "pipewire:%s", camera->name);
        show(&(struct entry){.index = -1,
                             .name = camera->description,
                             .path = path,
                             .stable_path = path,
                             .chosen = is_chosen,
                             .is_virtual = camera->is_virtual,
                             .infrared = infrared_is_likely(camera->description, &camera->modes),
                             .list = camera->modes,
                             .usual = mode_choose(&camera->modes, &(struct mode){0})},
             items, options->json);
        count++;
    }
    pipewire_listing_close(&listing);
    return count;
}

static void show_all(const struct options *options, cJSON *items)
{
    struct node chosen;
    if (!camera_choose(options->input, &chosen, &(struct error){0}))
        chosen.number = -1;
    int count = 0;
    struct error libcamera = {0}; /* one message stands for the dozens of nodes of an IPU */
    for (struct node node = {.number = -1}; node_next(&node);) {
        enum node_kind kind = node_kind(&node);
        if (kind == NODE_LIBCAMERA && libcamera.status == EXIT_DONE)
            camera_explain_libcamera(&node, &libcamera);
        if (kind == NODE_METADATA || kind == NODE_OTHER ||
            (kind == NODE_LIBCAMERA && node.number != chosen.number))
            continue;
        show_node(&node, kind == NODE_INFRARED, node.number == chosen.number, items, options->json);
        count++;
    }
    count += show_pipewire(options, items);
    if (libcamera.status != EXIT_DONE)
        log_write(&options->log, LOG_NOTICE, "%s", libcamera.text);
    else if (count == 0)
        log_write(&options->log, LOG_NOTICE, "no camera is connected");
}

cJSON *list_cameras_describe(const char *input)
{
    cJSON *items = cJSON_CreateArray();
    show_all(&(struct options){.input = input, .json = true, .log.level = LOG_ERROR}, items);
    return items;
}

bool list_cameras(const struct options *options, struct error *error)
{
    cJSON *items = options->json ? cJSON_CreateArray() : NULL;
    show_all(options, items);
    return !options->json || listing_print_json(items, error);
}
