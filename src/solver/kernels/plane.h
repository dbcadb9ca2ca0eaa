/* The passes that filter the forces in a held plate's plane. solver/ballast.c states them plainly.
 */
#ifndef BS_SOLVER_KERNELS_PLANE_H
#define BS_SOLVER_KERNELS_PLANE_H

#include "solver/kernels/lanes.h"

static void ballast_start(const Fields *fields, const BallastFields *ballast, const Tile *tile,
                          const Tile *end)
{
    const size_t pitch = fields->pitch;
    const double *force = fields->force;
    const float *weights = ballast->weights;
    float *first = ballast->first;
    for (; tile < end; tile++) {
        for (size_t slot = tile->slot, last = slot + tile->count; slot < last; slot += FAST_LANES) {
            UNROLLED
            for (size_t axis = 0; axis < 2; axis++) {
                const size_t at = axis * pitch + slot;
                fast_store(first + at, fast_load(weights + slot) *
                                           NARROW(load(force + at), load(force + at + LANES)));
            }
        }
    }
}

/* This and the same from the slot before make the six neighbours, and the slot itself twice. */
INLINE Fast half_ring(const float *at, size_t stride, Fast own)
{
    return (own + fast_load(at + 1)) + (fast_load(at + stride) + fast_load(at + 1 - stride));
}

static void ballast_stage(const Fields *fields, const BallastFields *ballast, const Tile *tile,
                          const Tile *end, size_t stage)
{
    const size_t pitch = fields->pitch;
    const size_t stride = ballast->stride;
    const float *free = ballast->free;
    const float *first = ballast->first;
    const float *now = stage > 1 ? ballast->later[stage % 2] : first;
    float *next = ballast->later[1 - stage % 2];
    /* The term before the first is zero, which the first stands in for by cancelling. */
    const float *before = stage > 2 ? next : first;
    const Fast source = fast_spread(ballast->sources[stage] + (stage == 1 ? 1.0F : 0.0F));
    const Fast neighbours = fast_spread(ballast->neighbours);
    const Fast own = fast_spread(ballast->own - 2.0F * ballast->neighbours);
    for (; tile < end; tile++) {
        Fast carries[2];
        UNROLLED
        for (size_t axis = 0; axis < 2; axis++) {
            const float *left = now + axis * pitch + tile->slot - FAST_LANES;
            carries[axis] = half_ring(left, stride, fast_load(left));
        }
        for (size_t slot = tile->slot, last = slot + tile->count; slot < last; slot += FAST_LANES) {
            const Fast moves = fast_hold(fast_load(free + slot));
            UNROLLED
            for (size_t axis = 0; axis < 2; axis++) {
                const size_t at = axis * pitch + slot;
                const Fast value = fast_hold(fast_load(now + at));
                const Fast half = half_ring(now + at, stride, value);
                const Fast round = half + FAST_LEFT(carries[axis], half);
                carries[axis] = half;
                fast_store(next + at, fast_mad(moves, fast_mad(neighbours, round, own * value),
                                               fast_mad(source, fast_load(first + at),
                                                        -fast_load(before + at))));
            }
        }
    }
}

static void ballast_finish(const Fields *fields, const BallastFields *ballast, const Tile *tile,
                           const Tile *end)
{
    const size_t pitch = fields->pitch;
    double *force = fields->force;
    const float *last_term = ballast->later[ballast->degree % 2];
    const float *gains = ballast->gains;
    for (; tile < end; tile++) {
        for (size_t slot = tile->slot, last = slot + tile->count; slot < last; slot += FAST_LANES) {
            UNROLLED
            for (size_t axis = 0; axis < 2; axis++) {
                const size_t at = axis * pitch + slot;
                const Fast filtered = fast_load(gains + slot) * fast_load(last_term + at);
                store(force + at, widen(filtered, 0));
                store(force + at + LANES, widen(filtered, 1));
            }
        }
    }
}

#endif
