/* Gathers what `enhance` knows of the room and of the people, from the cells without their flicker.
 * Cells on the people's outline belong to neither. */

#define BINS 512 /* of half a level each */

typedef struct {
    float sums[SUMS];
    float face[4];      /* weighted levels, and then their weight */
    float head[ROWS];   /* how likely each row of the people is to have a face, from 0 to 1 */
    float glints[ROWS]; /* the highest level of red well inside a face */
    /* Of the cells that are not blown out, nor near one. The last part takes all others. */
    int counts[(PARTS + 1) * 3 * BINS];
} survey;

#define COUNTS(found, part, channel) ((found)->counts + (3 * (part) + (channel)) * BINS)

/* A work-group takes a row. */
kernel GROUP_SIZE(GROUP_ITEMS, 1) void survey_row(global memory *state)
{
    in_group tally room;
    int row = get_group_id(1);
    int above = row_within(row - 1);
    float gain = ratio_of(-state->bands[row]), gain_above = ratio_of(-state->bands[above]);
    cells sums[FINDINGS] = {0};
    for_columns (x) {
        cells people = cells_at(&state->people[row][x]), peak = cells_at(&state->peak[row][x]);
        cells last_people = cells_at(&state->last_people[row][x]);
        places clear = most_around(&state->peak, row, x, 1) <= BLOWN &
                       most_around(&state->peak, row, x, 2) <= BLOWN;
        places inside[PARTS] = {people<0.3f, people> 0.7f &
                                least_around(&state->people, row, x, 2, 1) > 0.5f};
        places stayed[PARTS] = {
            inside[ROOM] & last_people<0.3f & peak <= BLOWN, inside[PERSON] & last_people> 0.7f &
            peak <= BLOWN};
        for_channels (i) {
            global const float *seen = &state->seen[i][row][x];
            cells level = gain * cells_at(seen), last = cells_at(&state->steady[i][row][x]);
            cells across = level - gain * cells_at(seen - 1);
            cells down = level - gain_above * cells_at(&state->seen[i][above][x]);
            cells change = 2 * (level - last) / (level + last + 8);
            cells_at(&state->steady[i][row][x]) = level;
            for_unrolled (int part = 0; part < PARTS; part++) {
                sums[SUM_EDGES + 3 * part + i] +=
                    where(inside[part] & clear, across * across + down * down);
                sums[SUM_CHANGES + 3 * part + i] +=
                    where(stayed[part], held_to(change, -0.15f, 0.15f));
            }
            if (i == GREEN)
                sums[SUM_UPSET] += where(change * change > 0.04f, 1);
        }
        for_unrolled (int part = 0; part < PARTS; part++) {
            sums[SUM_STAYED + part] += where(stayed[part], 1);
            sums[SUM_CELLS + part] += where(inside[part], 1);
            sums[SUM_BLOWN + part] += where(inside[part], held_to((peak - 246) / 7, 0, 1));
        }
        cells_at(&state->part[row][x]) = PARTS - where(inside[ROOM] & clear, PARTS - ROOM) -
                                         where(inside[PERSON] & clear, PARTS - PERSON);

        cells around = 0;
        for_unrolled (int i = 0; i < 9; i++)
            around += cells_at(&state->people[row_within(row + i / 3 - 1)][x + i % 3 - 1]);
        cells_at(&state->soft[row][x]) = around / 9;

        cells red = cells_at(&state->steady[RED][row][x]);
        cells_at(&state->skin[row][x]) =
            where((least_around(&state->people, row, x, 1, 1) > 0.7f) & (peak <= BLOWN), red * red);
        for_unrolled (int i = 0; i < 2; i++) {
            places is_deep = least_around(&state->people, row, x, 2 + i, 1) > 0.85f;
            sums[GLINT_NEAR + i] = at_least(sums[GLINT_NEAR + i], where(is_deep, red));
        }
    }
    float findings[FINDINGS];
    gather_up(&room, sums, findings, FINDINGS, SUMS);
    for_unrolled (int i = 0; i < FINDINGS; i++)
        if (ITEM == 0)
            state->findings[row][i] = findings[i];
}

