/* The modes of a rectangle at places on it, and their sound. Every integral is taken over a grid of
 * Gauss's points, against all products of beam functions at once. */
#include "base/lapack.h"
#include "solver/continuum/quadrature.h"
#include "solver/continuum/rectangle.h"
#include "solver/continuum/wavenumber_grid.h"

#include <string.h>

enum { MOST_POINTS = 700 };

typedef struct {
    const Rectangle *self;
    size_t counts[2];
    QuadraturePoint *rules[2];
    double *tables[2]; /* each function times the weight, at one point after another */
    double *values;    /* for the caller to fill in, along x first */
    double *partial;
} Grid;

/* With `waves` rad/m in what is integrated besides the modes. A side of no length has one point. */
static Grid grid_over(const Rectangle *self, const double low[2], const double high[2],
                      double waves, Arena *arena)
{
    const SheetBasis *base = &self->base;
    const double wavenumber =
        waves + bs_continuum_wavenumber(base->continuum, base->thickness, base->top_omega);
    Grid grid = {.self = self};
    for (size_t axis = 0; axis < 2; axis++) {
        const BeamFunctions *beam = &self->beams[axis];
        const double side = high[axis] - low[axis];
        const size_t count =
            side > 0.0 ? (size_t)fmin(0.3 * wavenumber * side + 16.0, MOST_POINTS) : 1;
        QuadraturePoint *rule = BS_NEW(arena, QuadraturePoint, count);
        double *table = BS_NEW(arena, double, count * beam->count);
        if (!arena->failed) {
            bs_gauss_rule(count, rule);
        }
        for (size_t q = 0; !arena->failed && q < count; q++) {
            rule[q] = side > 0.0 ? bs_rule_on(rule[q], low[axis], high[axis])
                                 : (QuadraturePoint){low[axis], 1.0};
            bs_beam_functions_at(beam, rule[q].at, 0, table + q * beam->count);
            cblas_dscal((int)beam->count, rule[q].weight, table + q * beam->count, 1);
        }
        grid.counts[axis] = count;
        grid.rules[axis] = rule;
        grid.tables[axis] = table;
    }
    grid.values = BS_NEW(arena, double, grid.counts[0] * grid.counts[1]);
    grid.partial = BS_NEW(arena, double, self->beams[0].count *grid.counts[1]);
    return grid;
}

static Grid whole_grid(const Rectangle *self, double waves, Arena *arena)
{
    const double high[2] = {0.5 * self->beams[0].length, 0.5 * self->beams[1].length};
    return grid_over(self, (double[]){-high[0], -high[1]}, high, waves, arena);
}

static Vec3 grid_point(const Grid *grid, size_t index)
{
    return (Vec3){grid->rules[0][index % grid->counts[0]].at,
                  grid->rules[1][index / grid->counts[0]].at, 0.0};
}

static double *new_products(const Rectangle *self, Arena *arena)
{
    return BS_NEW(arena, double, self->beams[0].count * self->beams[1].count);
}

/* The integral of the grid's values against each product, scaled as a mode of unit mass is. */
static void integrate(const Grid *grid, double *products)
{
    const SheetBasis *base = &grid->self->base;
    const int functions[2] = {(int)grid->self->beams[0].count, (int)grid->self->beams[1].count};
    const int points[2] = {(int)grid->counts[0], (int)grid->counts[1]};
    cblas_dgemm(CblasColMajor, CblasNoTrans, CblasNoTrans, functions[0], points[1], points[0], 1.0,
                grid->tables[0], functions[0], grid->values, points[0], 0.0, grid->partial,
                functions[0]);
    cblas_dgemm(CblasColMajor, CblasNoTrans, CblasTrans, functions[0], functions[1], points[1],
                sqrt(base->area / base->mass), grid->partial, functions[0], grid->tables[1],
                functions[1], 0.0, products, functions[0]);
}

static double of_mode(const RectangleMode *mode, const double *products)
{
    double sum = 0.0;
    for (size_t k = 0; k < mode->count; k++) {
        sum += mode->shares[k] * products[mode->products[k]];
    }
    return sum;
}

