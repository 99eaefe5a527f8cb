#include "npp_moves.h"

#include "reference/interpolation.h"

#include <dlfcn.h>
#include <math.h>

/* NPP's own numbers. */
enum { NEAREST = 1, CUBIC = 4 };

bool npp_moves_load(struct npp_moves *moves)
{
    void *library = dlopen("libnppig.so", RTLD_NOW);
    return library && (*(void **)&moves->resize = dlsym(library, "nppiResize_8u_C4R_Ctx")) &&
           (*(void **)&moves->warp = dlsym(library, "nppiWarpAffineBack_8u_C4R_Ctx"));
}

bool npp_moves_suit(const struct filter_spec *spec)
{
    return spec->type == &filter_zoom || spec->type == &filter_rotate;
}

int npp_moves_run(const struct npp_moves *moves, const struct job *job, const void *from, void *to,
                  struct stream_context context)
{
    const struct value *values = job->spec.values;
    struct picture input = job->picture, output = reference_result(&job->spec, input, NULL);
    struct pair size = {input.width, input.height};
    struct rectangle result = {{0, 0}, {output.width, output.height}};
    if (job->spec.type == &filter_zoom) {
        struct pair part = {(int)ceil(size.x / values[0].number),
                            (int)ceil(size.y / values[0].number)};
        struct pair corner = {(int)lround(values[1].number * (size.x - part.x)),
                              (int)lround(values[2].number * (size.y - part.y))};
        return moves->resize(from, 4 * size.x, size, (struct rectangle){corner, part}, to,
                             4 * size.x, size, result, CUBIC, context);
    }
    double angle = values[0].number;
    struct pixel_map map = interpolation_rotate_map(angle, 1, input, output);
    const double matrix[2][3] = {{map.across.x, map.down.x, map.start.x},
                                 {map.across.y, map.down.y, map.start.y}};
    return moves->warp(from, size, 4 * size.x, (struct rectangle){{0, 0}, size}, to,
                       4 * output.width, result, matrix, fmod(angle, 90) == 0 ? NEAREST : CUBIC,
                       context);
}
