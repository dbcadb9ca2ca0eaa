/* Modal analysis: the body's modes of small vibration about equilibrium, K shape = omega^2 M shape,
 * by shift-and-invert Lanczos (sparse/eigen.h; Bai and others 2000, Templates for the Solution of
 * Algebraic Eigenvalue Problems). Damping is then applied to each mode by itself. */
#ifndef BS_SOLVER_ANALYSIS_MODES_H
#define BS_SOLVER_ANALYSIS_MODES_H

#include "solver/fem/body.h"

/* The own mode of a part (model/trim.h) that a mode is most like. */
typedef struct {
    size_t part;
    size_t number; /* from 1; 0 if it has no owner, or none has been sought */
    double share;  /* of the mode's potential energy */
} ModeOwner;

typedef struct {
    double omega;      /* undamped, with whole-body supports; rad/s */
    double rate;       /* of decay, 1/s */
    double hz;         /* as it sounds, damping included; 0 if it is too damped to swing */
    bool rigid;        /* it strains nothing */
    bool listed;       /* it is neither rigid nor the body's swing on its supports */
    bool acoustic;     /* it is a resonance of the air, which hardly moves the body */
    const Vec3 *shape; /* for each node, with unit modal mass */
    ModeOwner owner;
    const Trim *trim;
} Mode;

typedef struct {
    Arena arena;
    Mode *modes; /* ascending, the rigid ones first */
    size_t count;
} Modes;

/* Finds modes until `wanted` are listed or the rest lie above `top_hz`. Dashpots damp each mode by
 * their power in its shape, and do not couple modes. Whatever the result, the arena must be freed.
 */
bool bs_modes_find(const Body *body, size_t wanted, double top_hz, Modes *modes, Error *error);

static inline void bs_field_add(const BeadSystem *system, double amount, const Vec3 *field,
                                Vec3 *sum)
{
    for (size_t i = 0; i < system->node_count; i++) {
        sum[i] = bs_add_scaled(sum[i], amount, field[i]);
    }
}

static inline void bs_mode_add(const Mode *mode, const BeadSystem *system, double amplitude,
                               Vec3 *field)
{
    bs_field_add(system, amplitude, mode->shape, field);
}

/* The listed mode with this number, from 1, or NULL. */
const Mode *bs_modes_numbered(const Modes *modes, size_t number);

/* The end of the run of listed modes that have the frequency of this one. */
size_t bs_modes_cluster_end(const Modes *modes, size_t first);

/* Whether a shape with this omega^2 is the body's swing on its supports. */
bool bs_mode_swings_on_mounts(const Body *body, const Vec3 *shape, double eigenvalue);

/* Whether so many shapes are within the limit on memory. The second form says so in an error. */
bool bs_modes_fit_in_memory(const Body *body, size_t count);
bool bs_modes_check_memory(const Body *body, size_t count, Error *error);

#endif
