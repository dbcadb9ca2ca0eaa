#include "solver/continuum/sheet_port.h"

#include "model/mass.h"
#include "solver/continuum/mesh_basis.h"

static bool sample(PortSampler *sampler, const SheetBasis *basis, Footprint footprint, Error *error)
{
    if (sampler->basis == basis && footprint.radius == sampler->footprint.radius &&
        bs_length(bs_sub(footprint.point, sampler->footprint.point)) == 0.0) {
        return true;
    }
    if (basis->count >= sampler->capacity) {
        sampler->capacity = basis->count + 1;
        sampler->motions = BS_NEW(&sampler->arena, Vec3, sampler->capacity);
    }
    const bool ok = bs_arena_ok(&sampler->arena, error) &&
                    basis->methods->sample(basis, footprint.point, footprint.radius,
                                           sampler->motions, &sampler->wall, error);
    sampler->basis = ok ? basis : NULL;
    sampler->footprint = footprint;
    return ok;
}

static bool add_volume(const SheetBasis *basis, double share, double *row, Error *error)
{
    Arena scratch = {0};
    double *volumes = BS_NEW(&scratch, double, basis->count);
    const bool ok = bs_arena_ok(&scratch, error) && basis->methods->sweep(basis, volumes, error);
    for (size_t m = 0; ok && m < basis->count; m++) {
        row[m] += share * volumes[m];
    }
    bs_arena_free(&scratch);
    return ok;
}

/* The short waves of the modes that are left out do not reach from one footprint to another. */
static bool add_footprint(PortSampler *sampler, const PlannedSheet *own, Footprint footprint,
                          Vec3 weight, double *row, double *residual, Error *error)
{
    const SheetBasis *basis = own->basis;
    if (isinf(footprint.radius)) {
        return add_volume(basis, footprint.share, row, error);
    }
    if (!sample(sampler, basis, footprint, error)) {
        return false;
    }
    weight = bs_frame_unturn(&own->part->frame, weight);
    for (size_t m = 0; m < basis->count; m++) {
        row[m] += bs_dot(weight, sampler->motions[m]);
    }
    if (residual) {
        *residual += bs_sheet_basis_residual(basis, sampler->wall, footprint.radius, weight);
    }
    return true;
}

bool bs_port_sample(PortSampler *sampler, const Port *port, size_t part, double *row,
                    double *residual, Error *error)
{
    const BeadSystem *system = sampler->plan->body->system;
    const PlannedSheet *own = &sampler->plan->parts[part];
    if (bs_mesh_basis_of(own->basis)) {
        return bs_mesh_basis_sample(bs_mesh_basis_of(own->basis), port, row, residual, error);
    }
    if (residual) {
        *residual = 0.0;
    }
    bool ok = true;
    bool found = false;
    for (size_t f = 0; ok && f < port->footprint_count; f++) {
        const Footprint footprint = port->footprints[f];
        if (bs_part_has(own->part, footprint.node)) {
            found = true;
            ok = add_footprint(sampler, own, footprint, bs_scale(footprint.share, port->direction),
                               row, residual, error);
        }
    }
    for (size_t i = 0; ok && !found && i < port->count; i++) {
        if (bs_part_has(own->part, port->nodes[i])) {
            const Footprint bead = {.point = bs_own_position(system, own->part, port->nodes[i])};
            ok = add_footprint(sampler, own, bead, port->weights[i], row, residual, error);
        }
    }
    return ok;
}

bool bs_sheet_expand(const SheetPlan *plan, size_t part, const double *amplitudes, Vec3 *field,
                     Error *error)
{
    const BeadSystem *system = plan->body->system;
    const Part *span = plan->parts[part].part;
    const SheetBasis *basis = plan->parts[part].basis;
    if (!basis->continuum) {
        bs_mesh_basis_expand((const MeshBasis *)basis, amplitudes, field + span->first);
        return true;
    }
    Arena scratch = {0};
    Vec3 *points = BS_NEW(&scratch, Vec3, span->count);
    for (size_t i = 0; points && i < span->count; i++) {
        points[i] = bs_own_position(system, span, span->first + i);
    }
    const bool ok =
        bs_arena_ok(&scratch, error) &&
        basis->methods->expand(basis, amplitudes, points, span->count, field + span->first, error);
    for (size_t i = span->first; i < span->first + span->count; i++) {
        field[i] = ok && bs_node_moves(&system->nodes[i]) ? bs_frame_turn(&span->frame, field[i])
                                                          : (Vec3){0};
    }
    bs_arena_free(&scratch);
    return ok;
}

/* The sum over the beads is only a rough quadrature, so what it leaves of the field is projected
 * again. */
bool bs_sheet_project(const SheetPlan *plan, size_t part, const Vec3 *field, double *amplitudes,
                      Error *error)
{
    enum { PASSES = 3 };
    const BeadSystem *system = plan->body->system;
    const Part *span = plan->parts[part].part;
    const SheetBasis *basis = plan->parts[part].basis;
    if (!basis->continuum) {
        bs_mesh_basis_project((const MeshBasis *)basis, field + span->first, amplitudes);
        return true;
    }
    PortSampler sampler = {.plan = plan};
    Vec3 *found = BS_NEW(&sampler.arena, Vec3, system->node_count);
    bool ok = bs_arena_ok(&sampler.arena, error);
    for (int pass = 0; ok && pass < PASSES; pass++) {
        ok = bs_sheet_expand(plan, part, amplitudes, found, error);
        for (size_t i = span->first; ok && i < span->first + span->count; i++) {
            const Vec3 momentum = bs_frame_unturn(
                &span->frame, bs_scale(bs_mass_diagonal(system, i), bs_sub(field[i], found[i])));
            ok = sample(&sampler, basis, (Footprint){.point = bs_own_position(system, span, i)},
                        error);
            for (size_t m = 0;
                 ok && m < basis->count && basis->omegas[m] < 2.0 * M_PI * span->bandwidth; m++) {
                amplitudes[m] += bs_dot(momentum, sampler.motions[m]);
            }
        }
    }
    bs_arena_free(&sampler.arena);
    return ok;
}
