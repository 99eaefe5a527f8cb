/* Gathers what `enhance` knows of the room and of the people, from the cells without their flicker.
 * Cells on the people's outline belong to neither. */

#define BINS 512 /* of half a level each */

/* Sums over cells. Those with three places have one for each channel. */
enum {
    SUM_EDGES,                           /* squared differences between neighbours, for each part */
    SUM_CHANGES = SUM_EDGES + 3 * PARTS, /* steps since the last frame, for each part */
    SUM_STAYED = SUM_CHANGES + 3 * PARTS, /* cells that were in their part then too */
    SUM_CELLS = SUM_STAYED + PARTS,       /* cells in each part */
    SUM_BLOWN = SUM_CELLS + PARTS,        /* those of them that are nearly white or more */
    SUM_UPSET = SUM_BLOWN + PARTS,        /* cells that changed much */
    SUM_FACE,                             /* weighted levels, and then their weight */
    SUMS = SUM_FACE + 4
};

typedef struct {
    float rows[ROWS][SUMS], sums[SUMS];
    float glints[ROWS]; /* the highest level of red well inside a face */
    /* Of the cells that are not blown out, nor near one. The last part takes all others. */
    int counts[(PARTS + 1) * 3 * BINS];
} survey;

#define COUNTS(found, part, channel) ((found)->counts + (3 * (part) + (channel)) * BINS)

INLINE void count_cells(in_group survey *found, cells parts, const cells levels[3])
{
    places bins[3];
    for_channels (i)
        bins[i] =
            places_of((parts * 3 + (float)i) * BINS + 0.5f + held_to(2 * levels[i], 0, BINS - 1));
    for_unrolled (int cell = 0; cell < LANES; cell++)
        for_channels (i)
            count_up(found->counts + LANE(bins[i], cell));
}

LARGE void survey_row(global memory *state, in_group survey *found, int row)
{
    int above = row_within(row - 1);
    float gain = ratio_of(-state->bands[row]), gain_above = ratio_of(-state->bands[above]);
    cells sums[SUM_FACE] = {0};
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
        cells levels[3];
        for_channels (i) {
            global const float *seen = &state->seen[i][row][x];
            cells level = levels[i] = gain * cells_at(seen),
                  last = cells_at(&state->steady[i][row][x]);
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
        cells parts = PARTS - where(inside[ROOM] & clear, PARTS - ROOM) -
                      where(inside[PERSON] & clear, PARTS - PERSON);
        count_cells(found, parts, levels);
    }
    for_unrolled (int i = 0; i < SUM_FACE; i++)
        found->rows[row][i] = total_of(sums[i]);
}

/* Faces are in the top third of the people. There they are brighter than hair, and redder. */
LARGE void survey_face(global const memory *state, in_group survey *found, int row, float redness)
{
    float higher = found->rows[row][SUM_CELLS + PERSON] / 2;
    for_rolled (int above = 0; above < row; above++)
        higher += found->rows[above][SUM_CELLS + PERSON];
    float depth = higher / (found->sums[SUM_CELLS + PERSON] + 1);
    float head = ramp(0.01f, 0.05f, depth) * ramp(0.36f, 0.2f, depth);
    int margin = found->sums[SUM_CELLS + PERSON] > ROWS * COLUMNS / 7 ? 3 : 2;
    cells sums[4] = {0}, glints = 0;
    if (head > 0)
        for_columns (x) {
            cells red = cells_at(&state->steady[RED][row][x]);
            places counts = red >= redness * cells_at(&state->steady[GREEN][row][x]) &
                            least_around(&state->people, row, x, 1, 1) > 0.7f &
                            cells_at(&state->peak[row][x]) <= BLOWN;
            cells weight = where(counts, head * red * red);
            for_channels (i)
                sums[i] += weight * cells_at(&state->steady[i][row][x]);
            sums[3] += weight;
            glints = at_least(glints,
                              where(least_around(&state->people, row, x, margin, 1) > 0.85f, red));
        }
    for_unrolled (int i = 0; i < 4; i++)
        found->rows[row][SUM_FACE + i] = total_of(sums[i]);
    found->glints[row] = 0;
    for_rolled (int i = 0; i < LANES; i++)
        found->glints[row] = greater(found->glints[row], LANE(glints, i));
}

INLINE void add_up_rows(in_group survey *found, int first, int end)
{
    meet();
    for_rolled (int i = first + ITEM; i < end; i += GROUP_ITEMS) {
        float sum = 0;
        for_each_row (row)
            sum += found->rows[row][i];
        found->sums[i] = sum;
    }
    meet();
}

/* Afterwards each bin counts the cells that are in it or above it. */
INLINE void take_survey(global memory *state, in_group survey *found)
{
    for (int i = ITEM; i < PARTS * 3 * BINS; i += GROUP_ITEMS)
        found->counts[i] = 0;
    meet();
    for_items (row, ROWS, 1)
        survey_row(state, found, row);
    add_up_rows(found, 0, SUM_FACE);
    for_items (i, PARTS * 3, 1)
        for (int bin = BINS - 1, above = 0; bin >= 0; bin--)
            above = found->counts[i * BINS + bin] += above;

    float redness = 0;
    for_rolled (int turn = 0; turn < 2; turn++) {
        for_items (row, ROWS, 1)
            survey_face(state, found, row, redness);
        add_up_rows(found, SUM_FACE, SUMS);
        redness = 0.98f * found->sums[SUM_FACE + RED] / (found->sums[SUM_FACE + GREEN] + 1);
    }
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
