/* What the vector kernels read and write. Nodes live in slots, and slots come in blocks of eight,
 * whatever the width of the processor's vectors, so that every sum has one order. A slot without a
 * free bead has no inverse mass, and a lane without an element has no stiffness: nothing branches.
 */
#ifndef BS_SOLVER_KERNELS_DATA_H
#define BS_SOLVER_KERNELS_DATA_H

#include "model/damping.h"

enum { BS_BLOCK = 8 };

/* The stress on each of a cell's sides a, b, c is a sum over five sides: the up triangle's three,
 * whose symmetric matrix is AA to CC, and the two others of the down triangle on that side. */
typedef enum {
    BS_AA,
    BS_AB,
    BS_AC,
    BS_BB,
    BS_BC,
    BS_CC,
    BS_A_C_BELOW,
    BS_A_B_BELOW, /* on a: c at p - stride, b at p - stride + 1 */
    BS_B_C_LEFT,
    BS_B_A_LEFT, /* on b: c at p - 1, a at p + stride - 1 */
    BS_C_B_RIGHT,
    BS_C_A_ABOVE, /* on c: b at p + 1, a at p + stride */
    BS_STENCIL,
} StencilEntry;

/* A block of cells at rest. */
typedef struct {
    double a[3][BS_BLOCK], b[3][BS_BLOCK];
    double folds[3][BS_BLOCK]; /* the triple products across a, b, c */
} CellShapes;

/* Rows from BS_STENCIL on hold the tension at rest per length, and exist only in a membrane. */
typedef double Stencil[BS_BLOCK];
typedef float FastStencil[BS_BLOCK];

/* A block of cells at the start of an outer step, for the inner steps to build on. */
typedef struct {
    float a[3][BS_BLOCK], b[3][BS_BLOCK];
    float strains[3][BS_BLOCK];
} CellBases;

/* Blocks with equal constants share them. */
typedef struct {
    size_t slot;
    const CellShapes *shapes;
    const Stencil *stretching; /* tension per length, from l^2 - L^2 */
    const Stencil *bending;    /* moments from triple products, times the nesting ratio */
    const FastStencil *fast_stretching;
} CellBlock;

/* One pane of a sheet; see unfold.h. */
typedef struct {
    size_t stride;
    bool hinged, taut;
    size_t count;
    CellBlock *blocks; /* by rising slot, leaving out those that hold nothing */
    CellBases *bases;  /* one for each block; NULL unless steps are nested */
    Stencil *energies; /* one for each block, written when asked for */
} Lattice;

/* Elements whose slots advance together: element i joins slots[0] + i, slots[1] + i, and so on.
 * Each block of elements has one row of `constants` per enumerator below. */
typedef struct {
    size_t slots[3];
    size_t blocks;
    Stencil *constants;
} Run;

enum { BS_SPRING_SPAN, BS_SPRING_LENGTH = 3, BS_SPRING_SLACK, BS_SPRING_TAUT, BS_SPRING_ROWS };
enum { BS_BEND_WEIGHTS, BS_BEND_STIFFNESS = 3, BS_BEND_ROWS };
enum { BS_DASHPOT_GAIN, BS_DASHPOT_LAST, BS_DASHPOT_HEAT = 4, BS_DASHPOT_ROWS };

/* A part's damping over one step; see bs_drag_over. */
typedef struct {
    double own;
    size_t filter_count;
    double memory_gains[BS_MAX_FILTERS];
    double memory_rates[BS_MAX_FILTERS];
    double creep; /* 2 sigma1, s */
    bool acts;    /* whether anything but creep does */
} Drag;

/* A span of one part's slots that are updated together, with the heat made there so far. */
typedef struct {
    double heat[BS_BLOCK];
    size_t slot, count;
    const Drag *drag;
} Tile;

/* Fields of vectors are three arrays, `pitch` apart. Those not needed are NULL. */
typedef struct {
    size_t pitch;
    double dt;
    size_t ratio;      /* inner steps per outer step */
    double *mass;      /* one array */
    double *kick_gain; /* one array: dt over the mass */
    double *displacement, *force;
    double *velocity;  /* half a step behind */
    double *load;      /* added to the force */
    double *last_kick; /* the change of velocity by all forces but drag over the last outer step */
    double *travel;    /* the last change of displacement, for dashpots */
    double *memories;  /* one field per filter: the velocities of its hidden masses */

    /* Inside an outer step, displacement and velocity stand still, and these add to them. */
    float *fast_gain; /* one array: dt^2 over the mass */
    float *fast_force;
    float *stride;       /* velocity times dt */
    float *extra_stride; /* what the inner forces have added to that */
    float *extra_shift;  /* and to the displacement */
    float *shift;        /* the steps so far times `stride`, plus `extra_shift` */
} Fields;

/* Passes hand their results on through rings, small enough to stay in the cache. */
enum { BS_RING_LIMIT = 4096, BS_RING_PITCH = BS_RING_LIMIT + 24, BS_RING_ARRAYS = 27 };

typedef struct {
    double slow[BS_RING_ARRAYS][BS_RING_PITCH];
    float fast[BS_RING_ARRAYS][BS_RING_PITCH];
} SweepRings;

/* A block of oscillators' constants; see solver/oscillator.h. */
typedef struct {
    double next[4][BS_BLOCK], heat[3][BS_BLOCK];
    double stiffness[BS_BLOCK], drag[BS_BLOCK], keep[BS_BLOCK], gain[BS_BLOCK];
} BankBlock;

typedef struct {
    double heat[BS_BLOCK];
    size_t count; /* in whole blocks */
    double dt;
    BankBlock *blocks;
    double *state; /* `count` positions, then as many velocities */
    double *force;
} Bank;

#endif
