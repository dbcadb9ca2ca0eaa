/* Where to put the vertex that replaces an edge, or a vertex that is being smoothed: memoryless
 * simplification, after Lindstrom and Turk (Fast and memory efficient polygonal simplification,
 * 1998; cited from memory). The place is nearest, by least squares, to the planes of the faces and
 * the lines of the borders round it. It keeps the volume under the surface, or on a border the area
 * inside that. Where those leave it free, it is in the middle of its neighbours. */
#ifndef BS_ACOUSTICS_AIR_MESH_PLACEMENT_H
#define BS_ACOUSTICS_AIR_MESH_PLACEMENT_H

#include "acoustics/air_mesh/branched_mesh.h"

typedef enum {
    BS_PLACE_ON_SURFACE,
    BS_PLACE_ON_BORDER,
    BS_PLACE_AT_KEPT, /* the kept vertex stays where it is */
} Freedom;

/* `gone` is merged into `kept`, or is the same vertex. */
typedef struct {
    size_t gone, kept;
    Freedom freedom;
    size_t before, after; /* the border's vertices beyond each, or BS_NONE */
    double volume;        /* to be added in front of the surface, m^3 */
} Move;

typedef struct {
    Vec3 position;
    double error;  /* the root mean square of its distances from those planes, or lines, m */
    double width;  /* of the faces round it, m */
    double volume; /* that it adds, m^3 */
    /* Over the faces, before and after: the least mean ratio, and the longest side that changes. */
    double quality[2], longest[2];
    bool folds; /* whether a face turns far over */
} Placement;

Placement bs_place(const BranchedMesh *mesh, const Move *move);

#endif
