#include "audio/sinusoids/settled_sound.h"

#include "audio/analysis/window.h"
#include "audio/sinusoids/group_estimate.h"
#include "base/complex_number.h"
#include "base/lapack.h"

enum { HALF_TAPS = 12, TAPS = 2 * HALF_TAPS, PHASES = 1024 };

/* The phase that the strongest partial gains by gliding, rad. Beats and rooms can mimic up to the
 * first. From the second on, the glide is removed in full. */
static const double doubtful_phase = 2.5, certain_phase = 4.0;

static const double settled_depth = 0.025; /* what is left to the warp */
/* The most that is skipped: a share of the sound's length, and nepers of its strongest partial. */
static const double most_skipped = 0.3, most_decayed = 1.5;
static const double least_clarity = 10.0;
static const double least_rate = 1e-3; /* 1/s */

typedef struct {
    double depth, rate; /* a share of the frequency, and 1/s */
    double phase;       /* rad */
    double decay;       /* the rate of the partial that it was measured on, 1/s */
} Glide;

static bool renew_spectrum(SettledSound *settled, Error *error)
{
    bs_spectrum_destroy(settled->band->spectrum);
    settled->band->spectrum = bs_spectrum_create(&settled->sound, error);
    return settled->band->spectrum != NULL;
}

static void skip_ahead(SettledSound *settled, double seconds)
{
    const Sound *sound = &settled->sound;
    const size_t skipped = bs_sound_samples(sound, seconds);
    settled->start += (double)skipped / sound->rate;
    settled->sound = bs_sound_excerpt(sound, skipped, sound->length - skipped);
}

static double strongest_omega(const SoundSpectrum *spectrum)
{
    const double lowest = 2.0 * M_PI * 30.0;
    double most = 0.0;
    double omega = lowest;
    for (size_t bin = (size_t)(lowest / spectrum->spacing) + 1; bin < spectrum->bins; bin++) {
        double power = 0.0;
        for (size_t c = 0; c < spectrum->channels; c++) {
            power += bs_squared_modulus(spectrum->values[c][bin]);
        }
        if (power > most) {
            most = power;
            omega = (double)bin * spectrum->spacing;
        }
    }
    return omega;
}

/* A depth of 0 if the partial near `omega` does not fall in pitch. */
static bool measure_glide(Baseband *band, double *omega, Glide *glide, Error *error)
{
    SineGroup group = {.members = {{.pole = bs_complex(-4.0, *omega)}}, .count = 1};
    if (!bs_sine_group_measure(band, (SineGroups){&group, 1}, 0, error)) {
        return false;
    }
    *omega = bs_sine_group_omega(&group);
    *glide = (Glide){.rate = 1.0};
    if (group.glide > 0.0 && group.members[0].clarity > least_clarity) {
        *glide = (Glide){group.glide / *omega, group.glide_rate,
                         group.glide / group.glide_rate * -expm1(-group.glide_rate * group.settled),
                         bs_sine_group_rate(&group)};
    }
    return true;
}

/* A windowed sinc for each of PHASES delays between two samples. */
static void fill_kernels(float *kernels)
{
    for (size_t phase = 0; phase < PHASES; phase++) {
        for (size_t tap = 0; tap < TAPS; tap++) {
            const size_t index = (tap + 1) * PHASES - phase - 1;
            const double angle = M_PI * (((double)index + 0.5) / PHASES - HALF_TAPS);
            kernels[phase * TAPS + tap] =
                (float)(sin(angle) / angle *
                        bs_window_weight(BS_WINDOW_NUTTALL, index, (size_t)TAPS * PHASES));
        }
    }
}

static float interpolate(const float *samples, size_t length, const float *kernels, double place)
{
    const size_t whole = (size_t)place;
    const float *kernel = &kernels[TAPS * (size_t)((place - (double)whole) * PHASES)];
    float sum = 0.0F;
    for (size_t tap = 0; tap < TAPS; tap++) {
        const size_t index = whole + tap + 1 - HALF_TAPS;
        sum += index < length ? kernel[tap] * samples[index] : 0.0F;
    }
    return sum;
}

static bool warp(SettledSound *settled, Error *error)
{
    const Sound from = settled->sound;
    float *kernels = BS_NEW(&settled->arena, float, (size_t)TAPS *PHASES);
    for (size_t c = 0; c < from.channels; c++) {
        settled->sound.samples[c] = BS_NEW(&settled->arena, float, from.length);
    }
    if (!bs_arena_ok(&settled->arena, error)) {
        return false;
    }
    fill_kernels(kernels);
    double place = 0.0;
    for (size_t i = 0; i < from.length; i++) {
        for (size_t c = 0; c < from.channels; c++) {
            settled->sound.samples[c][i] =
                interpolate(from.samples[c], from.length, kernels, place);
        }
        place += 1.0 / (1.0 + settled->depth * exp(-settled->rate * place / from.rate));
    }
    return renew_spectrum(settled, error);
}

bool bs_settled_sound_begin(SettledSound *settled, const Sound *sound, double skip, Error *error)
{
    settled->sound = *sound;
    skip_ahead(settled, skip);
    settled->band = BS_NEW(&settled->arena, Baseband, 1);
    if (!bs_arena_ok(&settled->arena, error) || !bs_lapack_prepare(error) ||
        !renew_spectrum(settled, error)) {
        return false;
    }
    double omega = strongest_omega(settled->band->spectrum);
    Glide glide;
    if (!measure_glide(settled->band, &omega, &glide, error)) {
        return false;
    }
    const double trust =
        fmin((glide.phase - doubtful_phase) / (certain_phase - doubtful_phase), 1.0);
    if (trust <= 0.0) {
        return true;
    }
    /* A glide slows down as the quick modes die, so what is left of it is measured anew. */
    const double unsettled = fmax(log(glide.depth / settled_depth), 0.0) / glide.rate;
    const double longest = fmin(most_skipped * settled->band->spectrum->duration,
                                most_decayed / fmax(glide.decay, least_rate));
    skip_ahead(settled, trust * fmin(unsettled, longest));
    if (!renew_spectrum(settled, error) || !measure_glide(settled->band, &omega, &glide, error)) {
        return false;
    }
    settled->depth = trust * glide.depth;
    settled->rate = glide.rate;
    return settled->depth == 0.0 || warp(settled, error);
}

void bs_settled_sound_end(SettledSound *settled)
{
    bs_spectrum_destroy(settled->band ? settled->band->spectrum : NULL);
    bs_arena_free(&settled->arena);
}

DampedSine bs_settled_sine(const SettledSound *settled, const GroupMember *member)
{
    DampedSine sine = {.hz = bs_member_omega(member) / (2.0 * M_PI),
                       .rate = fmax(bs_member_rate(member), least_rate),
                       .rate_error = creal(member->error)};
    /* Partials do not glide quite alike, and one that dies before the glide shows that most. */
    const double unshared = 0.05 * settled->depth * sine.rate / (sine.rate + settled->rate);
    sine.hz_error = hypot(cimag(member->error) / (2.0 * M_PI), unshared * sine.hz);
    const double complex growth =
        cexp(bs_complex(fmin(sine.rate * settled->start, BS_MOST_EXTRAPOLATION),
                        -bs_member_omega(member) * settled->start));
    for (size_t c = 0; c < BS_MAX_KEPT_CHANNELS; c++) {
        sine.amplitudes[c] = growth * member->amplitudes[c];
    }
    return sine;
}
