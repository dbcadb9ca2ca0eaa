/* What a preset's `render` and `air` ask of the bases, the air and the tuner. */
#ifndef BS_JOB_SOLVER_OPTIONS_H
#define BS_JOB_SOLVER_OPTIONS_H

#include "preset/preset.h"
#include "tune/tune.h"

/* The ticks per sample. */
unsigned bs_preset_oversampling(const Preset *preset);

/* The top of the band that modes are played in, Hz. */
double bs_preset_top_hz(const Preset *preset);

/* Those for linear analysis: no part is kept as beads, and none has its mesh's modes for a basis.
 */
SheetOptions bs_preset_sheet_options(const Preset *preset);

AirOptions bs_preset_air_options(const Preset *preset);

/* `note` is in Hz, or 0 for the preset's own. */
TuneRequest bs_preset_tune_request(const Preset *preset, double note);

#endif
