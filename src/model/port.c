#include "model/port.h"

Port bs_port_along(const Patch *patch, Vec3 direction, Arena *arena)
{
    Vec3 *weights = BS_NEW(arena, Vec3, patch->count);
    const Footprint *footprints =
        bs_arena_copy(arena, patch->footprints, patch->footprint_count, 0, sizeof(Footprint));
    if (!weights || !footprints) {
        return (Port){0};
    }
    for (size_t i = 0; i < patch->count; i++) {
        weights[i] = bs_scale(patch->shares[i], direction);
    }
    return (Port){.count = patch->count,
                  .nodes = patch->nodes,
                  .weights = weights,
                  .footprints = footprints,
                  .footprint_count = patch->footprint_count,
                  .direction = direction};
}

Patch bs_patch_difference(const Patch *a, const Patch *b, Arena *arena)
{
    Patch both = *a;
    both.nodes = bs_arena_copy(arena, a->nodes, a->count, b->count, sizeof(size_t));
    both.shares = bs_arena_copy(arena, a->shares, a->count, b->count, sizeof(double));
    if (arena->failed) {
        return (Patch){0};
    }
    for (size_t i = 0; i < b->count; i++) {
        size_t at = 0; /* A node that is in both is listed once. */
        while (at < both.count && both.nodes[at] != b->nodes[i]) {
            at++;
        }
        both.count += at == both.count;
        both.nodes[at] = b->nodes[i];
        both.shares[at] -= b->shares[i];
    }
    if (b->footprint_count > 0) {
        both.footprints[both.footprint_count] = b->footprints[0];
        both.footprints[both.footprint_count++].share *= -1.0;
    }
    return both;
}

double bs_port_read(const Port *port, const Vec3 *field)
{
    double sum = 0.0;
    for (size_t i = 0; i < port->count; i++) {
        sum += bs_dot(port->weights[i], field[port->nodes[i]]);
    }
    return sum;
}

void bs_port_push(const Port *port, double force, Vec3 *field)
{
    for (size_t i = 0; i < port->count; i++) {
        field[port->nodes[i]] = bs_add_scaled(field[port->nodes[i]], force, port->weights[i]);
    }
}
