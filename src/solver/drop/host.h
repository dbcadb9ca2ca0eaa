/* The engine that plays the standing parts, and any dropped ones that are beads. Its schedule is
 * the run's, with three more ports for each node that can be touched or that falls. */
#ifndef BS_SOLVER_DROP_HOST_H
#define BS_SOLVER_DROP_HOST_H

#include "solver/drop/plan.h"
#include "solver/drop/points.h"
#include "solver/engine/engine_type.h"

/* It must stay where it is. */
typedef struct {
    const Schedule *whole;
    Schedule schedule;
    Method method;
    EngineContext context;
    Engine *engine;
} Host;

/* Makes an engine of this type, or the spectral one if parts float, since that can leave parts out.
 * It gives `points` their ports and their engine, and the beads their first velocities. Whatever
 * the result, bs_host_free must follow. */
bool bs_host_create(Host *host, const EngineContext *context, const EngineType *type,
                    Points *points, Arena *arena, Error *error);
void bs_host_free(Host *host);

/* Its own copy of one of the run's ports. */
static inline const Port *bs_host_port(const Host *host, const Port *port)
{
    return port ? host->schedule.ports + (port - host->whole->ports) : NULL;
}

#endif
