/* Runs the vector kernels in order, and does the little that is left between them. */
#include "solver/kernels/state.h"
#include "solver/potential.h"

#include <string.h>

typedef struct {
    Stepper base;
    Arena arena;
    const BeadSystem *system;
    const Kernels *kernels;
    SlotState state;
    SweepRings *rings;
    size_t phase; /* steps done of this outer step */
    size_t drag_period, since_drag;
    double *creeps; /* of each node, s */
    Vec3 *node_displacement, *node_force;
    double elastic;
} VectorStepper;

/* Rings go first, since other twins may follow them. */
static void follow(const SlotState *state, double *field)
{
    const size_t pitch = state->fields.pitch;
    for (size_t kind = BS_TWIN_KINDS; kind-- > 0;) {
        const Twin *twins = state->layout.twins[kind];
        for (size_t axis = kind == BS_RING_TWINS; axis < 3; axis++) {
            double *values = field + axis * pitch;
            for (size_t t = 0; t < state->layout.twin_counts[kind]; t++) {
                values[twins[t].slot] = values[twins[t].master];
            }
        }
    }
}

static void pass_on(const SlotState *state)
{
    for (size_t kind = 0; kind < BS_TWIN_KINDS; kind++) {
        const Twin *twins = state->layout.twins[kind];
        for (size_t axis = kind == BS_RING_TWINS; axis < 3; axis++) {
            double *values = state->fields.force + axis * state->fields.pitch;
            for (size_t t = 0; t < state->layout.twin_counts[kind]; t++) {
                values[twins[t].master] += values[twins[t].slot];
                values[twins[t].slot] = 0.0;
            }
        }
    }
}

static void fast_follow(const SlotState *state)
{
    const Twin *twins = state->layout.twins[BS_CORNER_TWINS];
    for (size_t axis = 0; axis < 3; axis++) {
        float *values = state->fields.shift + axis * state->fields.pitch;
        for (size_t t = 0; t < state->layout.twin_counts[BS_CORNER_TWINS]; t++) {
            values[twins[t].slot] = values[twins[t].master];
        }
    }
}

static void fast_pass_on(const SlotState *state)
{
    const Twin *twins = state->layout.twins[BS_CORNER_TWINS];
    for (size_t axis = 0; axis < 3; axis++) {
        float *values = state->fields.fast_force + axis * state->fields.pitch;
        for (size_t t = 0; t < state->layout.twin_counts[BS_CORNER_TWINS]; t++) {
            values[twins[t].master] += values[twins[t].slot];
        }
    }
}

static void get_field(const VectorStepper *self, const double *field, Vec3 *nodes)
{
    for (size_t i = 0; i < self->system->node_count; i++) {
        nodes[i] = bs_slot_get(field, self->state.fields.pitch, self->state.layout.slots[i]);
    }
}

static void get_state(const Stepper *stepper, Vec3 *displacement, Vec3 *velocity)
{
    const VectorStepper *self = (const VectorStepper *)stepper;
    get_field(self, self->state.fields.displacement, displacement);
    get_field(self, self->state.fields.velocity, velocity);
}

static void set_state(Stepper *stepper, const Vec3 *displacement, const Vec3 *velocity)
{
    VectorStepper *self = (VectorStepper *)stepper;
    const Fields *fields = &self->state.fields;
    for (size_t i = 0; i < self->system->node_count; i++) {
        if (self->system->nodes[i].kind == BS_FREE) {
            bs_slot_set(fields->displacement, fields->pitch, stepper->places[i], displacement[i]);
            bs_slot_set(fields->velocity, fields->pitch, stepper->places[i], velocity[i]);
        }
    }
    follow(&self->state, fields->displacement);
}

static double support_position(const Stepper *stepper, size_t support)
{
    const VectorStepper *self = (const VectorStepper *)stepper;
    const Fields *fields = &self->state.fields;
    const DensePort *port = &self->state.supports[support];
    double sum = 0.0;
    for (size_t axis = 0; axis < 3; axis++) {
        if (port->weights[axis]) {
            const double *moved = fields->displacement + axis * fields->pitch + port->slots.first;
            sum += self->kernels->dot(port->weights[axis], moved, port->slots.count);
        }
    }
    return sum;
}

