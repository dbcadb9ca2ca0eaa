/* Which level of the nonlinear force a part needs (kicks.h), judged by what its pickups would hear.
 *
 * Over each window it measures three things that the force does: it shifts each mode's pitch, it
 * carries energy into or out of each half-octave band, and it makes modes follow the square of the
 * others, which is distortion. Each has a limit that is the wider the fainter that mode or band is
 * at the pickups. The level falls to the highest band in which a limit is passed, and to none if
 * there is no such band. It rises again as that band fills, and returns to the top whenever the
 * part gains more energy than its level is known to suit. */
#ifndef BS_SOLVER_SPECTRAL_LEVEL_POLICY_H
#define BS_SOLVER_SPECTRAL_LEVEL_POLICY_H

#include "solver/spectral/kicks.h"
#include "solver/spectral/pickups.h"

/* Seconds in which the top level is faded in for a stroke, unless the part is still at rest. */
#define BS_SUDDEN_FADE 3e-4

/* One mode's sums over a window's samples. All but the first are in joules. */
typedef struct {
    double gradient;
    double energy;       /* at the window's end, less what only follows the others */
    double swing;        /* the same, judged from its swing about where the force holds it */
    double forces[3];    /* the square of the gradient g, of g' / omega and of g'' / omega^2 */
    double following;    /* no sum: its energy of following, as the window began */
    double power, share; /* nor these: at one pickup, and its largest share at any */
} ModeSums;

typedef struct {
    Kicks *kicks;
    const SheetPickups *pickups;
    double duration;                    /* expected of the render, s */
    double trusted_energy;              /* J that the present level suits */
    double top_band;                    /* J in its highest band when it was chosen */
    size_t last_verdict;                /* the level that the last window allowed, or BS_NONE */
    double transfers[BS_MAX_COUPLINGS]; /* what each band gains, over what its damping takes */

    size_t samples, first_kick; /* of this window */
    double start;               /* the kicks' seconds as it began */
    double peak_energy;
    ModeSums *modes;
} LevelPolicy;

/* On failure the arena is marked. */
LevelPolicy bs_level_policy_create(Kicks *kicks, const SheetPickups *pickups, double duration,
                                   Arena *arena);

/* With the energy of vibration that the part has just gained, or is about to. */
bool bs_level_policy_excite(LevelPolicy *policy, double energy, Error *error);

/* Forgets what it has measured, as after a jump. */
void bs_level_policy_reset(LevelPolicy *policy);

/* Every few milliseconds, as a tick begins and its kick has just been given. `time` is the
 * render's. */
bool bs_level_policy_sample(LevelPolicy *policy, double time, Error *error);

#endif
