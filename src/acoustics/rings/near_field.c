/* The pressure at a point, which is the double-layer potential of the jump:
 *
 *     p = density integral of mu (1 + i k R) exp(-i k R) normal . (point - y) / (4 pi R^3)
 *
 * Each spline's potential is smooth in k once the common delay is taken out. So it is found at
 * Chebyshev's points in each band of k that has fields, and interpolated. */
#include "acoustics/rings/rings.h"
#include "base/lapack.h"
#include "base/quadrature.h"

enum {
    BAND_POINTS = 16,
    BAND_QUADS = 2 * BAND_POINTS / BS_QUAD, /* the real parts, and then the imaginary */
    ALONG_POINTS = 4,
    ROUND_POINTS = 8,
    DEEPEST = 16,
};

/* A band's width times the half range of the distances. The error is then near a float's. */
static const double band_phase = 10.0;
/* Radians of the fastest wave round the axis that one of Gauss's rules may hold. */
static const double round_phase = 10.0;

typedef struct {
    const Rings *rings;
    double out, height; /* the point's r and z */
    double middle;      /* the distance whose delay is taken out */
    double width;       /* of a band */
    QuadraturePoint along[ALONG_POINTS], round[ROUND_POINTS];

    /* Of the band in hand. */
    double top;
    size_t harmonics;
    double wavenumbers[BAND_POINTS];
    QuadraturePoint *angles;
    float *cosines;     /* a column for each angle */
    size_t even_angles; /* how many they hold, if those are evenly spaced; otherwise 0 */
    Quad *samples;      /* BAND_QUADS for each angle */
    Quad *ring;         /* and for each harmonic */
    Quad *table;        /* and for each harmonic of each spline */
} Receiver;

static double fastest_wave(const Receiver *self, double r)
{
    return (double)self->harmonics + self->top * fmin(r, self->out);
}

static size_t most_angles(const Receiver *self)
{
    const double widest = fmax(self->rings->radius, 0.5 * self->rings->base.diameter);
    return ROUND_POINTS * (DEEPEST + 4 + (size_t)(M_PI * fastest_wave(self, widest) / round_phase));
}

/* A rule from 0 to pi for a kernel with a peak of width `eta` at 0. The midpoint rule is best for a
 * broad peak, and Gauss's on intervals that grow threefold for a narrow one. */
static size_t choose_angles(Receiver *self, double r, double eta, bool *even)
{
    const double fastest = fastest_wave(self, r);
    const double widest = round_phase / fastest;
    const double evenly = 0.5 * (fastest + 4.0 * cbrt(fastest) + 16.0 / eta) + 1.0;
    *even = evenly < ROUND_POINTS * (M_PI / widest + 1.0);
    size_t count = 0;
    if (*even) {
        count = ROUND_POINTS * (size_t)ceil(evenly / ROUND_POINTS);
        for (size_t a = 0; a < count; a++) {
            const double step = M_PI / (double)count;
            self->angles[a] = (QuadraturePoint){((double)a + 0.5) * step, step};
        }
        return count;
    }
    for (double from = 0.0; from < M_PI;) {
        const double to = fmin(from + fmin(fmax(2.0 * from, fmax(eta, 1e-7)), widest), M_PI);
        for (size_t q = 0; q < ROUND_POINTS; q++) {
            self->angles[count++] = bs_rule_on(self->round[q], from, to);
        }
        from = to;
    }
    return count;
}

static void fill_cosines(Receiver *self, size_t count)
{
    for (size_t a = 0; a < count; a++) {
        const double first = cos(self->angles[a].at);
        double below = first;
        double own = 1.0;
        for (size_t n = 0; n < self->harmonics; n++) {
            self->cosines[a * self->harmonics + n] = (float)own;
            const double above = 2.0 * first * own - below;
            below = own;
            own = above;
        }
    }
}

