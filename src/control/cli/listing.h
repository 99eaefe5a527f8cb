/* What the lists share to print JSON. */
#pragma once

#include "base/error.h"

#include <cJSON.h>

/* Adds an empty object to an array. */
cJSON *listing_add(cJSON *list);

/* Adds a text from a user or a driver as valid UTF-8. NULL becomes the empty text. */
void listing_add_text(cJSON *object, const char *name, const char *text);

/* Prints the array as JSON, and frees it. */
bool listing_print_json(cJSON *list, struct error *error);
