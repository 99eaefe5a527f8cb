#include "base/numbers.h"
#include "base/random.h"
#include "filter/kinds/backdrop/file.h"
#include "offload/offload.h"
#include "plan.h"
#include "results.h"
#include "source/kinds.h"

#include <signal.h>
#include <stdlib.h>

static bool add_ours(struct field *field, struct compute_params params, enum role role,
                     struct error *error)
{
    struct contender *contender = ours_open(&params, role, error);
    if (contender)
        field->contenders[field->count++] = contender;
    return contender != NULL;
}

/* A missing peer leaves its column out. */
static void add_peer(struct field *field, struct contender *peer, const struct error *error)
{
    if (peer)
        field->contenders[field->count++] = peer;
    else
        fprintf(stderr, "camfilter-bench: %s\n", error->text);
}

static bool add_our_variants(struct field *field, const struct compute *usual, const char *device,
                             struct error *error)
{
    struct compute_params first = {device, usual->memory, false}, other = first;
    other.memory = usual->memory == MEMORY_IMAGE ? MEMORY_BUFFER : MEMORY_IMAGE;
    if (usual->device.images &&
        !(add_ours(field, other, ROLE_OURS, error) && add_ours(field, other, ROLE_FLOOR, error)))
        return false;
    if (!add_ours(field, first, ROLE_WHOLE_PATH, error))
        return false;
    /* The standard path is what other makers' GPUs run. */
    first.standard_lanes = other.standard_lanes = true;
    return usual->lanes != LANES_PACKED ||
           (add_ours(field, first, ROLE_OURS, error) && add_ours(field, other, ROLE_OURS, error));
}

static void add_peers(struct field *field, const struct plan *plan)
{
    struct error error;
    bool gpu = field->device.kind != DEVICE_CPU;
    for (int i = 0; i < plan->python_count; i++)
        for (enum opencv_path path = OPENCV_CPU; path <= OPENCV_OPENCL_WITH_TRANSFERS; path++)
            if (plan->brief ? path == (gpu ? OPENCV_OPENCL : OPENCV_CPU)
                            : gpu || path == OPENCV_CPU)
                add_peer(field, opencv_open(plan->pythons[i], path, field->device.name, &error),
                         &error);
    if (field->device.nvidia_generation > 0)
        add_peer(field, npp_open(&error), &error);
}

static bool gather_field(struct field *field, const struct plan *plan, struct error *error)
{
    struct compute usual;
    struct compute_params params = {.device = plan->device};
    bool gathered = compute_open(&usual, &params, error) &&
                    add_ours(field, params, ROLE_OURS, error) &&
                    add_ours(field, params, ROLE_FLOOR, error) &&
                    (plan->brief || add_our_variants(field, &usual, plan->device, error));
    field->device = usual.device;
    compute_close(&usual);
    if (gathered)
        add_peers(field, plan);
    return gathered;
}

/* The caller frees the pixels, which are NULL after a failure. */
static struct picture make_picture(int width, int height, bool noise, struct error *error)
{
    struct source *demo =
        demo_open(&(struct source_params){.shape = {.width = width, .height = height}}, error);
    struct pool pool = {.allocator = backdrop_file_allocator};
    struct frame *frame;
    bool drawn = demo && demo->read(demo, &pool, &frame, error) == SOURCE_FRAME;
    source_close(&demo);
    struct picture picture = {drawn ? frame->data : NULL, width, height};
    uint64_t random = 0;
    for (size_t i = 0; drawn && noise && i < picture_bytes(picture); i++)
        picture.pixels[i] = (uint8_t)random_below(&random, 256);
    /* Short of the full range, or normalize would have nothing to do. */
    for (size_t i = 0; drawn && !noise && i < picture_bytes(picture); i++)
        picture.pixels[i] = (uint8_t)clamp_int(picture.pixels[i], 4, i % 4 == 3 ? 255 : 251);
    return picture;
}

/* The caller frees the pixels, which are NULL after a failure. */
static struct picture load_picture(const char *path, int width, int height, struct error *error)
{
    struct resource *loaded = resource_load(&backdrop_file_kind, path, error);
    const struct backdrop_file *file = (struct backdrop_file *)loaded;
    struct pool pool = {.allocator = backdrop_file_allocator};
    struct frame_shape shape = {.format = PIXEL_BGRA, .width = width, .height = height};
    struct frame *frame = NULL;
    struct cover *cover = NULL;
    if (file && (file->picture || error_usage(error, "'%s' is a video; give a picture", path)))
        frame = pool_acquire(&pool, shape, error);
    if (frame && !file->libav->cover_scale(&cover, file->picture, frame, width, error))
        pool_clear(&pool);
    if (cover)
        file->libav->cover_close(cover);
    resource_release(&loaded);
    return (struct picture){frame ? frame->data : NULL, width, height};
}

static bool run_races(const struct field *field, const struct plan *plan, struct race *race,
                      struct error *error)
{
    table_print_heading(field);
    bool done = true;
    for (int i = 0; done && i < plan->size_count; i++) {
        int width = plan->sizes[i].width, height = plan->sizes[i].height;
        struct picture picture = plan->picture ? load_picture(plan->picture, width, height, error)
                                               : make_picture(width, height, plan->noise, error);
        done = picture.pixels != NULL;
        for (int k = 0; done && k < plan->spec_count; k++, race++) {
            done = race_run(race, field, &(struct job){plan->specs[k], picture}, error);
            if (done)
                table_print_row(field, race);
        }
        free(picture.pixels);
    }
    return done;
}

static bool run_plan(const struct plan *plan, struct error *error)
{
    if (plan->offload)
        return offload_run(plan, error);
    struct field field = {0};
    int count = plan->size_count * plan->spec_count;
    struct race *races = error_allocate((size_t)count * sizeof *races, error);
    bool done = races && gather_field(&field, plan, error) &&
                run_races(&field, plan, races, error) &&
                (!plan->json || json_write(plan->json, &field, races, count, error)) &&
                (!plan->plot || plot_write(plan->plot, &field, races, count, error));
    for (int i = 0; i < field.count; i++)
        field.contenders[i]->close(field.contenders[i]);
    free(races);
    return done;
}

int main(int count, char **arguments)
{
    signal(SIGPIPE, SIG_IGN); /* a peer that dies gets a message */
    device_configure_drivers(false);
    struct plan plan;
    struct error error;
    if (!plan_parse(&plan, count, arguments, &error) || (!plan.help && !run_plan(&plan, &error))) {
        fprintf(stderr, "camfilter-bench: %s\n", error.text);
        return (int)error.status;
    }
    if (plan.help)
        plan_print_help();
    return EXIT_DONE;
}
