#include "audio/sinusoids/sine_follow.h"

#include "audio/analysis/quantile.h"
#include "audio/sinusoids/group_estimate.h"
#include "audio/sinusoids/settled_sound.h"
#include "base/complex_number.h"

#include <math.h>
#include <stdlib.h>

/* How far from its expected frequency a sine is looked for, and is likely to be: 35 and 8 cents. */
static const double reach = 0.02, likely = 0.0046;

/* One expected sine, or a pair. */
typedef struct {
    DampedSines expected;
    DampedSine *found;
    size_t group;
    double rate;
    double lowest, highest; /* where it may be, rad/s */
} Target;

/* A group for each target, and room for one more. */
typedef struct {
    SettledSound settled;
    SineGroups groups;
    Target *targets;
    double shift; /* the share by which all the expected frequencies are raised */
} Follower;

static SineGroup group_of(DampedSines sines)
{
    SineGroup group = {.count = sines.count};
    for (size_t m = 0; m < sines.count; m++) {
        group.members[m].pole = bs_sine_pole(&sines.items[m]);
    }
    return group;
}

static double split_of(const SineGroup *group)
{
    return cimag(group->members[group->count - 1].pole - group->members[0].pole);
}

/* One sine in the middle of the group. */
static SineGroup merged(const SineGroup *group)
{
    const double complex pole = bs_complex(-bs_sine_group_rate(group), bs_sine_group_omega(group));
    return (SineGroup){.members = {{.pole = pole}}, .count = 1};
}

/* Sines that are too close to be fitted apart form a pair, whether or not they are said to beat. */
static void list_targets(Follower *follower, DampedSines expected, DampedSines found)
{
    for (size_t i = 0; i < expected.count;) {
        DampedSine *sine = &expected.items[i];
        const bool pair =
            i + 1 < expected.count &&
            (sine->beats || cabs(bs_sine_pole(&sine[1]) - bs_sine_pole(sine)) < sine->rate);
        const size_t g = follower->groups.count++;
        Target *target = &follower->targets[g];
        *target = (Target){.expected = {sine, pair ? 2 : 1}, .found = &found.items[i], .group = g};
        follower->groups.items[g] = group_of(target->expected);
        target->rate = bs_sine_group_rate(&follower->groups.items[g]);
        i += target->expected.count;
    }
}

/* The share of its frequency by which the group's peak lies above it, as if it were alone. */
static double lone_shift(Baseband *band, const SineGroup *group)
{
    const double omega = bs_sine_group_omega(group);
    SineGroup trial = merged(group);
    bs_sine_group_locate(band, (SineGroups){&trial, 1}, 0, -reach * omega, reach * omega,
                         likely * omega);
    return bs_sine_group_omega(&trial) / omega - 1.0;
}

/* An error that all the expected frequencies share would lead each to its neighbour's peak, so the
 * median of the lowest groups' shifts is applied to all, and returned. */
static double shift_together(Baseband *band, SineGroups groups)
{
    enum { LEAST_VOTES = 3, MOST_VOTES = 15 };
    const size_t count = groups.count < MOST_VOTES ? groups.count : MOST_VOTES;
    if (count < LEAST_VOTES) {
        return 0.0;
    }
    double shifts[MOST_VOTES];
    for (size_t g = 0; g < count; g++) {
        shifts[g] = lone_shift(band, &groups.items[g]);
    }
    const double shift = bs_quantile(shifts, count, 0.5);
    for (SineGroup *group = groups.items; group < groups.items + groups.count; group++) {
        for (size_t m = 0; m < group->count; m++) {
            group->members[m].pole += bs_complex(0.0, shift * bs_member_omega(&group->members[m]));
        }
    }
    return shift;
}

/* Each may lie up to halfway to the next, so that a silent mode cannot take its neighbour's peak.
 */
static void bound_targets(Follower *follower)
{
    const SineGroups groups = follower->groups;
    for (size_t g = 0; g < groups.count; g++) {
        const SineGroup *group = &groups.items[g];
        const double omega = bs_sine_group_omega(group);
        const double below = g > 0 ? omega - bs_sine_group_omega(&group[-1]) : INFINITY;
        const double above =
            g + 1 < groups.count ? bs_sine_group_omega(&group[1]) - omega : INFINITY;
        const double split = split_of(group);
        follower->targets[g].lowest = omega - fmin(reach * omega + split, fmax(0.5 * below, split));
        follower->targets[g].highest =
            omega + fmin(reach * omega + split, fmax(0.5 * above, split));
    }
}

static int by_rate(const void *a, const void *b)
{
    const Target *first = a;
    const Target *second = b;
    const double difference = first->rate != second->rate
                                  ? first->rate - second->rate
                                  : (double)first->group - (double)second->group;
    return (difference > 0.0) - (difference < 0.0);
}

