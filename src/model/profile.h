/* The mid-surface of a body turned about z, as a line in the (r, z) plane. */
#ifndef BS_MODEL_PROFILE_H
#define BS_MODEL_PROFILE_H

#include "base/arena.h"
#include "base/vec3.h"

typedef struct {
    double r, z, thickness;
} ProfilePoint;

/* Straight between its points, of which there are at least two and no two alike in a row. */
typedef struct {
    const ProfilePoint *points;
    size_t count;
} Profile;

double bs_profile_segment_length(Profile profile, size_t from);
double bs_profile_length(Profile profile);
double bs_profile_area(Profile profile);
double bs_profile_radius(Profile profile);

/* The point at a fraction of the length. `tangent`, if not NULL, receives the unit direction there
 * as {r, 0, z}. */
ProfilePoint bs_profile_at(Profile profile, double fraction, Vec3 *tangent);

/* The fraction of the length at which it comes nearest to a point. */
double bs_profile_fraction(Profile profile, double r, double z);

/* A vector {r, 0, z} of the profile's plane, turned about z. */
Vec3 bs_profile_turn(Vec3 vector, double radians);

/* A smooth curve through the points, level where it meets the axis, as many short straight pieces.
 * The thickness stays straight between the points. On failure the arena is marked. */
Profile bs_profile_smooth(Profile profile, Arena *arena);

/* The mean over the surface. */
double bs_profile_thickness(Profile profile);

#endif
