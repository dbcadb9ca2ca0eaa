/* Four floats that are worked on together, which every processor can do and all round alike. */
#ifndef BS_ACOUSTICS_RINGS_QUAD_H
#define BS_ACOUSTICS_RINGS_QUAD_H

#include <math.h>
#include <stdint.h>
#include <string.h>

enum { BS_QUAD = 4 };

typedef float Quad __attribute__((vector_size(BS_QUAD * sizeof(float))));
typedef uint32_t QuadBits __attribute__((vector_size(sizeof(Quad))));

/* How many hold `count` floats. */
static inline size_t bs_quads_for(size_t count)
{
    return (count + BS_QUAD - 1) / BS_QUAD;
}

static inline Quad bs_quad_load(const float *values)
{
    Quad quad;
    memcpy(&quad, values, sizeof(quad));
    return quad;
}

static inline Quad bs_quad_sqrt(Quad x)
{
    Quad root;
    for (size_t lane = 0; lane < BS_QUAD; lane++) {
        root[lane] = sqrtf(x[lane]);
    }
    return root;
}

/* The rests are cos x - 1 + x^2 / 2 and x - sin x, which keep their precision for a small x. */
typedef struct {
    Quad cosine, sine, cosine_rest, sine_rest;
} QuadPhase;

/* By Taylor's series about the nearest multiple of pi. Adding 1.5 times 2^23 rounds a float to a
 * whole number, and leaves its parity in the last bit. */
static inline QuadPhase bs_quad_phase(Quad x)
{
    const Quad shifted = x * (float)M_1_PI + 0x1.8p23F;
    const Quad turns = shifted - 0x1.8p23F;
    const Quad sign = (Quad)(((QuadBits)shifted << 31U) | 0x3f800000U);
    const Quad y = (x - turns * 3.140625F) - turns * (float)(M_PI - 3.140625);
    const Quad u = y * y;
    const Quad u2 = u * u;
    const Quad even =
        u2 * ((1.0F / 24.0F - u * (1.0F / 720.0F)) +
              u2 * ((1.0F / 40320.0F - u * (1.0F / 3628800.0F)) + u2 * (1.0F / 479001600.0F)));
    const Quad odd = y * u *
                     ((1.0F / 6.0F - u * (1.0F / 120.0F)) +
                      u2 * ((1.0F / 5040.0F - u * (1.0F / 362880.0F)) + u2 * (1.0F / 39916800.0F)));
    const Quad parabola = 1.0F - 0.5F * u;
    return (QuadPhase){.cosine = sign * (parabola + even),
                       .sine = sign * (y - odd),
                       .cosine_rest = sign * even + (sign * parabola - (1.0F - 0.5F * (x * x))),
                       .sine_rest = sign * odd + (x - sign * y)};
}

#endif