static bool sample(const SheetBasis *basis, Vec3 point, double radius, Vec3 *motions,
                   WallPoint *wall, Error *error)
{
    const Rectangle *self = (const Rectangle *)basis;
    double centre[2];
    double low[2];
    double high[2];
    radius = radius > 1e-6 * self->beams[0].length ? radius : 0.0;
    for (size_t axis = 0; axis < 2; axis++) {
        const double half = 0.5 * self->beams[axis].length;
        centre[axis] = fmax(-half, fmin(bs_component(point, axis), half));
        low[axis] = fmax(-half, centre[axis] - radius);
        high[axis] = fmin(half, centre[axis] + radius);
    }
    point = (Vec3){centre[0], centre[1], 0.0};
    *wall = (WallPoint){bs_axis(2), basis->thickness};
    Arena scratch = {0};
    const Grid grid = grid_over(self, low, high, 0.0, &scratch);
    double *products = new_products(self, &scratch);
    const bool ok = bs_arena_ok(&scratch, error);
    double total = 0.0;
    for (size_t i = 0; ok && i < grid.counts[0] * grid.counts[1]; i++) {
        const Vec3 offset = bs_sub(grid_point(&grid, i), point);
        grid.values[i] = radius > 0.0 ? fmax(0.0, radius * radius - bs_dot(offset, offset)) : 1.0;
        total += grid.values[i] * grid.rules[0][i % grid.counts[0]].weight *
                 grid.rules[1][i / grid.counts[0]].weight;
    }
    if (ok) {
        integrate(&grid, products);
    }
    for (size_t m = 0; ok && m < basis->count; m++) {
        const RectangleMode *mode = &self->modes[m];
        motions[m] = bs_add(mode->shift, bs_cross(mode->turn, point));
        motions[m].z = of_mode(mode, products) / total;
    }
    bs_arena_free(&scratch);
    return ok;
}

static bool sweep(const SheetBasis *basis, double *volumes, Error *error)
{
    const Rectangle *self = (const Rectangle *)basis;
    Arena scratch = {0};
    const Grid grid = whole_grid(self, 0.0, &scratch);
    double *products = new_products(self, &scratch);
    const bool ok = bs_arena_ok(&scratch, error);
    for (size_t i = 0; ok && i < grid.counts[0] * grid.counts[1]; i++) {
        grid.values[i] = 1.0;
    }
    if (ok) {
        integrate(&grid, products);
    }
    for (size_t m = 0; ok && m < basis->count; m++) {
        volumes[m] = of_mode(&self->modes[m], products);
    }
    bs_arena_free(&scratch);
    return ok;
}

/* Adds one wavenumber's share to the modes that are interpolated from it. */
static void hear_wavenumber(const Grid *grid, const double complex *kernel, WavenumberGrid waves,
                            size_t index, double *products, double complex *transfers)
{
    const Rectangle *self = grid->self;
    for (int imaginary = 0; imaginary < 2; imaginary++) {
        for (size_t i = 0; i < grid->counts[0] * grid->counts[1]; i++) {
            grid->values[i] = imaginary ? cimag(kernel[i]) : creal(kernel[i]);
        }
        integrate(grid, products);
        for (size_t m = 0; m < self->base.count; m++) {
            double weights[BS_DELAY_TAPS];
            const size_t tap = index - bs_wavenumber_weights(waves, self->modes[m].omega, weights);
            if (tap < BS_DELAY_TAPS) {
                const double share = weights[tap] * of_mode(&self->modes[m], products);
                transfers[m] += imaginary ? bs_complex(0.0, share) : share;
            }
        }
    }
}

