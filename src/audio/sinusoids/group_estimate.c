#include "audio/sinusoids/group_estimate.h"

#include "audio/sinusoids/band_fit.h"
#include "base/complex_number.h"

#include <math.h>

enum { MOST_BANDS = 5 };

/* What a glide and a second sine must explain, in units of the residual's density. */
static const double glide_evidence = 10.0, pair_evidence = 25.0;

/* A sine with less clarity than this is tried with glides that gain these phases, rad. */
static const double good_clarity = 100.0;
static const double glide_phases[] = {3.0, 6.0, 10.0, 15.0, 22.0, -3.0, -6.0};

static void take_band(Baseband *band, SineGroups groups, size_t own, double reach)
{
    bs_baseband_take(band, &groups.items[own], reach);
    bs_baseband_exclude(band, groups, own);
}

void bs_sine_group_locate(Baseband *band, SineGroups groups, size_t own, double lowest,
                          double highest, double likely)
{
    SineGroup *group = &groups.items[own];
    take_band(band, groups, own, fmax(-lowest, highest));
    bs_band_align(band, group, lowest, highest, likely);
    /* A wide band may be too short to place the peak within a line's width. */
    const double blur = 4.0 * band->linewidth;
    if (band->linewidth > 1.5 * fmax(bs_sine_group_rate(group), 2.0 / band->spectrum->duration)) {
        take_band(band, groups, own, 0.0);
        bs_band_align(band, group, -blur, blur, INFINITY);
    }
}

/* A glide follows the energy, so at first it is taken to fall at twice the partial's rate. */
static void assume_glide(const Baseband *band, SineGroup *group)
{
    group->glide_rate = 2.0 * band->linewidth;
    group->settled = fmin(4.0 / band->linewidth, band->span);
}

/* A start for the glide's fit: the depth, if any, at which a matched filter finds the most. */
static SineGroup scan_glides(Baseband *band, const BandFit *steady)
{
    SineGroup plain = steady->group;
    assume_glide(band, &plain);
    SineGroup best = plain;
    double most = plain.members[0].clarity * steady->near_density;
    for (size_t i = 0; i < BS_COUNT_OF(glide_phases); i++) {
        SineGroup trial = plain;
        trial.glide = glide_phases[i] * trial.glide_rate;
        const double reach = 2.0 * band->linewidth;
        if (fabs(trial.glide) < fmin(3.0 / band->sigma, 0.3 * band->centre)) {
            const double energy = bs_band_align(band, &trial, fmin(-trial.glide, 0.0) - reach,
                                                fmax(-trial.glide, 0.0) + reach, INFINITY);
            if (energy > most) {
                most = energy;
                best = trial;
            }
        }
    }
    return best;
}

/* Starts from the glide that the group has, and looks for another if that fits badly. */
static bool fit_glide(Baseband *band, const SineGroup *start, const BandFit *steady, BandFit *fit,
                      Error *error)
{
    *fit = (BandFit){.group = start->glide != 0.0 ? *start : steady->group};
    assume_glide(band, &fit->group);
    if (!bs_band_fit(band, BS_FIT_GLIDE, fit, error)) {
        return false;
    }
    if (start->count > 1 || fit->group.members[0].clarity > good_clarity) {
        return true;
    }
    BandFit other = {.group = scan_glides(band, steady)};
    if (other.group.glide == 0.0 && start->glide == 0.0) {
        return true;
    }
    const bool ok = bs_band_fit(band, BS_FIT_GLIDE, &other, error);
    *fit = other.residual < fit->residual ? other : *fit;
    return ok;
}

static bool explains_more(const BandFit *fit, const BandFit *simpler, double evidence)
{
    return simpler->residual - fit->residual > evidence * fit->near_density;
}

/* Fits without a glide and with one, and keeps the glide if it explains enough. */
static bool fit_best(Baseband *band, const SineGroup *start, BandFit *fit, Error *error)
{
    *fit = (BandFit){.group = *start};
    fit->group.glide = 0.0;
    for (size_t m = 0; m < start->count; m++) {
        fit->group.members[m].pole += bs_complex(0.0, 0.2 * start->glide);
    }
    BandFit gliding;
    if (!bs_band_fit(band, BS_FIT_POLES, fit, error) ||
        !fit_glide(band, start, fit, &gliding, error)) {
        return false;
    }
    if (explains_more(&gliding, fit, 0.15 * glide_evidence) &&
        !bs_band_fit(band, BS_FIT_GLIDE_RATE, &gliding, error)) {
        return false;
    }
    *fit = explains_more(&gliding, fit, glide_evidence) ? gliding : *fit;
    return true;
}

