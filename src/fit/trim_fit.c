#include "fit/trim_fit.h"

#include "audio/analysis/decay.h"
#include "fit/cents.h"
#include "instruments/common/trim_spec.h"

enum { MOST_PASSES = 5, MOST_TRIMS = 400, THIRDS = 3 * BS_BAND_COUNT };

/* A smaller error is left. */
static const double close_cents = 0.2, close_db = 0.4, close_decay = 0.03;
static const double close_band_db = 0.7;
/* A mode that needs more gain lies on a node, and would be far too loud under another stroke. */
static const double most_gain = 45.0, most_band_gain = 18.0, least_gain = -80.0;
/* A pickup with no channel to be fitted to keeps this much of its difference from the others, dB.
 */
static const double widest_image = 6.0;

typedef struct {
    size_t part, mode, last; /* `last` is BS_NONE for one mode */
    double cents, t60;       /* the second is NAN if the damping's stands */
    double gains[BS_MAX_KEPT_CHANNELS];
    /* A mode that shares its sound with another answers its gain too strongly. The share of an
     * error that is corrected is halved whenever the last correction overshot. */
    double last_excess;
    int halvings;
} Correction;

typedef struct {
    WorkingPreset *working;
    const Goals *goals;
    const Comparison *comparison;
    size_t channels; /* of a render */
    Correction trims[MOST_TRIMS];
    size_t count;
    size_t band_firsts[BS_MAX_PARTS][THIRDS + 1]; /* the first mode of each third of an octave */
    bool changed;
} Trimmer;

/* NULL if there is no room, or the mode cannot be trimmed. */
static Correction *trim_of(Trimmer *trimmer, size_t part, size_t mode, size_t last)
{
    for (Correction *trim = trimmer->trims; trim < trimmer->trims + trimmer->count; trim++) {
        if (trim->part == part && trim->mode == mode) {
            return trim;
        }
    }
    if (mode == BS_NONE || trimmer->count == MOST_TRIMS ||
        !bs_working_fits(trimmer->working, part)) {
        return NULL;
    }
    trimmer->trims[trimmer->count] =
        (Correction){.part = part, .mode = mode, .last = last, .t60 = NAN};
    return &trimmer->trims[trimmer->count++];
}

static Correction *trim_of_mode(Trimmer *trimmer, const ListedMode *mode)
{
    const bool in_band = mode->own != BS_NONE && mode->own >= trimmer->band_firsts[mode->part][0];
    return in_band ? NULL : trim_of(trimmer, mode->part, mode->own, BS_NONE);
}

/* `excess` is how much too loud it is in each fitted channel, and `powers` is what it has in every
 * channel. The others are brought near the fitted ones. */
static void correct_gains(Trimmer *trimmer, Correction *trim, const double *excess,
                          const double *powers, double close, double most)
{
    const size_t fitted = trimmer->goals->target->rule.channels;
    double changes[BS_MAX_KEPT_CHANNELS] = {0};
    double mean_change = 0.0;
    double mean_db = 0.0;
    trim->halvings +=
        excess[0] * trim->last_excess < -0.4 * pow(trim->last_excess, 2) && fabs(excess[0]) > close;
    trim->last_excess = excess[0];
    for (size_t c = 0; c < fitted; c++) {
        const double gain =
            bs_clamp(trim->gains[c] - ldexp(excess[c], -trim->halvings), least_gain, most);
        changes[c] = fabs(gain - trim->gains[c]) > close ? gain - trim->gains[c] : 0.0;
        mean_change += changes[c] / (double)fitted;
        mean_db += bs_power_db(powers[c]) / (double)fitted;
        trimmer->changed = trimmer->changed || changes[c] != 0.0;
    }
    for (size_t c = fitted; c < trimmer->channels; c++) {
        const double over = bs_power_db(powers[c]) - mean_db - widest_image;
        changes[c] = mean_change - bs_clamp(over, 0.0, fmax(mean_change, 0.0));
    }
    for (size_t c = 0; c < trimmer->channels; c++) {
        trim->gains[c] = bs_clamp(trim->gains[c] + changes[c], least_gain, most);
    }
}

