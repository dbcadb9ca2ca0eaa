#include "audio/sinusoids/sine_amplitudes.h"

#include "audio/analysis/partials.h"
#include "audio/analysis/periodogram.h"
#include "audio/sinusoids/settled_sound.h"
#include "base/complex_number.h"
#include "base/lapack.h"

#include <string.h>

static const double contact_seconds = 0.004;
static const double window_decays = 5.0; /* a window's length, in time constants of its sine */
static const double window_lobes = 32.0; /* beyond which its transform is below -80 dB */
static const double ridge = 1e-3;        /* added to a diagonal of 1 */
static const double least_rate = 1e-3;   /* 1/s; it keeps the closed forms finite */

typedef struct {
    double complex pole;
    double start, length; /* s */
} Window;

static Window window_of(const DampedSine *sine, double duration)
{
    const double rate = fmax(sine->rate, least_rate);
    const double start = fmin(contact_seconds, fmin(0.5 / rate, 0.1 * duration));
    return (Window){bs_complex(-rate, 2.0 * M_PI * sine->hz), start,
                    fmin(duration - start, window_decays / rate)};
}

/* The integral of the window, times its sine's conjugate, times exp(pole t), but for a factor that
 * depends on the window alone. `first` and `last` are exp(p t) at the window's ends, where p is the
 * sum of the two exponents. */
static double complex hann_integral(const Window *window, double complex p, double complex first,
                                    double complex last)
{
    const double turn = 2.0 * M_PI / window->length;
    const double complex divisor = p * (p * p + turn * turn);
    return (last - first) * conj(divisor) / bs_squared_modulus(divisor);
}

static double complex overlap(const Window *window, double complex pole)
{
    const double complex p = conj(window->pole) + pole;
    return hann_integral(window, p, cexp(p * window->start),
                         cexp(p * (window->start + window->length)));
}

/* The same integral with each channel of the sound, as a sum over its Fourier series. */
static void correlate(const Window *window, const SoundSpectrum *spectrum, double complex *sums)
{
    const double reach = window_lobes * 2.0 * M_PI / window->length;
    const double edge = (double)spectrum->bins;
    const double centre = cimag(window->pole);
    const ptrdiff_t low = (ptrdiff_t)fmin(fmax((centre - reach) / spectrum->spacing, -edge), edge);
    const ptrdiff_t high = (ptrdiff_t)fmin((centre + reach) / spectrum->spacing, edge);
    const double end = window->start + window->length;
    const double complex step = bs_complex(0.0, spectrum->spacing);
    const double complex turns[2] = {cexp(step * window->start), cexp(step * end)};
    double complex p = conj(window->pole) + (double)low * step;
    double complex first = cexp(p * window->start);
    double complex last = cexp(p * end);
    for (ptrdiff_t bin = low; bin <= high; bin++) {
        const double complex weight = hann_integral(window, p, first, last);
        for (size_t c = 0; c < spectrum->channels; c++) {
            sums[c] += weight * bs_spectrum_at(spectrum, c, bin);
        }
        p += step;
        first *= turns[0];
        last *= turns[1];
    }
}

/* Each row is scaled so that its diagonal is 1. */
static void fill_equations(const SoundSpectrum *spectrum, DampedSines sines, double complex *matrix,
                           double complex *sides)
{
    for (size_t i = 0; i < sines.count; i++) {
        const Window window = window_of(&sines.items[i], spectrum->duration);
        const double scale = 1.0 / creal(overlap(&window, window.pole));
        for (size_t j = 0; j < sines.count; j++) {
            const Window other = window_of(&sines.items[j], spectrum->duration);
            matrix[j * sines.count + i] = scale * overlap(&window, other.pole);
        }
        matrix[i * sines.count + i] += ridge;
        double complex sums[BS_MAX_KEPT_CHANNELS] = {0};
        correlate(&window, spectrum, sums);
        for (size_t c = 0; c < spectrum->channels; c++) {
            sides[c * sines.count + i] = 2.0 * (1.0 + ridge) * scale * sums[c];
        }
    }
}

