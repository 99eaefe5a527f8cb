/* Our person network by itself, for the benchmark to load through ctypes. */
#include "reference/network_alone.h"

#include <stdlib.h>

#define EXPORTED __attribute__((visibility("default")))

struct ours {
    struct compute compute;
    struct queue queue;
    struct network_alone alone;
    struct error error;
};

/* `pixels` is 256x256 BGRA. It runs once, and gives the probabilities to `result`. */
EXPORTED struct ours *ours_open(const uint8_t *pixels, float *result, const char *device)
{
    struct ours *ours = calloc(1, sizeof *ours);
    device_configure_drivers(false);
    if (!ours ||
        (compute_open(&ours->compute, &(struct compute_params){.device = device}, &ours->error) &&
         queue_open(&ours->queue, &ours->compute, &ours->error) &&
         network_alone_open(&ours->alone, &ours->queue, pixels, NETWORK_MAX_HEIGHT, &ours->error) &&
         network_enqueue(&ours->alone.network, &ours->error) &&
         network_alone_read(&ours->alone, result, &ours->error)))
        return ours;
    fprintf(stderr, "%s\n", ours->error.text);
    free(ours);
    return NULL;
}

EXPORTED bool ours_run(struct ours *ours)
{
    return network_enqueue(&ours->alone.network, &ours->error) &&
           queue_finish(&ours->queue, &ours->error);
}
