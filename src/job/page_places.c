#include "job/page_places.h"

/* How a place is interpolated and written. assets/places.js has the same list. */
typedef enum { NO_PLACE, INDEX, FRACTION, FRACTIONS, POLAR, POINT } Form;

/* All are floats, so that the scripts read one array. */
typedef struct {
    float part, form, numbers[3];
} VertexPlace;

/* A numbered instrument may have nodes that `at` cannot name. */
static bool can_locate(const Tagged *own, const BeadSystem *system, Place place)
{
    Arena scratch = {0};
    Patch patch = {0};
    Error ignored;
    const bool found =
        bs_instrument_of(own)->locate(own->spec, system, &place, 0.0, &patch, &scratch, &ignored);
    bs_arena_free(&scratch);
    return found;
}

/* `system` holds the one part, in its own axes. */
static VertexPlace place_in_part(const Tagged *own, const BeadSystem *system, size_t node)
{
    const Instrument *instrument = bs_instrument_of(own);
    if (instrument->has_numbered_places) {
        const bool named = can_locate(own, system, bs_place_number((double)node));
        return (VertexPlace){.form = (float)(named ? INDEX : NO_PLACE), .numbers = {(float)node}};
    }
    const Place place = instrument->place_of ? instrument->place_of(own->spec, system, node)
                                             : bs_place_point(system->nodes[node].position);
    if (!isnan(place.number)) {
        return (VertexPlace){.form = FRACTION, .numbers = {(float)place.number}};
    }
    if (!isnan(place.pair.u)) {
        return (VertexPlace){.form = (float)(place.polar ? POLAR : FRACTIONS),
                             .numbers = {(float)place.pair.u, (float)place.pair.v}};
    }
    const Vec3 point = place.point;
    return (VertexPlace){.form = POINT,
                         .numbers = {(float)point.x, (float)point.y, (float)point.z}};
}

bool bs_page_places_write(const Scene *scene, const DisplayMesh *mesh, Page *page, Error *error)
{
    const BeadSystem *system = &scene->system;
    Arena scratch = {0};
    VertexPlace *places = BS_NEW(&scratch, VertexPlace, mesh->count);
    const bool ok = bs_arena_ok(&scratch, error);
    for (size_t rank = 0; ok && rank < system->part_count; rank++) {
        const Part *part = &system->parts[rank];
        const Tagged own = bs_member_at(&scene->preset.instrument, rank).instrument;
        for (size_t v = 0; v < mesh->count; v++) {
            if (bs_part_has(part, mesh->nodes[v])) {
                places[v] = place_in_part(&own, part->alone ? part->alone : system,
                                          mesh->nodes[v] - part->first);
                places[v].part = (float)rank;
            }
        }
    }
    if (ok) {
        bs_page_write_array(page, "places", places, mesh->count * sizeof(*places));
    }
    bs_arena_free(&scratch);
    return ok;
}