static bool radiate(const SheetBasis *basis, Listener listener, double complex *transfers,
                    Error *error)
{
    const Rectangle *self = (const Rectangle *)basis;
    const Vec3 to = listener.position;
    const double half[2] = {0.5 * self->beams[0].length, 0.5 * self->beams[1].length};
    const double least = 2.0 * fmax(half[0], half[1]) / MOST_POINTS;
    const double height = hypot(to.z, least);
    const double near =
        hypot(hypot(fmax(0.0, fabs(to.x) - half[0]), fmax(0.0, fabs(to.y) - half[1])), height);
    const double aside = hypot(fabs(to.x) + half[0], fabs(to.y) + half[1]);
    const double middle = 0.5 * (near + hypot(aside, height));
    const WavenumberGrid waves = bs_wavenumber_grid(basis->top_omega, middle - near);
    Arena scratch = {0};
    const Grid grid = whole_grid(
        self, basis->top_omega / BS_SOUND_SPEED * aside / hypot(aside, height) + 8.0 / near,
        &scratch);
    const size_t points = grid.counts[0] * grid.counts[1];
    double complex *kernel = BS_NEW(&scratch, double complex, points);
    double complex *turns = BS_NEW(&scratch, double complex, points);
    double *products = new_products(self, &scratch);
    const bool ok = bs_arena_ok(&scratch, error);
    for (size_t i = 0; ok && i < points; i++) {
        const double distance = hypot(bs_length(bs_sub(to, grid_point(&grid, i))), least);
        const double facing = listener.side != 0.0 ? listener.side : to.z / distance;
        turns[i] = cexp(bs_complex(0.0, waves.step * (middle - distance)));
        kernel[i] = conj(turns[i]) * BS_AIR_DENSITY * facing / (2.0 * M_PI * distance);
    }
    memset(transfers, 0, basis->count * sizeof(*transfers));
    for (size_t index = 0; ok && index < waves.count; index++) {
        hear_wavenumber(&grid, kernel, waves, index, products, transfers);
        for (size_t i = 0; i < points; i++) {
            kernel[i] *= turns[i];
        }
    }
    for (size_t m = 0; m < basis->count; m++) {
        transfers[m] *= cexp(bs_complex(0.0, -basis->omegas[m] * middle / BS_SOUND_SPEED));
    }
    bs_arena_free(&scratch);
    return ok;
}

/* Points that follow one another along x share the sum along y. */
static bool expand(const SheetBasis *basis, const double *amplitudes, const Vec3 *points,
                   size_t point_count, Vec3 *field, Error *error)
{
    const Rectangle *self = (const Rectangle *)basis;
    const int counts[2] = {(int)self->beams[0].count, (int)self->beams[1].count};
    Arena scratch = {0};
    double *products = new_products(self, &scratch);
    double *line = BS_NEW(&scratch, double, self->beams[0].count);
    double *values = BS_NEW(&scratch, double, self->beams[0].count + self->beams[1].count);
    const bool ok = bs_arena_ok(&scratch, error);
    Vec3 shift = {0};
    Vec3 turn = {0};
    for (size_t m = 0; ok && m < basis->count; m++) {
        const RectangleMode *mode = &self->modes[m];
        shift = bs_add_scaled(shift, amplitudes[m], mode->shift);
        turn = bs_add_scaled(turn, amplitudes[m], mode->turn);
        for (size_t k = 0; k < mode->count && amplitudes[m] != 0.0; k++) {
            products[mode->products[k]] += amplitudes[m] * mode->shares[k];
        }
    }
    for (size_t i = 0; ok && i < point_count; i++) {
        if (i == 0 || points[i].y != points[i - 1].y) {
            bs_beam_functions_at(&self->beams[1], points[i].y, 0, values);
            cblas_dgemv(CblasColMajor, CblasNoTrans, counts[0], counts[1],
                        sqrt(basis->area / basis->mass), products, counts[0], values, 1, 0.0, line,
                        1);
        }
        bs_beam_functions_at(&self->beams[0], points[i].x, 0, values);
        field[i] = bs_add(shift, bs_cross(turn, points[i]));
        field[i].z = cblas_ddot(counts[0], line, 1, values, 1);
    }
    bs_arena_free(&scratch);
    return ok;
}

const SheetBasisMethods bs_rectangle_methods = {
    .sample = sample, .sweep = sweep, .radiate = radiate, .expand = expand};
