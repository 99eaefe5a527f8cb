/* The benchmark's results as a table, as JSON and as a plot. */
#pragma once

#include "race.h"

#include <cJSON.h>

void table_print_heading(const struct field *field);
void table_print_row(const struct field *field, const struct race *race);
/* A space, then `digits` significant digits in a column of `width`; a dash for NAN. */
void table_print_number(double value, int width, int digits);

bool json_write(const char *path, const struct field *field, const struct race *races, int count,
                struct error *error);
/* Frees `root`. */
bool json_save(const char *path, cJSON *root, struct error *error);

/* A PNG with time against window size, in a panel for each filter and frame size. */
bool plot_write(const char *path, const struct field *field, const struct race *races, int count,
                struct error *error);