/* Where the air shares a mode among parts, its owner moves it by only its own share. `mode` gets
 * the pitch that it should then have. */
static void correct_mode(Trimmer *trimmer, const Match *match, const Reading *reading,
                         ListedMode *mode)
{
    Correction *trim = trim_of_mode(trimmer, mode);
    if (!trim) {
        return;
    }
    const double cents = bs_cents_of(match->sine->hz / mode->hz) - reading->bias;
    const double slower = mode->rate * reading->haste / match->sine->rate;
    if (fabs(cents) > close_cents || (match->mode_count == 2 && trim->cents != 0.0)) {
        trim->cents = bs_clamp(trim->cents + cents / fmax(mode->share, 0.6), -600.0, 600.0);
        mode->hz *= bs_ratio_of(cents);
        trimmer->changed = trimmer->changed || fabs(cents) > close_cents;
    }
    if (fabs(log(slower)) > fmax(close_decay, match->sine->rate_error / match->sine->rate)) {
        const double t60 = isnan(trim->t60) ? BS_T60_NEPERS / mode->rate : trim->t60;
        trim->t60 = bs_clamp(t60 * slower, 1e-3, 1e3);
        trimmer->changed = true;
    }
    /* The level is that which it will have at its new rate, in the middle of the span. */
    const FitTarget *target = trimmer->goals->target;
    const double gained = (reading->rate - match->sine->rate) * target->rule.span * 10.0 / M_LN10;
    double excess[BS_MAX_KEPT_CHANNELS] = {0};
    for (size_t c = 0; c < target->rule.channels; c++) {
        excess[c] = bs_power_db(reading->powers[c] / match->powers[c]) -
                    trimmer->comparison->offsets[c] + bs_clamp(0.8 * gained, -10.0, 10.0);
    }
    correct_gains(trimmer, trim, excess, reading->powers, close_db, most_gain);
}

static bool is_matched(const Trimmer *trimmer, size_t mode)
{
    bool matched = false;
    for (size_t k = 0; k < trimmer->goals->matches.count; k++) {
        const Reading *reading = &trimmer->comparison->readings[k];
        matched = matched || reading->modes[0] == mode || reading->modes[1] == mode;
    }
    return matched;
}

/* A mode that has no partial is made no louder than the recording is at its pitch. */
static void quieten(Trimmer *trimmer, const Cluster *cluster)
{
    const Goals *goals = trimmer->goals;
    const ModeSurvey *survey = &trimmer->comparison->survey;
    const bool whole = !is_matched(trimmer, cluster->first) &&
                       !is_matched(trimmer, cluster->first + cluster->count - 1);
    for (size_t m = cluster->first; m < cluster->first + cluster->count; m++) {
        double powers[BS_MAX_KEPT_CHANNELS] = {0};
        double excess[BS_MAX_KEPT_CHANNELS] = {0};
        double most = 0.0;
        for (size_t c = 0; c < trimmer->channels; c++) {
            powers[c] = bs_sines_power(survey->sines.items + (whole ? cluster->first : m),
                                       whole ? cluster->count : 1, c, goals->target->rule.span);
        }
        for (size_t c = 0; c < goals->target->rule.channels; c++) {
            const double allowed = bs_goal_ceiling(goals, c, cluster->hz) + bs_goal_floor(goals);
            excess[c] =
                fmax(0.0, bs_power_db(powers[c] / allowed) - trimmer->comparison->offsets[c]);
            most = fmax(most, excess[c]);
        }
        Correction *trim =
            most > 3.0 && !is_matched(trimmer, m) ? trim_of_mode(trimmer, &survey->modes[m]) : NULL;
        if (trim) {
            correct_gains(trimmer, trim, excess, powers, 0.0, 0.0);
        }
    }
}

/* The part of a third of an octave that counts, Hz. False if there is none. */
static bool band_edges(const Goals *goals, size_t band, double edges[2])
{
    const double low = goals->target->bands[0].hz * M_SQRT1_2 * exp2((double)band / 3.0);
    return bs_goal_range(goals, band > 0 ? low : 20.0, low * exp2(1.0 / 3.0), edges);
}

