/* The policy of `auto`: when a nonlinear engine plays, and when a linear one does.
 *
 * A trial run of the opening measures its nonlinearity (nonlinearity.h). The linear engine plays
 * whenever that is inaudible and the cost model (engine/cost.h) says that it would save time. The
 * nonlinear one comes back before any action that could bring more energy than is known to be
 * linear.
 *
 * A body of solids and rods goes to the linear engine for good if it passes a rehearsal
 * (rehearsal.h), and comes under that policy only if it fails. A trimmed body goes to it
 * whatever the rehearsal shows. */
#ifndef BS_SOLVER_RUN_ENGINE_POLICY_H
#define BS_SOLVER_RUN_ENGINE_POLICY_H

#include "solver/exciters/exciter_set.h"
#include "solver/run/handover.h"
#include "solver/run/nonlinearity.h"

typedef struct {
    Handover *handover;
    EngineContext *context; /* the hand-over's */
    const EngineType *nonlinear, *linear;
    double nonlinear_cost;  /* processor seconds for a second of sound */
    EngineCost linear_cost; /* its set-up is NAN until it has been asked for */
    bool nonlinear_only;    /* the linear engine has been given up for the rest of the run */

    NonlinearityMeter meter;
    double opening_headroom; /* the meter's, at the end of the trial run */

    size_t next_sample; /* the tick of the meter's next, while the nonlinear engine plays */
    double wait_energy; /* no measurement starts above this, J */
    size_t started;     /* the actions that had been started when that was set */

    size_t cleared;       /* the actions known to be linear, or played already */
    double linear_energy; /* the most that the linear engine may hold, J */
} EnginePolicy;

/* Makes the trial run, and starts the engine that suits the opening. */
bool bs_engine_policy_start(EnginePolicy *policy, Handover *handover, Error *error);

/* Before each tick's actions are started. `energy` is that at the last audit. `changed` says
 * whether there is a new engine. */
bool bs_engine_policy_tick(EnginePolicy *policy, const ExciterSet *exciters, size_t tick,
                           double energy, bool *changed, Error *error);

/* How a render is likely to go. */
typedef struct {
    double nonlinear_seconds; /* of sound, before the linear engine takes over */
    EngineCost linear_cost;   /* zero if it never does */
} CostForecast;

/* Makes the trial run, but finds no modes that are dear, and starts no engine. */
bool bs_engine_policy_forecast(Handover *handover, CostForecast *forecast, Error *error);

#endif
