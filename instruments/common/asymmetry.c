#include "instruments/common/asymmetry.h"

#include "base/random.h"

const Param bs_asymmetry_params[] = {
    {BS_QUANTITY(Asymmetry, amount, BS_PLAIN, 0, 0.1), .required = true,
     .help = "Of the thickness. A pair is split by roughly half that fraction of its pitch."},
    {BS_KEY(Asymmetry, seed, BS_COUNT), .min = 0, .max = 1e9,
     .help = "Another number makes another such instrument (0)."},
    {0},
};

void bs_asymmetry_waves(Asymmetry asymmetry, ThicknessWave waves[BS_THICKNESS_WAVES])
{
    uint64_t seed = asymmetry.seed == BS_NONE ? 0 : asymmetry.seed;
    const double amount = asymmetry.amount > 0.0 ? asymmetry.amount : 0.0;
    for (size_t n = 0; n < BS_THICKNESS_WAVES; n++) {
        waves[n].size = amount * (1.0 + 0.25 * bs_random_signed(&seed));
        waves[n].phase = M_PI * bs_random_signed(&seed);
    }
}

double bs_asymmetry_factor(const ThicknessWave waves[BS_THICKNESS_WAVES], Vec3 point)
{
    const double angle = atan2(point.y, point.x);
    double change = 0.0;
    for (size_t n = 0; n < BS_THICKNESS_WAVES; n++) {
        change += waves[n].size * cos(2.0 * (double)(n + 1) * angle + waves[n].phase);
    }
    return exp(change);
}
