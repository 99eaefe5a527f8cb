/* Members of the run's JSON. Each function accepts NULL, and a member that is missing. */
#pragma once

#include <cJSON.h>
#include <glib.h>
#include <stdbool.h>

G_DEFINE_AUTOPTR_CLEANUP_FUNC(cJSON, cJSON_Delete)

#define FOR_JSON(item, list)                                                                       \
    for (const cJSON *(item) = json_first(list); (item); (item) = (item)->next)

/* Bytes that are not UTF-8 are replaced, since GTK takes no others. */
cJSON *json_parse(const char *text);

/* For g_free(). */
char *json_print(const cJSON *item);

const cJSON *json_first(const cJSON *list);
const cJSON *json_get(const cJSON *object, const char *name);
/* "" where there is no text. */
const char *json_text(const cJSON *object, const char *name);
bool json_is(const cJSON *object, const char *name, const char *text);
double json_number(const cJSON *object, const char *name, double otherwise);
bool json_true(const cJSON *object, const char *name);

/* The last object in the list whose member `name` has this text, or NULL. */
const cJSON *json_find(const cJSON *list, const char *name, const char *text);
