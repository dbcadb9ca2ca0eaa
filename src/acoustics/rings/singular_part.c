/* The singular part of the operator: that of the kernel (1 / R - k^2 R / 2) / (4 pi).
 *
 * Round a ring, the harmonics of 1 / R are the toroidal functions Q(m - 1/2), which start from the
 * complete elliptic integrals and obey Legendre's recurrence. Along the section they have a
 * logarithmic singularity, so neighbouring elements get rules that crowd towards it. */
#include "acoustics/rings/maue.h"
#include "base/quadrature.h"

enum { OUTER_POINTS = 6, CORE_POINTS = 8, MOST_POINTS = 20, MOST_COLUMNS = 4 * MOST_POINTS };

/* Elements are neighbours within this many of the longer one's length. */
static const double neighbourhood = 1.3;
/* Harmonics that have fallen by this many nepers are zero. */
static const double negligible = 22.0;

typedef struct {
    const Rings *rings;
    Quad **powers;
    size_t quads, stride;
    QuadraturePoint rules[MOST_POINTS + 1][MOST_POINTS]; /* by their number of points */
    double *toroidal;
    double *factors;           /* 1 / (m - 1/2) */
    float *inverse, *distance; /* the harmonics of 1 / R and of R, for each column */
    RingNode columns[MOST_COLUMNS];
    size_t column_count;
} Integrator;

/* The first two harmonics of 1 / (4 pi R), by the arithmetic-geometric mean of the extreme
 * distances. The second's sum leaves out its first term, which cancels. */
static void first_harmonics(double nearest, double farthest, double swing, double harmonics[2])
{
    double a = farthest;
    double b = nearest;
    double c = swing / (a + b);
    double sum = 0.0;
    double weight = 1.0;
    for (size_t step = 0; step < 16 && a - b > 1e-15 * a; step++) {
        const double mean = 0.5 * (a + b);
        b = sqrt(a * b);
        a = mean;
        sum += weight * c * c;
        weight *= 2.0;
        c = 0.5 * (a - b);
    }
    harmonics[0] = 0.5 / a;
    harmonics[1] = harmonics[0] * sum / swing;
}

/* Writes harmonics 0 to `last`, where R^2 = swing (chi - cos phi). They fall as exp(-m eta). The
 * recurrence is stable downwards (Miller's algorithm), and will do upwards while they fall little.
 */
static void toroidal(const Integrator *self, double gap, double swing, size_t last)
{
    double *g = self->toroidal;
    const double chi = 1.0 + gap * gap / swing;
    const double farthest = sqrt(gap * gap + 2.0 * swing);
    const double eta = log(chi + gap * farthest / swing);
    first_harmonics(gap, farthest, swing, g);
    if (eta * (double)last < 7.0) {
        for (size_t m = 1; m < last; m++) {
            const double order = (double)m;
            g[m + 1] = (2.0 * order * chi * g[m] - (order - 0.5) * g[m - 1]) * self->factors[m + 1];
        }
        return;
    }
    const double first = g[0];
    const size_t kept = (size_t)fmin(negligible / eta + 2.0, (double)last);
    const size_t start = kept + 1 + (size_t)(9.0 / eta);
    g[start + 1] = 0.0;
    g[start] = 1.0;
    for (size_t m = start; m > 0; m--) {
        const double factor = self->factors[m];
        g[m - 1] = (2.0 + factor) * chi * g[m] - (1.0 + factor) * g[m + 1];
    }
    const double scale = first / g[0];
    for (size_t m = 0; m <= last; m++) {
        g[m] = m <= kept ? scale * g[m] : 0.0;
    }
}

static void fill_kernels(Integrator *self, const RingNode *row, const RingNode *column,
                         size_t index)
{
    const double swing = 2.0 * row->r * column->r;
    const double dr = row->r - column->r;
    const double dz = row->z - column->z;
    const double square = fmax(dr * dr + dz * dz, 1e-24 * swing);
    const size_t last = BS_QUAD * self->quads;
    toroidal(self, sqrt(square), swing, last + 1);
    const double *g = self->toroidal;
    float *inverse = self->inverse + index * self->stride + 1;
    float *distance = self->distance + index * self->stride + 1;
    inverse[0] = (float)g[0];
    distance[0] = (float)((square + swing) * g[0] - swing * g[1]);
    for (size_t m = 1; m <= last; m++) {
        inverse[m] = (float)g[m];
        distance[m] = (float)((square + swing) * g[m] - 0.5 * swing * (g[m - 1] + g[m + 1]));
    }
    inverse[-1] = inverse[1];
    distance[-1] = distance[1];
}

static void add_pairs(Integrator *self, const NodePairs *pairs, float share)
{
    for (size_t c = 0; c < pairs->column_count; c++) {
        fill_kernels(self, pairs->row, &pairs->columns[c], c);
    }
    const struct {
        size_t power;
        const float *values;
        float curl, normal;
    } terms[] = {{0, self->inverse, 1.0F, 0.0F},
                 {1, self->inverse, 0.0F, -1.0F},
                 {1, self->distance, -0.5F, 0.0F},
                 {2, self->distance, 0.0F, 0.5F}};
    for (size_t t = 0; t < BS_COUNT_OF(terms); t++) {
        const RingKernel kernel = {terms[t].values, self->stride,          0,
                                   self->quads,     share * terms[t].curl, share * terms[t].normal};
        bs_maue_add(self->powers[terms[t].power], self->rings->mesh.spline_count, pairs, &kernel);
    }
}

/* Adds the nodes at s + `direction` x, for x from `from` to `to`, by the substitution
 * x = scale sinh(v), which spreads out a peak of that width at s. */
