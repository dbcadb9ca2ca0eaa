#include "solver/spectral/spectral.h"

#include "model/rigid.h"
#include "solver/contact/contacts.h"
#include "solver/contact/joints.h"
#include "solver/spectral/deflection.h"
#include "solver/spectral/landings.h"
#include "solver/spectral/step_plan.h"

#include <string.h>

typedef struct Spectral {
    Engine base;
    struct Spectral *itself; /* see owner_of */
    Arena arena;
    Error error;
    const Body *body;
    const SheetPlan *plan;
    Sheet *sheets;
    size_t sheet_count;
    BeadParts beads;
    PortSet ports;
    SplitPort nowhere; /* stands for one that could not be split */
    LinearRange range;
    Joints joints;
    Contacts contacts, landings;
    double joint_heat, rest_energy; /* J; the second is the links' at equilibrium */
    double contact_force;           /* N, the largest since the last audit */
    EngineAudit audit;              /* that is under way */
    size_t step;
    double fastest;     /* m/s at which a contact may close */
    double *amplitudes; /* two for each of the sheets' modes */
} Spectral;

static bool succeeds(Spectral *self, bool ok)
{
    self->base.fault = ok ? self->base.fault : &self->error;
    return ok;
}

/* Reading a port may split it, and may take steps that were put off. Neither changes the motion. */
static Spectral *owner_of(const Engine *engine)
{
    return ((const Spectral *)engine)->itself;
}

static SplitPort *find(Spectral *self, const Port *port)
{
    SplitPort *split = bs_ports_find(&self->ports, port, &self->error);
    return succeeds(self, split != NULL) ? split : &self->nowhere;
}

static double position(const Engine *engine, const Port *port)
{
    Spectral *self = owner_of(engine);
    return bs_ports_position(&self->ports, find(self, port));
}

static double free_increment(const Engine *engine, const Port *port)
{
    Spectral *self = owner_of(engine);
    return bs_ports_free_increment(&self->ports, find(self, port));
}

static double compliance(const Engine *engine, const Port *port, const Port *pushed)
{
    Spectral *self = owner_of(engine);
    const SplitPort *split = find(self, port);
    return bs_ports_compliance(&self->ports, split, find(self, pushed));
}

static void adapt_contact(const Engine *engine, const Port *port, double mass, ContactLaw *law)
{
    Spectral *self = owner_of(engine);
    bs_ports_adapt_contact(&self->ports, find(self, port), mass, law);
}

static void push(Engine *engine, const Port *port, double force)
{
    Spectral *self = (Spectral *)engine;
    bs_ports_push(&self->ports, find(self, port), force);
}

static void pair_compliance(const Engine *engine, const Port pair[2], double values[4])
{
    const SplitPort *split = find(owner_of(engine), pair);
    values[0] = split[0].compliances[0];
    values[1] = values[2] = split[0].compliances[1];
    values[3] = split[1].compliances[0];
}

static void begin_tick(Spectral *self)
{
    self->ports.tick++;
    for (Sheet *sheet = self->sheets; sheet < self->sheets + self->sheet_count && !self->base.fault;
         sheet++) {
        succeeds(self, bs_sheet_begin_tick(sheet, &self->error));
    }
}

/* Of the joints and contacts that touch a sheet, above equilibrium. */
static double links_energy(Spectral *self)
{
    const BeadSystem *links = &self->ports.links;
    double energy = -self->rest_energy;
    for (const Support *support = links->supports; support < links->supports + links->support_count;
         support++) {
        energy += 0.5 * support->stiffness * pow(position(&self->base, &support->port), 2);
    }
    for (const Contact *contact = links->contacts; contact < links->contacts + links->contact_count;
         contact++) {
        const double depth = position(&self->base, &contact->ports[0]) - contact->gap;
        energy += bs_contact_energy(&contact->law, bs_contact_force(&contact->law, depth), depth);
    }
    return energy;
}

static EngineAudit audit_sheets(Spectral *self)
{
    EngineAudit audit = {.energy = links_energy(self)};
    for (const Sheet *sheet = self->sheets; sheet < self->sheets + self->sheet_count; sheet++) {
        bs_oscillators_audit(&sheet->bank, &audit);
        audit.energy += bs_kicks_energy(&sheet->kicks);
    }
    return audit;
}

static double early_work(const Spectral *self)
{
    double work = 0.0;
    for (size_t s = 0; s < self->sheet_count; s++) {
        work += bs_oscillators_early_work(&self->sheets[s].bank);
    }
    return work;
}

