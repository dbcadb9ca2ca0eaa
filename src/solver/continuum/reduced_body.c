#include "solver/continuum/reduced_body.h"

#include "solver/analysis/statics.h"
#include "solver/continuum/sheet_port.h"

static const Vec3 axes[3] = {{1.0, 0.0, 0.0}, {0.0, 1.0, 0.0}, {0.0, 0.0, 1.0}};

static size_t mode_count(const ReducedBody *reduced, size_t part)
{
    return reduced->plan->parts[part].basis->count;
}

void bs_reduced_get(const ReducedBody *reduced, size_t part, const Vec3 *field, double *amplitudes)
{
    const Vec3 *own = field + bs_reduced_part(reduced, part)->first;
    for (size_t m = 0; m < mode_count(reduced, part); m++) {
        amplitudes[m] = bs_dot(own[m / 3], axes[m % 3]);
    }
}

void bs_reduced_set(const ReducedBody *reduced, size_t part, const double *amplitudes, Vec3 *field)
{
    Vec3 *own = field + bs_reduced_part(reduced, part)->first;
    for (size_t m = 0; m < mode_count(reduced, part); m++) {
        own[m / 3] = bs_add_scaled(m % 3 > 0 ? own[m / 3] : (Vec3){0}, amplitudes[m], axes[m % 3]);
    }
}

const Vec3 *bs_reduced_expand(const ReducedBody *reduced, const Vec3 *field, Arena *arena,
                              Error *error)
{
    const BeadSystem *whole = reduced->plan->body->system;
    Vec3 *beads = BS_NEW(arena, Vec3, whole->node_count);
    Arena scratch = {0};
    double *amplitudes = BS_NEW(&scratch, double, 3 * reduced->body->system->node_count);
    bool ok = bs_arena_ok(arena, error) && bs_arena_ok(&scratch, error);
    if (ok) {
        bs_subsystem_scatter(&reduced->remainder.subsystem, field, beads);
    }
    for (size_t p = 0; ok && p < whole->part_count; p++) {
        if (bs_sheet_plan_has(reduced->plan, p)) {
            bs_reduced_get(reduced, p, field, amplitudes);
            ok = bs_sheet_expand(reduced->plan, p, amplitudes, beads, error);
        }
    }
    bs_arena_free(&scratch);
    return ok ? beads : NULL;
}

/* A dashpot makes up the difference between a trim's decay and the damping's, and may be negative.
 * The two modes of a pair may then decay differently, so their stiffness differs just enough for
 * the eigensolver to keep them apart. */
static Support spring_of(const PlannedSheet *own, size_t mode)
{
    static const double split = 1e-6;
    const Trim *trim = own->basis->trims[mode];
    const double omega = bs_sheet_basis_omega(own->basis, mode);
    return (Support){
        .stiffness =
            omega * omega *
            (own->part->trims.count > 0 && own->basis->numbers[mode] % 2 == 0 ? 1.0 + split : 1.0),
        .dashpot = 2.0 * bs_trim_extra_rate(trim, &own->part->damping, omega)};
}

/* Coordinates that only fill the last node lie above the basis. One pinned node follows, so that
 * nothing takes the part for a free body of beads. */
static void add_modes(BeadSystem *system, const PlannedSheet *own)
{
    const SheetBasis *basis = own->basis;
    const size_t node_count = (basis->count + 2) / 3;
    const size_t first = system->node_count;
    Node *nodes = BS_APPEND(system, node, node_count + 1);
    Support *springs = BS_APPEND(system, support, 3 * node_count);
    size_t *indices = BS_NEW(&system->arena, size_t, node_count);
    Vec3 *weights = bs_arena_copy(&system->arena, axes, 3, 0, sizeof(Vec3));
    Part *part = system->arena.failed ? NULL : bs_system_close_part(system);
    if (!part) {
        return;
    }
    part->damping = own->part->damping;
    nodes[node_count].kind = BS_PINNED;
    const double above = 2.0 * basis->top_omega;
    for (size_t m = 0; m < 3 * node_count; m++) {
        nodes[m / 3] = (Node){.mass = 1.0};
        indices[m / 3] = first + m / 3;
        springs[m] = m < basis->count ? spring_of(own, m) : (Support){.stiffness = above * above};
        springs[m].port = (Port){.count = 1, .nodes = indices + m / 3, .weights = weights + m % 3};
    }
}

/* Adds a spring and a dashpot on a port of the whole, with the bases' residual flexibility in
 * series with the spring. */
