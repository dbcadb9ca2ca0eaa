/* The air's own model carries enclosed air, so in air a cavity is a wall and not a spring. */
#ifndef BS_MODEL_CAVITY_WALL_H
#define BS_MODEL_CAVITY_WALL_H

#include "model/cavity.h"

/* Sees that walls enclose each cavity, gives them its volume, and takes its spring out of the
 * system, leaving any dashpot. Unless they enclose it already, it adds one: between the rims of two
 * sheets, or as a can behind one. The spring stays if a sheet has no single rim or is dropped, or
 * if that wall would cross or lie along another surface. The cavities are reordered. */
bool bs_cavities_enclose(BeadSystem *system, Cavity *cavities, size_t count, Error *error);

#endif
