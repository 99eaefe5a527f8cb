#include "compute/missing_driver.h"
#include "control/cli/listing.h"
#include "control/cli/lists.h"

static void print_device(const struct device *device, bool chosen)
{
    printf("%d: %s%s\n", device->index, device->name, chosen ? "  (chosen)" : "");
    if (device->rejection)
        printf("   unusable       %s\n", device->rejection);
    printf("   vendor         %s\n", device->vendor);
    printf("   kind           %s\n", device_kind_name(device->kind));
    printf("   driver         %s %s\n", device->platform, device->driver);
    printf("   compute units  %u at %u MHz\n", device->compute_units, device->clock_mhz);
    printf("   memory         %lu MiB global, %lu MiB an allocation, %lu KiB local\n",
           (unsigned long)(device->global_bytes >> 20),
           (unsigned long)(device->allocation_bytes >> 20),
           (unsigned long)(device->local_bytes >> 10));
    if (device->images)
        printf("   images         up to %zux%zu\n", device->image_width, device->image_height);
    else
        printf("   images         none\n");
    printf("   SVM            %s\n", device->svm);
}

static void add_device(cJSON *item, const struct device *device, bool chosen)
{
    cJSON_AddNumberToObject(item, "index", device->index);
    cJSON_AddStringToObject(item, "name", device->name);
    cJSON_AddBoolToObject(item, "chosen", chosen);
    if (device->rejection)
        cJSON_AddStringToObject(item, "unusable", device->rejection);
    cJSON_AddStringToObject(item, "vendor", device->vendor);
    cJSON_AddStringToObject(item, "kind", device_kind_name(device->kind));
    cJSON_AddStringToObject(item, "platform", device->platform);
    cJSON_AddStringToObject(item, "driver", device->driver);
    cJSON_AddNumberToObject(item, "compute_units", device->compute_units);
    cJSON_AddNumberToObject(item, "clock_mhz", device->clock_mhz);
    cJSON_AddNumberToObject(item, "global_memory_bytes", (double)device->global_bytes);
    cJSON_AddNumberToObject(item, "max_allocation_bytes", (double)device->allocation_bytes);
    cJSON_AddNumberToObject(item, "local_memory_bytes", (double)device->local_bytes);
    cJSON_AddBoolToObject(item, "images", device->images);
    cJSON_AddNumberToObject(item, "max_image_width", (double)device->image_width);
    cJSON_AddNumberToObject(item, "max_image_height", (double)device->image_height);
    cJSON_AddStringToObject(item, "svm", device->svm);
}

bool list_devices(const struct options *options, struct error *error)
{
    struct device_list list;
    if (!device_list_read(&list, error))
        return false;
    /* The list is the remedy for a wish that matches nothing, so it is printed all the same. */
    const struct device *chosen = device_choose(&list, options->device, error);
    cJSON *items = options->json ? cJSON_CreateArray() : NULL;
    for (const struct device *device = list.devices; device < list.devices + list.count; device++) {
        if (options->json)
            add_device(listing_add(items), device, device == chosen);
        else
            print_device(device, device == chosen);
    }
    struct error advice;
    if (missing_driver_find(&list, "", &advice))
        log_write(&options->log, LOG_NOTICE, "%s", advice.text);
    return (!options->json || listing_print_json(items, error)) && chosen;
}
