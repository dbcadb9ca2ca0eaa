/* Some of a system's parts, as a system by themselves. */
#ifndef BS_MODEL_SUBSYSTEM_H
#define BS_MODEL_SUBSYSTEM_H

#include "model/system.h"

typedef struct {
    BeadSystem system; /* its arena holds all of this */
    const BeadSystem *whole;
    size_t *nodes, *parts; /* the index that each of the whole's has in it, or BS_NONE */
} Subsystem;

/* It has the supports and contacts that touch no other part. `kept` is by part. Whatever the
 * result, the arena must be freed. */
bool bs_subsystem_create(Subsystem *subsystem, const BeadSystem *whole, const bool *kept,
                         Error *error);

/* Whether all of a port's nodes are in it. */
bool bs_subsystem_holds(const Subsystem *subsystem, const Port *port);

/* The share of a port that is on its nodes. On failure the arena is marked. */
Port bs_subsystem_port(const Subsystem *subsystem, const Port *port, Arena *arena);

/* From a field of the whole to one of the subsystem, and back. */
void bs_subsystem_gather(const Subsystem *subsystem, const Vec3 *whole, Vec3 *own);
void bs_subsystem_scatter(const Subsystem *subsystem, const Vec3 *own, Vec3 *whole);

#endif
