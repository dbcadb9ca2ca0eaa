#include "solver/lattice/slot_state.h"

#include "model/mass.h"

/* Heat is summed tile by tile, so changing their size changes the last bits of a trace. */
enum { TILE_SLOTS = 128 };

static void allocate_fields(SlotState *state, const Body *body, Timing timing, Arena *arena)
{
    const BeadSystem *system = body->system;
    size_t filters = 0;
    bool loaded = body->load != NULL;
    for (size_t p = 0; p < system->part_count; p++) {
        const size_t count = system->parts[p].damping.filter_count;
        filters = count > filters ? count : filters;
    }
    for (size_t s = 0; s < system->support_count; s++) {
        loaded = loaded || system->supports[s].whole_body;
    }
    /* An odd number of cache lines of floats keeps the arrays off one another's cache sets. */
    const size_t axis_stride = (state->layout.slot_count + 15) / 32 * 32 + 16;
    Fields *fields = &state->fields;
    *fields = (Fields){
        .axis_stride = axis_stride,
        .dt = timing.dt,
        .ratio = timing.ratio,
        .mass = BS_NEW(arena, double, axis_stride),

        .displacement = BS_NEW(arena, double, 3 * axis_stride),
        .force = BS_NEW(arena, double, 3 * axis_stride),
        .velocity = BS_NEW(arena, double, 3 * axis_stride),
        .load = loaded ? BS_NEW(arena, double, 3 * axis_stride) : NULL,
        .filter_count = filters,
    };
    if (timing.ratio > 1) {
        const size_t blocks = axis_stride / BS_BLOCK;
        fields->inner = BS_NEW(arena, InnerBlock, blocks);
        fields->losses = BS_NEW(arena, LossBlock, blocks);
        fields->inner_memories = BS_NEW(arena, RowF32, 3 * filters * blocks + 1);
        fields->shifts[0] = BS_NEW(arena, float, 3 * axis_stride);
        fields->shifts[1] = BS_NEW(arena, float, 3 * axis_stride);
    } else {
        fields->kick_gain = BS_NEW(arena, double, axis_stride);
        fields->last_kick = BS_NEW(arena, double, 3 * axis_stride);
        fields->travel = state->groups.viscous ? BS_NEW(arena, double, 3 * axis_stride) : NULL;
        fields->memories = BS_NEW(arena, double, 3 * axis_stride * filters + axis_stride);
    }
    state->steady_load = body->load ? BS_NEW(arena, double, 3 * axis_stride) : NULL;
    state->normals = BS_NEW(arena, double, 3 * axis_stride);
    state->scratch = BS_NEW(arena, double, 3 * axis_stride);
}

static void fill_fields(SlotState *state, const Body *body)
{
    const Fields *fields = &state->fields;
    for (size_t i = 0; i < body->system->node_count; i++) {
        const Node *node = &body->system->nodes[i];
        const size_t slot = state->layout.slots[i];
        if (node->kind != BS_FREE) {
            continue;
        }
        fields->mass[slot] = bs_mass_diagonal(body->system, i);
        if (fields->ratio > 1) {
            const double gain = fields->dt * fields->dt / bs_mass_diagonal(body->system, i);
            fields->inner[slot / BS_BLOCK].gain[slot % BS_BLOCK] = (float)gain;
            fields->losses[slot / BS_BLOCK].inertia[slot % BS_BLOCK] = (float)(1.0 / gain);
        } else {
            fields->kick_gain[slot] = fields->dt / bs_mass_diagonal(body->system, i);
        }
        bs_slot_set(fields->displacement, fields->axis_stride, slot, body->settled[i]);
        const Vec3 up = bs_node_up(node);
        bs_slot_set(state->normals, fields->axis_stride, slot, up);
        state->level = state->level && up.x == 0.0 && up.y == 0.0;
        if (body->load) {
            const Vec3 load = bs_scale((double)fields->ratio, body->load[i]);
            bs_slot_set(state->steady_load, fields->axis_stride, slot, load);
            bs_slot_set(fields->load, fields->axis_stride, slot, load);
        }
    }
}

/* Covers every block that holds a free bead. */
static void cut_tiles(SlotState *state, Span slots, const DampingCoefficients *drag)
{
    Tile *tile = NULL;
    for (size_t slot = slots.first; slot < slots.first + slots.count; slot += BS_BLOCK) {
        bool moves = false;
        for (size_t lane = 0; lane < BS_BLOCK; lane++) {
            moves = moves || state->fields.mass[slot + lane] > 0.0;
        }
        if (moves && (!tile || tile->slot + tile->count != slot || tile->count == TILE_SLOTS)) {
            tile = &state->tiles[state->tile_count++];
            *tile = (Tile){.slot = slot, .drag = drag};
        }
        if (moves) {
            tile->count += BS_BLOCK;
        }
    }
}

static void spread_support(const SlotState *state, const Port *port, DensePort *dense, Arena *arena)
{
    for (size_t i = 0; i < port->count; i++) {
        for (size_t axis = 0; axis < 3; axis++) {
            const double weight = bs_component(port->weights[i], axis);
            if (weight != 0.0 && !dense->weights[axis]) {
                dense->weights[axis] = BS_NEW(arena, double, dense->slots.count);
            }
            if (dense->weights[axis]) {
                dense->weights[axis][state->layout.slots[port->nodes[i]] - dense->slots.first] =
                    weight;
            }
        }
    }
}

bool bs_slot_state_create(SlotState *state, const Body *body, Timing timing, bool hinges,
                          const Kernels *kernels, Arena *arena, Error *error)
{
    const BeadSystem *system = body->system;
    *state = (SlotState){.level = true};
    if (!bs_layout_create(&state->layout, system, timing.ratio, hinges, arena, error)) {
        return false;
    }
    state->shells = bs_indexed_shells_create(system, &state->layout, timing.ratio, kernels, arena);
    state->groups =
        bs_element_groups_create(system, state->layout.slots, kernels, timing.dt, arena);
    state->scalars = bs_scalar_elements_create(system, state->layout.slots, kernels, arena);
    allocate_fields(state, body, timing, arena);
    state->drags = BS_NEW(arena, DampingCoefficients, system->part_count);
    state->tiles = BS_NEW(arena, Tile, state->layout.slot_count / BS_BLOCK);
    state->supports = BS_NEW(arena, DensePort, system->support_count);
    if (!bs_arena_ok(arena, error)) {
        return false;
    }
    fill_fields(state, body);
    for (size_t p = 0; p < system->part_count; p++) {
        const Part *part = &system->parts[p];
        state->drags[p] =
            bs_damping_coefficients(&part->damping, (double)timing.drag_period * timing.dt);
        cut_tiles(state, state->layout.parts[p], &state->drags[p]);
        for (size_t l = 0; l < state->layout.lattice_count; l++) {
            Lattice *lattice = &state->layout.lattices[l];
            if (lattice->blocks[0].slot >= state->layout.parts[p].first) {
                lattice->drag = &state->drags[p];
            }
        }
        for (size_t s = 0; s < system->support_count; s++) {
            const Support *support = &system->supports[s];
            if (support->whole_body && bs_part_has(part, support->port.nodes[0])) {
                state->supports[s].slots = state->layout.parts[p];
                spread_support(state, &support->port, &state->supports[s], arena);
            }
        }
    }
    return bs_arena_ok(arena, error);
}
