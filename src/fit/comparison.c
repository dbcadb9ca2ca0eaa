#include "fit/comparison.h"

#include "audio/analysis/decay.h"
#include "audio/analysis/quantile.h"
#include "audio/sinusoids/sine_search.h"
#include "fit/cents.h"

/* A measured pitch or rate that is less sure than this is not trusted over the listed one. */
static const double sure_cents = 3.0, sure_rate = 0.3;
/* Only what is within this of the strongest, dB, decides how loud a sound is. */
static const double loud_db = -35.0;
/* A free mode beside a partial must be this far under it, dB, not to beat with it. */
static const double masked_db = -25.0;

bool bs_goal_range(const Goals *goals, double low_hz, double high_hz, double edges[2])
{
    edges[0] = fmax(low_hz, goals->top_hz);
    edges[1] = fmin(high_hz, fmin(BS_FIT_TOP_HZ, 0.45 * goals->target->stroke.sound.rate));
    return edges[1] > 1.02 * edges[0];
}

double bs_goal_floor(const Goals *goals)
{
    const FitTarget *target = goals->target;
    double whole = 0.0;
    for (size_t c = 0; c < target->rule.channels; c++) {
        whole += bs_span_power(&target->early, c, 20.0, HUGE_VAL) / (double)target->rule.channels;
    }
    return whole * bs_db_power(BS_FIT_FLOOR);
}

double bs_goal_ceiling(const Goals *goals, size_t channel, double hz)
{
    const SpanSpectrum *early = &goals->target->early;
    double ceiling = bs_span_power_at(early, channel, hz);
    for (const Match *match = goals->matches.items;
         match < goals->matches.items + goals->matches.count; match++) {
        if (fabs(match->sine->hz - hz) < 1.5 * early->lobe_hz) {
            ceiling = fmin(ceiling, match->powers[channel] * bs_db_power(masked_db));
        }
    }
    return ceiling;
}

/* The modes of one cluster of the target, and where they are among the sines that are followed. */
typedef struct {
    size_t match;
    size_t modes[2], count;
    size_t first;
} Group;

static int by_mode(const void *a, const void *b)
{
    const size_t first = ((const Group *)a)->modes[0];
    const size_t second = ((const Group *)b)->modes[0];
    return (first > second) - (first < second);
}

/* The strongest partials choose first. */
static void find_modes(Matches matches, Comparison *comparison, bool *taken, bool *done)
{
    for (size_t turn = 0; turn < matches.count; turn++) {
        size_t next = BS_NONE;
        for (size_t k = 0; k < matches.count; k++) {
            next = !done[k] && (next == BS_NONE || matches.items[k].db > matches.items[next].db)
                       ? k
                       : next;
        }
        const Match *match = &matches.items[next];
        Reading *reading = &comparison->readings[next];
        *reading = (Reading){.hz = NAN, .rate = NAN};
        done[next] = true;
        for (size_t m = 0; m < match->mode_count; m++) {
            const size_t found = bs_match_find(&match->modes[m], &comparison->survey, taken);
            reading->modes[m] = reading->modes[1] = found;
            if (found != BS_NONE) {
                taken[found] = true;
            }
        }
    }
}

static size_t find_groups(const Goals *goals, const Reading *readings, Group *groups)
{
    const Match *matches = goals->matches.items;
    size_t count = 0;
    for (size_t k = 0; k < goals->matches.count; k += 1 + matches[k].beats) {
        const size_t one = readings[k].modes[0];
        const size_t other = readings[k + matches[k].beats].modes[1];
        if (one != BS_NONE && other != BS_NONE) {
            groups[count++] =
                (Group){k, {one < other ? one : other, one < other ? other : one}, 1, 0};
        }
    }
    qsort(groups, count, sizeof(Group), by_mode);
    return count;
}

static void expect(const Goals *goals, const ModeSurvey *survey, Group *group,
                   DampedSines *expected)
{
    const DampedSine lower = survey->sines.items[group->modes[0]];
    const DampedSine upper = survey->sines.items[group->modes[1]];
    const bool split = goals->matches.items[group->match].beats ||
                       upper.hz - lower.hz > bs_unseen_split(lower.rate, goals->seconds);
    const double powers[2] = {bs_sines_mean_power(&lower, 1, goals->target->rule),
                              bs_sines_mean_power(&upper, 1, goals->target->rule)};
    const double share = powers[1] / (powers[0] + powers[1]);
    group->first = expected->count;
    group->count = 1 + split;
    expected->items[expected->count++] =
        split ? (DampedSine){.hz = lower.hz, .rate = lower.rate, .beats = true}
              : (DampedSine){.hz = lower.hz + share * (upper.hz - lower.hz),
                             .rate = lower.rate + share * (upper.rate - lower.rate)};
    if (split) {
        expected->items[expected->count++] = (DampedSine){.hz = upper.hz, .rate = upper.rate};
    }
}

