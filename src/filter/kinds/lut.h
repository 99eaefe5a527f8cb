/* The file of a `lut` filter. */
#pragma once

#include "filter/kinds/lut_cube.h"
#include "filter/resource.h"

struct lut_file {
    struct resource resource;
    struct cube cube;
    struct lut_table *table; /* for the kernel, but without the strength */
    size_t table_bytes;
};