/* Afterwards each bin counts the cells that are in it or above it. */
LARGE void count_levels(global const memory *state, in_group survey *found)
{
    for_items (i, PARTS * 3 * BINS, 1)
        found->counts[i] = 0;
    meet();
    for_each_row (row)
        for_columns (x) {
            places bins[3];
            for_channels (i)
                bins[i] = places_of((cells_at(&state->part[row][x]) * 3 + (float)i) * BINS + 0.5f +
                                    held_to(2 * cells_at(&state->steady[i][row][x]), 0, BINS - 1));
            for_unrolled (int lane = 0; lane < LANES; lane++)
                for_channels (i)
                    count_up(found->counts + LANE(bins[i], lane));
        }
    meet();
    for_items (i, PARTS * 3, 1)
        for (int bin = BINS - 1, above = 0; bin >= 0; bin--)
            above = found->counts[i * BINS + bin] += above;
}

/* Faces are in the top third of the people. Small ones have no cells deep inside. */
INLINE void find_heads(global const memory *state, in_group survey *found)
{
    float all = found->sums[SUM_CELLS + PERSON];
    for_items (row, ROWS, 1) {
        float higher = state->findings[row][SUM_CELLS + PERSON] / 2;
        for (int above = 0; above < row; above++)
            higher += state->findings[above][SUM_CELLS + PERSON];
        float depth = higher / (all + 1);
        found->head[row] = ramp(0.01f, 0.05f, depth) * ramp(0.36f, 0.2f, depth);
        int glint = all > ROWS * COLUMNS / 7 ? GLINT_DEEP : GLINT_NEAR;
        found->glints[row] = found->head[row] > 0 ? state->findings[row][glint] : 0;
    }
}

/* A face is brighter than hair, and redder than the mean of the head. */
LARGE void measure_face(global const memory *state, in_group survey *found, in_group tally *room)
{
    float redness = 0, face[4];
    for_rolled (int turn = 0; turn < 2; turn++) {
        cells sums[4] = {0};
        for_rolled (int row = 0; row < ROWS; row++)
            if (found->head[row] > 0)
                for_columns (x) {
                    cells levels[4] = {1, 1, 1, 1};
                    for_channels (i)
                        levels[i] = cells_at(&state->steady[i][row][x]);
                    cells weight = found->head[row] * cells_at(&state->skin[row][x]);
                    for_unrolled (int i = 0; i < 4; i++)
                        sums[i] +=
                            where(levels[RED] >= redness * levels[GREEN], weight * levels[i]);
                }
        gather_up(room, sums, face, 4, 4);
        redness = 0.98f * face[RED] / (face[GREEN] + 1);
    }
    for_unrolled (int i = 0; i < 4; i++)
        if (ITEM == 0)
            found->face[i] = face[i];
}

/* The whole work-group calls it, and the first item gets the result. */
INLINE void take_survey(global const memory *state, in_group survey *found, in_group tally *room)
{
    for_items (i, SUMS, 1) {
        float sum = 0;
        for_each_row (row)
            sum += state->findings[row][i];
        found->sums[i] = sum;
    }
    count_levels(state, found);
    find_heads(state, found);
    meet();
    measure_face(state, found, room);
}

/* The level that this share of a part's clear cells reaches, and at least three of them. */
LARGE float level_reached(in_group const survey *found, int part, int channel, float share)
{
    in_group const int *counts = COUNTS(found, part, channel);
    float wanted = greater(share * counts[0], 3.0f);
    int bin = 0;
    for (int stride = BINS / 2; stride > 0; stride /= 2)
        bin += counts[bin + stride] >= wanted ? stride : 0;
    return bin / 2.0f;
}
