/* Damped sines, measured in sounds that are made of known ones. */
#include "audio/sinusoids/sine_amplitudes.h"
#include "audio/sinusoids/sine_search.h"
#include "tests/support/made_sound.h"
#include "tests/support/near.h"
#include "tests/support/suite.h"

/* 50 dB under the peaks of these sounds. */
static const double noise = 0.003;

/* A slow beat, a T60 of 55 s on a harmonic of the mains, a fast beat and a T60 of 0.1 s. */
static const MadeSine bell[] = {SINE(220.0, 0.3, 0.2),   SINE(220.3, 0.3, 0.1),
                                SINE(600.0, 0.125, 0.1), SINE(1400.0, 2.0, 0.05),
                                SINE(1409.0, 2.2, 0.2),  SINE(3100.0, 69.0, 0.3)};

static Sound make(const MadeSine *sines, size_t count, double seconds, Arena *arena)
{
    Sound sound = made_silence(seconds, arena);
    made_add(&sound, 0.0, sines, count);
    return sound;
}

static DampedSines find(RecordedStroke stroke, size_t most, Arena *arena)
{
    DampedSines sines;
    Error error;
    made_add_noise(&stroke.sound, noise);
    ck_assert(bs_sines_find(&stroke, most, &sines, arena, &error));
    return sines;
}

static DampedSines poles_of(const MadeSine *sines, size_t count, Arena *arena)
{
    const DampedSines poles = {BS_NEW(arena, DampedSine, count), count};
    for (size_t i = 0; i < count; i++) {
        poles.items[i] = (DampedSine){.hz = sines[i].hz, .rate = sines[i].rate};
    }
    return poles;
}

/* Within half a decibel, or 3 degrees. */
static void assert_amplitudes(const DampedSine *sine, double amplitude)
{
    ASSERT_WITHIN(cabs(sine->amplitudes[1] + I * amplitude), 0.0, 0.06 * amplitude);
    ASSERT_WITHIN(cabs(sine->amplitudes[0] - 0.5 * I * amplitude), 0.0, 0.06 * amplitude);
}

static void assert_sine(const DampedSine *sine, const MadeSine *made)
{
    ASSERT_CENTS(sine->hz, made->hz, 0.2);
    ASSERT_RELATIVE(sine->rate, made->rate, 0.03);
    assert_amplitudes(sine, made->amplitude);
}

START_TEST(partials_and_close_pairs_are_found_in_noise)
{
    Arena arena = {0};
    const Sound sound = make(bell, BS_COUNT_OF(bell), 4.0, &arena);
    const DampedSines sines = find((RecordedStroke){.sound = sound}, 40, &arena);
    ck_assert_uint_eq(sines.count, BS_COUNT_OF(bell));
    for (size_t i = 0; i < sines.count; i++) {
        const DampedSine *sine = &sines.items[i];
        assert_sine(sine, &bell[i]);
        ck_assert(sine->beats == (i == 0 || i == 3));
        ASSERT_WITHIN(sine->hz, bell[i].hz, 5.0 * sine->hz_error);
        ASSERT_WITHIN(sine->rate, bell[i].rate, 5.0 * sine->rate_error);
        ck_assert_double_lt(sine->rate_error, 0.03 * sine->rate);
    }
    bs_arena_free(&arena);
}
END_TEST

START_TEST(only_the_strongest_are_kept)
{
    Arena arena = {0};
    const MadeSine made[] = {SINE(310, 3, 0.01), SINE(520, 3, 0.4), SINE(830, 3, 0.3)};
    const DampedSines sines =
        find((RecordedStroke){.sound = make(made, 3, 1.0, &arena)}, 2, &arena);
    ck_assert_uint_eq(sines.count, 2);
    assert_sine(&sines.items[0], &made[1]);
    assert_sine(&sines.items[1], &made[2]);
    bs_arena_free(&arena);
}
END_TEST

START_TEST(noise_has_no_partials)
{
    Arena arena = {0};
    ck_assert_uint_eq(find((RecordedStroke){.sound = made_silence(1.0, &arena)}, 40, &arena).count,
                      0);
    bs_arena_free(&arena);
}
END_TEST

START_TEST(a_decay_in_two_stages_is_one_sine)
{
    Arena arena = {0};
    const MadeSine stages[] = {SINE(440, 6.0, 0.6), SINE(440, 1.5, 0.2)};
    const DampedSines sines =
        find((RecordedStroke){.sound = make(stages, 2, 3.0, &arena)}, 40, &arena);
    ck_assert_uint_eq(sines.count, 1);
    ASSERT_CENTS(sines.items[0].hz, 440.0, 0.2);
    ck_assert(sines.items[0].rate > 1.5 && sines.items[0].rate < 6.0);
    ck_assert_double_gt(sines.items[0].rate_error, 0.01 * sines.items[0].rate);
    bs_arena_free(&arena);
}
END_TEST

