#include "solver/stepper/scalar.h"

#include "model/elements/dashpot.h"
#include "model/mass.h"
#include "solver/fem/potential.h"

struct ScalarBead {
    Vec3 velocity;
    Vec3 memories[BS_MAX_FILTERS];
    Vec3 kicks, last_kicks; /* summed over this outer step, and over the last */
    Vec3 load;
    const DampingCoefficients *drag;
};

static void get_state(const Stepper *stepper, Vec3 *displacement, Vec3 *velocity)
{
    const ScalarStepper *self = (const ScalarStepper *)stepper;
    for (size_t i = 0; i < self->system->node_count; i++) {
        displacement[i] = self->displacement[i];
        velocity[i] = self->beads[i].velocity;
    }
}

static void set_state(Stepper *stepper, const Vec3 *displacement, const Vec3 *velocity)
{
    ScalarStepper *self = (ScalarStepper *)stepper;
    for (size_t i = 0; i < self->system->node_count; i++) {
        if (self->system->nodes[i].kind == BS_FREE) {
            self->displacement[i] = displacement[i];
            self->beads[i].velocity = velocity[i];
        }
    }
    bs_sliders_follow(self->system, self->displacement);
}

static double position(const Stepper *stepper, const Port *port)
{
    return bs_port_read(port, ((const ScalarStepper *)stepper)->displacement);
}

static double support_position(const Stepper *stepper, size_t support)
{
    return position(stepper, &((const ScalarStepper *)stepper)->system->supports[support].port);
}

static void set_support_forces(Stepper *stepper, const double *forces)
{
    ScalarStepper *self = (ScalarStepper *)stepper;
    for (size_t i = 0; i < self->system->node_count; i++) {
        self->beads[i].load = self->body->load ? self->body->load[i] : (Vec3){0};
    }
    for (size_t s = 0; s < self->system->support_count; s++) {
        const Port *port = &self->system->supports[s].port;
        for (size_t i = 0; self->system->supports[s].whole_body && i < port->count; i++) {
            ScalarBead *bead = &self->beads[port->nodes[i]];
            bead->load = bs_add_scaled(bead->load, forces[s], port->weights[i]);
        }
    }
}

static void surface(const Stepper *stepper, const double *datum, double *heights)
{
    const ScalarStepper *self = (const ScalarStepper *)stepper;
    for (size_t i = 0; i < self->system->node_count; i++) {
        heights[i] = bs_dot(self->displacement[i], bs_node_up(&self->system->nodes[i])) - datum[i];
    }
}

static void read_rows(const Stepper *stepper, const PlaceRow *rows, size_t count, bool velocities,
                      RowF64 *values)
{
    const ScalarStepper *self = (const ScalarStepper *)stepper;
    for (size_t r = 0; r < count; r++) {
        for (size_t lane = 0; lane < BS_BLOCK && rows[r].first + lane < stepper->place_count;
             lane++) {
            const size_t i = rows[r].first + lane;
            values[r][lane] = bs_component(
                velocities ? self->beads[i].velocity : self->displacement[i], rows[r].axis);
        }
    }
}

static void add_velocities(Stepper *stepper, const PlaceRow *rows, size_t count,
                           const float *velocities)
{
    const ScalarStepper *self = (const ScalarStepper *)stepper;
    for (size_t r = 0; r < count; r++) {
        for (size_t lane = 0; lane < BS_BLOCK && rows[r].first + lane < stepper->place_count;
             lane++) {
            ScalarBead *bead = &self->beads[rows[r].first + lane];
            bead->velocity = bs_add_scaled(bead->velocity, (double)velocities[r * BS_BLOCK + lane],
                                           bs_axis(rows[r].axis));
        }
    }
}

static void forces(Stepper *stepper, bool audit)
{
    (void)audit;
    ScalarStepper *self = (ScalarStepper *)stepper;
    const BeadSystem *system = self->system;
    const double gain = self->step % self->timing.ratio == 0 ? (double)self->timing.ratio : 0.0;
    for (size_t i = 0; i < system->node_count; i++) {
        self->force[i] = bs_scale(gain, self->beads[i].load);
    }
    self->elastic = bs_potential_general(system, self->displacement, self->force);
    self->elastic += bs_potential_stretching(system, self->displacement, self->force);
    if (gain > 0.0) {
        self->elastic += bs_potential_bending(system, self->displacement, gain, self->force);
    }
    bs_dashpots_step(system, self->travel, self->timing.dt, self->dashpot_forces, self->force,
                     &self->heat);
    bs_sliders_pass_on(system, self->force);
}

