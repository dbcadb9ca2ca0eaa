/* The line along which a rod lies, the way that its section is turned, and where its mass is
 * lumped.
 */
#ifndef BS_MODEL_MESH_CENTRELINE_H
#define BS_MODEL_MESH_CENTRELINE_H

#include "geometry/polyline.h"

/* `ups` has the direction of the rod's thickness on each piece. */
typedef struct {
    Polyline line;
    const double *distances; /* of each point from the first, along the line, m */
    const Vec3 *ups;
} Centreline;

/* If memory runs out, these two mark the arena. */

/* A rod that is bent without twisting, by parallel transport (a Bishop frame). It starts with up
 * nearest to +z, or to +x if it starts upright. A closed one twists evenly to meet itself. */
Centreline bs_centreline_bent(Polyline line, Arena *arena);

/* A rod that is wound about the z axis, with its width along the radius. */
Centreline bs_centreline_wound(Polyline line, Arena *arena);

double bs_centreline_length(const Centreline *centreline);

/* The piece that a distance falls on, and the point there. */
size_t bs_centreline_piece(const Centreline *centreline, double distance);
Vec3 bs_centreline_point(const Centreline *centreline, double distance);

/* Up at a distance, for a section whose unit normal is `ahead`. */
Vec3 bs_centreline_up(const Centreline *centreline, double distance, Vec3 ahead);

/* A place for a cross-section. Both numbers are fractions of the length. */
typedef struct {
    double at;
    double share; /* whose mass it has */
} Station;

/* From one end to the other. The last of a closed line is its first again. */
typedef struct {
    Station *stations;
    size_t count;
} Stations;

/* Stations about `spacing` apart, even between the ends and the sharp corners. `held` says which
 * ends are. If memory runs out, the arena is marked. */
Stations bs_centreline_divide(const Centreline *centreline, double spacing, const bool held[2],
                              Arena *arena);

#endif
