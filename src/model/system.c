#include "model/system.h"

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
                   .bandwidth = INFINITY};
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

size_t bs_system_hinges(const BeadSystem *system)
{
    size_t count = 0;
    for (size_t i = 0; i < system->edge_count; i++) {
        count += system->edges[i].hinge != BS_NO_HINGE;
    }
    return count;
}

Vec3 bs_node_up(const Node *node)
{
    return bs_length(node->area) > 0.0 ? bs_unit(node->area) : bs_axis(2);
}

double bs_system_mobility(const BeadSystem *system, const Port *port)
{
    double sum = 0.0;
    for (size_t i = 0; i < port->count; i++) {
        const Node *node = &system->nodes[port->nodes[i]];
        if (node->kind == BS_FREE) {
            sum += bs_dot(port->weights[i], port->weights[i]) / node->mass;
        }
    }
    return sum;
}

double bs_system_mass(const BeadSystem *system)
{
    double mass = 0.0;
    for (size_t i = 0; i < system->node_count; i++) {
        mass += system->nodes[i].kind == BS_FREE ? system->nodes[i].mass : 0.0;
    }
    return mass;
}
