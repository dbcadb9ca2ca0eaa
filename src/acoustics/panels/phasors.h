/* Four floats at a time, in the vectors that every processor has, and exp(i x) for them. */
#ifndef BS_ACOUSTICS_PANELS_PHASORS_H
#define BS_ACOUSTICS_PANELS_PHASORS_H

#include <math.h>
#include <stdint.h>

enum { BS_QUAD = 4 };

typedef float Quad __attribute__((vector_size(BS_QUAD * sizeof(float))));
typedef uint32_t QuadBits __attribute__((vector_size(BS_QUAD * sizeof(float))));

typedef struct {
    Quad real, imaginary;
} ComplexQuad;

static inline Quad bs_quad_of(float value)
{
    return (Quad){value, value, value, value};
}

/* sum + factor * term */
static inline ComplexQuad bs_quad_add_scaled(ComplexQuad sum, Quad factor, ComplexQuad term)
{
    return (ComplexQuad){sum.real + factor * term.real, sum.imaginary + factor * term.imaginary};
}

/* exp(i pi x), to 5e-7, by Taylor's series about the nearest whole number. Adding 1.5 * 2^23 rounds
 * x to that number, and leaves its parity in the lowest bit. */
static inline ComplexQuad bs_quad_phasor(Quad half_turns)
{
    const Quad shifted = half_turns + 0x1.8p23F;
    const QuadBits sign = (QuadBits)shifted << 31U;
    const Quad a = (half_turns - (shifted - 0x1.8p23F)) * (float)M_PI;
    const Quad a2 = a * a, a4 = a2 * a2;
    const Quad cosine = (1.0F - a2 * 0.5F) + a4 * ((1.0F / 24 - a2 * (1.0F / 720)) +
                                                   a4 * (1.0F / 40320 - a2 * (1.0F / 3628800)));
    const Quad sinc =
        (1.0F - a2 * (1.0F / 6)) +
        a4 * ((1.0F / 120 - a2 * (1.0F / 5040)) + a4 * (1.0F / 362880 - a2 * (1.0F / 39916800.0F)));
    return (ComplexQuad){(Quad)((QuadBits)cosine ^ sign), (Quad)((QuadBits)(a * sinc) ^ sign)};
}

#endif
