#include "solver/continuum/mesh_basis.h"

#include "base/hash.h"
#include "model/mass.h"
#include "model/part_kind.h"
#include "model/rigid.h"
#include "solver/analysis/mode_owners.h"
#include "solver/analysis/residual_vectors.h"
#include "solver/analysis/statics.h"

#include <string.h>

/* The most modes times nodes of a sheet, for the sake of modes above its bandwidth. */
static const double most_shape_nodes = 3e6;
/* The factor's shift is at most this share of the top of the basis, so that the residual
 * flexibility is within its square of the static one. */
static const double deepest_shift = 0.1;

/* A load on a loose part is borne by others, and would give its rigid motions a stiffness. So only
 * a part that is held is taken as it has settled. */
static bool isolate(MeshBasis *basis, const Body *whole, size_t part, Error *error)
{
    bool *kept = BS_NEW(&basis->base.arena, bool, whole->system->part_count);
    if (!kept) {
        return BS_FAIL_MEMORY(error);
    }
    kept[part] = true;
    if (!bs_subsystem_create(&basis->alone, whole->system, kept, error)) {
        return false;
    }
    BeadSystem *system = &basis->alone.system;
    system->contact_count = 0;
    Body *body = &basis->body;
    *body = (Body){.system = system, .settled = BS_NEW(&system->arena, Vec3, system->node_count)};
    if (whole->load && !bs_part_is_loose(system, system->parts)) {
        body->load = BS_NEW(&system->arena, Vec3, system->node_count);
    }
    if (!bs_arena_ok(&system->arena, error) ||
        !bs_stiffness_create(system, &body->stiffness, &system->arena, error)) {
        return false;
    }
    if (body->load) {
        bs_subsystem_gather(&basis->alone, whole->load, body->load);
        bs_subsystem_gather(&basis->alone, whole->settled, body->settled);
    }
    bs_body_linearise(body);
    basis->factor = bs_factor_create(system, &body->stiffness, BS_MANY_SOLVES, error);
    return basis->factor != NULL;
}

static bool limit_top(MeshBasis *basis, Error *error)
{
    const BeadSystem *system = basis->body.system;
    const double least = 2.0 * M_PI * system->parts->bandwidth;
    double *top = &basis->base.top_omega;
    while (*top > least) {
        size_t count = 0;
        if (!bs_factor_shift(basis->factor, *top * *top, &count, error)) {
            return false;
        }
        const double excess = (double)(count * system->node_count) / most_shape_nodes;
        if (excess <= 1.0) {
            break;
        }
        *top = fmax(least, 0.9 * *top / excess);
    }
    return true;
}

static bool find_modes(MeshBasis *basis, Error *error)
{
    const double top = basis->base.top_omega;
    if (!bs_modes_find(&basis->body, BS_NONE, top / (2.0 * M_PI), &basis->vectors, error) ||
        !bs_modes_find_owners(basis->body.system, &basis->vectors, top, error)) {
        return false;
    }
    basis->mode_count = basis->vectors.count;
    const Mode *lowest = bs_modes_numbered(&basis->vectors, 1);
    basis->shift = pow(fmin(lowest ? lowest->omega : top, deepest_shift * top), 2);
    return bs_factor_shift(basis->factor, -basis->shift, NULL, error);
}

static void slow_down(const BeadSystem *system, Mode *vector, double fastest, Arena *arena)
{
    Vec3 *shape = vector->omega > fastest ? BS_NEW(arena, Vec3, system->node_count) : NULL;
    if (shape) {
        bs_mode_add(vector, system, fastest / vector->omega, shape);
        *vector = (Mode){.omega = fastest, .shape = shape};
    }
}

static bool add_residual_vectors(MeshBasis *basis, size_t part, double fastest, Error *error)
{
    const BeadSystem *whole = basis->alone.whole;
    Arena scratch = {0};
    Port *ports = BS_NEW(&scratch, Port, whole->support_count);
    size_t count = 0;
    for (size_t s = 0; ports && s < whole->support_count; s++) {
        const Support *support = &whole->supports[s];
        if (support->stiffness > 0.0 && !support->on_bridge &&
            bs_port_touches(&support->port, &whole->parts[part]) &&
            !bs_subsystem_holds(&basis->alone, &support->port)) {
            ports[count++] = bs_subsystem_port(&basis->alone, &support->port, &scratch);
        }
    }
    basis->joined = count > 0;
    Modes *vectors = &basis->vectors;
    Modes residual = {0};
    const bool ok =
        bs_arena_ok(&scratch, error) &&
        bs_residual_find(&basis->body, ports, count, vectors, basis->factor, &residual, error);
    bs_arena_free(&scratch);
    bs_arena_adopt(&vectors->arena, &residual.arena);
    vectors->modes = bs_arena_copy(&vectors->arena, vectors->modes, vectors->count, residual.count,
                                   sizeof(Mode));
    for (size_t m = 0; ok && vectors->modes && m < residual.count; m++) {
        slow_down(basis->body.system, &residual.modes[m], fastest, &vectors->arena);
        vectors->modes[vectors->count++] = residual.modes[m];
    }
    return ok && bs_arena_ok(&vectors->arena, error);
}

