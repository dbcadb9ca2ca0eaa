/* From poles to the oscillators that stand for them, with their losses. */
#ifndef BS_ACOUSTICS_BEM_RESONANCES_H
#define BS_ACOUSTICS_BEM_RESONANCES_H

#include "acoustics/bem/poles.h"
#include "acoustics/bem/response.h"

/* Whether it is sealed air, or has a Q of 4 or more. */
bool bs_pole_rings(const Pole *pole);

/* One resonance for each of a block's poles, which ring and are ascending. They lie in the arena.
 * NULL on failure. */
Resonance *bs_resonances_create(const Boundary *boundary, size_t block, const Pole *poles,
                                size_t count, Arena *arena, Error *error);

#endif
