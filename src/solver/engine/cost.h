/* The cost model: what each way of computing a sound is expected to take, from counts of
 * operations. Every choice between steps or engines is made with these formulas and never with a
 * clock, so that a preset always gives the same bytes. Changing a constant can change such a
 * choice, and with it the samples.
 *
 * The coefficients are rounded timings of each kind of operation, on one 3 GHz core with AVX2.
 * docs/speed.md compares the resulting estimates with real renders. */
#ifndef BS_SOLVER_ENGINE_COST_H
#define BS_SOLVER_ENGINE_COST_H

#include "solver/engine/time_step.h"
#include "solver/fem/body.h"

/* One outer step of a sheet with its `ratio` inner steps, in units of one inner step. Only the
 * ranking of step plans for one body depends on it. */
double bs_cost_outer_step(size_t ratio);

/* Processor seconds for each second of sound. `cell_count` is of the lattices that hold the sheets;
 * an irregular mesh falls into many small ones, which are mostly empty. */
double bs_cost_leapfrog(const BeadSystem *system, size_t cell_count, Timing timing);
double bs_cost_modal(size_t mode_count, size_t probe_count, double tick_rate);
/* Of reading and pushing some modes of stepped beads, and of the air's networks with so many. */
double bs_cost_bead_air(const BeadSystem *system, size_t mode_count, double tick_rate);
double bs_cost_networks(size_t mode_count, double tick_rate);
double bs_cost_audio(size_t channel_count, double tick_rate); /* decimating and writing it */

/* Processor seconds to solve for the air, which leapfrog and the modal engine spend alike. */
double bs_cost_air_model(double effort);

/* Counts the modes under `top_hz`, and gives the processor seconds to find them. That is infinite
 * if their shapes would not fit in memory, or if even counting them would not pay within `budget`.
 */
bool bs_cost_modes(const Body *body, double top_hz, double budget, size_t *count, double *seconds,
                   Error *error);

#endif
