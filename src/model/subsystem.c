#include "model/subsystem.h"

#include <string.h>

static void renumber(const size_t *map, size_t *indices, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        indices[i] = indices[i] == BS_NONE ? BS_NONE : map[indices[i]];
    }
}

bool bs_subsystem_holds(const Subsystem *subsystem, const Port *port)
{
    bool holds = true;
    for (size_t i = 0; i < port->count; i++) {
        holds = holds && subsystem->nodes[port->nodes[i]] != BS_NONE;
    }
    return holds;
}

Port bs_subsystem_port(const Subsystem *subsystem, const Port *port, Arena *arena)
{
    size_t count = 0;
    for (size_t i = 0; i < port->count; i++) {
        count += subsystem->nodes[port->nodes[i]] != BS_NONE;
    }
    Port own = {.nodes = BS_NEW(arena, size_t, count), .weights = BS_NEW(arena, Vec3, count)};
    for (size_t i = 0; i < port->count && !arena->failed; i++) {
        if (subsystem->nodes[port->nodes[i]] != BS_NONE) {
            own.nodes[own.count] = subsystem->nodes[port->nodes[i]];
            own.weights[own.count++] = port->weights[i];
        }
    }
    return own;
}

void bs_subsystem_gather(const Subsystem *subsystem, const Vec3 *whole, Vec3 *own)
{
    for (size_t i = 0; i < subsystem->whole->node_count; i++) {
        if (subsystem->nodes[i] != BS_NONE) {
            own[subsystem->nodes[i]] = whole[i];
        }
    }
}

void bs_subsystem_scatter(const Subsystem *subsystem, const Vec3 *own, Vec3 *whole)
{
    for (size_t i = 0; i < subsystem->whole->node_count; i++) {
        if (subsystem->nodes[i] != BS_NONE) {
            whole[i] = own[subsystem->nodes[i]];
        }
    }
}

static void keep_nodes(Subsystem *subsystem, const bool *kept)
{
    const BeadSystem *whole = subsystem->whole;
    BeadSystem *system = &subsystem->system;
    for (size_t p = 0; p < whole->part_count; p++) {
        const Part *part = &whole->parts[p];
        subsystem->parts[p] = kept[p] ? system->part_count : BS_NONE;
        for (size_t i = 0; i < part->count; i++) {
            subsystem->nodes[part->first + i] = kept[p] ? system->node_count + i : BS_NONE;
        }
        if (kept[p]) {
            system->parts[system->part_count] = *part;
            system->parts[system->part_count++].first = system->node_count;
            for (size_t i = part->first; i < part->first + part->count; i++) {
                system->nodes[system->node_count] = whole->nodes[i];
                renumber(subsystem->nodes, &system->nodes[system->node_count++].leader, 1);
            }
        }
    }
}

/* Keeps the items of a copied array whose first member, the index of a node, is kept. */
static size_t keep_items(const Subsystem *subsystem, void *items, size_t count, size_t size,
                         size_t arity, size_t *map)
{
    size_t kept = 0;
    for (size_t i = 0; i < count; i++) {
        size_t *nodes = (size_t *)((char *)items + i * size);
        const bool keeps = subsystem->nodes[nodes[0]] != BS_NONE;
        if (map) {
            map[i] = keeps ? kept : BS_NONE;
        }
        if (keeps) {
            renumber(subsystem->nodes, nodes, arity);
            memmove((char *)items + kept++ * size, nodes, size);
        }
    }
    return kept;
}

