/* The parts and walls that bound the air, all described alike. */
#ifndef BS_ACOUSTICS_AIR_MESH_BODIES_H
#define BS_ACOUSTICS_AIR_MESH_BODIES_H

#include "acoustics/air_mesh/mesh_types.h"
#include "model/wall.h"

typedef struct {
    Surface surface;  /* as fine as it was given; some points may be unused */
    bool solid;       /* otherwise it is a sheet's mid-surface */
    bool loose;       /* whether it is a part that nothing holds in place */
    bool light;       /* see bs_part_is_light */
    double thickness; /* of a sheet, m */
    const Wall *wall; /* NULL if it is a part */
    /* Point p of a part moves as the mean of the `layers` nodes from first_node + layers p. */
    size_t first_node, layers;
    /* A solid's change in volume for each point's displacement, m^2; NULL for other bodies. */
    const Vec3 *flux;
} AirBody;

/* The parts come before the walls. */
typedef struct {
    const AirBody *items;
    size_t count;
} AirBodies;

#endif
