/* NVIDIA Performance Primitives, loaded at run time so that building needs no CUDA. */
#include "base/clock.h"
#include "base/numbers.h"
#include "contender.h"
#include "npp_moves.h"

#include <dlfcn.h>
#include <stdlib.h>
#include <string.h>

/* Past this size, one median takes NPP many seconds. */
enum { LARGEST_MEDIAN = 31 };

/* NPP's and CUDA's own numbers. */
enum { COPY_ANY_WAY = 4, BORDER_REPLICATE = 2 };
static const int gaussian_masks[] = {200, 201, 400, 500, 600, 700, 800}; /* sizes 3 to 15 */

struct npp {
    struct contender contender;
    int (*allocate)(void *address, size_t bytes);
    int (*release)(void *address);
    int (*copy)(void *to, const void *from, size_t bytes, int way);
    int (*finish)(void);
    int (*attribute)(int *value, int which, int device);
    int (*median_scratch)(struct pair size, struct pair mask, unsigned *bytes,
                          struct stream_context context);
    int (*median)(const void *from, int from_pitch, void *to, int to_pitch, struct pair size,
                  struct pair mask, struct pair anchor, void *scratch,
                  struct stream_context context);
    int (*fixed_gaussian)(const void *from, int from_pitch, struct pair from_size,
                          struct pair offset, void *to, int to_pitch, struct pair size, int mask,
                          int border, struct stream_context context);
    int (*gaussian)(const void *from, int from_pitch, struct pair from_size, struct pair offset,
                    void *to, int to_pitch, struct pair size, int taps, const void *weights,
                    int border, struct stream_context context);
    struct npp_moves moves;

    struct stream_context context;
    struct job job;
    int margin; /* NPP's median has no border mode, so its input comes with one */
    uint8_t *from, *to, *extra;
};

static bool check(int status, struct error *error)
{
    return status == 0 || error_fail(error, "NPP fails with status %d", status);
}

static int filter_once(const struct npp *npp)
{
    const struct filter_spec *spec = &npp->job.spec;
    if (npp_moves_suit(spec))
        return npp_moves_run(&npp->moves, &npp->job, npp->from, npp->to, npp->context);
    struct pair size = {npp->job.picture.width, npp->job.picture.height}, origin = {0, 0};
    int window = (int)spec->values[0].number, pitch = 4 * size.x, wide = pitch + 8 * npp->margin;
    if (spec->type == &filter_median)
        return npp->median(npp->from + (size_t)npp->margin * (size_t)(wide + 4), wide, npp->to,
                           pitch, size, (struct pair){window, window},
                           (struct pair){window / 2, window / 2}, npp->extra, npp->context);
    /* The fixed masks have sigmas of their own, but are NPP's fastest way. */
    if (spec->values[1].number == 0 && window / 2 <= COUNT_OF(gaussian_masks))
        return npp->fixed_gaussian(npp->from, pitch, size, origin, npp->to, pitch, size,
                                   gaussian_masks[window / 2 - 1], BORDER_REPLICATE, npp->context);
    return npp->gaussian(npp->from, pitch, size, origin, npp->to, pitch, size, window, npp->extra,
                         BORDER_REPLICATE, npp->context);
}

static bool run(struct contender *contender, int repeats, double *ms, struct error *error)
{
    const struct npp *npp = (struct npp *)contender;
    double start = clock_now();
    for (int i = 0; i < repeats; i++)
        if (!check(filter_once(npp), error))
            return false;
    bool finished = check(npp->finish(), error);
    *ms = clock_ms_since(start);
    return finished;
}

static bool upload(const struct npp *npp, uint8_t **to, const void *from, size_t bytes,
                   struct error *error)
{
    return check(npp->allocate(to, bytes), error) &&
           check(npp->copy(*to, from, bytes, COPY_ANY_WAY), error);
}

static bool upload_picture(struct npp *npp, struct error *error)
{
    struct picture picture = npp->job.picture;
    struct picture wide = {NULL, picture.width + 2 * npp->margin, picture.height + 2 * npp->margin};
    uint8_t *next = wide.pixels = error_allocate(picture_bytes(wide), error);
    for (int y = 0; next && y < wide.height; y++)
        for (int x = 0; x < wide.width; x++, next += 4)
            memcpy(next, picture_pixel(picture, x - npp->margin, y - npp->margin), 4);
    bool done = next && upload(npp, &npp->from, wide.pixels, picture_bytes(wide), error);
    free(wide.pixels);
    return done;
}