/* How much too loud an octave band is in a channel, dB; NAN if it does not count. */
static double band_excess(const Trimmer *trimmer, size_t band, size_t channel)
{
    const Goals *goals = trimmer->goals;
    double edges[2];
    if (band >= BS_BAND_COUNT || !bs_goal_band(goals, band, edges)) {
        return NAN;
    }
    const double floor = bs_goal_floor(goals);
    const double played = bs_span_power(&trimmer->comparison->early, channel, edges[0], edges[1]) *
                          bs_db_power(-trimmer->comparison->offsets[channel]);
    const double recorded = bs_span_power(&goals->target->early, channel, edges[0], edges[1]);
    const double excess = bs_power_db((played + floor) / (recorded + floor));
    return bs_goal_is_noise(goals, band) ? fmax(excess, 0.0) : excess;
}

/* The thirds take the octaves' errors by interpolation, which keeps the gains smooth. It is
 * limited, so that an octave that cannot be matched does not spoil its neighbour. */
static void correct_band(Trimmer *trimmer, size_t part, size_t third)
{
    const size_t *firsts = trimmer->band_firsts[part] + third;
    double edges[2];
    Correction *trim = band_edges(trimmer->goals, third, edges) && firsts[1] > firsts[0]
                           ? trim_of(trimmer, part, firsts[0], firsts[1] - 1)
                           : NULL;
    double powers[BS_MAX_KEPT_CHANNELS] = {0};
    double excess[BS_MAX_KEPT_CHANNELS] = {0};
    for (size_t c = 0; trim && c < trimmer->channels; c++) {
        powers[c] = bs_span_power(&trimmer->comparison->early, c, edges[0], edges[1]);
    }
    for (size_t c = 0; trim && c < trimmer->goals->target->rule.channels; c++) {
        const double own = band_excess(trimmer, third / 3, c);
        const double beside = band_excess(trimmer, third / 3 + third % 3 - 1, c);
        const double lean =
            isnan(beside) ? 0.0 : bs_clamp((beside - own) / 3.0, -0.5 * fabs(own), 0.5 * fabs(own));
        excess[c] = isnan(own) ? 0.0 : own + lean;
    }
    if (trim) {
        correct_gains(trimmer, trim, excess, powers, close_band_db, most_band_gain);
    }
}

static void correct(Trimmer *trimmer)
{
    const Goals *goals = trimmer->goals;
    const ModeSurvey *survey = &trimmer->comparison->survey;
    trimmer->changed = false;
    for (size_t k = 0; k < goals->matches.count; k++) {
        Match *match = &goals->matches.items[k];
        const Reading *reading = &trimmer->comparison->readings[k];
        for (size_t m = 0; m < match->mode_count && !isnan(reading->hz); m++) {
            match->modes[m] = survey->modes[reading->modes[m]];
            correct_mode(trimmer, match, reading, &match->modes[m]);
        }
    }
    for (size_t k = 0; k < survey->clusters.count; k++) {
        quieten(trimmer, &survey->clusters.items[k]);
    }
    for (size_t k = 0; k < bs_member_part_count(&trimmer->working->preset.instrument) * THIRDS;
         k++) {
        correct_band(trimmer, k / THIRDS, k % THIRDS);
    }
}

