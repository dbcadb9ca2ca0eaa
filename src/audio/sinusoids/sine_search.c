#include "audio/sinusoids/sine_search.h"

#include "audio/analysis/partials.h"
#include "audio/analysis/peaks.h"
#include "audio/analysis/quantile.h"
#include "audio/sinusoids/group_estimate.h"
#include "audio/sinusoids/hum.h"
#include "audio/sinusoids/settled_sound.h"
#include "base/complex_number.h"

#include <math.h>
#include <stdlib.h>

enum { SWEEPS = 3 };

/* What a sine needs to be reported, to be kept as a neighbour of others, and to be there at all. */
static const double least_clarity = 25.0, least_signal_to_noise = 35.0, least_audible = 5.0;
static const double great_prominence = 19.5;                 /* dB */
static const double faintest = 1e-6, faintest_nearby = 3e-5; /* as ratios of powers */
static const double widest_beat = 2.0 * M_PI * 10.0;         /* rad/s */
static const double lowest_omega = 2.0 * M_PI * 20.0;        /* rad/s */
static const double least_rate = 1e-3, most_rate = 400.0;    /* 1/s */
static const double most_growth = 4.0; /* from a skipped stretch back to the onset, nepers */
static const double ranking_seconds = 2.0;

/* How far from its expected frequency a sine is looked for, and is likely to be: 35 and 8 cents. */
static const double follow_reach = 0.02, follow_likely = 0.0046;

typedef struct {
    SettledSound settled;
    Baseband *band;
    SineGroups groups;
    size_t capacity;
    Arena arena;
} Search;

static bool search_begin(Search *search, const Sound *sound, double skip, size_t capacity,
                         Error *error)
{
    search->capacity = capacity;
    search->groups.items = BS_NEW(&search->arena, SineGroup, capacity);
    const bool ok = bs_arena_ok(&search->arena, error) &&
                    bs_settled_sound_begin(&search->settled, sound, skip, error);
    search->band = search->settled.band;
    return ok;
}

static void search_end(Search *search)
{
    bs_settled_sound_end(&search->settled);
    bs_arena_free(&search->arena);
}

/* The sine as it was at the onset, before any stretch that was skipped. */
static DampedSine sine_of(const Search *search, const GroupMember *member)
{
    const SettledSound *settled = &search->settled;
    DampedSine sine = {.hz = bs_member_omega(member) / (2.0 * M_PI),
                       .rate = fmax(bs_member_rate(member), least_rate),
                       .rate_error = creal(member->error)};
    /* Partials do not glide quite alike, and one that dies before the glide shows that most. */
    const double unshared = 0.05 * settled->depth * sine.rate / (sine.rate + settled->rate);
    sine.hz_error = hypot(cimag(member->error) / (2.0 * M_PI), unshared * sine.hz);
    const double complex growth = cexp(bs_complex(fmin(sine.rate * settled->start, most_growth),
                                                  -bs_member_omega(member) * settled->start));
    for (size_t c = 0; c < BS_MAX_KEPT_CHANNELS; c++) {
        sine.amplitudes[c] = growth * member->amplitudes[c];
    }
    return sine;
}

static double linewidth(const Search *search, const GroupMember *member)
{
    return fmax(bs_member_rate(member), 2.0 / search->band->spectrum->duration);
}

/* Whether `member` lies on the line of a stronger sine, or on the stretch that it glides over. */
static bool is_sideband(const Search *search, size_t own, const GroupMember *member)
{
    for (size_t g = 0; g < search->groups.count; g++) {
        const SineGroup *group = &search->groups.items[g];
        for (size_t m = 0; g != own && m < group->count; m++) {
            const GroupMember *other = &group->members[m];
            const double reach = 2.0 * fmax(linewidth(search, other), linewidth(search, member));
            const double offset = bs_member_omega(member) - bs_member_omega(other);
            if (offset > fmin(group->glide, 0.0) - reach &&
                offset < fmax(group->glide, 0.0) + reach && other->explained > member->explained) {
                return true;
            }
        }
    }
    return false;
}

