/* The energy balance, or ledger, of a run:
 *
 *     balance = energy + dissipated - work - the energy at the start
 *
 * Each term is summed from its own forces, so a balance far from zero shows a wrong force or too
 * long a step. `energy` is the modified Hamiltonian that leapfrog conserves (Hairer, Lubich and
 * Wanner 2003), and not the plain sum, which swings by (omega dt)^2 / 4. */
#ifndef BS_SOLVER_RUN_ENERGY_BALANCE_H
#define BS_SOLVER_RUN_ENERGY_BALANCE_H

#include "solver/exciters/exciter_set.h"

/* One instant. Energies are in joules. */
typedef struct {
    double time;
    double energy, dissipated, work, balance;
    double dropped, radiated; /* parts of `dissipated` */
    double max_stretch;
    size_t stretched_node;
    double contact_force; /* N, the largest since the last entry */
    double released;      /* as in EngineAudit, like the next */
    bool airborne;
    PbdTerms pbd;
} Entry;

typedef struct {
    /* Whether a part can fall below where it starts: a PBD or a dropped one, or one on contacts.
     * The energy may then be negative, and its peak is that of its size. */
    bool sinks;
    double least_energy;               /* that the peak counts as; above 0 if there are PBD parts */
    double settling_work;              /* that the load did as the body came to rest */
    double first_acted[BS_PBD_CLAMPS]; /* s, for those that have */
    size_t entries;
    double first_energy, first_heat, first_radiated,
        first_work; /* from which the rest is counted */
    double peak_energy, worst_balance;
    Entry last, most_stretched;
} Ledger;

Ledger bs_ledger_start(const Body *body);

/* Completes `entry`, which holds totals since before any event, and keeps it as `last`. */
void bs_ledger_enter(Ledger *ledger, Entry entry);

/* The peak energy, or what rounding alone could make of it if that is more. */
double bs_ledger_peak(const Ledger *ledger);

/* The largest |balance| over that. */
double bs_ledger_error(const Ledger *ledger);

/* The same, over a tenth of the heat if that is more. A long gesture passes many times its peak
 * energy through the body, and the error is a share of all of it. */
double bs_ledger_drift(const Ledger *ledger);

/* False once a term is not finite, the balance has drifted by more than `limit`, with the peak
 * taken as at least `expected_energy`, or the motion has outgrown the energy put in. */
bool bs_ledger_holds(const Ledger *ledger, double limit, double expected_energy);

#endif
