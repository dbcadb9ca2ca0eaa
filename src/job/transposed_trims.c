#include "job/transposed_trims.h"

/* Modes are sought up to here in both bodies, Hz. */
static const double top_hz = 20000.0;
/* A mode's number may rise to twice what it was, and this many more. */
enum { SPARE_MODES = 8 };
enum { T60_DIGITS = 6 };

static size_t smaller(size_t a, size_t b)
{
    return a < b ? a : b;
}

static size_t larger(size_t a, size_t b)
{
    return a > b ? a : b;
}

/* Modes that are like none of the original's lowest are taken for its next ones, in order. */
static void match_modes(ModeOrigins *origins, Arena *arena)
{
    const SampledModes *before = &origins->original.sampled;
    const SampledModes *after = &origins->retuned.sampled;
    const double *criteria = bs_sampled_modes_compare(after, before, arena);
    Matches matches = {0};
    for (size_t k = 0; criteria && k < after->count * before->count; k++) {
        bs_matches_add(&matches,
                       bs_match_by_shape(k / before->count, k % before->count, criteria[k]), arena);
    }
    bs_matches_choose(&matches, arena);
    origins->count = larger(before->count, after->count);
    origins->numbers = BS_NEW(arena, size_t, origins->count);
    for (size_t k = 0; origins->numbers && k < matches.count; k++) {
        origins->numbers[matches.items[k].mode] = matches.items[k].candidate + 1;
    }
    for (size_t m = 0, next = before->count; origins->numbers && m < origins->count; m++) {
        origins->numbers[m] = origins->numbers[m] > 0 ? origins->numbers[m] : ++next;
    }
}

bool bs_mode_origins_find(const BeadSystem *original, const BeadSystem *retuned, size_t part,
                          size_t matched, size_t pitched, ModeOrigins *origins, Arena *arena,
                          Error *error)
{
    *origins = (ModeOrigins){0};
    matched = smaller(matched, BS_MOST_MATCHED_MODES);
    const size_t sought = 2 * matched + SPARE_MODES;
    const OwnModesRequest before = {larger(matched, pitched), top_hz, matched, NULL};
    const OwnModesRequest after = {larger(sought, pitched), top_hz, sought,
                                   &origins->original.sampled};
    if (!bs_own_modes_find(original, part, before, &origins->original, arena, error) ||
        !bs_own_modes_find(retuned, part, after, &origins->retuned, arena, error)) {
        return false;
    }
    match_modes(origins, arena);
    return bs_arena_ok(arena, error);
}

typedef struct {
    ModeOrigins origins;
    const Damping *dampings[2]; /* the original's and the retuned part's */
    List given;
} Transposition;

static const TrimSpec *entry_of(List specs, size_t number)
{
    for (const TrimSpec *spec = specs.items; spec < (const TrimSpec *)specs.items + specs.count;
         spec++) {
        if (spec->mode <= number && number <= bs_trim_spec_last(spec)) {
            return spec;
        }
    }
    return NULL;
}

static double cents_of(const TrimSpec *spec)
{
    return spec && !isnan(spec->cents) ? spec->cents : 0.0;
}

/* The highest mode that both bodies have stands for any above it. With no damping, Q is kept. */
static double transposed_t60(const Transposition *self, const TrimSpec *spec, size_t number)
{
    const OwnModes *modes[2] = {&self->origins.original, &self->origins.retuned};
    size_t numbers[2] = {bs_mode_origin(&self->origins, number), number};
    if (numbers[0] > modes[0]->count || numbers[1] > modes[1]->count) {
        numbers[0] = numbers[1] = smaller(modes[0]->count, modes[1]->count);
    }
    if (isnan(spec->t60) || numbers[0] == 0) {
        return spec->t60;
    }
    double omegas[2];
    double rates[2];
    for (size_t k = 0; k < 2; k++) {
        omegas[k] = modes[k]->omegas[numbers[k] - 1] * exp2(cents_of(spec) / 1200.0);
        rates[k] = bs_damping_rate(self->dampings[k], omegas[k]);
    }
    const double t60 = spec->t60 * (rates[0] > 0.0 && rates[1] > 0.0 ? rates[0] / rates[1]
                                                                     : omegas[0] / omegas[1]);
    return bs_round_digits(fmax(BS_MIN_TRIM_T60, fmin(t60, BS_MAX_TRIM_T60)), T60_DIGITS);
}

/* Gives the modes from `first` to `last` an entry's values. They join the list's last entry if that
 * came from the same one and no decay time sets them apart. */
static void append(const Transposition *self, const TrimSpec *spec, size_t first, size_t last,
                   List *list)
{
    TrimSpec *next = (TrimSpec *)list->items + list->count;
    if (list->count > 0 && isnan(spec->t60) && bs_trim_spec_last(next - 1) + 1 == first &&
        entry_of(self->given, bs_mode_origin(&self->origins, first - 1)) == spec) {
        next[-1].last = last;
        return;
    }
    *next = *spec;
    next->mode = first;
    next->last = last > first ? last : BS_NONE;
    next->t60 = transposed_t60(self, spec, first);
    list->count++;
}

static bool rewrite(const Transposition *self, List *list, bool *reordered, Arena *arena,
                    Error *error)
{
    const size_t count = self->origins.count;
    *list = (List){BS_NEW(arena, TrimSpec, count + self->given.count), 0};
    for (size_t number = 1; list->items && number <= count; number++) {
        const TrimSpec *spec = entry_of(self->given, bs_mode_origin(&self->origins, number));
        *reordered = *reordered || cents_of(spec) != cents_of(entry_of(self->given, number));
        if (spec) {
            append(self, spec, number, number, list);
        }
    }
    for (size_t t = 0; list->items && t < self->given.count; t++) {
        const TrimSpec *spec = (const TrimSpec *)self->given.items + t;
        if (bs_trim_spec_last(spec) > count) {
            append(self, spec, larger(spec->mode, count + 1), bs_trim_spec_last(spec), list);
        }
    }
    return bs_arena_ok(arena, error);
}

/* The highest mode that is worth matching. An entry that runs on beyond the most that can be needs
 * only its start. */
static size_t highest_named(List specs)
{
    size_t highest = 1;
    for (size_t t = 0; t < specs.count; t++) {
        const TrimSpec *spec = (const TrimSpec *)specs.items + t;
        const size_t last = bs_trim_spec_last(spec);
        const size_t named = last <= BS_MOST_MATCHED_MODES ? last : spec->mode;
        highest = named <= BS_MOST_MATCHED_MODES ? larger(highest, named) : highest;
    }
    return highest;
}

static size_t highest_decay(List specs)
{
    size_t highest = 0;
    for (size_t t = 0; t < specs.count; t++) {
        const TrimSpec *spec = (const TrimSpec *)specs.items + t;
        highest = isnan(spec->t60) ? highest : larger(highest, spec->mode);
    }
    return highest;
}

bool bs_trims_transpose(const BeadSystem *original, const BeadSystem *retuned, size_t part,
                        List given, List *transposed, bool *reordered, Arena *arena, Error *error)
{
    Arena scratch = {0};
    Transposition self = {
        .dampings = {&original->parts[part].damping, &retuned->parts[part].damping},
        .given = given};
    const bool ok = bs_mode_origins_find(original, retuned, part, highest_named(given) + 1,
                                         highest_decay(given), &self.origins, &scratch, error) &&
                    rewrite(&self, transposed, reordered, arena, error);
    bs_arena_free(&scratch);
    return ok;
}
