/* The complex modes of x'' + damping x' + omega^2 x = 0, for any symmetric damping. */
#ifndef BS_SOLVER_AIR_DAMPED_MODES_H
#define BS_SOLVER_AIR_DAMPED_MODES_H

#include "base/arena.h"
#include "base/complex_number.h"

/* Those that swing; an overdamped one is left out. */
typedef struct {
    size_t count;
    double complex *roots;  /* the s of exp(s t), with a positive imaginary part */
    double complex *shapes; /* of x', each of unit length */
} DampedModes;

bool bs_damped_modes_find(size_t size, const double *omegas, const double *damping,
                          DampedModes *modes, Arena *arena, Error *error);

#endif
