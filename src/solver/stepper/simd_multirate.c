/* Multirate steps on the vector kernels: bending on the outer step in double precision, and
 * stretching on the inner steps in floats. */
#include "solver/stepper/simd.h"

/* One slot's vector from three rows of its block. */
static Vec3 from_rows(const float *rows, size_t slot)
{
    const float *x = rows + slot % BS_BLOCK;
    return (Vec3){(double)x[0], (double)x[BS_BLOCK], (double)x[2 * (size_t)BS_BLOCK]};
}

static float *inner_force(const Fields *fields, size_t slot)
{
    return &fields->inner[slot / BS_BLOCK].force[0][slot % BS_BLOCK];
}

static void inner_pass_on(const SlotState *state)
{
    const Ghost *ghost = state->layout.ghosts[BS_CORNER_GHOSTS];
    for (const Ghost *end = ghost + state->layout.ghost_counts[BS_CORNER_GHOSTS]; ghost < end;
         ghost++) {
        float *master = inner_force(&state->fields, ghost->master);
        const float *own = inner_force(&state->fields, ghost->slot);
        for (size_t axis = 0; axis < 3; axis++) {
            master[axis * BS_BLOCK] += own[axis * BS_BLOCK];
        }
    }
}

static void inner_follow(const SlotState *state, size_t step)
{
    const Ghost *ghost = state->layout.ghosts[BS_CORNER_GHOSTS];
    float *shift = state->fields.shifts[step % 2];
    const size_t axis_stride = state->fields.axis_stride;
    for (const Ghost *end = ghost + state->layout.ghost_counts[BS_CORNER_GHOSTS]; ghost < end;
         ghost++) {
        for (size_t axis = 0; axis < 3; axis++) {
            shift[axis * axis_stride + ghost->slot] = shift[axis * axis_stride + ghost->master];
        }
    }
}

static void sweep_inner(const SimdStepper *self, const Partition *partition, size_t step,
                        bool energies)
{
    for (size_t r = 0; r < partition->range_count; r++) {
        self->kernels->inner_sheet(&self->state.fields, &partition->ranges[r], step, energies,
                                   partition->rings);
    }
}

/* One thread's part of the forces. */
static void sweep_partition(SimdStepper *self, const Partition *partition, size_t member,
                            size_t step, bool energies)
{
    if (step == 0) {
        bs_sheets_sweep(self, partition, &self->state.fields, energies);
        bs_team_barrier(self->team, member); /* The next sweep's halo needs other threads' bases. */
    }
    sweep_inner(self, partition, step, energies);
}

/* The rest of the forces, on one thread. Returns the energy of the bending in scalar code. */
static double finish_forces(SimdStepper *self, size_t step)
{
    const SlotState *state = &self->state;
    inner_pass_on(state);
    const double bending = step == 0 ? bs_forces_finish(self, &state->fields) : 0.0;
    for (size_t s = 0; s < state->shells.count; s++) {
        self->kernels->shell.inner_forces(&state->fields, &state->shells.shells[s], step,
                                          self->audit);
    }
    return bending;
}

static void update_partition(const SimdStepper *self, const Partition *partition, size_t step)
{
    const Fields *fields = &self->state.fields;
    self->kernels->inner_update(fields, partition->tiles, partition->tiles_end, step);
    if (step + 1 == fields->ratio) {
        self->kernels->merge(fields, partition->tiles, partition->tiles_end);
    }
}

static void finish_update(const SlotState *state, size_t step)
{
    if (step + 1 == state->fields.ratio) {
        bs_ghosts_update(state, state->fields.displacement);
    } else {
        inner_follow(state, step + 1);
    }
}

static void forces_job(void *context, size_t member, size_t size)
{
    SimdStepper *self = context;
    sweep_partition(self, bs_partition_of(self, member, size), member, self->phase, self->audit);
}

static void update_job(void *context, size_t member, size_t size)
{
    const SimdStepper *self = context;
    update_partition(self, bs_partition_of(self, member, size), self->phase);
}

static void step_in_one_sweep(const SimdStepper *self, const Partition *partition, size_t step)
{
    const Fields *fields = &self->state.fields;
    for (size_t r = 0; r < partition->range_count; r++) {
        self->kernels->inner_step(fields, &partition->ranges[r], step, partition->rings);
    }
    if (step + 1 == fields->ratio) {
        self->kernels->merge(fields, partition->tiles, partition->tiles_end);
    }
}

/* There is one barrier in each inner step, unless ghosts or elements off the lattice leave work for
 * one thread alone. */
