/* Fills in a fit's result from its measurements. On failure the result's arena is marked. */
#ifndef BS_FIT_ACCOUNT_H
#define BS_FIT_ACCOUNT_H

#include "fit/comparison.h"
#include "report/fit_result.h"

/* The recording's side. This comes first. */
void bs_account_target(FitResult *result, const FitTarget *target, bool by_bands);

/* A render's. The last one also says which partials are paired. */
void bs_account_stage(FitResult *result, FitStage stage, const WorkingPreset *working,
                      const Goals *goals, const Comparison *comparison);

/* The numbers of a preset, to be held against its later ones. */
List bs_account_numbers(FitResult *result, Preset *preset);
void bs_account_changes(FitResult *result, List before, WorkingPreset *working);

#endif
