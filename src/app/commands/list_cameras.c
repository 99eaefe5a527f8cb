#include "app/commands/listing.h"
#include "app/commands/lists.h"
#include "source/camera/choice.h"
#include "source/camera/mode_choice.h"

#include <stdlib.h>
#include <unistd.h>

struct entry {
    struct node node;
    bool chosen, infrared;
    struct mode_list list;
    const struct mode *usual;
    struct error problem; /* with a status if there is one */
};

static void print_camera(const struct entry *entry)
{
    const struct node *node = &entry->node;
    printf("%d: %s%s%s\n", node->number, node->name,
           node->loopback    ? "  (virtual)"
           : entry->infrared ? "  (infrared)"
                             : "",
           entry->chosen ? "  (chosen)" : "");
    printf("   path     %s\n", node_stable_path(node).path);
    if (entry->problem.status != EXIT_DONE)
        printf("   unusable %s\n", entry->problem.text);
    if (entry->usual)
        printf("   default  %s\n", mode_describe(entry->usual).text);
    for (int i = 0, run; i < entry->list.count; i += run) {
        run = mode_list_run(&entry->list, i);
        const struct mode *modes = &entry->list.modes[i];
        printf("   %-8s %4dx%-4d ", mode_format_name(modes).text, modes->shape.width,
               modes->shape.height);
        for (int j = 0; j < run; j++)
            printf(" %.4g", modes[j].rate);
        puts(" fps");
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
    const struct node *node = &entry->node;
    cJSON_AddNumberToObject(item, "index", node->number);
    cJSON_AddStringToObject(item, "name", node->name);
    cJSON_AddBoolToObject(item, "chosen", entry->chosen);
    cJSON_AddBoolToObject(item, "virtual", node->loopback);
    cJSON_AddBoolToObject(item, "infrared", entry->infrared);
    cJSON_AddStringToObject(item, "path", node->path);
    cJSON_AddStringToObject(item, "stable_path", node_stable_path(node).path);
    if (entry->problem.status != EXIT_DONE)
        cJSON_AddStringToObject(item, "unusable", entry->problem.text);
    if (entry->usual)
        add_mode(cJSON_AddObjectToObject(item, "default_mode"), entry->usual);
    cJSON *modes = cJSON_AddArrayToObject(item, "modes");
    for (int i = 0; i < entry->list.count; i++)
        add_mode(listing_add(modes), &entry->list.modes[i]);
}

static void read_entry(struct entry *entry)
{
    const struct mode any = {0};
    int descriptor =
        camera_check(&entry->node, &entry->problem) ? node_open(&entry->node, &entry->problem) : -1;
    if (descriptor < 0)
        return;
    if (mode_list_read(&entry->list, descriptor, &any, &entry->problem))
        entry->usual = mode_choose(&entry->list, &any);
    close(descriptor);
}

bool list_cameras(const struct options *options, struct error *error)
{
    struct node chosen;
    if (!camera_choose(options->input, &chosen, error))
        chosen.number = -1;
    cJSON *items = options->json ? cJSON_CreateArray() : NULL;
    int count = 0;
    struct error libcamera = {0}; /* one message stands for the dozens of nodes of an IPU */
    for (struct node node = {.number = -1}; node_next(&node);) {
        enum node_kind kind = node_kind(&node);
        if (kind == NODE_LIBCAMERA && libcamera.status == EXIT_DONE)
            camera_explain_libcamera(&node, &libcamera);
        if (kind == NODE_METADATA || kind == NODE_OTHER ||
            (kind == NODE_LIBCAMERA && node.number != chosen.number))
            continue;
        struct entry entry = {.node = node,
                              .chosen = node.number == chosen.number,
                              .infrared = kind == NODE_INFRARED};
        read_entry(&entry);
        if (options->json)
            add_camera(listing_add(items), &entry);
        else
            print_camera(&entry);
        free(entry.list.modes);
        count++;
    }
    if (libcamera.status != EXIT_DONE)
        log_write(&options->log, LOG_NOTICE, "%s", libcamera.text);
    else if (count == 0)
        log_write(&options->log, LOG_NOTICE, "no camera is connected");
    return !options->json || listing_print_json(items, error);
}
