#include "filter/kinds/lut.h"

#include "base/text_file.h"
#include "embedded.h"
#include "filter/pixel_pass.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { FILE_VALUE, STRENGTH };
enum { LEVELS = 256, DIGIT_BITS = 10, DIGIT_MAX = (1 << DIGIT_BITS) - 1, MAX_LAYERS = 3 };

/* The most that a layer's step may be, in levels, for no finer layer to follow. */
static const double fine_enough = 0.4;

/* kernels/lut.cl explains it. Channels are blue, green and red here. */
struct lut_table {
    struct {
        int32_t size, shaped, layers;
        float strength, scale[3], offset[3], lowest, step;
    } header;
    float places[3][LEVELS];
    uint8_t curves[3][LEVELS];
    uint32_t entries[];
};

static void describe_input(const struct cube *cube, struct lut_table *table)
{
    const struct cube_table *lattice = &cube->lattice;
    table->header.size = lattice->size;
    table->header.shaped = cube->curves.size > 0;
    for (int i = 0; i < 3; i++) {
        int channel = 2 - i;
        double scale = (lattice->size - 1) / (lattice->high[channel] - lattice->low[channel]);
        table->header.scale[i] = (float)(scale / 255);
        table->header.offset[i] = (float)(-scale * lattice->low[channel]);
        for (int level = 0; level < LEVELS; level++)
            table->places[i][level] =
                (float)cube_place(lattice, channel, cube_curve(cube, channel, level / 255.0));
    }
}

static void pack_entries(const struct cube_table *lattice, struct lut_table *table)
{
    int layers = table->header.layers;
    double finest = ldexp(table->header.step, -DIGIT_BITS * (layers - 1));
    for (int i = 0; i < lattice->count; i++)
        for (int channel = 0; channel < 3; channel++) {
            double steps = (255.0 * lattice->entries[i][channel] - table->header.lowest) / finest;
            uint32_t digits = (uint32_t)(fmax(steps, 0) + 0.5);
            for (int layer = layers - 1; layer >= 0; layer--, digits >>= DIGIT_BITS)
                table->entries[layer * lattice->count + i] |= (digits & DIGIT_MAX)
                                                              << DIGIT_BITS * (2 - channel);
        }
}

static bool make_table(struct lut_file *file, struct error *error)
{
    const struct cube_table *lattice = &file->cube.lattice;
    double lowest = 0, highest = 255;
    for (int i = 0; i < 3 * lattice->count; i++) {
        lowest = fmin(lowest, 255.0 * lattice->entries[i / 3][i % 3]);
        highest = fmax(highest, 255.0 * lattice->entries[i / 3][i % 3]);
    }
    double step = (highest - lowest) / DIGIT_MAX;
    int layers = 1;
    while (layers < MAX_LAYERS && ldexp(step, -DIGIT_BITS * (layers - 1)) > fine_enough)
        layers++;

    file->table_bytes = sizeof *file->table + sizeof(uint32_t) * (size_t)(layers * lattice->count);
    file->table = error_allocate(file->table_bytes, error);
    if (file->table && lattice->size) {
        file->table->header.layers = layers;
        file->table->header.lowest = (float)lowest;
        file->table->header.step = (float)step;
        describe_input(&file->cube, file->table);
        pack_entries(lattice, file->table);
    }
    return file->table != NULL;
}

static bool read_file(struct resource *resource, struct error *error)
{
    struct lut_file *file = (struct lut_file *)resource;
    const char *path = resource->path.text;
    char *text = text_file_read(
        &(struct text_file){path, "the LUT", "give the path of a .cube file", CUBE_MAX_BYTES},
        error);
    bool parsed = text && cube_parse(&file->cube, text, path, error);
    free(text);
    return parsed && make_table(file, error);
}

static void free_file(struct resource *resource)
{
    struct lut_file *file = (struct lut_file *)resource;
    cube_free(&file->cube);
    free(file->table);
}

static const struct resource_kind lut_file_kind = {
    .bytes = sizeof(struct lut_file), .read = read_file, .free = free_file};

static struct pixel_stage stage_of(const struct filter_spec *spec)
{
    (void)spec;
    return (struct pixel_stage){
        .name = "lut", .texts = {embedded_lanes_float_cl, embedded_look_up_cl, embedded_lut_cl}};
}

static bool update(struct filter *filter, const struct frame_context *frame, struct error *error)
{
    if (!filter->changed)
        return true;
    const struct lut_file *file = (struct lut_file *)filter->spec.values[FILE_VALUE].file;
    double strength = filter->spec.values[STRENGTH].number;
    struct lut_table *table = error_allocate(file->table_bytes, error);
    if (!table)
        return false;
    memcpy(table, file->table, file->table_bytes);
    table->header.strength = (float)strength;
    for (int i = 0; i < 3; i++)
        for (int level = 0; level < LEVELS; level++) {
            double graded = 255 * fmin(fmax(cube_curve(&file->cube, 2 - i, level / 255.0), 0), 1);
            table->curves[i][level] = (uint8_t)lround(level + strength * (graded - level));
        }
    bool made = filter_make_buffer(filter, 0, frame->queue, file->table_bytes, table, error);
    free(table);
    return made;
}

const struct filter_type filter_lut = {
    .name = "lut",
    .title = "LUT",
    .help = "a colour grade from a .cube file, which reloads when it is saved",
    .aliases = {"cube", "haldclut", "curves"},
    .parameters = {[FILE_VALUE] = {"file", "a 1D or 3D .cube file", PARAMETER_FILE,
                                   .words = {"a path"}, .file_kind = &lut_file_kind},
                   [STRENGTH] = {"strength", "how much of the grade is mixed in", PARAMETER_NUMBER,
                                 0, 1, 1, .step = STEP_LEADS, .stride = 0.1}},
    .buffer_count = 1,
    .alpha = ALPHA_KEPT,
    .write_source = pixel_pass_write_source,
    .update = update,
    .enqueue = pixel_pass_enqueue,
    .pass = &pixel_pass,
    .pixel_stage = stage_of,
};
