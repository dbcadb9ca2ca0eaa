/* Which of a preset's numbers a fit may change: each builder's natural set, and those that the user
 * names. */
#ifndef BS_FIT_PARAMETERS_H
#define BS_FIT_PARAMETERS_H

#include "fit/unknowns.h"
#include "fit/working_preset.h"

/* The first of the stroke's unknowns. */
enum { BS_STRENGTH, BS_FIRST_COORDINATE };

/* Starts as {0}. */
typedef struct {
    Unknowns body;      /* they move the modes; the first is the size */
    Unknowns asymmetry; /* one, if the struck part has any */
    Unknowns stroke;    /* they move only what is heard of them */
    size_t coordinates; /* of the stroke's place */
    bool moves_pickups;
} FitParameters;

/* `paths` are those of --vary. `beats` says whether the recording has close pairs of partials. */
bool bs_parameters_choose(FitParameters *parameters, WorkingPreset *working,
                          const char *const *paths, size_t path_count, bool beats, Error *error);
void bs_parameters_free(FitParameters *parameters);

/* The factor by which the size has changed. */
double bs_parameters_size(const FitParameters *parameters);

#endif