/* A room scatters a short partial, which then fits badly however far it stands out. */
static bool suffices(const GroupMember *member, double ratio, double least)
{
    return ratio >= (member->prominent ? least_audible : least);
}

/* Drops the sines of a group that cannot be partials. */
static void prune(Search *search, size_t own)
{
    SineGroup *group = &search->groups.items[own];
    for (size_t m = group->count; m-- > 0;) {
        const GroupMember *member = &group->members[m];
        const double omega = bs_member_omega(member);
        if (!suffices(member, member->signal_to_noise, least_signal_to_noise) ||
            omega < lowest_omega || bs_member_rate(member) > fmin(most_rate, omega / 6.0) ||
            is_sideband(search, own, member)) {
            group->members[m] = group->members[--group->count];
        }
    }
}

/* Two sines that are too far apart to beat are measured separately from then on. */
static void separate(Search *search, size_t own)
{
    SineGroup *group = &search->groups.items[own];
    if (group->count == 2 && search->groups.count < search->capacity &&
        cimag(group->members[1].pole - group->members[0].pole) > widest_beat) {
        search->groups.items[search->groups.count++] = bs_sine_group_single(group, 1);
        group->count = 1;
    }
}

/* Heights count against pink noise, so that a crowd of high modes cannot displace the low ones. */
static int by_height(const void *a, const void *b)
{
    const Peak *first = a;
    const Peak *second = b;
    const double difference = second->height - first->height - 10.0 * log10(second->hz / first->hz);
    return (difference > 0.0) - (difference < 0.0);
}

static bool is_known(const Search *search, const Peak *peak)
{
    for (size_t g = 0; g < search->groups.count; g++) {
        const SineGroup *group = &search->groups.items[g];
        for (size_t m = 0; m < group->count; m++) {
            if (fabs(bs_member_omega(&group->members[m]) / (2.0 * M_PI) - peak->hz) <
                1.0 / peak->seconds) {
                return true;
            }
        }
    }
    return false;
}

/* The highest peaks come first, so that the sidebands of a partial find it already explained. */
static bool seed_groups(Search *search, PeakSearch kind, size_t most, Error *error)
{

    Peaks peaks;
    if (!bs_peaks_find(&search->settled.sound, kind, &peaks, &search->arena, error)) {
        return false;
    }
    qsort(peaks.items, peaks.count, sizeof(Peak), by_height);
    for (size_t i = 0; i < peaks.count && i < most; i++) {
        const Peak *peak = &peaks.items[i];
        if (is_known(search, peak)) {
            continue;
        }
        const size_t own = search->groups.count++;
        const double complex pole = bs_complex(-2.0 / peak->seconds, 2.0 * M_PI * peak->hz);
        search->groups.items[own] = (SineGroup){.members = {{.pole = pole}}, .count = 1};
        if (!bs_sine_group_measure(search->band, search->groups, own, error)) {
            return false;
        }
        GroupMember *member = &search->groups.items[own].members[0];
        member->prominent = peak->prominence > great_prominence &&
                            fabs(cimag(member->pole - pole)) < 2.0 * M_PI / peak->seconds;
        prune(search, own);
    }
    return true;
}

/* Measures every group again. If `resolves`, single sines may become two. */
static bool sweep(Search *search, bool resolves, Error *error)
{
    bool ok = true;
    for (size_t g = 0; ok && g < search->groups.count; g++) {
        const size_t count = search->groups.items[g].count;
        if (count == 1 && resolves) {
            ok = bs_sine_group_resolve(search->band, search->groups, g, 0.0, error);
        } else if (count > 0) {
            ok = bs_sine_group_measure(search->band, search->groups, g, error);
        }
        prune(search, g);
        separate(search, g);
    }
    return ok;
}

typedef struct {
    DampedSine sine;
    double energy; /* in the first half second */
    double merit;
    size_t group;
} Candidate;

static int by_merit(const void *a, const void *b)
{
    const double difference = ((const Candidate *)b)->merit - ((const Candidate *)a)->merit;
    return (difference > 0.0) - (difference < 0.0);
}