static void sample_ring(Receiver *self, const RingNode *node, size_t count)
{
    const double dr = self->out - node->r;
    const double dz = self->height - node->z;
    Quad wavenumbers[BAND_QUADS / 2];
    for (size_t j = 0; j < BAND_POINTS; j++) {
        wavenumbers[j / BS_QUAD][j % BS_QUAD] = (float)self->wavenumbers[j];
    }
    for (size_t a = 0; a < count; a++) {
        const double sag = 2.0 * self->out * pow(sin(0.5 * self->angles[a].at), 2);
        const double distance = sqrt(dr * dr + dz * dz + 2.0 * node->r * sag);
        const double facing = (double)node->dr * dz - (double)node->dz * (dr - sag);
        const float size = (float)(self->angles[a].weight * node->r * facing /
                                   (2.0 * M_PI * distance * distance * distance));
        Quad *samples = self->samples + a * BAND_QUADS;
        for (size_t j = 0; j < BAND_QUADS / 2; j++) {
            const Quad x = wavenumbers[j] * (float)distance;
            const QuadPhase lag = bs_quad_phase(wavenumbers[j] * (float)(distance - self->middle));
            samples[j] = size * (lag.cosine + x * lag.sine);
            samples[BAND_QUADS / 2 + j] = size * (x * lag.cosine - lag.sine);
        }
    }
}

static void add_ring(Receiver *self, const RingNode *node, size_t first)
{
    const double gap = hypot(self->out - node->r, self->height - node->z);
    const double eta = 2.0 * asinh(0.5 * gap / sqrt(fmax(node->r * self->out, 1e-30)));
    bool even = false;
    const size_t count = choose_angles(self, node->r, eta, &even);
    if (!even || count != self->even_angles) {
        fill_cosines(self, count);
    }
    self->even_angles = even ? count : 0;
    sample_ring(self, node, count);
    cblas_sgemm(CblasColMajor, CblasNoTrans, CblasTrans, 2 * BAND_POINTS, (int)self->harmonics,
                (int)count, 1.0F, (const float *)self->samples, 2 * BAND_POINTS, self->cosines,
                (int)self->harmonics, 0.0F, (float *)self->ring, 2 * BAND_POINTS);
    const size_t length = self->harmonics * BAND_QUADS;
    for (size_t k = 0; k < BS_RING_ORDER; k++) {
        const float value = node->values[k];
        Quad *table = self->table + (first + k) * length;
        for (size_t i = 0; i < length; i++) {
            table[i] += value * self->ring[i];
        }
    }
}

/* Each interval is halved until it is shorter than half its distance from the point. */
static void add_element(Receiver *self, const RingElement *element)
{
    const RingMesh *mesh = &self->rings->mesh;
    const Vec3 point = {self->out, 0.0, self->height};
    const double least = ldexp(element->to - element->from, -DEEPEST);
    for (double from = element->from; from < element->to;) {
        double to = element->to;
        while (
            to - from > least &&
            2.0 * (to - from) >
                bs_length(bs_sub(bs_ring_point(mesh, element, 0.5 * (from + to)).place, point))) {
            to = 0.5 * (from + to);
        }
        for (size_t q = 0; q < ALONG_POINTS; q++) {
            const QuadraturePoint at = bs_rule_on(self->along[q], from, to);
            const RingNode node = bs_ring_node(mesh, element, at.at, at.weight);
            add_ring(self, &node, element->first);
        }
        from = to;
    }
}

static bool tabulate(Receiver *self, size_t band, Arena *arena, Error *error)
{
    const RingMesh *mesh = &self->rings->mesh;
    self->top = (double)(band + 1) * self->width;
    for (size_t j = 0; j < BAND_POINTS; j++) {
        self->wavenumbers[j] =
            self->width * ((double)band + 0.5 - 0.5 * cos(M_PI * (double)j / (BAND_POINTS - 1)));
    }
    const size_t angles = most_angles(self);
    self->even_angles = 0;
    self->angles = BS_NEW(arena, QuadraturePoint, angles);
    self->cosines = BS_NEW(arena, float, angles * self->harmonics);
    self->samples = BS_NEW(arena, Quad, angles * BAND_QUADS);
    self->ring = BS_NEW(arena, Quad, self->harmonics * BAND_QUADS);
    self->table = BS_NEW(arena, Quad, mesh->spline_count * self->harmonics * BAND_QUADS);
    for (size_t e = 0; e < mesh->element_count && !arena->failed; e++) {
        add_element(self, &mesh->elements[e]);
    }
    return bs_arena_ok(arena, error);
}

