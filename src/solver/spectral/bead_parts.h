/* The leapfrog engine that plays the parts without a basis, beside the sheets. */
#ifndef BS_SOLVER_SPECTRAL_BEAD_PARTS_H
#define BS_SOLVER_SPECTRAL_BEAD_PARTS_H

#include "solver/continuum/remainder.h"
#include "solver/leapfrog/low_modes.h"

/* It must stay where it is. */
typedef struct {
    Remainder remainder;
    Schedule schedule;
    size_t *probes; /* the whole schedule's index of each of its own */
    Method method;
    EngineContext context;
    Engine *engine;  /* NULL until it is started, and if there are no such parts */
    AirGroup air;    /* the modes through which the air acts on them; there may be none */
    LowModes *low;   /* the same in the engine, once it has joined the air */
    Vec3 *fields[2]; /* over its own nodes */
    double *frame;
} BeadParts;

/* A probe of the whole, as one of a subsystem that has its part. On failure the arena is marked. */
Probe bs_probe_carry(const Subsystem *subsystem, Probe probe, Arena *arena);

/* Whatever the result, bs_bead_parts_free must follow. */
bool bs_bead_parts_create(BeadParts *parts, const EngineContext *whole, Error *error);
void bs_bead_parts_free(BeadParts *parts);

static inline bool bs_bead_parts_exist(const BeadParts *parts)
{
    return parts->remainder.subsystem.system.node_count > 0;
}

/* Plans their step, given what exciters and the joints to other parts ask of it. There are to be a
 * multiple of `slots` steps in a tick. Returns their number, or 0 on failure. */
size_t bs_bead_parts_plan(BeadParts *parts, StepBounds bounds, double speed, size_t slots,
                          Error *error);

/* `air` is NULL in a vacuum. Otherwise its last group is theirs, if they have one. The caller steps
 * its networks. */
bool bs_bead_parts_start(BeadParts *parts, AirModel *air, Error *error);

/* As EngineMethods' are, with the whole's probes, nodes and fields. */
void bs_bead_parts_hear(BeadParts *parts, double *frame);
double bs_bead_parts_stretch(BeadParts *parts, size_t *node);
void bs_bead_parts_get_state(BeadParts *parts, Vec3 *displacement, Vec3 *velocity);
double bs_bead_parts_jump(BeadParts *parts, const Vec3 *displacement, const Vec3 *velocity);

#endif
