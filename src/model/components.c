#include "model/components.h"

#include "base/disjoint_sets.h"

static void join_beads(const BeadSystem *system, size_t *parents, Component *own)
{
    for (size_t s = 0; s < system->spring_count; s++) {
        const size_t *ends = system->springs[s].ends;
        if (bs_node_is_bead(&system->nodes[ends[0]]) && bs_node_is_bead(&system->nodes[ends[1]])) {
            bs_sets_join(parents, ends[0], ends[1]);
        } else {
            own[ends[0]].held = own[ends[1]].held = true;
        }
    }
    for (size_t e = 0; e < system->edge_count; e++) {
        bs_sets_join(parents, system->edges[e].ends[0], system->edges[e].ends[1]);
        own[system->edges[e].ends[0]].sheet = true;
    }
}

Component *bs_components_find(const BeadSystem *system, size_t *count, Arena *arena)
{
    size_t *parents = bs_sets_create(system->node_count, arena);
    bool *moves = BS_NEW(arena, bool, system->node_count);
    Component *components = BS_NEW(arena, Component, system->node_count);
    *count = 0;
    if (arena->failed) {
        return NULL;
    }
    for (size_t i = 0; i < system->node_count; i++) {
        components[i].first = i;
    }
    join_beads(system, parents, components);
    for (size_t i = 0; i < system->node_count; i++) {
        const size_t root = bs_sets_find(parents, i);
        const bool own_moves = bs_node_moves(&system->nodes[i]);
        moves[root] = moves[root] || own_moves;
        components[root].held = components[root].held || components[i].held || !own_moves;
        components[root].sheet = components[root].sheet || components[i].sheet;
    }
    for (size_t i = 0; i < system->node_count; i++) {
        if (moves[i]) {
            components[(*count)++] = components[i];
        }
    }
    return components;
}
