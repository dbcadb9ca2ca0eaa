/* The engines that there are. */
#ifndef BS_SOLVER_RUN_ENGINE_REGISTRY_H
#define BS_SOLVER_RUN_ENGINE_REGISTRY_H

#include "base/param.h"
#include "solver/engine/engine_type.h"

/* Each line is for the EngineType bs_NAME_engine. Earlier ones are preferred where they can play.
 */
#define BS_ENGINES(X)                                                                              \
    X(leapfrog, "Every bead, step by step.")                                                       \
    X(modal, "Exact damped oscillators; no nonlinearity.")                                         \
    X(spectral, "Round and rectangular sheets in bases of their own, true to the top of the "      \
                "band.")

/* The names as a usage line gives them: "auto|leapfrog|...". */
#define BS_ENGINE_ALTERNATIVE(name, help) "|" #name
#define BS_ENGINE_USAGE "auto" BS_ENGINES(BS_ENGINE_ALTERNATIVE)

/* The values of render.engine: "auto", and then one for each engine. */
extern const Choice bs_engine_names[];

/* The engine with this index among those names; NULL for "auto". */
const EngineType *bs_engine_type_at(int index);

/* "auto" for NULL. */
const char *bs_engine_name(const EngineType *type);

/* The first linear or nonlinear engine that plays a system without approximation. There is
 * always a nonlinear one; a linear one may be NULL. */
const EngineType *bs_engine_for(const BeadSystem *system, bool linear);

#endif
