#include "solver/continuum/rectangle.h"

#include "solver/sparse/eigen.h"

#include <stdlib.h>

/* The products that a class solves for together, as a multiple of its modes, and at least. */
static const double spare_products = 1.25;
enum { FEWEST_PRODUCTS = 240 };

typedef struct {
    size_t index;
    double square; /* omega^2, by Rayleigh's quotient */
} Product;

static double stiffness_between(const Rectangle *self, size_t a, size_t b)
{
    const Continuum *continuum = self->base.continuum;
    const BeamFunctions *x = &self->beams[0];
    const BeamFunctions *y = &self->beams[1];
    const size_t i[2] = {a % x->count, b % x->count};
    const size_t j[2] = {a / x->count, b / x->count};
    const size_t across[2] = {i[0] * x->count + i[1], j[0] * y->count + j[1]};
    const size_t back[2] = {i[1] * x->count + i[0], j[1] * y->count + j[0]};
    const double nu = continuum->material.poisson;
    const double bending =
        (a == b ? pow(x->functions[i[0]].wavenumber, 4) + pow(y->functions[j[0]].wavenumber, 4)
                : 0.0) +
        nu * (x->curvatures[across[0]] * y->curvatures[back[1]] +
              x->curvatures[back[0]] * y->curvatures[across[1]]) +
        2.0 * (1.0 - nu) * x->slopes[across[0]] * y->slopes[across[1]];
    const double stretching =
        (j[0] == j[1] ? x->slopes[across[0]] : 0.0) + (i[0] == i[1] ? y->slopes[across[1]] : 0.0);
    return (bs_material_rigidity(&continuum->material, continuum->thickness) * bending +
            continuum->tension * stretching) /
           (continuum->material.density * continuum->thickness);
}

/* Mindlin's dispersion, to first order in (k t)^2, on the bending's share of the stiffness. */
static double thick_omega(const Continuum *continuum, double square)
{
    const double thickness = continuum->thickness;
    const double rigidity = bs_material_rigidity(&continuum->material, thickness);
    const double inertia = continuum->material.density * thickness * square;
    const double k2 =
        2.0 * inertia /
        (continuum->tension + sqrt(pow(continuum->tension, 2) + 4.0 * rigidity * inertia));
    const double share = rigidity * k2 / (rigidity * k2 + continuum->tension);
    const double shear = 0.2 / (1.0 - continuum->material.poisson);
    return square > 0.0
               ? sqrt(square / (1.0 + k2 * thickness * thickness * (1.0 / 12.0 + share * shear)))
               : 0.0;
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

static void add_mode(Rectangle *self, RectangleMode mode)
{
    if (mode.omega < self->base.top_omega) {
        mode.order = self->base.count;
        self->modes[self->base.count++] = mode;
    }
}

static bool solve_together(Rectangle *self, const size_t *products, size_t count, Error *error)
{
    double *matrix = BS_NEW(&self->base.arena, double, count *count);
    double *squares = BS_NEW(&self->base.arena, double, count);
    if (!bs_arena_ok(&self->base.arena, error)) {
        return false;
    }
    for (size_t a = 0; a < count; a++) {
        for (size_t b = a; b < count; b++) {
            matrix[b * count + a] = stiffness_between(self, products[a], products[b]);
        }
    }
    if (!bs_eigen_dense(count, matrix, squares, error)) {
        return false;
    }
    for (size_t m = 0; m < count; m++) {
        add_mode(self, (RectangleMode){.omega = thick_omega(self->base.continuum, squares[m]),
                                       .products = products,
                                       .shares = matrix + m * count,
                                       .count = count});
    }
    return true;
}

/* A rigid product is orthogonal to the rest in stiffness too, and is kept exact. */
static bool solve_class(Rectangle *self, size_t symmetry, size_t dense, Product *products,
                        Error *error)
{
    static const double whole = 1.0;
    size_t count = 0;
    for (size_t j = symmetry / 2; j < self->beams[1].count; j += 2) {
        for (size_t i = symmetry % 2; i < self->beams[0].count; i += 2) {
            const size_t index = i + j * self->beams[0].count;
            products[count++] = (Product){index, stiffness_between(self, index, index)};
        }
    }
    qsort(products, count, sizeof(Product), compare_products);
    size_t *indices = BS_NEW(&self->base.arena, size_t, count);
    if (!bs_arena_ok(&self->base.arena, error)) {
        return false;
    }
    const size_t first = products[0].square == 0.0;
    dense = dense < count - first ? dense : count - first;
    for (size_t p = 0; p < count; p++) {
        indices[p] = products[p].index;
        if (p < first || p >= first + dense) {
            add_mode(self,
                     (RectangleMode){.omega = thick_omega(self->base.continuum, products[p].square),
                                     .products = indices + p,
                                     .shares = &whole,
                                     .count = 1});
        }
    }
    return solve_together(self, indices + first, dense, error);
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

bool bs_rectangle_solve(Rectangle *self, BasisReach reach, Error *error)
{
    SheetBasis *base = &self->base;
    const Continuum *continuum = base->continuum;
    const Rim rim = continuum->rims[1];
    base->methods = &bs_rectangle_methods;
    const double wanted = spare_products * bs_continuum_mode_count(continuum, reach.resolved) / 4.0;
    const size_t dense = rim.held && !rim.clamped
                             ? 0
                             : (size_t)fmin(fmax(wanted, FEWEST_PRODUCTS), (double)reach.dense);
    const double wavenumber =
        1.05 * fmax(bs_continuum_wavenumber(continuum, continuum->thickness, reach.ceiling),
                    sqrt(16.0 * M_PI * (double)dense / base->area));
    const double sides[2] = {continuum->length, continuum->width};
    for (size_t axis = 0; axis < 2; axis++) {
        self->beams[axis] = bs_beam_functions(sides[axis], rim, wavenumber, &base->arena);
    }
    const size_t most = self->beams[0].count * self->beams[1].count + 3;
    Product *products = BS_NEW(&base->arena, Product, most);
    self->modes = BS_NEW(&base->arena, RectangleMode, most);
    base->omegas = BS_NEW(&base->arena, double, most);
    bool ok = bs_arena_ok(&base->arena, error);
    if (ok && !rim.held) {
        add_motions_in_plane(self);
    }
    for (size_t symmetry = 0; ok && symmetry < 4; symmetry++) {
        ok = solve_class(self, symmetry, dense, products, error);
    }
    if (ok) {
        qsort(self->modes, base->count, sizeof(RectangleMode), compare_modes);
    }
    for (size_t m = 0; ok && m < base->count; m++) {
        base->omegas[m] = self->modes[m].omega;
        base->rigid_count += base->omegas[m] == 0.0;
    }
    return ok;
}
