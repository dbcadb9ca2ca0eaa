/* A cure for locking in tetrahedra that span a thin wall.
 *
 * A flat cell cannot bend without shearing and squeezing across the wall, which the wall itself
 * hardly does, so a mesh of them is far too stiff. As in the stabilised plate elements of Lyly,
 * Stenberg and Vihinen (1993), the moduli across such a cell are lowered until they balance its
 * bending: the shear by the square of its aspect ratio, and the squeeze by the fourth power. */
#ifndef BS_MODEL_MESH_THIN_CELLS_H
#define BS_MODEL_MESH_THIN_CELLS_H

#include "model/elements/solid.h"
#include "model/system.h"

/* `jacobian` has the cell's three edges from its first corner, as they run at a point that has been
 * mapped. The surface's nodes must have their areas. If the cell is flat and spans a wall, the
 * point gets a law of its own, in `own`, and if it is isotropic its gradients are turned to the
 * wall's axes. A grain cannot be turned, so there only walls square to an axis are relieved. */
void bs_relieve_locking(const BeadSystem *system, const Vec3 jacobian[3], bool isotropic,
                        SolidPoint *point, Elasticity *own);

#endif
