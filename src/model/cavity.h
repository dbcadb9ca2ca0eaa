/* Air that is shut in behind one sheet or between two. Its pressure is taken to be the same all
 * over, which holds well below its own first resonance. */
#ifndef BS_MODEL_CAVITY_H
#define BS_MODEL_CAVITY_H

#include "model/system.h"

/* Makes the air a wide support, whose port is the loss of volume over the walls' mean area, and
 * marks which face of each wall is outside. The second wall may be NULL, or else the volume NAN. */
bool bs_cavity_create(BeadSystem *system, Part *const walls[2], double volume, Support *air,
                      Error *error);

#endif
