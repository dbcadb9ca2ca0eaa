#include "fit/stroke_errors.h"

#include "audio/analysis/decay.h"
#include "audio/sinusoids/sine_amplitudes.h"
#include "fit/cents.h"

/* Standard deviations, dB: of a partial's level, a band's, and a pair's balance. */
static const double partial_noise = 3.0, band_noise = 2.0, balance_noise = 6.0;
/* A rough comparison raises the floor by so much, dB. */
static const double rough_db = 15.0;
/* A pair's balance is told from this share of a beat, if that is no longer than so many seconds. */
static const double beat_share = 0.2, longest_render = 1.2;

/* The spans in which dense modes are compared end at these times, s. */
static const double dense_ends[BS_MOST_SPANS] = {0.06, 0.2, 0.5};

typedef struct {
    double hz;
    double played, wanted; /* powers */
    double noise;
    bool at_most; /* whether less than is wanted will do */
} Level;

static double beat_seconds(const StrokeErrors *errors, size_t match)
{
    const Reading *readings = errors->comparison->readings + match;
    if (!errors->goals->matches.items[match].beats || isnan(readings->hz)) {
        return HUGE_VAL;
    }
    const DampedSine *sines = errors->comparison->survey.sines.items;
    return beat_share / fabs(sines[readings[1].modes[0]].hz - sines[readings[0].modes[0]].hz);
}

bool bs_stroke_errors_create(StrokeErrors *errors, const Goals *goals, const Comparison *comparison,
                             Arena *arena, Error *error)
{
    const FitTarget *target = goals->target;
    *errors = (StrokeErrors){.goals = goals, .comparison = comparison};
    bool ok = true;
    for (size_t s = 0; ok && s < (goals->mode_count > 0 ? 1 : BS_MOST_SPANS); s++) {
        const double end = goals->mode_count > 0 ? target->rule.span : dense_ends[s];
        if (s == 0 || end <= target->seconds) {
            ok = bs_span_spectrum(&target->stroke.sound, BS_WINDOW_NUTTALL, errors->seconds, end,
                                  &errors->recorded[s], arena, error);
            errors->seconds = errors->ends[errors->span_count++] = end;
        }
    }
    for (size_t k = 0; k < goals->matches.count; k++) {
        const double needed = beat_seconds(errors, k);
        errors->seconds =
            needed <= longest_render ? fmax(errors->seconds, needed) : errors->seconds;
    }
    errors->count =
        target->rule.channels * (goals->matches.count + comparison->survey.clusters.count +
                                 errors->span_count * BS_BAND_COUNT) +
        goals->matches.count;
    return ok;
}

static double listed_hz(const StrokeErrors *errors, size_t match)
{
    return errors->comparison->survey.sines.items[errors->comparison->readings[match].modes[0]].hz;
}

static bool is_near_match(const StrokeErrors *errors, double hz)
{
    bool near = false;
    for (size_t k = 0; k < errors->goals->matches.count; k++) {
        near = near || (!isnan(errors->comparison->readings[k].hz) &&
                        fabs(listed_hz(errors, k) - hz) < 1.5 * errors->recorded->lobe_hz);
    }
    return near;
}

static size_t list_levels(const StrokeErrors *errors, const SpanSpectrum *played, size_t channel,
                          Level *levels)
{
    const Goals *goals = errors->goals;
    const FitTarget *target = goals->target;
    size_t count = 0;
    for (size_t k = 0; k < goals->matches.count; k += 1 + goals->matches.items[k].beats) {
        const Cluster *partial = &target->clusters.items[goals->matches.items[k].cluster];
        if (!isnan(errors->comparison->readings[k].hz)) {
            levels[count++] =
                (Level){partial->hz, bs_span_power_at(played, channel, listed_hz(errors, k)),
                        bs_sines_power(target->sines.items + partial->first, partial->count,
                                       channel, target->rule.span),
                        partial_noise, false};
        }
    }
    const Clusters modes = errors->comparison->survey.clusters;
    for (const Cluster *mode = modes.items; mode < modes.items + modes.count; mode++) {
        if (mode->hz > 25.0 && mode->hz < goals->top_hz && !is_near_match(errors, mode->hz)) {
            levels[count++] = (Level){mode->hz, bs_span_power_at(played, channel, mode->hz),
                                      bs_span_power_at(errors->recorded, channel, mode->hz),
                                      2.0 * partial_noise, true};
        }
    }
    for (size_t k = 0; k < errors->span_count * BS_BAND_COUNT; k++) {
        const size_t span = k / BS_BAND_COUNT;
        double edges[2];
        if (bs_goal_band(goals, k % BS_BAND_COUNT, edges)) {
            levels[count++] =
                (Level){sqrt(edges[0] * edges[1]),
                        bs_span_power(&played[span], channel, edges[0], edges[1]),
                        bs_span_power(&errors->recorded[span], channel, edges[0], edges[1]),
                        goals->mode_count > 0 ? partial_noise : band_noise,
                        bs_goal_is_noise(goals, k % BS_BAND_COUNT)};
        }
    }
    return count;
}

