/* The smooth part of the operator: that of (cos x - 1 + x^2 / 2 + i (x - sin x)) / (4 pi R), where
 * x = k R.
 *
 * It takes Gauss's rule along the section and the midpoint rule round the axis. Rings that are
 * narrow or far apart share few harmonics, and need few angles. Pairs of elements that need equally
 * many are transformed together, as one product of matrices. */
#include "acoustics/rings/maue.h"
#include "base/lapack.h"

enum {
    NODE_PAIRS = BS_RING_NODES * BS_RING_NODES,
    BATCH = 16, /* of pairs of elements */
};

/* Harmonics that have fallen by this many nepers are left out. */
static const double negligible = 9.0;

typedef struct {
    size_t row, column; /* elements */
    size_t ends[2];     /* of the Quads of harmonics in its real and imaginary parts */
    size_t angle_quads;
} ElementPair;

typedef struct {
    const Rings *rings;
    double wavenumber;
    size_t first, end; /* of the Quads of harmonics */
    size_t rows;       /* of harmonics, with one more at each end */
    size_t angle_quads;
    Quad *chords;   /* 4 sin^2(phi / 2) */
    float *cosines; /* a column for each angle, with its weight */
    Quad *samples;  /* the real part and then the imaginary, for each pair of nodes in a batch */
    float *harmonics;
} Transform;

static double widest_of(const RingNode *nodes)
{
    return fmax(nodes[0].r, nodes[BS_RING_NODES - 1].r);
}

/* Harmonics travel round the narrower ring up to k r, and die away across the gap beyond that. Near
 * rings share them all, but the kernel's aliases are weak enough from a little over 2 k r. */
static ElementPair pair_of(const Transform *self, size_t row, size_t column)
{
    const RingElement *elements = self->rings->mesh.elements;
    const RingNode *a = self->rings->nodes + row * BS_RING_NODES;
    const RingNode *b = self->rings->nodes + column * BS_RING_NODES;
    const size_t middle = BS_RING_NODES / 2;
    const double lengths =
        elements[row].to - elements[row].from + elements[column].to - elements[column].from;
    const double gap =
        bs_length((Vec3){a[middle].r - b[middle].r, 0.0, a[middle].z - b[middle].z}) -
        0.5 * lengths;
    const double eta = 2.0 * asinh(0.5 * fmax(gap, 0.0) / sqrt(widest_of(a) * widest_of(b)));
    const double round = self->wavenumber * fmin(widest_of(a), widest_of(b));
    const double travelling = round + 5.0 * cbrt(round) + 3.0;
    const double shared = sqrt(travelling * travelling + pow(negligible / fmax(eta, 1e-6), 2));
    const double wanted = (double)(BS_QUAD * self->end);
    const double kept = fmin(shared, wanted);
    const double band = kept + fmin(shared, 2.2 * round + 12.0) + 2.0;
    return (ElementPair){
        row,
        column,
        {bs_quads_for((size_t)kept), bs_quads_for((size_t)fmin(travelling, wanted))},
        bs_quads_for((size_t)(0.5 * band))};
}

static void set_angles(Transform *self, size_t angle_quads)
{
    const size_t angles = BS_QUAD * angle_quads;
    self->angle_quads = angle_quads;
    for (size_t a = 0; a < angles; a++) {
        const double phi = M_PI * ((double)a + 0.5) / (double)angles;
        const double first = cos(phi);
        self->chords[a / BS_QUAD][a % BS_QUAD] = (float)(2.0 - 2.0 * first);
        double own = cos(((double)(BS_QUAD * self->first) - 1.0) * phi) * 0.5 / (double)angles;
        double above = cos((double)(BS_QUAD * self->first) * phi) * 0.5 / (double)angles;
        for (size_t row = 0; row < self->rows; row++) {
            self->cosines[a * self->rows + row] = (float)own;
            const double next = 2.0 * first * above - own;
            own = above;
            above = next;
        }
    }
}

static void sample(const Transform *self, const RingNode *row, const RingNode *column,
                   Quad *samples)
{
    const double dr = row->r - column->r;
    const double dz = row->z - column->z;
    const float square = (float)(dr * dr + dz * dz);
    const float product = (float)(row->r * column->r);
    const float wavenumber = (float)self->wavenumber;
    for (size_t a = 0; a < self->angle_quads; a++) {
        const Quad distance = bs_quad_sqrt(square + product * self->chords[a]);
        const Quad inverse = 1.0F / distance;
        const QuadPhase phase = bs_quad_phase(wavenumber * distance);
        samples[a] = phase.cosine_rest * inverse;
        samples[self->angle_quads + a] = phase.sine_rest * inverse;
    }
}