static int by_frequency(const void *a, const void *b)
{
    const double difference = ((const Candidate *)a)->sine.hz - ((const Candidate *)b)->sine.hz;
    return (difference > 0.0) - (difference < 0.0);
}

static double energy_of(const DampedSine *sine, double seconds)
{
    return bs_total_energy(sine->amplitudes, sine->rate, seconds);
}

/* Adds the group's sines that are clear and are not hum. Returns how many there are. */
static size_t list_candidates(const Search *search, const RecordedStroke *stroke, size_t own,
                              Candidate *candidates)
{
    const SineGroup *group = &search->groups.items[own];
    size_t count = 0;
    for (size_t m = 0; m < group->count; m++) {
        const DampedSine sine = sine_of(search, &group->members[m]);
        if (suffices(&group->members[m], group->members[m].clarity, least_clarity) &&
            sine.rate * search->settled.start < most_growth && !bs_is_hum(stroke, &sine)) {
            candidates[count++] = (Candidate){sine, energy_of(&sine, BS_LEVEL_SECONDS),
                                              energy_of(&sine, ranking_seconds) / sine.hz, own};
        }
    }
    /* The weaker of a pair shapes the stronger's decay, so it ranks up to 30 dB higher. */
    if (count == 2) {
        const double most = fmax(candidates[0].merit, candidates[1].merit);
        for (size_t m = 0; m < 2; m++) {
            candidates[m].merit =
                fmax(candidates[m].merit, fmin(0.999 * most, 1e3 * candidates[m].merit));
        }
    }
    return count;
}

/* Whether the candidate is too faint against another. Lossy coding puts sidebands around a strong
 * partial, which decay with it, so less is tolerated nearby. */
static bool is_masked(const Candidate *candidates, size_t count, const Candidate *candidate)
{
    const DampedSine *sine = &candidate->sine;
    for (size_t i = 0; i < count; i++) {
        const DampedSine *other = &candidates[i].sine;
        const bool nearby = fabs(sine->hz - other->hz) < 0.35 * other->hz &&
                            other->rate < 2.0 * sine->rate &&
                            candidates[i].group != candidate->group;
        const double least = nearby ? faintest_nearby : faintest;
        if (candidate->energy < least * candidates[i].energy &&
            bs_total_power(sine->amplitudes) < least * bs_total_power(other->amplitudes)) {
            return true;
        }
    }
    return false;
}

/* Keeps the best `most` that are not masked, ascending. Returns how many there are. */
static size_t select_candidates(Candidate *candidates, size_t count, size_t most)
{
    for (size_t i = 0; i < count; i++) {
        if (is_masked(candidates, count, &candidates[i])) {
            candidates[i].merit = 0.0;
        }
    }
    qsort(candidates, count, sizeof(Candidate), by_merit);
    size_t kept = 0;
    while (kept < count && kept < most && candidates[kept].merit > 0.0) {
        kept++;
    }
    qsort(candidates, kept, sizeof(Candidate), by_frequency);
    return kept;
}

static bool choose_sines(Search *search, const RecordedStroke *stroke, size_t most,
                         DampedSines *sines, Arena *arena, Error *error)
{
    Candidate *candidates = BS_NEW(&search->arena, Candidate, 2 * search->capacity);
    sines->items = BS_NEW(arena, DampedSine, most);
    if (!bs_arena_ok(&search->arena, error) || !bs_arena_ok(arena, error)) {
        return false;
    }
    size_t count = 0;
    for (size_t g = 0; g < search->groups.count; g++) {
        count += list_candidates(search, stroke, g, &candidates[count]);
    }
    sines->count = select_candidates(candidates, count, most);
    for (size_t i = 0; i < sines->count; i++) {
        sines->items[i] = candidates[i].sine;
        sines->items[i].beats =
            i + 1 < sines->count && candidates[i + 1].group == candidates[i].group;
    }
    return true;
}

