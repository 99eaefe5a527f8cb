/* Tells from a survey what the light is like.
 *
 * A cast has two measures, both in natural logarithms of light. Warmth runs along the colours of
 * glowing things, from about -0.5 for shade to 1.6 for a tungsten lamp. Tint runs across that, from
 * green to magenta. */

#define WHITE 251    /* the level that the brightest things get */
#define MAX_GAIN 5   /* on levels, which is five stops */
#define FEW_CELLS 40 /* a part of this many says little */

/* Cameras crush a weak channel, so one that is far below the others counts only as weak. */
LARGE float2 cast_of(float blue, float green, float red)
{
    float least = 0.27f * fmax(fmax(blue, green), red) + 1e-3f;
    float redder = GAMMA * steps_of(fmax(red, least) / fmax(green, least));
    float bluer = GAMMA * steps_of(fmax(blue, least) / fmax(green, least));
    return (float2)(0.6f * redder - 0.8f * bluer, 0.8f * redder + 0.6f * bluer);
}

/* The gains that take a cast out. The least of them is 1. */
INLINE void balance_for(float2 cast, float gains[3])
{
    float steps[3] = {0.6f * cast.y - 0.8f * cast.x, 0, 0.6f * cast.x + 0.8f * cast.y};
    float most = fmax(fmax(steps[BLUE], steps[RED]), 0.0f);
    for_channels (i)
        gains[i] = ratio_of((most - steps[i]) / GAMMA);
}

/* Each clue is a colour in the picture, which in white light is usually near a known one. Any of
 * them may be far off, as with a painted wall, so a wide miss costs little more than a near one. */
enum { CLUE_HIGHLIGHTS, CLUE_EDGES = PARTS, CLUE_BRIGHTEST = 2 * PARTS, CLUE_SKIN, CLUES };

typedef struct {
    float warmth, tint;          /* its usual colour */
    float cooler, warmer, aside; /* how far it strays from that */
    float slant;                 /* the tint that comes with more warmth */
    float weight;
} clue_kind;

constant clue_kind clue_kinds[CLUES] = {
    [CLUE_HIGHLIGHTS + ROOM] = {0, 0, 0.11f, 0.08f, 0.05f, 0.15f, 1.3f},
    [CLUE_HIGHLIGHTS + PERSON] = {0, 0, 0.11f, 0.4f, 0.06f, 0.3f, 0.8f},
    [CLUE_EDGES + ROOM] = {0, 0.04f, 0.12f, 0.12f, 0.17f, 0, 0.35f},
    [CLUE_EDGES + PERSON] = {0.12f, 0.08f, 0.15f, 0.25f, 0.13f, -0.2f, 1},
    [CLUE_BRIGHTEST] = {0, 0, 0.11f, 0.12f, 0.08f, 0.4f, 1.3f},
    [CLUE_SKIN] = {0.58f, 0.31f, 0.45f, 0.65f, 0.18f, 0.15f, 2.4f},
};

/* The casts that are tried lie on a grid, and one of them is none. */
#define WARMTHS 64
#define TINTS 16
#define CAST_STEP 0.05f
#define NO_WARMTH 24
#define NO_TINT 9

typedef struct {
    float3 clues[CLUES]; /* warmth, tint, and how much there is to see, from 0 to 1 */
    float white_odds;    /* for white light, against any one other cast */
} inquiry;

INLINE float presence_of(in_group const survey *found, int part)
{
    return ramp(FEW_CELLS / 4, 4 * FEW_CELLS, COUNTS(found, part, GREEN)[0]);
}

/* The brightest channel of level_reached(), after the gains. */
LARGE float brightness_of(in_group const survey *found, int part, float share, const float gains[3])
{
    float most = 1;
    for_rolled (int i = 0; i < 3; i++)
        most = fmax(most, gains[i] * level_reached(found, part, i, share));
    return most;
}

