#include "solver/continuum/rectangle.h"

#include "base/lapack.h"
#include "base/quadrature.h"
#include "solver/continuum/solid_plate.h"
#include "solver/sparse/eigen.h"

#include <stdlib.h>

/* The products that a class solves for together, as a multiple of its modes, and at least. */
static const double spare_products = 1.25;
enum { FEWEST_PRODUCTS = 160 };
/* How many modes are the solid's: in proportion to the shear's importance, within limits. */
static const double solid_modes_per_shear = 5000.0;
static const double fewest_solid_modes = 16.0;
static const double most_solid_modes = 100.0;
/* Shear is left out of a wave that turns by fewer radians than this in the thickness. */
static const double least_turn = 1e-3;

typedef struct {
    size_t index;
    double softening; /* of its frequency in bending, by shear and rotary inertia */
    double square;    /* omega^2, by Rayleigh's quotient */
} Product;

/* The products of one class of symmetry, by rising frequency. */
typedef struct {
    Product *products;
    size_t *indices;
    size_t count;
    size_t rigid; /* 1 if the first is a rigid motion, and otherwise 0 */
    size_t head;  /* how many of those after it are solved for together */
} Class;

/* The shares of a class's rigid product and head in some modes, one mode after another. */
typedef struct {
    const double *shares;
    size_t count;
} KnownModes;

typedef struct {
    Rectangle *self;
    double rigidities[3][3]; /* over the mass of a unit area, in the order xx, yy, xy */
    PlateSection section;
    double solid_omega; /* the modes under this are the solid's */
    Class classes[BS_SYMMETRIES];
    Arena arena;
} Solver;

static double stiffness_between(const Solver *solver, const Product *a, const Product *b)
{
    const Continuum *continuum = solver->self->base.continuum;
    const BeamFunctions *x = &solver->self->beams[0];
    const BeamFunctions *y = &solver->self->beams[1];
    const size_t i[2] = {a->index % x->count, b->index % x->count};
    const size_t j[2] = {a->index / x->count, b->index / x->count};
    const size_t across[2] = {i[0] * x->count + i[1], j[0] * y->count + j[1]};
    const size_t back[2] = {i[1] * x->count + i[0], j[1] * y->count + j[0]};
    const double(*d)[3] = solver->rigidities;
    const double bending = (a == b ? d[0][0] * pow(x->functions[i[0]].wavenumber, 4) +
                                         d[1][1] * pow(y->functions[j[0]].wavenumber, 4)
                                   : 0.0) +
                           d[0][1] * (x->curvatures[across[0]] * y->curvatures[back[1]] +
                                      x->curvatures[back[0]] * y->curvatures[across[1]]) +
                           4.0 * d[2][2] * x->slopes[across[0]] * y->slopes[across[1]];
    const double stretching =
        (j[0] == j[1] ? x->slopes[across[0]] : 0.0) + (i[0] == i[1] ? y->slopes[across[1]] : 0.0);
    return a->softening * b->softening * bending +
           continuum->tension * stretching / (continuum->material.density * continuum->thickness);
}

static double softening_of(const Solver *solver, double along_x, double along_y)
{
    if (hypot(along_x, along_y) * solver->self->base.thickness < least_turn) {
        return 1.0;
    }
    const double(*d)[3] = solver->rigidities;
    const double thin = d[0][0] * pow(along_x, 4) + d[1][1] * pow(along_y, 4) +
                        (2.0 * d[0][1] + 4.0 * d[2][2]) * pow(along_x * along_y, 2);
    return sqrt(bs_plate_section_wave(&solver->section, along_x, along_y) / thin);
}

static int compare_products(const void *left, const void *right)
{
    const Product *a = left;
    const Product *b = right;
    if (a->square != b->square) {
        return a->square < b->square ? -1 : 1;
    }
    return (a->index > b->index) - (a->index < b->index);
}

static int compare_modes(const void *left, const void *right)
{
    const RectangleMode *a = left;
    const RectangleMode *b = right;
    if (a->omega != b->omega) {
        return a->omega < b->omega ? -1 : 1;
    }
    return (a->order > b->order) - (a->order < b->order);
}

/* On failure the arena is marked. */
static void add_mode(Rectangle *self, RectangleMode mode)
{
    SheetBasis *base = &self->base;
    if (mode.omega >= base->top_omega || base->arena.failed) {
        return;
    }
    if (base->count == self->capacity) {
        self->capacity = 2 * base->count + 256;
        self->modes = bs_arena_copy(&base->arena, self->modes, base->count,
                                    self->capacity - base->count, sizeof(mode));
    }
    if (self->modes) {
        mode.order = base->count;
        self->modes[base->count++] = mode;
    }
}

