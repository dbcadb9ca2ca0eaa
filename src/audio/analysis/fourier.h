/* The fast Fourier transform, without normalisation. This is the only user of FFTW; call it from
 * one thread at a time. */
#ifndef BS_AUDIO_ANALYSIS_FOURIER_H
#define BS_AUDIO_ANALYSIS_FOURIER_H

#include <complex.h>
#include <stddef.h>

typedef struct fftw_plan_s FourierPlan;

/* For output[k] = sum of input[n] exp(-2 pi i k n / size), with k from 0 to size / 2. Planning
 * touches neither array, and running leaves the input as it is. */
FourierPlan *bs_fourier_plan_real(size_t size, double *input, double complex *output);

/* For values[n] = sum of values[k] exp(2 pi i k n / size), in place. */
FourierPlan *bs_fourier_plan_inverse(size_t size, double complex *values);

void bs_fourier_run(FourierPlan *plan);
void bs_fourier_destroy(FourierPlan *plan);

#endif
