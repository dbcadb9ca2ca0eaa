/* How much of one face of a part a microphone hears, past the other parts and the walls.
 *
 * Rays go from a few places on the face to the microphone. One that is blocked takes the shortest
 * way round what blocks it, like a string pulled taut in a plane. It keeps 1 / (1 + 20 N) of its
 * power, with N the detour in half wavelengths. That is the usual fit to Maekawa's measurements on
 * screens, with 1 for its 3 so that the shadow meets the light without a step. Reflected sound is
 * found by tracing rays from the face, and counting those that end up going towards the microphone.
 * A face from which none escapes is silent outside.
 *
 * The result is one factor for the whole face. One that varied over it would make slow waves
 * radiate from where it changed. */
#ifndef BS_ACOUSTICS_SHADOW_H
#define BS_ACOUSTICS_SHADOW_H

#include "base/arena.h"
#include "geometry/surface.h"

enum { BS_SHADOW_RAYS = 24 };

/* A place, and the unit vectors that lead away from its face and from its rim, if it is on one. */
typedef struct {
    Vec3 point, normal, outwards;
} Spot;

/* All that bounds the air, and the part that is heard. */
typedef struct {
    Surface surface;
    size_t *owners; /* the part or wall of each triangle */
    size_t own, owner_count;
    bool solid;
    double radius;
    /* Spread evenly over it; and the rim nearest to each, or the spot itself if there is none. */
    Spot spots[BS_SHADOW_RAYS], rims[BS_SHADOW_RAYS];
} Scenery;

typedef struct {
    double powers[BS_SHADOW_RAYS];  /* of each ray, without its detour */
    double detours[BS_SHADOW_RAYS]; /* m */
    double echo;                    /* the power that comes by reflection */
    bool sealed;
    /* The pressure at the rim, over that on an endless wall. It is pi over the angle of the air
     * where a wall joins the rim, up to 1.5; 0 at an open rim, where the two faces cancel; and 1/2
     * if there is no rim. */
    double rim;
} Shadow;

/* For the face that the normals point from, and the other, which a solid lacks. On failure the
 * arena is marked. */
void bs_shadows_cast(const Scenery *scenery, Vec3 microphone, Shadow shadows[2], Arena *scratch);

/* The factor on the pressure. */
double bs_shadow_gain(const Shadow *shadow, double wavenumber);

#endif
