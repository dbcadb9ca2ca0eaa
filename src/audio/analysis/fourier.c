#include "audio/analysis/fourier.h"

#include <assert.h>
#include <fftw3.h>

FourierPlan *bs_fourier_plan_real(size_t size, double *input, double complex *output)
{
    FourierPlan *plan =
        fftw_plan_dft_r2c_1d((int)size, input, output, FFTW_ESTIMATE | FFTW_PRESERVE_INPUT);
    assert(plan);
    return plan;
}

FourierPlan *bs_fourier_plan_inverse(size_t size, double complex *values)
{
    FourierPlan *plan = fftw_plan_dft_1d((int)size, values, values, FFTW_BACKWARD, FFTW_ESTIMATE);
    assert(plan);
    return plan;
}

void bs_fourier_run(FourierPlan *plan)
{
    fftw_execute(plan);
}

void bs_fourier_destroy(FourierPlan *plan)
{
    if (plan) {
        fftw_destroy_plan(plan);
    }
}
