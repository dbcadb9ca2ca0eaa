/* The one generic model that every builder makes and every engine runs. SI units throughout.
 * It is immutable once built; all that moves is a displacement from the positions held here. */
#ifndef BS_MODEL_SYSTEM_H
#define BS_MODEL_SYSTEM_H

#include "model/contact.h"
#include "model/continuum.h"
#include "model/damping.h"
#include "model/element.h"
#include "model/pbd.h"
#include "model/stringing.h"
#include "model/trim.h"
#include "model/wall.h"

enum { BS_MAX_BEADS = 250000, BS_MAX_CONTACTS = 20000 };

#define BS_GRAVITY 9.80665   /* m/s^2, along -z */
#define BS_AIR_DENSITY 1.204 /* kg/m^3 */
#define BS_SOUND_SPEED 343.0 /* m/s */

typedef enum {
    BS_FREE,    /* a bead that moves */
    BS_PINNED,  /* a bead held in place */
    BS_CLAMPED, /* pinned, and a sheet's rim between two such beads cannot tilt */
    BS_PBD,     /* a bead of a chain or a cloth, which the elastic solver takes as pinned */
    BS_ANCHOR,  /* no bead: a fixed point */
    BS_SLIDER,  /* no bead: a massless anchor that slides across x, whose y and z follow `leader` */
} NodeKind;

typedef struct {
    Vec3 position;
    double mass;
    NodeKind kind;
    size_t leader;
    Vec3 area;     /* the surface it radiates from, times its unit normal, m^2 */
    Vec3 sides[2]; /* the same across it, where it is round, as a string is; zero on a sheet */
    double radius; /* m from its centre to the surface that collides: half a sheet's thickness */
    Vec3 force;    /* constant, such as its weight */
} Node;

typedef struct {
    size_t ends[2];
    double stiffness;   /* N/m */
    double rest_length; /* shorter than the span when under tension */
    double dashpot;     /* N s/m, on all three components of the relative velocity */
} Spring;

typedef enum {
    BS_NO_HINGE,
    BS_SMALL_ANGLE_HINGE, /* nearly flat at rest: its angle is read from a volume, with no
                             arctangent */
    BS_EXACT_ANGLE_HINGE, /* its angle is the dihedral angle itself */
    BS_SPLIT_HINGE,       /* on no lattice; see HingeSplit */
} HingeKind;

/* The sine and the cosine of a dihedral angle, times one positive number. */
typedef struct {
    double sine, cosine;
} Fold;

enum { BS_SPLIT_ANGLES = 5 };

/* How the normal at the middle of an edge splits its hinge's angle. The left triangle's part is a
 * weighted sum of that angle and those at the other sides of both triangles. The right has the
 * rest.
 */
typedef struct {
    Fold rest;
    ptrdiff_t offsets[BS_SPLIT_ANGLES]; /* from this edge to those edges; the first is 0 */
    double weights[BS_SPLIT_ANGLES];
} HingeSplit;

/* A side of a sheet's triangles: a spring along it, and a hinge across it. */
typedef struct {
    size_t ends[2];
    size_t wings[2];    /* the corners to its left and right, seen from above; or BS_NONE */
    double tension;     /* N at rest */
    double rest_length; /* without that tension */
    HingeKind hinge;
    double rest_fold; /* a small-angle hinge's triple product, m^3, or an exact one's angle */
    double fold_gain; /* radians per unit of that */
    HingeSplit split;
} Edge;

/* Stores e' stretch e / 2 in its edges' elongations e, and a' bend a / 2 in their angles a, or
 * in its own parts of those if they are split. */
typedef struct {
    size_t corners[3];    /* anticlockwise from above */
    size_t edges[3];      /* each opposite that corner */
    double stretch[3][3]; /* N/m */
    double bend[3][3];    /* N m */
    size_t zone;          /* those of one zone form one regular lattice; BS_NONE if it is on none */
} Triangle;

