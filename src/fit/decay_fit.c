#include "fit/decay_fit.h"

#include "fit/cents.h"

enum { MOST_KNOTS = 7 };
static const double knot_octaves = 1.2;
/* Of the logarithm of a rate: the prior's spread for the whole curve and from knot to knot, and how
 * far a partial and a band lie off any curve. */
static const double level_spread = 2.0, bend_spread = 0.7;
static const double partial_noise = 0.2, band_noise = 0.15;
/* The damping model cannot follow a rate that rises faster than the square of the frequency. */
static const double steepest = 1.8;
static const double least_rate = 0.02;

typedef struct {
    double hz, rate;
    double air_rate; /* the least that the mode can have */
    double noise;
} Decay;

typedef struct {
    Decay *decays;
    size_t count;
    double knots[MOST_KNOTS], starts[MOST_KNOTS]; /* logarithms of hertz and of rates */
    size_t knot_count;
} DecayProblem;

static double rate_of(const Damping *damping, double hz)
{
    return fmax(bs_damping_rate(damping, 2.0 * M_PI * hz), least_rate);
}

static void set_damping(WorkingPreset *working, const DecayPoint *points, size_t count)
{
    const List t60 = {bs_arena_copy(&working->arena, points, count, 0, sizeof(DecayPoint)), count};
    for (size_t rank = 0; rank < bs_member_count(&working->preset.instrument); rank++) {
        if (bs_working_fits(working, rank)) {
            bs_working_body(working, rank)->damping = (DampingSpec){BS_UNSET, {t60, NAN, NAN}};
        }
    }
}

/* The modes of the same body with no loss of its own decay by the air and the mounts alone. This
 * leaves the preset so. */
static bool add_partials(WorkingPreset *working, const Goals *goals, const Comparison *comparison,
                         DecayProblem *curve, Error *error)
{
    set_damping(working, &(DecayPoint){1000.0, 1e5}, 1);
    ModeSurvey lossless = {0};
    const SurveyRequest request = {goals->mode_count, 0.0, true, goals->target->rule};
    const bool ok = bs_arena_ok(&working->arena, error) &&
                    bs_mode_survey(working, &working->preset, request, &lossless, error);
    for (size_t k = 0; ok && k < goals->matches.count; k++) {
        const Match *match = &goals->matches.items[k];
        const Reading *reading = &comparison->readings[k];
        const size_t mode = bs_match_find(bs_match_body_mode(match), &lossless, NULL);
        if (mode != BS_NONE && !isnan(reading->hz) && !lossless.modes[mode].acoustic) {
            curve->decays[curve->count++] = (Decay){
                match->sine->hz, match->sine->rate / reading->haste, lossless.modes[mode].rate,
                hypot(partial_noise * pow(10.0, -match->db / 120.0),
                      match->sine->rate_error / match->sine->rate)};
        }
    }
    bs_mode_survey_free(&lossless);
    return ok;
}

/* A band's decay is not quite the damping's, since it holds many modes and is fed by others. So the
 * damping is moved by the ratio that the band is out by, unless there is none yet. */
static void add_bands(const Damping *start, const Goals *goals, const Comparison *comparison,
                      DecayProblem *curve)
{
    for (size_t b = 0; b < BS_BAND_COUNT; b++) {
        const Band wanted = goals->target->bands[b];
        const double played = comparison->bands[b].t60;
        const double rate =
            (bs_damping_is_none(start) ? BS_T60_NEPERS : played * rate_of(start, wanted.hz)) /
            wanted.t60;
        if (wanted.hz * M_SQRT1_2 >= goals->top_hz && !isnan(rate) && wanted.db > BS_FIT_FLOOR) {
            curve->decays[curve->count++] =
                (Decay){wanted.hz, rate, 0.0, band_noise * pow(10.0, -wanted.db / 60.0)};
        }
    }
}

/* They span the decays, and one more lies above. */
static void place_knots(DecayProblem *curve, const Damping *start)
{
    double low = HUGE_VAL;
    double high = 0.0;
    for (size_t d = 0; d < curve->count; d++) {
        low = fmin(low, curve->decays[d].hz);
        high = fmax(high, curve->decays[d].hz);
    }
    const size_t gaps = (size_t)fmin(round(log2(high / low) / knot_octaves), MOST_KNOTS - 2);
    curve->knot_count = gaps + 1 + (high < 12000.0);
    for (size_t k = 0; k < curve->knot_count; k++) {
        const double hz = k > gaps ? fmin(3.0 * high, 20000.0)
                                   : low * pow(high / low, (double)k / fmax((double)gaps, 1.0));
        curve->knots[k] = log(bs_round_digits(hz, 3));
        curve->starts[k] = log(rate_of(start, hz));
    }
}

