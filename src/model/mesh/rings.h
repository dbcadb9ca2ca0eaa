/* Plans the mesh of a body of revolution: where its rings (circular rows of beads) lie, and how
 * many beads each has. */
#ifndef BS_MODEL_MESH_RINGS_H
#define BS_MODEL_MESH_RINGS_H

#include "base/arena.h"
#include "model/profile.h"

enum { BS_RING_SECTORS = 6 };

typedef struct {
    double fraction; /* of the profile's length */
    size_t order;    /* beads per sector; 0 is a single bead on the axis */
} Ring;

/* Neighbouring rings' orders differ by at most 1. */
typedef struct {
    Ring *rings;
    size_t count;
} Rings;

/* Roughly how many beads the plan would have, to refuse a huge one before making it. */
double bs_rings_estimate(Profile profile, double spacing);

bool bs_rings_plan(Profile profile, double spacing, Rings *plan, Arena *arena, Error *error);

#endif