static void add_stretch(Integrator *self, const RingElement *element, double s, double direction,
                        double from, double to, double scale)
{
    const double ends[2] = {asinh(from / scale), asinh(to / scale)};
    const size_t count = (size_t)fmin(4.5 + 1.6 * (ends[1] - ends[0]), MOST_POINTS);
    for (size_t q = 0; q < count; q++) {
        const QuadraturePoint at = bs_rule_on(self->rules[count][q], ends[0], ends[1]);
        self->columns[self->column_count++] =
            bs_ring_node(&self->rings->mesh, element, s + direction * scale * sinh(at.at),
                         at.weight * scale * cosh(at.at));
    }
}

/* The same for x from 0 to `to`, by x = to v^3, which weakens a logarithm at s. */
static void add_core(Integrator *self, const RingElement *element, double s, double direction,
                     double to)
{
    for (size_t q = 0; q < CORE_POINTS; q++) {
        const QuadraturePoint at = bs_rule_on(self->rules[CORE_POINTS][q], 0.0, 1.0);
        self->columns[self->column_count++] =
            bs_ring_node(&self->rings->mesh, element, s + direction * to * pow(at.at, 3),
                         3.0 * at.weight * to * at.at * at.at);
    }
}

/* A rule on an element for a node whose nearest point there is at s. The highest harmonic's kernel
 * has a core as wide as the radius over its number. */
static void crowd(Integrator *self, const RingElement *element, const RingNode *row, double s,
                  double gap)
{
    const double core = 4.0 * row->r / (double)(self->rings->base.block_count + 4);
    self->column_count = 0;
    for (size_t side = 0; side < 2; side++) {
        const double direction = side ? 1.0 : -1.0;
        const double length = side ? element->to - s : s - element->from;
        const double inner = gap < 1e-4 * fmin(core, length) ? fmin(core, length) : 0.0;
        if (inner > 0.0) {
            add_core(self, element, s, direction, inner);
        }
        if (length > inner) {
            add_stretch(self, element, s, direction, inner, length, fmax(gap, 0.1 * inner));
        }
    }
}

/* The inner integral over all of a node's neighbours is smooth, though that over each is not. So
 * each pair is taken both ways round, with one outer rule. */
static void add_neighbours(Integrator *self, const RingElement *outer, const RingElement *inner)
{
    const RingMesh *mesh = &self->rings->mesh;
    for (size_t q = 0; q < OUTER_POINTS; q++) {
        const QuadraturePoint at = bs_rule_on(self->rules[OUTER_POINTS][q], outer->from, outer->to);
        const RingNode row = bs_ring_node(mesh, outer, at.at, at.weight);
        const Vec3 place = {row.r, 0.0, row.z};
        const double s = inner == outer ? at.at : bs_ring_nearest(mesh, inner, place);
        crowd(self, inner, &row, s, bs_length(bs_sub(bs_ring_point(mesh, inner, s).place, place)));
        const NodePairs pairs = {&row, self->columns, self->column_count, outer->first,
                                 inner->first};
        add_pairs(self, &pairs, 0.5F);
    }
}

static bool are_neighbours(const Rings *rings, size_t a, size_t b)
{
    const RingElement *elements = rings->mesh.elements;
    const double lengths[2] = {elements[a].to - elements[a].from,
                               elements[b].to - elements[b].from};
    const RingNode *first = &rings->nodes[a * BS_RING_NODES + BS_RING_NODES / 2];
    const RingNode *second = &rings->nodes[b * BS_RING_NODES + BS_RING_NODES / 2];
    return hypot(first->r - second->r, first->z - second->z) <
           0.5 * (lengths[0] + lengths[1]) + neighbourhood * fmax(lengths[0], lengths[1]);
}

static void add_elements(Integrator *self, size_t a, size_t b)
{
    const Rings *rings = self->rings;
    const RingElement *elements = rings->mesh.elements;
    if (are_neighbours(rings, a, b)) {
        add_neighbours(self, &elements[a], &elements[b]);
        return;
    }
    for (size_t q = 0; b < a && q < BS_RING_NODES; q++) {
        const NodePairs pairs = {&rings->nodes[a * BS_RING_NODES + q],
                                 &rings->nodes[b * BS_RING_NODES], BS_RING_NODES, elements[a].first,
                                 elements[b].first};
        add_pairs(self, &pairs, 1.0F);
    }
}

bool bs_maue_singular(const Rings *rings, Quad *powers[3], size_t quads, Error *error)
{
    Arena scratch = {0};
    const size_t stride = BS_QUAD * quads + 2;
    const size_t longest = 3 * stride + 4; /* that the recurrence runs */
    Integrator self = {.rings = rings,
                       .powers = powers,
                       .quads = quads,
                       .stride = stride,
                       .toroidal = BS_NEW(&scratch, double, longest),
                       .factors = BS_NEW(&scratch, double, longest),
                       .inverse = BS_NEW(&scratch, float, MOST_COLUMNS *stride),
                       .distance = BS_NEW(&scratch, float, MOST_COLUMNS *stride)};
    const bool ok = bs_arena_ok(&scratch, error);
    for (size_t count = 1; count <= MOST_POINTS; count++) {
        bs_gauss_rule(count, self.rules[count]);
    }
    for (size_t m = 0; ok && m < longest; m++) {
        self.factors[m] = 1.0 / ((double)m - 0.5);
    }
    for (size_t a = 0; ok && a < rings->mesh.element_count; a++) {
        for (size_t b = 0; b < rings->mesh.element_count; b++) {
            add_elements(&self, a, b);
        }
    }
    bs_arena_free(&scratch);
    return ok;
}
