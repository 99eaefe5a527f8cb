/* A look is one run of the network on a window of the frame. These kernels make its picture and
 * read its result. A window is its corner and its size, in shares of the frame's sides; with a
 * negative width it is mirrored. */

#define LOOK_LEVEL 70.0f /* a darker window is lifted toward this mean */
#define MOST_GAIN 8.0f
#define METER_SIDE 16
#define TAPS 2

INLINE int sum_of_channels(uint colour)
{
    return (colour & 0xff) + (colour >> 8 & 0xff) + (colour >> 16 & 0xff);
}

INLINE float find_gain(local float *levels, SOURCE source, int2 size, float4 window)
{
    for_items (i, METER_SIDE * METER_SIDE, 1) {
        float2 place = ((float2)(i % METER_SIDE, i / METER_SIDE) + 0.5f) / METER_SIDE;
        place = (window.xy + place * window.zw) * (float2)(size.x, size.y);
        uint colour = read_pixel(source, size, (int)place.x, (int)place.y);
        levels[i] = sum_of_channels(colour);
    }
    group_barrier();
    cells sum = 0;
    for (int i = 0; i < METER_SIDE * METER_SIDE; i += LANES)
        sum += CELLS_AT(local, levels + i);
    float gain = LOOK_LEVEL * 3 * METER_SIDE * METER_SIDE / (total_of(sum) + 1);
    return gain < 1 ? 1 : lesser(gain, MOST_GAIN);
}

/* The pixels of some rows at columns that rise or fall. Whole vectors are loaded and permuted,
 * which is several times as fast as a CPU's gathers. */
INLINE void pick_columns(places colours[TAPS], SOURCE source, int2 size, places columns,
                         const int *rows)
{
    int first = LANE(columns, 0), last = LANE(columns, LANES - 1), x = min(first, last);
    do {
        int left = max(min(x, size.x - LANES), 0);
        for_unrolled (int i = 0; i < TAPS; i++) {
            cells loaded = as_cells(read_lanes(source, size, left, rows[i]));
            colours[i] = columns >= x ? as_places(permuted(loaded, columns - left)) : colours[i];
        }
    } while (VECTOR_LANES && (x += LANES) <= max(first, last));
}

/* Each pixel of the network's picture is the mean of some of the pixels that it covers. */
INLINE void sample_window(local float *meter, SOURCE source, int2 size, float4 window,
                          global float *picture, int height)
{
    float gain = find_gain(meter, source, size, window);
    float2 corner = window.xy * (float2)(size.x, size.y);
    float2 step = window.zw * (float2)(size.x, size.y) / (float2)(NETWORK_WIDTH, height);
    for_items (x, NETWORK_WIDTH, LANES) {
        places columns[TAPS];
        for_unrolled (int i = 0; i < TAPS; i++)
            columns[i] = places_within(
                places_of(corner.x + (cells_of(places_from(x)) + (i + 0.5f) / TAPS) * step.x),
                size.x);
        for_rolled (int y = BLOCK_TOP; y < BLOCK_TOP + BLOCK_HEIGHT; y++) {
            places blue_and_red = 0, green = 0;
            int rows[TAPS];
            for_unrolled (int i = 0; i < TAPS; i++)
                rows[i] = (int)(corner.y + (y + (i + 0.5f) / TAPS) * step.y);
            for_unrolled (int column = 0; column < TAPS; column++) {
                places colours[TAPS] = {0};
                pick_columns(colours, source, size, columns[column], rows);
                for_unrolled (int i = 0; i < TAPS; i++) {
                    blue_and_red += colours[i] & 0xff00ff;
                    green += colours[i] & 0xff00;
                }
            }
            places sums[3] = {blue_and_red & 0xffff, green >> 8, blue_and_red >> 16}, colours = 0;
            /* The curve multiplies dark levels by the gain, and leaves white as it is. */
            for_unrolled (int i = 0; i < 3; i++) {
                cells level = cells_of(sums[i]) * (1.0f / (TAPS * TAPS));
                colours |= places_of(level * gain / (1 + level * ((gain - 1) / 255)) + 0.5f)
                           << 8 * i;
            }
            CELLS_AT(global, picture + y * NETWORK_WIDTH + x) = as_cells(colours);
        }
    }
}

kernel GROUP_SIZE(GROUP_ITEMS, 1) void look(SOURCE source, global float *tensors,
                                            global const float4 *window, int width, int height,
                                            int picture, int rows)
{
    local float meter[METER_SIDE * METER_SIDE];
    sample_window(meter, source, (int2)(width, height), *window, tensors + picture, rows);
}

/* Where the network's result has the logit of a pixel of its picture: the sum of these two. */
#define RESULT_ROW(y) (((y) / 2 * RESULT_CHANNELS + (y) % 2 * 2) * (NETWORK_WIDTH / 2))
#define RESULT_COLUMN(x) (((x)&1) * (NETWORK_WIDTH / 2) + ((x) >> 1))

/* The probability of a person at places that are given in shares of the frame's sides. Outside the
 * window there is none. */
INLINE cells probability_at(global const float *result, int rows, float4 window, cells x, float y)
{
    cells across = (x - window.x) * (NETWORK_WIDTH / window.z) + 0.5f;
    float down = (y - window.y) * (rows / window.w) + 0.5f;
    places inside = (across >= 0) & (across <= NETWORK_WIDTH + 1);
    if (down < 0 || down > rows + 1 || !any_lane(inside))
        return 0;
    places column = places_of(across);
    int row = (int)down;
    cells sides[2];
    for_unrolled (int i = 0; i < 2; i++) {
        places place = RESULT_COLUMN(places_within(column - 1 + i, NETWORK_WIDTH));
        sides[i] = blend(gather(result + RESULT_ROW(min(max(row - 1, 0), rows - 1)), place),
                         gather(result + RESULT_ROW(min(row, rows - 1)), place), down - row);
    }
    return inside ? logistic(blend(sides[0], sides[1], across - cells_of(column))) : (cells)(0);
}

kernel GROUP_SIZE(GROUP_ITEMS, 1) void map_people(global const float *tensors, global float *people,
                                                  global const float4 *window, int result, int rows)
{
    for_rolled (int y = BLOCK_TOP; y < BLOCK_TOP + BLOCK_HEIGHT; y++)
        for_items (x, PEOPLE_COLUMNS, LANES)
            CELLS_AT(global, people + y * PEOPLE_COLUMNS + x) = probability_at(
                tensors + result, rows, *window, (cells_of(places_from(x)) + 0.5f) / PEOPLE_COLUMNS,
                (y + 0.5f) / PEOPLE_ROWS);
}