static void kick_sheets(Spectral *self)
{
    for (size_t s = 0; s < self->sheet_count; s++) {
        Kicks *kicks = &self->sheets[s].kicks;
        if (self->step == 0 || kicks->steps_since == kicks->period) {
            succeeds(self, bs_sheet_kick(&self->sheets[s], self->step == 0, &self->error));
        }
    }
}

/* Or until the tick ends. */
static size_t steps_to_kick(const Spectral *self)
{
    size_t steps = self->base.steps_per_tick - self->step;
    for (size_t s = 0; s < self->sheet_count; s++) {
        const Kicks *kicks = &self->sheets[s].kicks;
        steps = kicks->period > 0 && kicks->period - kicks->steps_since < steps
                    ? kicks->period - kicks->steps_since
                    : steps;
    }
    return steps;
}

/* An audit is of the state before the kicks, and then takes in the work of the pushes after them.
 */
static void begin(Engine *engine, bool audit)
{
    Spectral *self = (Spectral *)engine;
    Engine *beads = self->beads.engine;
    if (self->step == 0) {
        begin_tick(self);
    }
    if (audit) {
        self->audit = audit_sheets(self);
    }
    kick_sheets(self);
    if (audit) {
        self->audit.energy -= early_work(self);
    }
    if (beads) {
        beads->contact_forces = engine->contact_forces;
        beads->methods->begin(beads, audit);
    }
    if (self->joints.count > 0) {
        bs_joints_push(&self->joints, engine, &self->joint_heat);
    }
    if (self->ports.links.contact_count > 0) {
        bs_contacts_apply_normal(&self->contacts);
    }
    bs_contacts_apply_normal(&self->landings);
}

static void finish_contacts(Spectral *self, Contacts *contacts)
{
    ContactContext *context = &contacts->context;
    bs_contacts_apply_friction(contacts);
    bs_engine_note_contact(&self->base, self->step, context->largest_force);
    self->contact_force = fmax(self->contact_force, context->largest_force);
    context->largest_force = 0.0;
}

static void advance_sheets(Spectral *self, size_t steps)
{
    for (size_t s = 0; s < self->sheet_count; s++) {
        self->sheets[s].kicks.steps_since += steps;
        bs_oscillators_advance(&self->sheets[s].bank, steps);
    }
    self->step = self->step + steps == self->base.steps_per_tick ? 0 : self->step + steps;
}

static void advance(Engine *engine, EngineAudit *audit)
{
    Spectral *self = (Spectral *)engine;
    if (self->ports.links.contact_count > 0) {
        finish_contacts(self, &self->contacts);
    }
    if (self->landings.moving_count > 0) {
        finish_contacts(self, &self->landings);
    }
    for (size_t s = 0; s < self->sheet_count; s++) {
        bs_sheet_end_pushes(&self->sheets[s]);
    }
    if (audit) {
        *audit = self->audit;
        audit->energy += early_work(self) + bs_contacts_energy(&self->landings);
        for (size_t s = 0; s < self->sheet_count; s++) {
            audit->energy -= bs_kicks_ripple_work(&self->sheets[s].kicks);
        }
        audit->heat += self->joint_heat + self->contacts.context.heat + self->landings.context.heat;
        audit->contact_force = self->contact_force;
        self->contact_force = 0.0;
    }
    Engine *beads = self->beads.engine;
    if (beads) {
        EngineAudit own = {0};
        beads->methods->advance(beads, audit ? &own : NULL);
        if (audit) {
            audit->energy += own.energy;
            audit->heat += own.heat;
            audit->contact_force = fmax(audit->contact_force, own.contact_force);
            audit->pbd = own.pbd;
        }
    }
    advance_sheets(self, 1);
}

static void advance_unforced(Engine *engine)
{
    Spectral *self = (Spectral *)engine;
    if (self->ports.fixed_count > 0 || self->landings.moving_count > 0) {
        for (size_t step = 0; step < engine->steps_per_tick; step++) {
            begin(engine, false);
            advance(engine, NULL);
        }
        return;
    }
    begin_tick(self);
    Engine *beads = self->beads.engine;
    if (beads) {
        beads->contact_forces = engine->contact_forces;
        beads->methods->advance_unforced(beads);
    }
    do {
        kick_sheets(self);
        advance_sheets(self, steps_to_kick(self));
    } while (self->step > 0);
}

static void hear(Engine *engine, double *frame)
{
    Spectral *self = (Spectral *)engine;
    for (size_t s = 0; s < self->sheet_count; s++) {
        bs_sheet_pickups_hear(&self->sheets[s].pickups, frame);
    }
    if (self->beads.engine) {
        bs_bead_parts_hear(&self->beads, frame);
    }
}

