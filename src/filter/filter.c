#include "filter/filter.h"

#include "base/numbers.h"
#include "compute/program.h"

#include <stdlib.h>

const struct filter_type *const filter_types[] = {&filter_gaussian, &filter_median, NULL};

int filter_parameter_count(const struct filter_type *type)
{
    int count = 0;
    while (count < FILTER_MAX_PARAMETERS && type->parameters[count].name)
        count++;
    return count;
}

bool filter_prepare(struct filter *filter, const struct filter_spec *spec,
                    const struct compute *compute, struct error *error)
{
    *filter = (struct filter){.spec = *spec};
    size_t length;
    FILE *source = open_memstream(&filter->source, &length);
    if (!source)
        return error_memory(error);
    bool written = spec->type->write_source(filter, compute, source, error);
    bool complete = !ferror(source);
    if (fclose(source) != 0 || !complete)
        return error_memory(error);
    return written;
}

bool filter_attach(struct filter *filter, cl_program program, struct error *error)
{
    filter->kernel = program_create_kernel(program, "filter", error);
    return filter->kernel != NULL;
}

bool filter_open(struct filter *filter, const struct filter_spec *spec,
                 const struct compute *compute, struct error *error)
{
    if (!filter_prepare(filter, spec, compute, error))
        return false;
    cl_program program = program_build(compute, filter->source, error);
    if (!program)
        return false;
    bool attached = filter_attach(filter, program, error);
    clReleaseProgram(program);
    return attached;
}

void filter_close(struct filter *filter)
{
    if (filter->kernel)
        clReleaseKernel(filter->kernel);
    free(filter->source);
    *filter = (struct filter){0};
}

bool filter_enqueue(const struct filter *filter, struct queue *queue, const struct surface *from,
                    const struct surface *to, struct error *error)
{
    return filter->spec.type->enqueue(filter, queue, from, to, error);
}

bool filter_enqueue_blocks(const struct filter *filter, struct queue *queue,
                           const struct surface *from, const struct surface *to,
                           struct error *error)
{
    struct launch launch = {
        .kernel = filter->kernel,
        .memory = {from->memory, to->memory},
        .values = {from->width, from->height},
        .value_count = 2,
        .groups = {divide_up(from->width, filter->tiling.block_width),
                   divide_up(from->height, filter->tiling.block_height)},
    };
    return queue_launch(queue, &launch, error);
}
