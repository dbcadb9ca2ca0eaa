#include "fit/gaussian.h"

#include <math.h>

const Gaussian *bs_gaussian_create(size_t count, const double *means, const double *covariance,
                                   Arena *arena)
{
    double *variances = BS_NEW(arena, double, count);
    for (size_t i = 0; variances && i < count; i++) {
        variances[i] = covariance[i * count + i];
    }
    const Gaussian gaussian = {count, covariance, means, variances, NULL, NULL};
    return variances ? bs_arena_copy(arena, &gaussian, 1, 0, sizeof(gaussian)) : NULL;
}

const Gaussian *bs_gaussian_observe(const Gaussian *before, size_t index, double value,
                                    double noise, Arena *arena)
{
    const size_t count = before->count;
    double *row =
        bs_arena_copy(arena, before->prior + index * count, count, 2 * count, sizeof(double));
    if (!row) {
        return NULL;
    }
    double *means = row + count;
    double *variances = means + count;
    for (const Gaussian *earlier = before; earlier->row; earlier = earlier->parent) {
        for (size_t i = 0; i < count; i++) {
            row[i] -= earlier->row[index] * earlier->row[i];
        }
    }
    const double deviation = sqrt(before->variances[index] + noise * noise);
    for (size_t i = 0; i < count; i++) {
        row[i] /= deviation;
        means[i] = before->means[i] + row[i] * (value - before->means[index]) / deviation;
        variances[i] = fmax(0.0, before->variances[i] - row[i] * row[i]);
    }
    const Gaussian after = {count, before->prior, means, variances, before, row};
    return bs_arena_copy(arena, &after, 1, 0, sizeof(after));
}

double bs_gaussian_surprise(const Gaussian *gaussian, size_t index, double value, double noise)
{
    const double variance = gaussian->variances[index] + noise * noise;
    const double error = value - gaussian->means[index];
    return 0.5 * (error * error / variance + log(2.0 * M_PI * variance));
}
