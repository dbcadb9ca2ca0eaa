#include "model/system.h"

ElementBlock *bs_elements_find(const BeadSystem *system, const ElementType *type)
{
    for (size_t b = 0; b < system->block_count; b++) {
        if (system->blocks[b].type == type) {
            return &system->blocks[b];
        }
    }
    return NULL;
}

void *bs_elements_append(BeadSystem *system, const ElementType *type, size_t extra)
{
    ElementBlock *block = bs_elements_find(system, type);
    block = block ? block : BS_APPEND(system, block, 1);
    if (!block) {
        return NULL;
    }
    void *elements =
        bs_arena_copy(&system->arena, block->elements, block->count, extra, type->size);
    *block = (ElementBlock){type, elements ? block->count + extra : 0, elements};
    return elements ? bs_element_at(*block, block->count - extra) : NULL;
}

Part *bs_system_close_part(BeadSystem *system)
{
    Part *part = BS_APPEND(system, part, 1);
    if (!part) {
        return NULL;
    }
    const size_t first = system->part_count > 1 ? part[-1].first + part[-1].count : 0;
    *part = (Part){.first = first,
                   .count = system->node_count - first,
                   .strain_limit = INFINITY,
                   .bandwidth = INFINITY,
                   .frame = {.axes = {bs_axis(0), bs_axis(1), bs_axis(2)}}};
    return part;
}

size_t bs_system_beads(const BeadSystem *system)
{
    size_t count = 0;
    for (size_t i = 0; i < system->node_count; i++) {
        count += bs_node_is_bead(&system->nodes[i]);
    }
    return count;
}

size_t bs_system_springs(const BeadSystem *system)
{
    size_t count = system->spring_count + system->edge_count;
    for (size_t p = 0; p < system->part_count; p++) {
        count += system->parts[p].pbd ? system->parts[p].pbd->mesh.link_count : 0;
    }
    return count;
}

size_t bs_system_hinges(const BeadSystem *system)
{
    size_t count = 0;
    for (size_t i = 0; i < system->edge_count; i++) {
        count += system->edges[i].hinge != BS_NO_HINGE;
    }
    for (size_t p = 0; p < system->part_count; p++) {
        count += system->parts[p].pbd ? system->parts[p].pbd->mesh.hinge_count : 0;
    }
    return count;
}

size_t bs_system_pbd_parts(const BeadSystem *system)
{
    size_t count = 0;
    for (size_t p = 0; p < system->part_count; p++) {
        count += system->parts[p].pbd != NULL;
    }
    return count;
}

bool bs_system_is_trimmed(const BeadSystem *system)
{
    bool trimmed = false;
    for (size_t p = 0; p < system->part_count; p++) {
        trimmed = trimmed || system->parts[p].trims.count > 0;
    }
    return trimmed;
}

bool bs_system_rattles(const BeadSystem *system)
{
    bool falls = false;
    for (size_t p = 0; p < system->part_count; p++) {
        falls = falls || system->parts[p].pbd || system->parts[p].drop;
    }
    return falls || system->contact_count > 0;
}

const Part *bs_system_part_of(const BeadSystem *system, size_t node)
{
    const Part *part = system->parts;
    while (node >= part->first + part->count) {
        part++;
    }
    return part;
}

bool bs_port_touches(const Port *port, const Part *part)
{
    for (size_t i = 0; i < port->count; i++) {
        if (bs_part_has(part, port->nodes[i])) {
            return true;
        }
    }
    return false;
}

size_t bs_system_bridge_ports(const BeadSystem *system, const Part *part)
{
    size_t count = 0;
    for (const Part *other = system->parts; other < system->parts + system->part_count; other++) {
        for (size_t k = 0; other->bridge && k < 3 * other->bridge->point_count; k++) {
            count += bs_port_touches(&other->bridge->points[k / 3].ports[k % 3], part);
        }
    }
    return count;
}

double bs_system_decay(const BeadSystem *system, double omega)
{
    double rate = HUGE_VAL;
    for (const Part *part = system->parts; part < system->parts + system->part_count; part++) {
        rate = part->pbd ? rate : fmin(rate, bs_damping_rate(&part->damping, omega));
    }
    return rate;
}

Vec3 bs_node_up(const Node *node)
{
    return bs_length(node->area) > 0.0 ? bs_unit(node->area) : bs_axis(2);
}

Vec3 bs_patch_place(const BeadSystem *system, const Patch *patch)
{
    Vec3 sum = {0};
    double total = 0.0;
    for (size_t i = 0; i < patch->count; i++) {
        sum = bs_add_scaled(sum, fabs(patch->shares[i]), system->nodes[patch->nodes[i]].position);
        total += fabs(patch->shares[i]);
    }
    return bs_scale(total > 0.0 ? 1.0 / total : 0.0, sum);
}

double bs_system_sigma1(const BeadSystem *system)
{
    double sigma1 = 0.0;
    for (size_t p = 0; p < system->part_count; p++) {
        sigma1 = fmax(sigma1, system->parts[p].damping.sigma1);
    }
    return sigma1;
}

Vec3 bs_face_area(const BeadSystem *system, size_t face)
{
    const Node *node = &system->nodes[face % system->node_count];
    return face < system->node_count ? node->area : node->sides[face / system->node_count - 1];
}

double bs_face_height(const BeadSystem *system, size_t face, const Vec3 *field)
{
    return bs_dot(field[face % system->node_count], bs_unit(bs_face_area(system, face)));
}
