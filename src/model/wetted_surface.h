/* A part's panels as the air meets them: their normals, and the edges between them. */
#ifndef BS_MODEL_WETTED_SURFACE_H
#define BS_MODEL_WETTED_SURFACE_H

#include "model/system.h"

/* The slope of a linear function on it, times the root of its area, is a triangular matrix times
 * the function's rises from the first corner to the others. `slopes` has that matrix by rows. */
typedef struct {
    const size_t *corners;
    Vec3 centre, normal;
    double area, slopes[3];
} WettedPanel;

typedef struct {
    size_t ends[2];   /* nodes, anticlockwise round the first panel */
    size_t panels[2]; /* the second is BS_NONE on a rim */
    Vec3 middle;
    double length;
} WettedEdge;

typedef struct {
    const BeadSystem *system;
    WettedPanel *panels;
    WettedEdge *edges;
    size_t panel_count, edge_count;
    double area;
    double radius; /* the furthest that a panel's corner lies from the centre of the area */
} WettedSurface;

/* On failure the arena is marked, and the surface is empty. */
WettedSurface bs_wetted_create(const BeadSystem *system, const Part *part, Arena *arena);

/* Integrals of w^2 and of its slope's square over the panels, and of w^2 along the edges where air
 * slips round, with w a field's motion along the normal. Air slips round a rim, and round a crease
 * as far as w |w| changes across it. So a thin solid has twice the integrals of a sheet. */
typedef struct {
    double square, slope, edges;
} WettedIntegrals;

WettedIntegrals bs_wetted_integrate(const WettedSurface *wetted, const Vec3 *field);

/* The unit vector along which it shows the most area. */
Vec3 bs_wetted_broadside(const WettedSurface *wetted);

/* The ratio of `edges` to `square` for a rigid motion along that vector, 1/m. For a flat sheet it
 * is the perimeter over the area, and for a sphere it is 2 over the radius. */
double bs_wetted_leak(const WettedSurface *wetted);

#endif
