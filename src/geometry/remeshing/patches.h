/* The connected parts of a surface, once it has been cut along some of its edges. */
#ifndef BS_GEOMETRY_REMESHING_PATCHES_H
#define BS_GEOMETRY_REMESHING_PATCHES_H

#include "geometry/remeshing/planar.h"

typedef struct {
    size_t count;
    size_t *of_triangle;
    size_t *largest;     /* each patch's largest triangle */
    size_t *left_of_cut; /* the patch on the left of each cut, seen from outside */
    double *volumes;     /* of each closed patch; a cavity's is negative */
} Patches;

/* Each cut must be an edge that has a triangle on both sides. */
bool bs_patches_find(const Surface *surface, const Segment *cuts, size_t cut_count,
                     Patches *patches, Arena *arena, Error *error);

#endif