static double max_stretch(Engine *engine, size_t *node)
{
    Spectral *self = (Spectral *)engine;
    double most = self->beads.engine ? bs_bead_parts_stretch(&self->beads, node) : -1.0;
    for (size_t s = 0; s < self->sheet_count; s++) {
        size_t own = 0;
        const double stretch = bs_sheet_stretch(&self->sheets[s], self->body->system, &own);
        *node = stretch > most ? own : *node;
        most = fmax(most, stretch);
    }
    return most;
}

static double energy(Engine *engine)
{
    Spectral *self = (Spectral *)engine;
    Engine *beads = self->beads.engine;
    double sum = links_energy(self) + bs_contacts_energy(&self->landings) +
                 (beads ? beads->methods->energy(beads) : 0.0);
    for (size_t s = 0; s < self->sheet_count; s++) {
        sum += bs_sheet_energy(&self->sheets[s]);
    }
    return sum;
}

const double *bs_spectral_amplitudes(Engine *engine, size_t part, bool velocities)
{
    Sheet *sheet = ((Spectral *)engine)->sheets;
    while (sheet->part != part) {
        sheet++;
    }
    return bs_sheet_amplitudes(sheet, velocities);
}

static void get_state(Engine *engine, Vec3 *displacement, Vec3 *velocity)
{
    Spectral *self = (Spectral *)engine;
    const BeadSystem *system = self->body->system;
    Vec3 *const fields[2] = {displacement, velocity};
    for (size_t f = 0; f < 2 && fields[f]; f++) {
        memset(fields[f], 0, system->node_count * sizeof(Vec3));
        for (Sheet *sheet = self->sheets; sheet < self->sheets + self->sheet_count; sheet++) {
            succeeds(self,
                     bs_sheet_expand(self->plan, sheet->part, bs_sheet_amplitudes(sheet, f == 1),
                                     fields[f], &self->error));
        }
    }
    bs_rigid_make_finite(system, displacement, velocity);
    if (self->beads.engine) {
        bs_bead_parts_get_state(&self->beads, displacement, velocity);
    }
}

/* The sheets jump by `amplitudes`, and the beads by the fields. The joints' dashpots must not take
 * the jump for a motion. */
static double jump_all(Spectral *self, const Vec3 *displacement, const Vec3 *velocity)
{
    Joints *joints = &self->joints;
    double added = -links_energy(self) - bs_contacts_rebase(&self->landings);
    for (JointState *state = joints->states; state < joints->states + joints->count; state++) {
        state->position -= position(&self->base, &state->support->port);
    }
    if (self->beads.engine) {
        added += bs_bead_parts_jump(&self->beads, displacement, velocity);
    }
    for (size_t s = 0; s < self->sheet_count && !self->base.fault; s++) {
        const double *own = self->amplitudes + s * self->ports.longest;
        succeeds(self,
                 bs_sheet_jump(&self->sheets[s], own, own + self->sheet_count * self->ports.longest,
                               &added, &self->error));
    }
    for (JointState *state = joints->states; state < joints->states + joints->count; state++) {
        state->position += position(&self->base, &state->support->port);
    }
    bs_contacts_rebase(&self->contacts);
    memset(self->amplitudes, 0, 2 * self->sheet_count * self->ports.longest * sizeof(double));
    return added + links_energy(self) + bs_contacts_rebase(&self->landings);
}

static bool moves_part(const Vec3 *field, const Part *part)
{
    bool moves = false;
    for (size_t i = part->first; field && i < part->first + part->count; i++) {
        moves = moves || bs_length(field[i]) > 0.0;
    }
    return moves;
}

static double jump(Engine *engine, const Vec3 *displacement, const Vec3 *velocity)
{
    Spectral *self = (Spectral *)engine;
    const Vec3 *const fields[2] = {displacement, velocity};
    for (size_t f = 0; f < 2; f++) {
        for (size_t s = 0; s < self->sheet_count && !engine->fault; s++) {
            Sheet *sheet = &self->sheets[s];
            double *amplitudes =
                self->amplitudes + (f * self->sheet_count + s) * self->ports.longest;
            succeeds(self, !moves_part(fields[f], sheet->planned->part) ||
                               ((sheet->monitor ||
                                 bs_sheet_outgrow(sheet, "its motion is given bead by bead",
                                                  &self->error)) &&
                                bs_sheet_project(self->plan, sheet->part, fields[f], amplitudes,
                                                 &self->error)));
        }
    }
    return jump_all(self, displacement, velocity);
}

