/* A sheet seen as a height over its part's own x and y, so that a bead can land anywhere on it.
 * Walls steeper than about 78 degrees are left out. */
#ifndef BS_MODEL_TERRAIN_H
#define BS_MODEL_TERRAIN_H

#include "model/system.h"

/* A triangle, with the gradient over x and y of each corner's share of a point. */
typedef struct {
    size_t nodes[3];
    Vec3 slopes[3];
} Tract;

typedef struct {
    const BeadSystem *system;
    const Part *part;
    Tract *tracts;
    Vec3 *lifts; /* for each of the part's nodes, the height that a unit displacement adds */
    /* A grid of square cells, each with the tracts listed from `starts[cell]`. */
    double low[2], side;
    size_t cells[2];
    size_t *starts, *listed;
} Terrain;

/* What is under or over a point. */
typedef struct {
    const Tract *tract; /* NULL if nothing is */
    double shares[3];
} Footing;

/* On failure the arena is marked. */
Terrain bs_terrain_create(const BeadSystem *system, const Part *part, Arena *arena);

/* Keeps the footing's tract while the point is over it, and otherwise takes the nearest in height.
 * False if there is none. */
bool bs_terrain_find(const Terrain *terrain, Vec3 point, Footing *footing);

/* The point's height over the sheet, whose corners have been lifted by `rises`; and its gradient.
 */
double bs_terrain_height(const Terrain *terrain, const Footing *footing, Vec3 point,
                         const double rises[3], Vec3 *gradient);

/* The same, for a displacement of every node. */
double bs_terrain_height_at(const Terrain *terrain, const Footing *footing, Vec3 point,
                            const Vec3 *displacement, Vec3 *gradient);

static inline Vec3 bs_terrain_lift(const Terrain *terrain, size_t node)
{
    return terrain->lifts[node - terrain->part->first];
}

#endif
