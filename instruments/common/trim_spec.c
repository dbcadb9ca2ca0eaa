#include "instruments/common/trim_spec.h"

enum { MOST_GAINS = 1000 };

static const Param gain_item = {.key = "gain",
                                .kind = BS_NUMBER,
                                .unit = BS_DECIBEL,
                                .min = BS_MIN_TRIM_GAIN,
                                .max = BS_MAX_TRIM_GAIN};

static const Param gain_forms[] = {
    {BS_QUANTITY(TrimGain, all, BS_DECIBEL, BS_MIN_TRIM_GAIN, BS_MAX_TRIM_GAIN),
     .help = "For every pickup."},
    {BS_LIST_OF(TrimGain, each, double, &gain_item, 1, MOST_GAINS),
     .help = "For each pickup in order; any that follow get 0 dB."},
    {0},
};

static const Param members[] = {
    {BS_KEY(TrimSpec, mode, BS_COUNT), .min = 1, .max = BS_MAX_TRIMMED_MODE, .required = true,
     .help = "One of the body's own modes in a vacuum, at the preset's own note. `beadsynth modes` "
             "gives the number as the owner."},
    {BS_KEY(TrimSpec, last, BS_COUNT), .min = 1, .max = BS_MAX_TRIMMED_MODE,
     .help = "Extends the entry to all the modes up to this one."},
    {BS_QUANTITY(TrimSpec, cents, BS_PLAIN, -BS_MAX_TRIM_CENTS, BS_MAX_TRIM_CENTS),
     .help = "Moves its pitch."},
    {BS_QUANTITY(TrimSpec, t60, BS_SECOND, BS_MIN_TRIM_T60, BS_MAX_TRIM_T60),
     .help = "Its time to fall by 60 dB, in place of what the damping and the air give."},
    {BS_KEY(TrimSpec, gain, BS_EITHER), .members = gain_forms,
     .help = "How much louder the pickups hear it. Its motion is unchanged."},
    {0},
};

const Param bs_trim_item = {.key = "trim", .kind = BS_OBJECT, .members = members};

static double factor_of(double decibels)
{
    return isnan(decibels) ? 1.0 : pow(10.0, decibels / 20.0);
}

static Trim trim_of(const TrimSpec *spec, Arena *arena)
{
    const List each = spec->gain.each;
    double *gains = BS_NEW(arena, double, each.count);
    for (size_t g = 0; gains && g < each.count; g++) {
        gains[g] = factor_of(((const double *)each.items)[g]);
    }
    return (Trim){.first = spec->mode,
                  .last = bs_trim_spec_last(spec),
                  .pitch = isnan(spec->cents) ? 1.0 : exp2(spec->cents / 1200.0),
                  .rate = isnan(spec->t60) ? 0.0 : BS_T60_NEPERS / spec->t60,
                  .gains = gains,
                  .gain_count = each.count,
                  .other_gain = factor_of(spec->gain.all)};
}

static int compare_trims(const void *left, const void *right)
{
    const Trim *a = left;
    const Trim *b = right;
    return (a->first > b->first) - (a->first < b->first);
}

static bool refuse_repeat(List specs, size_t number, Error *error)
{
    const TrimSpec *all = specs.items;
    size_t entries[2] = {0, 0};
    for (size_t t = 0, found = 0; t < specs.count && found < 2; t++) {
        if (all[t].mode <= number && number <= bs_trim_spec_last(&all[t])) {
            entries[found++] = t;
        }
    }
    return BS_FAIL(error, BS_BAD_INPUT,
                   "instrument.trim.%zu names mode %zu, as trim.%zu does; expected one entry for "
                   "each mode",
                   entries[1], number, entries[0]);
}

bool bs_trim_specs_resolve(List specs, Trims *trims, Arena *arena, Error *error)
{
    *trims = (Trims){0};
    if (specs.count == 0) {
        return true;
    }
    Trim *items = BS_NEW(arena, Trim, specs.count);
    for (size_t t = 0; items && t < specs.count; t++) {
        items[t] = trim_of((const TrimSpec *)specs.items + t, arena);
        if (items[t].last < items[t].first) {
            return BS_FAIL(error, BS_BAD_INPUT,
                           "instrument.trim.%zu.last is %zu; expected at least its mode, %zu", t,
                           items[t].last, items[t].first);
        }
    }
    if (!items || arena->failed) {
        return BS_FAIL_MEMORY(error);
    }
    qsort(items, specs.count, sizeof(Trim), compare_trims);
    for (size_t t = 1; t < specs.count; t++) {
        if (items[t].first <= items[t - 1].last) {
            return refuse_repeat(specs, items[t].first, error);
        }
    }
    *trims = (Trims){items, specs.count};
    return true;
}
