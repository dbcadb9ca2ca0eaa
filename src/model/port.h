/* Ports and patches, through which exciters, joints and pickups touch a body. */
#ifndef BS_MODEL_PORT_H
#define BS_MODEL_PORT_H

#include "base/arena.h"
#include "base/vec3.h"

/* A place on a part's continuum (continuum.h), where the beads of a patch only come near it. */
typedef struct {
    size_t node;   /* any of the part's */
    Vec3 point;    /* in the part's own axes */
    double radius; /* of a parabolic pressure round it; if infinite, of an even one on all of the
                      sheet, along its normal, and then only `share` counts */
    double share;
} Footprint;

/* A port is one generalised coordinate. Its displacement is the sum of weights[i] .
 * displacement[nodes[i]], and a force f on it puts f * weights[i] on each node, so that force times
 * displacement is work. */
typedef struct {
    size_t count;
    size_t *nodes;
    Vec3 *weights;
    /* On a part that one of these is on, the same coordinate is the footprints' motion along
     * `direction`, times their shares. */
    const Footprint *footprints;
    size_t footprint_count;
    Vec3 direction;
} Port;

/* A patch is a place on a body: a weight for each of its nodes, and the directions there at
 * rest. */
typedef struct {
    size_t count;
    size_t *nodes;
    double *shares;
    Vec3 up;    /* the unit normal */
    Vec3 ahead; /* the unit tangent along which the place's first coordinate grows */
    Footprint footprints[2];
    size_t footprint_count;
} Patch;

/* The patch's motion along `direction`. On failure the arena is marked. */
Port bs_port_along(const Patch *patch, Vec3 direction, Arena *arena);

/* The motion of `a` relative to `b`, with a's directions. Each has at most one footprint. On
 * failure the arena is marked. */
Patch bs_patch_difference(const Patch *a, const Patch *b, Arena *arena);

double bs_port_read(const Port *port, const Vec3 *field);
void bs_port_push(const Port *port, double force, Vec3 *field);

#endif
