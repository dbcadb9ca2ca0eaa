/* Smooth seeded noise with detail at many scales, for gusts and rough surfaces. */
#ifndef BS_BASE_NOISE_H
#define BS_BASE_NOISE_H

#include "base/vec3.h"

#include <stdint.h>

/* Three independent functions of x, each with a mean of 0 and a root mean square of 1. The first
 * octave varies over a unit of x. Each further one is twice as fine and `falloff` times as high. */
Vec3 bs_noise(uint64_t seed, double x, size_t octaves, double falloff);

#endif
