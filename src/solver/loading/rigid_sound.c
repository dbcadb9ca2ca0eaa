#include "solver/loading/rigid_sound.h"

#include "base/lapack.h"

/* The taps are expected to fall by a neper in this share of the samples' period, 2 pi / step, and
 * the filter ends after so many nepers, or ticks. */
static const double fading_share = 0.14;
static const double filter_nepers = 5.0;
static const double fewest_taps = 16.0;
static const double most_taps = 1024.0;
/* The samples' relative error, squared; that of the first, which is far smaller than the rest; and
 * that of the first arrival, as a guess above them. */
static const double ridge = 1e-6;
static const double static_ridge = 1e-11;
static const double guess_ridge = 1e-4;
enum { GUESSES = 12 };
/* A force is rounding, or the engine's error, under this share of the support's. */
static const double least_force = 1e-3;

/* In radians to a tick, and without the first tap's delay. */
typedef struct {
    size_t count;
    double *turns;
    double complex *values;
} Samples;

/* A second difference is short of the derivative by the square of sinc(turn / 2). */
static Samples samples_of(const RigidSound *sound, ptrdiff_t first, double tick_rate, Arena *arena)
{
    Samples samples = {0, BS_NEW(arena, double, sound->count),
                       BS_NEW(arena, double complex, sound->count)};
    for (size_t i = 0; i < sound->count && !arena->failed; i++) {
        const double turn = bs_rigid_sound_omega(sound, i) / tick_rate;
        if (turn < 0.75 * M_PI || i == 0) {
            samples.turns[samples.count] = turn;
            samples.values[samples.count++] = sound->transfers[i] *
                                              cexp(bs_complex(0.0, turn * (double)first)) *
                                              pow(0.5 * turn / sin(0.5 * turn) * tick_rate, 2);
        }
    }
    return samples;
}

/* The first arrival: gain exp(-i turn delay) / (1 - pole exp(-i turn)). */
typedef struct {
    double delay, pole, gain;
    double explained; /* of the sum of the squares of the upper half of the samples */
} Onset;

static Onset match_onset(const Samples *samples, double delay, double pole)
{
    double product = 0.0;
    double square = 0.0;
    for (size_t i = samples->count / 2; i < samples->count; i++) {
        const double turn = samples->turns[i];
        const double complex model =
            cexp(bs_complex(0.0, -turn * delay)) / (1.0 - pole * cexp(bs_complex(0.0, -turn)));
        product += creal(conj(model) * samples->values[i]);
        square += creal(conj(model) * model);
    }
    return (Onset){delay, pole, product / square, product * product / square};
}

/* Sets the taps to the onset that matches best, which is an impulse or a step that dies away. */
static void set_onset(RigidFilter *filter, const Samples *samples, double latest, double fading)
{
    Onset best = {.delay = 1.0};
    for (size_t quarter = 4; 0.25 * (double)quarter < latest; quarter++) {
        for (size_t kind = 0; kind < 2; kind++) {
            const Onset onset =
                match_onset(samples, 0.25 * (double)quarter, kind ? exp(-1.5 / fading) : 0.0);
            best = onset.explained > best.explained ? onset : best;
        }
    }
    bs_delay_taps(best.gain, best.delay - floor(best.delay), filter->taps + (size_t)best.delay - 1);
    for (size_t t = 1; t < filter->length; t++) {
        filter->taps[t] += best.pole * filter->taps[t - 1];
    }
}

/* Adds the least change, in units of each tap's expected size, that gives the samples. Above them
 * the change is held near zero at a few frequencies, or it would swell there. */
