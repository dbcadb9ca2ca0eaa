/* Fields with one vector for each node of a scene. They live as long as the scene. */
#ifndef BS_TESTS_SUPPORT_FIELD_H
#define BS_TESTS_SUPPORT_FIELD_H

#include "job/scene.h"

Vec3 *field_zero(Scene *scene);

/* Each component of each free bead is uniform within `size`, and the rings follow. */
Vec3 *field_random(Scene *scene, double size, uint64_t seed);

/* a + factor * b */
Vec3 *field_sum(Scene *scene, const Vec3 *a, double factor, const Vec3 *b);

/* The largest length, and the largest distance between two fields, over the free beads. Either is
 * NaN if any vector is. */
double field_size(const Scene *scene, const Vec3 *field);
double field_distance(Scene *scene, const Vec3 *a, const Vec3 *b);

#endif
