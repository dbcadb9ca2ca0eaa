/* A body's distinct frequencies, as tuning counts them. */
#ifndef BS_TUNE_PITCHES_H
#define BS_TUNE_PITCHES_H

#include "instruments/common/instrument.h"
#include "solver/continuum/sheet_modes.h"

typedef struct {
    double hz; /* 0 if it is overdamped */
    OwnMode mode;
    size_t number; /* among the listed modes; of the first, if it is paired */
    bool paired;   /* whether two modes have its frequency */
} Pitch;

/* Writes the lowest `count`, whose shapes live in `arena`. The two modes of a pair count once, at
 * the lower, even where the mesh splits them. Modes that hardly move the surface in and out, such
 * as a tube's twisting, do not count. */
bool bs_pitches_find(const Instrument *instrument, const void *spec, SheetPlan *plan, size_t count,
                     Pitch *pitches, Arena *arena, Error *error);

#endif
