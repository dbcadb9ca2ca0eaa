/* A piece of a Timoshenko rod between two cross-sections, as a director (Cosserat) element whose
 * stiffness comes from the flexibility method.
 *
 * A section is five beads: one at its centre, and four at centre +- d1 +- d2 on its surface. The
 * strains are the changes in dot products of the chord and the four directors d, so no rigid
 * rotation alters them. Six of them, s, stretch, shear, bend and twist the rod:
 *
 *     V = s' stiffness s / 2
 *
 * `stiffness` inverts the flexibility of the curved rod between the sections, so it is exact for
 * loads at the sections and cannot lock. The other six, e, distort the sections in their own
 * planes, and four vectors move beads out of their pattern. A rod has no such motions, so springs
 * put them above its band. Since s is taken less `coupling` e, they change none of its modes. */
#ifndef BS_MODEL_ELEMENTS_ROD_H
#define BS_MODEL_ELEMENTS_ROD_H

#include "model/system.h"

enum { BS_ROD_CORNERS = 4, BS_SECTION_BEADS = 5, BS_ROD_NODES = 10, BS_ROD_STRAINS = 6 };

/* The vectors whose dot products are strains: the chord, then each section's directors. */
enum { BS_ROD_CHORD, BS_ROD_A1, BS_ROD_A2, BS_ROD_B1, BS_ROD_B2, BS_ROD_VECTORS };

/* Each section's corners are at centre + signs[0] d1 + signs[1] d2, anticlockwise about the rod. */
static const double bs_rod_corner_signs[BS_ROD_CORNERS][2] = {{1, 1}, {-1, 1}, {-1, -1}, {1, -1}};

/* The strains are sums of these terms. The rod's six come first, and then the sections'. */
typedef struct {
    size_t strain, left, right;
    double sign;
} RodProduct;

static const RodProduct bs_rod_products[] = {
    {0, BS_ROD_CHORD, BS_ROD_CHORD, 1}, {1, BS_ROD_CHORD, BS_ROD_A1, 1},
    {2, BS_ROD_CHORD, BS_ROD_A2, 1},    {3, BS_ROD_CHORD, BS_ROD_B1, 1},
    {4, BS_ROD_CHORD, BS_ROD_B2, 1},    {5, BS_ROD_A1, BS_ROD_B2, 1},
    {5, BS_ROD_A2, BS_ROD_B1, -1},      {6, BS_ROD_A1, BS_ROD_A1, 1},
    {7, BS_ROD_A2, BS_ROD_A2, 1},       {8, BS_ROD_A1, BS_ROD_A2, 1},
    {9, BS_ROD_B1, BS_ROD_B1, 1},       {10, BS_ROD_B2, BS_ROD_B2, 1},
    {11, BS_ROD_B1, BS_ROD_B2, 1},
};

/* The pairs of a rod's strain and a section's strain that share a director. */
enum { BS_ROD_COUPLINGS = 14 };
static const size_t bs_rod_couplings[BS_ROD_COUPLINGS][2] = {
    {1, 6},  {1, 8}, {2, 7}, {2, 8}, {3, 9}, {3, 11}, {4, 10},
    {4, 11}, {5, 6}, {5, 7}, {5, 8}, {5, 9}, {5, 10}, {5, 11},
};

typedef struct {
    size_t nodes[BS_ROD_NODES]; /* each section's centre and then its corners */
    /* The corners' weight in each section's place: their share of its mass, or 0 at a pinned end,
     * which turns about its centre bead. */
    double corner_share[2];
    double stiffness[BS_ROD_STRAINS][BS_ROD_STRAINS]; /* N/m^3 */
    double coupling[BS_ROD_COUPLINGS];
    double section_stiffness[3];           /* of each section's three strains, N/m^3 */
    double centre_stiffness;               /* on the corners' mean less the centre, N/m */
    double warp_stiffness;                 /* on the corners' alternating mean, N/m */
    double length;                         /* along the rod, m */
    double link_lengths[BS_SECTION_BEADS]; /* from each bead to its like in the next section, m */
} RodElement;

extern const ElementType bs_rod_element;

/* What an element is made from. */
typedef struct {
    /* The second section's shift and turn under a unit force or moment on it, with the first held,
     * in the system's axes. */
    double flexibility[6][6];
    double length;        /* along the rod, m */
    double mass;          /* kg */
    double corner_share;  /* of that */
    double section_omega; /* at which the sections are to ring in their own patterns, rad/s */
} RodPiece;

/* Fills in an element whose nodes are set and placed. False if its sections are turned too far from
 * each other, or from its chord, for the strains to tell its motions apart. */
bool bs_rod_element_set(const BeadSystem *system, const RodPiece *piece, RodElement *rod);

/* The chord and the directors at rest. */
void bs_rod_rest_vectors(const BeadSystem *system, const RodElement *rod,
                         Vec3 vectors[BS_ROD_VECTORS]);

#endif
