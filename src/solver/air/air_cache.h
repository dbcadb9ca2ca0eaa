/* The air models of one body, which are kept from one run to the next. */
#ifndef BS_SOLVER_AIR_AIR_CACHE_H
#define BS_SOLVER_AIR_AIR_CACHE_H

#include "solver/air/air_model.h"

/* Starts with only its options set. */
typedef struct {
    AirOptions options;
    Arena arena; /* may also hold what groups point to, if nothing else lasts as long */
    struct CachedAir *models;
    struct CachedModes *stepped; /* see solver/loading/stepped_modes.h */
} AirCache;

/* The model of these groups, which is made unless it has been. The body, and what the groups point
 * to, must last as long as the cache, since they are compared by address. NULL on failure. */
AirModel *bs_air_cache_model(AirCache *cache, const Body *whole, const AirGroup *groups,
                             size_t group_count, Error *error);

/* The lowest at which any of its models' boundary elements end, Hz; 0 if there are none. */
double bs_air_cache_crossover(const AirCache *cache);

void bs_air_cache_free(AirCache *cache);

#endif