static double force_on(const Stepper *stepper, const Port *port)
{
    return bs_port_read(port, ((const ScalarStepper *)stepper)->force);
}

static Vec3 kick_of(const ScalarStepper *self, size_t i)
{
    const Node *node = &self->system->nodes[i];
    return node->kind == BS_FREE
               ? bs_scale(self->timing.dt / bs_mass_diagonal(self->system, i), self->force[i])
               : (Vec3){0};
}

static Vec3 travel_after(const ScalarStepper *self, const ScalarBead *bead, Vec3 velocity,
                         Vec3 kick)
{
    return bs_add_scaled(bs_scale(self->timing.dt, velocity), bead->drag->stiffness_damping, kick);
}

static double free_increment(const Stepper *stepper, const Port *port)
{
    const ScalarStepper *self = (const ScalarStepper *)stepper;
    double sum = 0.0;
    for (size_t i = 0; i < port->count; i++) {
        const ScalarBead *bead = &self->beads[port->nodes[i]];
        const Vec3 kick = kick_of(self, port->nodes[i]);
        sum +=
            bs_dot(port->weights[i], travel_after(self, bead, bs_add(bead->velocity, kick), kick));
    }
    return sum;
}

static void push(Stepper *stepper, const Port *port, double force)
{
    bs_port_push(port, force, ((ScalarStepper *)stepper)->force);
}

/* Returns the change of velocity; see bs_damping_coefficients. */
static Vec3 apply_drag(ScalarBead *bead, Vec3 kick)
{
    const DampingCoefficients *drag = bead->drag;
    const Vec3 middle = bs_add_scaled(bead->velocity, 0.5, kick);
    Vec3 change = bs_scale(-drag->own, middle);
    for (size_t k = 0; k < drag->filter_count; k++) {
        change = bs_add_scaled(change, drag->memory_gains[k], bead->memories[k]);
    }
    const Vec3 centred = bs_add_scaled(middle, 0.5, change);
    for (size_t k = 0; k < drag->filter_count; k++) {
        bead->memories[k] = bs_add_scaled(bead->memories[k], drag->memory_rates[k],
                                          bs_sub(centred, bead->memories[k]));
    }
    return change;
}

/* The heat over an outer step, per unit mass: the mean force times the travel that stiffness
 * damping added. The arguments are the summed kicks at its two ends. */
static double stiffness_damping_heat(const ScalarStepper *self, const ScalarBead *bead, Vec3 before,
                                     Vec3 after)
{
    const double outer_step = (double)self->timing.ratio * self->timing.dt;
    return 0.5 * bead->drag->stiffness_damping / outer_step * bs_dot(before, bs_add(before, after));
}

static void advance_bead(ScalarStepper *self, const Part *part, size_t i, StepAudit *sums)
{
    ScalarBead *bead = &self->beads[i];
    const double mass = bs_mass_diagonal(self->system, i);
    for (size_t k = 0; k < part->damping.filter_count; k++) {
        sums->stored += 0.5 * mass * bs_filter_mass(part->damping.filters[k]) *
                        bs_dot(bead->memories[k], bead->memories[k]);
    }
    const Vec3 kick = kick_of(self, i);
    const Vec3 drag =
        self->step % self->timing.drag_period == 0 ? apply_drag(bead, kick) : (Vec3){0};
    const Vec3 before = bead->velocity;
    bead->velocity = bs_add(bs_add(before, kick), drag);
    self->travel[i] = travel_after(self, bead, bead->velocity, kick);
    self->displacement[i] = bs_add(self->displacement[i], self->travel[i]);

    /* The audit stands at the middle of the kick, so half of the drag's work is still to come. */
    sums->kinetic += 0.5 * mass * bs_dot(before, bead->velocity);
    self->heat -= 0.5 * mass * bs_dot(drag, bs_add(before, bead->velocity));
    sums->heat += 0.5 * mass * bs_dot(drag, bead->velocity);
    bead->kicks = bs_add(bead->kicks, kick);
    if ((self->step + 1) % self->timing.ratio == 0) {
        self->heat += mass * stiffness_damping_heat(self, bead, bead->last_kicks, bead->kicks);
        bead->last_kicks = bead->kicks;
        bead->kicks = (Vec3){0};
    } else {
        sums->heat += mass * stiffness_damping_heat(self, bead, bead->last_kicks, bead->last_kicks);
    }
}

