#include "audio/sinusoids/onsets.h"

#include "audio/analysis/periodogram.h"
#include "audio/analysis/quantile.h"

/* In hops of half a frame: how far back the running maximum starts, and where it ends. */
enum { MEMORY = 14, GAP = 2 };

enum { NOISE_BLOCKS = 400, QUIET_BLOCKS = 8 };

static const double frame_seconds = 0.021, block_seconds = 0.00025;
static const double least_rise = 1.5, least_flux = 0.2;
static const double attack_seconds = 0.08; /* within which a second rise is the same onset */

double bs_sound_power(const Sound *sound, size_t start, size_t length)
{
    const size_t end = start + length < sound->length ? start + length : sound->length;
    double sum = 0.0;
    for (size_t c = 0; c < sound->channels; c++) {
        for (size_t i = start; i < end; i++) {
            sum += (double)sound->samples[c][i] * sound->samples[c][i];
        }
    }
    return sum / (double)(length * sound->channels);
}

static size_t samples_in(const Sound *sound, double seconds)
{
    return (size_t)fmax(round(seconds * sound->rate), 1.0);
}

/* The power of a block that the noise before `end` seldom passes; 0 with too little of it. */
static double noise_ceiling(const Sound *sound, size_t end, size_t block)
{
    double powers[NOISE_BLOCKS];
    size_t count = 0;
    for (; count < NOISE_BLOCKS && (count + 1) * block <= end; count++) {
        powers[count] = bs_sound_power(sound, end - (count + 1) * block, block);
    }
    return count >= QUIET_BLOCKS ? 2.5 * bs_quantile(powers, count, 0.85) : 0.0;
}

/* Finds where the attack is unmistakable, then goes back to the last quiet stretch. A small click
 * before that stretch is passed over. */
size_t bs_onset_place(const Sound *sound, size_t near)
{
    const size_t block = samples_in(sound, block_seconds);
    const size_t reach = samples_in(sound, 0.025);
    const size_t first = near > reach ? near - reach : 0;
    double peak = 0.0;
    for (size_t i = first; i < near + samples_in(sound, attack_seconds); i += block) {
        peak = fmax(peak, bs_sound_power(sound, i, block));
    }
    const double noise = noise_ceiling(sound, first, block);
    const double loud = fmin(fmax(0.1 * peak, 3.0 * noise), 0.7 * peak);
    size_t onset = first;
    while (bs_sound_power(sound, onset, block) < loud) {
        onset += block;
    }
    /* With little lead-in, the noise is taken from just before the attack. */
    const size_t lead = QUIET_BLOCKS * block;
    const double nearby = noise_ceiling(sound, onset > lead ? onset - lead : 0, block);
    const double quiet = fmax(4e-4 * peak, first >= lead ? noise : fmin(nearby, 0.01 * peak));
    const size_t earliest = first > reach ? first - reach : 0;
    for (size_t i = onset; i >= earliest + block && onset - i < QUIET_BLOCKS * block;) {
        i -= block;
        onset = bs_sound_power(sound, i, block) > quiet ? i : onset;
    }
    return onset < block ? 0 : onset;
}

/* The magnitudes of the last frames, each the greatest of three bins, as a ring. */
typedef struct {
    float *magnitudes;
    size_t bins;
} History;

/* The greater of the flux in magnitude, which hears a new attack over a loud low partial, and the
 * flux in power, which hears a pure tone over noise. */
static double take_flux(const Periodogram *spectrum, History history, size_t frame)
{
    double sums[2] = {1e-30, 1e-30};
    double rises[2] = {0.0, 0.0};
    for (size_t bin = 1; bin + 1 < history.bins; bin++) {
        float *past = &history.magnitudes[bin * MEMORY];
        float most = 0.0F;
        for (size_t back = GAP; back <= MEMORY; back++) {
            const float value = past[(frame + MEMORY - back) % MEMORY];
            most = value > most ? value : most;
        }
        const double *power = &spectrum->power[bin];
        const double magnitude = sqrt(*power);
        const double rise = magnitude > least_rise * most ? magnitude - least_rise * most : 0.0;
        sums[0] += magnitude;
        sums[1] += *power;
        rises[0] += rise;
        rises[1] += rise * magnitude;
        past[frame % MEMORY] = (float)sqrt(fmax(*power, fmax(power[-1], power[1])));
    }
    return fmax(rises[0] / sums[0], rises[1] / sums[1]);
}

/* Adds the frame at `start` to the last onset, or begins another with it. */
static void add_frame(const Sound *sound, Onsets *onsets, size_t start, size_t length, bool rises)
{
    Onset *last = onsets->count > 0 ? &onsets->items[onsets->count - 1] : NULL;
    const double power = bs_sound_power(sound, start, length);
    const size_t middle = start > 0 ? start + length / 2 : 0;
    if (rises && (!last || middle > last->sample + samples_in(sound, attack_seconds))) {
        onsets->items[onsets->count++] = (Onset){.sample = middle, .power = power};
    } else if (rises && power > 10.0 * last->power && middle > last->sample + length) {
        /* What began the onset was only a click or a rustle before it. */
        *last = (Onset){.sample = middle, .power = power};
    } else if (last) {
        last->power = fmax(last->power, power);
    }
}

static void place_onsets(const Sound *sound, Onsets *onsets)
{
    size_t kept = 0;
    for (size_t i = 0; i < onsets->count; i++) {
        const size_t sample = bs_onset_place(sound, onsets->items[i].sample);
        if (sample < sound->length && (kept == 0 || sample > onsets->items[kept - 1].sample)) {
            onsets->items[kept++].sample = sample;
        }
    }
    onsets->count = kept;
}

static void weigh_onset(const Sound *sound, Onset *onset, size_t end, size_t frame)
{
    onset->power = 0.0;
    for (size_t start = onset->sample; start == onset->sample || start + frame <= end;
         start += frame) {
        onset->power = fmax(onset->power, bs_sound_power(sound, start, frame));
    }
    const size_t lead = onset->sample < frame ? onset->sample : frame;
    const double before = lead > 0 ? bs_sound_power(sound, onset->sample - lead, lead) : 0.0;
    onset->rise = before > 0.0 ? onset->power / before : INFINITY;
}

bool bs_onsets_find(const Sound *sound, Onsets *onsets, Arena *arena, Error *error)
{
    const size_t length = 2 * samples_in(sound, 0.5 * frame_seconds);
    const size_t hop = length / 2;
    const size_t frames = sound->length >= length ? (sound->length - length) / hop + 1 : 0;
    Arena scratch = {0};
    Periodogram *spectrum = bs_periodogram_create(sound, BS_WINDOW_NUTTALL, length, length, error);
    if (!spectrum) {
        return false;
    }
    const History history = {BS_NEW(&scratch, float, MEMORY * spectrum->bins), spectrum->bins};
    *onsets = (Onsets){BS_NEW(arena, Onset, frames + 1), 0};
    const bool ok = bs_arena_ok(&scratch, error) && bs_arena_ok(arena, error);
    for (size_t frame = 0; ok && frame < frames; frame++) {
        bs_periodogram_take(spectrum, frame * hop);
        add_frame(sound, onsets, frame * hop, length,
                  take_flux(spectrum, history, frame) > least_flux);
    }
    place_onsets(sound, onsets);
    for (size_t i = 0; i < onsets->count; i++) {
        const size_t end = i + 1 < onsets->count ? onsets->items[i + 1].sample : sound->length;
        weigh_onset(sound, &onsets->items[i], end, length);
    }
    bs_periodogram_destroy(spectrum);
    bs_arena_free(&scratch);
    return ok;
}
