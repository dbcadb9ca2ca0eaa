/* Adds up the terms of the energy balance, and judges whether a run still holds. */
#ifndef BS_SOLVER_LEDGER_H
#define BS_SOLVER_LEDGER_H

#include "solver/players.h"

/* One instant. Energies are in joules. */
typedef struct {
    double time;
    double energy, dissipated, work, balance, dropped;
    double max_stretch;
    size_t stretched_node;
    double contact_force; /* N, the largest since the last entry */
    LimpAudit limp;
} Entry;

/* Starts as {0}, but for `least_energy`. */
typedef struct {
    /* Above 0 if there are limp parts. Their energy counts from where they start, so it may be
     * negative; its peak is then that of its size, and no less than this. */
    double least_energy;
    double first_acted[BS_LIMP_LIMITS]; /* s, for those that have */
    size_t entries;
    double first_energy, first_heat, first_work; /* from which the rest is counted */
    double peak_energy, worst_balance;
    Entry last, most_stretched;
} Ledger;

/* Completes `entry`, which holds totals since before any event, and keeps it as `last`. */
void bs_ledger_enter(Ledger *ledger, Entry entry);

/* The largest |balance| over the peak energy. */
double bs_ledger_error(const Ledger *ledger);

/* False once a term is not finite, the balance is off by more than `limit` times the peak energy or
 * `expected_energy`, whichever is larger, or the motion has outgrown the energy put in. */
bool bs_ledger_holds(const Ledger *ledger, double limit, double expected_energy);

#endif