/* A rigid product is orthogonal to the rest in stiffness too, and is kept exact. */
static void list_class(Solver *solver, size_t symmetry, size_t dense)
{
    const BeamFunctions *beams = solver->self->beams;
    const size_t most = (beams[0].count / 2 + 1) * (beams[1].count / 2 + 1);
    Class *class = &solver->classes[symmetry];
    *class = (Class){.products = BS_NEW(&solver->arena, Product, most),
                     .indices = BS_NEW(&solver->self->base.arena, size_t, most)};
    if (!class->products || !class->indices) {
        return;
    }
    for (size_t j = symmetry / 2; j < beams[1].count; j += 2) {
        for (size_t i = symmetry % 2; i < beams[0].count; i += 2) {
            Product *product = &class->products[class->count++];
            product->index = i + j * beams[0].count;
            product->softening = softening_of(solver, beams[0].functions[i].wavenumber,
                                              beams[1].functions[j].wavenumber);
            product->square = stiffness_between(solver, product, product);
        }
    }
    qsort(class->products, class->count, sizeof(Product), compare_products);
    for (size_t p = 0; p < class->count; p++) {
        class->indices[p] = class->products[p].index;
    }
    class->rigid = class->products[0].square == 0.0;
    class->head = dense < class->count - class->rigid ? dense : class->count - class->rigid;
}

/* The overlap of each beam function with each inner factor of a set, for side 0, or with each outer
 * one. The beam functions are scaled to a mean square of 1, as the factors are. */
static double *side_overlaps(const BeamFunctions *beam, const PlatePolynomials *set, size_t side,
                             size_t degree, Arena *arena)
{
    const size_t count = side == 0 ? set->inner_count : set->count;
    const size_t points = beam->count + degree / 2 + 12;
    QuadraturePoint *rule = BS_NEW(arena, QuadraturePoint, points);
    double *functions = BS_NEW(arena, double, beam->count);
    double *factors = BS_NEW(arena, double, count);
    double *overlaps = BS_NEW(arena, double, beam->count *count);
    if (arena->failed) {
        return NULL;
    }
    bs_gauss_rule(points, rule);
    for (size_t q = 0; q < points; q++) {
        const double at = 0.5 * beam->length * rule[q].at;
        bs_beam_functions_at(beam, at, 0, functions);
        (side == 0 ? bs_plate_inner_factors : bs_plate_outer_factors)(set, at, factors, NULL);
        cblas_dger(CblasColMajor, (int)beam->count, (int)count,
                   0.5 * rule[q].weight * sqrt(beam->length), functions, 1, factors, 1, overlaps,
                   (int)beam->count);
    }
    return overlaps;
}

/* The shares of a class's first `count` products in each of the solid's modes, along an axis. */
static double *project(const Solver *solver, PolynomialSpace space, const PlateModes *modes,
                       size_t axis, size_t count)
{
    Rectangle *self = solver->self;
    const PlatePolynomials *set = &modes->sets[axis];
    Arena scratch = {0};
    double *overlaps = BS_NEW(&scratch, double, count * set->count);
    double *sides[2];
    for (size_t side = 0; side < 2; side++) {
        sides[side] = side_overlaps(&self->beams[side], set, side, space.degrees[side], &scratch);
    }
    double *shares = BS_NEW(&self->base.arena, double, count * modes->count);
    self->base.arena.failed = self->base.arena.failed || scratch.failed;
    const size_t *indices = solver->classes[set->symmetry].indices;
    const size_t along = self->beams[0].count;
    for (size_t i = 0; !self->base.arena.failed && i < set->inner_count; i++) {
        for (size_t f = set->starts[i]; f < set->starts[i + 1]; f++) {
            for (size_t p = 0; p < count; p++) {
                overlaps[f * count + p] = sides[0][i * along + indices[p] % along] *
                                          sides[1][f * self->beams[1].count + indices[p] / along];
            }
        }
    }
    if (!self->base.arena.failed) {
        cblas_dgemm(CblasColMajor, CblasNoTrans, CblasNoTrans, (int)count, (int)modes->count,
                    (int)set->count, 1.0, overlaps, (int)count, modes->shares[axis],
                    (int)set->count, 0.0, shares, (int)count);
    }
    bs_arena_free(&scratch);
    return shares;
}

