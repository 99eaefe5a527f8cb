#include "race.h"

#include "base/clock.h"
#include "base/numbers.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { ROUNDS = 3, SAMPLES_A_ROUND = 25 };
static const double round_ms = 30, slow_ms = 250, batch_ms = 1;
static const double reference_effort = 5e7;

struct tally {
    int repeats; /* in one sample; 0 if the contender sits out */
    int count;
    double samples[ROUNDS * SAMPLES_A_ROUND];
};

static bool check_result(const struct contender *contender, const struct job *job,
                         uint8_t *expected, const uint8_t *result, struct error *error)
{
    bool copies = contender->role == ROLE_FLOOR;
    struct picture wanted =
        copies ? job->picture : reference_result(&job->spec, job->picture, expected);
    long total = 0;
    int most = 0;
    for (size_t i = 0; i < picture_bytes(wanted); i++) {
        total += abs(result[i] - wanted.pixels[i]);
        most = max_int(most, abs(result[i] - wanted.pixels[i]));
    }
    /* Without a reference for each sample, results may differ a little between contenders. */
    bool loose = !reference_covers(&job->spec) ||
                 (contender->approximate && job->spec.type != &filter_median);
    double mean = (double)total / (double)picture_bytes(wanted);
    if (loose ? mean > 8 : most > reference_opencv_tolerance(&job->spec))
        return error_fail(error, "%s is off by up to %d levels, %g on average, for %s at %dx%d",
                          contender->name, most, mean, job->spec.type->name, job->picture.width,
                          job->picture.height);
    return true;
}

/* A GPU gets short jobs in batches, so that waiting for it does not count. */
static bool choose_repeats(struct contender *contender, struct tally *tally, struct error *error)
{
    double ms = batch_ms;
    if (contender->on_gpu && !contender->run(contender, 1, &ms, error))
        return false;
    tally->repeats = clamp_int((int)(batch_ms / ms), 1, 50);
    return true;
}

static bool line_up(const struct field *field, const struct job *job, struct tally *tallies,
                    uint8_t *expected, uint8_t *result, struct error *error)
{
    for (int i = 0; i < field->count; i++) {
        struct contender *contender = field->contenders[i];
        /* What has to be copied is the larger of input and result. */
        struct job copy = {job->spec, reference_result(&job->spec, job->picture, expected)};
        bool grows = contender->role == ROLE_FLOOR &&
                     picture_bytes(copy.picture) > picture_bytes(job->picture);
        const struct job *own = grows ? &copy : job;
        enum readiness readiness = contender->prepare(contender, own, i ? result : expected, error);
        if (readiness == UNSUITED)
            continue;
        if (readiness == BROKEN ||
            !(i ? check_result(contender, own, expected, result, error)
                : !reference_covers(&job->spec) ||
                      reference_check(&job->spec, job->picture, expected, reference_effort,
                                      error)) ||
            !choose_repeats(contender, &tallies[i], error))
            return false;
    }
    return true;
}

static bool time_round(struct contender *contender, struct tally *tally, struct error *error)
{
    if (tally->repeats == 0 || (tally->count > 0 && tally->samples[0] > slow_ms))
        return true;
    clock_sleep_until(clock_now() + 0.005); /* the last contender's threads may still spin */
    double spent = 0;
    for (int i = 0; i < SAMPLES_A_ROUND && spent < round_ms; i++) {
        double ms;
        if (!contender->run(contender, tally->repeats, &ms, error))
            return false;
        tally->samples[tally->count++] = ms / tally->repeats;
        spent += ms;
    }
    return true;
}

bool race_run(struct race *race, const struct field *field, const struct job *job,
              struct error *error)
{
    *race = (struct race){job->spec, job->picture.width, job->picture.height, {0}};
    struct tally tallies[MAX_CONTENDERS] = {0};
    struct frame_shape shape = {.width = race->width, .height = race->height};
    if (!filter_reshape(&job->spec, &shape, error))
        return false;
    size_t bytes = picture_bytes((struct picture){NULL, max_int(shape.width, race->width),
                                                  max_int(shape.height, race->height)});
    uint8_t *results = error_allocate(2 * bytes, error);
    bool done = results && line_up(field, job, tallies, results, results + bytes, error);
    free(results);

    /* In turns, so that a busy moment of the machine hits all alike. Each round has another first.
     */
    for (int turn = 0; done && turn < ROUNDS * field->count; turn++) {
        int index = (turn + turn / field->count) % field->count;
        done = time_round(field->contenders[index], &tallies[index], error);
    }
    for (int i = 0; i < field->count; i++)
        race->ms[i] =
            tallies[i].count ? numbers_percentile(tallies[i].samples, tallies[i].count, 0.5) : NAN;
    return done;
}

double race_lead(const struct race *race, const struct field *field)
{
    double fastest = NAN;
    for (int i = 0; i < field->count; i++)
        if (field->contenders[i]->role == ROLE_PEER)
            fastest = fmin(fastest, race->ms[i]);
    return fastest / race->ms[0];
}

bool race_meets_rule(const struct race *race, const struct field *field)
{
    return race_lead(race, field) >= 2 || race->ms[0] <= 1.25 * race->ms[1];
}

struct chain_text race_filter(const struct race *race)
{
    return chain_format(&(struct chain){.specs = {race->spec}, .count = 1});
}