bool bs_sines_find(const RecordedStroke *stroke, size_t most, DampedSines *sines, Arena *arena,
                   Error *error)
{
    *sines = (DampedSines){0};
    const size_t seeds = most + most / 2 + 16;
    /* Some of these peaks are noise, which the fit then rejects. */
    const PeakSearch doubtful = {.shortening = 2, .least_prominence = 11.0};
    Search search = {0};
    bool ok = search_begin(&search, &stroke->sound, stroke->clipped, 3 * seeds, error) &&
              seed_groups(&search, BS_CERTAIN_PEAKS, seeds, error) &&
              seed_groups(&search, doubtful, seeds, error);
    for (int i = 1; ok && i <= SWEEPS; i++) {
        ok = sweep(&search, i < SWEEPS, error);
    }
    ok = ok && choose_sines(&search, stroke, most, sines, arena, error);
    search_end(&search);
    return ok;
}

/* The expected sines from number `first` on that form one group: one, or a pair. */
static DampedSines next_expected(DampedSines expected, size_t first)
{
    const DampedSine *sine = &expected.items[first];
    const bool pair =
        first + 1 < expected.count &&
        (sine->beats || cabs(bs_sine_pole(&sine[1]) - bs_sine_pole(sine)) < sine->rate);
    return (DampedSines){&expected.items[first], pair ? 2 : 1};
}

static SineGroup group_of(DampedSines sines)
{
    SineGroup group = {.count = sines.count};
    for (size_t m = 0; m < sines.count; m++) {
        group.members[m].pole = bs_sine_pole(&sines.items[m]);
    }
    return group;
}

/* One sine in the middle of the group. */
static SineGroup merged(const SineGroup *group)
{
    const double complex pole = bs_complex(-bs_sine_group_rate(group), bs_sine_group_omega(group));
    return (SineGroup){.members = {{.pole = pole}}, .count = 1};
}

/* The share of its frequency by which the group's peak lies above it, as if it were alone. */
static double lone_shift(Search *search, const SineGroup *group)
{
    const double omega = bs_sine_group_omega(group);
    SineGroup trial = merged(group);
    bs_sine_group_locate(search->band, (SineGroups){&trial, 1}, 0, -follow_reach * omega,
                         follow_reach * omega, follow_likely * omega);
    return bs_sine_group_omega(&trial) / omega - 1.0;
}

/* An error that all the expected frequencies share would lead each to its neighbour's peak, so the
 * median of the lowest groups' shifts is applied to all. */
static void shift_together(Search *search)
{
    enum { LEAST_VOTES = 3, MOST_VOTES = 15 };
    const size_t count = search->groups.count < MOST_VOTES ? search->groups.count : MOST_VOTES;
    if (count < LEAST_VOTES) {
        return;
    }
    double shifts[MOST_VOTES];
    for (size_t g = 0; g < count; g++) {
        shifts[g] = lone_shift(search, &search->groups.items[g]);
    }
    const double shift = bs_quantile(shifts, count, 0.5);
    for (size_t g = 0; g < search->groups.count; g++) {
        SineGroup *group = &search->groups.items[g];
        for (size_t m = 0; m < group->count; m++) {
            group->members[m].pole += bs_complex(0.0, shift * bs_member_omega(&group->members[m]));
        }
    }
}

/* Looks for the group no further than halfway to the groups beside it. */
static bool follow_group(Search *search, size_t own, DampedSines expected, Error *error)
{
    SineGroup *group = &search->groups.items[own];
    const double omega = bs_sine_group_omega(group);
    const double split = cimag(group->members[group->count - 1].pole - group->members[0].pole);
    double below = follow_reach * omega + split;
    double above = below;
    if (own > 0) {
        below = fmin(below, fmax(0.5 * (omega - bs_sine_group_omega(&group[-1])), split));
    }
    if (own + 1 < search->groups.count) {
        above = fmin(above, fmax(0.5 * (bs_sine_group_omega(&group[1]) - omega), split));
    }
    *group = merged(group);
    bs_sine_group_locate(search->band, search->groups, own, -below, above,
                         follow_likely * omega + split);
    return expected.count == 2
               ? bs_sine_group_resolve(search->band, search->groups, own, fmax(split, 1e-3), error)
               : bs_sine_group_measure(search->band, search->groups, own, error);
}