INLINE void gather_clues(in_group const survey *found, in_group inquiry *asked)
{
    float brightest[3] = {0};
    for_rolled (int part = 0; part < PARTS; part++) {
        float top[3];
        for_channels (i)
            brightest[i] = fmax(brightest[i], top[i] = level_reached(found, part, i, 0.006f));
        float level = fmax(fmax(top[BLUE], top[GREEN]), top[RED]);
        float seen = presence_of(found, part) * ramp(6, 24, level);
        asked->clues[CLUE_HIGHLIGHTS + part] = (float3)(cast_of(top[0], top[1], top[2]), seen);
        in_group const float *edges = &found->sums[SUM_EDGES + 3 * part];
        asked->clues[CLUE_EDGES + part] =
            (float3)(cast_of(sqrt(edges[0]), sqrt(edges[1]), sqrt(edges[2])), seen);
    }
    float level = fmax(fmax(brightest[BLUE], brightest[GREEN]), brightest[RED]);
    asked->clues[CLUE_BRIGHTEST] =
        (float3)(cast_of(brightest[0], brightest[1], brightest[2]), ramp(6, 24, level));
    in_group const float *face = found->face;
    asked->clues[CLUE_SKIN] = (float3)(cast_of(face[0], face[1], face[2]),
                                       face[3] > 0 ? asked->clues[CLUE_HIGHLIGHTS + PERSON].z : 0);

    /* Where the room's highlights are just its wall, they may well be paint. */
    float variety = 1;
    for_rolled (int i = 0; i < 3; i++)
        variety = fmax(variety, (level_reached(found, ROOM, i, 0.006f) + 1) /
                                    (level_reached(found, ROOM, i, 0.25f) + 1));
    float well_lit = ramp(185, 215, level);
    float credit =
        1 - (0.15f + 0.7f * well_lit) * presence_of(found, PERSON) * ramp(1.22f, 1.08f, variety);
    asked->clues[CLUE_HIGHLIGHTS + ROOM].z *= credit;
    asked->clues[CLUE_EDGES + ROOM].z *= credit;
    asked->clues[CLUE_BRIGHTEST].z *= credit;

    /* A camera that has enough light has usually found its colour too. A black picture has none. */
    asked->white_odds = ratio_of(5.8f + 3.6f * well_lit + 6 * ramp(24, 6, level));
}

/* How likely these casts are, up to a factor that all share. */
INLINE cells odds_of(in_group const inquiry *asked, cells warmth, float tint)
{
    /* Lamps are more often warm than cool, and seldom have much tint. */
    cells cost = 0.6f * (warmth - 0.4f) * (warmth - 0.4f) + 28 * tint * tint;
    for_rolled (int i = 0; i < CLUES; i++) {
        constant clue_kind *kind = &clue_kinds[i];
        cells along = asked->clues[i].x - kind->warmth - warmth;
        cells aside = (asked->clues[i].y - kind->tint - tint - kind->slant * along) / kind->aside;
        along *= along > 0 ? (cells)(1 / kind->warmer) : (cells)(1 / kind->cooler);
        cost += kind->weight * asked->clues[i].z * logarithm(1 + along * along + aside * aside);
    }
    /* No skin is blue or deep orange, whatever the other clues say. */
    cells skin = asked->clues[CLUE_SKIN].x - clue_kinds[CLUE_SKIN].warmth - warmth;
    cost += 6 * asked->clues[CLUE_SKIN].z * held_to(at_least(skin - 0.6f, -0.45f - skin), 0, 1.3f);
    /* Far below zero, the logistic function is the exponential one. */
    cells odds = logistic(-3 - cost / 2);
    return odds * odds * (1 + where(warmth * warmth + tint * tint == 0, asked->white_odds));
}

/* The whole work-group calls it. The mean of all casts by their odds changes smoothly with the
 * picture, where the likeliest one would jump. */
INLINE float2 judge_cast(in_group const survey *found, in_group inquiry *asked,
                         in_group tally *room)
{
    if (ITEM == 0)
        gather_clues(found, asked);
    meet();
    cells sums[3] = {0};
    for_items (first, WARMTHS * TINTS, LANES) {
        cells warmth = CAST_STEP * cells_of(places_from(first % WARMTHS - NO_WARMTH));
        float tint = CAST_STEP * (first / WARMTHS - NO_TINT);
        cells odds = odds_of(asked, warmth, tint);
        sums[0] += odds * warmth, sums[1] += odds * tint, sums[2] += odds;
    }
    float totals[3];
    gather_up(room, sums, totals, 3, 3);
    return (float2)(totals[0], totals[1]) / (totals[2] + 1e-36f);
}

