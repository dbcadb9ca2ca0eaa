/* Fast Fourier transforms round rings, one ring to a lane. A real field's even and odd points are
 * the real and imaginary parts of a complex transform of half the length. The points are left in
 * digit-reversed order, since only products are taken there, and `analyse` is the exact transpose
 * of `synthesise`. */
#ifndef BS_SOLVER_SIMD_RING_FFT_INC
#define BS_SOLVER_SIMD_RING_FFT_INC

#include "solver/simd/lanes.inc"
#include "solver/simd/rings.h"

typedef struct {
    VecF32 re, im;
} Complex;

INLINE Complex plus(Complex a, Complex b)
{
    return (Complex){a.re + b.re, a.im + b.im};
}

INLINE Complex minus(Complex a, Complex b)
{
    return (Complex){a.re - b.re, a.im - b.im};
}

/* a + i b and a - i b. */
INLINE Complex plus_i(Complex a, Complex b)
{
    return (Complex){a.re - b.im, a.im + b.re};
}

INLINE Complex minus_i(Complex a, Complex b)
{
    return (Complex){a.re + b.im, a.im - b.re};
}

INLINE Complex turned(Complex a, VecF32 cosine, VecF32 sine)
{
    return (Complex){mad_f32(a.re, cosine, -(a.im * sine)), mad_f32(a.re, sine, a.im * cosine)};
}

INLINE Complex plus_times(Complex a, float factor, Complex b)
{
    return (Complex){mad_f32(spread_f32(factor), b.re, a.re),
                     mad_f32(spread_f32(factor), b.im, a.im)};
}

INLINE void butterfly4(Complex *a, Complex *b, Complex *c, Complex *d)
{
    const Complex sums[2] = {plus(*a, *c), plus(*b, *d)};
    const Complex differences[2] = {minus(*a, *c), minus(*b, *d)};
    *a = plus(sums[0], sums[1]);
    *b = plus_i(differences[0], differences[1]);
    *c = minus(sums[0], sums[1]);
    *d = minus_i(differences[0], differences[1]);
}

INLINE void butterfly8(Complex z[8])
{
    const float diagonal = (float)M_SQRT1_2;
    Complex even[4] = {z[0], z[2], z[4], z[6]};
    Complex odd[4] = {z[1], z[3], z[5], z[7]};
    butterfly4(&even[0], &even[1], &even[2], &even[3]);
    butterfly4(&odd[0], &odd[1], &odd[2], &odd[3]);
    const Complex first = plus_i(odd[1], odd[1]);
    const Complex third = minus_i(odd[3], odd[3]);
    z[0] = plus(even[0], odd[0]);
    z[4] = minus(even[0], odd[0]);
    z[1] = plus_times(even[1], diagonal, first);
    z[5] = plus_times(even[1], -diagonal, first);
    z[2] = plus_i(even[2], odd[2]);
    z[6] = minus_i(even[2], odd[2]);
    z[3] = plus_times(even[3], -diagonal, third);
    z[7] = plus_times(even[3], diagonal, third);
}

INLINE void butterfly3(Complex *a, Complex *b, Complex *c)
{
    const float height = 0.8660254F;
    const Complex sum = plus(*b, *c);
    const Complex across = {c->im - b->im, b->re - c->re};
    const Complex middle = plus_times(*a, -0.5F, sum);
    *a = plus(*a, sum);
    *b = plus_times(middle, height, across);
    *c = plus_times(middle, -height, across);
}

/* Two and three have no common factor, so it needs no twiddle factors (Good and Thomas). */
INLINE void butterfly6(Complex z[8])
{
    Complex even[3] = {z[0], z[2], z[4]};
    Complex odd[3] = {z[3], z[5], z[1]};
    butterfly3(&even[0], &even[1], &even[2]);
    butterfly3(&odd[0], &odd[1], &odd[2]);
    UNROLLED
    for (size_t k = 0; k < 6; k++) {
        z[k] = k % 2 ? minus(even[k % 3], odd[k % 3]) : plus(even[k % 3], odd[k % 3]);
    }
}

/* z[k] becomes the sum of z[t] exp(2 pi i k t / radix). */
INLINE void butterfly(size_t radix, Complex z[8])
{
    if (radix == 8) {
        butterfly8(z);
    } else if (radix == 6) {
        butterfly6(z);
    } else if (radix == 4) {
        butterfly4(&z[0], &z[1], &z[2], &z[3]);
    } else {
        butterfly3(&z[0], &z[1], &z[2]);
    }
}

/* One butterfly of decimation in frequency, or its transpose: the same with the real and imaginary
 * parts exchanged, and the twiddle factors first. `root` is the index of the first of those. */
