/* One interval of the air's networks; see network.h. */
#include "solver/simd/block_rows.inc"
#include "solver/simd/mode_bank.inc"
#include "solver/simd/network.h"

/* The product is good until the next one. */
INLINE const float *multiply_wide(const NetworkArrays *self, const BlockRows *matrix,
                                  const double *values, size_t count)
{
    float *vector = self->vector;
    for (size_t i = 0; i < count; i += LANES_F32) {
        store_f32(vector + i, NARROW(load(values + i), load(values + i + LANES)));
    }
    multiply_rows(matrix, vector, self->product);
    return self->product;
}

/* The velocity is the second-order backward difference. */
INLINE void find_damping(const NetworkArrays *self)
{
    const NetworkMotion *at = &self->motion;
    const double half_rate = 0.5 / self->interval;
    for (size_t i = 0; i < self->modes + self->oscillators; i += LANES_F32) {
        VecF64 speeds[2];
        UNROLLED
        for (size_t half = 0; half < 2; half++) {
            const size_t k = i + half * LANES;
            const VecF64 increment = load(at->increment + k);
            speeds[half] = half_rate * (3.0 * increment - load(at->earlier + k));
            store(at->earlier + k, increment);
        }
        store_f32(self->vector + i, NARROW(speeds[0], speeds[1]));
    }
    multiply_rows(&self->damping, self->vector, self->damping_forces);
}

static double kick_networks(const NetworkArrays *arrays)
{
    const NetworkArrays self = *arrays;
    const NetworkMotion at = self.motion;
    const double square = self.interval * self.interval;
    find_damping(&self);
    const float *coupled = multiply_wide(&self, &self.couplings, at.strain, self.oscillators);
    VecF64 heat[ROW_VECTORS] = {{0}};
    for (size_t first = 0; first < self.modes; first += BS_BLOCK) {
        UNROLLED
        for (size_t part = 0; part < ROW_VECTORS; part++) {
            const size_t i = first + part * LANES;
            const VecF64 stiffness = load(self.stiffnesses + i);
            const VecF64 drag = load(self.drags + i);
            const VecF64 w_increment = load(at.w_increment + i);
            const VecF64 lag_increment = w_increment - load(at.increment + i);
            const VecF64 drag_force = drag * load(at.weighted_increment + i);
            store(at.w_increment + i,
                  w_increment - square * (stiffness * load(at.lag + i) + drag * lag_increment));
            store(self.drag_forces + i, drag_force);
            store(self.forces + i, stiffness * load(at.weighted_lag + i) + drag_force +
                                       load_wide(coupled + i) - load_wide(self.damping_forces + i));
            heat[part] += drag_force * lag_increment;
        }
    }
    for (size_t k = 0; k < self.oscillators; k += LANES) {
        const size_t slot = self.modes + k;
        store(at.increment + slot,
              load(at.increment + slot) - square * (load(self.omegas + k) * load(at.strain + k) +
                                                    load_wide(self.damping_forces + slot)));
    }
    return 0.5 * sum_row(heat);
}

/* The damping's forces work through the mean of the increments before and after them. */
INLINE double damping_heat(const NetworkArrays *self)
{
    const NetworkMotion *at = &self->motion;
    VecF64 heat[ROW_VECTORS] = {{0}};
    for (size_t first = 0; first < self->modes + self->oscillators; first += BS_BLOCK) {
        VecF64 means[ROW_VECTORS];
        UNROLLED
        for (size_t part = 0; part < ROW_VECTORS; part++) {
            const size_t i = first + part * LANES;
            means[part] = 0.5 * (load(at->earlier + i) + load(at->increment + i));
            heat[part] += means[part] * load_wide(self->damping_forces + i);
        }
        UNROLLED
        for (size_t part = 0; part < ROW_VECTORS; part += 2) {
            store_f32(self->vector + first + part * LANES, NARROW(means[part], means[part + 1]));
        }
    }
    return sum_row(heat);
}

static double move_networks(const NetworkArrays *arrays)
{
    const NetworkArrays self = *arrays;
    const NetworkMotion at = self.motion;
    VecF64 heat[ROW_VECTORS] = {{0}};
    for (size_t first = 0; first < self.modes; first += BS_BLOCK) {
        UNROLLED
        for (size_t part = 0; part < ROW_VECTORS; part++) {
            const size_t i = first + part * LANES;
            const VecF64 displacement = load(self.displacements + i);
            const VecF64 increment = displacement - load(at.u + i);
            const VecF64 lag_increment = load(at.w_increment + i) - increment;
            store(at.increment + i, increment);
            store(at.u + i, displacement);
            store(at.lag + i, load(at.lag + i) + lag_increment);
            heat[part] += load(self.drag_forces + i) * lag_increment;
        }
    }
    const float *weighted = multiply_wide(&self, &self.mass, at.lag, self.modes);
    for (size_t i = 0; i < self.modes; i += LANES) {
        const VecF64 lag = load_wide(weighted + i);
        store(at.weighted_increment + i, lag - load(at.weighted_lag + i));
        store(at.weighted_lag + i, lag);
    }
    const float *pushed = multiply_wide(&self, &self.transposed, at.increment, self.modes);
    for (size_t k = 0; k < self.oscillators; k += LANES) {
        const VecF64 increment = load(at.increment + self.modes + k);
        const VecF64 change = load(self.omegas + k) * increment - load_wide(pushed + k);
        store(at.u + self.modes + k, load(at.u + self.modes + k) + increment);
        store(at.strain_increment + k, change);
        store(at.strain + k, load(at.strain + k) + change);
    }
    return 0.5 * sum_row(heat) + damping_heat(&self);
}