static void add_pair(const Transform *self, const ElementPair *pair, const float *harmonics)
{
    const Rings *rings = self->rings;
    Quad *const parts[2] = {rings->matrices.real, rings->matrices.imaginary};
    const float share = pair->row == pair->column ? 0.5F : 1.0F;
    for (size_t p = 0; p < BS_RING_NODES; p++) {
        const NodePairs nodes = {&rings->nodes[pair->row * BS_RING_NODES + p],
                                 &rings->nodes[pair->column * BS_RING_NODES], BS_RING_NODES,
                                 rings->mesh.elements[pair->row].first,
                                 rings->mesh.elements[pair->column].first};
        for (size_t part = 0; part < 2; part++) {
            const RingKernel kernel = {
                .values = harmonics + (2 * p * BS_RING_NODES + part) * self->rows,
                .stride = 2 * self->rows,
                .first = self->first,
                .end = pair->ends[part],
                .curl = share,
                .normal = -share * (float)self->wavenumber * (float)self->wavenumber};
            bs_maue_add(parts[part], rings->mesh.spline_count, &nodes, &kernel);
        }
    }
}

static void add_batch(const Transform *self, const ElementPair *batch, size_t count)
{
    const RingNode *nodes = self->rings->nodes;
    size_t end = self->first;
    for (size_t i = 0; i < count * NODE_PAIRS; i++) {
        const ElementPair *pair = &batch[i / NODE_PAIRS];
        sample(self, &nodes[pair->row * BS_RING_NODES + i % NODE_PAIRS / BS_RING_NODES],
               &nodes[pair->column * BS_RING_NODES + i % BS_RING_NODES],
               self->samples + 2 * i * self->angle_quads);
        end = pair->ends[0] > end ? pair->ends[0] : end;
    }
    const int angles = (int)(BS_QUAD * self->angle_quads);
    cblas_sgemm(CblasColMajor, CblasNoTrans, CblasNoTrans, (int)(BS_QUAD * (end - self->first) + 2),
                (int)(2 * count * NODE_PAIRS), angles, 1.0F, self->cosines, (int)self->rows,
                (const float *)self->samples, angles, 0.0F, self->harmonics, (int)self->rows);
    for (size_t i = 0; i < count; i++) {
        add_pair(self, &batch[i], self->harmonics + 2 * i * NODE_PAIRS * self->rows);
    }
}

static void add_pairs(Transform *self, const ElementPair *pairs, size_t count, size_t angle_quads)
{
    ElementPair batch[BATCH];
    size_t held = 0;
    for (size_t i = 0; i < count; i++) {
        if (pairs[i].angle_quads == angle_quads && pairs[i].ends[0] > self->first) {
            batch[held++] = pairs[i];
        }
        if (held == BATCH || (held > 0 && i + 1 == count)) {
            if (self->angle_quads != angle_quads) {
                set_angles(self, angle_quads);
            }
            add_batch(self, batch, held);
            held = 0;
        }
    }
}

bool bs_maue_smooth(const Rings *rings, double wavenumber, size_t first, size_t end, Error *error)
{
    Arena scratch = {0};
    Transform self = {.rings = rings,
                      .wavenumber = wavenumber,
                      .first = first,
                      .end = end,
                      .rows = BS_QUAD * (end - first) + 2};
    const size_t elements = rings->mesh.element_count;
    ElementPair *pairs = BS_NEW(&scratch, ElementPair, elements * (elements + 1) / 2);
    size_t count = 0;
    size_t most = 0;
    for (size_t row = 0; pairs && row < elements; row++) {
        for (size_t column = 0; column <= row; column++, count++) {
            pairs[count] = pair_of(&self, row, column);
            most = pairs[count].angle_quads > most ? pairs[count].angle_quads : most;
        }
    }
    self.chords = BS_NEW(&scratch, Quad, most);
    self.cosines = BS_NEW(&scratch, float, BS_QUAD *most *self.rows);
    self.samples = BS_NEW(&scratch, Quad, 2 * most * BATCH * NODE_PAIRS);
    self.harmonics = BS_NEW(&scratch, float, 2 * self.rows * BATCH * NODE_PAIRS);
    const bool ok = bs_arena_ok(&scratch, error);
    for (size_t angle_quads = 1; ok && angle_quads <= most; angle_quads++) {
        add_pairs(&self, pairs, count, angle_quads);
    }
    bs_arena_free(&scratch);
    return ok;
}
