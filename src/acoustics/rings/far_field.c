/* The far field of a jump in harmonic n, at the angle a from the axis. With x = k r sin a, it is in
 * proportion to
 *
 *     i^(n + 1) integral of mu r exp(i k z cos a) (cos a J(n, x) dr + i sin a J'(n, x) dz)
 *
 * The directions are Gauss's points in cos a, which come in pairs that share their Bessel
 * functions. */
#include "acoustics/rings/rings.h"
#include "base/quadrature.h"

/* Intervals for each unit of x. */
static const double table_density = 8.0;

/* Hermite's cubics for {J, J, J', J'} on one interval, by rising power. */
typedef struct {
    Quad powers[4];
} BesselCubic;

typedef struct {
    const Rings *rings;
    size_t block, directions;
    QuadraturePoint *rule;
    BesselCubic *bessel;
    float complex *coefficients;
    Quad *strengths;       /* mu r {dr, dr, dz, dz} at each node, real and imaginary by turns */
    Quad *radii, *heights; /* of the nodes, with zeros after them */
} FarField;

size_t bs_rings_far_size(const Boundary *boundary, size_t block, double reach)
{
    const double phase = 0.5 * reach * boundary->diameter;
    return 2 * (size_t)ceil(0.5 * fmax(phase + 2.0 * cbrt(phase) + 2.0, (double)block + 3.0));
}

/* The values, and the slopes for one interval. */
static void bessel_at(size_t order, double x, Quad ends[2])
{
    const double n = (double)order;
    const double value = jn((int)order, x);
    const double slope = x > 0.0 ? n / x * value - jn((int)order + 1, x) : (order == 1 ? 0.5 : 0.0);
    const double at_zero = order == 0 ? -0.5 : order == 2 ? 0.25 : 0.0;
    const double bend = x > 0.0 ? (n * n / (x * x) - 1.0) * value - slope / x : at_zero;
    ends[0] = (Quad){(float)value, (float)value, (float)slope, (float)slope};
    ends[1] = (Quad){(float)slope, (float)slope, (float)bend, (float)bend} / (float)table_density;
}

static BesselCubic *tabulate(size_t order, double reach, Arena *arena)
{
    const size_t count = (size_t)(reach * table_density) + 2;
    BesselCubic *table = BS_NEW(arena, BesselCubic, count);
    Quad to[2];
    bessel_at(order, 0.0, to);
    for (size_t i = 0; table && i < count; i++) {
        const Quad from[2] = {to[0], to[1]};
        bessel_at(order, (double)(i + 1) / table_density, to);
        const Quad rise = to[0] - from[0];
        table[i] = (BesselCubic){{from[0], from[1], 3.0F * rise - 2.0F * from[1] - to[1],
                                  from[1] + to[1] - 2.0F * rise}};
    }
    return table;
}

static void weigh(const FarField *self, const float complex *jump)
{
    const Rings *rings = self->rings;
    bs_rings_spread(rings, self->block, jump, self->coefficients);
    for (size_t p = 0; p < BS_RING_NODES * rings->mesh.element_count; p++) {
        const RingNode *node = &rings->nodes[p];
        const float complex *own =
            self->coefficients + rings->mesh.elements[p / BS_RING_NODES].first;
        float complex mu = 0.0F;
        for (size_t k = 0; k < BS_RING_ORDER; k++) {
            mu += node->values[k] * own[k];
        }
        self->strengths[p] = (float)node->r * (Quad){node->dr, node->dr, node->dz, node->dz} *
                             (Quad){crealf(mu), cimagf(mu), crealf(mu), cimagf(mu)};
    }
}

