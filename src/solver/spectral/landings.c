#include "solver/spectral/landings.h"

#include "model/mass.h"
#include "solver/contact/step_bounds.h"

#include <string.h>

/* Each impact leaves an error in the energy balance that falls as the square of the step, and a
 * chain makes thousands. So they get this many times the rate that one needs; it is a margin. */
static const double impact_margin = 3.0;

/* For each node of a mesh, a row over the modes along each axis. A node's are filled in when it is
 * first touched, and memory that is never touched costs nothing. */
typedef struct {
    float *rows;
    bool *filled;
} NodeRows;

typedef struct {
    Engine base;
    PortSet *ports;
    BeadSystem pairs; /* the whole, with no contacts but these */
    NodeRows *nodes;  /* for each sheet */
    float *sums[2];   /* room for two ports' rows */
} Landings;

/* A port's share on the mesh that it touches, if any, and on the bead, if it has one. */
typedef struct {
    Sheet *sheet;
    const float *row;
    double rest; /* the mesh's share of its position at equilibrium */
    size_t bead;
    Vec3 weight;
} Shares;

static const float *rows_of(const Landings *self, size_t s, size_t node)
{
    const PortSet *ports = self->ports;
    const Sheet *sheet = &ports->sheets[s];
    const size_t count = sheet->bank.capacity;
    const size_t own = node - sheet->planned->part->first;
    float *rows = self->nodes[s].rows + 3 * own * count;
    if (!self->nodes[s].filled[own]) {
        const Modes *vectors = &bs_mesh_basis_of(sheet->planned->basis)->vectors;
        for (size_t k = 0; k < 3 * vectors->count; k++) {
            const size_t m = k / 3;
            rows[k % 3 * count + m] = (float)(ports->scales[s * ports->longest + m] *
                                              bs_component(vectors->modes[m].shape[own], k % 3));
        }
        self->nodes[s].filled[own] = true;
    }
    return rows;
}

static Shares share_out(const Landings *self, const Port *port, float *row)
{
    const PortSet *ports = self->ports;
    Shares shares = {.row = row, .bead = BS_NONE};
    for (size_t i = 0; i < port->count; i++) {
        const size_t node = port->nodes[i];
        const Vec3 weight = port->weights[i];
        if (ports->beads->remainder.subsystem.nodes[node] != BS_NONE) {
            shares.bead = ports->beads->remainder.subsystem.nodes[node];
            shares.weight = weight;
            continue;
        }
        if (!shares.sheet) {
            shares.sheet = ports->sheets;
            while (!bs_part_has(shares.sheet->planned->part, node)) {
                shares.sheet++;
            }
            memset(row, 0, shares.sheet->bank.capacity * sizeof(float));
        }
        const size_t count = shares.sheet->bank.capacity;
        const float *rows = rows_of(self, (size_t)(shares.sheet - ports->sheets), node);
        for (size_t m = 0; m < count; m++) {
            row[m] += (float)weight.x * rows[m] + (float)weight.y * rows[count + m] +
                      (float)weight.z * rows[2 * count + m];
        }
        shares.rest += bs_dot(weight, ports->body->settled[node]);
    }
    return shares;
}

static Port bead_port(Shares *shares)
{
    return (Port){.count = 1, .nodes = &shares->bead, .weights = &shares->weight};
}

static double position(const Engine *engine, const Port *port)
{
    const Landings *self = (const Landings *)engine;
    const Engine *beads = self->ports->beads->engine;
    Shares shares = share_out(self, port, self->sums[0]);
    const Port own = bead_port(&shares);
    double sum =
        shares.rest + (shares.bead != BS_NONE ? beads->methods->position(beads, &own) : 0.0);
    if (shares.sheet) {
        Oscillators *bank = &shares.sheet->bank;
        bs_oscillators_update(bank);
        sum += bank->kernels->read(shares.row, bank->modes.position, bank->modes.count);
    }
    return sum;
}

static double free_increment(const Engine *engine, const Port *port)
{
    const Landings *self = (const Landings *)engine;
    const Engine *beads = self->ports->beads->engine;
    Shares shares = share_out(self, port, self->sums[0]);
    const Port own = bead_port(&shares);
    double sum = shares.bead != BS_NONE ? beads->methods->free_increment(beads, &own) : 0.0;
    if (shares.sheet) {
        Oscillators *bank = &shares.sheet->bank;
        bs_oscillators_update(bank);
        bs_oscillators_gather(bank);
        sum += bank->kernels->increment(shares.row, &bank->modes);
    }
    return sum;
}

