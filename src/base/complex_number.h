/* C11's CMPLX, which the C library does not give to every compiler. */
#ifndef BS_BASE_COMPLEX_NUMBER_H
#define BS_BASE_COMPLEX_NUMBER_H

#include <complex.h>

static inline double complex bs_complex(double real, double imaginary)
{
    return __builtin_complex(real, imaginary);
}

static inline double bs_squared_modulus(double complex value)
{
    return creal(value) * creal(value) + cimag(value) * cimag(value);
}

#endif
