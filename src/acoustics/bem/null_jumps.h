/* Where surfaces all but coincide, some jumps cancel and move no air. What N does to them is then
 * only the error of its quadrature, which would give false poles. Such jumps are held at zero.
 *
 * 2 N(0) - Re N(k) is positive at a low k, for sealed air too. So a negative eigenvalue measures
 * that error, and marks every eigenvalue of its size as meaningless. */
#ifndef BS_ACOUSTICS_BEM_NULL_JUMPS_H
#define BS_ACOUSTICS_BEM_NULL_JUMPS_H

#include "base/arena.h"
#include "base/complex_number.h"

/* The matrix to add to every N, from those at 0 and at the first sample. NULL if none is needed, or
 * on failure, which marks the arena. */
const float *bs_null_jump_stiffness(const float complex *at_zero, const float complex *at_first,
                                    size_t size, Arena *arena);

#endif
