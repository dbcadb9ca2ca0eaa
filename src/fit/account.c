#include "fit/account.h"

#include "audio/analysis/decay.h"
#include "fit/cents.h"

/* What is fainter than this, dB, does not count in a misfit. */
static const double counted_db = -40.0;

static const Measurement absent = {NAN, NAN, NAN};

static Sound copy_of(const FitTarget *target, const Sound *sound, Arena *arena)
{
    Sound copy = bs_fitted_channels(target, *sound);
    for (size_t c = 0; c < copy.channels; c++) {
        copy.samples[c] = bs_arena_copy(arena, copy.samples[c], copy.length, 0, sizeof(float));
    }
    return copy;
}

static void account_bands(FitResult *result, FitStage stage, const Band *bands)
{
    /* A render may reach higher than the recording can. */
    double share = 1.0;
    for (size_t b = 0; b < BS_BAND_COUNT && stage != BS_RECORDED; b++) {
        share -= isnan(result->bands[b][BS_RECORDED].db) && !isnan(bands[b].db)
                     ? bs_db_power(bands[b].db)
                     : 0.0;
    }
    for (size_t b = 0; b < BS_BAND_COUNT; b++) {
        result->bands[b][stage] =
            (Measurement){bands[b].hz, bands[b].db - bs_power_db(fmax(share, 1e-3)), bands[b].t60};
    }
}

void bs_account_target(FitResult *result, const FitTarget *target, bool by_bands)
{
    result->onset = target->stroke.onset;
    result->seconds = target->seconds;
    result->by_bands = by_bands;
    result->recorded = copy_of(target, &target->stroke.sound, &result->arena);
    result->partials = BS_NEW(&result->arena, FittedPartial, target->sines.count);
    result->partial_count = result->partials && !by_bands ? target->sines.count : 0;
    for (size_t p = 0; p < result->partial_count; p++) {
        const DampedSine *sine = &target->sines.items[p];
        const double power = bs_sines_mean_power(sine, 1, target->rule);
        const Measurement own = {sine->hz, bs_power_db(power / target->clusters.strongest),
                                 BS_T60_NEPERS / sine->rate};
        result->partials[p] = (FittedPartial){{own, absent, absent, absent}, false, NULL, BS_NONE};
    }
    account_bands(result, BS_RECORDED, target->bands);
    result->misfits[BS_RECORDED] = (Misfit){0.0, 0.0, 0.0, 1.0};
}

typedef struct {
    double sums[3], counts[3];
    double worst;
} Squares;

static void add_squares(Squares *squares, const Measurement stages[BS_FIT_STAGES], FitStage stage)
{
    const Measurement wanted = stages[BS_RECORDED];
    const double errors[] = {bs_fit_cents(stages, stage), stages[stage].db - wanted.db,
                             log(stages[stage].t60 / wanted.t60)};
    for (size_t k = 0; k < BS_COUNT_OF(errors) && wanted.db > counted_db; k++) {
        squares->sums[k] += isnan(errors[k]) ? 0.0 : errors[k] * errors[k];
        squares->counts[k] += !isnan(errors[k]);
        squares->worst = fmax(squares->worst, fabs(errors[0]));
    }
}

static Misfit misfit_of(const FitResult *result, FitStage stage)
{
    Squares squares = {.worst = NAN};
    for (size_t p = 0; p < result->partial_count; p++) {
        add_squares(&squares, result->partials[p].stages, stage);
    }
    for (size_t b = 0; b < BS_BAND_COUNT && result->by_bands; b++) {
        add_squares(&squares, result->bands[b], stage);
    }
    return (Misfit){result->by_bands ? NAN : sqrt(squares.sums[0] / squares.counts[0]),
                    result->by_bands ? NAN : squares.worst,
                    sqrt(squares.sums[1] / squares.counts[1]),
                    exp(sqrt(squares.sums[2] / squares.counts[2]))};
}

/* A match that stands for a pair is reported with the louder, by the error of the two together. */
static void account_match(FittedPartial *partial, FitStage stage, const Goals *goals,
                          const Comparison *comparison, size_t index)
{
    const Match *match = &goals->matches.items[index];
    const Reading *reading = &comparison->readings[index];
    double played = 0.0;
    double wanted = 0.0;
    for (size_t c = 0; c < goals->target->rule.channels; c++) {
        played += reading->powers[c] * bs_db_power(-comparison->offsets[c]);
        wanted += match->powers[c];
    }
    partial->stages[stage] =
        isnan(reading->hz)
            ? absent
            : (Measurement){reading->hz,
                            partial->stages[BS_RECORDED].db + bs_power_db(played / wanted),
                            BS_T60_NEPERS / reading->rate};
}

static void name_mode(FitResult *result, FittedPartial *partial, const WorkingPreset *working,
                      const Match *match)
{
    const ListedMode *mode = bs_match_body_mode(match);
    const char *part =
        mode->part == BS_NONE ? NULL : bs_member_at(&working->preset.instrument, mode->part).name;
    partial->paired = true;
    partial->mode = mode->own;
    partial->part = part ? bs_arena_print(&result->arena, "%s", part) : NULL;
}

void bs_account_stage(FitResult *result, FitStage stage, const WorkingPreset *working,
                      const Goals *goals, const Comparison *comparison)
{
    for (size_t k = 0; k < goals->matches.count && result->partials; k++) {
        const Match *match = &goals->matches.items[k];
        FittedPartial *partial = &result->partials[match->sine - goals->target->sines.items];
        account_match(partial, stage, goals, comparison, k);
        if (stage == BS_AFTER) {
            name_mode(result, partial, working, match);
        }
    }
    account_bands(result, stage, comparison->bands);
    if (stage != BS_AFTER) {
        result->misfits[stage] = misfit_of(result, stage);
        return;
    }
    for (size_t p = 0; p < result->partial_count; p++) {
        Measurement *before = &result->partials[p].stages[BS_BEFORE];
        *before = result->partials[p].paired ? *before : absent;
    }
    result->misfits[BS_BEFORE] = misfit_of(result, BS_BEFORE);
    result->misfits[stage] = misfit_of(result, stage);
}

List bs_account_numbers(FitResult *result, Preset *preset)
{
    const List numbers = bs_preset_numbers(preset, "", &result->arena);
    FitChange *values = BS_NEW(&result->arena, FitChange, numbers.count);
    for (size_t n = 0; values && n < numbers.count; n++) {
        const SpecNumber *number = (const SpecNumber *)numbers.items + n;
        values[n] = (FitChange){number->path, NAN, *number->value, number->param->unit};
    }
    return (List){values, values ? numbers.count : 0};
}

void bs_account_changes(FitResult *result, List before, WorkingPreset *working)
{
    const List after = bs_account_numbers(result, &working->preset);
    result->changes = after.items;
    for (size_t n = 0; n < after.count; n++) {
        FitChange change = result->changes[n];
        /* The table of a place gives its second coordinate in degrees, whatever the body. */
        change.unit =
            !working->polar && strcmp(change.path, "play.0.at.1") == 0 && change.unit == BS_DEGREE
                ? BS_PLAIN
                : change.unit;
        for (const FitChange *old = before.items; old < (FitChange *)before.items + before.count;
             old++) {
            change.from = strcmp(old->path, change.path) == 0 ? old->to : change.from;
        }
        if (!(fabs(change.to - change.from) <= 2e-6 * fabs(change.to))) {
            result->changes[result->change_count++] = change;
        }
    }
}