static void hold_supports(Stepper *stepper, const double *forces)
{
    VectorStepper *self = (VectorStepper *)stepper;
    const Fields *fields = &self->state.fields;
    if (self->state.steady_load) {
        memcpy(fields->load, self->state.steady_load, 3 * fields->pitch * sizeof(double));
    } else {
        memset(fields->load, 0, 3 * fields->pitch * sizeof(double));
    }
    for (size_t axis = 0; axis < 3; axis++) {
        for (size_t s = 0; s < self->system->support_count; s++) {
            const DensePort *port = &self->state.supports[s];
            if (port->weights[axis]) {
                self->kernels->add_scaled(fields->load + axis * fields->pitch + port->slots.first,
                                          (double)fields->ratio * forces[s], port->weights[axis],
                                          port->slots.count);
            }
        }
    }
}

static void surface(const Stepper *stepper, double *heights)
{
    const VectorStepper *self = (const VectorStepper *)stepper;
    self->kernels->project(heights, self->state.normals, self->state.fields.displacement,
                           self->state.fields.pitch, stepper->place_count);
}

/* Returns their energy. */
static double add_creases(VectorStepper *self)
{
    const SlotState *state = &self->state;
    const Fields *fields = &state->fields;
    for (size_t k = 0; k < state->creased_node_count; k++) {
        const size_t node = state->creased_nodes[k];
        self->node_displacement[node] =
            bs_slot_get(fields->displacement, fields->pitch, state->layout.slots[node]);
        self->node_force[node] = (Vec3){0};
    }
    double energy = 0.0;
    for (size_t k = 0; k < state->creased_count; k++) {
        energy +=
            bs_potential_triangle(self->system, &self->system->triangles[state->creased[k]],
                                  self->node_displacement, (double)fields->ratio, self->node_force);
    }
    for (size_t k = 0; k < state->creased_node_count; k++) {
        const size_t node = state->creased_nodes[k];
        bs_slot_add(fields->force, fields->pitch, state->layout.slots[node],
                    self->node_force[node]);
    }
    return energy;
}

static void add_runs(const VectorStepper *self)
{
    const SlotState *state = &self->state;
    const Layout *layout = &state->layout;
    for (size_t p = 0; p <= self->system->part_count; p++) {
        for (size_t axis = 0; axis < 3 && layout->loose[p].count > 0; axis++) {
            memset(state->fields.force + axis * state->fields.pitch + layout->loose[p].first, 0,
                   layout->loose[p].count * sizeof(double));
        }
    }
    void (*const passes[BS_RUN_KINDS])(const Fields *, const Run *, double *) = {
        self->kernels->springs, self->kernels->bends, self->kernels->dashpots};
    for (size_t kind = 0; kind < BS_RUN_KINDS; kind++) {
        for (size_t r = 0; r < layout->run_counts[kind]; r++) {
            passes[kind](&state->fields, &layout->runs[kind][r], state->scratch);
        }
    }
}

static double sum_of(const double *values, size_t count)
{
    double sum = 0.0;
    for (size_t i = 0; i < count; i++) {
        sum += values[i];
    }
    return sum;
}

static void forces(Stepper *stepper, bool audit)
{
    VectorStepper *self = (VectorStepper *)stepper;
    const SlotState *state = &self->state;
    double elastic = 0.0;
    for (size_t l = 0; l < state->layout.lattice_count; l++) {
        const Lattice *lattice = &state->layout.lattices[l];
        const Reach whole = {lattice, 0, lattice->count};
        if (self->phase > 0) {
            self->kernels->fast_sheet(&state->fields, whole, self->rings);
        } else {
            self->kernels->sheet(&state->fields, whole, audit, self->rings);
            elastic += audit ? sum_of(lattice->energies[0], lattice->count * BS_BLOCK) : 0.0;
        }
    }
    if (self->phase > 0) {
        fast_pass_on(state);
        return;
    }
    add_runs(self);
    elastic += add_creases(self);
    pass_on(state);
    if (audit) {
        get_field(self, state->fields.displacement, self->node_displacement);
        self->elastic = elastic + bs_potential_springs(self->system, self->node_displacement, NULL);
    }
}