/* By the barycentric formula. */
static void interpolate(const Receiver *self, double wavenumber, Quad weights[BAND_QUADS / 2])
{
    double terms[BAND_POINTS];
    double sum = 0.0;
    for (size_t j = 0; j < BAND_POINTS; j++) {
        const double offset = wavenumber - self->wavenumbers[j];
        terms[j] = (j % 2 ? -1.0 : 1.0) * (j % (BAND_POINTS - 1) ? 1.0 : 0.5) /
                   (offset != 0.0 ? offset : 1e-15 * self->width);
        sum += terms[j];
    }
    for (size_t j = 0; j < BAND_POINTS; j++) {
        weights[j / BS_QUAD][j % BS_QUAD] = (float)(terms[j] / sum);
    }
}

static double complex pressure_of(const Receiver *self, const BoundaryField *field,
                                  float complex *coefficients)
{
    Quad weights[BAND_QUADS / 2];
    interpolate(self, field->wavenumber, weights);
    bs_rings_spread(self->rings, field->block, field->jump, coefficients);
    Quad real = {0};
    Quad imaginary = {0};
    for (size_t i = 0; i < self->rings->mesh.spline_count; i++) {
        const Quad *table = self->table + (i * self->harmonics + field->block) * BAND_QUADS;
        Quad parts[2] = {0};
        for (size_t j = 0; j < BAND_QUADS / 2; j++) {
            parts[0] += weights[j] * table[j];
            parts[1] += weights[j] * table[BAND_QUADS / 2 + j];
        }
        real += crealf(coefficients[i]) * parts[0] - cimagf(coefficients[i]) * parts[1];
        imaginary += crealf(coefficients[i]) * parts[1] + cimagf(coefficients[i]) * parts[0];
    }
    double complex sum = 0.0;
    for (size_t lane = 0; lane < BS_QUAD; lane++) {
        sum += bs_complex((double)real[lane], (double)imaginary[lane]);
    }
    return BS_AIR_DENSITY * sum * cexp(bs_complex(0.0, -field->wavenumber * self->middle));
}

static size_t band_of(const Receiver *self, const BoundaryField *field)
{
    return (size_t)(field->wavenumber / self->width);
}

static Receiver receiver_at(const Rings *rings, Vec3 inside)
{
    Receiver self = {.rings = rings, .out = hypot(inside.x, inside.y), .height = inside.z};
    double nearest = HUGE_VAL;
    double farthest = 0.0;
    for (size_t p = 0; p < BS_RING_NODES * rings->mesh.element_count; p++) {
        const RingNode *node = &rings->nodes[p];
        nearest = fmin(nearest, hypot(self.out - node->r, self.height - node->z));
        farthest = fmax(farthest, hypot(self.out + node->r, self.height - node->z));
    }
    self.middle = 0.5 * (nearest + farthest);
    self.width = band_phase / fmax(0.5 * (farthest - nearest), 0.25 * rings->base.diameter);
    bs_gauss_rule(ALONG_POINTS, self.along);
    bs_gauss_rule(ROUND_POINTS, self.round);
    return self;
}

bool bs_rings_receive(const Boundary *boundary, Vec3 point, const BoundaryField *fields,
                      size_t count, double complex (*pressures)[2], Error *error)
{
    const Rings *rings = (const Rings *)boundary;
    const Vec3 inside = bs_frame_inside(&rings->frame, point);
    const double theta = atan2(inside.y, inside.x);
    Receiver self = receiver_at(rings, inside);
    bool ok = true;
    for (size_t band = 0, left = count; ok && left > 0; band++) {
        self.harmonics = 0;
        for (const BoundaryField *field = fields; field < fields + count; field++) {
            if (band_of(&self, field) == band && field->block >= self.harmonics) {
                self.harmonics = field->block + 1;
            }
        }
        Arena scratch = {0};
        float complex *coefficients = BS_NEW(&scratch, float complex, rings->mesh.spline_count);
        ok = self.harmonics == 0 || tabulate(&self, band, &scratch, error);
        for (size_t f = 0; ok && f < count; f++) {
            if (band_of(&self, &fields[f]) == band) {
                const double complex pressure = pressure_of(&self, &fields[f], coefficients);
                pressures[f][0] = pressure * cos((double)fields[f].block * theta);
                pressures[f][1] = pressure * sin((double)fields[f].block * theta);
                left--;
            }
        }
        bs_arena_free(&scratch);
    }
    return ok;
}
