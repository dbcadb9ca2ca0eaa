/* The one generic model that every builder makes and every engine runs. SI units throughout.
 * It is immutable once built; all that moves is a displacement from the positions held here. */
#ifndef BS_MODEL_SYSTEM_H
#define BS_MODEL_SYSTEM_H

#include "model/damping.h"
#include "model/port.h"

enum { BS_MAX_BEADS = 250000 };

typedef enum {
    BS_FREE,    /* a bead that moves */
    BS_PINNED,  /* a bead held in place */
    BS_CLAMPED, /* pinned, and a sheet's rim between two such beads cannot tilt */
    BS_ANCHOR,  /* no bead: a fixed point */
    BS_RING,    /* no bead: a massless ring on a rod along x, whose y and z follow `leader` */
} NodeKind;

typedef struct {
    Vec3 position;
    double mass;
    NodeKind kind;
    size_t leader;
    Vec3 area; /* the surface it radiates from, times its unit normal, m^2 */
} Node;

typedef struct {
    size_t ends[2];
    double stiffness;   /* N/m */
    double rest_length; /* shorter than the span when under tension */
    double dashpot;     /* N s/m, on all three components of the relative velocity */
} Spring;

/* A string's bending: energy stiffness * |sum of weights[i] * displacement[nodes[i]]|^2 / 2. */
typedef struct {
    size_t nodes[3];
    double weights[3];
    double stiffness; /* N/m */
} Bend;

typedef enum {
    BS_NO_HINGE,
    BS_GENTLE_HINGE, /* nearly flat at rest: its angle is read from a volume, with no arctangent */
    BS_CREASE,       /* its angle is the dihedral angle itself */
} HingeKind;

/* A side of a sheet's triangles: a spring along it, and a hinge across it. */
typedef struct {
    size_t ends[2];
    size_t wings[2];    /* the corners to its left and right, seen from above; or BS_NONE */
    double tension;     /* N at rest */
    double rest_length; /* without that tension */
    HingeKind hinge;
    double rest_fold; /* a gentle hinge's triple product, m^3, or a crease's angle */
    double fold_gain; /* radians per unit of that */
} Edge;

/* Stores e' stretch e / 2 in its edges' elongations e, and a' bend a / 2 in their angles a. */
typedef struct {
    size_t corners[3];    /* anticlockwise from above */
    size_t edges[3];      /* each opposite that corner */
    double stretch[3][3]; /* N/m */
    double bend[3][3];    /* N m */
    size_t zone;          /* triangles of one zone form one regular lattice, where they can */
} Triangle;

/* A spring and a dashpot from a port to the ground. */
typedef struct {
    Port port;
    double stiffness, dashpot;
    bool whole_body; /* holds one rigid motion of a part, and so changes no vibration */
} Support;

/* A run of nodes with one damping. */
typedef struct {
    size_t first, count;
    Damping damping;
    double strain_limit; /* the stretch its material can bear; infinite if unknown */
    double bandwidth;    /* Hz at which its mesh's modes fall 10% flat; infinite if exact */
    double baffle_size;  /* m from its middle to where air slips round to the other face */
    bool baffled;        /* whether microphones hear one face only, unless told otherwise */
} Part;

typedef struct {
    Arena arena;
    Node *nodes;
    Spring *springs;
    Bend *bends;
    Edge *edges;
    Triangle *triangles;
    Support *supports;
    Part *parts;
    size_t node_count, spring_count, bend_count, edge_count, triangle_count, support_count;
    size_t part_count;
} BeadSystem;

/* Appends `extra` zeroed items to an array, such as `node` for `nodes`, and is the first of them,
 * or NULL with the arena marked. It may move the array. Append in batches: each call copies. */
#define BS_APPEND(system, what, extra)                                                             \
    ((system)->what##s = bs_arena_copy(&(system)->arena, (system)->what##s,                        \
                                       (system)->what##_count, extra, sizeof(*(system)->what##s)), \
     (system)->what##s ? (system)->what##s + ((system)->what##_count += (extra)) - (extra)         \
                       : ((system)->what##_count = 0, NULL))

static inline bool bs_node_is_bead(const Node *node)
{
    return node->kind < BS_ANCHOR;
}

/* Makes a part of all the nodes that are in none yet. NULL if memory ran out. */
Part *bs_system_close_part(BeadSystem *system);

size_t bs_system_beads(const BeadSystem *system);
size_t bs_system_hinges(const BeadSystem *system);
double bs_system_mass(const BeadSystem *system); /* of the beads that move */

/* A node's unit normal: that of its area, or +z if it has none. */
Vec3 bs_node_up(const Node *node);

/* The acceleration of a port under a unit force, before anything else reacts, 1/kg. */
double bs_system_mobility(const BeadSystem *system, const Port *port);

#endif
