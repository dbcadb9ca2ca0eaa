/* beadsynth render --midi. A tick of these scores is 10 ms. */
#include "tests/support/json.h"
#include "tests/support/midi_file.h"
#include "tests/support/near.h"
#include "tests/support/sound.h"
#include "tests/support/suite.h"
#include "tests/support/text.h"

#define PLAY(preset, name, ...)                                                                    \
    json_of(RUN(&scratch, "render", preset, name, "--midi", "song.mid", "--quality", "draft",      \
                "--json", __VA_ARGS__))

static double level(Wave wave, double hz, double from)
{
    return cabs(wave_tone(wave_between(wave, from, from + 0.1), hz));
}

START_TEST(each_pitch_is_a_body_in_its_place_and_time)
{
    Scratch scratch = scratch_create();
    midi_write(&scratch, "song.mid", OCTETS(0, 0x90, 57, 100, 30, 81, 100, 0, 0x99, 36, 100));
    cJSON *json = PLAY("marimba", "a.wav", "--duration", "0.6", "--jobs", "2", "--a4", "442");
    ASSERT_WITHIN(json_number(json, "bodies"), 2.0, 0.0);
    ASSERT_WITHIN(json_number(json, "balance_error"), 0.0, 1e-3);
    ASSERT_CONTAINS(json_text(json, "warnings.0"), "channel 10");
    cJSON_Delete(json);
    const Heard song = sound_read(&scratch, "a.wav");
    ck_assert_uint_eq(song.left.count, 28800);
    ASSERT_CENTS(wave_pitch(song.left, 220.0, 0.1), 221.0, 1.0);
    ck_assert_double_gt(level(song.left, 221.0, 0.1), 2.0 * level(song.right, 221.0, 0.1));
    ck_assert_double_gt(level(song.right, 884.0, 0.31), 2.0 * level(song.left, 884.0, 0.31));
    ck_assert_double_gt(level(song.right, 884.0, 0.31), 100.0 * level(song.right, 884.0, 0.19));
    cJSON_Delete(PLAY("marimba", "b.wav", "--duration", "0.6", "--jobs", "1", "--a4", "442"));
    ck_assert(same_bytes(scratch_read(&scratch, "a.wav"), scratch_read(&scratch, "b.wav")));
    scratch_destroy(&scratch);
}
END_TEST

/* At velocity 100 a note is the preset's own stroke, and at 25 an eighth as fast. */
START_TEST(a_repeated_note_strikes_the_ringing_body)
{
    Scratch scratch = scratch_create();
    midi_write(&scratch, "song.mid", OCTETS(0, 0x90, 60, 100, 10, 60, 25));
    cJSON_Delete(
        PLAY("marimba", "a.wav", "--duration", "0.3", "--note", "C4", "--engine", "modal"));
    const char *second =
        "play.1={\"type\": \"strike\", \"at\": [0.47, 0.5], \"speed\": 0.225, \"mallet\": "
        "{\"name\": \"yarn\", \"stiffness\": 9e9}, \"time\": 0.1}";
    RUN(&scratch, "render", "marimba", "b.wav", "--quality", "draft", "--duration", "0.3", "--note",
        "C4", "--engine", "modal", "--set", second);
    ASSERT_WITHIN(
        wave_distance(sound_read(&scratch, "a.wav").left, sound_read(&scratch, "b.wav").left), 0.0,
        1e-3);
    scratch_destroy(&scratch);
}
END_TEST

START_TEST(the_damper_falls_when_key_and_pedal_are_up)
{
    Scratch scratch = scratch_create();
    midi_write(&scratch, "song.mid",
               OCTETS(0, 0xB0, 64, 127, 0, 0x90, 69, 90, 10, 69, 0, 50, 0xB0, 64, 0));
    cJSON *json = PLAY(_i ? "steel-string" : "vibraphone", "a.wav", "--duration", "1.2");
    ASSERT_WITHIN(json_number(json, "balance_error"), 0.0, 1e-3);
    cJSON_Delete(json);
    const Wave wave = sound_read(&scratch, "a.wav").left;
    ck_assert_double_gt(level(wave, 440.0, 0.5), 0.3 * level(wave, 440.0, 0.0));
    ck_assert_double_lt(level(wave, 440.0, 1.0), 0.01 * level(wave, 440.0, 0.5));
    scratch_destroy(&scratch);
}
END_TEST

START_TEST(an_unpitched_preset_is_one_body)
{
    Scratch scratch = scratch_create();
    midi_write(&scratch, "song.mid", OCTETS(0, 0x99, 49, 40, 5, 57, 40));
    cJSON *json = PLAY("splash", "a.wav", "--duration", "0.1");
    ASSERT_WITHIN(json_number(json, "bodies"), 1.0, 0.0);
    ASSERT_WITHIN(json_number(json, "notes"), 2.0, 0.0);
    cJSON_Delete(json);
    scratch_destroy(&scratch);
}
END_TEST

START_TEST(a_score_without_notes_writes_nothing)
{
    Scratch scratch = scratch_create();
    midi_write(&scratch, "song.mid", OCTETS(0, 0xB0, 7, 100));
    const Outcome outcome = RUN(&scratch, "render", "marimba", "a.wav", "--midi", "song.mid");
    ck_assert_int_eq(outcome.status, 2);
    ASSERT_CONTAINS(outcome.err, "song.mid: ");
    ck_assert_str_eq(scratch_list(&scratch), "song.mid");
    scratch_destroy(&scratch);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, each_pitch_is_a_body_in_its_place_and_time);
    tcase_add_test(tests, a_repeated_note_strikes_the_ringing_body);
    tcase_add_loop_test(tests, the_damper_falls_when_key_and_pedal_are_up, 0, 2);
    tcase_add_test(tests, an_unpitched_preset_is_one_body);
    tcase_add_test(tests, a_score_without_notes_writes_nothing);
}
