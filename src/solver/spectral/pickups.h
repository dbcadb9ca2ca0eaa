/* Pickups on one part's modes.
 *
 * A contact pickup is one row on the positions. A microphone gives each mode two taps, at the
 * shortest path's delay and about a quarter of its period later, whose weights make up its Rayleigh
 * integral in level and phase at its own frequency. So free ringing is heard exactly, nothing
 * arrives before the shortest path allows, and no forced motion is heard much louder than the mode
 * itself would be. Modes of like pitch share the second delay. */
#ifndef BS_SOLVER_SPECTRAL_PICKUPS_H
#define BS_SOLVER_SPECTRAL_PICKUPS_H

#include "acoustics/delay_line.h"
#include "solver/continuum/sheet_port.h"
#include "solver/engine/schedule.h"
#include "solver/loading/taps.h"
#include "solver/spectral/bank.h"

typedef struct {
    const float *row; /* from the mode `first` up to `end`, both in whole blocks */
    size_t first, end;
    ptrdiff_t delay;
    double datum; /* what jumps have added */
} ModeTap;

typedef struct {
    const Probe *probe;
    size_t index; /* among the schedule's */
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

bool bs_sheet_pickups_create(SheetPickups *pickups, PortSampler *sampler, size_t part,
                             const Schedule *schedule, const Oscillators *bank, Arena *arena,
                             Error *error);

/* At the start of a tick, and at its end. */
void bs_sheet_pickups_listen(SheetPickups *pickups, const Oscillators *bank,
                             const double *positions);
void bs_sheet_pickups_hear(SheetPickups *pickups, double *frame);

/* Keeps a jump in the positions from being heard as a click. */
void bs_sheet_pickups_ignore(SheetPickups *pickups, const Oscillators *bank, const double *jump);

#endif