static double deform(Engine *engine, const Deformation *deformation)
{
    Spectral *self = (Spectral *)engine;
    if (deformation->port) {
        succeeds(self,
                 bs_sheets_deflect(&self->ports, deformation, self->amplitudes, &self->error));
    }
    for (size_t s = 0; deformation->amplitudes && s < self->sheet_count; s++) {
        const SheetAmplitudes own = deformation->amplitudes[self->sheets[s].part];
        memcpy(self->amplitudes + s * self->ports.longest, own.values, own.count * sizeof(double));
    }
    return jump_all(self, deformation->field, NULL);
}

static void destroy(Engine *engine)
{
    Spectral *self = (Spectral *)engine;
    bs_bead_parts_free(&self->beads);
    bs_linear_range_free(&self->range);
    bs_arena_free(&self->ports.sampler.arena);
    bs_arena_free(&self->arena);
}

static const EngineMethods methods = {
    .begin = begin,
    .position = position,
    .free_increment = free_increment,
    .compliance = compliance,
    .adapt_contact = adapt_contact,
    .push = push,
    .advance = advance,
    .advance_unforced = advance_unforced,
    .hear = hear,
    .max_stretch = max_stretch,
    .energy = energy,
    .get_state = get_state,
    .jump = jump,
    .deform = deform,
    .destroy = destroy,
};

static const BeadMethods contact_methods = {.pair_compliance = pair_compliance};

static bool start_links(Spectral *self, Error *error)
{
    self->joints = bs_joints_create(&self->ports.links, &self->base, &self->arena);
    self->contacts = bs_contacts_create(&self->ports.links, &self->base, &self->arena);
    self->landings = bs_landings_create(&self->ports, self->base.steps_per_tick, &self->arena);
    self->contacts.fastest = self->fastest;
    self->rest_energy = links_energy(self);
    return bs_arena_ok(&self->arena, error);
}

static bool assemble(Spectral *self, const EngineContext *context, Error *error)
{
    SheetPlan *plan = context->method->sheets;
    size_t *parts = BS_NEW(&self->arena, size_t, plan->basis_count);
    self->sheets = BS_NEW(&self->arena, Sheet, plan->basis_count);
    bool ok = bs_arena_ok(&self->arena, error);
    for (size_t p = 0; ok && p < self->body->system->part_count; p++) {
        if (bs_sheet_plan_has(plan, p)) {
            parts[self->sheet_count++] = p;
            ok = bs_sheet_plan_basis(plan, p, HUGE_VAL, error) != NULL;
        }
    }
    SheetSteps steps;
    if (!ok || !bs_bead_parts_create(&self->beads, context, error) ||
        !bs_ports_create(&self->ports, context, parts, self->sheet_count, &self->beads, error) ||
        !bs_spectral_steps(&self->ports, context->method, &steps, error)) {
        return false;
    }
    self->fastest = steps.fastest;
    self->base.dt = steps.dt;
    self->base.steps_per_tick = steps.steps_per_tick;
    self->amplitudes = BS_NEW(&self->arena, double, 2 * self->sheet_count * self->ports.longest);
    for (size_t s = 0; ok && s < self->sheet_count; s++) {
        ok = bs_sheet_create(&self->sheets[s], context, parts[s], steps, &self->ports.sampler,
                             &self->range, &self->arena, error);
    }
    return ok && (!bs_bead_parts_exist(&self->beads) || bs_bead_parts_start(&self->beads, error)) &&
           bs_ports_start(&self->ports, self->sheets, error) && start_links(self, error);
}

static Engine *create(EngineContext *context, bool alternates, Error *error)
{
    (void)alternates;
    Arena arena = {0};
    Spectral *self = BS_NEW(&arena, Spectral, 1);
    if (!self) {
        (void)BS_FAIL_MEMORY(error);
        return NULL;
    }
    self->base = (Engine){.methods = &methods, .beads = &contact_methods};
    self->itself = self;
    self->arena = arena;
    self->body = self->range.body = context->body;
    self->plan = context->method->sheets;
    if (!assemble(self, context, error)) {
        destroy(&self->base);
        return NULL;
    }
    return &self->base;
}

static const char *cannot_follow(const BeadSystem *system)
{
    bool found = false;
    for (size_t p = 0; p < system->part_count; p++) {
        found = found || system->parts[p].continuum;
    }
    return found ? NULL
                 : "a body with no plate, shell or membrane, since only those have a basis of "
                   "their own";
}

const EngineType bs_spectral_engine = {.cannot_follow = cannot_follow, .create = create};