/* Adds the solid's elastic modes. `known` receives their motions along z, one after another. */
static bool add_solid_modes(Solver *solver, PlateMotion motion, size_t symmetry, KnownModes *known,
                            Error *error)
{
    Rectangle *self = solver->self;
    const PolynomialSpace space =
        bs_solid_plate_space(self->base.continuum, motion, solver->solid_omega);
    PlateModes modes;
    if (!bs_solid_plate_modes(space, motion, symmetry, solver->solid_omega, &modes, &solver->arena,
                              error)) {
        return false;
    }
    ProductSum sums[3] = {{0}};
    for (size_t axis = 0; axis < 3; axis++) {
        const Class *class = &solver->classes[modes.sets[axis].symmetry];
        const size_t count = class->rigid + class->head;
        if (modes.shares[axis]) {
            sums[axis] =
                (ProductSum){class->indices, project(solver, space, &modes, axis, count), count};
        }
    }
    if (!bs_arena_ok(&self->base.arena, error)) {
        return false;
    }
    for (size_t m = modes.rigid_count; m < modes.count; m++) {
        RectangleMode mode = {.omega = modes.omegas[m]};
        for (size_t axis = 0; axis < 3; axis++) {
            mode.motion[axis] = sums[axis];
            mode.motion[axis].shares =
                sums[axis].shares ? sums[axis].shares + m * sums[axis].count : NULL;
        }
        add_mode(self, mode);
    }
    if (sums[2].shares && modes.count > modes.rigid_count) {
        *known = (KnownModes){sums[2].shares + modes.rigid_count * sums[2].count,
                              modes.count - modes.rigid_count};
    }
    return true;
}

/* Householder's reflections turn the known modes into the first unknowns, which are left out. */
static bool solve_together(Solver *solver, const Class *class, KnownModes known, Error *error)
{
    const size_t count = class->head;
    const size_t rest = count - known.count;
    const int n = (int)count;
    const int k = (int)known.count;
    double *matrix = BS_NEW(&solver->arena, double, count *count);
    double *reflections = BS_NEW(&solver->arena, double, count *known.count);
    double *factors = BS_NEW(&solver->arena, double, known.count);
    double *squares = BS_NEW(&solver->arena, double, count);
    double *work = BS_NEW(&solver->arena, double, count);
    double *reduced = BS_NEW(&solver->arena, double, rest *rest);
    double *shapes = BS_NEW(&solver->self->base.arena, double, count *rest);
    if (!bs_arena_ok(&solver->arena, error) || !bs_arena_ok(&solver->self->base.arena, error)) {
        return false;
    }
    const Product *products = class->products + class->rigid;
    for (size_t a = 0; a < count; a++) {
        for (size_t b = a; b < count; b++) {
            matrix[b * count + a] = matrix[a * count + b] =
                stiffness_between(solver, &products[a], &products[b]);
        }
    }
    for (size_t m = 0; m < known.count; m++) {
        cblas_dcopy(n, known.shares + m * (class->rigid + count) + class->rigid, 1,
                    reflections + m * count, 1);
    }
    LAPACKE_dgeqrf_work(LAPACK_COL_MAJOR, n, k, reflections, n, factors, work, n);
    LAPACKE_dormqr_work(LAPACK_COL_MAJOR, 'L', 'T', n, n, k, reflections, n, factors, matrix, n,
                        work, n);
    LAPACKE_dormqr_work(LAPACK_COL_MAJOR, 'R', 'N', n, n, k, reflections, n, factors, matrix, n,
                        work, n);
    LAPACKE_dlacpy_work(LAPACK_COL_MAJOR, 'U', n - k, n - k, matrix + known.count * (count + 1), n,
                        reduced, n - k);
    if (!bs_eigen_dense(rest, reduced, squares, error)) {
        return false;
    }
    LAPACKE_dlacpy_work(LAPACK_COL_MAJOR, 'A', n - k, n - k, reduced, n - k, shapes + known.count,
                        n);
    LAPACKE_dormqr_work(LAPACK_COL_MAJOR, 'L', 'N', n, n - k, k, reflections, n, factors, shapes, n,
                        work, n);
    for (size_t m = 0; m < rest; m++) {
        add_mode(solver->self, (RectangleMode){.omega = sqrt(fmax(0.0, squares[m])),
                                               .motion[2] = {class->indices + class->rigid,
                                                             shapes + m * count, count}});
    }
    return true;
}

static void add_products(Rectangle *self, const Class *class, size_t first, size_t end)
{
    static const double whole = 1.0;
    for (size_t p = first; p < end; p++) {
        add_mode(self, (RectangleMode){.omega = sqrt(class->products[p].square),
                                       .motion[2] = {class->indices + p, &whole, 1}});
    }
}

static bool is_pinned(const Continuum *continuum)
{
    return continuum->rims[1].held && !continuum->rims[1].clamped;
}

