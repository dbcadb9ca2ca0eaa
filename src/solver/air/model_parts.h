/* What an AirModel keeps of its making, so that it can be listened to from any point. */
#ifndef BS_SOLVER_AIR_MODEL_PARTS_H
#define BS_SOLVER_AIR_MODEL_PARTS_H

#include "solver/air/air_sound.h"
#include "solver/air/coupled_modes.h"

typedef struct {
    CoupledModes modes;
    AirSolution *solutions; /* channel after channel */
} SolvedNetwork;

typedef struct HeardPoint {
    struct HeardPoint *next;
    size_t part;
    Vec3 position;
    AirSound sound;
} HeardPoint;

typedef struct AirModelParts {
    AirField field;
    const PlayedMode *modes;
    SolvedNetwork *networks;
    HeardPoint *heard;
} AirModelParts;

#endif
