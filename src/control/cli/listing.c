#include "control/cli/listing.h"

#include "base/text.h"

#include <stdio.h>

cJSON *listing_add(cJSON *list)
{
    cJSON *item = cJSON_CreateObject();
    cJSON_AddItemToArray(list, item);
    return item;
}

void listing_add_text(cJSON *object, const char *name, const char *text)
{
    cJSON *item = cJSON_AddStringToObject(object, name, text ? text : "");
    if (item)
        text_mend(item->valuestring);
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
