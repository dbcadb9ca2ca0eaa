#include "solver/analysis/residual_vectors.h"

#include "model/mass.h"
#include "solver/sparse/eigen.h"

/* A port needs no vector of its own if earlier loads make up all but this share of its square. */
static const double least_new_load = 1e-3;
/* What is left of a deflection, once the modes are taken out, is rounding below this share. */
static const double least_remainder = 1e-9;

/* Orthonormal fields. */
typedef struct {
    Vec3 **fields;
    size_t count;
} Basis;

typedef struct {
    const BeadSystem *system;
    const Modes *modes;
    Factor *factor;
    Arena *arena;
    Basis loads;  /* in the plain inner product */
    Basis shapes; /* in that of the masses */
} Search;

static double inner(const BeadSystem *system, const Vec3 *a, const Vec3 *b)
{
    double sum = 0.0;
    for (size_t i = 0; i < system->node_count; i++) {
        sum += bs_dot(a[i], b[i]);
    }
    return sum;
}

static void admit(const BeadSystem *system, Basis *basis, Vec3 *field, double square)
{
    for (size_t i = 0; i < system->node_count; i++) {
        field[i] = bs_scale(1.0 / sqrt(square), field[i]);
    }
    basis->fields[basis->count++] = field;
}

/* A roll has thousands of ports on a few beads, so they are sifted before anything is solved. */
static bool take_load(Search *search, const Port *port)
{
    double square = 0.0;
    for (size_t i = 0; i < port->count; i++) {
        square += bs_dot(port->weights[i], port->weights[i]);
    }
    double left = square;
    for (size_t k = 0; k < search->loads.count; k++) {
        left -= pow(bs_port_read(port, search->loads.fields[k]), 2);
    }
    Vec3 *load = left > least_new_load * square
                     ? BS_NEW(search->arena, Vec3, search->system->node_count)
                     : NULL;
    if (!load) {
        return false;
    }
    bs_port_push(port, 1.0, load);
    for (size_t k = 0; k < search->loads.count; k++) {
        const Vec3 *earlier = search->loads.fields[k];
        bs_field_add(search->system, -bs_port_read(port, earlier), earlier, load);
    }
    admit(search->system, &search->loads, load, inner(search->system, load, load));
    return true;
}

static void orthogonalise(const Search *search, Vec3 *field)
{
    const size_t count = search->modes->count;
    for (size_t k = 0; k < count + search->shapes.count; k++) {
        const Vec3 *shape =
            k < count ? search->modes->modes[k].shape : search->shapes.fields[k - count];
        bs_field_add(search->system, -bs_mass_product(search->system, shape, field), shape, field);
    }
}

static void take_port(Search *search, const Port *port)
{
    const BeadSystem *system = search->system;
    Vec3 *field = take_load(search, port) ? BS_NEW(search->arena, Vec3, system->node_count) : NULL;
    if (!field) {
        return;
    }
    bs_port_push(port, 1.0, field);
    bs_factor_deflect(search->factor, field);
    const double whole = bs_mass_product(system, field, field);
    orthogonalise(search, field);
    orthogonalise(search, field); /* The first pass cancels most digits. */
    const double left = bs_mass_product(system, field, field);
    if (left > least_remainder * least_remainder * whole) {
        admit(system, &search->shapes, field, left);
    }
}

/* Each part's damping counts by its share of the mass. */
static double rate_of(const BeadSystem *system, const Mode *mode)
{
    double rate = 0.0;
    for (const Part *part = system->parts; part < system->parts + system->part_count; part++) {
        const double share = bs_part_mass_product(system, part, mode->shape, mode->shape);
        rate += share * bs_damping_rate(&part->damping, mode->omega);
    }
    return rate;
}

static bool rayleigh_ritz(const Body *body, const Search *search, Modes *residual, Error *error)
{
    const BeadSystem *system = body->system;
    const size_t count = search->shapes.count;
    Vec3 *const *fields = search->shapes.fields;
    double *matrix = BS_NEW(search->arena, double, count *count);
    double *values = BS_NEW(search->arena, double, count);
    Vec3 *force = BS_NEW(search->arena, Vec3, system->node_count);
    Vec3 *shapes = BS_NEW(&residual->arena, Vec3, count * system->node_count);
    residual->modes = BS_NEW(&residual->arena, Mode, count);
    if (!bs_arena_ok(search->arena, error) || !bs_arena_ok(&residual->arena, error)) {
        return false;
    }
    for (size_t column = 0; column < count; column++) {
        bs_stiffness_apply(system, &body->stiffness, fields[column], force);
        for (size_t row = 0; row <= column; row++) {
            matrix[column * count + row] = inner(system, fields[row], force);
        }
    }
    if (!bs_eigen_dense(count, matrix, values, error)) {
        return false;
    }
    for (size_t m = 0; m < count; m++) {
        Vec3 *shape = shapes + m * system->node_count;
        for (size_t k = 0; k < count; k++) {
            bs_field_add(system, matrix[m * count + k], fields[k], shape);
        }
        Mode *mode = &residual->modes[residual->count++];
        *mode = (Mode){.omega = sqrt(values[m]), .shape = shape};
        mode->rate = rate_of(system, mode);
    }
    return true;
}

bool bs_residual_find(const Body *body, const Port *ports, size_t port_count, const Modes *modes,
                      Factor *factor, Modes *residual, Error *error)
{
    *residual = (Modes){0};
    Arena scratch = {0};
    Search search = {.system = body->system,
                     .modes = modes,
                     .factor = factor,
                     .arena = &scratch,
                     .loads.fields = BS_NEW(&scratch, Vec3 *, port_count),
                     .shapes.fields = BS_NEW(&scratch, Vec3 *, port_count)};
    for (size_t p = 0; p < port_count && !scratch.failed; p++) {
        take_port(&search, &ports[p]);
    }
    const bool ok = rayleigh_ritz(body, &search, residual, error);
    bs_arena_free(&scratch);
    return ok;
}