/* The band depends on the result, so the two are iterated until they agree. */
static bool settle(Baseband *band, SineGroups groups, size_t own, double reach, BandFit *fit,
                   Error *error)
{
    SineGroup *group = &groups.items[own];
    bool settled = false;
    for (int pass = 0; pass < MOST_BANDS && !settled; pass++) {
        take_band(band, groups, own, reach);
        if (!fit_best(band, group, fit, error)) {
            return false;
        }
        const double moved = fabs(bs_sine_group_omega(&fit->group) - bs_sine_group_omega(group)) +
                             0.5 * fabs(fit->group.glide - group->glide);
        settled = fabs(bs_sine_group_rate(&fit->group) - bs_sine_group_rate(group)) <
                      0.1 * band->linewidth &&
                  moved * band->sigma < 0.3;
        *group = fit->group;
    }
    return true;
}

static void conclude(const Baseband *band, BandFit *fit, SineGroup *group)
{
    bs_band_fit_errors(band, fit);
    *group = fit->group;
    if (group->count == 2 &&
        bs_member_omega(&group->members[0]) > bs_member_omega(&group->members[1])) {
        group->members[0] = fit->group.members[1];
        group->members[1] = fit->group.members[0];
    }
}

bool bs_sine_group_measure(Baseband *band, SineGroups groups, size_t own, Error *error)
{
    BandFit fit;
    if (!settle(band, groups, own, 0.0, &fit, error)) {
        return false;
    }
    conclude(band, &fit, &groups.items[own]);
    return true;
}

/* Two poles that differ about as much in rate as in frequency are one partial that decays in two
 * stages, or the first two terms of a glide's series. */
static bool is_pair(const Baseband *band, const BandFit *single, const BandFit *pair)
{
    const GroupMember *members = pair->group.members;
    const double complex apart = members[1].pole - members[0].pole;
    const double split = fabs(cimag(apart));
    const double least = fmax(0.2 * band->linewidth, 0.4 * fabs(pair->group.glide));
    return split > 2.0 * fabs(creal(apart)) && split > least &&
           explains_more(pair, single, pair_evidence) &&
           fmin(members[0].clarity, members[1].clarity) > pair_evidence;
}

/* Tries a second sine at `omega`, and keeps the result in `best` if it is the best pair yet. */
static bool try_pair(Baseband *band, const BandFit *single, const SineGroup *first, double omega,
                     BandFit *best, Error *error)
{
    SineGroup start = *first;
    start.count = 2;
    start.members[1] = (GroupMember){.pole = bs_complex(creal(start.members[0].pole), omega)};
    /* With free rates from the start, a close pair tends to one sine that grows and one that dies.
     */
    BandFit tied = {.group = start};
    BandFit pair;
    if (!bs_band_fit(band, BS_FIT_COMMON_RATE, &tied, error) ||
        !fit_best(band, &tied.group, &pair, error)) {
        return false;
    }
    if (pair.residual < best->residual && is_pair(band, single, &pair)) {
        *best = pair;
    }
    return true;
}

/* The second sine starts at the peak of what one steady sine leaves, or where it is expected. */
static bool find_pair(Baseband *band, const BandFit *single, double split, BandFit *best,
                      Error *error)
{
    BandFit steady = *single;
    if (single->group.glide != 0.0) {
        steady.group.glide = 0.0;
        bs_band_align(band, &steady.group, -fabs(single->group.glide), fabs(single->group.glide),
                      INFINITY);
        if (!bs_band_fit(band, BS_FIT_POLES, &steady, error) ||
            !try_pair(band, single, &single->group, single->peak_omega, best, error)) {
            return false;
        }
    }
    const double omega = bs_sine_group_omega(&steady.group);
    const double offset = steady.peak_omega - omega;
    const double away = copysign(fmax(fabs(offset), band->linewidth), offset);
    bool ok = try_pair(band, single, &steady.group, omega + away, best, error);
    for (int side = -1; ok && side <= 1 && split > 0.0 && best->group.count == 1; side += 2) {
        ok = try_pair(band, single, &steady.group, omega + side * split, best, error);
    }
    return ok;
}

bool bs_sine_group_resolve(Baseband *band, SineGroups groups, size_t own, double split,
                           Error *error)
{
    BandFit single;
    if (!settle(band, groups, own, 1.5 * split, &single, error)) {
        return false;
    }
    BandFit best = single;
    const bool promising = single.group.members[0].signal_to_noise > 4.0 * pair_evidence ||
                           single.peak_energy > 5.0 * single.noise_density;
    if ((promising || split > 0.0) && !find_pair(band, &single, split, &best, error)) {
        return false;
    }
    conclude(band, &best, &groups.items[own]);
    return true;
}

bool bs_sine_group_weigh(Baseband *band, SineGroups groups, size_t own, Error *error)
{
    SineGroup *group = &groups.items[own];
    bs_baseband_take(band, group, 0.0);
    for (size_t g = 0; g < groups.count; g++) {
        bs_baseband_subtract(band, &groups.items[g]);
    }
    BandFit fit = {.group = *group};
    const bool ok = bs_band_fit(band, BS_FIT_NOTHING, &fit, error);
    *group = fit.group;
    return ok;
}
