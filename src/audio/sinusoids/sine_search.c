#include "audio/sinusoids/sine_search.h"

#include "audio/analysis/partials.h"
#include "audio/analysis/peaks.h"

#include "audio/sinusoids/group_estimate.h"
#include "audio/sinusoids/hum.h"
#include "audio/sinusoids/settled_sound.h"
#include "base/complex_number.h"

#include <math.h>
#include <stdlib.h>

enum { SWEEPS = 3 };

/* What a sine needs to be reported, and to be kept as a neighbour of others. */
static const double least_clarity = 25.0, least_signal_to_noise = 35.0;
static const double great_prominence = 19.5;                 /* dB */
static const double faintest = 1e-6, faintest_nearby = 3e-5; /* as ratios of powers */
static const double widest_beat = 2.0 * M_PI * 10.0;         /* rad/s */
static const double lowest_omega = 2.0 * M_PI * 20.0;        /* rad/s */
static const double most_rate = 400.0;                       /* 1/s */
static const double ranking_seconds = 2.0;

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
    return ratio >= (member->prominent ? BS_LEAST_CLARITY : least);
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
        const DampedSine sine = bs_settled_sine(&search->settled, &group->members[m]);
        if (suffices(&group->members[m], group->members[m].clarity, least_clarity) &&
            sine.rate * search->settled.start < BS_MOST_EXTRAPOLATION &&
            !bs_is_hum(&stroke->sound, &stroke->before, stroke->hum, &sine)) {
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

/* Whether the first two of `count` candidates were fitted as a pair, or are close and decay alike.
 */
static bool beats_with_next(const Candidate *candidates, size_t count)
{
    if (count < 2 || (count > 2 && candidates[1].group == candidates[2].group)) {
        return false;
    }
    const DampedSine *lower = &candidates[0].sine;
    const DampedSine *upper = &candidates[1].sine;
    return candidates[0].group == candidates[1].group ||
           (2.0 * M_PI * (upper->hz - lower->hz) < widest_beat && lower->rate < 2.0 * upper->rate &&
            upper->rate < 2.0 * lower->rate);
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
        sines->items[i].beats = (i == 0 || !sines->items[i - 1].beats) &&
                                beats_with_next(&candidates[i], sines->count - i);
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
