/* What the lists share to print JSON. */
#pragma once

#include "base/error.h"

#include <cJSON.h>

/* Adds an empty object to an array. */
cJSON *listing_add(cJSON *list);

/* Prints the array as JSON, and frees it. */
bool listing_print_json(cJSON *list, struct error *error);
