#include "tests/support/ring_solves.h"

#include "base/lapack.h"

#include <check.h>
#include <stdlib.h>

Rings *rings_with(const TurnedSurface *surfaces, size_t count, BoundaryReach reach)
{
    Error error = {0};
    const Frame frame = {.axes = {bs_axis(0), bs_axis(1), bs_axis(2)}};
    Rings *rings = bs_rings_create(surfaces, count, frame, reach, &error);
    ck_assert_ptr_nonnull(rings);
    ck_assert_uint_le(rings->base.blocks[0].size, MOST_UNKNOWNS);
    return rings;
}

Rings *rings_of(const TurnedSurface *surfaces, size_t count, double top)
{
    return rings_with(surfaces, count, (BoundaryReach){top, 1.0});
}

float complex *rings_matrix(Rings *rings, size_t block, double wavenumber)
{
    const size_t size = rings->base.blocks[block].size;
    BlockMatrices *blocks = calloc(rings->base.block_count, sizeof(*blocks));
    float complex *matrix = blocks[block].hypersingular = calloc(size * size, sizeof(*matrix));
    Error error = {0};
    ck_assert(rings->base.methods->assemble(&rings->base, wavenumber, blocks, &error));
    free(blocks);
    return matrix;
}

static void fill_source(const Rings *rings, size_t block, RingMotion motion, const void *context,
                        float *source)
{
    enum { POINTS = 24 };
    const RingMesh *mesh = &rings->mesh;
    double sums[MOST_UNKNOWNS] = {0};
    for (size_t i = 0; i < POINTS * mesh->element_count; i++) {
        const RingElement *element = &mesh->elements[i / POINTS];
        const double step = (element->to - element->from) / (0.5 * POINTS);
        const double middle = element->from + step * (0.5 * (double)(i % POINTS - i % 2) + 0.5);
        const RingPoint at =
            bs_ring_point(mesh, element, middle + step / sqrt(12.0) * (i % 2 ? 1 : -1));
        const Vec3 normal = bs_unit((Vec3){-at.slope.z, 0.0, at.slope.x});
        const double amount = (block == 0 ? 2.0 : 1.0) * M_PI * 0.5 * step * bs_length(at.slope) *
                              at.place.x *
                              motion(bs_add(at.place, rings->base.centre), normal, context);
        for (size_t k = 0; element->curve == 0 && k < BS_RING_ORDER; k++) {
            sums[element->first + k] += amount * at.values[k];
        }
    }
    for (size_t u = 0; u < rings->base.blocks[block].size; u++) {
        const RingUnknown *unknown = &mesh->unknowns[u];
        source[u] = unknown->signs[0] * (float)sums[unknown->splines[0]] +
                    unknown->signs[1] * (float)sums[unknown->splines[1]];
    }
}

void rings_solve(RingSolution *self, Rings *rings, size_t block, double wavenumber,
                 RingMotion motion, const void *context)
{
    const lapack_int size = (lapack_int)rings->base.blocks[block].size;
    *self = (RingSolution){0};
    fill_source(rings, block, motion, context, self->source);
    for (lapack_int u = 0; u < size; u++) {
        self->jump[u] = self->source[u];
    }
    float complex *matrix = rings_matrix(rings, block, wavenumber);
    lapack_int pivots[MOST_UNKNOWNS];
    ck_assert_int_eq(
        LAPACKE_cgesv_work(LAPACK_COL_MAJOR, size, 1, matrix, size, pivots, self->jump, size), 0);
    free(matrix);
    self->field = (BoundaryField){block, wavenumber, self->source, self->jump};
    self->mass = 0.0;
    for (lapack_int u = 0; u < size; u++) {
        self->mass += BS_AIR_DENSITY * (double complex)(self->source[u] * self->jump[u]);
    }
}

double complex rings_mass(Rings *rings, size_t block, double wavenumber, RingMotion motion)
{
    RingSolution solution;
    rings_solve(&solution, rings, block, wavenumber, motion, NULL);
    return solution.mass;
}

double complex rings_pressure(const Rings *rings, const RingSolution *solution, Vec3 point)
{
    double complex pressures[1][2];
    Error error = {0};
    ck_assert(
        rings->base.methods->receive(&rings->base, point, &solution->field, 1, pressures, &error));
    return pressures[0][0] + pressures[0][1];
}

double rings_far_power(const Rings *rings, const RingSolution *solution)
{
    const Boundary *boundary = &rings->base;
    const size_t count =
        boundary->methods->far_size(boundary, solution->field.block, boundary->top);
    double complex amplitudes[MOST_UNKNOWNS];
    Error error = {0};
    ck_assert(boundary->methods->far_fields(boundary, boundary->top, &solution->field, 1,
                                            amplitudes, &error));
    return pow(cblas_dznrm2((int)count, amplitudes, 1), 2);
}

double rings_rising(Vec3 place, Vec3 normal, const void *context)
{
    (void)place;
    (void)context;
    return normal.z;
}