static bool add_link(ReducedBody *reduced, PortSampler *sampler, Support link, Error *error)
{
    Subsystem *subsystem = &reduced->remainder.subsystem;
    BeadSystem *system = &subsystem->system;
    const BeadSystem *whole = subsystem->whole;
    Arena scratch = {0};
    Vec3 *weights = BS_NEW(&system->arena, Vec3, system->node_count);
    size_t *nodes = BS_NEW(&system->arena, size_t, system->node_count);
    const Port beads = bs_subsystem_port(subsystem, &link.port, &scratch);
    Support *support = BS_APPEND(system, support, 1);
    bool ok = bs_arena_ok(&system->arena, error) && bs_arena_ok(&scratch, error);
    double flexibility = 0.0;
    for (size_t p = 0; ok && p < whole->part_count; p++) {
        if (bs_sheet_plan_has(reduced->plan, p) && bs_port_touches(&link.port, &whole->parts[p])) {
            double *row = BS_NEW(&scratch, double, mode_count(reduced, p));
            double residual = 0.0;
            ok = bs_arena_ok(&scratch, error) &&
                 bs_port_sample(sampler, &link.port, p, row, &residual, error);
            if (ok) {
                bs_reduced_set(reduced, p, row, weights);
            }
            flexibility += residual;
        }
    }
    if (ok) {
        bs_port_push(&beads, 1.0, weights);
        *support = (Support){.port = {.nodes = nodes, .weights = weights},
                             .stiffness = link.stiffness / (1.0 + link.stiffness * flexibility),
                             .dashpot = link.dashpot,
                             .wide = true};
        for (size_t i = 0; i < system->node_count; i++) {
            nodes[support->port.count] = i;
            weights[support->port.count] = weights[i];
            support->port.count += bs_length(weights[i]) > 0.0;
        }
    }
    bs_arena_free(&scratch);
    return ok;
}

static bool add_links(ReducedBody *reduced, Error *error)
{
    const Subsystem *subsystem = &reduced->remainder.subsystem;
    const BeadSystem *whole = subsystem->whole;
    PortSampler sampler = {.plan = reduced->plan};
    bool ok = true;
    for (size_t s = 0; ok && s < whole->support_count; s++) {
        const Support *support = &whole->supports[s];
        ok = support->whole_body || bs_subsystem_holds(subsystem, &support->port) ||
             add_link(reduced, &sampler, bs_sheet_plan_link(reduced->plan, support), error);
    }
    for (size_t c = 0; ok && c < whole->contact_count; c++) {
        const Contact *contact = &whole->contacts[c];
        const Port *port = &contact->ports[0];
        const double depth = bs_port_read(port, reduced->plan->body->settled) - contact->gap;
        if (depth > 0.0 && !bs_subsystem_holds(subsystem, port)) {
            const double tangent =
                bs_contact_tangent(&contact->law, bs_contact_force(&contact->law, depth), depth);
            ok = add_link(reduced, &sampler, (Support){.port = *port, .stiffness = tangent}, error);
        }
    }
    bs_arena_free(&sampler.arena);
    return ok;
}

bool bs_reduced_body_create(ReducedBody *reduced, SheetPlan *plan, double omega, size_t count,
                            Error *error)
{
    *reduced = (ReducedBody){.plan = plan, .body = &reduced->remainder.body, .omega = HUGE_VAL};
    Subsystem *subsystem = &reduced->remainder.subsystem;
    if (!bs_remainder_select(&reduced->remainder, plan, NULL, error)) {
        return false;
    }
    BeadSystem *system = &subsystem->system;
    reduced->parts = subsystem->parts;
    for (size_t p = 0; p < subsystem->whole->part_count; p++) {
        if (bs_sheet_plan_has(plan, p)) {
            const Continuum *continuum = plan->parts[p].part->continuum;
            const double own =
                plan->parts[p].mesh ? 0.0 : bs_continuum_omega_of(continuum, (double)count);
            const SheetBasis *basis = bs_sheet_plan_basis(plan, p, fmax(omega, own), error);
            if (!basis) {
                return false;
            }
            reduced->omega = fmin(reduced->omega, basis->top_omega);
            reduced->parts[p] = system->part_count;
            add_modes(system, &plan->parts[p]);
        }
    }
    return bs_arena_ok(&system->arena, error) && add_links(reduced, error) &&
           bs_remainder_linearise(&reduced->remainder, plan->body, error);
}

void bs_reduced_body_free(ReducedBody *reduced)
{
    bs_arena_free(&reduced->remainder.subsystem.system.arena);
}
