/* Choosing a file's channels and tracks. */
#include "music/ranges.h"
#include "music/song.h"
#include "tests/support/midi_file.h"
#include "tests/support/near.h"
#include "tests/support/suite.h"
#include "tests/support/text.h"

static Arena arena;

/* The first track halves the ticks to 5 ms, and holds the first channel's pedal for 20 of them.
 * The second and the third play one key on that channel, and the fourth is on another port. */
static bool read_song(Selection selection, Song *song, Error *error)
{
    MidiFile file = midi_start(1, 4, 50);
    midi_chunk(&file, "MTrk",
               OCTETS(0, 0xFF, 0x51, 3, 0x03, 0xD0, 0x90, 0, 0xB0, 64, 127, 20, 64, 0));
    midi_chunk(&file, "MTrk", OCTETS(0, 0x90, 60, 100, 0, 0x91, 61, 100, 10, 0x80, 60, 0));
    midi_chunk(&file, "MTrk", OCTETS(2, 0x90, 60, 100, 0, 0x99, 62, 100, 1, 0x80, 60, 0));
    midi_chunk(&file, "MTrk", OCTETS(0, 0xFF, 0x21, 1, 1, 4, 0x91, 63, 100));
    Scratch scratch = scratch_create();
    const char *path = scratch_write_bytes(&scratch, "a.mid", file.bytes, file.size);
    const bool ok = bs_song_read(path, &selection, song, &arena, error);
    scratch_destroy(&scratch);
    return ok;
}

/* Each digit is a key, from 60. */
static const struct {
    Selection selection;
    const char *keys;
} choices[] = {
    {{NULL, NULL}, "01023"}, {{"2", NULL}, "13"}, {{"10, 2", NULL}, "123"},
    {{"1-9", NULL}, "0103"}, {{NULL, "3"}, "02"}, {{"1,2", "3-9"}, "03"},
};

START_TEST(only_the_chosen_notes_are_kept)
{
    Song song;
    Error error = {0};
    ck_assert_msg(read_song(choices[_i].selection, &song, &error), "%s", error.message);
    ck_assert_uint_eq(song.count, strlen(choices[_i].keys));
    for (size_t n = 0; n < song.count; n++) {
        ck_assert_int_eq(song.notes[n].key - 60, choices[_i].keys[n] - '0');
    }
}
END_TEST

START_TEST(other_tracks_give_their_tempo_and_pedal_but_end_no_note)
{
    Song song;
    Error error = {0};
    ck_assert(read_song((Selection){.tracks = "2"}, &song, &error));
    ASSERT_WITHIN(song.notes[0].released, 0.05, 1e-12);
    ASSERT_WITHIN(song.notes[0].end, 0.1, 1e-12);
}
END_TEST

START_TEST(an_empty_choice_is_told_where_the_notes_are)
{
    Song song;
    Error error = {0};
    ck_assert(!read_song((Selection){"10", "1-2"}, &song, &error));
    ASSERT_CONTAINS(error.message, "no note on --channel 10 in --track 1-2; its notes are on "
                                   "--channel 1-2,10 and in --track 2-4");
}
END_TEST

START_TEST(a_list_has_numbers_and_rising_ranges_from_1)
{
    const char *const bad[] = {"", "0", "17", "3-1", "1,", "1-", "-1", "1 2", "1.5", "C4", "1-2-3"};
    for (size_t b = 0; b < BS_COUNT_OF(bad); b++) {
        ck_assert_msg(!bs_ranges_parse(bad[b], 16, NULL), "%s", bad[b]);
    }
    bool set[16] = {false};
    ck_assert(bs_ranges_parse(" 01 , 3 – 5,16", 16, set));
    ck_assert_str_eq(bs_ranges_text(set, 16, (RangeFormat){1, ",", 3}, &arena), "1,3-5,16");
    ck_assert_str_eq(bs_ranges_text(set, 16, (RangeFormat){0, ", ", 2}, &arena), "0, 2-4, ...");
    bs_arena_free(&arena);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, only_the_chosen_notes_are_kept, 0, BS_COUNT_OF(choices));
    tcase_add_test(tests, other_tracks_give_their_tempo_and_pedal_but_end_no_note);
    tcase_add_test(tests, an_empty_choice_is_told_where_the_notes_are);
    tcase_add_test(tests, a_list_has_numbers_and_rising_ranges_from_1);
}
