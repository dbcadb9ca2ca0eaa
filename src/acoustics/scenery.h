/* A system's parts and walls, as the scenery in which shadows are cast. */
#ifndef BS_ACOUSTICS_SCENERY_H
#define BS_ACOUSTICS_SCENERY_H

#include "acoustics/shadow.h"
#include "model/wetted_surface.h"

/* For hearing the part whose surface this is, which must have panels. On failure the arena is
 * marked.
 */
Scenery bs_scenery_create(const WettedSurface *wetted, const Part *part, Arena *arena);

/* For hearing a part that does not bound the air, whose beads all face the microphone. */
Scenery bs_scenery_of_beads(const BeadSystem *system, const Part *part, Vec3 microphone,
                            Arena *arena);

#endif
