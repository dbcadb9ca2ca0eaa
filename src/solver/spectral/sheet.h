/* One part that is played in a basis of its own: its oscillators, nonlinear force and pickups. */
#ifndef BS_SOLVER_SPECTRAL_SHEET_H
#define BS_SOLVER_SPECTRAL_SHEET_H

#include "solver/engine/engine_type.h"
#include "solver/spectral/level_policy.h"
#include "solver/spectral/mesh_monitor.h"

/* A part counts as gripped for this long after friction has acted on it. */
enum { BS_GRIP_TICKS = 64 };

typedef struct {
    PlannedSheet *planned;
    const SheetBasis *basis;
    size_t part;
    bool insists, joined;
    size_t networked; /* the whole blocks that hold its modes in the air's networks */
    Oscillators bank;
    Kicks kicks;
    SheetPickups pickups;
    LevelPolicy policy;
    const Schedule *schedule;
    size_t tick, next_sample, next_reading, last_push; /* ticks */
    size_t next_action;
    size_t gripped_until; /* the tick */
    double offered;       /* J, the most that an action on it has had */
    bool sample_due;      /* at the next kick that starts a tick */
    bool pushed;          /* since its energy was last looked at */
    bool pushed_now;      /* in this step */
    double peak_energy, most_stretch;
    double
        *slopes; /* of a rectangle: each mode's mean squared slope per unit of position squared */
    MeshMonitor *monitor; /* of a mesh; otherwise NULL */
    double *scratch;      /* by mode */
} Sheet;

typedef struct {
    double dt;
    size_t steps_per_tick, slots_per_tick;
    double fastest; /* m/s at which a contact may close */
} SheetSteps;

/* `hung` is whether the part is on the soft support. */
ModeTuning bs_sheet_mode_tuning(const PlannedSheet *planned, bool hung, SheetAir air, size_t mode);

/* The sheet must stay where it is. Its basis must have been found. */
bool bs_sheet_create(Sheet *sheet, const EngineContext *context, size_t part, SheetAir air,
                     SheetSteps steps, PortSampler *sampler, LinearRange *range, Arena *arena,
                     Error *error);

/* Notes that the part does what its basis cannot follow. Unless the plan insists or the part is
 * trimmed, that is a failure.
 */
bool bs_sheet_outgrow(Sheet *sheet, const char *how, Error *error);

/* At the start of each tick. It fails if the part swings too far. */
bool bs_sheet_begin_tick(Sheet *sheet, Error *error);

/* After that and any audit, and in any other step in which a kick is due. */
bool bs_sheet_kick(Sheet *sheet, bool starts_tick, Error *error);

/* After a step's last push. */
void bs_sheet_end_pushes(Sheet *sheet);

/* These are called between ticks. */
double bs_sheet_energy(const Sheet *sheet);
double bs_sheet_stretch(Sheet *sheet, const BeadSystem *system, size_t *node);

/* The modes' displacements or velocities, in `scratch`. */
const double *bs_sheet_amplitudes(Sheet *sheet, bool velocities);

/* Adds to them; either array may be NULL. `added` is raised by the energy. */
bool bs_sheet_jump(Sheet *sheet, const double *displacements, const double *velocities,
                   double *added, Error *error);

#endif
