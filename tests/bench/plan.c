#include "plan.h"

#include "base/frame.h"
#include "base/text.h"
#include "filter/chain.h"

#include <getopt.h>
#include <string.h>

static const char usual_sizes[] = "1920x1080";
static const char growing_sizes[] =
    "16x16,32x32,64x64,128x128,256x256,512x512,1024x1024,2048x2048,4096x4096";
static const char usual_filters[] =
    "median=3,median=5,median=7,median=9,median=11,median=13,median=15,median=21,median=31,"
    "median=63,median=255,gaussian=3,gaussian=5,gaussian=7,gaussian=9,gaussian=11,gaussian=13,"
    "gaussian=15,gaussian=21,gaussian=31,gaussian=63,gaussian=255";

void plan_print_help(void)
{
    puts(
        "Usage: camfilter-bench [OPTIONS]\n\n"
        "Checks and times camfilter's kernels, a plain copy, OpenCV and NPP on the same frames.\n\n"
        "  --device DEVICE     as for camfilter\n"
        "  --size WxH,...      frame sizes (1920x1080)\n"
        "  --filter FILTER,... each timed alone (median and gaussian at 11 sizes)\n"
        "  --python PROGRAM    an interpreter with cv2; may repeat (/usr/bin/python3)\n"
        "  --noise             random bytes, alpha too, instead of the demo's picture\n"
        "  --picture FILE      this picture instead, scaled to cover each size\n"
        "  --brief             only the default layout, its copy, and the peers on that device\n"
        "  --offload           instead, time five jobs in C, in OpenMP and on each OpenCL device\n"
        "  --json FILE         write the results as JSON\n"
        "  --plot FILE         draw them as a PNG");
}

static bool add_size(struct plan *plan, const char *text, struct error *error)
{
    int *width = &plan->sizes[plan->size_count].width,
        *height = &plan->sizes[plan->size_count].height;
    if (!text_to_size(text, width, height))
        return error_usage(error, "'%s' is not a size; write it like 1280x720", text);
    plan->size_count++;
    return frame_size_check(*width, *height, error);
}

static bool add_filter(struct plan *plan, const char *text, struct error *error)
{
    struct chain chain;
    if (!chain_parse(&chain, text, error))
        return false;
    if (chain.count == 0)
        return error_usage(error, "there is nothing to time in '%s'; name a filter", text);
    plan->specs[plan->spec_count++] = chain.specs[0];
    return true;
}

static bool add_each(struct plan *plan, const char *list,
                     bool (*add)(struct plan *, const char *, struct error *), struct error *error)
{
    while (*list) {
        char item[FILTER_TEXT];
        int length = (int)strcspn(list, ",");
        snprintf(item, sizeof item, "%.*s", length, list);
        list += length + (list[length] == ',');
        if (plan->size_count == PLAN_CAPACITY || plan->spec_count == PLAN_CAPACITY)
            return error_usage(error, "give at most %d sizes and filters", PLAN_CAPACITY - 1);
        if (!add(plan, item, error))
            return false;
    }
    return true;
}

static bool apply(struct plan *plan, int option, struct error *error)
{
    switch (option) {
    case 's':
        return add_each(plan, optarg, add_size, error);
    case 'f':
        return add_each(plan, optarg, add_filter, error);
    case 'y':
        if (plan->python_count == PLAN_PYTHONS)
            return error_usage(error, "give at most %d interpreters", PLAN_PYTHONS);
        plan->pythons[plan->python_count++] = optarg;
        return true;
    case 'd':
        return (plan->device = optarg);
    case 'j':
        return (plan->json = optarg);
    case 'p':
        return (plan->plot = optarg);
    case 'i':
        return (plan->picture = optarg);
    case 'n':
        return (plan->noise = true);
    case 'b':
        return (plan->brief = true);
    case 'o':
        return (plan->offload = true);
    case 'h':
        return (plan->help = true);
    default:
        return error_usage(error, "see camfilter-bench --help");
    }
}

bool plan_parse(struct plan *plan, int count, char **arguments, struct error *error)
{
    static const struct option options[] = {
        {"size", 1, NULL, 's'},    {"filter", 1, NULL, 'f'}, {"python", 1, NULL, 'y'},
        {"device", 1, NULL, 'd'},  {"json", 1, NULL, 'j'},   {"plot", 1, NULL, 'p'},
        {"picture", 1, NULL, 'i'}, {"noise", 0, NULL, 'n'},  {"brief", 0, NULL, 'b'},
        {"offload", 0, NULL, 'o'}, {"help", 0, NULL, 'h'},   {0}};
    *plan = (struct plan){.device = "auto"};
    for (int option; (option = getopt_long(count, arguments, "f:h", options, NULL)) != -1;)
        if (!apply(plan, option, error))
            return false;
    if (optind < count)
        return error_usage(error, "unexpected '%s'; see camfilter-bench --help", arguments[optind]);
    if (plan->offload && plan->spec_count > 0)
        return error_usage(error, "--offload has jobs of its own; leave out --filter");
    if (plan->python_count == 0)
        plan->pythons[plan->python_count++] = "/usr/bin/python3";
    return (plan->size_count > 0 ||
            add_each(plan, plan->offload ? growing_sizes : usual_sizes, add_size, error)) &&
           (plan->spec_count > 0 || add_each(plan, usual_filters, add_filter, error));
}
