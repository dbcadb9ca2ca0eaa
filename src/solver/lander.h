/* The contact of one limp bead with a sheet, whose ports follow the bead over it. */
#ifndef BS_SOLVER_LANDER_H
#define BS_SOLVER_LANDER_H

#include "model/terrain.h"
#include "solver/touch.h"

typedef struct {
    Touch touch;
    const Terrain *terrain;
    double radius;
    Footing footing;
    /* 1 over the sheet or -1 under it; 0 beside it, and until it is clear of an edge that it met.
     */
    double side;
    size_t nodes[4]; /* the bead, and the corners under it */
    Vec3 weights[3][4];
    Port ports[3];
} Lander;

/* It must stay where it is from here on. */
void bs_lander_start(Lander *lander, const Terrain *terrain, const Landing *landing, size_t node,
                     const Touching *touching);

void bs_lander_press(Lander *lander, Touching *touching);
void bs_lander_rebase(Lander *lander, const Touching *touching);
double bs_lander_energy(const Lander *lander);

#endif