/* A slight glide, which each partial's fit takes up, and a tom's, which is warped out. */
static const double glides[] = {0.01, 0.2};

START_TEST(gliding_partials_are_measured_where_they_settle)
{
    Arena arena = {0};
    const double glide = glides[_i];
    const MadeSine drum[] = {
        {110, 3, 0.5, glide, 6}, {175, 4, 0.2, glide, 6}, {395, 5, 0.2, glide, 6}};
    const Sound sound = make(drum, 3, 2.0, &arena);
    const DampedSines sines = find((RecordedStroke){.sound = sound}, 40, &arena);
    ck_assert_uint_eq(sines.count, 3);
    Error error;
    DampedSines followed;
    ck_assert(bs_sines_follow(&sound, poles_of(drum, 3, &arena), &followed, &arena, &error));
    for (size_t i = 0; i < 3; i++) {
        ASSERT_CENTS(sines.items[i].hz, drum[i].hz, 1.0);
        ASSERT_RELATIVE(sines.items[i].rate, drum[i].rate, 0.05);
        ASSERT_RELATIVE(cabs(sines.items[i].amplitudes[1]), drum[i].amplitude, 0.12);
        ASSERT_CENTS(followed.items[i].hz, sines.items[i].hz, 0.2);
    }
    double share = 0.0;
    ck_assert(bs_sines_share(&sound, sines, &share, &error));
    ck_assert_double_gt(share, 0.95);
    bs_arena_free(&arena);
}
END_TEST

START_TEST(a_tone_of_the_lead_in_and_mains_hum_are_left_out)
{
    Arena arena = {0};
    const MadeSine made[] = {SINE(777, 0, 0.02), SINE(120, 0, 0.02), SINE(440, 2, 0.5)};
    const RecordedStroke stroke = {.sound = make(made, 3, 2.0, &arena),
                                   .before = make(made, 1, 0.5, &arena)};
    const DampedSines sines = find(stroke, 40, &arena);
    ck_assert_uint_eq(sines.count, 1);
    assert_sine(&sines.items[0], &made[2]);
    bs_arena_free(&arena);
}
END_TEST

START_TEST(following_corrects_rough_poles_and_answers_each)
{
    Arena arena = {0};
    const Sound sound = make(bell, BS_COUNT_OF(bell), 4.0, &arena);
    /* The sound has nothing at 900 Hz, and its partial at 600 Hz is not asked for. */
    DampedSines expected = poles_of(bell, BS_COUNT_OF(bell), &arena);
    expected.items[2].hz = 900.0;
    for (size_t i = 0; i < expected.count; i++) {
        expected.items[i].hz *= i < 2 ? 0.998 : 1.004;
        expected.items[i].rate *= i < 2 ? 0.6 : 1.8;
        expected.items[i].beats = i == 0 || i == 3;
    }
    DampedSines found;
    Error error;
    ck_assert(bs_sines_follow(&sound, expected, &found, &arena, &error));
    ck_assert_uint_eq(found.count, expected.count);
    for (size_t i = 0; i < found.count; i++) {
        if (i != 2) {
            assert_sine(&found.items[i], &bell[i]);
        }
    }
    ASSERT_CENTS(found.items[2].hz, expected.items[2].hz, 1e-6);
    ck_assert_double_lt(cabs(found.items[2].amplitudes[1]), 1e-5);
    ck_assert_double_gt(found.items[2].hz_error, 1.0);
    bs_arena_free(&arena);
}
END_TEST

START_TEST(a_silent_mode_does_not_take_its_neighbours_peak)
{
    Arena arena = {0};
    const MadeSine made[] = {SINE(165.3, 2.0, 0.0), SINE(168.7, 4.1, 0.3)};
    const Sound sound = make(made, 2, 3.0, &arena);
    const DampedSines expected = poles_of(made, 2, &arena);
    expected.items[1].hz *= 1.002;
    expected.items[1].rate *= 1.4;
    DampedSines found;
    Error error;
    ck_assert(bs_sines_follow(&sound, expected, &found, &arena, &error));
    ck_assert_double_lt(cabs(found.items[0].amplitudes[1]), 1e-3);
    assert_sine(&found.items[1], &made[1]);
    bs_arena_free(&arena);
}
END_TEST

