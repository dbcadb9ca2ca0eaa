/* Turns a preset's events and pickups into a schedule for its body. */
#ifndef BS_JOB_SCHEDULE_COMPILE_H
#define BS_JOB_SCHEDULE_COMPILE_H

#include "preset/preset.h"
#include "solver/air/air_cache.h"
#include "solver/engine/schedule.h"

/* The preset must have all its defaults, and `events` stand in for its own. The schedule lives in
 * `arena`. */
bool bs_schedule_compile(Schedule *schedule, const Preset *preset, List events, SheetPlan *sheets,
                         AirCache *air, double tick_rate, Arena *arena, Warnings *warnings,
                         Error *error);

#endif
