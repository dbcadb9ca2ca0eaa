/* From poles to the oscillators that stand for them, with their losses. */
#ifndef BS_ACOUSTICS_BEM_RESONANCES_H
#define BS_ACOUSTICS_BEM_RESONANCES_H

#include "acoustics/bem/boundary.h"

/* A mode of the air between still surfaces, as an undamped oscillator would stand for it. */
typedef struct {
    double wavenumber; /* without loss at the walls; exactly 0 for sealed air at one pressure */
    double width;      /* the decay rate by radiation, over c; 0 or more, to about 1e-4 steps */
    double wall_loss;  /* the loss factor of the viscous and thermal boundary layers */
    /* Its (mu, pi), scaled as in response.h's sum; so the integral of its pressure squared over the
     * air is about 1. It is real if the air is sealed, and else has the phases of its radiation. */
    const float complex *jump;
    const float *vector; /* the real part of that */
} Resonance;

struct Pole;

/* Whether it is sealed air, or has a Q of 4 or more. */
bool bs_pole_rings(const struct Pole *pole);

/* One resonance for each of a block's poles, which ring and are ascending. They lie in the arena.
 * NULL on failure. */
Resonance *bs_resonances_create(const Boundary *boundary, size_t block, const struct Pole *poles,
                                size_t count, Arena *arena, Error *error);

#endif