/* A triangle of an elastic part's surface, where it is struck, landed on and drawn. */
typedef struct {
    size_t corners[3]; /* anticlockwise from above, or from outside a solid */
} Panel;

/* A spring and a dashpot on a port: to the ground, or between two places if the port is their
 * difference. */
typedef struct {
    Port port;
    double stiffness, dashpot;
    bool whole_body; /* holds one rigid motion of a part, and so changes no vibration */
    bool wide;       /* on too many nodes for a sparse matrix: a cavity */
    bool
        on_bridge; /* ties a string's end to a Bridge, which says the same for the string's basis */
} Support;

/* The beads of a PBD part can touch a sheet anywhere. Both are indices of parts. */
typedef struct {
    size_t pbd, sheet;
    ContactLaw law;
} ContactPair;

/* A rigid cylinder without ends, or a floor. */
typedef struct {
    bool flat;
    Vec3 point; /* on the cylinder's axis, or on the floor */
    Vec3 axis;  /* the unit vector along the cylinder, or up from the floor */
    double radius;
    ContactLaw law;
} Obstacle;

/* Where a part's own origin and axes are. */
typedef struct {
    Vec3 origin, axes[3];
} Frame;

/* Consecutive nodes with one damping. */
typedef struct {
    size_t first, count;
    Damping damping;
    double strain_limit; /* the stretch its material can bear; infinite if unknown */
    double bandwidth;    /* Hz at which its mesh's modes are 10% too low; infinite if exact */
    double baffle_size;  /* m from its middle to where air slips round to the other face */
    double carried_air;  /* the share of its beads' mass that is air, and has no weight */
    bool baffled;        /* whether microphones hear one face only, by default in a vacuum */
    bool solid;          /* whether its panels enclose it; otherwise they are its mid-surface */
    int outside;         /* 1 or -1 if only its upper or lower face is in the open; otherwise 0 */
    const PbdModel *pbd; /* NULL unless it is a chain or a cloth */
    const Continuum *continuum; /* NULL unless it is a turned or a rectangular sheet */
    const Stringing *stringing; /* NULL unless it is a set of strings */
    const Bridge *bridge;       /* NULL unless one carries those */
    struct Drop *drop;          /* NULL unless it is dropped; see drop.h */
    bool takes_trims;           /* whether its own modes have numbers */
    Trims trims;
    const struct SampledModes *own_modes; /* or NULL; see solver/analysis/mode_owners.h */
    Obstacle *obstacles;
    size_t obstacle_count;
    Frame frame;
    const BeadSystem *alone; /* in an assembly, the part as its own builder made it */
} Part;

/* Springs, edges and triangles have arrays of their own, because strings and lattices are
 * laid out from them. Every other type of element is in `blocks`. The solver sees all of them
 * alike, through model/elements/blocks.h. */
struct BeadSystem {
    Arena arena;
    Node *nodes;
    Spring *springs;
    Edge *edges;
    Triangle *triangles;
    ElementBlock *blocks; /* at most one of a type, and none empty */
    Panel *panels;
    Support *supports;
    Contact *contacts;
    ContactPair *contact_pairs;
    Part *parts;
    Wall *walls;
    size_t node_count, spring_count, edge_count, triangle_count, block_count, support_count;
    size_t panel_count, contact_count, contact_pair_count, part_count, wall_count;
    bool air;               /* whether it is in air, and not in a vacuum */
    size_t beads_elsewhere; /* in the parts that it will be merged with; they share BS_MAX_BEADS */
};

/* Appends `extra` zeroed items to an array, such as `node` for `nodes`. It evaluates to the first
 * of them, or to NULL with the arena marked. It may move the array, and each call copies it. */
