/* A PBD part: a chain or a cloth, whose links are distance constraints rather than springs. It
 * moves by position-based dynamics; see solver/pbd/state.h. */
#ifndef BS_MODEL_PBD_H
#define BS_MODEL_PBD_H

#include "base/arena.h"
#include "base/vec3.h"

enum { BS_MAX_ANCHORS = 2 };

/* In place of an anchor's index: the bead is fixed while the part settles, and then carried by a
 * joint. */
#define BS_JOINED (BS_NONE - 1)

typedef struct {
    Vec3 velocity; /* m/s */
    double gusts;  /* the root mean square of each component's fluctuation, over the speed */
} Wind;

typedef struct {
    size_t ends[2];
    double rest_length; /* m */
} PbdLink;

/* Stores stiffness * angle^2 / 2 in the dihedral angle between two of a cloth's triangles. */
typedef struct {
    size_t nodes[4];  /* the ends of their shared edge, and the corners to its left and right */
    double stiffness; /* N m */
} PbdHinge;

typedef struct {
    size_t corners[3]; /* anticlockwise from above */
} PbdTriangle;

/* How a part's beads are connected. They are numbered from 0 within the part. A chain has only
 * links. */
typedef struct {
    PbdLink *links;
    PbdHinge *hinges;
    PbdTriangle *triangles;
    size_t link_count, hinge_count, triangle_count;
    Vec3 *flat; /* each of a cloth's beads in the plane z = 0, where no link or hinge is strained */
} ConstraintMesh;

typedef struct {
    ConstraintMesh mesh;
    size_t *anchors; /* for each bead, the index of its anchor, or BS_NONE */
    double slack;    /* the fraction by which a link may extend */
    double length;   /* m */
    double radius;   /* of a bead, m */
    double rate;     /* steps a second */
    size_t passes;   /* of relaxation in each step */
    double damping;  /* 1/s at which velocity decays */
    double drag;     /* 1/s at which a cloth's velocity nears the wind's */
    Wind wind;
    bool settles;        /* true to start at rest under gravity, false to start as it is laid */
    Vec3 velocity, spin; /* at the start, as in a Drop; zero if it settles */
} PbdModel;

static inline bool bs_pbd_is_cloth(const PbdModel *pbd)
{
    return pbd->mesh.triangle_count > 0;
}

#endif
