#include "control/cli/listing.h"

#include <stdio.h>

cJSON *listing_add(cJSON *list)
{
    cJSON *item = cJSON_CreateObject();
    cJSON_AddItemToArray(list, item);
    return item;
}

bool listing_print_json(cJSON *list, struct error *error)
{
    char *text = cJSON_Print(list);
    cJSON_Delete(list);
    if (!text)
        return error_memory(error);
    puts(text);
    cJSON_free(text);
    return true;
}
