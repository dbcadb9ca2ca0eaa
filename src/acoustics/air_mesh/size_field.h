/* How long the sides of the air's triangles should be in each place, and how far they may stray
 * from the surfaces. Sides are shorter on and near a small body, and towards a small hole, a neck
 * or a narrow rim.
 */
#ifndef BS_ACOUSTICS_AIR_MESH_SIZE_FIELD_H
#define BS_ACOUSTICS_AIR_MESH_SIZE_FIELD_H

#include "acoustics/air_mesh/bodies.h"
#include "acoustics/air_mesh/branched_mesh.h"

/* A point of a rim, a neck or a small part, and the size there. */
typedef struct {
    Vec3 position;
    double size;
} SizeSource;

typedef struct {
    double size;  /* the most, m */
    double error; /* the most by which one step of remeshing may move its surface, m */
} BodyLimits;

typedef struct {
    double spacing;
    double leniency; /* 1, or more if detail must be given up to save unknowns */
    SizeSource *sources;
    size_t source_count, capacity;
    BodyLimits *limits;
} SizeField;

/* For a mesh of the bodies before they are joined. Its arena is marked on failure. */
SizeField bs_size_field_create(const BranchedMesh *mesh, AirBodies bodies, double spacing);

double bs_size_at(const SizeField *field, Vec3 point, size_t body);

/* How far one step may move a body's surface, among triangles that are `width` across. */
double bs_size_tolerance(const SizeField *field, double width, size_t body);

#endif