static bool list_frequencies(MeshBasis *basis, Error *error)
{
    SheetBasis *base = &basis->base;
    base->count = basis->vectors.count;
    base->omegas = BS_NEW(&base->arena, double, base->count);
    base->numbers = BS_NEW(&base->arena, size_t, base->count);
    base->trims = BS_NEW(&base->arena, const Trim *, base->count);
    for (size_t m = 0; !base->arena.failed && m < base->count; m++) {
        const Mode *mode = &basis->vectors.modes[m];
        base->omegas[m] = mode->rigid ? 0.0 : mode->omega;
        base->numbers[m] = mode->owner.number;
        base->trims[m] = mode->trim;
        base->rigid_count += mode->rigid;
    }
    base->mass = bs_part_mass(basis->body.system, basis->body.system->parts);
    return bs_arena_ok(&base->arena, error);
}

SheetBasis *bs_mesh_basis_create(const Body *whole, size_t part, double omega, double fastest,
                                 Error *error)
{
    Arena arena = {0};
    MeshBasis *basis = BS_NEW(&arena, MeshBasis, 1);
    if (!basis) {
        (void)BS_FAIL_MEMORY(error);
        return NULL;
    }
    basis->base = (SheetBasis){.arena = arena, .top_omega = omega};
    if (isolate(basis, whole, part, error) && limit_top(basis, error) && find_modes(basis, error) &&
        add_residual_vectors(basis, part, fastest, error) && list_frequencies(basis, error)) {
        return &basis->base;
    }
    bs_mesh_basis_destroy(basis);
    return NULL;
}

void bs_mesh_basis_destroy(MeshBasis *basis)
{
    if (basis) {
        bs_factor_destroy(basis->factor);
        bs_arena_free(&basis->vectors.arena);
        bs_arena_free(&basis->alone.system.arena);
        bs_arena_free(&basis->base.arena);
    }
}

/* The deflection under a unit force, less what the vectors supply of it. `field` is zero. */
static double solve_residual(const MeshBasis *basis, const Port *port, Vec3 *field)
{
    bs_port_push(port, 1.0, field);
    bs_factor_deflect(basis->factor, field);
    double flexibility = bs_port_read(port, field);
    for (size_t m = 0; m < basis->base.count; m++) {
        flexibility -= pow(bs_port_read(port, basis->vectors.modes[m].shape), 2) /
                       (pow(basis->base.omegas[m], 2) + basis->shift);
    }
    return fmax(0.0, flexibility);
}

static double residual_of(MeshBasis *basis, const Port *port, Arena *scratch)
{
    const uint64_t load = bs_hash(bs_hash(BS_HASH_START, port->nodes, port->count * sizeof(size_t)),
                                  port->weights, port->count * sizeof(Vec3));
    for (size_t k = 0; k < basis->residual_count && k < BS_KEPT_RESIDUALS; k++) {
        if (basis->residuals[k].load == load) {
            return basis->residuals[k].flexibility;
        }
    }
    Vec3 *field = BS_NEW(scratch, Vec3, basis->body.system->node_count);
    if (!field) {
        return 0.0;
    }
    const size_t place = basis->residual_count++ % BS_KEPT_RESIDUALS;
    basis->residuals[place].load = load;
    return basis->residuals[place].flexibility = solve_residual(basis, port, field);
}

bool bs_mesh_basis_sample(MeshBasis *basis, const Port *port, double *row, double *residual,
                          Error *error)
{
    Arena scratch = {0};
    const Port own = bs_subsystem_port(&basis->alone, port, &scratch);
    for (size_t m = 0; m < basis->vectors.count; m++) {
        row[m] += bs_port_read(&own, basis->vectors.modes[m].shape);
    }
    if (residual) {
        *residual = residual_of(basis, &own, &scratch);
    }
    const bool ok = bs_arena_ok(&scratch, error);
    bs_arena_free(&scratch);
    return ok;
}

void bs_mesh_basis_expand(const MeshBasis *basis, const double *amplitudes, Vec3 *field)
{
    const BeadSystem *system = basis->body.system;
    memset(field, 0, system->node_count * sizeof(Vec3));
    for (size_t m = 0; m < basis->vectors.count; m++) {
        bs_mode_add(&basis->vectors.modes[m], system, amplitudes[m], field);
    }
}

void bs_mesh_basis_project(const MeshBasis *basis, const Vec3 *field, double *amplitudes)
{
    for (size_t m = 0; m < basis->mode_count; m++) {
        amplitudes[m] += bs_mass_product(basis->body.system, basis->vectors.modes[m].shape, field);
    }
}
