/* A boundary, and the modes' sources on it. */
#ifndef BS_SOLVER_AIR_FIELD_SHAPES_H
#define BS_SOLVER_AIR_FIELD_SHAPES_H

#include "acoustics/air_mesh/air_mesh.h"
#include "acoustics/bem/boundary.h"
#include "solver/air_field/group.h"

/* One source, and the one or two modes of a group that it stands for. Mode p is the source in the
 * block's first phase times weights[p][0], plus that in the second times weights[p][1]. */
typedef struct {
    size_t block, group;
    size_t modes[2]; /* or BS_NONE */
    double weights[2][2];
    const float *source;
} AirShape;

typedef struct {
    Boundary *boundary; /* its arena holds the shapes */
    AirShape *shapes;
    size_t count;
    bool unmixed; /* whether the modes of a surface of revolution are its unmixed ones */
} AirShapes;

/* The modes that are wanted are those for which `wanted` holds, once the boundary is known. */
typedef struct {
    AirSurfaces surfaces;
    const AirGroup *groups;
    size_t group_count;
    BoundaryReach reach;
    bool (*wanted)(const void *context, const Boundary *boundary, size_t group, size_t mode);
    const void *context;
} ShapeRequest;

/* Whether all the surfaces are turned about one axis, and every part has a continuum's basis. */
bool bs_ring_shapes_apply(const ShapeRequest *request);
bool bs_ring_shapes_create(AirShapes *shapes, const ShapeRequest *request, Error *error);

/* For any surfaces. A mode that does not move them gets no shape. */
bool bs_panel_shapes_create(AirShapes *shapes, const ShapeRequest *request, Error *error);

#endif