/* From 0 where white is bright enough to be left alone, to 1. */
INLINE float dimness_of(float white)
{
    return ramp(195, 168, white);
}

INLINE float face_level(in_group const survey *found, const float gains[3])
{
    in_group const float *face = found->face;
    return fmax(gains[RED] * face[RED], gains[GREEN] * face[GREEN]) / (face[3] + 1) + 1;
}

/* The level of eyes, teeth or a sheen. One row of cells alone may be a mistake. */
INLINE float glint_of(in_group const survey *found, const float gains[3])
{
    float first = 0, second = 0;
    for_each_row (row) {
        second = greater(second, lesser(first, found->glints[row]));
        first = greater(first, found->glints[row]);
    }
    return second * gains[RED];
}

/* The steps that backlit people lack. The level of their skin says nothing of that. But anyone in
 * good light has something bright about them, if only eyes, teeth or a sheen. */
INLINE float judge_lift(in_group const survey *found, const float gains[3], float highlights,
                        float face, float white)
{
    float scale = fmin(1 + (WHITE / white - 1) * dimness_of(white), (float)MAX_GAIN);
    float level = scale * highlights;
    float window = ramp(0.01f, 0.05f, found->sums[SUM_BLOWN + ROOM] / (ROWS * COLUMNS));
    float glare = ramp(190, 225, scale * brightness_of(found, ROOM, 0.25f, gains));
    float need = fmax(window * ramp(160, 120, level), ramp(95, 65, level - 28 * glare));
    return need * steps_of(fmax(fmin(fmin(220 / level, 180 / (scale * face)), 2.8f), 1.0f));
}

/* Exposure goes by the brightest things in view. It aims at no level for skin, and only keeps a
 * face from burning. */
INLINE verdict judge_light(in_group const survey *found, float2 cast)
{
    float gains[3];
    balance_for(cast, gains);
    float present = presence_of(found, PERSON), face = face_level(found, gains);
    float blown =
        255 * ramp(0.02f, 0.08f,
                   found->sums[SUM_BLOWN + PERSON] / (found->sums[SUM_CELLS + PERSON] + FEW_CELLS));
    /* Bits of a window get into the people's outline, so small things count only in a face. */
    float glint = glint_of(found, gains);
    float highlights = fmax(fmax(glint, blown), brightness_of(found, PERSON, 0.04f, gains));
    float room_top = brightness_of(found, ROOM, 0.004f, gains);

    /* A little that is far brighter than the rest is a lamp, a screen or a glint. */
    float person = fmin(fmax(brightness_of(found, PERSON, 0.004f, gains), highlights),
                        2.4f * brightness_of(found, PERSON, 0.05f, gains));
    float room = fmin(room_top, 1.6f * brightness_of(found, ROOM, 0.1f, gains));
    float brightest_face = 210 + 26 * ramp(0.95f, 1.05f, room / face);
    float white = fmax(fmax(room, blown), present * fmax(person, face * WHITE / brightest_face));
    /* A picture that is white all over has no clear cells. */
    white = fmax(white, 255 * (1 - fmax(present, presence_of(found, ROOM))));

    /* Where a plain wall is the brightest thing, it may be gray, and the light may be good. */
    float gray = 0.8f - 0.07f * present * ramp(0.95f, 0.75f, person / white);
    float possible = brightness_of(found, ROOM, 0.5f, gains) / gray;
    /* Nor are eyes and teeth quite white. They may be all that is bright about a dark face. */
    possible = fmax(possible, present * glint * (1 + 0.45f * ramp(1.3f, 1.6f, glint / face)));
    float doubt = steps_of(fmax(possible / white, 1.0f));
    return (verdict){.warmth = cast.x,
                     .tint = cast.y,
                     .white = steps_of(white),
                     .doubt = doubt,
                     .excess = steps_of(fmax(room_top / white, 1.0f)),
                     .lift = present * judge_lift(found, gains, highlights, face, white),
                     .person_white = steps_of(highlights / white)};
}