/* From one or two sines that were followed, and what was expected of them. */
static void read_sines(const DampedSine *found, const DampedSine *expected, size_t count,
                       LevelRule rule, size_t channels, Reading *reading)
{
    const size_t louder =
        count == 2 && bs_sines_mean_power(found + 1, 1, rule) > bs_sines_mean_power(found, 1, rule);
    const DampedSine *sine = found + louder;
    const bool sure = bs_error_cents(sine) < sure_cents;
    reading->hz = sine->hz;
    reading->rate = sine->rate;
    reading->bias = sure ? bs_cents_of(sine->hz / expected[louder].hz) : 0.0;
    reading->haste = sine->rate_error < sure_rate * sine->rate
                         ? bs_clamp(sine->rate / expected[louder].rate, 0.25, 4.0)
                         : 1.0;
    for (size_t c = 0; c < channels; c++) {
        reading->powers[c] = bs_sines_power(found, count, c, rule.span);
    }
}

static bool read_matches(const Goals *goals, Comparison *comparison, Error *error)
{
    ModeSurvey *survey = &comparison->survey;
    const size_t matches = goals->matches.count;
    comparison->readings = BS_NEW(&survey->arena, Reading, matches);
    Group *groups = BS_NEW(&survey->arena, Group, matches);
    bool *flags = BS_NEW(&survey->arena, bool, matches + survey->sines.count);
    DampedSines expected = {BS_NEW(&survey->arena, DampedSine, 2 * matches), 0};
    if (!bs_arena_ok(&survey->arena, error) || matches == 0) {
        return !survey->arena.failed;
    }
    find_modes(goals->matches, comparison, flags + matches, flags);
    const size_t count = find_groups(goals, comparison->readings, groups);
    for (size_t g = 0; g < count; g++) {
        expect(goals, survey, &groups[g], &expected);
    }
    DampedSines found;
    if (!bs_sines_follow(&survey->sound, expected, &found, &survey->arena, error)) {
        return false;
    }
    for (const Group *group = groups; group < groups + count; group++) {
        const bool beats = goals->matches.items[group->match].beats;
        for (size_t k = 0; k <= beats; k++) {
            Reading *reading = &comparison->readings[group->match + k];
            const size_t first = group->first + (beats && reading->modes[0] != group->modes[0]);
            read_sines(found.items + first, expected.items + first, beats ? 1 : group->count,
                       goals->target->rule, survey->sound.channels, reading);
        }
    }
    return true;
}

/* A mode that is one with a resonance of the air, as a bar's is with its tube's, cannot be made
 * louder by itself. The other partials are therefore held against it. */
static double offset_of(const Goals *goals, const Comparison *comparison, size_t channel,
                        double *gaps)
{
    size_t count = 0;
    for (size_t k = 0; k < goals->matches.count; k++) {
        const Match *match = &goals->matches.items[k];
        const Reading *reading = &comparison->readings[k];
        if (!isnan(reading->hz) && match->db > loud_db) {
            gaps[count++] = bs_power_db(reading->powers[channel] / match->powers[channel]);
            if (bs_match_has_air(match) && !bs_match_body_mode(match)->acoustic) {
                return gaps[count - 1];
            }
        }
    }
    const bool matched = count > 0;
    for (size_t b = 0; b < BS_BAND_COUNT && !matched; b++) {
        double edges[2];
        if (bs_goal_band(goals, b, edges) && goals->target->bands[b].db > 0.5 * loud_db) {
            gaps[count++] =
                bs_power_db(bs_span_power(&comparison->early, channel, edges[0], edges[1])) -
                bs_power_db(bs_span_power(&goals->target->early, channel, edges[0], edges[1]));
        }
    }
    return count > 0 ? bs_quantile(gaps, count, 0.5) : 0.0;
}

bool bs_compare_render(const WorkingPreset *working, const Goals *goals, Comparison *comparison,
                       Error *error)
{
    const LevelRule rule = goals->target->rule;
    ModeSurvey *survey = &comparison->survey;
    const SurveyRequest request = {goals->mode_count, goals->seconds, false, rule};
    const Preset preset = bs_goal_preset(goals, working);
    if (!bs_mode_survey(working, &preset, request, survey, error) ||
        !read_matches(goals, comparison, error) ||
        !bs_span_spectrum(&survey->sound, goals->target->window, 0.0, rule.span, &comparison->early,
                          &survey->arena, error)) {
        return false;
    }
    double *gaps = BS_NEW(&survey->arena, double, goals->matches.count + BS_BAND_COUNT);
    for (size_t c = 0; gaps && c < rule.channels; c++) {
        comparison->offsets[c] = offset_of(goals, comparison, c, gaps);
    }
    const Sound fitted = bs_fitted_channels(goals->target, survey->sound);
    return bs_arena_ok(&survey->arena, error) &&
           bs_bands_measure(&fitted, comparison->bands, error);
}