static void unforced_job(void *context, size_t member, size_t size)
{
    SimdStepper *self = context;
    const SlotState *state = &self->state;
    const Partition *partition = bs_partition_of(self, member, size);
    const bool joined = state->layout.ghost_counts[BS_CORNER_GHOSTS] + state->shells.count > 0;
    const bool hinged = state->layout.ghost_counts[BS_OTHER_GHOSTS] + state->scalars.count > 0;
    for (size_t step = 0; step < state->fields.ratio; step++) {
        if (step > 0) {
            bs_team_barrier(self->team, member);
            if (!joined) {
                step_in_one_sweep(self, partition, step);
                continue;
            }
            if (member == 0) {
                finish_update(state, step - 1);
            }
            bs_team_barrier(self->team, member);
        }
        sweep_partition(self, partition, member, step, false);
        if (joined || hinged) {
            bs_team_barrier(self->team, member);
            if (member == 0) {
                finish_forces(self, step);
            }
            bs_team_barrier(self->team, member);
        }
        update_partition(self, partition, step);
    }
}

static void advance_unforced(Stepper *stepper)
{
    SimdStepper *self = (SimdStepper *)stepper;
    bs_team_run(self->team, unforced_job, self);
    finish_update(&self->state, self->state.fields.ratio - 1);
    self->steps += self->state.fields.ratio;
}

static void get_slow_force(const SimdStepper *self, Vec3 *nodes)
{
    const Fields *fields = &self->state.fields;
    const double fraction = 1.0 / (double)fields->ratio;
    for (size_t i = 0; i < self->system->node_count; i++) {
        nodes[i] = bs_scale(fraction,
                            bs_slot_get(fields->force, fields->axis_stride, self->base.places[i]));
    }
}

static Fields moved_fields(const SimdStepper *self)
{
    Fields moved = self->state.fields;
    moved.displacement = self->state.scratch;
    return moved;
}

static void moved_job(void *context, size_t member, size_t size)
{
    const SimdStepper *self = context;
    const Fields moved = moved_fields(self);
    bs_sheets_sweep(self, bs_partition_of(self, member, size), &moved, false);
}

/* The hinges' force at the displacement in the scratch field. */
static void find_moved_force(SimdStepper *self, Vec3 *force)
{
    const Fields moved = moved_fields(self);
    bs_ghosts_update(&self->state, moved.displacement);
    bs_team_run(self->team, moved_job, self);
    bs_forces_finish(self, &moved);
    get_slow_force(self, force);
}

/* Fills `earlier`, `kicks` and `kicked`; see shadow_energy.h. */
static void find_shadow_forces(SimdStepper *self)
{
    const Fields *fields = &self->state.fields;
    ShadowEnergy *shadow = &self->shadow;
    double *moved = self->state.scratch;
    const double outer_step = (double)fields->ratio * fields->dt;
    for (size_t i = 0; i < 3 * fields->axis_stride; i++) {
        moved[i] = fields->displacement[i] - outer_step * fields->velocity[i];
    }
    find_moved_force(self, shadow->earlier);
    for (size_t i = 0; i < self->system->node_count; i++) {
        const size_t slot = self->base.places[i];
        shadow->kicks[i] = bs_scale(1.0 / fields->dt,
                                    from_rows(fields->losses[slot / BS_BLOCK].last_kick[0], slot));
        bs_slot_set(moved, fields->axis_stride, slot,
                    bs_add_scaled(bs_slot_get(fields->displacement, fields->axis_stride, slot),
                                  outer_step, shadow->kicks[i]));
    }
    find_moved_force(self, shadow->kicked);
}

static void forces(Stepper *stepper, bool audit)
{
    SimdStepper *self = (SimdStepper *)stepper;
    if (audit) {
        find_shadow_forces(self);
    }
    self->audit = audit;
    bs_team_run(self->team, forces_job, self);
    const double scalar_bending = finish_forces(self, self->phase);
    if (audit) {
        self->elastic = bs_sheets_energy(self) + scalar_bending;
    }
}

/* What the steps so far have added to a slot's travel and to its velocity, which is times dt. */
typedef struct {
    Vec3 travel, velocity;
} Extras;

static Extras extras_after(const Fields *fields, size_t steps, size_t slot)
{
    if (steps == 0) {
        return (Extras){0};
    }
    const InnerBlock *block = &fields->inner[slot / BS_BLOCK];
    const Vec3 now = from_rows(block->extras[steps % 2][0], slot);
    return (Extras){now, bs_sub(now, from_rows(block->extras[(steps + 1) % 2][0], slot))};
}

static double position(const Stepper *stepper, const Port *port)
{
    const SimdStepper *self = (const SimdStepper *)stepper;
    const Fields *fields = &self->state.fields;
    double sum = 0.0;
    for (size_t i = 0; i < port->count; i++) {
        const size_t slot = stepper->places[port->nodes[i]];
        Vec3 moved = bs_slot_get(fields->displacement, fields->axis_stride, slot);
        if (self->phase > 0) {
            const Extras extras = extras_after(fields, self->phase, slot);
            moved = bs_add_scaled(moved, (double)self->phase * fields->dt,
                                  bs_slot_get(fields->velocity, fields->axis_stride, slot));
            moved =
                bs_add(moved, bs_add_scaled(extras.travel,
                                            self->stiffness_dampings[port->nodes[i]] / fields->dt,
                                            extras.velocity));
        }
        sum += bs_dot(port->weights[i], moved);
    }
    return sum;
}

