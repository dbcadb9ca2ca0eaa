/* A mode as an engine plays it, which asymmetry may have mixed from several of the field's, with
 * the air's load on it alone and the body's own loss. */
#ifndef BS_SOLVER_AIR_PLAYED_MODE_H
#define BS_SOLVER_AIR_PLAYED_MODE_H

#include "solver/air_field/field.h"

typedef struct {
    size_t number;
    size_t first, count;  /* of the field's modes that it is mixed from */
    const double *mixing; /* its share of each */
    const double *shares; /* of its mass, by part */
    const Trim *trim;
    bool stepped;
    double vacuum_omega, omega;
    double resolved;                 /* the share of it that is */
    double mass, radiated, absorbed; /* as in FieldMode */
} PlayedMode;

/* Whether the engine can load it in no other way. */
static inline bool bs_mode_needs_network(const PlayedMode *mode)
{
    return mode->stepped && mode->vacuum_omega > 0.0;
}

/* One for each of the field's. On failure the arena is marked. */
PlayedMode *bs_played_modes(const AirField *field, Arena *arena);

/* Decay rates, 1/s, by the parts' damping: that which the air's loss adds to, and that which was
 * measured with the air's loss in it. */
typedef struct {
    double own, measured;
} BodyLoss;

BodyLoss bs_body_loss(const BeadSystem *system, const PlayedMode *mode, double omega);

/* Their sum, unless the mode's trim sets its rate. */
static inline double bs_body_rate(const BeadSystem *system, const PlayedMode *mode, double omega)
{
    if (bs_trim_has_rate(mode->trim)) {
        return bs_trim_rate(mode->trim, omega);
    }
    const BodyLoss loss = bs_body_loss(system, mode, omega);
    return loss.own + loss.measured;
}

/* Half the damping force on stepped beads, per unit of a mode's velocity. Their stiffness damping
 * goes by the mode's stiffness, whatever the frequency. */
double bs_stepped_rate(const BeadSystem *system, const PlayedMode *mode, double omega);

/* The decay rate that one of its resistances gives it. */
static inline double bs_air_rate(const PlayedMode *mode, double resistance)
{
    return 0.5 * mode->omega * resistance / (1.0 + mode->mass);
}

#endif