static bool solve_class(Solver *solver, size_t symmetry, Error *error)
{
    Rectangle *self = solver->self;
    const Class *class = &solver->classes[symmetry];
    const bool solid = solver->solid_omega > 0.0;
    KnownModes known = {0};
    if (solid && !add_solid_modes(solver, BS_STRETCHING, symmetry, &known, error)) {
        return false;
    }
    if (is_pinned(self->base.continuum)) {
        add_products(self, class, 0, class->count);
        return true;
    }
    add_products(self, class, 0, class->rigid);
    if (solid && !add_solid_modes(solver, BS_BENDING, symmetry, &known, error)) {
        return false;
    }
    if (solver->solid_omega >= self->base.top_omega) {
        return true;
    }
    add_products(self, class, class->rigid + class->head, class->count);
    return known.count >= class->head || solve_together(solver, class, known, error);
}

static void add_motions_in_plane(Rectangle *self)
{
    const Continuum *continuum = self->base.continuum;
    const double unit = 1.0 / sqrt(self->base.mass);
    const double gyration = hypot(continuum->length, continuum->width) / sqrt(12.0);
    add_mode(self, (RectangleMode){.shift = {unit, 0.0, 0.0}});
    add_mode(self, (RectangleMode){.shift = {0.0, unit, 0.0}});
    add_mode(self, (RectangleMode){.turn = {0.0, 0.0, unit / gyration}});
}

static double solid_omega_of(const Continuum *plate, BasisReach reach)
{
    if (!bs_solid_plate_applies(plate)) {
        return 0.0;
    }
    const double importance = bs_continuum_shear_importance(plate);
    const double count =
        fmax(fewest_solid_modes, fmin(solid_modes_per_shear * importance, most_solid_modes));
    return fmin(fmax(reach.ceiling, bs_continuum_omega_of(plate, fewest_solid_modes)),
                fmin(reach.resolved, bs_continuum_omega_of(plate, count)));
}

static bool prepare(Solver *solver, BasisReach reach, Error *error)
{
    Rectangle *self = solver->self;
    SheetBasis *base = &self->base;
    const Continuum *continuum = base->continuum;
    solver->solid_omega = solid_omega_of(continuum, reach);
    bs_plate_section(continuum, BS_BENDING, reach.resolved, &solver->section);
    bs_material_plane_stress(&continuum->material, solver->rigidities);
    for (size_t row = 0; row < 3; row++) {
        cblas_dscal(3, pow(continuum->thickness, 2) / (12.0 * continuum->material.density),
                    solver->rigidities[row], 1);
    }
    const double wanted =
        is_pinned(continuum)
            ? 0.0
            : spare_products * bs_continuum_mode_count(continuum, reach.resolved) / 4.0;
    const size_t dense = (size_t)fmin(fmax(wanted, FEWEST_PRODUCTS), (double)reach.dense);
    const double omega = fmax(reach.ceiling, bs_continuum_omega_of(continuum, 4.0 * (double)dense));
    const double sides[2] = {continuum->length, continuum->width};
    for (size_t axis = 0; axis < 2; axis++) {
        self->beams[axis] = bs_beam_functions(
            sides[axis], continuum->rims[1],
            1.05 * bs_continuum_wavenumber_along(continuum, axis, omega), &base->arena);
    }
    for (size_t symmetry = 0; !base->arena.failed && symmetry < BS_SYMMETRIES; symmetry++) {
        list_class(solver, symmetry, dense);
    }
    return bs_arena_ok(&base->arena, error) && bs_arena_ok(&solver->arena, error);
}

bool bs_rectangle_solve(Rectangle *self, BasisReach reach, Error *error)
{
    SheetBasis *base = &self->base;
    base->methods = &bs_rectangle_methods;
    Solver solver = {.self = self};
    bool ok = prepare(&solver, reach, error);
    if (ok && !base->continuum->rims[1].held) {
        add_motions_in_plane(self);
    }
    for (size_t symmetry = 0; ok && symmetry < BS_SYMMETRIES; symmetry++) {
        ok = solve_class(&solver, symmetry, error);
    }
    bs_arena_free(&solver.arena);
    base->omegas = BS_NEW(&base->arena, double, base->count);
    ok = ok && bs_arena_ok(&base->arena, error);
    if (ok) {
        qsort(self->modes, base->count, sizeof(RectangleMode), compare_modes);
    }
    for (size_t m = 0; ok && m < base->count; m++) {
        base->omegas[m] = self->modes[m].omega;
        base->rigid_count += base->omegas[m] == 0.0;
    }
    return ok;
}
