/* Sheets on no lattice: the energy of model/elements/triangle.h with split hinges, by index.
 *
 * Nodes are copied from their slots to records of four numbers, so that one load fetches a node and
 * one addition gives it a force. Vectors of elements are made by transposing those records. Strains
 * and folds are always found in double precision. In a multirate step all that follows is in
 * floats, whose rounding then scales with the strain and not with the motion.
 *
 * A triangle's sides a and b run from its corner 0 to its corners 1 and 2, and c is b - a. A strain
 * is l^2 - L^2 of a side. Elements come in blocks, and those that pad a block have no stiffness. */
#ifndef BS_SOLVER_SIMD_SHELL_H
#define BS_SOLVER_SIMD_SHELL_H

#include "solver/simd/fields.h"

#include <stdint.h>

/* An index for each lane of a block. That of a node counts numbers, four to a node. */
typedef uint32_t IndexRow[BS_BLOCK];

/* Rows in the precision of the step. The other pointer is NULL. */
typedef struct {
    RowF64 *f64;
    RowF32 *f32;
} ShellRows;

/* A symmetric matrix over the sides has the rows aa, ab, ac, bb, bc and cc. */
enum { BS_SYMMETRIC_ROWS = 6 };

/* A triangle bends with the angles at a, b and c, and then with two more beyond each of those. Each
 * of its three turns has a weight for its own three angles and for the two beyond that side. So a
 * hinge's angle enters up to six triangles. */
enum { BS_SHELL_ANGLES = 9, BS_TURN_WEIGHTS = 5, BS_HINGE_USERS = 6 };

/* The rows that a block of triangles has in `stretching` and in `bending`. */
enum {
    BS_SHELL_A = BS_SYMMETRIC_ROWS,
    BS_SHELL_B = BS_SHELL_A + 3,
    BS_SHELL_STRAINS = BS_SHELL_B + 3,
    BS_STRETCHING_ROWS = BS_SHELL_STRAINS + 3,
    BS_BENDING_ROWS = BS_SYMMETRIC_ROWS + 3 * BS_TURN_WEIGHTS,
};

typedef struct {
    IndexRow nodes[4]; /* the ends, and then the wings */
    RowF64 rest[2];    /* the sine and the cosine of the fold, times a power of two */
} HingeBlock;

/* All such triangles of one part. */
typedef struct {
    Span slots; /* whole blocks, which hold its nodes */
    size_t triangle_blocks, hinge_blocks;

    double *rest; /* a field over those slots: their positions */
    double *displacements, *positions;
    ShellRows shifts, forces; /* these four hold a record for each slot */

    IndexRow (*corners)[3];
    IndexRow (*hinges_of)[BS_SHELL_ANGLES]; /* a missing one is the first past the last block */
    RowF64 (*sides)[6];                     /* a and b at rest */
    ShellRows stretching; /* tension per length from the strains; and the sides and strains now */
    ShellRows bending;    /* moments from the turns, times the ratio; and the turns' weights */
    ShellRows torques;    /* on each of a triangle's angles; with one more row, of zeros */
    ShellRows energies;   /* two rows: of stretching, and of bending */

    HingeBlock *hinges;
    IndexRow (*users)[BS_HINGE_USERS]; /* into `torques` */
    ShellRows folds;                   /* three rows for each block */
    ShellRows angles;
    ShellRows gains; /* the slope of the angle's measure, over the edge's length */
    ShellRows
        loads; /* the whole torque times that. `angles` and this have one more row, of zeros. */
} IndexedShell;

typedef struct {
    /* Sets each hinge's `rest` to its fold at `positions`, rounded as the other two will round it.
     */
    void (*measure_rest)(const IndexedShell *shell);
    /* These are like a lattice's `sheet` and `inner_sheet`. */
    void (*forces)(const Fields *fields, const IndexedShell *shell, bool energies);
    void (*inner_forces)(const Fields *fields, const IndexedShell *shell, size_t step,
                         bool energies);
} ShellKernels;

#endif
