/* The benchmark's results as a table, as JSON and as a plot. */
#pragma once

#include "race.h"

void table_print_heading(const struct field *field);
void table_print_row(const struct field *field, const struct race *race);

bool json_write(const char *path, const struct field *field, const struct race *races, int count,
                struct error *error);

/* A PNG with time against window size, in a panel for each filter and frame size. */
bool plot_write(const char *path, const struct field *field, const struct race *races, int count,
                struct error *error);
