/* A rigid, thin surface that only the air meets. */
#ifndef BS_MODEL_WALL_H
#define BS_MODEL_WALL_H

#include "geometry/surface.h"
#include "model/profile.h"

typedef struct {
    Surface surface; /* in the axes of the whole; every wall has one */
    /* Without points unless it is turned. Its z runs along `axis`, a unit vector, from `origin`. */
    Profile profile;
    Vec3 origin, axis;
    /* The volume, m^3, that a cavity joint gives the air that this wall seals; otherwise 0. */
    double volume;
} Wall;

#endif