bool bs_sines_amplitudes(const Sound *sound, DampedSines sines, Error *error)
{
    for (size_t i = 0; i < sines.count; i++) {
        memset(sines.items[i].amplitudes, 0, sizeof(sines.items[i].amplitudes));
    }
    if (sines.count == 0 || sound->length == 0) {
        return true;
    }
    Arena arena = {0};
    double complex *matrix = BS_NEW(&arena, double complex, sines.count *sines.count);
    double complex *sides = BS_NEW(&arena, double complex, sines.count * sound->channels);
    lapack_int *pivots = BS_NEW(&arena, lapack_int, sines.count);
    SoundSpectrum *spectrum = bs_spectrum_create(sound, error);
    bool ok = spectrum && bs_arena_ok(&arena, error) && bs_lapack_prepare(error);
    if (ok) {
        fill_equations(spectrum, sines, matrix, sides);
        const lapack_int size = (lapack_int)sines.count;
        ok = LAPACKE_zgesv_work(LAPACK_COL_MAJOR, size, (lapack_int)sound->channels, matrix, size,
                                pivots, sides, size) == 0 ||
             BS_FAIL(error, BS_SIMULATION_FAILED, "the partials' amplitudes have no solution");
    }
    for (size_t i = 0; ok && i < sines.count; i++) {
        for (size_t c = 0; c < sound->channels; c++) {
            sines.items[i].amplitudes[c] = sides[c * sines.count + i];
        }
    }
    bs_spectrum_destroy(spectrum);
    bs_arena_free(&arena);
    return ok;
}

/* Each bin counts in full where the sines have most of the power around it. */
static double explained_share(const Periodogram *heard, const Periodogram *model)
{
    const double allowance = 1.5;
    const double lowest_hz = 20.0;
    double total = 0.0;
    double explained = 0.0;
    for (size_t bin = bs_periodogram_bin(heard, lowest_hz); bin < heard->bins; bin++) {
        const double hz = (double)bin * heard->bin_hz;
        const double reach = fmin(fmax(0.1 * hz, 2.0 * heard->bin_hz), 20.0 + 0.01 * hz);
        const double around = bs_periodogram_sum(heard, hz - reach, hz + reach);
        const double modelled = allowance * bs_periodogram_sum(model, hz - reach, hz + reach);
        total += heard->power[bin];
        explained += heard->power[bin] * (modelled < around ? modelled / around : 1.0);
    }
    return total > 0.0 ? explained / total : 0.0;
}

static bool measure_share(const SettledSound *settled, DampedSines sines, double *share,
                          Error *error)
{
    const Sound *sound = &settled->sound;
    const size_t length = bs_sound_samples(sound, BS_LEVEL_SECONDS);
    if (length == 0) {
        return true;
    }
    Arena arena = {0};
    Sound sum = bs_sound_excerpt(sound, 0, length);
    for (size_t c = 0; c < sum.channels; c++) {
        sum.samples[c] = BS_NEW(&arena, float, length);
    }
    Periodogram *heard = bs_periodogram_create(sound, BS_WINDOW_TAPERED, length, length, error);
    Periodogram *model = bs_periodogram_create(&sum, BS_WINDOW_TAPERED, length, length, error);
    const bool ok = heard && model && bs_arena_ok(&arena, error);
    if (ok) {
        for (size_t i = 0; i < sines.count; i++) {
            const DampedSine *sine = &sines.items[i];
            bs_sine_add(&sum, sine, cexp(bs_sine_pole(sine) * settled->start));
        }
        bs_periodogram_take(heard, 0);
        bs_periodogram_take(model, 0);
        *share = explained_share(heard, model);
    }
    bs_periodogram_destroy(heard);
    bs_periodogram_destroy(model);
    bs_arena_free(&arena);
    return ok;
}

bool bs_sines_share(const Sound *sound, DampedSines sines, double *share, Error *error)
{
    *share = 0.0;
    SettledSound settled = {0};
    const bool ok = bs_settled_sound_begin(&settled, sound, 0.0, error) &&
                    measure_share(&settled, sines, share, error);
    bs_settled_sound_end(&settled);
    return ok;
}
