#include "solver/air/air_cache.h"

typedef struct CachedAir {
    const Body *whole;
    AirModel *model;
    struct CachedAir *next;
} CachedAir;

static bool has_groups(const AirModel *model, const AirGroup *groups, size_t count)
{
    bool same = model->group_count == count;
    for (size_t g = 0; same && g < count; g++) {
        const AirGroup *own = &model->groups[g];
        same = own->count == groups[g].count && own->plan == groups[g].plan &&
               own->part == groups[g].part && own->modes == groups[g].modes &&
               own->subsystem == groups[g].subsystem && own->stepped == groups[g].stepped;
    }
    return same;
}

AirModel *bs_air_cache_model(AirCache *cache, const Body *whole, const AirGroup *groups,
                             size_t group_count, Error *error)
{
    for (const CachedAir *kept = cache->models; kept; kept = kept->next) {
        if (kept->whole == whole && has_groups(kept->model, groups, group_count)) {
            return kept->model;
        }
    }
    CachedAir *made = BS_NEW(&cache->arena, CachedAir, 1);
    AirModel *model = bs_arena_ok(&cache->arena, error)
                          ? bs_air_model_create(whole, groups, group_count, cache->options, error)
                          : NULL;
    if (model) {
        *made = (CachedAir){whole, model, cache->models};
        cache->models = made;
    }
    return model;
}

double bs_air_cache_crossover(const AirCache *cache)
{
    double lowest = 0.0;
    for (const CachedAir *kept = cache->models; kept; kept = kept->next) {
        const double hz = kept->model->crossover_hz;
        lowest = lowest == 0.0 || (hz > 0.0 && hz < lowest) ? hz : lowest;
    }
    return lowest;
}

void bs_air_cache_free(AirCache *cache)
{
    for (const CachedAir *kept = cache->models; kept; kept = kept->next) {
        bs_air_model_destroy(kept->model);
    }
    bs_arena_free(&cache->arena);
    cache->models = NULL;
}