static Vec3 force_at(const SimdStepper *self, size_t slot)
{
    const Fields *fields = &self->state.fields;
    const Vec3 inner = from_rows(fields->inner[slot / BS_BLOCK].force[0], slot);
    return self->phase == 0 ? bs_add(inner, bs_slot_force(fields, slot)) : inner;
}

static double force_on(const Stepper *stepper, const Port *port)
{
    double sum = 0.0;
    for (size_t i = 0; i < port->count; i++) {
        sum += bs_dot(port->weights[i],
                      force_at((const SimdStepper *)stepper, stepper->places[port->nodes[i]]));
    }
    return sum;
}

static double free_increment(const Stepper *stepper, const Port *port)
{
    const SimdStepper *self = (const SimdStepper *)stepper;
    const Fields *fields = &self->state.fields;
    double sum = 0.0;
    for (size_t i = 0; i < port->count; i++) {
        const size_t slot = stepper->places[port->nodes[i]];
        const double gain = (double)fields->inner[slot / BS_BLOCK].gain[slot % BS_BLOCK] *
                            (1.0 + self->stiffness_dampings[port->nodes[i]] / fields->dt);
        const Vec3 increment =
            bs_add_scaled(extras_after(fields, self->phase, slot).velocity, fields->dt,
                          bs_slot_get(fields->velocity, fields->axis_stride, slot));
        sum += bs_dot(port->weights[i], bs_add_scaled(increment, gain, force_at(self, slot)));
    }
    return sum;
}

static void push(Stepper *stepper, const Port *port, double force)
{
    const Fields *fields = &((SimdStepper *)stepper)->state.fields;
    for (size_t i = 0; i < port->count; i++) {
        float *pushed = inner_force(fields, stepper->places[port->nodes[i]]);
        for (size_t axis = 0; axis < 3; axis++) {
            pushed[axis * BS_BLOCK] += (float)(force * bs_component(port->weights[i], axis));
        }
    }
}

static double stored_energy(const SimdStepper *self)
{
    const Fields *fields = &self->state.fields;
    double energy = 0.0;
    for (size_t p = 0; p < self->system->part_count; p++) {
        const Damping *damping = &self->system->parts[p].damping;
        const Span slots = self->state.layout.parts[p];
        for (size_t k = 0; k < damping->filter_count; k++) {
            double sum = 0.0;
            for (size_t slot = slots.first; slot < slots.first + slots.count; slot++) {
                const size_t row = 3 * (slot / BS_BLOCK * fields->filter_count + k);
                const Vec3 memory = from_rows(fields->inner_memories[row], slot);
                sum += fields->mass[slot] * bs_dot(memory, memory);
            }
            energy += 0.5 * bs_filter_mass(damping->filters[k]) * sum / (fields->dt * fields->dt);
        }
    }
    return energy;
}

/* Called after an outer step's first update. The terms are those of advance_bead in scalar.c. */
static void finish_audit(SimdStepper *self, StepAudit *audit)
{
    const Fields *fields = &self->state.fields;
    const double rate = 1.0 / fields->dt;
    ShadowEnergy *shadow = &self->shadow;
    get_slow_force(self, shadow->slow);
    audit->heat = bs_tiles_heat(self) - audit->stored;
    for (size_t i = 0; i < self->system->node_count; i++) {
        const size_t slot = self->base.places[i];
        const InnerBlock *block = &fields->inner[slot / BS_BLOCK];
        const LossBlock *losses = &fields->losses[slot / BS_BLOCK];
        const Vec3 before = bs_slot_get(fields->velocity, fields->axis_stride, slot);
        const Vec3 after = bs_add_scaled(before, rate, extras_after(fields, 1, slot).velocity);
        const Vec3 last = shadow->kicks[i];
        const double pending_damping = self->stiffness_dampings[i] * rate / (double)fields->ratio;
        audit->kinetic += 0.5 * fields->mass[slot] * bs_dot(before, after);
        audit->heat +=
            fields->mass[slot] * (0.5 * rate * bs_dot(from_rows(losses->drag[0], slot), after) +
                                  pending_damping * bs_dot(last, last));
        shadow->velocity[i] = before;
        shadow->fast[i] = from_rows(block->force[0], slot);
    }
    bs_shadow_audit(shadow, self->steps, audit);
}

static void advance(Stepper *stepper, StepAudit *audit)
{
    SimdStepper *self = (SimdStepper *)stepper;
    if (audit) {
        *audit = (StepAudit){.elastic = self->elastic, .stored = stored_energy(self)};
    }
    bs_team_run(self->team, update_job, self);
    if (audit) {
        finish_audit(self, audit);
    }
    finish_update(&self->state, self->phase);
    self->phase = self->phase + 1 == self->state.fields.ratio ? 0 : self->phase + 1;
    self->steps++;
}

void bs_multirate_methods(SimdStepper *self)
{
    StepperMethods *methods = &self->methods;
    methods->forces = forces;
    methods->position = position;
    methods->force_on = force_on;
    methods->free_increment = free_increment;
    methods->push = push;
    methods->advance = advance;
    methods->advance_unforced = advance_unforced;
}
