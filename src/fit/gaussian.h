/* A normal distribution over some quantities, conditioned on noisy observations of them one at a
 * time, as in Gaussian process regression. Each observation adds a row to the Cholesky factor of
 * the observations' covariance, so that distributions which share their first observations share
 * those rows. */
#ifndef BS_FIT_GAUSSIAN_H
#define BS_FIT_GAUSSIAN_H

#include "base/arena.h"

typedef struct Gaussian {
    size_t count;
    const double *prior; /* the covariance before any observation, count by count */
    const double *means, *variances;
    const struct Gaussian *parent; /* before the last observation, or NULL */
    const double *row;             /* that observation's */
} Gaussian;

/* It borrows the arrays. These two return NULL, and mark the arena, on failure. */
const Gaussian *bs_gaussian_create(size_t count, const double *means, const double *covariance,
                                   Arena *arena);

/* Given that quantity `index` was seen to have a value, with noise of a standard deviation. */
const Gaussian *bs_gaussian_observe(const Gaussian *before, size_t index, double value,
                                    double noise, Arena *arena);

/* Minus the logarithm of the probability density of such an observation. */
double bs_gaussian_surprise(const Gaussian *gaussian, size_t index, double value, double noise);

#endif
