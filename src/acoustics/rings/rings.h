/* Boundary elements for thin surfaces that are turned about one axis (bem/boundary.h).
 *
 * Block n holds the jumps mu(s) cos(n theta) and mu(s) sin(n theta), where theta runs from the
 * frame's first axis to its second, and mu is a spline along the section (ring_mesh.h). */
#ifndef BS_ACOUSTICS_RINGS_RINGS_H
#define BS_ACOUSTICS_RINGS_RINGS_H

#include "acoustics/bem/boundary.h"
#include "acoustics/rings/quad.h"
#include "acoustics/rings/ring_mesh.h"
#include "model/system.h"

/* Gauss's points on each element, for whatever is smooth there. */
enum { BS_RING_NODES = 3 };

/* A point of a rule along the section. With f a spline and w the rule's weight, `values` are f and
 * `curls` are w r df/ds; `dr` and `dz` are w times the slopes of r and z. */
typedef struct {
    double r, z;
    float dr, dz;
    float values[BS_RING_ORDER], curls[BS_RING_ORDER];
} RingNode;

/* Matrices over the splines. Each entry is a Quad of four harmonics, and a whole matrix of them is
 * followed by that of the next four. The operator is each plus its transpose. */
typedef struct {
    Quad *powers[3];        /* the singular part's terms in 1, k^2 and k^4 */
    size_t quads;           /* of harmonics that they have so far */
    Quad *real, *imaginary; /* room for one wavenumber's */
} RingMatrices;

/* A small hole, through which harmonic 0 leaks by Rayleigh's conductivity: the volume's
 * acceleration is the hole's diameter times the jump. */
typedef struct {
    size_t first; /* of the splines that are not zero there */
    double values[BS_RING_ORDER];
    double radius;
} RingVent;

typedef struct {
    Boundary base;
    Frame frame; /* its origin is the boundary's centre */
    RingMesh mesh;
    RingNode *nodes; /* BS_RING_NODES on each element */
    double radius;   /* the largest r */
    RingVent *vents;
    size_t vent_count;
    RingMatrices matrices;
} Rings;

/* The profiles are in the frame's axes, and need not outlive the call. Where surfaces overlap the
 * earlier is kept, so those that move come first. NULL on failure; bs_boundary_destroy frees it. */
Rings *bs_rings_create(const TurnedSurface *surfaces, size_t count, Frame frame,
                       BoundaryReach reach, Error *error);

/* The rest is for this folder. */

RingNode bs_ring_node(const RingMesh *mesh, const RingElement *element, double s, double weight);

/* Writes a jump's coefficient for each spline. */
void bs_rings_spread(const Rings *rings, size_t block, const float complex *jump,
                     float complex *coefficients);

/* Its BoundaryMethods, from ring_operator.c, near_field.c and far_field.c. */
bool bs_rings_assemble(Boundary *boundary, double wavenumber, const BlockMatrices *blocks,
                       Error *error);
bool bs_rings_receive(const Boundary *boundary, Vec3 point, const BoundaryField *fields,
                      size_t count, double complex (*pressures)[2], Error *error);
size_t bs_rings_far_size(const Boundary *boundary, size_t block, double reach);
bool bs_rings_far_fields(const Boundary *boundary, double reach, const BoundaryField *fields,
                         size_t count, double complex *amplitudes, Error *error);

#endif
