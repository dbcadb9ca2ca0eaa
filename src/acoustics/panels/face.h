/* A flat triangle, and the static potentials of linear densities on it in closed form. The
 * integrals of 1 / r and of its gradient reduce to one logarithm for each side and the solid angle,
 * by Gauss's theorem in the triangle's plane. */
#ifndef BS_ACOUSTICS_PANELS_FACE_H
#define BS_ACOUSTICS_PANELS_FACE_H

#include "base/vec3.h"

/* Side c lies opposite corner c. */
typedef struct {
    Vec3 corners[3], normal, centre;
    Vec3 tangents[3], outwards[3]; /* unit vectors along and across the sides */
    Vec3 gradients[3];             /* of the corners' linear functions */
    double lengths[3];
    double area, radius; /* the second is from the centre to the farthest corner */
} Face;

/* For each corner's function, its integral times G = 1 / (4 pi r), and times G's slope along the
 * face's normal. The second is positive in front of the face. */
typedef struct {
    double single_layer[3], double_layer[3];
} FacePotentials;

Face bs_face_make(Vec3 a, Vec3 b, Vec3 c);

FacePotentials bs_face_potentials(const Face *face, Vec3 point);

/* The distance along a unit vector to the face, or infinity if the ray misses it. */
double bs_face_cast(const Face *face, Vec3 origin, Vec3 direction);

#endif
