/* The Galerkin matrices of boundary.h on linear elements. N is in Maue's form,
 *
 *     N_ij = integral of G (curl u_i . curl u_j - k^2 u_i u_j n . n'),    curl u = n x grad u
 *
 * so a jump that is constant over a closed surface is a null vector at k = 0, whatever the error of
 * the quadrature. */
#ifndef BS_ACOUSTICS_PANELS_ASSEMBLY_H
#define BS_ACOUSTICS_PANELS_ASSEMBLY_H

#include "acoustics/bem/boundary.h"
#include "acoustics/panels/near_pairs.h"

/* Fills R, and the upper triangles of N and V. */
bool bs_panels_assemble(const PanelElements *elements, const NearPairs *near, double wavenumber,
                        const BlockMatrices *matrices, Error *error);

#endif
