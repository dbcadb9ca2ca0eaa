/* A dropped part: one that starts where it is placed and falls, and what it can land on. */
#ifndef BS_MODEL_DROP_H
#define BS_MODEL_DROP_H

#include "model/system.h"

/* The part's surface can touch a target anywhere. */
typedef struct {
    size_t target; /* the index of a part that has panels, or BS_NONE for the floor */
    ContactLaw law;
    double restitution; /* of a rigid body, at any speed, if the law had no loss */
} Landing;

typedef struct Drop {
    Vec3 velocity;     /* of its centre of mass, m/s */
    Vec3 spin;         /* about that centre, rad/s */
    double floor;      /* its z, if a landing is on it */
    Landing *landings; /* by rising target */
    size_t landing_count;
} Drop;

static inline size_t bs_system_dropped_parts(const BeadSystem *system)
{
    size_t count = 0;
    for (size_t p = 0; p < system->part_count; p++) {
        count += system->parts[p].drop != NULL;
    }
    return count;
}

/* Whether some part moves as far as it is large: a dropped one, a chain or a cloth. */
static inline bool bs_system_travels(const BeadSystem *system)
{
    return bs_system_dropped_parts(system) + bs_system_pbd_parts(system) > 0;
}

/* False if it has one on that target already. There must be room for one more. */
static inline bool bs_drop_add_landing(Drop *drop, Landing landing)
{
    size_t place = 0;
    while (place < drop->landing_count && drop->landings[place].target < landing.target) {
        place++;
    }
    if (place < drop->landing_count && drop->landings[place].target == landing.target) {
        return false;
    }
    for (size_t l = drop->landing_count++; l > place; l--) {
        drop->landings[l] = drop->landings[l - 1];
    }
    drop->landings[place] = landing;
    return true;
}

#endif
