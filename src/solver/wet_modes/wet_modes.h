/* Modal analysis in air: a body's wet modes, from its dry ones. */
#ifndef BS_SOLVER_WET_MODES_WET_MODES_H
#define BS_SOLVER_WET_MODES_WET_MODES_H

#include "solver/air/air_cache.h"
#include "solver/continuum/reduced_body.h"

/* A body in the coordinates that it is played in. */
typedef struct {
    const Body *whole;
    const ReducedBody *reduced; /* NULL if it has no bases; otherwise the shapes are over this */
    AirCache *air;
} PlayedBody;

/* The dry modes must reach well above the wet ones that matter. The wet ones have unit modal mass
 * with the air's, and include the air's own resonances. Unless it is NULL, `pitches` receives the
 * frequency, Hz, that each dry mode goes to: the lower, where the air splits it evenly in two.
 * Whatever the result, the arena of `wet` must be freed. */
bool bs_wet_modes_from(PlayedBody body, const Modes *dry, Modes *wet, double *pitches,
                       Error *error);

/* As bs_modes_find with no top, in the air if the body is in it, with their trims and owners.
 */
bool bs_played_modes_find(PlayedBody body, size_t wanted, Modes *modes, Error *error);

#endif
