#include "filter/pixel_pass.h"

#include "base/numbers.h"

enum { STAGE_TEXTS = COUNT_OF(((struct pixel_stage *)0)->texts) };

/* A filter that runs alone is the only member of its pass. */
static int count_members(const struct filter *filter)
{
    return max_int(filter->member_count, 1);
}

static const struct filter *member_of(const struct filter *filter, int index)
{
    return filter->member_count ? filter->members[index] : filter;
}

static bool is_listed(const struct pixel_stage *stages, int count, const char *text)
{
    for (int i = 0; i < count * STAGE_TEXTS; i++)
        if (stages[i / STAGE_TEXTS].texts[i % STAGE_TEXTS] == text)
            return true;
    return false;
}

static void write_kernel(const struct pixel_stage *stages, int count, FILE *source)
{
    fputs("kernel GROUP_SIZE(GROUP_ITEMS, 1) void filter(SOURCE source, TARGET target,\n", source);
    for (int i = 0; i < count; i++)
        fprintf(source, "    global const uchar *restrict data%d,\n", i);
    fputs("    int width, int height)\n{\n    int2 size = (int2)(width, height);\n", source);
    for (int i = 0; i < count; i++)
        fprintf(source, "    %s_tables tables%d;\n    %s_load(&tables%d, data%d);\n",
                stages[i].name, i, stages[i].name, i, i);
    fputs("    for_chunks (x, y, size) {\n        chunk value = fetch_chunk(source, size, x, y);\n",
          source);
    for (int i = 0; i < count; i++)
        fprintf(source, "        value = %s_apply(&tables%d, value, size, x, y);\n", stages[i].name,
                i);
    fputs("        write_chunk(target, size, x, y, value);\n    }\n}\n", source);
}

bool pixel_pass_write_source(struct filter *filter, const struct compute *compute, FILE *source)
{
    struct pixel_stage stages[PASS_MAX_MEMBERS];
    struct tiling tiling = tiling_for_copy(compute);
    int count = count_members(filter);
    for (int i = 0; i < count; i++) {
        const struct filter_spec *spec = &member_of(filter, i)->spec;
        stages[i] = spec->type->pixel_stage(spec);
        tiling = stages[i].tiling ? stages[i].tiling(compute) : tiling;
    }
    filter_write(filter, tiling, source, "");
    for (int i = 0; i < count; i++)
        for (int k = 0; k < STAGE_TEXTS && stages[i].texts[k]; k++)
            if (!is_listed(stages, i, stages[i].texts[k]))
                fputs(stages[i].texts[k], source);
    write_kernel(stages, count, source);
    return true;
}

bool pixel_pass_enqueue(struct filter *filter, const struct frame_context *frame,
                        struct error *error)
{
    struct launch launch = filter_launch(filter, frame);
    for (int i = 0; i < count_members(filter); i++) {
        cl_mem data = member_of(filter, i)->buffers[0];
        launch.memory[2 + i] = data ? data : queue_scratch(frame->queue, 1, error);
        if (!launch.memory[2 + i])
            return false;
    }
    return queue_launch(frame->queue, &launch, error);
}

const struct filter_type pixel_pass = {
    .name = "pixels",
    .write_source = pixel_pass_write_source,
    .enqueue = pixel_pass_enqueue,
};