static double position(const Stepper *stepper, const Port *port)
{
    const VectorStepper *self = (const VectorStepper *)stepper;
    const Fields *fields = &self->state.fields;
    double sum = 0.0;
    for (size_t i = 0; i < port->count; i++) {
        const size_t slot = stepper->places[port->nodes[i]];
        Vec3 moved = bs_slot_get(fields->displacement, fields->pitch, slot);
        if (self->phase > 0) {
            moved = bs_add_scaled(moved, (double)self->phase * fields->dt,
                                  bs_slot_get(fields->velocity, fields->pitch, slot));
            moved = bs_add(moved, bs_slot_get_fast(fields->extra_shift, fields->pitch, slot));
        }
        sum += bs_dot(port->weights[i], moved);
    }
    return sum;
}

static Vec3 force_at(const VectorStepper *self, size_t slot)
{
    const Fields *fields = &self->state.fields;
    if (self->phase > 0) {
        return bs_slot_get_fast(fields->fast_force, fields->pitch, slot);
    }
    const Vec3 force = bs_slot_get(fields->force, fields->pitch, slot);
    return fields->load ? bs_add(force, bs_slot_get(fields->load, fields->pitch, slot)) : force;
}

static double force_on(const Stepper *stepper, const Port *port)
{
    double sum = 0.0;
    for (size_t i = 0; i < port->count; i++) {
        sum += bs_dot(port->weights[i],
                      force_at((const VectorStepper *)stepper, stepper->places[port->nodes[i]]));
    }
    return sum;
}

static double coast(const Stepper *stepper, const Port *port)
{
    const VectorStepper *self = (const VectorStepper *)stepper;
    const Fields *fields = &self->state.fields;
    double sum = 0.0;
    for (size_t i = 0; i < port->count; i++) {
        const size_t slot = stepper->places[port->nodes[i]];
        const double gain = fields->kick_gain[slot] * (fields->dt + self->creeps[port->nodes[i]]);
        Vec3 travel = bs_scale(fields->dt, bs_slot_get(fields->velocity, fields->pitch, slot));
        if (self->phase > 0) {
            travel = bs_add(travel, bs_slot_get_fast(fields->extra_stride, fields->pitch, slot));
        }
        sum += bs_dot(port->weights[i], bs_add_scaled(travel, gain, force_at(self, slot)));
    }
    return sum;
}

static void push(Stepper *stepper, const Port *port, double force)
{
    VectorStepper *self = (VectorStepper *)stepper;
    const Fields *fields = &self->state.fields;
    for (size_t i = 0; i < port->count; i++) {
        const size_t slot = stepper->places[port->nodes[i]];
        const Vec3 share = bs_scale(force, port->weights[i]);
        if (self->phase == 0) {
            bs_slot_add(fields->force, fields->pitch, slot, share);
            continue;
        }
        fields->fast_force[slot] += (float)share.x;
        fields->fast_force[fields->pitch + slot] += (float)share.y;
        fields->fast_force[2 * fields->pitch + slot] += (float)share.z;
    }
}

static double stored_energy(const VectorStepper *self)
{
    const Fields *fields = &self->state.fields;
    double energy = 0.0;
    for (size_t p = 0; p < self->system->part_count; p++) {
        const Damping *damping = &self->system->parts[p].damping;
        const Span slots = self->state.layout.parts[p];
        for (size_t k = 0; k < damping->filter_count; k++) {
            const double *memory = fields->memories + 3 * k * fields->pitch + slots.first;
            self->kernels->project(self->state.scratch, memory, memory, fields->pitch, slots.count);
            energy +=
                0.5 * bs_filter_mass(damping->filters[k]) *
                self->kernels->dot(self->state.scratch, fields->mass + slots.first, slots.count);
        }
    }
    return energy;
}

