/* The nonlinear force on a turned part's oscillators, as kicks: a mollified impulse method.
 *
 * A kick comes every h seconds. With tau = tan(omega h / 2) / (omega h / 2), the force is evaluated
 * at x = sqrt(tau) omega q, and the kick is -sqrt(tau) omega h times the gradient g. That is
 * symplectic, and exact for a static force, which matters because the linear and the nonlinear
 * force nearly cancel. With V the nonlinear energy and the mean of the velocities either side of a
 * kick, what it conserves is
 *
 *     linear energy + V - sum of (1 - 1 / tau) (x g + g^2 / 2)
 *
 * The force comes in levels, each among the modes under a lower frequency, and cheaper. They are
 * faded in and out, and the energy that this takes away is entered as dropped, less what the modes
 * that are only driven gain. */
#ifndef BS_SOLVER_SPECTRAL_KICKS_H
#define BS_SOLVER_SPECTRAL_KICKS_H

#include "solver/continuum/sheet_plan.h"
#include "solver/spectral/bank.h"

/* Kicks come once a tick or every other tick, and more often once the step has been refined. They
 * come twice a tick while a mallet's friction grips the part, since that answers each kick at once.
 */
enum { BS_KICK_PERIODS = 3 };

/* The constants of one interval between kicks. */
typedef struct {
    size_t period; /* steps */
    double *scale, *kick;
    double *share; /* 1 - 1 / tau */
} KickGains;

typedef struct {
    SheetPlan *plan;
    size_t part;
    Oscillators *bank;
    const Kernels *kernels; /* NULL for the reference */

    size_t level_count;                          /* the level with this index has no force */
    CouplingReach reaches[BS_MAX_COUPLINGS];     /* falling */
    size_t ends[BS_MAX_COUPLINGS];               /* the modes under each */
    size_t periods[BS_MAX_COUPLINGS];            /* steps */
    const Coupling *couplings[BS_MAX_COUPLINGS]; /* those that have been used */
    double weights[BS_MAX_COUPLINGS + 1];
    size_t level, last_level; /* that which is faded in; and the last that had a force */
    double fade;              /* the share of the fade that a step makes */

    size_t period;      /* steps between kicks, or 0 for none */
    size_t steps_since; /* the last, which its owner counts */
    KickGains gains[BS_KICK_PERIODS];
    bool gripped; /* for its owner to set */
    KickedModes modes;
    float *unmixed;     /* x, for the modes of the even wall */
    float *mixing;      /* by mode, during a fade; see CouplingWeight */
    double *earlier[2]; /* the two kicks before the last */
    size_t kick_count;
    double late_half; /* J that the second half of the last kick gave */
    double seconds;   /* that have been played with a force */
    bool reads;       /* whether the next kick is to take a reading */
    CouplingReading reading;
} Kicks;

/* It starts without a force. On failure the arena is marked. */
Kicks bs_kicks_create(SheetPlan *plan, size_t part, Oscillators *bank, size_t slots_per_tick,
                      const Kernels *kernels, Arena *arena);

/* Starts to fade a level in, over `seconds`. */
bool bs_kicks_choose(Kicks *kicks, size_t level, double seconds, Error *error);

/* At the start of each tick, and of any step in which a kick is due. */
void bs_kicks_step(Kicks *kicks, bool starts_tick);

static inline const KickGains *bs_kicks_gains(const Kicks *kicks, size_t period)
{
    const KickGains *gains = kicks->gains;
    while (gains->period != period) {
        gains++;
    }
    return gains;
}

/* Kicks put a ripple on the positions, which a steady force would not. Ports must see only its
 * mean, or friction and dashpots would make heat of it. The mean passes from one kick's to the
 * next's over an interval. This is what the positions have too much, so many steps from now. */
static inline Ripple bs_kicks_ripple(const Kicks *kicks, size_t ahead)
{
    if (kicks->period <= 1) {
        return (Ripple){0};
    }
    const double along = (double)(kicks->steps_since + ahead) / (double)kicks->period;
    const double mean = (1.0 - 1.0 / (double)(kicks->period * kicks->period)) / 12.0;
    const double interval = (double)kicks->period * kicks->bank->modes.dt;
    return (Ripple){
        kicks->modes.count,
        {kicks->modes.impulse, kicks->earlier[0]},
        {interval * along * (0.5 * (1.0 - along) - mean), -interval * mean * (1.0 - along)}};
}

/* At a tick's start, after any kick: the positions that a steady force would give, whatever the
 * period, for pickups. They are the bank's own, or are written into `room`. */
const double *bs_kicks_smooth_positions(const Kicks *kicks, double *room);

/* Between ticks: what the conserved energy has beyond the oscillators' own, as of the last kick. */
double bs_kicks_energy(const Kicks *kicks);

/* What that energy has too much because of the present step's pushes: their work on the ripple
 * since the last kick, which ports do not count, and their share in the mean velocity at that kick.
 */
double bs_kicks_ripple_work(const Kicks *kicks);

/* Between ticks, before the state jumps: ends the present interval between kicks, and switches to
 * the first level at once. */
bool bs_kicks_restart(Kicks *kicks, Error *error);

/* After either: the same energy, for the state as it is. */
double bs_kicks_start_energy(Kicks *kicks);

/* Between ticks: sets `reading`, or has the next kick set it. */
void bs_kicks_read(Kicks *kicks);

#endif