static void audit_multirate(ScalarStepper *self, StepAudit *sums)
{
    ShadowEnergy *shadow = &self->shadow;
    for (size_t i = 0; i < self->system->node_count; i++) {
        shadow->velocity[i] = self->beads[i].velocity;
        shadow->kicks[i] = self->beads[i].last_kicks;
    }
    bs_shadow_find_slow(shadow, self->displacement);
    bs_shadow_find_kicked(shadow, self->displacement);
    for (size_t i = 0; i < self->system->node_count; i++) {
        shadow->fast[i] = bs_add_scaled(self->force[i], -(double)self->timing.ratio,
                                        bs_add(shadow->slow[i], self->beads[i].load));
    }
    bs_shadow_audit(shadow, self->step, sums);
}

static void advance(Stepper *stepper, StepAudit *audit)
{
    ScalarStepper *self = (ScalarStepper *)stepper;
    const BeadSystem *system = self->system;
    StepAudit sums = {.elastic = self->elastic};
    if (audit && self->timing.ratio > 1) {
        audit_multirate(self, &sums);
    }
    for (const Part *part = system->parts; part < system->parts + system->part_count; part++) {
        for (size_t i = part->first; i < part->first + part->count; i++) {
            advance_bead(self, part, i, &sums);
        }
    }
    bs_sliders_follow(system, self->displacement);
    bs_sliders_follow(system, self->travel);
    self->step++;
    if (audit) {
        sums.heat += self->heat - sums.stored;
        *audit = sums;
    }
}

static void destroy(Stepper *stepper)
{
    bs_arena_free(&((ScalarStepper *)stepper)->arena);
}

static const StepperMethods methods = {
    .get_state = get_state,
    .set_state = set_state,
    .support_position = support_position,
    .set_support_forces = set_support_forces,
    .surface = surface,
    .read_rows = read_rows,
    .add_velocities = add_velocities,
    .forces = forces,
    .position = position,
    .force_on = force_on,
    .free_increment = free_increment,
    .push = push,
    .advance = advance,
    .destroy = destroy,
};

ScalarStepper *bs_scalar_stepper_create(size_t size, const Body *body, Timing timing, Error *error)
{
    const BeadSystem *system = body->system;
    const size_t count = system->node_count;
    Arena arena = {0};
    ScalarStepper *self = bs_arena_take(&arena, 1, size);
    size_t *places = BS_NEW(&arena, size_t, count);
    DampingCoefficients *drags = BS_NEW(&arena, DampingCoefficients, system->part_count);
    ScalarStepper made = {.base = {.places = places, .place_count = count},
                          .methods = methods,
                          .body = body,
                          .system = system,
                          .timing = timing,
                          .beads = BS_NEW(&arena, ScalarBead, count),
                          .displacement =
                              bs_arena_copy(&arena, body->settled, count, 0, sizeof(Vec3)),
                          .travel = BS_NEW(&arena, Vec3, count),
                          .force = BS_NEW(&arena, Vec3, count),
                          .dashpot_forces = BS_NEW(&arena, Vec3, system->spring_count),
                          .shadow = bs_shadow_create(system, timing, &arena)};
    if (!bs_arena_ok(&arena, error)) {
        bs_arena_free(&arena);
        return NULL;
    }
    for (size_t p = 0; p < system->part_count; p++) {
        const Part *part = &system->parts[p];
        drags[p] = bs_damping_coefficients(&part->damping, (double)timing.drag_period * timing.dt);
        for (size_t i = part->first; i < part->first + part->count; i++) {
            places[i] = i;
            made.beads[i] =
                (ScalarBead){.load = body->load ? body->load[i] : (Vec3){0}, .drag = &drags[p]};
        }
    }
    made.arena = arena;
    *self = made;
    self->base.methods = &self->methods;
    return self;
}
