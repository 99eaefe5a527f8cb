#include "panel/run/json.h"

cJSON *json_parse(const char *text)
{
    g_autofree char *valid = g_utf8_make_valid(text ? text : "", -1);
    return cJSON_Parse(valid);
}

const cJSON *json_first(const cJSON *list)
{
    return list ? list->child : NULL;
}

const cJSON *json_get(const cJSON *object, const char *name)
{
    return cJSON_GetObjectItemCaseSensitive(object, name);
}

const char *json_text(const cJSON *object, const char *name)
{
    const char *text = cJSON_GetStringValue(json_get(object, name));
    return text ? text : "";
}

bool json_is(const cJSON *object, const char *name, const char *text)
{
    return g_str_equal(json_text(object, name), text);
}

double json_number(const cJSON *object, const char *name, double otherwise)
{
    const cJSON *item = json_get(object, name);
    return cJSON_IsNumber(item) ? item->valuedouble : otherwise;
}

bool json_true(const cJSON *object, const char *name)
{
    return cJSON_IsTrue(json_get(object, name));
}

const cJSON *json_find(const cJSON *list, const char *name, const char *text)
{
    const cJSON *found = NULL;
    FOR_JSON (item, list)
        if (json_is(item, name, text))
            found = item;
    return found;
}

char *json_print(const cJSON *item)
{
    char *printed = cJSON_PrintUnformatted(item), *text = g_strdup(printed ? printed : "");
    cJSON_free(printed);
    return text;
}
