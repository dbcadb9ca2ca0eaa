#include "audio/sinusoids/stroke_end.h"

#include "audio/analysis/decay.h"
#include "audio/analysis/periodogram.h"
#include "audio/analysis/quantile.h"
#include "audio/sinusoids/onsets.h"

enum { NOISE_FRAMES = 8, NOISE_BINS = 32 };

static const double level_seconds = 0.025, spectrum_seconds = 0.085;
static const double deepest_db = 90.0;   /* below the peak, where any stroke is over */
static const double above_noise = 15.0;  /* the power of a bin that noise does not reach */
static const double cut_off_db = 15.0;   /* how far a hand or a fade must lower the level */
static const double earliest_cut = 0.25; /* s after the peak */

/* The greatest level from each frame on, dB, which passes over the nulls of beats. */
typedef struct {
    double *db;
    size_t count, frame; /* `frame` is in samples */
    size_t peak;         /* the loudest frame */
} Crest;

static Crest measure_crest(const Sound *sound, Arena *arena)
{
    Crest crest = {.frame = (size_t)ceil(level_seconds * sound->rate)};
    crest.count = sound->length / crest.frame;
    crest.db = BS_NEW(arena, double, crest.count + 1);
    double most = -INFINITY;
    for (size_t i = crest.count; crest.db && i-- > 0;) {
        const double db = bs_power_db(bs_sound_power(sound, i * crest.frame, crest.frame));
        crest.peak = db >= most ? i : crest.peak;
        most = fmax(most, db);
        crest.db[i] = most;
    }
    return crest;
}

/* The frame at which the level stands highest above the chord from frame `first` to `last`. */
static size_t find_knee(const Crest *crest, size_t first, size_t last, double *height)
{
    const double *db = crest->db;
    const double slope = (db[last] - db[first]) / (double)(last - first);
    size_t knee = first;
    *height = 0.0;
    for (size_t i = first; i < last; i++) {
        const double above = db[i] - db[first] - slope * (double)(i - first);
        if (above > *height) {
            *height = above;
            knee = i;
        }
    }
    return knee;
}

/* A free decay slows down as its quick partials die. One that speeds up has been cut off. Returns
 * the number of frames before that, or all of them. */
static size_t frames_before_cut(const Crest *crest)
{
    const size_t earliest = crest->peak + (size_t)(earliest_cut / level_seconds);
    size_t last = crest->count - 1;
    const double bottom = fmax(crest->db[last] + 3.0, crest->db[0] - deepest_db);
    while (last > earliest && crest->db[last - 1] < bottom) {
        last--;
    }
    if (last <= earliest) {
        return crest->count;
    }
    double height = 0.0;
    size_t knee = find_knee(crest, crest->peak, last, &height);
    const double before =
        (crest->db[0] - crest->db[knee]) / fmax((double)(knee - crest->peak), 1.0);
    const double after = (crest->db[knee] - crest->db[last]) / (double)(last - knee);
    if (knee < earliest || after < 2.5 * before ||
        (after - before) * (double)(last - knee) < 0.5 * cut_off_db) {
        return crest->count;
    }
    /* A fade bends the level gradually, and begins well before its sharpest bend. */
    const size_t soonest = (size_t)fmax(2.0 * (double)earliest, 0.45 * (double)last);
    while (knee > soonest) {
        const size_t sooner = find_knee(crest, soonest, knee, &height);
        if (height < 0.25) {
            break;
        }
        knee = sooner;
    }
    return knee;
}

/* The mean spectrum of the sound's last frames, with each bin replaced by the median of its block.
 */
static void measure_noise(Periodogram *spectrum, size_t end, double *noise)
{
    for (size_t i = 0; i < NOISE_FRAMES; i++) {
        bs_periodogram_take(spectrum, end - spectrum->length - i * spectrum->length / 2);
        for (size_t bin = 0; bin < spectrum->bins; bin++) {
            noise[bin] += spectrum->power[bin] / NOISE_FRAMES;
        }
    }
    for (size_t first = 0; first < spectrum->bins; first += NOISE_BINS) {
        const size_t count =
            spectrum->bins - first < NOISE_BINS ? spectrum->bins - first : NOISE_BINS;
        const double median = bs_quantile(&noise[first], count, 0.5);
        for (size_t bin = first; bin < first + count; bin++) {
            noise[bin] = median;
        }
    }
}

static bool stands_out(const Periodogram *spectrum, const double *noise)
{
    for (size_t bin = BS_MAIN_LOBE; bin < spectrum->bins; bin++) {
        if (spectrum->power[bin] > above_noise * noise[bin]) {
            return true;
        }
    }
    return false;
}

/* A partial can be followed far below the level of the noise as a whole, so the sound goes on
 * while any bin stands out.  */
static bool trim_noise(Sound *sound, size_t least, Arena *arena, Error *error)
{
    const size_t length = 2 * (size_t)ceil(0.5 * spectrum_seconds * sound->rate);
    if (sound->length < least + NOISE_FRAMES * length) {
        return true;
    }
    Periodogram *spectrum = bs_periodogram_create(sound, BS_WINDOW_NUTTALL, length, length, error);
    if (!spectrum) {
        return false;
    }
    double *noise = BS_NEW(arena, double, spectrum->bins);
    const bool ok = bs_arena_ok(arena, error);
    if (ok) {
        measure_noise(spectrum, sound->length, noise);
        size_t end = sound->length;
        for (; end >= least + 2 * length; end -= length) {
            bs_periodogram_take(spectrum, end - length);
            if (stands_out(spectrum, noise)) {
                break;
            }
        }
        sound->length = end + length < sound->length ? end + length : sound->length;
    }
    bs_periodogram_destroy(spectrum);
    return ok;
}

/* How many frames are above that level. */
static size_t frames_above(const Crest *crest, double db)
{
    size_t count = 0;
    while (count < crest->count && crest->db[count] > db) {
        count++;
    }
    return count;
}

bool bs_stroke_trim(Sound *sound, Error *error)
{
    Arena arena = {0};
    const Crest crest = measure_crest(sound, &arena);
    bool ok = bs_arena_ok(&arena, error);
    if (ok && crest.count > 0) {
        const size_t uncut = frames_before_cut(&crest);
        const size_t audible = frames_above(&crest, crest.db[0] - deepest_db) + 1;
        if (uncut < crest.count || audible < crest.count) {
            sound->length = crest.frame * (uncut < audible ? uncut : audible);
        } else {
            const size_t loud = frames_above(&crest, crest.db[crest.count - 1] + 3.0);
            ok = trim_noise(sound, loud * crest.frame, &arena, error);
        }
    }
    bs_arena_free(&arena);
    return ok;
}

/* The sum of the squared differences of successive samples, which weights the treble. */
static double treble_energy(const Sound *sound, size_t start, size_t length)
{
    double sum = 0.0;
    for (size_t c = 0; c < sound->channels; c++) {
        for (size_t i = start + 1; i < start + length; i++) {
            sum += pow(sound->samples[c][i] - sound->samples[c][i - 1], 2);
        }
    }
    return sum;
}

/* A slow beat can raise the level of a long partial, but the treble dies sooner. */
bool bs_stroke_decays(const Sound *sound)
{
    const double least_fall_db = 0.5;
    const size_t third = sound->length / 3;
    const double fall = bs_power_db(bs_sound_power(sound, 0, third)) -
                        bs_power_db(bs_sound_power(sound, 2 * third, third));
    return fall >= least_fall_db ||
           treble_energy(sound, 0, third) > 2.0 * treble_energy(sound, 2 * third, third);
}
