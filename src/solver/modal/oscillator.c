#include "solver/modal/oscillator.h"

#include <complex.h>
#include <math.h>

static Linear combine(double a, Linear p, double b, Linear q)
{
    return (Linear){a * p.x + b * q.x, a * p.v + b * q.v};
}

static void compose_tick(Oscillator *oscillator, double dt, size_t steps)
{
    Linear x = {1.0, 0.0};
    Linear v = {0.0, 1.0};
    for (size_t step = 0; step < steps; step++) {
        const Linear after =
            combine(oscillator->keep, v, -oscillator->gain * oscillator->stiffness, x);
        const Linear mean = combine(0.5, v, 0.5, after);
        oscillator->heat[0] += oscillator->drag * dt * mean.x * mean.x;
        oscillator->heat[1] += oscillator->drag * dt * 2.0 * mean.x * mean.v;
        oscillator->heat[2] += oscillator->drag * dt * mean.v * mean.v;
        v = after;
        x = combine(1.0, x, dt, v);
    }
    oscillator->next_x = x;
    oscillator->next_v = v;
}

/* The roots are -rate +- swing, which is imaginary unless the mode is overdamped. */
Oscillator bs_oscillator(double omega, double rate, double dt, size_t steps)
{
    if (rate * dt > 2.0) {
        /* A mode this heavily damped has one root too fast for the step, so only its slow root is
         * kept. */
        omega *= sqrt(2.0 / (rate * dt));
        rate = 2.0 / dt;
    }
    const double decay = rate * dt;
    const double complex swing = dt * csqrt((rate - omega) * (rate + omega));
    const double spread = cabs(swing) > 0.0 ? creal(csinh(swing) / swing) : 1.0;
    const double bend = 4.0 * creal(csinh((decay + swing) / 2.0) * csinh((decay - swing) / 2.0));
    Oscillator oscillator = {
        .omega = omega,
        .rate = rate,
        .stiffness = bend / (cosh(decay) * dt * dt),
        .drag = 2.0 * tanh(decay) / dt,
        .keep = exp(-2.0 * decay),
        .gain = dt / (1.0 + tanh(decay)),
        .scale = sqrt(spread / cosh(decay)),
    };
    /* From x(-dt) = exp(decay) ((cosh(swing) - decay spread) x - dt spread x'). */
    const double lag = creal(ccosh(swing)) - decay * spread - exp(-decay);
    oscillator.speed = (Linear){lag / (dt * spread), exp(-decay) / spread};
    compose_tick(&oscillator, dt, steps);
    return oscillator;
}
