#include "results.h"

#include <errno.h>
#include <math.h>
#include <string.h>

static void add_race(cJSON *list, const struct field *field, const struct race *race)
{
    cJSON *item = cJSON_CreateObject();
    cJSON_AddItemToArray(list, item);
    cJSON_AddStringToObject(item, "filter", race_filter(race).text);
    cJSON_AddNumberToObject(item, "width", race->width);
    cJSON_AddNumberToObject(item, "height", race->height);
    cJSON *times = cJSON_AddObjectToObject(item, "ms");
    for (int i = 0; i < field->count; i++)
        if (!isnan(race->ms[i]))
            cJSON_AddNumberToObject(times, field->contenders[i]->name, race->ms[i]);
    cJSON_AddNumberToObject(item, "lead", race_lead(race, field));
    cJSON_AddBoolToObject(item, "meets_rule", race_meets_rule(race, field));
}

bool json_write(const char *path, const struct field *field, const struct race *races, int count,
                struct error *error)
{
    cJSON *root = cJSON_CreateObject();
    cJSON_AddStringToObject(root, "device", field->device.name);
    cJSON_AddStringToObject(root, "driver", field->device.driver);
    cJSON *list = cJSON_AddArrayToObject(root, "results");
    for (int i = 0; i < count; i++)
        add_race(list, field, &races[i]);
    return json_save(path, root, error);
}

bool json_save(const char *path, cJSON *root, struct error *error)
{
    char *text = cJSON_Print(root);
    cJSON_Delete(root);

    FILE *file = text ? fopen(path, "w") : NULL;
    bool written = file && fprintf(file, "%s\n", text) > 0;
    written = file && fclose(file) == 0 && written;
    cJSON_free(text);
    return written || error_fail(error, "cannot write '%s': %s", path, strerror(errno));
}
