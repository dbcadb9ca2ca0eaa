/* A part's damping: Rayleigh (proportional) damping, C = 2 sigma0 M + 2 sigma1 K (SOLIDWORKS
 * Simulation help, "Rayleigh Damping"), extended by relaxation filters. A mode's amplitude decays
 * at
 *
 *     sigma0 + sigma1 omega^2 + sum of rate omega^2 / (omega^2 + corner^2) */
#ifndef BS_MODEL_DAMPING_H
#define BS_MODEL_DAMPING_H

#include <complex.h>
#include <stdbool.h>
#include <stddef.h>

enum { BS_MAX_FILTERS = 6 };

/* T60 times the decay rate of the amplitude: ln(1000). */
#define BS_T60_NEPERS 6.907755278982137

/* One term of that sum: a dashpot from each bead to a hidden mass. It is passive. */
typedef struct {
    double rate;   /* 1/s */
    double corner; /* rad/s */
} LossFilter;

typedef struct {
    double sigma0; /* 1/s */
    double sigma1; /* s */
    size_t filter_count;
    LossFilter filters[BS_MAX_FILTERS];
    bool measured; /* whether it includes the loss to the air, as measured decay times do */
} Damping;

typedef struct {
    double hz, seconds;
} DecayPoint;

bool bs_damping_is_none(const Damping *damping);

/* The decay rate, 1/s, of a lightly damped vibration at `omega`. */
double bs_damping_rate(const Damping *damping, double omega);

/* The exact s in exp(s t) for a mode whose undamped frequency is `omega` and whose dashpots add
 * the decay rate `extra`. An overdamped mode gives its slower, real root. */
double complex bs_damping_root(const Damping *damping, double omega, double extra);

/* The damping with the fewest filters that follows a T60 curve, which is taken as straight between
 * the points on logarithmic axes. Frequencies must rise and times must not. */
Damping bs_damping_fit(const DecayPoint *points, size_t count);

#endif