INLINE void fft_step(size_t radix, bool transposed, bool twiddled, Complex *z, size_t stride,
                     const float *roots, size_t root)
{
    Complex own[8];
    UNROLLED
    for (size_t t = 0; t < radix; t++) {
        own[t] = transposed ? (Complex){z[t * stride].im, z[t * stride].re} : z[t * stride];
    }
    if (!transposed) {
        butterfly(radix, own);
    }
    UNROLLED
    for (size_t t = 1; t < radix; t++) {
        if (twiddled) {
            own[t] = turned(own[t], spread_f32(roots[2 * t * root]),
                            spread_f32(roots[2 * t * root + 1]));
        }
    }
    if (transposed) {
        butterfly(radix, own);
    }
    UNROLLED
    for (size_t t = 0; t < radix; t++) {
        z[t * stride] = transposed ? (Complex){own[t].im, own[t].re} : own[t];
    }
}

INLINE void fft_pass(size_t radix, bool transposed, const RingBlock *block, size_t length,
                     Complex *z)
{
    const size_t stride = length / radix;
    const size_t root_stride = 2 * block->half / length;
    const float *roots = block->roots;
    for (Complex *const end = z + block->half; z < end; z += length) {
        fft_step(radix, transposed, false, z, stride, roots, 0);
        for (size_t j = 1; j < stride; j++) {
            fft_step(radix, transposed, true, z + j, stride, roots, j * root_stride);
        }
    }
}

INLINE void fft(bool transposed, const RingBlock *block, Complex *z)
{
    size_t length = transposed ? 1 : block->half;
    for (size_t p = 0; p < block->pass_count; p++) {
        const size_t radix = block->radices[transposed ? block->pass_count - 1 - p : p];
        length *= transposed ? radix : 1;
        if (radix == 8) {
            fft_pass(8, transposed, block, length, z);
        } else if (radix == 6) {
            fft_pass(6, transposed, block, length, z);
        } else if (radix == 4) {
            fft_pass(4, transposed, block, length, z);
        } else {
            fft_pass(3, transposed, block, length, z);
        }
        length /= transposed ? 1 : radix;
    }
}

/* One field's harmonics in one vector of lanes. Those from `count` on are zero. */
typedef struct {
    float *first;
    size_t stride, count;
} Spectrum;

INLINE Complex read_harmonic(Spectrum spectrum, bool odd, size_t n)
{
    if (n >= spectrum.count) {
        return (Complex){{0}, {0}};
    }
    const float *at = spectrum.first + n * spectrum.stride;
    const Complex c = {load_f32(at), load_f32(at + BS_BLOCK)};
    return odd ? (Complex){c.im, -c.re} : c;
}

INLINE void write_harmonic(Spectrum spectrum, bool odd, size_t n, Complex c)
{
    if (n < spectrum.count) {
        float *at = spectrum.first + n * spectrum.stride;
        store_f32(at, odd ? -c.im : c.re);
        store_f32(at + BS_BLOCK, odd ? c.re : c.im);
    }
}

/* Between harmonics k and half - k of the real field, and those of the complex one. It is its own
 * transpose, but for the sign of the factor's imaginary part. */
INLINE void exchange(Complex *low, Complex *high, float real, float imaginary)
{
    const Complex sum = {low->re + high->re, low->im - high->im};
    const Complex odd = turned((Complex){low->re - high->re, low->im + high->im}, spread_f32(real),
                               spread_f32(imaginary));
    *low = plus(sum, odd);
    *high = (Complex){sum.re - odd.re, odd.im - sum.im};
}

INLINE void pack_field(const RingBlock *block, Spectrum spectrum, bool odd, Complex *z)
{
    const size_t half = block->half;
    const float *roots = block->roots;
    const VecF32 mean = 2.0F * read_harmonic(spectrum, odd, 0).re;
    z[0] = (Complex){mean, mean};
    for (size_t k = 1; 2 * k <= half; k++) {
        Complex low = read_harmonic(spectrum, odd, k);
        Complex high = read_harmonic(spectrum, odd, half - k);
        exchange(&low, &high, -roots[2 * k + 1], roots[2 * k]);
        z[k] = low;
        z[half - k] = high;
    }
}

INLINE void unpack_field(const RingBlock *block, const Complex *z, bool odd, Spectrum spectrum)
{
    const size_t half = block->half;
    const float *roots = block->roots;
    write_harmonic(spectrum, odd, 0, (Complex){2.0F * (z[0].re + z[0].im), {0}});
    for (size_t k = 1; 2 * k <= half; k++) {
        Complex low = z[k];
        Complex high = z[half - k];
        exchange(&low, &high, -roots[2 * k + 1], -roots[2 * k]);
        write_harmonic(spectrum, odd, k, low);
        write_harmonic(spectrum, odd, half - k, high);
    }
}

/* Writes twice the field at each point. */
static void synthesise(const RingBlock *block, const Spectrum *spectrum, bool odd, VecF32 *points)
{
    if (odd) {
        pack_field(block, *spectrum, true, (Complex *)points);
    } else {
        pack_field(block, *spectrum, false, (Complex *)points);
    }
    fft(false, block, (Complex *)points);
}

/* The points are overwritten. */
static void analyse(const RingBlock *block, VecF32 *points, bool odd, const Spectrum *spectrum)
{
    fft(true, block, (Complex *)points);
    if (odd) {
        unpack_field(block, (Complex *)points, true, *spectrum);
    } else {
        unpack_field(block, (Complex *)points, false, *spectrum);
    }
}

#endif
