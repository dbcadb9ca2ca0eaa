#include "solver/analysis/mode_matching.h"

#include "base/lapack.h"
#include "geometry/box.h"
#include "model/mass.h"

#include <stdlib.h>

static const double least_likeness = 0.05;
/* Likenesses are rounded to so many steps. A half, a third and a quarter each lie in the middle of
 * one.
 */
static const double steps_of_likeness = 24.0;
enum { MOST_PLACES = 1500 };

void bs_matches_add(Matches *matches, Match match, Arena *arena)
{
    if (!(match.likeness >= least_likeness)) {
        return;
    }
    if (matches->count == matches->capacity) {
        matches->capacity = 2 * matches->count + 64;
        matches->items = bs_arena_copy(arena, matches->items, matches->count,
                                       matches->capacity - matches->count, sizeof(Match));
    }
    if (matches->items) {
        matches->items[matches->count++] = match;
    } else {
        *matches = (Matches){0};
    }
}

static int compare_matches(const void *left, const void *right)
{
    const Match *a = left;
    const Match *b = right;
    const long steps =
        lround(steps_of_likeness * b->likeness) - lround(steps_of_likeness * a->likeness);
    if (steps != 0) {
        return steps < 0 ? -1 : 1;
    }
    if (a->mode != b->mode) {
        return a->mode < b->mode ? -1 : 1;
    }
    return (a->candidate > b->candidate) - (a->candidate < b->candidate);
}

void bs_matches_choose(Matches *matches, Arena *arena)
{
    size_t modes = 0;
    size_t candidates = 0;
    const size_t count = matches->count;
    for (size_t k = 0; k < count; k++) {
        const Match match = matches->items[k];
        modes = match.mode < modes ? modes : match.mode + 1;
        candidates = match.candidate < candidates ? candidates : match.candidate + 1;
    }
    bool *taken = BS_NEW(arena, bool, modes + candidates);
    matches->count = 0;
    if (!taken || count == 0) {
        return;
    }
    qsort(matches->items, count, sizeof(Match), compare_matches);
    for (size_t k = 0; k < count; k++) {
        const Match match = matches->items[k];
        if (!taken[match.mode] && !taken[modes + match.candidate]) {
            taken[match.mode] = taken[modes + match.candidate] = true;
            matches->items[matches->count++] = match;
        }
    }
}

static double share_along(double low, double high, double value, double size)
{
    return high - low > 1e-9 * size ? (value - low) / (high - low) : 0.0;
}

static Vec3 *places_of_nodes(const BeadSystem *system, const Part *part, Arena *arena)
{
    const Node *nodes = part->alone ? part->alone->nodes : system->nodes + part->first;
    Box box = {nodes->position, nodes->position};
    for (size_t i = 0; i < part->count; i++) {
        box = bs_box_with(box, nodes[i].position);
    }
    const double size = bs_length(bs_sub(box.high, box.low));
    Vec3 *places = BS_NEW(arena, Vec3, part->count);
    for (size_t i = 0; places && i < part->count; i++) {
        const Vec3 position = nodes[i].position;
        places[i] = (Vec3){share_along(box.low.x, box.high.x, position.x, size),
                           share_along(box.low.y, box.high.y, position.y, size),
                           share_along(box.low.z, box.high.z, position.z, size)};
    }
    return places;
}

static size_t nearest_place(const Vec3 *places, size_t count, Vec3 wanted)
{
    size_t nearest = 0;
    double least = HUGE_VAL;
    for (size_t i = 0; i < count; i++) {
        const Vec3 gap = bs_sub(places[i], wanted);
        nearest = bs_dot(gap, gap) < least ? i : nearest;
        least = fmin(least, bs_dot(gap, gap));
    }
    return nearest;
}

/* Steps of the golden ratio never fall in with the rows of a lattice. */
static size_t spread_node(size_t index, size_t node_count)
{
    const double golden = 0.6180339887498949;
    return node_count <= MOST_PLACES
               ? index
               : (size_t)(fmod(golden * (double)index, 1.0) * (double)node_count);
}

SampledModes bs_sampled_modes_create(const BeadSystem *system, const Part *part,
                                     const SampledModes *like, size_t count, Arena *arena)
{
    const size_t size = like                        ? like->place_count
                        : part->count < MOST_PLACES ? part->count
                                                    : MOST_PLACES;
    const Vec3 *all = places_of_nodes(system, part, arena);
    Vec3 *places = BS_NEW(arena, Vec3, size);
    double *weights = BS_NEW(arena, double, size);
    size_t *nodes = BS_NEW(arena, size_t, size);
    Vec3 *shapes = BS_NEW(arena, Vec3, count * size);
    if (arena->failed) {
        return (SampledModes){0};
    }
    for (size_t k = 0; k < size; k++) {
        nodes[k] =
            like ? nearest_place(all, part->count, like->places[k]) : spread_node(k, part->count);
        places[k] = all[nodes[k]];
        weights[k] =
            like ? like->weights[k] : sqrt(bs_mass_diagonal(system, part->first + nodes[k]));
    }
    return (SampledModes){count, size, places, weights, nodes, shapes};
}

void bs_sampled_modes_set(const SampledModes *sampled, size_t index, const Part *part,
                          const Vec3 *field)
{
    for (size_t k = 0; k < sampled->place_count; k++) {
        sampled->shapes[index * sampled->place_count + k] =
            bs_frame_unturn(&part->frame, field[part->first + sampled->nodes[k]]);
    }
}

/* Each is weighted, and has unit length unless it is zero. */
static double *unit_shapes(const SampledModes *sampled, Arena *arena)
{
    const size_t size = 3 * sampled->place_count;
    double *all = BS_NEW(arena, double, sampled->count *size);
    for (size_t m = 0; all && m < sampled->count; m++) {
        double *shape = all + m * size;
        for (size_t k = 0; k < size; k++) {
            shape[k] = sampled->weights[k / 3] *
                       bs_component(sampled->shapes[m * sampled->place_count + k / 3], k % 3);
        }
        const double length = cblas_dnrm2((int)size, shape, 1);
        cblas_dscal((int)size, length > 0.0 ? 1.0 / length : 0.0, shape, 1);
    }
    return all;
}

double *bs_sampled_modes_compare(const SampledModes *modes, const SampledModes *candidates,
                                 Arena *arena)
{
    const int size = 3 * (int)modes->place_count;
    const size_t count = modes->count * candidates->count;
    const double *left = unit_shapes(candidates, arena);
    const double *right = unit_shapes(modes, arena);
    double *criteria = BS_NEW(arena, double, count);
    if (arena->failed) {
        return NULL;
    }
    if (count > 0) {
        cblas_dgemm(CblasColMajor, CblasTrans, CblasNoTrans, (int)candidates->count,
                    (int)modes->count, size, 1.0, left, size, right, size, 0.0, criteria,
                    (int)candidates->count);
    }
    for (size_t k = 0; k < count; k++) {
        criteria[k] *= criteria[k];
    }
    return criteria;
}
