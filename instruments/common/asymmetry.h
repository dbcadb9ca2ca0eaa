/* The slight unevenness of a hammered or cast wall, which splits each pair of modes into two that
 * beat. */
#ifndef BS_INSTRUMENTS_COMMON_ASYMMETRY_H
#define BS_INSTRUMENTS_COMMON_ASYMMETRY_H

#include "base/param.h"
#include "model/continuum.h"

typedef struct {
    double amount;
    size_t seed;
} Asymmetry;

extern const Param bs_asymmetry_params[];

#define BS_ASYMMETRY_PARAM(Type)                                                                   \
    {                                                                                              \
        BS_KEY(Type, asymmetry, BS_OBJECT),                                                        \
            .members = bs_asymmetry_params, .shorthand = "amount",                                 \
            .help = "Varies the thickness round z, so that pairs of modes beat."                   \
    }

/* The waves have no size if the key was left out. */
void bs_asymmetry_waves(Asymmetry asymmetry, ThicknessWave waves[BS_THICKNESS_WAVES]);

/* What they multiply the thickness by at a point. */
double bs_asymmetry_factor(const ThicknessWave waves[BS_THICKNESS_WAVES], Vec3 point);

#endif
