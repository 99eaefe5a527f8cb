/* Keeps the verdict of `enhance` steady from frame to frame, and turns it into curves. */

/* Whether the light has changed, and not just what is in it. A lamp moves the room or the people as
 * a whole, where someone who moves makes some cells brighter and others darker. */
INLINE bool light_has_changed(global memory *state, in_group const survey *found, float seconds)
{
    bool changed = found->sums[SUM_UPSET] > 0.45f * ROWS * COLUMNS;
    float decay = ratio_of(-seconds / 0.3f);
    for_rolled (int part = 0; part < PARTS; part++)
        for_channels (i) {
            float mean = found->sums[SUM_CHANGES + 3 * part + i] /
                         (found->sums[SUM_STAYED + part] + 4 * FEW_CELLS);
            state->stir[part][i] = state->stir[part][i] * decay + mean;
            changed |= fabs(state->stir[part][i]) > (part == ROOM ? 0.05f : 0.08f);
        }
    for_rolled (int i = 0; changed && i < PARTS * 3; i++)
        state->stir[i / 3][i % 3] = 0;
    return changed;
}

INLINE void approach(global float *held, float wanted, float least_share, float time_constants)
{
    *held += (wanted - *held) * fmax(least_share, 1 - ratio_of(-time_constants));
}

/* In steady light, what was seen before still holds: white does not get darker when a white shirt
 * leaves. */
INLINE void hold_verdict(global memory *state, in_group const survey *found, verdict now,
                         float seconds, float frames)
{
    /* After a change of light, the picture is followed quickly at first and then ever less. */
    bool changed = frames == 1 || light_has_changed(state, found, seconds);
    float calm = state->calm = changed ? 0 : state->calm + seconds;
    float share = frames == 1 ? 1 : 1 - ratio_of(-seconds / (0.04f + 2 * calm * calm * (1 + calm)));

    global verdict *held = &state->held;
    held->white += state->risen;
    approach(&held->white, now.white, share, seconds / (now.white > held->white ? 2 : 25));
    approach(&held->warmth, now.warmth, share, seconds / 8);
    approach(&held->tint, now.tint, share, seconds / 8);
    approach(&held->doubt, now.doubt, share, seconds / 8);
    approach(&held->excess, now.excess, share, seconds / 4);

    state->person_frames = presence_of(found, PERSON) > 0.5f ? state->person_frames + 1 : 0;
    if (state->person_frames > 0) {
        share = fmax(share, 1 / state->person_frames);
        approach(&held->lift, now.lift, share, seconds / 3);
        approach(&held->person_white, now.person_white, share, seconds / 3);
    }
}

/* Good light is left exactly as it is. Each strength is 0 where its part is switched off. */
INLINE void choose_gains(global memory *state, global enhance_header *header, float light,
                         float colour)
{
    verdict held = state->held;
    float2 cast = (float2)(held.warmth, held.tint);
    float amount = sqrt(cast.x * cast.x + cast.y * cast.y), gains[3];
    balance_for(cast * (colour * ramp(0.02f, 0.1f, amount)), gains);

    float white = ratio_of(held.white);
    float need = fmax(dimness_of(white * ratio_of(held.doubt)), ramp(0.15f, 0.35f, amount));
    /* White balance alone brightens the picture too, and no more than that is taken back. */
    float least = 1 / (0.114f * gains[BLUE] + 0.587f * gains[GREEN] + 0.299f * gains[RED]);
    float wanted = fmin(fmax(WHITE / white, least), (float)MAX_GAIN);
    float gain = light > 0 ? ratio_of(light * need * steps_of(wanted)) : least;
    for_channels (i)
        state->gains[i] = gain * gains[i];
    state->knee = 247 - 60 * ramp(0, 0.5f, held.excess);

    header->lift = enhance_make_curve(held.lift > 0.005f ? ratio_of(light * held.lift) : 1, 210);
    header->person_white = fmax(gain * white * ratio_of(held.person_white), 16.0f);
}

/* One work-group. `frames` counts this one too, and `seconds` have passed since the last. */
kernel GROUP_SIZE(GROUP_ITEMS, 1) void decide(global memory *state, global enhance_header *header,
                                              float seconds, float frames, float light,
                                              float colour)
{
    in_group survey found;
    in_group inquiry asked;
    in_group tally room;
    take_survey(state, &found, &room);
    float2 cast = judge_cast(&found, &asked, &room);
    if (ITEM == 0) {
        verdict now = judge_light(&found, colour > 0 ? cast : (float2)(0));
        hold_verdict(state, &found, now, seconds, frames);
        choose_gains(state, header, light, colour);
    }
}

/* Stretches a row of the people's map to the frame's width. */
INLINE void spread_people(global const float *soft, global float *map, int width)
{
    for_items (x, ROUND_UP(width, 16), LANES) {
        cells place = (cells_of(places_from(x)) + 0.5f) * ((float)COLUMNS / width) - 0.5f;
        place = held_to(place, 0, COLUMNS - 1.001f);
        places left = places_of(place);
        cells sides[2];
        for_unrolled (int i = 0; i < 2; i++)
            sides[i] = width > COLUMNS ? gather_near(soft + i, left) : gather(soft + i, left);
        cells_at(map + x) = blend(sides[0], sides[1], place - cells_of(left));
    }
}

/* A work-group writes the curves and the map for one row of cells. */
kernel GROUP_SIZE(GROUP_ITEMS, 1) void spread(global const memory *restrict state,
                                              global uchar *restrict data, int width, int height,
                                              float flicker)
{
    int row = get_group_id(1), upper = min(row, ROWS - 2);
    float from = ratio_of(-flicker * state->bands[upper]);
    float to = ratio_of(-flicker * state->bands[upper + 1]);

    /* Its rows of pixels lie between the middle of its cells and that of the next ones. */
    int first = row == 0 ? 0 : (2 * row + 1) * height / (2 * ROWS);
    int end = row == ROWS - 1 ? height : (2 * row + 3) * height / (2 * ROWS);
    for_rolled (int y = first + ITEM; y < end; y += GROUP_ITEMS) {
        float gain = from + (to - from) * ((y + 0.5f) * ROWS / height - 0.5f - upper);
        for_channels (i)
            ENHANCE_CURVES(data, y)[i] = enhance_make_curve(gain * state->gains[i], state->knee);
    }
    if (((global const enhance_header *)data)->lift.gain > 1)
        spread_people(state->soft[row] + SIDE, ENHANCE_MAP(data, (int2)(width, height), row),
                      width);
}
