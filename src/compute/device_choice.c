#include "compute/device.h"

#include "base/numbers.h"
#include "base/text.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#define KIND(kind) (1U << (kind))
#define ANY_KIND (~0U)

struct query {
    unsigned kinds;
    const char *platform, *name; /* parts of these; empty matches all */
    bool numbered;
    long number; /* the place among the devices that match */
};

/* Gives the kinds of device that `word` stands for, or 0 if it names none. */
static unsigned kinds_named(const char *word)
{
    static const struct {
        const char *word;
        unsigned kinds;
    } words[] = {
        {"gpu", KIND(DEVICE_DISCRETE_GPU) | KIND(DEVICE_INTEGRATED_GPU)},
        {"dgpu", KIND(DEVICE_DISCRETE_GPU)},
        {"igpu", KIND(DEVICE_INTEGRATED_GPU)},
        {"cpu", KIND(DEVICE_CPU)},
        {"accelerator", KIND(DEVICE_OTHER)},
        {"all", ANY_KIND},
        {"auto", ANY_KIND},
    };
    for (int i = 0; i < COUNT_OF(words); i++)
        if (strcasecmp(word, words[i].word) == 0)
            return words[i].kinds;
    return 0;
}

static struct query query_from_option(const char *wish)
{
    struct query query = {.kinds = kinds_named(wish), .platform = "", .name = ""};
    if (query.kinds)
        return query;
    query.kinds = ANY_KIND;
    /* A longer number is part of a name, as in "4090". */
    query.numbered = strlen(wish) <= 2 && text_to_integer(wish, &query.number);
    if (!query.numbered)
        query.name = wish;
    return query;
}

/* OpenCV's form is PLATFORM:KIND|KIND:NAME, where a name of one digit is a number. */
static struct query query_from_opencv(char *text)
{
    struct query query = {.platform = strsep(&text, ":")};
    char *kinds = strsep(&text, ":");
    query.kinds = kinds && *kinds ? 0 : ANY_KIND;
    while (kinds)
        query.kinds |= kinds_named(strsep(&kinds, "|"));
    query.numbered = text && strlen(text) == 1 && text_to_integer(text, &query.number);
    query.name = text && !query.numbered ? text : "";
    return query;
}

static bool matches(const struct device *device, const struct query *query)
{
    return (query->kinds & KIND(device->kind)) && strcasestr(device->platform, query->platform) &&
           (strcasestr(device->name, query->name) || strcasestr(device->vendor, query->name));
}

/* A rejected device is the answer only where no other matches. */
static bool is_better(const struct device *device, const struct device *best)
{
    if (!device->rejection != !best->rejection)
        return !device->rejection;
    return device->kind < best->kind;
}

static const struct device *find(const struct device_list *list, const struct query *query)
{
    const struct device *best = NULL;
    long place = 0;
    for (const struct device *device = list->devices; device < list->devices + list->count;
         device++) {
        if (!matches(device, query) || (query->numbered && place++ != query->number))
            continue;
        if (!best || is_better(device, best))
            best = device;
    }
    return best;
}

const struct device *device_choose(const struct device_list *list, const char *wish,
                                   struct error *error)
{
    const char *setting = getenv("OPENCV_OPENCL_DEVICE");
    bool from_opencv = strcasecmp(wish, "auto") == 0 && setting && strcmp(setting, "disabled") != 0;
    char fields[DEVICE_TEXT];
    snprintf(fields, sizeof fields, "%s", from_opencv ? setting : "");
    struct query query = from_opencv ? query_from_opencv(fields) : query_from_option(wish);

    const struct device *device = find(list, &query);
    if (device && !device->rejection)
        return device;
    if (device) {
        error_set(error, EXIT_FAILED, "cannot use %s: %s; choose another from --list-devices",
                  device->name, device->rejection);
        return NULL;
    }
    char known[1024] = "";
    for (int i = 0; i < list->count; i++)
        text_append(known, sizeof known, "%s%d (%s)", i ? ", " : "", i, list->devices[i].name);
    /* A kind of device that this machine lacks is no mistake in the command. */
    error_set(error, from_opencv || kinds_named(wish) ? EXIT_FAILED : EXIT_USAGE,
              "no OpenCL device matches %s'%s'; give --device one of: %s",
              from_opencv ? "OPENCV_OPENCL_DEVICE=" : "", from_opencv ? setting : wish, known);
    return NULL;
}