/* Drops the sines that have left the target's bounds or have less than `least` clarity, and one
 * that only fits what rounding leaves of its partner. */
static void drop_strays(SineGroup *group, const Target *target, double least)
{
    for (size_t m = group->count; m-- > 0;) {
        const GroupMember *member = &group->members[m];
        const double omega = bs_member_omega(member);
        const double slack = 0.5 * target->rate;
        const bool negligible =
            member->explained < 1e-7 * group->members[group->count - 1 - m].explained;
        if (negligible || !(member->clarity >= least && omega > target->lowest - slack &&
                            omega < target->highest + slack)) {
            group->members[m] = group->members[--group->count];
        }
    }
}

static bool find_target(Follower *follower, const Target *target, Error *error)
{
    Baseband *band = follower->settled.band;
    SineGroup *group = &follower->groups.items[target->group];
    const double omega = bs_sine_group_omega(group);
    const double split = split_of(group);
    *group = merged(group);
    bs_sine_group_locate(band, follower->groups, target->group, target->lowest - omega,
                         target->highest - omega, likely * omega + split);
    const bool ok =
        target->expected.count == 2
            ? bs_sine_group_resolve(band, follower->groups, target->group, fmax(split, 1e-3), error)
            : bs_sine_group_measure(band, follower->groups, target->group, error);
    drop_strays(group, target, 0.0);
    return ok;
}

/* If only one of a pair is there, it answers the nearer. The other is left with no frequency. */
static bool answer_target(Follower *follower, const Target *target, Error *error)
{
    SineGroup *group = &follower->groups.items[target->group];
    if (group->count > 0 &&
        !bs_sine_group_measure(follower->settled.band, follower->groups, target->group, error)) {
        return false;
    }
    drop_strays(group, target, BS_LEAST_CLARITY);
    const DampedSine *expected = target->expected.items;
    for (size_t m = 0; m < group->count; m++) {
        const double complex pole = group->members[m].pole / (1.0 + follower->shift);
        const size_t place =
            group->count == target->expected.count
                ? m
                : cabs(pole - bs_sine_pole(&expected[1])) < cabs(pole - bs_sine_pole(expected));
        target->found[place] = bs_settled_sine(&follower->settled, &group->members[m]);
    }
    return true;
}

/* Gives a sine that was not found its expected pole, and the amplitudes there. */
static bool fill_missing(Follower *follower, DampedSine *expected, DampedSine *found, Error *error)
{
    const SineGroups groups = {follower->groups.items, follower->groups.count + 1};
    const size_t own = follower->groups.count;
    groups.items[own] = group_of((DampedSines){expected, 1});
    if (!bs_sine_group_weigh(follower->settled.band, groups, own, error)) {
        return false;
    }
    *found = bs_settled_sine(&follower->settled, &groups.items[own].members[0]);
    found->hz_error = reach * found->hz;
    found->rate_error = found->rate;
    return true;
}

/* Narrow lines come first, since a broad one can be measured only once they are projected out. Then
 * each is measured again, with all its neighbours known. */
static bool follow(Follower *follower, DampedSines expected, DampedSines found, Error *error)
{
    list_targets(follower, expected, found);
    follower->shift = shift_together(follower->settled.band, follower->groups);
    bound_targets(follower);
    const size_t count = follower->groups.count;
    qsort(follower->targets, count, sizeof(Target), by_rate);
    bool ok = true;
    for (size_t i = 0; ok && i < count; i++) {
        ok = find_target(follower, &follower->targets[i], error);
    }
    for (size_t i = 0; ok && i < count; i++) {
        ok = answer_target(follower, &follower->targets[i], error);
    }
    for (size_t i = 0; ok && i < found.count; i++) {
        ok = found.items[i].hz > 0.0 ||
             fill_missing(follower, &expected.items[i], &found.items[i], error);
        found.items[i].beats = expected.items[i].beats;
    }
    return ok;
}

bool bs_sines_follow(const Sound *sound, DampedSines expected, DampedSines *found, Arena *arena,
                     Error *error)
{
    *found = (DampedSines){BS_NEW(arena, DampedSine, expected.count), expected.count};
    Arena scratch = {0};
    Follower follower = {.groups = {BS_NEW(&scratch, SineGroup, expected.count + 1), 0},
                         .targets = BS_NEW(&scratch, Target, expected.count + 1)};
    const bool ok = bs_arena_ok(arena, error) && bs_arena_ok(&scratch, error) &&
                    bs_settled_sound_begin(&follower.settled, sound, 0.0, error) &&
                    follow(&follower, expected, *found, error);
    bs_settled_sound_end(&follower.settled);
    bs_arena_free(&scratch);
    return ok;
}
