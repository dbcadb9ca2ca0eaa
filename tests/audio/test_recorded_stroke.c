/* Finding the stroke in made-up recordings. */
#include "audio/sinusoids/sine_search.h"
#include "tests/support/made_sound.h"
#include "tests/support/near.h"
#include "tests/support/scratch.h"
#include "tests/support/suite.h"

#include <sndfile.h>
#include <string.h>

static const MadeSine chime[] = {SINE(330, 2.0, 0.4), SINE(910, 3.0, 0.3), SINE(1790, 6.0, 0.2)};

typedef struct {
    Scratch scratch;
    Sound made;
    RecordedStroke stroke;
    Warnings warnings;
    Error error;
} Take;

static Take begin(double seconds)
{
    Take take = {.scratch = scratch_create()};
    take.made = made_silence(seconds, &take.scratch.arena);
    return take;
}

static void strike(Take *take, double onset, double pitch, double gain)
{
    for (size_t i = 0; i < BS_COUNT_OF(chime); i++) {
        const MadeSine sine = SINE(pitch * chime[i].hz, chime[i].rate, gain * chime[i].amplitude);
        made_add(&take->made, onset, &sine, 1);
    }
}

static bool read_back(Take *take)
{
    const char *path = scratch_path(&take->scratch, "take.wav");
    SF_INFO info = {
        .samplerate = MADE_RATE, .channels = 2, .format = SF_FORMAT_WAV | SF_FORMAT_FLOAT};
    float *frames = BS_NEW(&take->scratch.arena, float, 2 * take->made.length);
    for (size_t i = 0; i < 2 * take->made.length; i++) {
        frames[i] = take->made.samples[i % 2][i / 2];
    }
    SNDFILE *file = sf_open(path, SFM_WRITE, &info);
    const sf_count_t length = (sf_count_t)take->made.length;
    ck_assert_int_eq(sf_writef_float(file, frames, length), length);
    sf_close(file);
    return bs_recorded_stroke_read(path, &take->stroke, &take->scratch.arena, &take->warnings,
                                   &take->error);
}

static void assert_read(Take *take, const char *warning)
{
    ck_assert_msg(read_back(take), "%s", take->error.message);
    ck_assert_msg(take->warnings.count == (warning ? 1 : 0), "%s", take->warnings.messages[0]);
    ck_assert_msg(!warning || strstr(take->warnings.messages[0], warning), "%s",
                  take->warnings.messages[0]);
}

static void assert_refused(Take *take, const char *words)
{
    ck_assert(!read_back(take));
    ck_assert_int_eq(take->error.status, BS_BAD_INPUT);
    ck_assert_msg(strstr(take->error.message, "take.wav") && strstr(take->error.message, words),
                  "%s", take->error.message);
    scratch_destroy(&take->scratch);
}

static double seconds_kept(const Take *take)
{
    return (double)take->stroke.sound.length / MADE_RATE;
}

/* The quieter channel is the first, so this checks their order too. */
static void assert_chime(Take *take)
{
    DampedSines sines;
    ck_assert(bs_sines_find(&take->stroke, 40, &sines, &take->scratch.arena, &take->error));
    ck_assert_uint_eq(sines.count, BS_COUNT_OF(chime));
    for (size_t i = 0; i < sines.count; i++) {
        ASSERT_CENTS(sines.items[i].hz, chime[i].hz, 0.3);
        ASSERT_RELATIVE(sines.items[i].rate, chime[i].rate, 0.05);
        ASSERT_RELATIVE(take->stroke.sound.scale * cabs(sines.items[i].amplitudes[1]),
                        chime[i].amplitude, 0.06);
    }
}

START_TEST(the_onset_is_found_after_noise_hum_and_a_click)
{
    Take take = begin(3.5);
    const MadeSine hum[] = {SINE(50, 0, 0.04), SINE(150, 0, 0.02), SINE(350, 0, 0.02)};
    const MadeSine click = SINE(3000, 1500, 0.1);
    made_add(&take.made, 0.0, hum, BS_COUNT_OF(hum));
    made_add(&take.made, 1.488, &click, 1);
    made_add_noise(&take.made, 0.02);
    strike(&take, 1.5, 1.0, 1.0);
    assert_read(&take, NULL);
    ASSERT_WITHIN(take.stroke.onset, 1.5, 0.001);
    ASSERT_WITHIN((double)take.stroke.before.length, 1.5 * MADE_RATE, 16.0);
    ck_assert_uint_eq(take.stroke.hum.count, BS_COUNT_OF(hum));
    assert_chime(&take);
    scratch_destroy(&take.scratch);
}
END_TEST

START_TEST(a_stroke_ends_in_the_noise)
{
    Take take = begin(8.0);
    strike(&take, 0.0, 1.0, 1.0);
    made_add_noise(&take.made, 0.003);
    assert_read(&take, NULL);
    ck_assert_double_eq(take.stroke.onset, 0.0);
    /* The slowest partial has the noise's power at 2.3 s, and a bin's at 3.8 s. */
    ASSERT_WITHIN(seconds_kept(&take), 3.05, 0.75);
    scratch_destroy(&take.scratch);
}
END_TEST

