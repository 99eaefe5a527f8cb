#include "png/format.h"

const struct png_module camfilter_png = {.decompress = png_decompress, .compress = png_compress};
