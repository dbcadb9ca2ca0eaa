/* Pairs a recording's partials with a body's modes: data association by multiple hypotheses, with
 * missed detections and clutter, as in target tracking.
 *
 * The modes' pitches have a joint normal prior, so that each pair says where the other modes must
 * be. A beam search takes the partials from the strongest down. Each is either a mode that is still
 * free, or a peak that is not the body's. A hypothesis also pays for partials that are much louder
 * or longer than their modes, and for loud modes that it leaves silent. */
#ifndef BS_FIT_ASSOCIATION_H
#define BS_FIT_ASSOCIATION_H

#include "fit/mode_survey.h"
#include "fit/target.h"

/* Of the pitches of a survey's clusters, in cents. They are expected where they are. */
typedef struct {
    const double *covariance; /* by cluster and cluster */
    double noise;             /* of each partial by itself */
    const bool *excluded;     /* by cluster, or NULL */
} PitchPrior;

typedef struct {
    size_t *modes; /* for each of the target's clusters, the survey's, or BS_NONE */
    double
        evidence; /* the logarithm of the odds that the partials are these modes, and no clutter */
    double cents; /* the median interval from a mode to its partial; 0 if there is no pair */
} Association;

/* The result lives in `arena`. */
bool bs_associate(const FitTarget *target, const ModeSurvey *survey, PitchPrior prior,
                  Association *association, Arena *arena, Error *error);

/* Gives each partial that has no mode the likeliest of those that are free, if any is likelier than
 * that the partial is not the body's. The modes may be `noise` cents out. */
bool bs_associate_rest(const FitTarget *target, const ModeSurvey *survey, double noise,
                       Association *association, Error *error);

/* As bs_associate, where the body may be of any size, and nothing is known of how its shape moves
 * its modes. */
bool bs_associate_roughly(const FitTarget *target, const ModeSurvey *survey,
                          Association *association, Arena *arena, Error *error);

#endif
