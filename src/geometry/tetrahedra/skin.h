/* The boundary of a solid, remeshed: triangles that do not cross, with the places on the original
 * for the middles of their edges. */
#ifndef BS_GEOMETRY_TETRAHEDRA_SKIN_H
#define BS_GEOMETRY_TETRAHEDRA_SKIN_H

#include "geometry/remeshing/original.h"

typedef struct {
    Surface surface;
    Vec3 (*middles)[3]; /* for each triangle, of its edges 01, 12 and 20 */
} Skin;

/* A surface that passes through itself by more than crossings.h can part is bad input. */
bool bs_skin_create(const Original *original, double spacing, Skin *skin, Arena *arena,
                    Error *error);

#endif