START_TEST(a_stroke_ends_where_it_is_damped)
{
    Take take = begin(2.0);
    strike(&take, 0.0, 1.0, 1.0);
    for (size_t i = MADE_RATE; i < take.made.length; i++) {
        for (size_t c = 0; c < 2; c++) {
            take.made.samples[c][i] *= (float)exp(-25.0 * ((double)i / MADE_RATE - 1.0));
        }
    }
    made_add_noise(&take.made, 3e-4);
    assert_read(&take, NULL);
    ASSERT_WITHIN(seconds_kept(&take), 1.0, 0.06);
    scratch_destroy(&take.scratch);
}
END_TEST

static const double beat_hz[] = {0.7, 2.0, 5.0};

START_TEST(deep_beats_are_not_strokes)
{
    Take take = begin(3.0);
    const MadeSine pair[] = {SINE(440, 0.5, 0.4), SINE(440 + beat_hz[_i], 0.5, 0.4)};
    made_add(&take.made, 0.0, pair, 2);
    made_add_noise(&take.made, 0.001);
    assert_read(&take, NULL);
    ck_assert_double_gt(seconds_kept(&take), 2.3);
    scratch_destroy(&take.scratch);
}
END_TEST

START_TEST(one_of_several_strokes_is_used_and_named)
{
    Take take = begin(6.0);
    strike(&take, 0.2, 1.3, 0.3);
    strike(&take, 3.0, 1.0, 1.0);
    strike(&take, 5.0, 1.2, 0.3);
    assert_read(&take, "3 strokes; the one at 3.00 s");
    ASSERT_WITHIN(seconds_kept(&take), 2.0, 0.02);
    assert_chime(&take);
    scratch_destroy(&take.scratch);
}
END_TEST

static void clip(Take *take, float level)
{
    for (size_t i = 0; i < take->made.length; i++) {
        take->made.samples[1][i] = fmaxf(-level, fminf(level, take->made.samples[1][i]));
    }
}

START_TEST(partials_are_measured_after_the_clipping)
{
    Take take = begin(2.0);
    strike(&take, 0.0, 1.0, 1.0);
    clip(&take, 0.4F);
    assert_read(&take, "clipped for the first 0.2");
    assert_chime(&take);
    scratch_destroy(&take.scratch);
}
END_TEST

START_TEST(what_is_not_one_good_stroke_is_refused)
{
    Take take = begin(1.0);
    assert_refused(&take, "silent");

    take = begin(1.0);
    made_add_noise(&take.made, 0.1);
    assert_refused(&take, "no stroke");

    take = begin(1.5);
    made_add(&take.made, 0.3, &(MadeSine)SINE(440, 0, 0.5), 1);
    assert_refused(&take, "steady tone");

    take = begin(0.03);
    strike(&take, 0.0, 1.0, 1.0);
    assert_refused(&take, "too short");

    take = begin(3.0);
    for (int note = 0; note < 4; note++) {
        strike(&take, 0.4 * note, pow(2.0, note / 6.0), 0.5);
    }
    assert_refused(&take, "4 strokes");

    take = begin(1.0);
    strike(&take, 0.0, 1.0, 1.0);
    clip(&take, 0.05F);
    assert_refused(&take, "less gain");
}
END_TEST

START_TEST(a_render_starts_at_its_onset_and_keeps_its_level)
{
    Take take = begin(0.3);
    AudioBuffer *audio = bs_audio_silence(2, MADE_RATE, take.made.length, &take.error);
    Sound sound;
    ck_assert(bs_sound_of_audio(audio, &sound, &take.scratch.arena, &take.error));
    ck_assert_uint_eq(sound.length, 0);
    strike(&take, 0.1, 1.0, 30.0);
    for (size_t i = 0; i < 2 * audio->frames; i++) {
        audio->samples[i] = take.made.samples[i % 2][i / 2];
    }
    ck_assert(bs_sound_of_audio(audio, &sound, &take.scratch.arena, &take.error));
    ASSERT_WITHIN((double)sound.length, 0.2 * MADE_RATE, 4.0);
    ASSERT_RELATIVE(sound.scale * sound.samples[0][sound.length - 1],
                    take.made.samples[0][audio->frames - 1], 1e-6);
    bs_audio_destroy(audio);
    scratch_destroy(&take.scratch);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, the_onset_is_found_after_noise_hum_and_a_click);
    tcase_add_test(tests, a_stroke_ends_in_the_noise);
    tcase_add_test(tests, a_stroke_ends_where_it_is_damped);
    tcase_add_loop_test(tests, deep_beats_are_not_strokes, 0, BS_COUNT_OF(beat_hz));
    tcase_add_test(tests, one_of_several_strokes_is_used_and_named);
    tcase_add_test(tests, partials_are_measured_after_the_clipping);
    tcase_add_test(tests, what_is_not_one_good_stroke_is_refused);
    tcase_add_test(tests, a_render_starts_at_its_onset_and_keeps_its_level);
}
