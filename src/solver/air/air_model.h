/* What the air does to some groups of modes, in a form that is passive and that any engine can
 * play.
 *
 * Most modes are loaded one by one, at their own frequency. Where the air couples modes to one
 * another or to its own resonances, they are in a network as well. Modes are numbered through all
 * the groups in turn. */
#ifndef BS_SOLVER_AIR_AIR_MODEL_H
#define BS_SOLVER_AIR_AIR_MODEL_H

#include "base/complex_number.h"
#include "solver/air/group.h"

/* The engine multiplies the mode's frequency and its shape by `scale`, which is how added mass
 * acts, and adds `rate` to the decay rate that it has in a vacuum. A stepped group's scales are 1,
 * and its rates are for oscillators that stand in for the beads. */
typedef struct {
    double scale;
    double rate;      /* 1/s; it may be negative, but the sum is not */
    double radiation; /* the part of the sum that is radiated */
} ModeLoading;

/* With q the displacements of its modes, as the vacuum's shapes measure them, w one more coordinate
 * for each that carries the added mass, y the air's oscillators and u = (q, y):
 *
 *     w'' = -z,    z = corner^2 (w - q) + drag (w' - q')
 *     e = omegas y - couplings' q
 *     force on q = mass z + couplings e - (damping u')[q]
 *     y''        =        - omegas e    - (damping u')[y]
 *
 * Its energy is (w' . mass w' + corner^2 (w - q) . mass (w - q) + y' . y' + e . e) / 2. Well under
 * `corner`, w follows q and `mass` is simply added mass. Sealed air at one pressure has a zero
 * omega, and its y stays at rest. It is stable when stepped by leapfrog at 80 kHz or more.
 *
 * Matrices are column-major, and the square ones are symmetric. */
typedef struct {
    size_t mode_count, oscillator_count;
    const size_t *modes;
    const double *mass; /* NULL if there is none, and then there is no w */
    double corner, drag;
    const double *omegas;
    const double *couplings; /* a column for each oscillator */
    const double *damping;   /* over u */
    const double *radiation; /* the part of it that is radiated */

    /* Its undamped modes, which are what microphones hear: their frequencies, and for each a column
     * that gives its amplitude from u. They are numbered through all the networks in turn. */
    size_t coupled_count, first_coupled;
    const double *coupled_omegas, *projections;
    const double *shapes; /* u for each */
} AirNetwork;

typedef struct {
    double top_hz; /* of the band */
    double effort; /* 1 at normal quality */
    /* If above 0, no mode over this frequency matters. The rest are loaded as they would otherwise
     * be, at less cost. */
    double highest_hz;
} AirOptions;

typedef struct AirModel {
    Arena arena;
    const AirGroup *groups;
    const size_t *firsts; /* the number of each group's first mode */
    size_t group_count, mode_count, coupled_count;
    const ModeLoading *loadings;
    const double *omegas; /* at which each mode is heard, rad/s */
    const AirNetwork *networks;
    size_t network_count;
    double crossover_hz; /* the lowest at which boundary elements end; 0 if there are none */
    struct AirModelParts *parts;
} AirModel;

/* The groups are copied, and what they point to must outlive it. A sheet or a solid whose modes are
 * in none of them stands still in the air's way. NULL on failure. */
AirModel *bs_air_model_create(const Body *whole, const AirGroup *groups, size_t group_count,
                              AirOptions options, Error *error);
void bs_air_model_destroy(AirModel *model);

/* A mode's whole loading, for an engine that plays no networks. */
ModeLoading bs_air_loading_alone(const AirModel *model, size_t mode);

typedef enum {
    BS_HEARD_BY_PATHS,   /* by the short-wave approximation, which is the engine's to apply */
    BS_HEARD_BY_FIELD,   /* by its transfer */
    BS_HEARD_IN_NETWORK, /* only through its network's modes */
} Hearing;

/* A rigid motion's transfers, at the frequencies that the next function gives. */
typedef struct {
    size_t mode, count;
    double step; /* rad/s */
    const double complex *transfers;
} RigidSound;

/* The first is nearly static, and the rest are the boundary's samples. */
static inline double bs_rigid_sound_omega(const RigidSound *sound, size_t index)
{
    return sound->step * (index == 0 ? 1.0 / 64.0 : (double)index - 0.5);
}

/* A transfer is the pressure for a unit acceleration, at the mode's frequency in the air. It is per
 * unit of the vacuum's shape, and a delay turns it clockwise. */
typedef struct {
    const Hearing *hearings;
    const double complex *transfers, *coupled;
    const RigidSound *rigid; /* of those that are heard by the field */
    size_t rigid_count;
} AirSound;

/* What is heard at a point from one sheet or solid, with its share of the air's own resonances. The
 * model keeps it, so asking again is free. NULL on failure. */
const AirSound *bs_air_listen(AirModel *model, size_t part, Vec3 position, Error *error);

/* The resonances of the air between still surfaces under `top_hz`, ascending, as they sound with
 * their loss. It writes at most `*count` of them and sets that. Only blocks of at most one nodal
 * diameter are searched. */
bool bs_air_resonances(const BeadSystem *system, AirOptions options, double *hz, size_t *count,
                       Error *error);

#endif