static const double awkward_seconds[] = {0.0, 0.0001, 0.004, 0.3};

START_TEST(any_sound_and_any_poles_give_finite_answers)
{
    Arena arena = {0};
    const Sound sound = make(bell, BS_COUNT_OF(bell), awkward_seconds[_i], &arena);
    const MadeSine odd[] = {SINE(2, 500, 0),    SINE(600, 1e-6, 0), SINE(600, 1e-6, 0),
                            SINE(600, 1e-6, 0), SINE(7999, 3, 0),   SINE(30000, 1e4, 0)};
    const DampedSines poles = poles_of(odd, BS_COUNT_OF(odd), &arena);
    DampedSines found;
    Error error;
    double share = 0.0;
    ck_assert(bs_sines_follow(&sound, poles, &found, &arena, &error));
    ck_assert(bs_sines_amplitudes(&sound, poles, &error));
    ck_assert(bs_sines_share(&sound, poles, &share, &error) && share >= 0.0 && share <= 1.0);
    for (size_t i = 0; i < poles.count; i++) {
        const DampedSine *sine = &found.items[i];
        ck_assert(sine->hz > 0.0 && sine->rate > 0.0 &&
                  isfinite(sine->hz_error + sine->rate_error));
        ck_assert_double_lt(cabs(sine->amplitudes[1]), 10.0);
        ck_assert_double_finite(cabs(poles.items[i].amplitudes[1]));
    }
    bs_arena_free(&arena);
}
END_TEST

START_TEST(amplitudes_ignore_other_modes_and_the_contact)
{
    Arena arena = {0};
    const MadeSine made[] = {SINE(220, 0.3, 0.2), SINE(222, 0.3, 0.1), SINE(1400, 2, 0.003),
                             SINE(3100, 69, 0.3), SINE(1440, 2, 0.5),  SINE(3300, 2000, 1.0)};
    const Sound sound = make(made, BS_COUNT_OF(made), 0.6, &arena);
    const DampedSines sines = poles_of(made, 4, &arena);
    Error error;
    ck_assert(bs_sines_amplitudes(&sound, sines, &error));
    for (size_t i = 0; i < sines.count; i++) {
        assert_amplitudes(&sines.items[i], made[i].amplitude);
    }
    bs_arena_free(&arena);
}
END_TEST

START_TEST(equal_poles_share_their_amplitude)
{
    Arena arena = {0};
    const MadeSine made[] = {SINE(500, 4, 0.6), SINE(500, 4, 0.0)};
    const Sound sound = make(made, 2, 0.3, &arena);
    const DampedSines sines = poles_of(made, 2, &arena);
    Error error;
    ck_assert(bs_sines_amplitudes(&sound, sines, &error));
    assert_amplitudes(&sines.items[0], 0.3);
    assert_amplitudes(&sines.items[1], 0.3);
    bs_arena_free(&arena);
}
END_TEST

START_TEST(the_share_is_that_of_the_power)
{
    Arena arena = {0};
    const MadeSine made[] = {SINE(500, 4, 0.2), SINE(900, 4, 0.4)};
    const Sound sound = make(made, 2, 1.0, &arena);
    const DampedSines sines = poles_of(made, 1, &arena);
    Error error;
    double share = 0.0;
    ck_assert(bs_sines_amplitudes(&sound, sines, &error) &&
              bs_sines_share(&sound, sines, &share, &error));
    ASSERT_WITHIN(share, 0.2, 0.01);
    bs_arena_free(&arena);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, partials_and_close_pairs_are_found_in_noise);
    tcase_add_test(tests, only_the_strongest_are_kept);
    tcase_add_test(tests, noise_has_no_partials);
    tcase_add_test(tests, a_decay_in_two_stages_is_one_sine);
    tcase_add_loop_test(tests, gliding_partials_are_measured_where_they_settle, 0,
                        BS_COUNT_OF(glides));
    tcase_add_test(tests, a_tone_of_the_lead_in_and_mains_hum_are_left_out);
    tcase_add_test(tests, following_corrects_rough_poles_and_answers_each);
    tcase_add_test(tests, a_silent_mode_does_not_take_its_neighbours_peak);
    tcase_add_loop_test(tests, any_sound_and_any_poles_give_finite_answers, 0,
                        BS_COUNT_OF(awkward_seconds));
    tcase_add_test(tests, amplitudes_ignore_other_modes_and_the_contact);
    tcase_add_test(tests, equal_poles_share_their_amplitude);
    tcase_add_test(tests, the_share_is_that_of_the_power);
}
