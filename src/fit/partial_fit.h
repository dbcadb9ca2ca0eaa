/* Pairs partials with modes and solves for the body in turn, until the body stops moving. Each
 * solution brings more modes near their partials, and so makes the next pairing surer. */
#ifndef BS_FIT_PARTIAL_FIT_H
#define BS_FIT_PARTIAL_FIT_H

#include "fit/comparison.h"
#include "fit/parameters.h"
#include "fit/pitch_model.h"

/* Above so many modes, a sound is matched by its octave bands. */
enum { BS_MOST_PAIRED_MODES = 100 };

/* Starts as {0}, with the first four set. */
typedef struct {
    const FitTarget *target;
    WorkingPreset *working;
    FitParameters *parameters;
    size_t count; /* of the modes that are listed */

    Arena arena; /* of the matches */
    ModeSurvey own_survey;
    const ModeSurvey *survey; /* of the last pairing */
    PitchModel model;
    double *biases; /* see ShapeProblem */
    double noise;   /* of the last solution, cents */
    double cents;   /* by which the lowest mode has moved */
    size_t rounds;
} PartialFit;

/* A survey that suits pairing. */
SurveyRequest bs_pairing_request(const FitTarget *target, size_t count);

/* How many of a survey's modes are needed for the partials, once they have moved by some cents. */
size_t bs_modes_to_reach(const FitTarget *target, const ModeSurvey *survey, double cents);

/* Pairs them as the body stands, and puts the matches in the goals. */
bool bs_partial_fit_pair(PartialFit *fit, Goals *goals, Error *error);

/* Goes on from a pairing. Given a comparison for its matches, it allows for how a render's partials
 * differ from the listed modes, and first pairs them again. */
bool bs_partial_fit_solve(PartialFit *fit, const Comparison *comparison, Goals *goals,
                          Error *error);

/* Pairs what is left with the air's resonances. Given `trims`, it also takes modes that are further
 * off than the shape could make up for, unless the body is known too well for that. `comparison` is
 * of it as it stands. `more` receives whether there are new matches. */
bool bs_partial_fit_complete(PartialFit *fit, const Comparison *comparison, bool trims,
                             Goals *goals, bool *more, Error *error);

void bs_partial_fit_free(PartialFit *fit);

#endif
