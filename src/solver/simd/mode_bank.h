/* The spectral engine's oscillators, as the vector kernels read and write them; see
 * solver/spectral/bank.h. Counts are in whole blocks. */
#ifndef BS_SOLVER_SIMD_MODE_BANK_H
#define BS_SOLVER_SIMD_MODE_BANK_H

#include "solver/simd/packed.h"

/* A turn through a step or a tick, as three shears: v -= pull p, p += travel v, v -= pull p. */
typedef struct {
    double *pull, *travel;
} Shears;

/* Stores limit a push in single precision, so several wait to be made in one pass. */
enum { BS_QUEUED_PUSHES = 3 };
typedef struct {
    PackedWords *words;
    float factor;
} QueuedPush;

typedef struct {
    double heat[BS_BLOCK], radiated[BS_BLOCK];
    size_t count; /* of those that move, which come first */
    double dt;    /* a step's `travel` */
    double *position, *velocity;
    double *impulse;    /* what has been pushed in this step */
    const double *load; /* the impulse that every step starts with, or NULL */
    double *loss;       /* the share of its velocity that a tick's damping takes */
    float *radiating;   /* the share of that heat which leaves as sound; NULL in a vacuum */
    double *step_pull;
    Shears tick;
    /* Many ports are read and pushed faster in single precision, through these copies, which have
     * a packed run to spare. The first block holds any rigid motion, which may be large, and is
     * left out of them. */
    struct {
        float *position, *velocity, *impulse;
        double
            *heads[2]; /* the first block's positions, and what ripple takes from its velocities */
        QueuedPush queue[BS_QUEUED_PUSHES];
        size_t queued;
    } single;
} ModeBank;

/* A row for those. Beyond its first block it is in fixed point: each block of words holds one block
 * of modes in its high halves, and the next in its low halves. */
enum { BS_PACKED_RUN = 4 * BS_BLOCK };
typedef struct {
    const float *head;  /* the first block */
    PackedWords *words; /* for whole runs of modes */
    double unit;        /* of what is read from them */
} PackedRow;

/* The nonlinear force's view of the first `count` modes. */
typedef struct {
    size_t count;
    const double *scale; /* x per unit of position */
    const double *kick;  /* the impulse per unit of the gradient */
    float *x, *gradient;
    float *driving;  /* a further gradient, which is of no energy */
    double *impulse; /* the last kick */
    double *work;    /* of the kicks, which is added to */
    float *virial;   /* likewise: the gradient g times x + g */
} KickedModes;

/* What ports must not see of the first `count` modes' motion: a sum of the last two kicks. */
typedef struct {
    size_t count;
    const double *kicks[2];
    double weights[2];
} Ripple;

/* What a kick adds to the kinetic energy, J. */
typedef struct {
    double late_half; /* by its second half */
    double driving;   /* by all of that share of it */
} KickWork;

typedef struct {
    /* Each uses up the impulse. Only a tick's first step damps. A whole tick looks for it only in
     * the first `pushed` modes. */
    void (*step)(ModeBank *bank, bool damps);
    void (*tick)(ModeBank *bank, size_t pushed);

    /* The sum of a row times values; and times the coming step's change of position. */
    double (*read)(const float *row, const double *values, size_t count);
    double (*increment)(const float *row, const ModeBank *bank);
    void (*push)(const float *row, double impulse, ModeBank *bank);
    /* The sum of v^2 + stiffness p^2. */
    double (*energy)(const ModeBank *bank, const double *stiffness);

    void (*scale_modes)(const ModeBank *bank, const KickedModes *modes);
    /* Writes the positions, plus a factor times the last kick. */
    void (*shift)(const ModeBank *bank, double factor, const KickedModes *modes, double *shifted);
    KickWork (*kick_modes)(ModeBank *bank, const KickedModes *modes);
    /* After the step's other pushes: adds what they change in the kick's work, and returns the
     * driving share of that. */
    double (*share_kick)(const ModeBank *bank, const KickedModes *modes);

    /* Ports in single precision. The positions, or the coming step's velocities, must have been
     * rounded first, less their ripple, and the impulses must be gathered before the step is taken.
     */
    double (*read_single)(const PackedRow *row, const ModeBank *bank);
    double (*increment_single)(const PackedRow *row, ModeBank *bank);
    void (*push_single)(const PackedRow *row, double impulse, ModeBank *bank);
    void (*round_positions)(ModeBank *bank, const Ripple *ripple);
    void (*round_velocities)(ModeBank *bank, const Ripple *ripple);
    void (*gather_impulses)(ModeBank *bank);
} ModeBankKernels;

#endif