static bool answers(const GroupMember *member, const DampedSine *expected)
{
    const double reach = 2.0 * follow_reach * 2.0 * M_PI * expected->hz + expected->rate;
    return member->clarity >= least_audible &&
           fabs(cimag(member->pole - bs_sine_pole(expected))) < reach;
}

/* Keeps the sines that answer expected ones. The others are left with no frequency in `found`. */
static void answer_group(const Search *search, SineGroup *group, DampedSines expected,
                         DampedSine *found)
{
    const bool short_of_one = group->count < expected.count;
    for (size_t m = group->count; m-- > 0;) {
        const GroupMember *member = &group->members[m];
        size_t place = m;
        if (short_of_one) {
            place = cabs(member->pole - bs_sine_pole(&expected.items[1])) <
                    cabs(member->pole - bs_sine_pole(&expected.items[0]));
        }
        if (answers(member, &expected.items[place])) {
            found[place] = sine_of(search, member);
        } else {
            group->members[m] = group->members[--group->count];
        }
    }
}

/* Gives the sines that were not found their expected poles, and the amplitudes there. */
static bool fill_missing(Search *search, DampedSines expected, DampedSines found, Error *error)
{
    for (size_t i = 0; i < found.count; i++) {
        DampedSine *sine = &found.items[i];
        if (sine->hz == 0.0) {
            const size_t own = search->groups.count++;
            search->groups.items[own] = group_of((DampedSines){&expected.items[i], 1});
            if (!bs_sine_group_weigh(search->band, search->groups, own, error)) {
                return false;
            }
            *sine = sine_of(search, &search->groups.items[own].members[0]);
            sine->hz_error = follow_reach * sine->hz;
            sine->rate_error = sine->rate;
            search->groups.count--;
        }
        sine->beats = expected.items[i].beats;
    }
    return true;
}

typedef struct {
    size_t group, first; /* its number, and that of its first expected sine */
    double rate;
} Turn;

static int by_rate(const void *a, const void *b)
{
    const Turn *first = a;
    const Turn *second = b;
    const double difference = first->rate != second->rate
                                  ? first->rate - second->rate
                                  : (double)first->group - (double)second->group;
    return (difference > 0.0) - (difference < 0.0);
}

/* Narrow lines come first, since a broad one can be measured only once they are projected out. Then
 * each is measured again, with all its neighbours known. */
static bool follow_groups(Search *search, DampedSines expected, DampedSines found, Error *error)
{
    Turn *turns = BS_NEW(&search->arena, Turn, expected.count);
    if (!bs_arena_ok(&search->arena, error)) {
        return false;
    }
    SineGroups *groups = &search->groups;
    for (size_t i = 0; i < expected.count; i += next_expected(expected, i).count) {
        const size_t g = groups->count++;
        groups->items[g] = group_of(next_expected(expected, i));
        turns[g] = (Turn){g, i, bs_sine_group_rate(&groups->items[g])};
    }
    qsort(turns, groups->count, sizeof(Turn), by_rate);
    shift_together(search);
    bool ok = true;
    for (const Turn *turn = turns; ok && turn < turns + groups->count; turn++) {
        ok = follow_group(search, turn->group, next_expected(expected, turn->first), error);
    }
    for (const Turn *turn = turns; ok && turn < turns + groups->count; turn++) {
        ok = bs_sine_group_measure(search->band, *groups, turn->group, error);
        answer_group(search, &groups->items[turn->group], next_expected(expected, turn->first),
                     &found.items[turn->first]);
    }
    return ok;
}

bool bs_sines_follow(const Sound *sound, DampedSines expected, DampedSines *found, Arena *arena,
                     Error *error)
{
    *found = (DampedSines){BS_NEW(arena, DampedSine, expected.count), expected.count};
    Search search = {0};
    const bool ok = bs_arena_ok(arena, error) &&
                    search_begin(&search, sound, 0.0, expected.count + 1, error) &&
                    follow_groups(&search, expected, *found, error) &&
                    fill_missing(&search, expected, *found, error);
    search_end(&search);
    return ok;
}
