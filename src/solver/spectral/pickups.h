/* Pickups on one part's modes.
 *
 * A contact pickup is one row on the positions. A microphone has a row for each delay of the modes'
 * taps (solver/loading/taps.h). In a vacuum their transfers are Rayleigh's integral. */
#ifndef BS_SOLVER_SPECTRAL_PICKUPS_H
#define BS_SOLVER_SPECTRAL_PICKUPS_H

#include "acoustics/delay_line.h"
#include "solver/continuum/sheet_port.h"
#include "solver/loading/hearing.h"
#include "solver/spectral/bank.h"

typedef struct {
    const float *row; /* from the mode `first` up to `end`, both in whole blocks */
    size_t first, end;
    ptrdiff_t delay;
    double datum; /* what jumps have added */
} ModeTap;

typedef struct {
    const Probe *probe;
    size_t index;             /* among the schedule's */
    const Trim *const *trims; /* by mode */
    DelayLine line;
    ModeTap taps[BS_MAX_TAP_ROWS];
    size_t tap_count;
    double
        *gains; /* of each mode: the squared signal per unit of displacement, before derivatives */
} SheetProbe;

typedef struct {
    SheetProbe *probes;
    size_t count;
} SheetPickups;

/* A part's modes among the air's. The model is NULL in a vacuum. */
typedef struct {
    AirModel *model;
    size_t group;
} SheetAir;

/* The air leaves residual vectors as they are. */
static inline ModeLoading bs_sheet_loading(SheetAir air, size_t mode)
{
    return air.model && mode < air.model->groups[air.group].count
               ? air.model->loadings[air.model->firsts[air.group] + mode]
               : (ModeLoading){.scale = 1.0};
}

bool bs_sheet_pickups_create(SheetPickups *pickups, PortSampler *sampler, size_t part, SheetAir air,
                             const Schedule *schedule, const Oscillators *bank, Arena *arena,
                             Error *error);

/* At the start of a tick, and at its end. */
void bs_sheet_pickups_listen(SheetPickups *pickups, const Oscillators *bank,
                             const double *positions);
void bs_sheet_pickups_hear(SheetPickups *pickups, double *frame);

/* Keeps a jump in the positions from being heard as a click. */
void bs_sheet_pickups_ignore(SheetPickups *pickups, const Oscillators *bank, const double *jump);

#endif