/* The logarithms of the rates at the knots. A logistic function keeps each slope in its range. */
static void rates_at(const DecayProblem *curve, const double *x, double *rates)
{
    rates[0] = curve->starts[0] + level_spread * x[0];
    for (size_t k = 1; k < curve->knot_count; k++) {
        const double most = steepest * (curve->knots[k] - curve->knots[k - 1]);
        const double share = bs_clamp((curve->starts[k] - curve->starts[k - 1]) / most, 0.1, 0.9);
        const double odds = share / (1.0 - share) * exp(4.0 * bend_spread * x[k] / most);
        rates[k] = rates[k - 1] + most * (1.0 - 1.0 / (1.0 + odds));
    }
}

static Evaluation evaluate(void *context, const double *x, double *residuals, Error *error)
{
    (void)error;
    const DecayProblem *curve = context;
    double rates[MOST_KNOTS] = {0};
    rates_at(curve, x, rates);
    for (size_t d = 0; d < curve->count; d++) {
        const Decay *decay = &curve->decays[d];
        double rate = rates[0];
        for (size_t k = 1; k < curve->knot_count; k++) {
            const double share =
                (log(decay->hz) - curve->knots[k - 1]) / (curve->knots[k] - curve->knots[k - 1]);
            rate += bs_clamp(share, 0.0, 1.0) * (rates[k] - rates[k - 1]);
        }
        /* Under the air's rate the curve is still drawn weakly towards the partial's. */
        const double played = fmax(rate, log(decay->air_rate + 1e-9));
        residuals[d] = bs_robust((0.9 * played + 0.1 * rate - log(decay->rate)) / decay->noise);
    }
    memcpy(residuals + curve->count, x, curve->knot_count * sizeof(double));
    return BS_EVALUATED;
}

/* The points that are written are those of the damping that the fitted ones give, which that
 * damping can therefore follow. */
static bool solve(WorkingPreset *working, DecayProblem *curve, Error *error)
{
    double x[MOST_KNOTS] = {0};
    const LeastSquares squares = {.unknown_count = curve->knot_count,
                                  .residual_count = curve->count + curve->knot_count,
                                  .residuals = evaluate,
                                  .difference = 1e-6,
                                  .context = curve,
                                  .first_step = 1.0,
                                  .tolerance = 1e-6,
                                  .most_iterations = 100};
    if (!bs_least_squares_solve(&squares, x, error)) {
        return false;
    }
    double rates[MOST_KNOTS] = {0};
    DecayPoint points[MOST_KNOTS] = {{0}};
    rates_at(curve, x, rates);
    for (size_t k = 0; k < curve->knot_count; k++) {
        points[k] = (DecayPoint){bs_round_digits(exp(curve->knots[k]), 3),
                                 bs_clamp(BS_T60_NEPERS / exp(rates[k]), 2e-3, 1e3)};
    }
    const Damping damping = bs_damping_fit(points, curve->knot_count);
    for (size_t k = 0; k < curve->knot_count; k++) {
        points[k].seconds = bs_round_digits(
            BS_T60_NEPERS / bs_damping_rate(&damping, 2.0 * M_PI * points[k].hz), 3);
    }
    set_damping(working, points, curve->knot_count);
    return bs_arena_ok(&working->arena, error);
}

bool bs_decay_fit(WorkingPreset *working, const Goals *goals, const Comparison *comparison,
                  Error *error)
{
    Arena arena = {0};
    Warnings ignored = {0};
    const size_t members = bs_member_count(&working->preset.instrument);
    const Damping start =
        bs_damping_spec_resolve(&bs_working_body(working, working->struck)->damping, &ignored);
    DampingSpec *given = BS_NEW(&arena, DampingSpec, members);
    DecayProblem curve = {.decays = BS_NEW(&arena, Decay, goals->matches.count + BS_BAND_COUNT)};
    bool ok = bs_arena_ok(&arena, error);
    if (ok) {
        add_bands(&start, goals, comparison, &curve);
    }
    for (size_t rank = 0; ok && rank < members; rank++) {
        given[rank] =
            bs_working_fits(working, rank) ? bs_working_body(working, rank)->damping : given[rank];
    }
    ok = ok &&
         (goals->matches.count == 0 || add_partials(working, goals, comparison, &curve, error));
    for (size_t rank = 0; ok && rank < members; rank++) {
        if (bs_working_fits(working, rank)) {
            bs_working_body(working, rank)->damping = given[rank];
        }
    }
    if (ok && curve.count > 0) {
        place_knots(&curve, &start);
        ok = solve(working, &curve, error);
    }
    bs_arena_free(&arena);
    return ok;
}
