#include "solver/ledger.h"

/* Joules below which a body at rest may be stirred by rounding alone. */
static const double rounding_energy = 1e-18;

void bs_ledger_enter(Ledger *ledger, Entry entry)
{
    if (ledger->entries++ == 0) {
        ledger->first_energy = entry.energy;
        ledger->first_heat = entry.dissipated;
        ledger->first_work = entry.work;
    }
    entry.dissipated -= ledger->first_heat;
    entry.work -= ledger->first_work;
    entry.balance = entry.energy + entry.dissipated - entry.work - ledger->first_energy;
    const bool limp = ledger->least_energy > 0.0;
    ledger->peak_energy = fmax(
        ledger->peak_energy, limp ? fmax(fabs(entry.energy), ledger->least_energy) : entry.energy);
    for (size_t limit = 0; limit < BS_LIMP_LIMITS; limit++) {
        if (!ledger->last.limp.acted[limit]) {
            ledger->first_acted[limit] = entry.time;
        }
    }
    ledger->worst_balance = fmax(ledger->worst_balance, fabs(entry.balance));
    if (entry.max_stretch > ledger->most_stretched.max_stretch) {
        ledger->most_stretched = entry;
    }
    ledger->last = entry;
}

double bs_ledger_error(const Ledger *ledger)
{
    return ledger->worst_balance / fmax(ledger->peak_energy, rounding_energy);
}

/* An unstable damped mode can keep the balance while it makes negative heat or negative energy.
 * Only links may give some back, as those that start stretched do. */
bool bs_ledger_holds(const Ledger *ledger, double limit, double expected_energy)
{
    const Entry *entry = &ledger->last;
    const double scale = fmax(fmax(ledger->peak_energy, expected_energy), rounding_energy);
    return isfinite(scale) && fabs(entry->balance) <= limit * scale &&
           entry->dissipated - entry->limp.constrained >= -0.1 * scale && entry->energy >= -scale;
}
