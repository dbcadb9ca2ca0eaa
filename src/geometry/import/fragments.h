/* A triangle, cut into convex polygons that no other triangle passes through. */
#ifndef BS_GEOMETRY_IMPORT_FRAGMENTS_H
#define BS_GEOMETRY_IMPORT_FRAGMENTS_H

#include "base/arena.h"
#include "geometry/triangle.h"

enum { BS_FRAGMENT_CORNERS = 8 };

typedef struct {
    Vec3 corners[BS_FRAGMENT_CORNERS + 1]; /* one more only while it is being cut */
    size_t count;
} Fragment;

/* Starts with only its arena, which is marked if memory runs out. */
typedef struct {
    Arena *arena;
    Fragment *items;
    size_t count, capacity;
    Vec3 origin, normal; /* of the triangle's plane */
    double tolerance;
} Fragments;

/* Makes the triangle the only fragment. A point within `tolerance` of a plane or line is on it. */
void bs_fragments_start(Fragments *fragments, Triangle whole, double tolerance);

/* Cuts those that `blade` passes through or stands on, along the line where it meets the plane. */
void bs_fragments_cut(Fragments *fragments, Triangle blade);

Vec3 bs_fragment_centre(const Fragment *fragment);

#endif
