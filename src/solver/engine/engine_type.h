/* What a kind of engine provides. A new one defines an EngineType, and gets one line in
 * solver/run/engine_registry.h. */
#ifndef BS_SOLVER_ENGINE_ENGINE_TYPE_H
#define BS_SOLVER_ENGINE_ENGINE_TYPE_H

#include "solver/air/air_cache.h"
#include "solver/engine/modal_basis.h"
#include "solver/engine/time_step.h"
#include "solver/simd/dispatch.h"

typedef struct EngineType EngineType;

/* How a schedule is to be computed. */
typedef struct {
    const EngineType *engine;     /* NULL leaves the choice to run/engine_policy.h */
    const struct DropPlan *drops; /* NULL if nothing is dropped */
    Timing timing;                /* leapfrog's */
    const Kernels *kernels;       /* NULL for the scalar reference */
    size_t threads;
    size_t refinements; /* how many times the step has been halved since a run failed its ledger */
    double duration;    /* expected, s */
    AirCache *air;      /* NULL in a vacuum */

    /* For a linear engine. */
    ModeCache *cache;
    double top_hz; /* of the modes */

    /* For the spectral engine. */
    SheetPlan *sheets;
    double cfl;
    double pitch_hz;      /* the highest that has been tuned, or 0 */
    StepBounds bounds;    /* what collisions ask of its step */
    const bool *floating; /* by part, whether it is played in a floating frame instead; or NULL */
} Method;

/* What the engines of one run share. It must outlive them. */
typedef struct {
    const Body *body;
    const Schedule *schedule;
    const Method *method;
    ModalBasis basis; /* empty until it is needed; its owner frees it */
} EngineContext;

/* Processor seconds, from cost.h. */
typedef struct {
    double setup;      /* still to be spent before it can start */
    double per_second; /* of sound */
} EngineCost;

struct EngineType {
    /* Whether it leaves out all nonlinearity. Such an engine plays the context's basis. */
    bool linear;

    /* What it cannot follow in a system, as a noun for a message, or NULL if there is nothing. An
     * engine without BeadMethods must name contacts and PBD parts. Only an engine that plays every
     * system may leave the function NULL. */
    const char *(*cannot_follow)(const BeadSystem *system);
    /* The same for what it plays only approximately, as a clause whose subject is the engine. */
    const char *(*approximation)(const BeadSystem *system);

    /* It may give up, with an infinite set-up, on finding that the set-up would exceed `budget`. */
    bool (*cost)(const EngineContext *context, double budget, EngineCost *cost, Error *error);

    /* An engine at equilibrium. `alternates` tells a linear engine that it will take turns with the
     * nonlinear one. Leapfrog is a little sharp at the method's `timing`, and the modal engine then
     * raises each mode to match, so that no pitch jumps at a hand-over. The air then loads it as it
     * loads leapfrog. */
    Engine *(*create)(EngineContext *context, bool alternates, Error *error);

    /* The air round one of its engines, which a hand-over carries to the next. It may be NULL. */
    struct BankAir *(*air)(Engine *engine);
};

/* Fills the context's basis, unless that has been done. */
static inline bool bs_context_find_basis(EngineContext *context, Error *error)
{
    return !bs_basis_is_empty(&context->basis) ||
           bs_basis_find(&context->basis, context->body, context->schedule, context->method->cache,
                         context->method->top_hz, error);
}

/* The kernels for work that has no scalar form. */
static inline const Kernels *bs_method_kernels(const Method *method)
{
    return method->kernels ? method->kernels : bs_kernels_get(BS_KERNEL_PORTABLE);
}

#endif
