#include "filter/kinds/move.h"

#include "base/numbers.h"
#include "embedded.h"

#include <math.h>

enum way { MOVE, TURN, ZOOM, WARP, WAYS };

const char *const move_small_kernels[] = {[MOVE] = "move", NULL};
const char *const move_all_kernels[] = {
    [MOVE] = "move", [TURN] = "turn", [ZOOM] = "zoom", [WARP] = "warp", NULL};

/* A map, and the corners of the part of the source that it may see. */
struct route {
    struct pixel_map map;
    struct point first, last;
};

/* These were the fastest on two AVX-512 cores and on NVIDIA's H100 and H200. On a GPU, `zoom` has a
 * work-item for each column, and `warp` takes blocks that are at least as wide as high. */
static struct tiling tiling_of(enum way way, const struct compute *compute)
{
    static const struct tiling vector[] = {
        [TURN] = {METHOD_ONLY, 1, 1, 256, 16, 1, 0},
        [ZOOM] = {METHOD_ONLY, 1, 1, 512, 64, 1, 0},
        [WARP] = {METHOD_ONLY, 1, 1, 256, 32, 1, 0},
    };
    static const struct tiling scalar[] = {
        [TURN] = {METHOD_ONLY, 1, 1, 32, 64, 128, 0},
        [ZOOM] = {METHOD_ONLY, 1, 1, 128, 8, 128, 0},
        [WARP] = {METHOD_ONLY, 1, 1, 32, 32, 128, 0},
    };
    if (way == MOVE)
        return tiling_for_copy(compute);
    return (compute->lanes == LANES_VECTOR ? vector : scalar)[way];
}

bool move_write_source(struct filter *filter, const struct compute *compute, FILE *source)
{
    filter_write(filter, tiling_of(MOVE, compute), source, embedded_move_cl);
    if (filter->spec.type->kernel_names == move_small_kernels)
        return true;
    bool vector = compute->lanes == LANES_VECTOR;
    fprintf(source, "%s%s%s%s", embedded_lanes_float_cl, embedded_lanes_halves_cl,
            embedded_cubic_cl, vector ? embedded_cubic_vector_cl : embedded_cubic_staged_cl);
    const char *texts[] = {
        [TURN] = embedded_turn_cl,
        [ZOOM] = vector ? embedded_zoom_vector_cl : embedded_zoom_staged_cl,
        [WARP] = vector ? embedded_warp_vector_cl : embedded_warp_staged_cl,
    };
    for (enum way way = TURN; way < WAYS; way++) {
        struct tiling tiling = tiling_of(way, compute);
        fprintf(source,
                "#undef TILE_WIDTH\n#undef TILE_HEIGHT\n#undef BLOCK_CHUNKS\n#undef BLOCK_TILES\n"
                "#undef GROUP_ITEMS\n%s%s",
                tiling_define(&tiling).text, texts[way]);
    }
    return true;
}

/* What a crop has cut off must not come back through the taps of a later zoom. */
static void extend_route(struct route *route, const struct filter *member)
{
    if (pixel_map_is_exact(route->map)) {
        struct point a = route->map.start;
        struct point b = pixel_map_apply(route->map, (struct point){member->input_size.width - 1,
                                                                    member->input_size.height - 1});
        route->first = (struct point){fmin(a.x, b.x), fmin(a.y, b.y)};
        route->last = (struct point){fmax(a.x, b.x), fmax(a.y, b.y)};
    }
    route->map = pixel_map_compose(route->map, *(const struct pixel_map *)member->state);
}

static struct route route_of(const struct filter *filter)
{
    struct route route = {.map = {.across = {1, 0}, .down = {0, 1}}};
    if (filter->spec.type != &move_pass)
        extend_route(&route, filter);
    for (int i = 0; i < filter->member_count; i++)
        extend_route(&route, filter->members[i]);
    return route;
}

/* The most source pixels, along either axis, that a square of the target covers for each of its. */
static double shrinking_of(struct pixel_map map)
{
    return fmax(fabs(map.across.x) + fabs(map.down.x), fabs(map.across.y) + fabs(map.down.y));
}

static enum way way_of(struct pixel_map map)
{
    bool upright = map.across.y == 0 && map.down.x == 0;
    if (pixel_map_is_exact(map))
        return upright ? MOVE : TURN;
    return upright && shrinking_of(map) <= 1 ? ZOOM : WARP;
}

static void add_exact_route(struct launch *launch, const struct route *route,
                            const struct surface *from)
{
    const struct pixel_map *map = &route->map;
    launch_add(launch, from->width);
    launch_add(launch, from->height);
    launch_add(launch, (int)map->start.x);
    launch_add(launch, (int)map->start.y);
    launch_add(launch, (int)(map->across.x + map->across.y));
    launch_add(launch, (int)(map->down.x + map->down.y));
}

static void add_route(struct launch *launch, const struct route *route, const struct surface *from)
{
    launch_add(launch, from->width);
    launch_add(launch, (int)route->first.x | (int)route->first.y << 16);
    launch_add(launch, (int)route->last.x | (int)route->last.y << 16);
    const struct point points[] = {route->map.start, route->map.across, route->map.down};
    for (int i = 0; i < COUNT_OF(points); i++) {
        launch_add_float(launch, points[i].x);
        launch_add_float(launch, points[i].y);
    }
}

bool move_enqueue(struct filter *filter, const struct frame_context *frame, struct error *error)
{
    struct route route = route_of(filter);
    enum way way = way_of(route.map);
    const struct compute *compute = frame->queue->compute;
    struct tiling tiling = tiling_of(way, compute);
    /* Only very oblong pixels make a map shrink, and a GPU then needs smaller blocks. */
    int halvings = 0;
    while (compute->lanes != LANES_VECTOR && tiling.block_width > 1 &&
           shrinking_of(route.map) > (1 << halvings) + 1e-6) {
        tiling.block_width /= 2;
        tiling.block_height = divide_up(tiling.block_height, 2);
        halvings++;
    }
    struct launch launch = tiling_launch(&tiling, filter->kernels[way], frame->from, frame->to);
    (way <= TURN ? add_exact_route : add_route)(&launch, &route, frame->from);
    if (way == WARP)
        launch_add(&launch, halvings);
    return queue_launch(frame->queue, &launch, error);
}

const struct filter_type move_pass = {
    .name = "moves",
    .kernel_names = move_all_kernels,
    .write_source = move_write_source,
    .enqueue = move_enqueue,
};