#define BS_APPEND(system, what, extra)                                                             \
    ((system)->what##s = bs_arena_copy(&(system)->arena, (system)->what##s,                        \
                                       (system)->what##_count, extra, sizeof(*(system)->what##s)), \
     (system)->what##s ? (system)->what##s + ((system)->what##_count += (extra)) - (extra)         \
                       : ((system)->what##_count = 0, NULL))

/* The same for the block of a type, which is made if need be. `extra` must not be 0. */
void *bs_elements_append(BeadSystem *system, const ElementType *type, size_t extra);

/* The system's block of a type, or NULL. */
ElementBlock *bs_elements_find(const BeadSystem *system, const ElementType *type);

/* From one node to another, at rest. */
static inline Vec3 bs_span(const BeadSystem *system, size_t from, size_t to)
{
    return bs_sub(system->nodes[to].position, system->nodes[from].position);
}

static inline bool bs_node_is_bead(const Node *node)
{
    return node->kind < BS_ANCHOR;
}

static inline bool bs_node_moves(const Node *node)
{
    return node->kind == BS_FREE || node->kind == BS_PBD;
}

static inline bool bs_triangle_on_lattice(const Triangle *triangle)
{
    return triangle->zone != BS_NONE;
}

/* Whether it lies to the left of its edge opposite that corner. */
static inline bool bs_triangle_is_left(const BeadSystem *system, const Triangle *triangle,
                                       size_t corner)
{
    return system->edges[triangle->edges[corner]].wings[0] == triangle->corners[corner];
}

static inline bool bs_part_has(const Part *part, size_t node)
{
    return node - part->first < part->count;
}

/* A vector in a frame's own axes, seen from outside. */
static inline Vec3 bs_frame_turn(const Frame *frame, Vec3 vector)
{
    return bs_add_scaled(
        bs_add_scaled(bs_scale(vector.x, frame->axes[0]), vector.y, frame->axes[1]), vector.z,
        frame->axes[2]);
}

/* The reverse. */
static inline Vec3 bs_frame_unturn(const Frame *frame, Vec3 vector)
{
    return (Vec3){bs_dot(vector, frame->axes[0]), bs_dot(vector, frame->axes[1]),
                  bs_dot(vector, frame->axes[2])};
}

/* A point that is seen from outside, in a frame's own axes. */
static inline Vec3 bs_frame_inside(const Frame *frame, Vec3 point)
{
    return bs_frame_unturn(frame, bs_sub(point, frame->origin));
}

/* The `baffle_size` of a dipole with this area, which displaces and carries along this volume. */
static inline double bs_dipole_baffle_size(double volume, double area)
{
    return 0.375 * M_PI * volume / area;
}

/* Makes a part of all the nodes that are in none yet. NULL if memory ran out. */
Part *bs_system_close_part(BeadSystem *system);

size_t bs_system_beads(const BeadSystem *system);
size_t bs_system_springs(const BeadSystem *system); /* with sheets' edges and PBD parts' links */
size_t bs_system_hinges(const BeadSystem *system);
size_t bs_system_pbd_parts(const BeadSystem *system);

bool bs_system_is_trimmed(const BeadSystem *system);

/* Whether anything in it can open and close, or is a PBD part: what no set of modes can follow. */
bool bs_system_rattles(const BeadSystem *system);

const Part *bs_system_part_of(const BeadSystem *system, size_t node);
bool bs_port_touches(const Port *port, const Part *part);

/* How many ports of bridges lie on a part. */
size_t bs_system_bridge_ports(const BeadSystem *system, const Part *part);

/* The least rate, 1/s, at which any elastic part's damping takes a vibration down. */
double bs_system_decay(const BeadSystem *system, double omega);

/* The largest of any part, s. */
double bs_system_sigma1(const BeadSystem *system);

/* The middle of a patch at rest. */
Vec3 bs_patch_place(const BeadSystem *system, const Patch *patch);

/* A node's unit normal: that of its area, or +z if it has none. */
Vec3 bs_node_up(const Node *node);

/* A face is one of the directions in which a node radiates. Face i is the area of node i, and the
 * nodes' first and then their second sides follow. */
enum { BS_FACES_PER_NODE = 3 };
Vec3 bs_face_area(const BeadSystem *system, size_t face);

/* How far a field moves a face along its normal. */
double bs_face_height(const BeadSystem *system, size_t face, const Vec3 *field);

#endif
