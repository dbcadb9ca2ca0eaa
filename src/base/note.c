#include "base/note.h"

#include "base/arena.h"
#include "base/spelling.h"

#include <ctype.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum { OCTAVE = 12, MIDI_A4 = 69, LOWEST_OCTAVE = -1, HIGHEST_OCTAVE = 10, NAME_SIZE = 8 };
static const double a4_hz = 440.0;

/* Moves past one sharp, flat or natural, if there is one, and returns its semitones. */
static int take_accidental(const char **text)
{
    static const struct {
        const char *sign;
        int semitones;
    } accidentals[] = {{"#", 1}, {"♯", 1}, {"b", -1}, {"B", -1}, {"♭", -1}, {"♮", 0}};
    for (size_t i = 0; i < BS_COUNT_OF(accidentals); i++) {
        if (bs_spelling_take(text, accidentals[i].sign)) {
            return accidentals[i].semitones;
        }
    }
    return 0;
}

bool bs_note_parse(const char *name, double *hz)
{
    static const int above_c[] = {9, 11, 0, 2, 4, 5, 7}; /* A to G */
    const char *text = bs_spelling_skip_spaces(name);
    const int letter = toupper((unsigned char)*text);
    if (letter < 'A' || letter > 'G') {
        return false;
    }
    text = bs_spelling_skip_spaces(text + 1);
    int semitones = above_c[letter - 'A'] + take_accidental(&text);
    semitones += take_accidental(&text); /* a double sharp or flat */
    char *end = NULL;
    const long octave = strtol(text, &end, 10);
    if (end == text || *bs_spelling_skip_spaces(end) || octave < LOWEST_OCTAVE ||
        octave > HIGHEST_OCTAVE) {
        return false;
    }
    *hz = bs_note_hz((double)(OCTAVE * (octave + 1) + semitones));
    return true;
}

double bs_note_hz(double midi)
{
    return a4_hz * exp2((midi - MIDI_A4) / OCTAVE);
}

double bs_note_midi(double hz)
{
    return MIDI_A4 + OCTAVE * log2(hz / a4_hz);
}

void bs_note_nearest(double hz, char name[8], double *cents)
{
    static const char letters[OCTAVE][3] = {"C",  "C#", "D",  "D#", "E",  "F",
                                            "F#", "G",  "G#", "A",  "A#", "B"};
    const double midi = bs_note_midi(hz);
    if (!isfinite(midi)) {
        snprintf(name, NAME_SIZE, "-");
        *cents = 0.0;
        return;
    }
    const double nearest = round(midi);
    const double octaves = floor(nearest / OCTAVE);
    snprintf(name, NAME_SIZE, "%s%.0f", letters[(size_t)(nearest - OCTAVE * octaves)], octaves - 1);
    *cents = 100.0 * (midi - nearest);
}

const char *bs_key_name(unsigned key, char name[8])
{
    double cents = 0.0;
    bs_note_nearest(bs_note_hz(key), name, &cents);
    return name;
}