static void keep_elements(Subsystem *subsystem)
{
    const BeadSystem *whole = subsystem->whole;
    BeadSystem *system = &subsystem->system;
    Arena *arena = &system->arena;
    system->springs = bs_arena_copy(arena, whole->springs, whole->spring_count, 0, sizeof(Spring));
    system->edges = bs_arena_copy(arena, whole->edges, whole->edge_count, 0, sizeof(Edge));
    system->triangles =
        bs_arena_copy(arena, whole->triangles, whole->triangle_count, 0, sizeof(Triangle));
    system->panels = bs_arena_copy(arena, whole->panels, whole->panel_count, 0, sizeof(Panel));
    system->blocks = BS_NEW(arena, ElementBlock, whole->block_count);
    size_t *edges = BS_NEW(arena, size_t, whole->edge_count);
    if (arena->failed) {
        return;
    }
    system->spring_count =
        keep_items(subsystem, system->springs, whole->spring_count, sizeof(Spring), 2, NULL);
    system->edge_count =
        keep_items(subsystem, system->edges, whole->edge_count, sizeof(Edge), 2, edges);
    system->triangle_count =
        keep_items(subsystem, system->triangles, whole->triangle_count, sizeof(Triangle), 3, NULL);
    system->panel_count =
        keep_items(subsystem, system->panels, whole->panel_count, sizeof(Panel), 3, NULL);
    for (size_t e = 0; e < system->edge_count; e++) {
        renumber(subsystem->nodes, system->edges[e].wings, 2);
    }
    for (size_t t = 0; t < system->triangle_count; t++) {
        renumber(edges, system->triangles[t].edges, 3);
    }
    for (size_t b = 0; b < whole->block_count; b++) {
        ElementBlock block = whole->blocks[b];
        block.elements = bs_arena_copy(arena, block.elements, block.count, 0, block.type->size);
        block.count = block.elements ? keep_items(subsystem, block.elements, block.count,
                                                  block.type->size, block.type->arity, NULL)
                                     : 0;
        system->blocks[system->block_count] = block;
        system->block_count += block.count > 0;
    }
}

static void keep_joints(Subsystem *subsystem)
{
    const BeadSystem *whole = subsystem->whole;
    BeadSystem *system = &subsystem->system;
    for (size_t s = 0; s < whole->support_count; s++) {
        Support support = whole->supports[s];
        if (bs_subsystem_holds(subsystem, &support.port)) {
            support.port = bs_subsystem_port(subsystem, &support.port, &system->arena);
            system->supports[system->support_count++] = support;
        }
    }
    for (size_t c = 0; c < whole->contact_count; c++) {
        Contact contact = whole->contacts[c];
        if (bs_subsystem_holds(subsystem, &contact.ports[0])) {
            for (size_t axis = 0; axis < 3; axis++) {
                contact.ports[axis] =
                    bs_subsystem_port(subsystem, &contact.ports[axis], &system->arena);
            }
            system->contacts[system->contact_count++] = contact;
        }
    }
    for (size_t l = 0; l < whole->contact_pair_count; l++) {
        const ContactPair *pair = &whole->contact_pairs[l];
        const ContactPair own = {subsystem->parts[pair->pbd], subsystem->parts[pair->sheet],
                                 pair->law};
        if (own.pbd != BS_NONE && own.sheet != BS_NONE) {
            system->contact_pairs[system->contact_pair_count++] = own;
        }
    }
}

bool bs_subsystem_create(Subsystem *subsystem, const BeadSystem *whole, const bool *kept,
                         Error *error)
{
    *subsystem = (Subsystem){
        .whole = whole,
        .system = {.air = whole->air, .walls = whole->walls, .wall_count = whole->wall_count}};
    BeadSystem *system = &subsystem->system;
    Arena *arena = &system->arena;
    subsystem->nodes = BS_NEW(arena, size_t, whole->node_count);
    subsystem->parts = BS_NEW(arena, size_t, whole->part_count);
    system->nodes = BS_NEW(arena, Node, whole->node_count);
    system->parts = BS_NEW(arena, Part, whole->part_count);
    system->supports = BS_NEW(arena, Support, whole->support_count);
    system->contacts = BS_NEW(arena, Contact, whole->contact_count);
    system->contact_pairs = BS_NEW(arena, ContactPair, whole->contact_pair_count);
    if (!arena->failed) {
        keep_nodes(subsystem, kept);
        keep_elements(subsystem);
        keep_joints(subsystem);
    }
    return bs_arena_ok(arena, error);
}
