/* The keys that chains and cloth share. Their specs start with a LimpSpec. */
#ifndef BS_INSTRUMENTS_LIMP_SPEC_H
#define BS_INSTRUMENTS_LIMP_SPEC_H

#include "instruments/instrument.h"
#include "instruments/obstacle_spec.h"
#include "model/limp.h"

typedef struct {
    double damping;
    size_t iterations;
    Wind wind;
    Surroundings around;
    Flag settle;
} LimpSpec;

extern const Param bs_limp_params[], bs_wind_params[];

/* `damping` and `iterations` are the defaults, and `held` says whether anything holds the body. */
bool bs_limp_complete(LimpSpec *spec, double damping, size_t iterations, bool held, Error *error);

/* A Limp with the spec's values, an empty net, and room for the anchors of so many beads, of which
 * none is held yet. NULL if memory ran out. */
Limp *bs_limp_start(const LimpSpec *spec, size_t beads, BeadSystem *system);

/* Makes the system's nodes a limp part, and takes over the net's arena. */
bool bs_limp_finish(const LimpSpec *spec, Limp *limp, BeadSystem *system, Error *error);

/* Microphones, and a flick of whatever holds the body unless a wind blows or it starts to fall. */
Habits bs_limp_habits(const LimpSpec *spec, bool held, Place place);

#endif