static void push(Engine *engine, const Port *port, double force)
{
    const Landings *self = (const Landings *)engine;
    Engine *beads = self->ports->beads->engine;
    Shares shares = share_out(self, port, self->sums[0]);
    const Port own = bead_port(&shares);
    beads->methods->push(beads, &own, force);
    Oscillators *bank = &shares.sheet->bank;
    bs_oscillators_prepare_push(bank, bank->capacity);
    bank->modes.count = bank->capacity;
    bank->kernels->push(shares.row, force * engine->dt, &bank->modes);
    shares.sheet->pushed = true;
}

static void pair_compliance(const Engine *engine, const Port pair[2], double compliance[4])
{
    const Landings *self = (const Landings *)engine;
    const Engine *beads = self->ports->beads->engine;
    Shares shares[2] = {share_out(self, &pair[0], self->sums[0]),
                        share_out(self, &pair[1], self->sums[1])};
    const Port own[2] = {bead_port(&shares[0]), bead_port(&shares[1])};
    beads->beads->pair_compliance(beads, own, compliance);
    for (size_t k = 0; k < 4; k++) {
        double mobility = 0.0;
        for (size_t m = 0; m < shares->sheet->basis->count; m++) {
            mobility += (double)shares[k / 2].row[m] * (double)shares[k % 2].row[m];
        }
        compliance[k] += mobility * engine->dt * engine->dt;
    }
}

static Vec3 place(const Engine *engine, size_t node)
{
    const BeadParts *parts = ((const Landings *)engine)->ports->beads;
    return parts->engine->beads->place(parts->engine, parts->remainder.subsystem.nodes[node]);
}

static const EngineMethods methods = {
    .position = position, .free_increment = free_increment, .push = push};
static const BeadMethods bead_methods = {.pair_compliance = pair_compliance, .place = place};

/* The largest of any node, summed over the axes, 1/kg. */
static double mesh_mobility(const MeshBasis *mesh)
{
    double most = 0.0;
    for (size_t i = 0; i < mesh->body.system->node_count; i++) {
        double sum = 0.0;
        for (size_t m = 0; m < mesh->vectors.count; m++) {
            sum += bs_dot(mesh->vectors.modes[m].shape[i], mesh->vectors.modes[m].shape[i]);
        }
        most = fmax(most, sum);
    }
    return most;
}

void bs_landings_bound(const SheetPlan *plan, double speed, StepBounds *bounds)
{
    const BeadSystem *system = plan->body->system;
    for (size_t l = 0; l < system->contact_pair_count; l++) {
        const ContactPair *pair = &system->contact_pairs[l];
        if (bs_sheet_plan_has(plan, pair->sheet)) {
            StepBounds own = {0};
            bs_bound_impact(pair->law, 0.0,
                            1.0 / bs_lightest_bead(system, &system->parts[pair->pbd]) +
                                mesh_mobility(bs_mesh_basis_of(plan->parts[pair->sheet].basis)),
                            speed, &own);
            bounds->stiffness = fmax(bounds->stiffness, own.stiffness);
            bounds->drag = fmax(bounds->drag, own.drag);
            bounds->rate = fmax(bounds->rate, impact_margin * own.rate);
        }
    }
}

Contacts bs_landings_create(PortSet *ports, size_t steps_per_tick, Arena *arena)
{
    const BeadSystem *system = ports->body->system;
    const Landings made = {
        .base = {.methods = &methods,
                 .beads = &bead_methods,
                 .steps_per_tick = steps_per_tick,
                 .dt = ports->dt},
        .ports = ports,
        .pairs = *system,
        .nodes = BS_NEW(arena, NodeRows, ports->sheet_count),
        .sums = {BS_NEW(arena, float, ports->longest), BS_NEW(arena, float, ports->longest)}};
    Landings *self = bs_arena_copy(arena, &made, 1, 0, sizeof(made));
    ContactPair *pairs = BS_NEW(arena, ContactPair, system->contact_pair_count);
    size_t count = 0;
    for (size_t s = 0; s < ports->sheet_count && !arena->failed; s++) {
        Sheet *sheet = &ports->sheets[s];
        const size_t first = count;
        for (size_t l = 0; l < system->contact_pair_count; l++) {
            if (system->contact_pairs[l].sheet == sheet->part) {
                pairs[count++] = system->contact_pairs[l];
            }
        }
        const size_t nodes = count > first ? sheet->planned->part->count : 0;
        self->nodes[s] = (NodeRows){BS_NEW(arena, float, 3 * nodes * sheet->bank.capacity),
                                    BS_NEW(arena, bool, nodes)};
        sheet->joined = sheet->joined || count > first;
    }
    if (arena->failed) {
        return (Contacts){0};
    }
    self->pairs.contact_count = 0;
    self->pairs.contact_pairs = pairs;
    self->pairs.contact_pair_count = count;
    return bs_contacts_create(&self->pairs, &self->base, arena);
}
