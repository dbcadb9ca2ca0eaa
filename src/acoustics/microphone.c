#include "acoustics/microphone.h"

#include "acoustics/optics.h"
#include "acoustics/scenery.h"
#include "model/part_kind.h"

#include <stdlib.h>

/* That of 4 kHz, about where boundary elements end; rad/m. */
static const double short_wavenumber = 73.0;

static int compare_paths(const void *left, const void *right)
{
    const SoundPath *a = left;
    const SoundPath *b = right;
    if (a->delay != b->delay) {
        return a->delay < b->delay ? -1 : 1;
    }
    return (a->face > b->face) - (a->face < b->face);
}

static SoundPath path_of(size_t face, double gain, double ticks)
{
    SoundPath path = {.face = face, .delay = (ptrdiff_t)floor(ticks) - 1};
    bs_delay_taps(gain, ticks - floor(ticks), path.taps);
    return path;
}

/* 1 if the microphone is on the side that the normals point to, and -1 if it is behind the
 * baffle. */
static double side_of(const BeadSystem *system, const Part *part, Vec3 position)
{
    double facing = 0.0;
    for (size_t i = part->first; i < part->first + part->count; i++) {
        facing +=
            bs_dot(system->nodes[i].area, bs_unit(bs_sub(position, system->nodes[i].position)));
    }
    return facing < 0.0 ? -1.0 : 1.0;
}

/* The area that a face is heard with. A solid's front and back are faces of their own, so each has
 * half the weight of a sheet's face, and a baffle hides those that are turned away. */
static double facing_area(const Part *part, double side, Vec3 normal, Vec3 ray, double distance)
{
    if (side == 0.0) {
        return (part->solid ? 0.5 : 1.0) * bs_dot(normal, ray) / distance;
    }
    return (part->solid ? (double)(bs_dot(normal, ray) > 0.0) : side) * bs_length(normal);
}

/* The mean of 1 / r over a disc, from its centre, is 2 / radius, which bounds the gain. */
static double distance_of(Vec3 ray, double area)
{
    return fmax(bs_length(ray), 0.5 * sqrt(area / M_PI));
}

Vec3 bs_microphone_weight(const BeadSystem *system, const Part *part, size_t node, double side,
                          Vec3 ray)
{
    Vec3 weight = {0};
    for (size_t k = 0; k < (side == 0.0 ? BS_FACES_PER_NODE : 1U); k++) {
        const Vec3 normal = bs_face_area(system, node + k * system->node_count);
        if (bs_dot(normal, normal) > 0.0) {
            const double area = bs_length(normal);
            const double distance = distance_of(ray, area);
            const double facing = facing_area(part, side, normal, ray, distance);
            weight = bs_add_scaled(weight, BS_AIR_DENSITY * facing / (2.0 * M_PI * distance * area),
                                   normal);
        }
    }
    return weight;
}

Vec3 bs_monopole_weight(const Node *node, Vec3 ray)
{
    const double area = bs_length(node->area);
    return bs_scale(area > 0.0 ? BS_AIR_DENSITY / (4.0 * M_PI * distance_of(ray, area)) : 0.0,
                    node->area);
}

double bs_microphone_gain(const Microphone *microphone, const BeadSystem *system, size_t face)
{
    const Vec3 normal = bs_face_area(system, face);
    const Vec3 ray =
        bs_sub(microphone->position, system->nodes[face % system->node_count].position);
    const double distance = distance_of(ray, bs_length(normal));
    const double facing = microphone->optics ? bs_length(normal)
                                             : facing_area(&system->parts[microphone->part],
                                                           microphone->side, normal, ray, distance);
    return BS_AIR_DENSITY * facing / (2.0 * M_PI * distance) * (1.0 - microphone->shaded);
}

/* The wavenumber under which air slips round a part. It gives a rigid disc, strip or sphere the
 * force that its added mass needs. */
static double corner_of(const WettedSurface *wetted, const Part *part)
{
    return (part->solid ? 0.75 : 1.2) * bs_wetted_leak(wetted);
}

/* Returns the band that the paths stand for. Under the rim's corner, sound still comes from a face
 * whose back is shut in, and to a near point. */
static OpticsBand add_optics(Microphone *microphone, const BeadSystem *system, Arena *arena)
{
    const Part *part = &system->parts[microphone->part];
    Arena scratch = {0};
    const WettedSurface wetted = bs_wetted_create(system, part, &scratch);
    Optics *optics = wetted.panel_count > 0 ? BS_NEW(arena, Optics, 1) : NULL;
    OpticsBand band = {.optics = optics};
    if (optics) {
        *optics = bs_optics_create(&wetted, part, microphone->position, arena);
        microphone->optics = arena->failed ? NULL : optics;
        const double corner = corner_of(&wetted, part);
        bs_optics_follow(&band, fmax(short_wavenumber, 2.0 * corner));
        const double shut = part->solid ? 0.0 : fmin(1.0, cabs(band.rim));
        microphone->rim =
            (Shelf){BS_SOUND_SPEED * corner, fmax(shut, 1.0 / (1.0 + corner * optics->distance))};
    }
    arena->failed = arena->failed || scratch.failed;
    bs_arena_free(&scratch);
    return band;
}

