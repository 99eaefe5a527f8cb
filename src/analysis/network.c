#include "analysis/network.h"

#include "base/numbers.h"
#include "embedded.h"

#include <stdlib.h>

enum { WEIGHTS = 1, LAYERS }; /* among the filter's buffers */

/* The products from which a layer is worth sharing among a CPU's threads. */
enum { SHARED_WITH_AVX512 = 4000000, SHARED_WITHOUT = 1000000 };

static struct network_tiling tiling_for(const struct compute *compute)
{
    if (compute->lanes == LANES_VECTOR)
        return (struct network_tiling){8, 512, 2048};
    /* A large GPU is quickest with many small work-groups, though they read their input more often.
     */
    return (struct network_tiling){compute->lanes == LANES_PACKED ? 2 : 4, 256, 512};
}

/* The most rows times columns that a depthwise layer keeps of one channel, with its gaps. */
static int tile_cells(struct network_tiling tiling, int gap)
{
    struct network_plan plan;
    network_plan(&plan, &person_model, NETWORK_MAX_HEIGHT, tiling, NULL);
    int most = 0;
    for (const struct network_layer *layer = plan.layers; layer < plan.layers + NETWORK_LAYERS;
         layer++) {
        int rows =
            min_int(layer->band * layer->stride, layer->height) - layer->stride + layer->size;
        most = max_int(most, layer->window ? rows * ((1 << layer->width_shift) + gap) : 0);
    }
    return most;
}

void network_write_source(const struct compute *compute, FILE *source)
{
    struct network_tiling tiling = tiling_for(compute);
    int gap = max_int(compute->lane_pixels, 2);
    fprintf(source,
            "#define NETWORK_WIDTH %d\n#define RESULT_CHANNELS %d\n#define CHANNELS %d\n"
            "#define TILE_GAP %d\n#define TILE_CELLS %d\n",
            NETWORK_WIDTH, NETWORK_RESULT_CHANNELS, tiling.channels, gap,
            tile_cells(tiling, gap) * tiling.channels + 2 * gap);
    fprintf(source, "%s%s%s", embedded_network_layer_h, embedded_network_gate_cl,
            embedded_network_cl);
}

static bool make_tables(struct network *network, struct filter *filter, int height,
                        struct error *error)
{
    size_t bytes = NETWORK_WEIGHTS * sizeof(float);
    float *weights = error_allocate(bytes, error);
    if (!weights)
        return false;
    network_plan(&network->plan, &person_model, height, network->tiling, weights);
    bool made = filter_make_buffer(filter, WEIGHTS, network->queue, bytes, weights, error) &&
                filter_make_buffer(filter, LAYERS, network->queue, sizeof network->plan.layers,
                                   network->plan.layers, error);
    free(weights);
    return made;
}

bool network_open(struct network *network, struct filter *filter, struct queue *queue, int height,
                  struct error *error)
{
    *network = (struct network){.tiling = tiling_for(queue->compute),
                                .height = height,
                                .queue = queue,
                                .kernel = filter->kernels[0]};
    if (filter->buffers[WEIGHTS])
        network_plan(&network->plan, &person_model, height, network->tiling, NULL);
    else if (!make_tables(network, filter, height, error))
        return false;
    network->weights = filter->buffers[WEIGHTS];
    network->layers = filter->buffers[LAYERS];
    network->picture = network->plan.layers[0].input;
    network->result = network->plan.layers[NETWORK_LAYERS - 1].output;
    network->tensors =
        queue_scratch(queue, (size_t)network->plan.tensor_floats * sizeof(float), error);
    return network->tensors != NULL;
}

bool network_launch_untimed(struct queue *queue, const struct launch *launch, struct error *error)
{
    struct span *span = queue->span;
    queue->span = NULL;
    bool done = queue_launch(queue, launch, error);
    queue->span = span;
    return done;
}

/* Waking a CPU's threads costs as much as a small layer, so one thread does a run of those. */
static bool is_for_one_thread(const struct network *network, int index)
{
    const struct network_layer *layer = &network->plan.layers[index];
    int products = layer->input_channels * layer->channels * layer->height << layer->width_shift;
    const struct compute *compute = network->queue->compute;
    int least = compute->lane_pixels == 16 ? SHARED_WITH_AVX512 : SHARED_WITHOUT;
    return compute->lanes == LANES_VECTOR &&
           (products < least || compute->device.compute_units == 1);
}

bool network_enqueue(const struct network *network, struct error *error)
{
    bool done = true;
    for (int i = 0; done && i < NETWORK_LAYERS; i++) {
        const struct network_layer *layer = &network->plan.layers[i];
        struct launch launch = {
            .kernel = network->kernel,
            .memory = {network->tensors, network->weights, network->layers},
            .groups = {layer->channels / network->tiling.channels,
                       divide_up(layer->height / layer->stride, layer->band)},
        };
        launch_add(&launch, i);
        if (is_for_one_thread(network, i)) {
            launch.groups[0] = launch.groups[1] = 1;
            while (i + 1 < NETWORK_LAYERS && is_for_one_thread(network, i + 1))
                i++;
        }
        launch_add(&launch, i);
        done = network_launch_untimed(network->queue, &launch, error);
    }
    return done;
}
