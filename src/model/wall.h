/* A rigid, thin surface that only the air meets. */
#ifndef BS_MODEL_WALL_H
#define BS_MODEL_WALL_H

#include "geometry/loops.h"
#include "geometry/surface.h"
#include "model/profile.h"

/* A round hole in a wall's side. */
typedef struct {
    double fraction; /* of the profile's length, or of the way down */
    double turn;     /* the fraction of the way round */
    double radius;
} Vent;

typedef struct {
    Surface surface; /* in the axes of the whole; every wall has one */
    /* Without points unless it is turned. Its z runs along `axis`, a unit vector, from `origin`. */
    Profile profile;
    Vec3 origin, axis;
    /* A turned wall's. They are cut out of its surface, but its profile is whole. */
    const Vent *vents;
    size_t vent_count;
    /* The volume, m^3, that a cavity joint gives the air that this wall seals; otherwise 0. */
    double volume;
} Wall;

/* Both are about z, and mark the arena if they fail. The second has its top in z = 0. */
Wall bs_wall_turned(Profile profile, const Vent *vents, size_t vent_count, Arena *arena);
Wall bs_wall_upright(Loop outline, double height, bool floored, const Vent *vents,
                     size_t vent_count, Arena *arena);

#endif