/* The bands start after the last mode that is listed under them. */
static bool find_bands(Trimmer *trimmer, Error *error)
{
    const WorkingPreset *working = trimmer->working;
    const ModeSurvey *survey = &trimmer->comparison->survey;
    Scene *scene = bs_working_scene(working, &working->preset, error);
    bool ok = scene != NULL;
    for (size_t part = 0; ok && part < bs_member_part_count(&working->preset.instrument); part++) {
        size_t *firsts = trimmer->band_firsts[part];
        firsts[0] = 1;
        for (size_t m = 0; m < survey->sines.count; m++) {
            const ListedMode *mode = &survey->modes[m];
            const bool under = mode->hz < trimmer->goals->top_hz || is_matched(trimmer, m);
            firsts[0] =
                mode->part == part && under && mode->own >= firsts[0] ? mode->own + 1 : firsts[0];
        }
        for (size_t b = 0; ok && b < THIRDS; b++) {
            double edges[2];
            size_t below = 0;
            ok = !band_edges(trimmer->goals, b, edges) || !bs_working_fits(working, part) ||
                 bs_own_modes_below(scene, part, edges[1], &below, error);
            firsts[b + 1] = below + 1 > firsts[b] ? below + 1 : firsts[b];
        }
    }
    bs_scene_destroy(scene);
    return ok;
}

static double rounded(double value, double unit)
{
    return round(value / unit) == 0.0 ? NAN : bs_round_digits(round(value / unit) * unit, 9);
}

/* False if it changes nothing. Pickups beyond those that are measured take the last one's gain. */
static bool write_trim(const Trimmer *trimmer, const Correction *trim, TrimSpec *spec, Arena *arena)
{
    const size_t pickups = trimmer->working->preset.pickups.count;
    double *gains = BS_NEW(arena, double, pickups);
    bool alike = true;
    for (size_t p = 0; gains && p < pickups; p++) {
        gains[p] =
            round(10.0 * trim->gains[p < trimmer->channels ? p : trimmer->channels - 1]) / 10.0 +
            0.0;
        alike = alike && gains[p] == gains[0];
    }
    *spec = (TrimSpec){.mode = trim->mode,
                       .last = trim->last == trim->mode ? BS_NONE : trim->last,
                       .cents = rounded(trim->cents, 0.001),
                       .t60 = isnan(trim->t60) ? NAN : bs_round_digits(trim->t60, 4),
                       .gain = {alike ? rounded(trim->gains[0], 0.1) : NAN,
                                alike ? (List){0} : (List){gains, pickups}}};
    return !(alike && isnan(spec->cents) && isnan(spec->t60) && isnan(spec->gain.all));
}

static int by_mode(const void *a, const void *b)
{
    const size_t first = ((const TrimSpec *)a)->mode;
    const size_t second = ((const TrimSpec *)b)->mode;
    return (first > second) - (first < second);
}

static size_t write_trims(const Trimmer *trimmer)
{
    WorkingPreset *working = trimmer->working;
    size_t total = 0;
    for (size_t part = 0; part < bs_member_part_count(&working->preset.instrument); part++) {
        TrimSpec *specs = BS_NEW(&working->arena, TrimSpec, trimmer->count);
        size_t count = 0;
        for (size_t t = 0; specs && t < trimmer->count; t++) {
            count += trimmer->trims[t].part == part &&
                     write_trim(trimmer, &trimmer->trims[t], &specs[count], &working->arena);
        }
        if (count > 0) {
            qsort(specs, count, sizeof(TrimSpec), by_mode);
        }
        if (bs_working_fits(working, part)) {
            bs_working_body(working, part)->trim = (List){count > 0 ? specs : NULL, count};
        }
        total += count;
    }
    return total;
}

bool bs_trim_fit(WorkingPreset *working, const Goals *goals, Comparison *comparison, size_t *count,
                 Error *error)
{
    Arena arena = {0};
    Trimmer *trimmer = BS_NEW(&arena, Trimmer, 1);
    bool ok = bs_arena_ok(&arena, error);
    if (ok) {
        trimmer->working = working;
        trimmer->goals = goals;
        trimmer->comparison = comparison;
        trimmer->channels = comparison->survey.sound.channels;
        trimmer->changed = true;
        ok = find_bands(trimmer, error);
    }
    for (int pass = 0; ok && trimmer->changed && pass < MOST_PASSES; pass++) {
        ok = pass == 0 || bs_compare_render(working, goals, comparison, error);
        if (ok) {
            correct(trimmer);
            *count = write_trims(trimmer);
            ok = bs_arena_ok(&working->arena, error);
        }
    }
    bs_arena_free(&arena);
    return ok;
}
