#include "fit/matches.h"

#include "audio/analysis/decay.h"
#include "fit/cents.h"

/* Two modes that are closer than this, in cents, are one by symmetry, and cannot be made to beat.
 */
static const double degenerate = 0.01;
/* A mode is sought this far from where it is expected, and so much further if it has the same
 * owner, cents. */
static const double furthest = 100.0, owner_cents = 80.0;

static Match match_of(const FitTarget *target, size_t cluster, size_t first, size_t count)
{
    const DampedSine *sines = target->sines.items + first;
    Match match = {
        .cluster = cluster,
        .sine = count == 1 ? sines : target->sines.items + target->clusters.items[cluster].louder,
        .db = bs_power_db(bs_sines_mean_power(sines, count, target->rule) /
                          target->clusters.strongest)};
    for (size_t c = 0; c < target->rule.channels; c++) {
        match.powers[c] = bs_sines_power(sines, count, c, target->rule.span);
    }
    return match;
}

static void add_mode(Match *match, const ModeSurvey *survey, size_t index)
{
    match->indices[match->mode_count] = index;
    match->modes[match->mode_count++] = survey->modes[index];
}

static bool can_beat(const ListedMode *pair)
{
    return bs_cents_of(pair[1].hz / pair[0].hz) > degenerate && !pair[0].acoustic &&
           !pair[1].acoustic;
}

Matches bs_matches_of(const FitTarget *target, const ModeSurvey *survey,
                      const Association *association, Arena *arena)
{
    Matches matches = {BS_NEW(arena, Match, target->sines.count), 0};
    for (size_t p = 0; matches.items && p < target->clusters.count; p++) {
        if (association->modes[p] == BS_NONE) {
            continue;
        }
        const Cluster partial = target->clusters.items[p];
        const Cluster mode = survey->clusters.items[association->modes[p]];
        const bool beats =
            partial.count == 2 && mode.count == 2 && can_beat(survey->modes + mode.first);
        for (size_t k = 0; k < mode.count; k++) {
            if (beats || k == 0) {
                matches.items[matches.count++] =
                    match_of(target, p, partial.first + k, beats ? 1 : partial.count);
            }
            matches.items[matches.count - 1].beats = beats && k == 0;
            add_mode(&matches.items[matches.count - 1], survey, mode.first + k);
        }
    }
    return matches;
}

Matches bs_matches_join(Matches first, Matches second, Arena *arena)
{
    Matches both = {BS_NEW(arena, Match, first.count + second.count), 0};
    for (size_t i = 0, j = 0; both.items && i + j < first.count + second.count;) {
        const bool from_first =
            j == second.count ||
            (i < first.count && first.items[i].cluster < second.items[j].cluster);
        both.items[both.count++] = from_first ? first.items[i++] : second.items[j++];
    }
    return both;
}

/* Its owner tells a mode only if that has most of it. Where the air shares modes between two heads,
 * they change owners as either is retuned, and the pitch tells more. */
size_t bs_match_find(const ListedMode *mode, const ModeSurvey *survey, const bool *taken)
{
    size_t found = BS_NONE;
    double least = furthest;
    for (size_t m = 0; m < survey->sines.count; m++) {
        const ListedMode *other = &survey->modes[m];
        const bool same = other->part == mode->part && other->own == mode->own;
        const double trust =
            same ? bs_clamp(2.0 * fmin(mode->share, other->share) - 1.0, 0.15, 1.0) : 0.0;
        const double distance = fabs(bs_cents_of(other->hz / mode->hz)) - trust * owner_cents;
        if (distance < least && !(taken && taken[m])) {
            least = distance;
            found = m;
        }
    }
    return found;
}

bool bs_matches_have(Matches matches, size_t cluster)
{
    bool found = false;
    for (size_t k = 0; k < matches.count; k++) {
        found = found || matches.items[k].cluster == cluster;
    }
    return found;
}

double bs_matches_share(const FitTarget *target, Matches matches)
{
    double matched = 0.0;
    double all = 1e-30;
    for (size_t p = 0; p < target->clusters.count; p++) {
        const double power = bs_db_power(target->clusters.items[p].db);
        matched += bs_matches_have(matches, p) ? power : 0.0;
        all += power;
    }
    return matched / all;
}
