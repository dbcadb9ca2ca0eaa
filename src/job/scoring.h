/* Turns a preset's events and pickups into a score for its body. */
#ifndef BS_JOB_SCORING_H
#define BS_JOB_SCORING_H

#include "preset/preset.h"
#include "solver/body.h"
#include "solver/score.h"

/* The preset must have all its defaults, and `events` stand in for its own. The score lives in
 * `arena`. */
bool bs_score_create(Score *score, const Preset *preset, List events, const Body *body,
                     double tick_rate, Arena *arena, Warnings *warnings, Error *error);

#endif