/* The median's scratch memory, or the Gaussian's weights. */
static bool prepare_extra(struct npp *npp, struct error *error)
{
    const struct job *job = &npp->job;
    int window = (int)job->spec.values[0].number;
    if (job->spec.type == &filter_median) {
        unsigned bytes = 0;
        return check(npp->median_scratch((struct pair){job->picture.width, job->picture.height},
                                         (struct pair){window, window}, &bytes, npp->context),
                     error) &&
               check(npp->allocate(&npp->extra, bytes), error);
    }
    int parts[FILTER_MAX_SIZE];
    float weights[FILTER_MAX_SIZE];
    reference_gaussian_weights(window, job->spec.values[1].number, parts);
    for (int i = 0; i < window; i++)
        weights[i] = (float)parts[i] / 256;
    return upload(npp, &npp->extra, weights, sizeof weights, error);
}

static void end_job(struct npp *npp)
{
    npp->release(npp->from);
    npp->release(npp->to);
    npp->release(npp->extra);
    npp->from = npp->to = npp->extra = NULL;
}

static enum readiness prepare(struct contender *contender, const struct job *job, uint8_t *result,
                              struct error *error)
{
    struct npp *npp = (struct npp *)contender;
    bool median = job->spec.type == &filter_median, moves = npp_moves_suit(&job->spec);
    if (median ? job->spec.values[0].number > LARGEST_MEDIAN
               : !moves && job->spec.type != &filter_gaussian)
        return UNSUITED;
    end_job(npp);
    npp->job = *job;
    npp->margin =
        median ? round_up((int)job->spec.values[0].number / 2, 16) : 0; /* keeps alignment */
    size_t bytes = picture_bytes(job->picture);
    double ms;
    bool done = upload_picture(npp, error) && check(npp->allocate(&npp->to, bytes), error) &&
                (moves || prepare_extra(npp, error)) && run(contender, 1, &ms, error) &&
                check(npp->copy(result, npp->to, bytes, COPY_ANY_WAY), error);
    return done ? READY : BROKEN;
}

static void close_npp(struct contender *contender)
{
    end_job((struct npp *)contender);
    free(contender);
}

#define LOAD(library, member, name) (*(void **)&npp->member = dlsym(library, name))

static bool load(struct npp *npp, struct error *error)
{
    void *cuda = dlopen("libcudart.so", RTLD_NOW);
    void *filters = cuda ? dlopen("libnppif.so", RTLD_NOW) : NULL;
    bool loaded = filters && npp_moves_load(&npp->moves) && LOAD(cuda, allocate, "cudaMalloc") &&
                  LOAD(cuda, release, "cudaFree") && LOAD(cuda, copy, "cudaMemcpy") &&
                  LOAD(cuda, finish, "cudaDeviceSynchronize") &&
                  LOAD(cuda, attribute, "cudaDeviceGetAttribute") &&
                  LOAD(filters, median_scratch, "nppiFilterMedianGetBufferSize_8u_C4R_Ctx") &&
                  LOAD(filters, median, "nppiFilterMedian_8u_C4R_Ctx") &&
                  LOAD(filters, fixed_gaussian, "nppiFilterGaussBorder_8u_C4R_Ctx") &&
                  LOAD(filters, gaussian, "nppiFilterGaussAdvancedBorder_8u_C4R_Ctx");
    return loaded ||
           error_fail(error, "no NPP (%s); put CUDA's libraries on LD_LIBRARY_PATH", dlerror());
}

static int attribute(const struct npp *npp, int which)
{
    int value = 0;
    npp->attribute(&value, which, 0);
    return value;
}

struct contender *npp_open(struct error *error)
{
    struct npp *npp = error_allocate(sizeof *npp, error);
    if (!npp || !load(npp, error)) {
        free(npp);
        return NULL;
    }
    npp->context = (struct stream_context){.multiprocessors = attribute(npp, 16),
                                           .threads_a_multiprocessor = attribute(npp, 39),
                                           .threads_a_block = attribute(npp, 1),
                                           .shared_memory = (size_t)attribute(npp, 8),
                                           .major = attribute(npp, 75),
                                           .minor = attribute(npp, 76)};
    npp->contender = (struct contender){.name = "NPP CUDA",
                                        .role = ROLE_PEER,
                                        .on_gpu = true,
                                        .approximate = true,
                                        .prepare = prepare,
                                        .run = run,
                                        .close = close_npp};
    return &npp->contender;
}
