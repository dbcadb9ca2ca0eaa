/* A coupling's force: from the modes to the kernels' complex amplitudes, and back. */
#include "solver/continuum/coupling.h"

#include <string.h>

typedef struct {
    float real, imaginary;
} Amplitude;

static inline Amplitude turned(Amplitude a, const ModePair *pair, float sense)
{
    const float sine = sense * pair->turn[1];
    return (Amplitude){a.real * pair->turn[0] - a.imaginary * sine,
                       a.real * sine + a.imaginary * pair->turn[0]};
}

/* A profile's two modes have the complex amplitude (first - i second) exp(i turn). */
static inline void gather(const Coupling *coupling, const float *x, const float *gains,
                          float *const values[2])
{
    const ModePair *pairs = coupling->pairs;
    float *real = values[0];
    float *imaginary = values[1];
    for (size_t i = 0, count = coupling->pair_count, turns = coupling->turned_count; i < count;
         i++) {
        const uint32_t *modes = pairs[i].modes;
        Amplitude own = {x[modes[0]], -x[modes[1]]};
        if (gains) {
            own = (Amplitude){gains[modes[0]] * own.real, gains[modes[1]] * own.imaginary};
        }
        own = i < turns ? turned(own, &pairs[i], 1.0F) : own;
        real[i] = own.real;
        imaginary[i] = own.imaginary;
    }
}

static inline void add_to_modes(const ModePair *pair, float weight, Amplitude a, float *modes)
{
    modes[pair->modes[0]] += weight * a.real;
    modes[pair->modes[1]] -= weight * a.imaginary;
}

/* The transpose. Only the harmonics that have stresses have an A e. */
static void scatter(const Coupling *coupling, CouplingWeight weight, CouplingForce force)
{
    const RingCoupling *rings = &coupling->rings;
    const HarmonicMatrix *last = &rings->turns.harmonics[rings->stresses.harmonic_count - 1];
    const size_t count = coupling->pair_count;
    for (size_t part = 0; part < 2; part++) {
        const size_t mixed = last->first + last->vectors;
        memset(rings->mixed[part] + mixed, 0, (count - mixed) * sizeof(float));
    }
    const ModePair *pairs = coupling->pairs;
    const float *const mixed[2] = {rings->mixed[0], rings->mixed[1]};
    const float *const results[2] = {rings->turns.results[0], rings->turns.results[1]};
    const float together = weight.mixing ? 0.0F : 1.0F;
    for (size_t i = 0, turns = coupling->turned_count; i < count; i++) {
        const Amplitude own = {results[0][pairs[i].result] + together * mixed[0][i],
                               results[1][pairs[i].result] + together * mixed[1][i]};
        add_to_modes(&pairs[i], weight.whole, i < turns ? turned(own, &pairs[i], -1.0F) : own,
                     force.gradient);
    }
    for (size_t i = 0; weight.mixing && i < count; i++) {
        const Amplitude own = turned((Amplitude){mixed[0][i], mixed[1][i]}, &pairs[i], -1.0F);
        add_to_modes(&pairs[i], weight.whole,
                     (Amplitude){weight.mixing[pairs[i].modes[0]] * own.real,
                                 weight.mixing[pairs[i].modes[1]] * own.imaginary},
                     force.gradient);
    }
    for (size_t i = 0; force.driving && i < coupling->driven_count; i++) {
        const ModePair *pair = &coupling->driven[i];
        const Amplitude own = {results[0][pair->result], results[1][pair->result]};
        add_to_modes(pair, weight.whole, turned(own, pair, -1.0F), force.driving);
    }
}

static CouplingReading reading_of(const Coupling *coupling)
{
    const Material *material = &coupling->body->base.continuum->material;
    CouplingReading reading = {0};
    for (size_t ring = 0; ring < coupling->grid.count; ring++) {
        const RingBlock *block = &coupling->grid.blocks[ring / BS_BLOCK];
        const MeridianPoint *at = &coupling->grid.rings[ring].point;
        const size_t lane = ring % BS_BLOCK;
        const double area = bs_ring_point_area(&coupling->grid, ring);
        const double stretch =
            ((1.0 - material->poisson) * sqrt((double)block->sums[lane]) +
             (1.0 + material->poisson) * sqrt((double)block->differences[lane])) /
            (2.0 * area * material->young * at->thickness);
        reading.slope += area * (double)block->slopes[lane];
        if (stretch > reading.stretch) {
            reading.stretch = stretch;
            reading.stretched = at->middle;
        }
    }
    reading.slope = sqrt(reading.slope / coupling->body->base.area);
    return reading;
}

void bs_coupling_force(const Coupling *coupling, const Kernels *kernels, const float *x,
                       CouplingWeight weight, CouplingForce force, CouplingReading *reading)
{
    RingCoupling rings = coupling->rings;
    gather(coupling, x, NULL, rings.turns.values);
    if (weight.mixing) {
        gather(coupling, x, weight.mixing, rings.unmixed);
    } else {
        rings.unmixed[0] = rings.turns.values[0];
        rings.unmixed[1] = rings.turns.values[1];
    }
    (kernels ? kernels->couple_rings : bs_couple_rings_plainly)(&rings, reading != NULL);
    if (force.gradient) {
        scatter(coupling, weight, force);
    }
    if (reading) {
        *reading = reading_of(coupling);
    }
}

/* x' A e + |e|^2 / 2, from e and e + A' x. */
double bs_coupling_energy(const Coupling *coupling)
{
    const RingFields *stresses = &coupling->rings.stresses;
    double energy = 0.0;
    for (size_t part = 0; part < 2; part++) {
        for (size_t s = 0; s < coupling->stress_count; s++) {
            const double strain = (double)stresses->results[part][s];
            energy += strain * ((double)stresses->values[part][s] - 0.5 * strain);
        }
    }
    return energy;
}
