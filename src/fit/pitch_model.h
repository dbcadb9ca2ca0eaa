/* The pitches of a body's lowest modes as a function of its unknowns, and their derivatives.
 *
 * Solving the air costs far more than finding the modes. Where it moves them only a little they are
 * found in a vacuum, and the caller adds the difference (defect correction). */
#ifndef BS_FIT_PITCH_MODEL_H
#define BS_FIT_PITCH_MODEL_H

#include "fit/mode_survey.h"
#include "fit/unknowns.h"

/* Starts as {0}. Its rows are the modes in the order that they had when it was made, and keep their
 * modes as those cross. Pitches are in cents from 1 Hz. */
typedef struct {
    Arena arena;
    const WorkingPreset *working;
    const Unknowns *unknowns;
    bool wet; /* whether its modes are found in air */
    size_t count;
    double x[BS_MOST_UNKNOWNS]; /* where the next two hold */
    double *cents;
    double *slopes; /* for each row, by each unknown */
    double *sorted; /* room for the rows */
} PitchModel;

/* At the unknowns' present values, for which `survey` was made. It replaces what the model held. */
bool bs_pitch_model_create(PitchModel *model, const WorkingPreset *working,
                           const Unknowns *unknowns, const ModeSurvey *survey, Error *error);

static inline void bs_pitch_model_free(PitchModel *model)
{
    bs_arena_free(&model->arena);
    *model = (PitchModel){0};
}

/* The row of one of that survey's modes, or BS_NONE. */
size_t bs_pitch_model_row(const PitchModel *model, const ModeSurvey *survey, size_t mode);

/* The rows' pitches at `x`, by the slopes alone. */
void bs_pitch_model_predict(const PitchModel *model, const double *x, double *cents);

/* How many of the rows lie under one of them. */
size_t bs_pitch_rank(const double *cents, size_t count, size_t row);

/* Builds the body at `x`, which stays written in the preset, and finds them. The modes go to the
 * rows in the order that the slopes predict. */
bool bs_pitch_model_evaluate(PitchModel *model, const double *x, double *cents, Error *error);

/* Moves the model to a point that has been evaluated, with Broyden's update of its slopes. */
void bs_pitch_model_move(PitchModel *model, const double *x, const double *cents);

#endif
