#include "model/merge.h"

#include <string.h>

static size_t shifted(size_t index, size_t by)
{
    return index == BS_NONE ? index : index + by;
}

static void shift_all(size_t *indices, size_t count, size_t by)
{
    for (size_t i = 0; i < count; i++) {
        indices[i] = shifted(indices[i], by);
    }
}

static Vec3 placed(const Frame *frame, Vec3 point)
{
    return bs_add(frame->origin, bs_frame_turn(frame, point));
}

static void carry_port(const Part *part, Port *port, Arena *arena)
{
    port->nodes = bs_arena_copy(arena, port->nodes, port->count, 0, sizeof(size_t));
    port->weights = bs_arena_copy(arena, port->weights, port->count, 0, sizeof(Vec3));
    Footprint *footprints =
        bs_arena_copy(arena, port->footprints, port->footprint_count, 0, sizeof(Footprint));
    for (size_t i = 0; footprints && i < port->footprint_count; i++) {
        footprints[i].node += part->first;
    }
    port->footprints = footprints;
    port->direction = bs_frame_turn(&part->frame, port->direction);
    for (size_t i = 0; i < port->count && !arena->failed; i++) {
        port->nodes[i] += part->first;
        port->weights[i] = bs_frame_turn(&part->frame, port->weights[i]);
    }
}

/* Appends a copy of a piece's item to the system's array, and evaluates to a pointer to the
 * copy. */
#define COPY_ITEM(what, index)                                                                     \
    (system->what##s[system->what##_count] = piece->what##s[index],                                \
     &system->what##s[system->what##_count++])

static void add_geometry(BeadSystem *system, const BeadSystem *piece, const Part *part)
{
    for (size_t i = 0; i < piece->node_count; i++) {
        Node *node = COPY_ITEM(node, i);
        node->position = placed(&part->frame, node->position);
        node->area = bs_frame_turn(&part->frame, node->area);
        for (size_t side = 0; side < BS_COUNT_OF(node->sides); side++) {
            node->sides[side] = bs_frame_turn(&part->frame, node->sides[side]);
        }
        node->leader += part->first;
    }
    for (size_t i = 0; i < piece->spring_count; i++) {
        shift_all(COPY_ITEM(spring, i)->ends, 2, part->first);
    }
    for (size_t i = 0; i < piece->triangle_count; i++) {
        Triangle *triangle = COPY_ITEM(triangle, i);
        shift_all(triangle->corners, 3, part->first);
        shift_all(triangle->edges, 3, system->edge_count);
    }
    for (size_t i = 0; i < piece->panel_count; i++) {
        shift_all(COPY_ITEM(panel, i)->corners, 3, part->first);
    }
    for (size_t i = 0; i < piece->edge_count; i++) {
        Edge *edge = COPY_ITEM(edge, i);
        shift_all(edge->ends, 2, part->first);
        shift_all(edge->wings, 2, part->first);
    }
}

static void add_block(BeadSystem *system, ElementBlock block, const Part *part)
{
    const ElementBlock copy = {block.type, block.count,
                               bs_elements_append(system, block.type, block.count)};
    if (!copy.elements) {
        return;
    }
    memcpy(copy.elements, block.elements, block.count * block.type->size);
    for (size_t i = 0; i < copy.count; i++) {
        shift_all(bs_element_at(copy, i), copy.type->arity, part->first);
    }
}

static void add_piece(BeadSystem *system, const BeadSystem *piece)
{
    Arena *arena = &system->arena;
    Part *part = COPY_ITEM(part, 0);
    part->first = system->node_count;
    part->alone = piece;
    add_geometry(system, piece, part);
    for (size_t b = 0; b < piece->block_count; b++) {
        add_block(system, piece->blocks[b], part);
    }
    for (size_t i = 0; i < piece->support_count; i++) {
        carry_port(part, &COPY_ITEM(support, i)->port, arena);
    }
    for (size_t i = 0; i < piece->contact_count; i++) {
        Contact *contact = COPY_ITEM(contact, i);
        for (size_t axis = 0; axis < 3; axis++) {
            carry_port(part, &contact->ports[axis], arena);
        }
    }
    part->obstacles =
        bs_arena_copy(arena, part->obstacles, part->obstacle_count, 0, sizeof(Obstacle));
    for (size_t i = 0; part->obstacles && i < part->obstacle_count; i++) {
        part->obstacles[i].point = placed(&part->frame, part->obstacles[i].point);
        part->obstacles[i].axis = bs_frame_turn(&part->frame, part->obstacles[i].axis);
    }
}

bool bs_system_merge(BeadSystem *system, const BeadSystem *pieces, size_t count, Error *error)
{
    BeadSystem all = {0};
    for (const BeadSystem *piece = pieces; piece < pieces + count; piece++) {
        all.node_count += piece->node_count;
        all.spring_count += piece->spring_count;
        all.edge_count += piece->edge_count;
        all.triangle_count += piece->triangle_count;
        all.panel_count += piece->panel_count;
        all.support_count += piece->support_count;
        all.contact_count += piece->contact_count;
    }
    Arena *arena = &system->arena;
    system->nodes = BS_NEW(arena, Node, all.node_count);
    system->springs = BS_NEW(arena, Spring, all.spring_count);
    system->edges = BS_NEW(arena, Edge, all.edge_count);
    system->triangles = BS_NEW(arena, Triangle, all.triangle_count);
    system->panels = BS_NEW(arena, Panel, all.panel_count);
    system->supports = BS_NEW(arena, Support, all.support_count);
    system->contacts = BS_NEW(arena, Contact, all.contact_count);
    system->parts = BS_NEW(arena, Part, count);
    for (size_t p = 0; p < count && !arena->failed; p++) {
        add_piece(system, &pieces[p]);
    }
    return bs_arena_ok(arena, error);
}

bool bs_system_add_wall(BeadSystem *system, Wall wall, const Frame *frame, Error *error)
{
    Wall *added = BS_APPEND(system, wall, 1);
    if (!added || system->arena.failed) {
        return BS_FAIL_MEMORY(error);
    }
    for (size_t i = 0; i < wall.surface.point_count; i++) {
        wall.surface.points[i] = placed(frame, wall.surface.points[i]);
    }
    wall.origin = placed(frame, wall.origin);
    wall.axis = bs_frame_turn(frame, wall.axis);
    *added = wall;
    return true;
}

void bs_patch_carry(const Part *part, Patch *patch)
{
    shift_all(patch->nodes, patch->count, part->first);
    for (size_t i = 0; i < patch->footprint_count; i++) {
        patch->footprints[i].node += part->first;
    }
    patch->up = bs_frame_turn(&part->frame, patch->up);
    patch->ahead = bs_frame_turn(&part->frame, patch->ahead);
}