/* A straight line through the levels' errors against octaves, by weighted least squares. */
typedef struct {
    double octave, db, slope;
} Trend;

static Trend trend_of(const Level *levels, size_t count, double floor, bool rough)
{
    double sums[5] = {1e-30};
    for (const Level *level = levels; level < levels + count; level++) {
        const double weight =
            level->at_most ? 0.0 : pow(level->wanted / (level->wanted + 30.0 * floor), 2);
        const double octave = log2(level->hz);
        const double db = bs_power_db(level->played) - bs_power_db(level->wanted);
        const double terms[] = {1.0, octave, db, octave * octave, octave * db};
        for (size_t k = 0; k < BS_COUNT_OF(terms); k++) {
            sums[k] += weight * terms[k];
        }
    }
    Trend trend = {sums[1] / sums[0], sums[2] / sums[0], 0.0};
    if (rough) { /* The added term keeps it small where the levels say little. */
        trend.slope = (sums[4] - sums[1] * trend.db) / (sums[3] - sums[1] * trend.octave + 0.2);
    }
    return trend;
}

static void write_levels(const Level *levels, size_t count, double floor, bool rough,
                         double *residuals)
{
    const Trend trend = trend_of(levels, count, floor, rough);
    for (size_t k = 0; k < count; k++) {
        const Level *level = &levels[k];
        const double gain = bs_db_power(-trend.db - trend.slope * (log2(level->hz) - trend.octave));
        const double excess = bs_power_db((gain * level->played + floor) / (level->wanted + floor));
        residuals[k] = bs_robust((level->at_most ? fmax(excess, 0.0) : excess) / level->noise);
    }
}

/* The upper one's level against the lower's, dB, held within 25 either way. */
static double balance_of(double lower, double upper)
{
    const double least = bs_db_power(-25.0) * (lower + upper);
    return bs_power_db((upper + least) / (lower + least));
}

static bool write_balances(const StrokeErrors *errors, const Sound *sound, double *residuals,
                           Arena *arena, Error *error)
{
    const Goals *goals = errors->goals;
    const DampedSines listed = errors->comparison->survey.sines;
    DampedSines sines = {NULL, listed.count};
    for (size_t k = 0; k < goals->matches.count; k++) {
        if (beat_seconds(errors, k) > longest_render) {
            continue;
        }
        if (!sines.items) {
            sines.items = bs_arena_copy(arena, listed.items, listed.count, 0, sizeof(DampedSine));
            if (!bs_arena_ok(arena, error) || !bs_sines_amplitudes(sound, sines, error)) {
                return false;
            }
        }
        const Match *match = &goals->matches.items[k];
        const Reading *readings = errors->comparison->readings + k;
        const LevelRule rule = goals->target->rule;
        residuals[k] = bs_robust(
            (balance_of(bs_sines_mean_power(sines.items + readings[0].modes[0], 1, rule),
                        bs_sines_mean_power(sines.items + readings[1].modes[0], 1, rule)) -
             balance_of(bs_db_power(match[0].db), bs_db_power(match[1].db))) /
            balance_noise);
    }
    return true;
}

bool bs_stroke_errors(const StrokeErrors *errors, const Sound *sound, bool rough, double *residuals,
                      Error *error)
{
    Arena arena = {0};
    const Goals *goals = errors->goals;
    memset(residuals, 0, errors->count * sizeof(double));
    SpanSpectrum played[BS_MOST_SPANS] = {{0}};
    Level *levels = BS_NEW(&arena, Level, errors->count);
    bool ok = bs_arena_ok(&arena, error) && write_balances(errors, sound, residuals, &arena, error);
    for (size_t s = 0; ok && s < errors->span_count; s++) {
        ok = bs_span_spectrum(sound, BS_WINDOW_NUTTALL, s > 0 ? errors->ends[s - 1] : 0.0,
                              errors->ends[s], &played[s], &arena, error);
    }
    for (size_t c = 0, written = goals->matches.count; ok && c < goals->target->rule.channels;
         c++) {
        const size_t count = list_levels(errors, played, c, levels);
        write_levels(levels, count, bs_goal_floor(goals) * bs_db_power(rough ? rough_db : 0.0),
                     rough, residuals + written);
        written += count;
    }
    bs_arena_free(&arena);
    return ok;
}
