#include "fit/strength_fit.h"

#include "fit/cents.h"

enum { MOST_PASSES = 3 };
/* Glides that differ by less than so many cents and this share are alike. */
static const double close_cents = 1.0, close_share = 0.2;
/* The strength stays within these factors of the start's. */
static const double softest = 0.03, hardest = 1.6;

/* The peak of a pair, or of one of two near partials, is not where its pitch is. This says whether
 * a partial has no such neighbour, given the clusters of its sound. */
static bool stands_alone(Clusters clusters, double hz, double lobe_hz)
{
    double loudest[2] = {-HUGE_VAL, -HUGE_VAL};
    for (const Cluster *other = clusters.items; other < clusters.items + clusters.count; other++) {
        if (other->hz > hz - 1.5 * lobe_hz && other->hz < 1.13 * hz + 1.5 * lobe_hz) {
            loudest[1] = fmax(loudest[1], fmin(loudest[0], other->db));
            loudest[0] = fmax(loudest[0], other->db);
        }
    }
    return loudest[1] < loudest[0] - 12.0;
}

static bool shows_glide(const FitTarget *target, const Comparison *comparison, const Match *match,
                        const Reading *reading)
{
    const double lobe_hz = target->early.lobe_hz;
    const ModeSurvey *survey = &comparison->survey;
    const Cluster *own =
        &survey->clusters.items[bs_cluster_with(survey->clusters, reading->modes[0])];
    return match->db > -12.0 && target->clusters.items[match->cluster].count == 1 &&
           !survey->modes[own->first].acoustic &&
           !survey->modes[own->first + own->count - 1].acoustic &&
           stands_alone(target->clusters, match->sine->hz, lobe_hz) &&
           stands_alone(survey->clusters, own->hz, lobe_hz);
}

/* Means by power, in cents: the recording's, and the render's. */
static void measure_glides(const Goals *goals, const Comparison *comparison, double glides[2])
{
    const FitTarget *target = goals->target;
    double weights = 1e-30;
    glides[0] = glides[1] = 0.0;
    for (size_t k = 0; k < goals->matches.count; k++) {
        const Match *match = &goals->matches.items[k];
        const double hz = comparison->readings[k].hz;
        if (!isnan(hz) && shows_glide(target, comparison, match, &comparison->readings[k])) {
            const double weight = bs_db_power(match->db);
            glides[0] +=
                weight * bs_span_peak_cents(&target->early, target->rule.channels, match->sine->hz);
            glides[1] += weight * bs_span_peak_cents(&comparison->early, target->rule.channels, hz);
            weights += weight;
        }
    }
    glides[0] /= weights;
    glides[1] /= weights;
}

static bool set_strength(WorkingPreset *working, Unknowns *unknowns, double x, const Goals *goals,
                         Comparison *comparison, Error *error)
{
    unknowns->x[BS_STRENGTH] = x;
    bs_unknowns_apply(unknowns, unknowns->x);
    return bs_compare_render(working, &working->preset, goals, comparison, error);
}

bool bs_strength_fit(WorkingPreset *working, FitParameters *parameters, const Goals *goals,
                     Comparison *comparison, Error *error)
{
    Unknowns *unknowns = &parameters->stroke;
    const double growth = unknowns->numbers->growths[BS_STRENGTH];
    double glides[2];
    measure_glides(goals, comparison, glides);
    for (int pass = 0; pass < MOST_PASSES; pass++) {
        DEBUG("glides %.2f %.2f\n", glides[0], glides[1]);
        const double played = fabs(glides[1]);
        const double wanted = fmax(copysign(1.0, glides[1]) * glides[0], 0.3 * close_cents);
        const double was = unknowns->x[BS_STRENGTH];
        const double x = bs_clamp(was + 0.5 * log(wanted / played) / growth, log(softest) / growth,
                                  log(hardest) / growth);
        if (played < close_cents || fabs(played - wanted) < close_cents + close_share * wanted ||
            x == was) {
            break;
        }
        if (!set_strength(working, unknowns, x, goals, comparison, error)) {
            return false;
        }
        measure_glides(goals, comparison, glides);
        /* What does not follow the strength was no glide. */
        if (log(fabs(glides[1]) / played) / (2.0 * growth * (x - was)) < 0.2) {
            return set_strength(working, unknowns, was, goals, comparison, error);
        }
    }
    return true;
}
