/* One pass over the frame for filters that change each pixel where it is. Such a filter has a
 * stage, which is OpenCL code for one chunk, and the kernel around the stages is written here. The
 * stage with the name NAME defines:
 *
 *   typedef ... NAME_tables;
 *   INLINE void NAME_load(NAME_tables *tables, global const uchar *data);
 *   INLINE chunk NAME_apply(const NAME_tables *tables, chunk value, int2 size, int x, int y);
 *
 * NAME_load() runs once for each work-item. `data` is the filter's first buffer, which its `update`
 * keeps current, or anything if it has none. NAME_apply() keeps alpha. */
#pragma once

#include "filter/filter.h"

struct pixel_stage {
    const char *name;
    /* The code that it needs, in order. A text that several stages list is written once, and all
     * of them share one program, so their other names must differ too. */
    const char *texts[4];
    /* Optional, in place of tiling_for_copy(). The last stage that has one decides. */
    struct tiling (*tiling)(const struct compute *compute);
};

/* The `pass` of such a filter. */
extern const struct filter_type pixel_pass;

/* Its `write_source` and `enqueue`. Further kernels may be written after the first. */
bool pixel_pass_write_source(struct filter *filter, const struct compute *compute, FILE *source);
bool pixel_pass_enqueue(struct filter *filter, const struct frame_context *frame,
                        struct error *error);