static bool fit(RigidFilter *filter, const Samples *samples, double fading, Arena *scratch,
                Error *error)
{
    const size_t rows = 2 * (samples->count + GUESSES);
    const double fall = exp(-1.0 / fading);
    const double top = samples->turns[samples->count - 1];
    double *design = BS_NEW(scratch, double, rows * filter->length);
    double *gram = BS_NEW(scratch, double, rows *rows);
    double *misses = BS_NEW(scratch, double, rows);
    if (!bs_arena_ok(scratch, error)) {
        return false;
    }
    for (size_t i = 0; 2 * i < rows; i++) {
        const bool known = i < samples->count;
        const double turn = known
                                ? samples->turns[i]
                                : top * pow(M_PI / top, (double)(i + 1 - samples->count) / GUESSES);
        double complex miss = known ? samples->values[i] : 0.0;
        const double complex delay = cexp(bs_complex(0.0, -turn));
        double complex phase = 1.0;
        double size = 1.0;
        for (size_t t = 0; t < filter->length; t++) {
            miss -= known ? filter->taps[t] * phase : 0.0;
            design[t * rows + 2 * i] = size * creal(phase);
            design[t * rows + 2 * i + 1] = size * cimag(phase);
            phase *= delay;
            size *= fall;
        }
        for (size_t row = 2 * i; row < 2 * i + 2; row++) {
            misses[row] = row % 2 ? cimag(miss) : creal(miss);
            gram[row * rows + row] = (i == 0 ? static_ridge : known ? ridge : guess_ridge) * fading;
        }
    }
    const int n = (int)rows;
    cblas_dsyrk(CblasColMajor, CblasLower, CblasNoTrans, n, (int)filter->length, 1.0, design, n,
                1.0, gram, n);
    if (LAPACKE_dposv_work(LAPACK_COL_MAJOR, 'L', n, 1, gram, n, misses, n) != 0) {
        return BS_FAIL(error, BS_SIMULATION_FAILED, "no filter fits a rigid motion's sound");
    }
    for (size_t t = 0; t < filter->length; t++) {
        filter->taps[t] +=
            exp(-(double)t / fading) * cblas_ddot(n, design + t * rows, 1, misses, 1);
        filter->sum += filter->taps[t];
    }
    return true;
}

/* As a SoundPath does, it starts a tick early, so that it can interpolate. */
bool bs_rigid_filter_create(RigidFilter *filter, const RigidSound *sound, TapRange range,
                            double omega, double rate, Arena *arena, Error *error)
{
    const double period = 2.0 * M_PI * range.tick_rate / sound->step;
    const double fading =
        fmax(fewest_taps, fmin(filter_nepers * fading_share * period, most_taps)) / filter_nepers;
    const double length = round(filter_nepers * fading);
    *filter = (RigidFilter){.taps = BS_NEW(arena, double, (size_t)length),
                            .length = (size_t)length,
                            .first = range.nearest - 1,
                            .stiffness = pow(omega / range.tick_rate, 2),
                            .drag = rate / range.tick_rate};
    Arena scratch = {0};
    const Samples samples = samples_of(sound, filter->first, range.tick_rate, &scratch);
    bool ok = bs_arena_ok(arena, error) && bs_arena_ok(&scratch, error);
    if (ok && samples.count > 0) {
        set_onset(filter, &samples, fmin(2.0 + 2.0 * (double)range.span, 0.5 * length), fading);
        ok = fit(filter, &samples, fading, &scratch, error);
    }
    bs_arena_free(&scratch);
    return ok;
}

void bs_rigid_filter_listen(RigidFilter *filter, double displacement, DelayLine *line)
{
    const double increment = displacement - filter->last;
    const double spring = filter->stiffness * filter->last;
    const double dashpot = filter->drag * (increment + filter->increment);
    const double acceleration = increment - filter->increment;
    const double force = acceleration + spring + dashpot;
    const double rounding = 1e-14 * fabs(displacement);
    const bool pushed = fabs(force) > least_force * (fabs(spring) + fabs(dashpot)) + rounding;
    filter->last = displacement;
    filter->increment = increment;
    const double swing = filter->sum * (pushed ? acceleration - force : acceleration);
    line->buffer[(line->now + (size_t)filter->first + 1) & line->mask] += swing;
    if (pushed) {
        bs_delay_line_add_scaled(line, filter->first, force, filter->taps, filter->length);
    }
}
