/* The lowest modes of a body whose beads are stepped. The air acts on the beads through them alone,
 * and leaves shorter waves as they would be in a vacuum. */
#ifndef BS_SOLVER_LOADING_STEPPED_MODES_H
#define BS_SOLVER_LOADING_STEPPED_MODES_H

#include "solver/engine/engine_type.h"

enum { BS_FEWEST_STEPPED_MODES = 48, BS_MOST_STEPPED_MODES = 192 };

typedef struct {
    /* Those that move a sheet or a solid. It is empty in a vacuum, and if there is no such part. */
    AirGroup group;
    /* The others follow them in the same array. Together they span the body's lowest `found` modes,
     * however those are chosen where frequencies are equal. */
    size_t found;
} SteppedModes;

/* Whether the air acts on the context's beads at all. */
bool bs_stepped_air_acts(const EngineContext *context);

/* Processor seconds that the modes and their networks add to each second of sound. */
double bs_stepped_air_cost(const EngineContext *context);

/* Finds about `wanted` elastic modes of the context's body, and its rigid ones. `subsystem` is what
 * that body is of a whole, or NULL. The method's air cache keeps them. */
bool bs_stepped_modes_find(SteppedModes *modes, const EngineContext *context,
                           const Subsystem *subsystem, size_t wanted, Error *error);

/* The same for a whole body, with its model, which is NULL if the group is empty. */
bool bs_stepped_air_model(const EngineContext *context, SteppedModes *modes, AirModel **model,
                          Error *error);

#endif
