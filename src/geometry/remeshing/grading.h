/* Geometric grading of a flat mesh towards its re-entrant corners. The stress is singular there, so
 * the error of any element falls only in proportion to the size of those at the corner. */
#ifndef BS_GEOMETRY_REMESHING_GRADING_H
#define BS_GEOMETRY_REMESHING_GRADING_H

#include "base/arena.h"
#include "geometry/loops.h"
#include "geometry/surface.h"

/* Cuts a small triangle off each one at the sharpest few such corners of the loops that bound the
 * surface. Its triangles have sides of about `spacing`. Its arrays are replaced with longer ones in
 * `arena`, which is marked if that fails. */
void bs_surface_grade_corners(Surface *surface, const Loop *loops, size_t loop_count,
                              double spacing, Arena *arena);

#endif
