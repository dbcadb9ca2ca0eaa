/* The coarse triangles on which the air meets some parts and walls: remeshed, finer towards free
 * edges, and joined where surfaces meet. */
#ifndef BS_ACOUSTICS_AIR_MESH_AIR_MESH_H
#define BS_ACOUSTICS_AIR_MESH_AIR_MESH_H

#include "acoustics/air_mesh/mesh_types.h"
#include "model/system.h"

/* Which of a system's parts and walls; each array is by index. */
typedef struct {
    const BeadSystem *system;
    const bool *parts, *walls;
} AirSurfaces;

/* Whether it is a sheet whose pitch the air changes by semitones, as a drum head's. It then has
 * about BS_LIGHT_UNKNOWNS at least, whatever the spacing, if `most` leaves room for them. */
bool bs_part_is_light(const BeadSystem *system, const Part *part);
enum { BS_LIGHT_UNKNOWNS = 300 };

/* Sides are about `spacing` long, or longer if there would otherwise be over `most` unknowns. */
bool bs_air_mesh_create(AirMesh *mesh, AirSurfaces surfaces, double spacing, size_t most,
                        Arena *arena, Error *error);

/* Those three integrals for each triangle, given a field over the system's nodes. */
void bs_air_mesh_motion(const AirMesh *mesh, const Vec3 *field, double (*integrals)[3]);

#endif
