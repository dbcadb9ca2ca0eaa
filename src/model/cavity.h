/* A lumped air spring: air enclosed behind one sheet or between two, at one uniform pressure,
 *
 *     p = density c^2 (loss of volume) / volume
 *
 * This is valid well below the cavity's own first resonance. */
#ifndef BS_MODEL_CAVITY_H
#define BS_MODEL_CAVITY_H

#include "model/system.h"

typedef struct {
    Part *sheets[2]; /* the second may be NULL */
    double volume;   /* m^3 */
    bool volume_given;
    int outsides[2]; /* 1 if a sheet's upper face looks away from it, or else -1 */
    Support *spring;
} Cavity;

/* Fills in the spring, a support on all the sheets' nodes whose port is the loss of volume over
 * their mean area, and marks which face of each is outside. Between two sheets a volume that is not
 * given becomes the space between them. */
bool bs_cavity_create(BeadSystem *system, Cavity *cavity, Error *error);

#endif
