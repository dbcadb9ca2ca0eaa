#include "fit/strength_fit.h"

#include "fit/cents.h"

enum { MOST_PASSES = 3 };
/* Glides that differ by less than so many cents and this share are alike. */
static const double close_cents = 1.0, close_share = 0.1;
/* The strength stays within these factors of the start's. */
static const double softest = 0.03, hardest = 1.6;
/* What follows the strength by less than this share of the square law was no glide. */
static const double least_response = 0.2;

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

/* A mean by power, in cents, over the partials that show it: of the recording if `played` is NULL,
 * and otherwise of a render with that early spectrum. NAN if none does. */
static double glide_of(const Goals *goals, const Comparison *comparison, const SpanSpectrum *played)
{
    const FitTarget *target = goals->target;
    double sum = 0.0;
    double weights = 0.0;
    for (size_t k = 0; k < goals->matches.count; k++) {
        const Match *match = &goals->matches.items[k];
        const Reading *reading = &comparison->readings[k];
        if (!isnan(reading->hz) && shows_glide(target, comparison, match, reading)) {
            sum += bs_db_power(match->db) *
                   bs_span_peak_cents(played ? played : &target->early, target->rule.channels,
                                      played ? reading->hz : match->sine->hz);
            weights += bs_db_power(match->db);
        }
    }
    return weights > 0.0 ? sum / weights : NAN;
}

/* Gives the stroke a strength, and renders it with its nonlinearity. */
static bool try_strength(const WorkingPreset *working, Unknowns *unknowns, double x,
                         const Goals *goals, const Comparison *comparison, double *glide,
                         Error *error)
{
    const FitTarget *target = goals->target;
    ModeSurvey survey = {0};
    SpanSpectrum early;
    unknowns->x[BS_STRENGTH] = x;
    bs_unknowns_apply_one(unknowns, BS_STRENGTH);
    const bool ok = bs_mode_survey(working, &working->preset, (SurveyRequest){.rule = target->rule},
                                   &survey, error) &&
                    bs_span_spectrum(&survey.sound, target->window, 0.0, target->rule.span, &early,
                                     &survey.arena, error);
    *glide = ok ? glide_of(goals, comparison, &early) : NAN;
    bs_mode_survey_free(&survey);
    return ok;
}

bool bs_strength_fit(const WorkingPreset *working, FitParameters *parameters, const Goals *goals,
                     const Comparison *comparison, bool *glides, Error *error)
{
    Unknowns *unknowns = &parameters->stroke;
    const double growth = unknowns->numbers->growths[BS_STRENGTH];
    const double recorded = glide_of(goals, comparison, NULL);
    double played = NAN;
    bool ok = isnan(recorded) || try_strength(working, unknowns, unknowns->x[BS_STRENGTH], goals,
                                              comparison, &played, error);
    *glides = fabs(played) > close_cents;
    for (int pass = 0; ok && pass < MOST_PASSES && fabs(played) > close_cents; pass++) {
        const double before = fabs(played);
        const double wanted = fmax(copysign(1.0, played) * recorded, 0.3 * close_cents);
        const double was = unknowns->x[BS_STRENGTH];
        const double x = bs_clamp(was + 0.5 * log(wanted / before) / growth, log(softest) / growth,
                                  log(hardest) / growth);
        if (fabs(before - wanted) < close_cents + close_share * wanted || x == was) {
            break;
        }
        ok = try_strength(working, unknowns, x, goals, comparison, &played, error);
        if (log(fabs(played) / before) / (2.0 * growth * (x - was)) < least_response) {
            unknowns->x[BS_STRENGTH] = was;
            bs_unknowns_apply_one(unknowns, BS_STRENGTH);
            *glides = false;
            break;
        }
    }
    return ok;
}