/* After the update, with the velocities from before it in `scratch`; reference.c explains. */
static void finish_audit(const VectorStepper *self, StepAudit *audit)
{
    const SlotState *state = &self->state;
    const Fields *fields = &state->fields;
    for (const Tile *tile = state->tiles; tile < state->tiles + state->tile_count; tile++) {
        const double pending_creep =
            fields->ratio > 1 ? tile->drag->creep / ((double)fields->ratio * fields->dt) : 0.0;
        audit->heat += sum_of(tile->heat, BS_BLOCK);
        for (size_t slot = tile->slot; slot < tile->slot + tile->count; slot++) {
            const Vec3 before = bs_slot_get(state->scratch, fields->pitch, slot);
            const Vec3 after = bs_slot_get(fields->velocity, fields->pitch, slot);
            const Vec3 last = bs_slot_get(fields->last_kick, fields->pitch, slot);
            const Vec3 drag = bs_add_scaled(bs_sub(after, before), -fields->kick_gain[slot],
                                            force_at(self, slot));
            audit->kinetic += 0.5 * fields->mass[slot] * bs_dot(before, after);
            audit->heat +=
                fields->mass[slot] * ((tile->drag->acts ? 0.5 * bs_dot(drag, after) : 0.0) +
                                      pending_creep * bs_dot(last, last));
        }
    }
    for (size_t r = 0; r < state->layout.run_counts[BS_DASHPOT_RUNS]; r++) {
        const Run *run = &state->layout.runs[BS_DASHPOT_RUNS][r];
        for (size_t b = 0; b < run->blocks; b++) {
            audit->heat += sum_of(run->constants[b * BS_DASHPOT_ROWS + BS_DASHPOT_HEAT], BS_BLOCK);
        }
    }
    audit->heat -= audit->stored;
}

static void advance(Stepper *stepper, StepAudit *audit)
{
    VectorStepper *self = (VectorStepper *)stepper;
    SlotState *state = &self->state;
    const Fields *fields = &state->fields;
    if (audit) {
        *audit = (StepAudit){.elastic = self->elastic, .stored = stored_energy(self)};
        memcpy(state->scratch, fields->velocity, 3 * fields->pitch * sizeof(double));
    }
    const bool last = self->phase + 1 == fields->ratio;
    for (Tile *tile = state->tiles; tile < state->tiles + state->tile_count; tile++) {
        if (self->phase == 0) {
            self->kernels->update(fields, tile, self->since_drag == 0);
        } else {
            self->kernels->fast_update(fields, tile, self->phase);
            if (last) {
                self->kernels->merge(fields, tile);
            }
        }
    }
    if (audit) {
        finish_audit(self, audit);
    }
    if (last) {
        follow(state, fields->displacement);
    } else {
        fast_follow(state);
    }
    if (fields->travel) {
        follow(state, fields->travel);
    }
    self->phase = last ? 0 : self->phase + 1;
    self->since_drag = self->since_drag + 1 == self->drag_period ? 0 : self->since_drag + 1;
}

static void destroy(Stepper *stepper)
{
    bs_arena_free(&((VectorStepper *)stepper)->arena);
}

static const StepperMethods methods = {
    .get_state = get_state,
    .set_state = set_state,
    .support_position = support_position,
    .hold_supports = hold_supports,
    .surface = surface,
    .forces = forces,
    .position = position,
    .force_on = force_on,
    .coast = coast,
    .push = push,
    .advance = advance,
    .destroy = destroy,
};

Stepper *bs_vector_stepper_create(const Body *body, Timing timing, const Kernels *kernels,
                                  Error *error)
{
    const BeadSystem *system = body->system;
    Arena arena = {0};
    VectorStepper *self = BS_NEW(&arena, VectorStepper, 1);
    VectorStepper made = {.system = system,
                          .kernels = kernels,
                          .rings = BS_NEW(&arena, SweepRings, 1),
                          .drag_period = timing.drag_period,
                          .creeps = BS_NEW(&arena, double, system->node_count),
                          .node_displacement = BS_NEW(&arena, Vec3, system->node_count),
                          .node_force = BS_NEW(&arena, Vec3, system->node_count)};
    if (!bs_arena_ok(&arena, error) ||
        !bs_slot_state_create(&made.state, body, timing, &arena, error)) {
        bs_arena_free(&arena);
        return NULL;
    }
    for (const Part *part = system->parts; part < system->parts + system->part_count; part++) {
        for (size_t i = part->first; i < part->first + part->count; i++) {
            made.creeps[i] = 2.0 * part->damping.sigma1;
        }
    }
    follow(&made.state, made.state.fields.displacement);
    made.base = (Stepper){&methods, made.state.layout.slots, made.state.layout.slot_count};
    made.arena = arena;
    *self = made;
    return &self->base;
}
