#include "acoustics/microphone.h"

#include <stdlib.h>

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

Microphone bs_microphone_place(const BeadSystem *system, const Part *part, Vec3 position,
                               bool baffled, double tick_rate, Arena *arena)
{
    const size_t faces = baffled ? 1 : BS_FACES_PER_NODE;
    Microphone microphone = {.paths = BS_NEW(arena, SoundPath, faces * part->count)};
    const double side = part->outside ? part->outside : side_of(system, part, position);
    microphone.side = baffled ? side : 0.0;
    for (size_t k = 0; microphone.paths && k < faces * part->count; k++) {
        const size_t index = part->first + k % part->count;
        const size_t face = index + k / part->count * system->node_count;
        const Node *node = &system->nodes[index];
        const Vec3 normal = bs_face_area(system, face);
        const double area = bs_length(normal);
        if (node->kind == BS_FREE && area > 0.0) {
            const Vec3 ray = bs_sub(position, node->position);
            const double distance = distance_of(ray, area);
            const double facing = facing_area(part, microphone.side, normal, ray, distance);
            microphone.gain_sum += BS_AIR_DENSITY * area / (2.0 * M_PI * distance);
            microphone.paths[microphone.count++] =
                path_of(face, BS_AIR_DENSITY * facing / (2.0 * M_PI * distance),
                        bs_length(ray) / BS_SOUND_SPEED * tick_rate);
        }
    }
    if (microphone.count > 0) {
        qsort(microphone.paths, microphone.count, sizeof(SoundPath), compare_paths);
        microphone.first = microphone.paths[0].delay;
        microphone.end = microphone.paths[microphone.count - 1].delay + BS_DELAY_TAPS;
    }
    /* This corner gives a rigid disc the right dipole strength at low frequency, where its added
     * mass is 8/3 density radius^3. */
    microphone.high_pass = baffled ? 0.0 : 0.75 * M_PI * BS_SOUND_SPEED / part->baffle_size;
    return microphone;
}
