/* The aligner and the ring, with a microphone, a sound server and a recording on simulated clocks.
 */
#include "adapters/libav/stretcher.h"
#include "base/random.h"
#include "check.h"
#include "sink/sound/aligner.h"

#include <stdlib.h>

/* The clock of a computer that has run for a month. */
static const double start = 2.6e6;
/* The ramp goes up and down by this much in a second, so that its level tells the time. */
static const double slope = 0.4, pitch = 300;

struct scene {
    double seconds;
    double drift;  /* the share by which the microphone's clock runs fast */
    double jitter; /* Chunks come up to this late, though most come much sooner. */
    int chunk;     /* samples */

    /* Three seconds in, sound is lost without notice, or held up, or stops for so long. */
    double loss, delay, gap;
    double settling; /* how long from then on the sound may be out of step */
};

struct findings {
    double offset;  /* the largest between where sound lies and where it belongs */
    double bend;    /* the largest second difference, which a click makes large */
    double silence; /* in seconds */
};

struct recording {
    const struct scene *scene;
    int64_t position;
    float before[2];
    struct findings findings;
};

static double ramp(double time)
{
    return 0.1 + slope * fabs(fmod(time, 4) - 2);
}

static double tone(double time)
{
    return 0.5 * sin(2 * M_PI * pitch * time);
}

static void examine(struct recording *recording, float sample)
{
    struct findings *findings = &recording->findings;
    double time = (double)recording->position++ / SOUND_RATE - start;
    if (time > 0.2 && (time < 2.9 || time > 3 + recording->scene->settling))
        findings->offset = fmax(findings->offset, fabs(sample - ramp(time)) / slope);
    findings->bend =
        fmax(findings->bend, fabsf(sample - 2 * recording->before[0] + recording->before[1]));
    findings->silence += sample == 0 && recording->before[0] == 0 ? 1.0 / SOUND_RATE : 0;
    recording->before[1] = recording->before[0];
    recording->before[0] = sample;
}

static void record_until(struct recording *recording, struct sound_ring *ring, double now)
{
    float samples[1000];
    for (int count; (count = sound_ring_read(ring, recording->position, samples, COUNT_OF(samples),
                                             start + now));)
        for (int i = 0; i < count; i++)
            examine(recording, samples[i]);
}

static struct sound_ring *make_ring(void)
{
    struct sound_ring *ring = calloc(1, sizeof *ring);
    assert_non_null(ring);
    pthread_mutex_init(&ring->lock, NULL);
    return ring;
}

static struct findings play(const struct scene *scene, double (*signal)(double))
{
    static const struct libav_module libav = {.stretcher_run = stretcher_run};
    static float samples[SOUND_RATE];
    struct error error;
    struct aligner aligner = {&libav, stretcher_open(&error), .ring = make_ring()};
    struct recording recording = {scene, .position = sound_position(start)};
    uint64_t seed = 1;
    double time = 0, now = 0;
    for (bool troubled = false; time < scene->seconds;) {
        if (!troubled && time >= 3) {
            troubled = true;
            if (scene->gap > 0) {
                aligner_interrupt(&aligner);
                record_until(&recording, aligner.ring, time + scene->gap);
            }
            now += scene->delay;
            time += scene->loss + scene->gap;
        }
        for (int i = 0; i < scene->chunk; i++)
            samples[i] = (float)signal(time += 1 / (SOUND_RATE * (1 + scene->drift)));
        now = fmax(now, time + scene->jitter * pow(random_unit(&seed), 4));
        aligner_put(&aligner, &(struct pulse_chunk){samples, scene->chunk, start + now});
        record_until(&recording, aligner.ring, now);
    }
    stretcher_close(aligner.stretcher);
    free(aligner.ring);
    assert_true(fabs((double)recording.position / SOUND_RATE - start - time) < 0.04);
    return recording.findings;
}

/* A fade bends the tone by less than a hundredth, and a cut by up to a half. */
static void check(struct scene scene, double most_offset, double silence)
{
    struct findings timed = play(&scene, ramp);
    if (timed.offset > most_offset || fabs(timed.silence - silence) > 0.03)
        fail_msg("%.4f s out of step, with %.3f s of silence", timed.offset, timed.silence);
    scene.seconds = fmin(scene.seconds, 20);
    double bend = play(&scene, tone).bend;
    if (bend > 0.01)
        fail_msg("a click of %.3f", bend);
}

TEST(ten_minutes_stay_in_step)
{
    check((struct scene){600, .drift = 0.0005, .jitter = 0.03, .chunk = 480}, 0.01, 0);
}

TEST(any_likely_drift_is_stretched_away)
{
    const double drifts[] = {-0.005, -0.0001, 0, 0.005};
    for (int i = 0; i < COUNT_OF(drifts); i++)
        check((struct scene){20, .drift = drifts[i], .jitter = 0.02, .chunk = 1024}, 0.02, 0);
}

TEST(long_chunks_are_in_step)
{
    check((struct scene){20, .drift = -0.0005, .jitter = 0.02, .chunk = 16384}, 0.02, 0);
}

TEST(sound_that_is_held_up_is_all_kept)
{
    check((struct scene){10, .drift = 0.001, .chunk = 480, .delay = 2}, 0.005, 0);
}

TEST(lost_sound_becomes_silence)
{
    check((struct scene){10, .chunk = 480, .loss = 0.2, .settling = 0.8}, 0.005, 0.2);
}

TEST(a_small_loss_is_stretched_away)
{
    check((struct scene){10, .chunk = 480, .loss = 0.01}, 0.012, 0);
}

TEST(sound_returns_in_step)
{
    check((struct scene){40, .chunk = 480, .gap = 30, .settling = 30.05}, 0.005, 30);
}

TEST(a_backlog_after_an_interruption_is_dropped)
{
    check((struct scene){10, .chunk = 480, .gap = 0.3, .delay = 1, .settling = 1.1}, 0.005, 1);
}

TEST(a_reader_that_falls_behind_gets_silence_and_no_later_sound)
{
    struct sound_ring *ring = make_ring();
    float samples[1000];
    for (int i = 0; i < COUNT_OF(samples); i++)
        samples[i] = i == 500 ? NAN : 2;
    int64_t end = 0;
    for (; end < SOUND_RING_SAMPLES + 5000; end += COUNT_OF(samples))
        sound_ring_put(ring, end, samples, COUNT_OF(samples));
    assert_int_equal(1000, sound_ring_read(ring, 1000, samples, 1000, 0));
    assert_true(samples[0] == 0 && samples[999] == 0);
    assert_int_equal(1000, sound_ring_read(ring, end - 2000, samples, 1000, 0));
    assert_true(samples[0] == 1 && samples[500] == 0);
    free(ring);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(ten_minutes_stay_in_step),
        cmocka_unit_test(any_likely_drift_is_stretched_away),
        cmocka_unit_test(long_chunks_are_in_step),
        cmocka_unit_test(sound_that_is_held_up_is_all_kept),
        cmocka_unit_test(lost_sound_becomes_silence),
        cmocka_unit_test(a_small_loss_is_stretched_away),
        cmocka_unit_test(sound_returns_in_step),
        cmocka_unit_test(a_backlog_after_an_interruption_is_dropped),
        cmocka_unit_test(a_reader_that_falls_behind_gets_silence_and_no_later_sound),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
