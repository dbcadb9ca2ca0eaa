/* The resonances of the air between surfaces that do not move. */
#include "solver/air/air_model.h"
#include "solver/air_field/clusters.h"
#include "solver/air_field/region.h"

static void insert(double value, double *hz, size_t *count, size_t room)
{
    size_t place = *count;
    for (; place > 0 && hz[place - 1] > value; place--) {
        if (place < room) {
            hz[place] = hz[place - 1];
        }
    }
    if (place < room) {
        hz[place] = value;
    }
    *count += *count < room;
}

/* A response searches only the blocks that have shapes, so each gets one that does not move. */
static bool search(AirRegion *region, double reach, Error *error)
{
    enum { BLOCKS = 2 };
    Boundary *boundary = region->shapes.boundary;
    ResponseShape still[BLOCKS];
    const size_t count = boundary->block_count < BLOCKS ? boundary->block_count : BLOCKS;
    reach = fmin(reach, boundary->top);
    for (size_t b = 0; b < count; b++) {
        still[b] = (ResponseShape){
            b, BS_NEW(&boundary->arena, float, bs_block_length(&boundary->blocks[b])), 0.0, reach};
    }
    region->response = bs_arena_ok(&boundary->arena, error)
                           ? bs_response_create(boundary, still, count, reach, error)
                           : NULL;
    return region->response != NULL;
}

bool bs_air_resonances(const BeadSystem *system, AirOptions options, double *hz, size_t *count,
                       Error *error)
{
    const size_t room = *count;
    const double top = 2.0 * M_PI * options.top_hz / BS_SOUND_SPEED;
    const double highest = options.highest_hz > 0.0 ? options.highest_hz : options.top_hz;
    Arena scratch = {0};
    size_t cluster_count = 0;
    const AirSurfaces *clusters = bs_air_clusters(system, &cluster_count, &scratch);
    bool ok = bs_arena_ok(&scratch, error);
    *count = 0;
    for (size_t c = 0; ok && c < cluster_count; c++) {
        const ShapeRequest request = {.surfaces = clusters[c], .reach = {top, options.effort}};
        AirRegion region;
        ok = bs_region_create(&region, &request, error) &&
             search(&region, 2.0 * M_PI * highest / BS_SOUND_SPEED, error);
        for (size_t b = 0; ok && b < region.shapes.boundary->block_count; b++) {
            size_t found = 0;
            const Resonance *all = bs_response_resonances(region.response, b, &found);
            for (size_t j = 0; j < found; j++) {
                if (all[j].wavenumber > 0.0) {
                    insert(bs_resonance_omega(&all[j]) / (2.0 * M_PI), hz, count, room);
                }
            }
        }
        bs_region_free(&region);
    }
    bs_arena_free(&scratch);
    return ok;
}