/* The integrals in a direction and in its mirror image. */
static void integrate(const FarField *self, double wavenumber, double cosine,
                      double complex pair[2])
{
    const double sine = sqrt(1.0 - cosine * cosine);
    const float across = (float)(wavenumber * sine * table_density);
    const float along = (float)(wavenumber * cosine);
    Quad even = {0};
    Quad odd = {0};
    for (size_t q = 0; q < bs_quads_for(BS_RING_NODES * self->rings->mesh.element_count); q++) {
        const QuadPhase phase = bs_quad_phase(along * self->heights[q]);
        const Quad places = across * self->radii[q];
#pragma GCC unroll 4
        for (size_t lane = 0; lane < BS_QUAD; lane++) {
            const int interval = (int)places[lane];
            const float t = places[lane] - (float)interval;
            const Quad *powers = self->bessel[interval].powers;
            const Quad term = self->strengths[BS_QUAD * q + lane] *
                              (powers[0] + t * (powers[1] + t * (powers[2] + t * powers[3])));
            even += phase.cosine[lane] * term;
            odd += phase.sine[lane] * term;
        }
    }
    for (size_t side = 0; side < 2; side++) {
        const float sign = side ? -1.0F : 1.0F;
        const Quad turned = even + sign * (Quad){-odd[1], odd[0], -odd[3], odd[2]};
        pair[side] = (double)sign * cosine * bs_complex((double)turned[0], (double)turned[1]) +
                     sine * bs_complex(-(double)turned[3], (double)turned[2]);
    }
}

static void radiate(const FarField *self, const BoundaryField *field, double complex *amplitudes)
{
    const double complex powers_of_i[4] = {1.0, bs_complex(0.0, 1.0), -1.0, bs_complex(0.0, -1.0)};
    const double round = self->block == 0 ? 2.0 * M_PI : M_PI;
    const double scale = 0.25 * BS_AIR_DENSITY * round * pow(field->wavenumber, 3);
    weigh(self, field->jump);
    for (size_t d = 0; d < self->directions / 2; d++) {
        double complex pair[2];
        integrate(self, field->wavenumber, self->rule[d].at, pair);
        const double complex factor =
            sqrt(scale * self->rule[d].weight) * powers_of_i[(self->block + 1) % 4];
        amplitudes[d] = factor * pair[0];
        amplitudes[self->directions - 1 - d] = factor * pair[1];
    }
}

bool bs_rings_far_fields(const Boundary *boundary, double reach, const BoundaryField *fields,
                         size_t count, double complex *amplitudes, Error *error)
{
    if (count == 0) {
        return true;
    }
    const Rings *rings = (const Rings *)boundary;
    const size_t nodes = BS_RING_NODES * rings->mesh.element_count;
    double highest = 0.0;
    for (size_t f = 0; f < count; f++) {
        highest = fmax(highest, fields[f].wavenumber);
    }
    Arena scratch = {0};
    const size_t directions = bs_rings_far_size(boundary, fields->block, reach);
    const FarField self = {.rings = rings,
                           .block = fields->block,
                           .directions = directions,
                           .rule = BS_NEW(&scratch, QuadraturePoint, directions),
                           .bessel = tabulate(fields->block, highest * rings->radius, &scratch),
                           .coefficients =
                               BS_NEW(&scratch, float complex, rings->mesh.spline_count),
                           .strengths = BS_NEW(&scratch, Quad, nodes + BS_QUAD),
                           .radii = BS_NEW(&scratch, Quad, bs_quads_for(nodes)),
                           .heights = BS_NEW(&scratch, Quad, bs_quads_for(nodes))};
    const bool ok = bs_arena_ok(&scratch, error);
    if (ok) {
        bs_gauss_rule(directions, self.rule);
    }
    for (size_t p = 0; ok && p < nodes; p++) {
        self.radii[p / BS_QUAD][p % BS_QUAD] = (float)rings->nodes[p].r;
        self.heights[p / BS_QUAD][p % BS_QUAD] = (float)rings->nodes[p].z;
    }
    for (size_t f = 0; ok && f < count; f++) {
        radiate(&self, &fields[f], amplitudes + f * directions);
    }
    bs_arena_free(&scratch);
    return ok;
}
