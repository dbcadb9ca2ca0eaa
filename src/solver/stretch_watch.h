/* Follows the largest stretch of a body that moves by its modes. Summing every mode at every bead
 * each millisecond would cost more than the sound, so that is done only now and then, and the links
 * most stretched at that survey are watched in between. */
#ifndef BS_SOLVER_STRETCH_WATCH_H
#define BS_SOLVER_STRETCH_WATCH_H

#include "solver/kernels/kernels.h"
#include "solver/modes.h"

enum { BS_WATCHED_LINKS = 48 };

typedef struct {
    const Body *body;
    const Modes *modes;
    const Kernels *kernels;
    size_t count; /* of amplitudes, in whole blocks */
    size_t links[BS_WATCHED_LINKS];
    size_t link_count;
    double *changes; /* of each watched link along each axis, per unit of each amplitude */
    Vec3 *displacement;
    size_t readings; /* since the body was last disturbed */
} StretchWatch;

/* On failure the arena is marked. */
StretchWatch bs_stretch_watch_create(const Body *body, const Modes *modes, size_t count,
                                     const Kernels *kernels, Arena *arena);

/* Rigid modes are left out. `node` receives one end of the most stretched link. */
double bs_stretch_watch_read(StretchWatch *watch, const double *amplitudes, size_t *node);

#endif