/* This corner gives a rigid disc the right dipole strength at low frequency, where its added mass
 * is 8/3 density radius^3. The near field's mean of 1 / r is weighted as that field is. */
static Shelf dipole_shelf(const BeadSystem *system, const Part *part, Vec3 position)
{
    Shelf shelf = {.corner = 0.75 * M_PI * BS_SOUND_SPEED / part->baffle_size};
    double sums[2] = {0};
    for (size_t i = part->first; system->air && i < part->first + part->count; i++) {
        const double area = bs_length(system->nodes[i].area);
        if (area > 0.0) {
            const double distance = distance_of(bs_sub(position, system->nodes[i].position), area);
            sums[0] += area / pow(distance, 2);
            sums[1] += area / pow(distance, 3);
        }
    }
    shelf.low = sums[0] > 0.0 ? fmin(1.0, BS_SOUND_SPEED * sums[1] / sums[0] / shelf.corner) : 0.0;
    return shelf;
}

/* The shelf has the shadow's gains at the two ends of the band, and its middle where they do. */
static void add_shade(Microphone *microphone, const BeadSystem *system, Arena *arena)
{
    enum { STEPS = 12 };
    const double lowest = 1.0; /* rad/m */
    const double highest = 200.0;
    Arena scratch = {0};
    const Scenery scenery = bs_scenery_of_beads(system, &system->parts[microphone->part],
                                                microphone->position, &scratch);
    Shadow shadows[2];
    bs_shadows_cast(&scenery, microphone->position, shadows, &scratch);
    const double low = bs_shadow_gain(shadows, lowest);
    const double high = bs_shadow_gain(shadows, highest);
    microphone->shaded = 1.0 - high;
    double middle = lowest;
    for (int s = 0; s < STEPS && pow(bs_shadow_gain(shadows, middle), 2) > low * high; s++) {
        middle *= pow(highest / lowest, 1.0 / STEPS);
    }
    if (low > high) {
        microphone->shade = (Shelf){BS_SOUND_SPEED * middle * sqrt(high / low), low / high};
    }
    arena->failed = arena->failed || scratch.failed;
    bs_arena_free(&scratch);
}

/* Its near field changes as it moves, so whatever plays it sets the gain under the rim's corner.
 * The weight of a part at rest is heard in that field as a steady pressure, which is taken out. */
static void follow_dropped(Microphone *microphone, const BeadSystem *system, Arena *arena)
{
    const Part *part = &system->parts[microphone->part];
    microphone->rim.corner = dipole_shelf(system, part, microphone->position).corner;
    microphone->shelf.corner = 2.0 * M_PI * 5.0;
    if (bs_part_is_sheet_or_solid(system, part)) {
        Arena scratch = {0};
        const WettedSurface wetted = bs_wetted_create(system, part, &scratch);
        microphone->rim.corner = BS_SOUND_SPEED * corner_of(&wetted, part);
        arena->failed = arena->failed || scratch.failed;
        bs_arena_free(&scratch);
    }
}

static void add_paths(Microphone *microphone, const BeadSystem *system, const OpticsBand *band,
                      size_t faces, double tick_rate)
{
    const Part *part = &system->parts[microphone->part];
    for (size_t k = 0; k < faces * part->count; k++) {
        const size_t index = part->first + k % part->count;
        const size_t face = index + k / part->count * system->node_count;
        const Node *node = &system->nodes[index];
        const double area = bs_length(bs_face_area(system, face));
        if (node->kind == BS_FREE && area > 0.0) {
            const Vec3 ray = bs_sub(microphone->position, node->position);
            microphone->gain_sum += BS_AIR_DENSITY * area / (2.0 * M_PI * distance_of(ray, area));
            const double weight =
                microphone->optics ? bs_optics_plain_weight(
                                         band, bs_optics_of_face(microphone->optics, system, face))
                                   : 1.0;
            microphone->paths[microphone->count++] =
                path_of(face, weight * bs_microphone_gain(microphone, system, face),
                        bs_length(ray) / BS_SOUND_SPEED * tick_rate);
        }
    }
}

Microphone bs_microphone_place(const BeadSystem *system, const Part *part, Vec3 position,
                               bool baffled, double tick_rate, Arena *arena)
{
    const size_t faces = baffled ? 1 : BS_FACES_PER_NODE;
    Microphone microphone = {.paths = BS_NEW(arena, SoundPath, faces * part->count),
                             .part = (size_t)(part - system->parts),
                             .position = position};
    OpticsBand band = {0};
    if (baffled) {
        microphone.side = part->outside ? part->outside : side_of(system, part, position);
    } else if (system->air && bs_part_bounds_air(system, part)) {
        band = add_optics(&microphone, system, arena);
    } else if (system->air && part->drop) {
        follow_dropped(&microphone, system, arena);
    } else {
        microphone.shelf = dipole_shelf(system, part, position);
        if (system->air && part->count > 0) {
            add_shade(&microphone, system, arena);
        }
    }
    if (microphone.paths) {
        add_paths(&microphone, system, &band, faces, tick_rate);
    }
    if (microphone.paths && microphone.count > 0) {
        qsort(microphone.paths, microphone.count, sizeof(SoundPath), compare_paths);
        microphone.first = microphone.paths[0].delay;
        microphone.end = microphone.paths[microphone.count - 1].delay + BS_DELAY_TAPS;
    }
    return microphone;
}
