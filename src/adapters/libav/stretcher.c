#include "adapters/libav/stretcher.h"

#include <libswresample/swresample.h>
#include <math.h>

/* libav takes a stretch as so many samples more in this many. */
enum { DISTANCE = 1000000 };

struct stretcher *stretcher_open(struct error *error)
{
    SwrContext *resampler = NULL;
    AVChannelLayout mono = AV_CHANNEL_LAYOUT_MONO;
    /* Setting a compensation starts the resampler, with the filters that every later one needs. */
    if (swr_alloc_set_opts2(&resampler, &mono, AV_SAMPLE_FMT_FLT, SOUND_RATE, &mono,
                            AV_SAMPLE_FMT_FLT, SOUND_RATE, 0, NULL) < 0 ||
        swr_set_compensation(resampler, 1, DISTANCE) < 0) {
        swr_free(&resampler);
        (void)error_memory(error);
    }
    return (struct stretcher *)resampler;
}

int stretcher_run(struct stretcher *stretcher, double stretch, const float *from, int count,
                  float *to, int room)
{
    SwrContext *resampler = (SwrContext *)stretcher;
    swr_set_compensation(resampler, (int)lround(stretch * DISTANCE), DISTANCE);
    return max_int(swr_convert(resampler, (uint8_t *[]){(uint8_t *)to}, room,
                               (const uint8_t *[]){(const uint8_t *)from}, count),
                   0);
}

void stretcher_close(struct stretcher *stretcher)
{
    swr_free(&(SwrContext *){(SwrContext *)stretcher});
}
